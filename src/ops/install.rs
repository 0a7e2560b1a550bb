//! Puts a template's files, or a copy of the user's script, in the scripts folder.

use std::path::{Path, PathBuf};

use crate::{
    catalog::{Catalog, Template, stamp},
    change::Plan,
    error::{Error, Result},
    settings::{Target, companions},
    sys::{disk::Disk, paths},
};

/// `--dir`, or else `scripts_dir`, or else the scope's own.
pub fn scripts_folder(plan: &Plan, target: &Target, chosen: Option<&Path>) -> Result<PathBuf> {
    let workspace = &target.workspace;
    Ok(paths::normalize(&match (chosen, plan.sidecar(target)?.scripts_dir) {
        (Some(folder), _) => workspace.cwd.join(folder),
        (None, Some(folder)) => folder
            .strip_prefix("~/")
            .map_or_else(|| target.root().join(&folder), |rest| workspace.home.join(rest)),
        (None, None) => target.default_scripts(),
    }))
}

pub fn occupied(target: &Target, path: &Path) -> Error {
    Error::new(format!("{} already exists, and is a different file", target.workspace.show(path))).help(
        "move it away, choose another folder with --dir, \
             or add --force to overwrite it (`hookman revert` brings it back)",
    )
}

/// The program to start a script with, if it has no `#!` line to say so.
pub fn interpreter(script: &Path, text: &[u8]) -> Option<&'static str> {
    match paths::extension(script) {
        _ if text.starts_with(b"#!") => None,
        "py" => Some("python3"),
        "js" | "mjs" | "cjs" => Some("node"),
        "rb" => Some("ruby"),
        "pl" => Some("perl"),
        "php" => Some("php"),
        "lua" => Some("lua"),
        _ => None,
    }
}

/// The command that starts a script with this text.
pub fn command_for(target: &Target, script: &Path, text: &[u8]) -> String {
    match interpreter(script, text) {
        Some(program) => format!("{program} {}", target.spell(script)),
        None => target.spell(script),
    }
}

/// Writes a file, unless a different one is in its place.
pub fn put_new(plan: &mut Plan, target: &Target, path: &Path, bytes: &[u8], executable: bool) -> Result<()> {
    if !plan.force && plan.read(path)?.is_some_and(|present| *present.bytes != bytes) {
        return Err(occupied(target, path));
    }
    plan.write_script(target, path, bytes, executable)
}

/// Copies a script, with the helpers and the cases beside it. Returns the path of the copy.
pub fn copy_in(plan: &mut Plan, target: &Target, script: &Path, folder: &Path) -> Result<PathBuf> {
    let code = companions::with_helpers([script], &target.workspace.project, &Disk::default());
    for file in code.into_iter().chain([companions::cases_file(script)]) {
        if let (Ok(name), Some(content)) = (file.strip_prefix(paths::folder(script)), plan.read(&file)?) {
            put_new(plan, target, &folder.join(name), &content.bytes, content.is_executable())?;
        }
    }
    Ok(folder.join(script.file_name().unwrap_or_default()))
}

/// Returns whether the file is now exactly the template's. An installed copy that differs is kept.
fn install_file(
    plan: &mut Plan,
    target: &Target,
    path: &Path,
    file: &Template,
    is_helper: bool,
) -> Result<bool> {
    let text = file.installed_text();
    if let Some(present) = plan.read(path)?.filter(|_| !plan.force) {
        let (present, shown) = (present.text().into_owned(), target.workspace.show(path));
        match stamp::read(&present).filter(|stamp| stamp.label == file.label()) {
            _ if present.lines().eq(text.lines()) => {}
            None => return Err(occupied(target, path)),
            // The script that is being installed may need the newer helper.
            Some(stamp) if stamp.unedited && is_helper => {}
            Some(stamp) => {
                let fate = match stamp.unedited {
                    true => {
                        "is from another version of the template, and stays; `hookman update` refreshes it"
                    }
                    false => "has been edited, and stays as it is; --force would overwrite it",
                };
                plan.note(format!("{shown} {fate}."));
                return Ok(false);
            }
        }
    }
    plan.write_script(target, path, text.as_bytes(), !is_helper).map(|()| true)
}

/// Returns whether they are all exactly the catalog's.
pub fn install_helpers(
    plan: &mut Plan,
    target: &Target,
    folder: &Path,
    template: &Template,
    catalog: &Catalog,
) -> Result<bool> {
    let install = |exact, helper: &Template| {
        Ok(install_file(plan, target, &folder.join(&helper.file_name), helper, true)? && exact)
    };
    catalog.helpers(template)?.into_iter().try_fold(true, install)
}

/// Returns whether the script and its helpers are all exactly the catalog's.
pub fn install(
    plan: &mut Plan,
    target: &Target,
    script: &Path,
    template: &Template,
    catalog: &Catalog,
) -> Result<bool> {
    let exact = install_file(plan, target, script, template, false)?;
    Ok(install_helpers(plan, target, paths::folder(script), template, catalog)? && exact)
}
