//! The `git add` line that ends an edit. It must work as printed.

use std::{
    collections::HashSet,
    env,
    path::{Path, PathBuf},
};

use super::Proposal;
use crate::{
    settings::{Scope, Workspace},
    shell::quote,
    sys::{disk::Disk, git::Repository, paths, platform},
    text::listed,
};

const IGNORE_FILE_LIMIT: u64 = 1 << 20;

/// Where the user's shell is. `-C` does not move that.
pub(super) fn shell_folder(workspace: &Workspace) -> PathBuf {
    env::current_dir().map_or_else(|_| workspace.cwd.clone(), |folder| paths::real(&folder))
}

/// `-C DIR ` if hookman was pointed at another folder. Git takes the same flag.
pub(super) fn folder_flag(workspace: &Workspace) -> String {
    match shell_folder(workspace) {
        shell if shell == workspace.cwd => String::new(),
        shell => format!("-C {} ", word(&workspace.cwd, &shell)),
    }
}

/// A path from `base`, as one shell word that nothing takes for a flag.
pub(super) fn word(path: &Path, base: &Path) -> String {
    let name = platform::shell_path(&paths::relative(path, base));
    let lead = if name.starts_with(['-', ':']) { "./" } else { "" };
    quote(&format!("{lead}{name}")).into_owned()
}

/// False only if the pattern's plain text rules the path out.
fn may_fit(pattern: &str, path: &str) -> bool {
    let plain = pattern.split('[').next().unwrap_or_default();
    plain.split(['*', '?', '/', '\\']).all(|piece| path.contains(piece))
}

/// Starting git takes longer than the rest of an edit, so it is asked only if some rule might apply.
fn may_be_ignored(files: &[PathBuf], workspace: &Workspace, repository: &Repository) -> bool {
    let read = |path: PathBuf| Some(Disk::default().head(&path, IGNORE_FILE_LIMIT)?.text().to_lowercase());
    let global =
        paths::from_env("XDG_CONFIG_HOME").unwrap_or_else(|| workspace.home.join(".config")).join("git");
    let configs =
        [workspace.home.join(".gitconfig"), global.join("config"), repository.main_root.join(".git/config")];
    if configs
        .into_iter()
        .filter_map(read)
        .any(|text| text.contains("excludesfile") || text.contains("[include"))
    {
        return true;
    }
    let above = files.iter().flat_map(|file| file.ancestors().skip(1));
    let folders: HashSet<&Path> = above.filter(|folder| folder.starts_with(&repository.root)).collect();
    let lists = folders.iter().map(|folder| folder.join(".gitignore"));
    let names: Vec<String> = files
        .iter()
        .map(|file| platform::shell_path(&paths::relative(file, &repository.root)).to_lowercase())
        .collect();
    let applies = |rule: &str| {
        !rule.is_empty() && !rule.starts_with(['#', '!']) && names.iter().any(|name| may_fit(rule, name))
    };
    lists
        .chain([repository.exclude_file(), global.join("ignore")])
        .filter_map(read)
        .any(|text| text.lines().map(str::trim).any(applies))
}

impl Proposal {
    /// The project's files that the plan writes, and the tracked ones that it deletes.
    fn changed_for_git(&self, repository: &Repository) -> Vec<PathBuf> {
        let mut changes = self.plan.changes();
        changes.retain(|file| file.scope == Scope::Project);
        changes.sort_by_key(|file| file.role as u8);
        let deleted: Vec<PathBuf> =
            changes.iter().filter(|file| file.after.is_none()).map(|file| file.real.clone()).collect();
        // `git add` fails on a deleted file that was never tracked.
        let tracked = repository.tracked(if repository.has_index() { &deleted } else { &[] });
        changes.retain(|file| file.after.is_some() || tracked.contains_key(&file.real));
        changes.iter().map(|file| file.real.clone()).collect()
    }

    pub(super) fn suggest_sharing(&mut self, workspace: &Workspace) {
        let Some(repository) = &workspace.repository else { return };
        let mut files = self.changed_for_git(repository);
        if files.is_empty() {
            return;
        }
        let unchanged: Vec<PathBuf> = (self.needed.iter().map(|file| paths::real(file)))
            .filter(|file| !files.contains(file) && file.is_file())
            .collect();
        files.extend(unchanged.iter().cloned());
        files
            .retain(|file| Repository::containing(file).is_some_and(|holder| holder.root == repository.root));
        if files.is_empty() {
            return;
        }
        let ignored = match may_be_ignored(&files, workspace, repository) {
            true => repository.ignored_even_if_tracked(&files),
            false => HashSet::new(),
        };
        // An ignored file that the hook merely runs is a package or a build product.
        files.retain(|file| !(ignored.contains(file) && unchanged.contains(file)));
        let forced: Vec<String> =
            files.iter().filter(|file| ignored.contains(*file)).map(|file| workspace.show(file)).collect();
        if !forced.is_empty() {
            self.plan
                .note(format!("An ignore rule covers {}, so `git add` needs -f.", listed(&forced, "and")));
        }
        let words: Vec<String> = files.iter().map(|file| word(file, &workspace.cwd)).collect();
        let force = if forced.is_empty() { "" } else { "-f " };
        self.hints
            .push(("share it", format!("git {}add {force}{}", folder_flag(workspace), words.join(" "))));
    }
}
