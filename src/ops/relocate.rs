//! `move`: takes hooks to another scope, with their scripts.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    Proposal,
    install::{occupied, scripts_folder},
    rewire::{by_file, describe_all, rewire, title},
    selection::Selection,
};
use crate::{
    catalog::{header, stamp},
    change::{Plan, WiringEdit},
    error::{Error, Result},
    settings::{Call, Hook, Scope, Target, View, Wired, companions, sidecar::Parked},
    sys::{disk::Disk, paths, platform},
};

/// How scripts ask where they are.
const OWN_LOCATION: &[&str] =
    &["$0", "${0", "BASH_SOURCE", "__file__", "__dirname", "__dir__", "import.meta"];

pub struct Request {
    pub selection: Selection,
    pub to: Target,
    pub folder: Option<PathBuf>,
}

/// A hook, as it will be in its new scope.
struct Move<'v> {
    hook: &'v Hook,
    wired: Wired,
}

/// The scripts that go along, and the files that they leave behind.
#[derive(Default)]
struct Luggage<'v> {
    scripts: HashSet<&'v Path>,
    left: BTreeSet<PathBuf>,
}

/// A script that is part of the scope, as opposed to a tool that the hook merely calls.
fn belongs_to_scope(hook: &Hook, script: &Path, to: &Target) -> bool {
    let workspace = &hook.source.workspace;
    let is_package = script.iter().any(|part| part == "node_modules" || part == ".venv");
    let is_owned = match hook.scope() {
        Scope::User => {
            script.starts_with(&workspace.config)
                || to.scope == Scope::Project
                    && script.starts_with(&workspace.home)
                    && !script.starts_with(&workspace.project)
        }
        _ => script.starts_with(hook.source.target().root()),
    };
    // Such as `./gradlew`, which the project needs where it is.
    let is_launcher = script.extension().is_none() && paths::folder(script) == workspace.project;
    is_owned && !is_package && !is_launcher && script.is_file()
}

/// A file beside the script that it finds from its own location, such as a list of rules.
fn data_beside(script: &Path, is_missed: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let content = Disk::default().head(script, companions::SCRIPT_LIMIT)?;
    let text = content.text();
    let code = || text.lines().filter(|line| header::comment(line).is_none());
    if !code().any(|line| OWN_LOCATION.iter().any(|way| line.contains(way))) {
        return None;
    }
    let words: HashSet<&str> =
        code().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))).collect();
    let named = words.into_iter().filter(|word| word.contains('.'));
    named.map(|name| script.with_file_name(name)).filter(|file| file.is_file() && is_missed(file)).min()
}

/// Data may be private, or be written to, so where it should live is for the user to say.
fn require_no_data(to: &Target, script: &Path, files: &BTreeSet<PathBuf>, folder: &Path) -> Result<()> {
    let is_missed = |file: &Path| !files.contains(file) && !folder.join(paths::file_name(file)).exists();
    let Some(data) = data_beside(script, is_missed) else { return Ok(()) };
    let [script, data, folder] = [script, &data, folder].map(|path| to.workspace.show(path));
    Err(Error::new(format!("{script} uses {data}, which it would not find from another folder"))
        .help(format!("copy that file to {folder} first, or add --force to move the script without it")))
}

/// Copies a script with its helpers and cases, and returns the originals.
fn copy_script(plan: &mut Plan, to: &Target, script: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = companions::with_helpers([script], &to.workspace.project, &Disk::default());
    files.extend(Some(companions::cases_file(script)).filter(|cases| cases.is_file()));
    if !plan.force {
        require_no_data(to, script, &files, folder)?;
    }
    for file in &files {
        let Ok(name) = file.strip_prefix(paths::folder(script)) else {
            let (script, file) = (to.workspace.show(script), to.workspace.show(file));
            return Err(Error::new(format!(
                "{script} uses {file}, which it would not find from another folder"
            ))
            .help("keep the script where it is, by naming its own folder with --dir"));
        };
        let (copy, Some(content)) = (folder.join(name), plan.read(file)?) else { continue };
        match plan.read(&copy)? {
            Some(present) if present.bytes == content.bytes => {}
            Some(present)
                if file != script
                    && stamp::is_unedited(&present.text())
                    && stamp::is_unedited(&content.text()) => {}
            Some(_) if !plan.force => return Err(occupied(to, &copy)),
            _ => plan.copy_script(to, &copy, content)?,
        }
    }
    Ok(files.into_iter().collect())
}

