//! `diff --git`: the project's wiring and scripts in a commit, against the working tree.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    change::{FileChange, Role},
    error::{During, Error, Result},
    settings::{Scope, Target, View, Workspace, companions},
    sys::{
        disk::{self, Content, Disk},
        git::Repository,
        paths,
    },
};

struct Comparison<'a> {
    repository: &'a Repository,
    target: Target,
    /// `None` before the first commit.
    commit: Option<String>,
    /// The files that git says have changed, with their modes in the commit.
    old_modes: HashMap<PathBuf, u32>,
}

/// Git keeps only the executable bit.
fn as_in_git(bytes: Arc<Vec<u8>>, mode: u32) -> Content {
    Content { bytes, mode: if mode & 0o100 != 0 { 0o755 } else { 0o644 } }
}

impl Comparison<'_> {
    fn compare(&self, path: &Path, role: Role, tracked: &HashMap<PathBuf, u32>) -> Result<FileChange> {
        let real = paths::real(path);
        let now =
            disk::read(path).during("read", path)?.map(|content| as_in_git(content.bytes, content.mode));
        let then = match (&self.commit, self.old_modes.get(&real)) {
            (Some(commit), Some(&mode)) => {
                self.repository.file_at(commit, &real).map(|bytes| as_in_git(bytes.into(), mode))
            }
            (Some(_), None) if tracked.contains_key(&real) => now.clone(),
            _ => None,
        };
        Ok(FileChange::new(&self.target, path, role, then, now))
    }

    /// What the hooks ran then or run now, and whatever has changed in the script folder.
    fn scripts(&self, settings: &FileChange) -> Vec<PathBuf> {
        let (workspace, folder) = (&self.target.workspace, self.target.default_scripts());
        let mut scripts: BTreeSet<PathBuf> =
            self.old_modes.keys().filter(|path| path.starts_with(&folder)).cloned().collect();
        let (mut then, now) = (Disk::default(), Disk::default());
        then.set(settings.real.clone(), settings.before.clone());
        for disk in [&then, &now] {
            let view = View::of_file(workspace, Scope::Project, &settings.path, None, disk);
            let run = view.hooks.iter().flat_map(|hook| hook.command().scripts());
            scripts.extend(companions::with_helpers(run, &workspace.project, &now));
        }
        scripts.into_iter().filter(|path| path.starts_with(&self.repository.root) && !path.is_dir()).collect()
    }
}

/// The files that differ. `revision` defaults to HEAD.
pub fn changes(workspace: &Arc<Workspace>, revision: Option<&str>) -> Result<Vec<FileChange>> {
    let repository = workspace.repository.as_ref().ok_or_else(|| {
        Error::new("this folder is not in a git repository")
            .help("`hookman log` lists the changes that hookman has seen")
    })?;
    let commit = repository.commit(revision.unwrap_or("HEAD"));
    if let (None, Some(revision)) = (&commit, revision) {
        return Err(Error::new(format!("git knows no commit `{revision}`"))
            .help("name one such as HEAD~1, ORIG_HEAD or origin/main"));
    }
    let target = Target::of(workspace, Scope::Project)?;
    let (settings, sidecar) = (target.settings.clone(), target.sidecar());
    let old_modes = commit.as_ref().map(|commit| repository.changed_since(commit)).unwrap_or_default();
    let comparison = Comparison { repository, target, commit, old_modes };

    let tracked = repository.tracked(&[paths::real(&settings), paths::real(&sidecar)]);
    let mut files = vec![
        comparison.compare(&settings, Role::Settings, &tracked)?,
        comparison.compare(&sidecar, Role::Sidecar, &tracked)?,
    ];
    let scripts = comparison.scripts(&files[0]);
    let tracked = repository.tracked(&scripts.iter().map(|path| paths::real(path)).collect::<Vec<_>>());
    let untracked: Vec<PathBuf> =
        scripts.iter().filter(|path| !tracked.contains_key(*path)).cloned().collect();
    let ignored = repository.ignored(&untracked);
    for script in scripts.iter().filter(|script| !ignored.contains(*script)) {
        files.push(comparison.compare(script, Role::Script, &tracked)?);
    }
    files.retain(|file| file.before != file.after);
    Ok(files)
}