/// Makes the command run the script at `path`.
fn respell(hook: &Hook, call: &Call, wired: &mut Wired, to: &Target, path: &Path) -> Result<()> {
    if hook.handler.args().is_some() {
        let inside = path.strip_prefix(&to.workspace.project).ok().filter(|_| to.scope == Scope::Project);
        let text: Value = inside
            .map_or_else(
                || platform::shell_path(path),
                |rest| format!("${{CLAUDE_PROJECT_DIR}}/{}", platform::shell_path(rest)),
            )
            .into();
        let place = if call.word == 0 {
            wired.handler.get_mut("command")
        } else {
            wired.handler["args"].get_mut(call.word - 1)
        };
        place.into_iter().for_each(|place| *place = text.clone());
        return Ok(());
    }
    let span = hook.command().word(call).and_then(|word| word.span()).ok_or_else(|| {
        Error::new(format!("hookman cannot rewrite the script's path inside the command of {}", hook.name()))
            .help("add the hook to the other scope, then remove this one")
    })?;
    let mut command = wired.handler["command"].as_str().unwrap_or_default().to_owned();
    command.replace_range(span, &to.spell(path));
    wired.handler["command"] = command.into();
    Ok(())
}

/// Copies the hook's scripts to `folder`, and makes it run them there.
fn pack<'v>(
    plan: &mut Plan,
    hook: &'v Hook,
    to: &Target,
    folder: &Path,
    luggage: &mut Luggage<'v>,
) -> Result<Move<'v>> {
    let mut wired = hook.wired();
    let mut calls: Vec<(&Call, &Path)> =
        hook.command().calls.iter().filter_map(|call| Some((call, call.path.as_deref()?))).collect();
    calls.retain(|(_, script)| belongs_to_scope(hook, script, to));
    // From the back, so that the positions of earlier words hold.
    calls.sort_by_key(|(call, _)| std::cmp::Reverse(hook.command().word(call).and_then(|word| word.start)));
    for (call, script) in calls {
        if paths::folder(script) != folder && luggage.scripts.insert(script) {
            luggage.left.extend(copy_script(plan, to, script, folder)?);
        }
        respell(hook, call, &mut wired, to, &folder.join(paths::file_name(script)))?;
    }
    Ok(Move { hook, wired })
}

/// Adds the hooks to their new scope. Disabled ones stay disabled, and one that is there already is not doubled.
fn arrive(plan: &mut Plan, view: &View, to: &Target, moves: &[Move]) -> Result<()> {
    let mut edit = WiringEdit::open(plan, to)?;
    let mut present: HashSet<Wired> =
        view.hooks_of(&to.settings).filter(|hook| hook.parked_in.is_none()).map(Hook::wired).collect();
    let (disabled, live): (Vec<&Move>, Vec<&Move>) =
        moves.iter().partition(|one| one.hook.parked_in.is_some());
    for Move { hook, wired } in live.into_iter().filter(|one| present.insert(one.wired.clone())) {
        edit.insert_copy(wired, None, &hook.handler.0, hook.source.document.text())?;
    }
    edit.save(plan)?;
    plan.edit_sidecar(to, |sidecar| {
        let park = |one: &&Move| Parked { wired: one.wired.clone(), layout: None, has_twin: false };
        let mut present: HashSet<Wired> =
            sidecar.disabled.iter().map(|parked| parked.wired.clone()).collect();
        sidecar.disabled.extend(disabled.iter().filter(|one| present.insert(one.wired.clone())).map(park));
        Ok(())
    })?;
    describe_all(plan, to, moves.iter().filter_map(|one| Some((&one.wired, one.hook.noted.as_deref()?))))
}

/// A tracked file other than wiring and prose that names the script, as a Makefile or a CI job may.
fn other_user(plan: &Plan, from: &Target, script: &Path, luggage: &Luggage) -> Option<PathBuf> {
    let repository = from.workspace.repository.as_ref().filter(|_| from.scope != Scope::User)?;
    if plan.is_installed_and_unedited(script) {
        return None;
    }
    let is_other = |file: &PathBuf| {
        ![&from.settings, &from.sidecar()].contains(&file)
            && !luggage.left.contains(file)
            && paths::extension(file) != "md"
    };
    repository.files_holding(paths::file_name(script)).into_iter().find(is_other)
}

/// Deletes the originals that nothing uses any more. A tool outside the scope's folder is only copied.
fn clear_out(plan: &mut Plan, from: &Target, luggage: &Luggage) -> Result<()> {
    let in_use = plan.in_use(from)?;
    let mut needed: BTreeSet<PathBuf> = BTreeSet::new();
    let scripts: BTreeSet<&Path> = luggage.scripts.iter().copied().collect();
    for script in scripts.into_iter().filter(|script| script.starts_with(from.root())) {
        if in_use.contains(script) {
            needed.insert(companions::cases_file(script));
        } else if let Some(user) = other_user(plan, from, script, luggage) {
            let why = format!("{} names it, so it was copied", from.workspace.show(&user));
            plan.note_kept(from, &[script.to_owned()], &why);
            needed.extend(companions::with_helpers([script], &from.workspace.project, &Disk::default()));
            needed.insert(companions::cases_file(script));
        }
    }
    let leaving = luggage.left.iter().filter(|file| file.starts_with(from.root()) && !needed.contains(*file));
    let used = plan.retire(from, &leaving.cloned().collect::<Vec<_>>())?;
    plan.note_kept(from, &used, "another hook uses it, so it was copied");
    Ok(())
}

pub fn propose(view: &View, request: &Request, force: bool) -> Result<Proposal> {
    let to = &request.to;
    let (hooks, already): (Vec<&Hook>, Vec<&Hook>) =
        request.selection.resolve(view)?.into_iter().partition(|hook| hook.scope() != to.scope);
    let mut proposal = Proposal::new(force);
    proposal.outcome.extend(
        (!already.is_empty()).then(|| format!("{}: already in the {} scope.", title(&already), to.scope)),
    );
    if hooks.is_empty() {
        return Ok(proposal);
    }
    let plan = &mut proposal.plan;
    let folder = scripts_folder(plan, to, request.folder.as_deref())?;
    let mut luggage = Luggage::default();
    let moves: Vec<Move> =
        hooks.iter().map(|hook| pack(plan, hook, to, &folder, &mut luggage)).collect::<Result<_>>()?;
    arrive(plan, view, to, &moves)?;
    let sources = by_file(hooks.iter().map(|hook| (*hook, None)), |(hook, _)| hook);
    sources.iter().try_for_each(|(from, removals)| rewire(plan, from, removals))?;
    sources.iter().try_for_each(|(from, _)| clear_out(plan, from, &luggage))?;

    let written: Vec<(&Wired, Option<&Hook>)> =
        moves.iter().map(|one| (&one.wired, Some(one.hook))).collect();
    let (after, _) = proposal.vet(to, &written, view)?;
    let (disk, source) = (proposal.plan.disk(), after.source(&to.settings).ok_or_else(Error::stale)?);
    for Move { hook, wired } in &moves {
        proposal.carry_consent(hook, &Hook::proposed(source, wired), &disk);
    }
    if !luggage.left.is_empty() {
        proposal.warn_if_split(to, &folder);
    }
    proposal.outcome.push(format!("Moved {} to the {} scope.", title(&hooks), to.scope));
    proposal.finished(&view.workspace)
}
