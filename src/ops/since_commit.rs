//! `diff --git`: the project's wiring and scripts in a commit, against the working tree.

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
    sync::Arc,
};

use crate::{
    change::{FileChange, Role},
    error::{During, Error, Result},
    settings::{Scope, Target, View, Workspace, companions},
    sys::{
        disk::{self, Content, Disk},
        git::{Blob, Repository},
        paths,
    },
};

struct Comparison<'a> {
    repository: &'a Repository,
    target: Target,
    /// False before the first commit.
    has_commit: bool,
    /// The files that git says may have changed, as the commit has them.
    changed: HashMap<PathBuf, Option<Blob>>,
}

/// Git keeps only the executable bit.
fn as_in_git(bytes: Arc<Vec<u8>>, mode: u32) -> Content {
    Content { bytes, mode: if mode & 0o100 != 0 { 0o755 } else { 0o644 } }
}

/// A checkout may give JSON CRLF line ends, which change no hook. In a script they do.
fn with_line_ends_of(now: &[u8], then: &[u8]) -> Vec<u8> {
    if !now.contains(&b'\r') || then.contains(&b'\r') {
        return then.to_vec();
    }
    then.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

impl Comparison<'_> {
    /// Each file as it was and as it is. An ignored file is left out, unless it holds wiring.
    fn compare(&self, files: &[(PathBuf, Role)]) -> Result<Vec<FileChange>> {
        let resolver = paths::Resolver::default();
        let reals: Vec<PathBuf> = files.iter().map(|(path, _)| resolver.real(path)).collect();
        let tracked = self.repository.tracked(&reals);
        let blobs: Vec<&Blob> = reals.iter().filter_map(|real| self.changed.get(real)?.as_ref()).collect();
        let contents = self.repository.contents(&blobs).ok_or_else(|| {
            Error::new("git cannot read the files of that commit")
                .help("check the repository with `git fsck`")
        })?;
        let untracked =
            files.iter().filter(|(path, role)| *role == Role::Script && !tracked.contains_key(path));
        let ignored = self.repository.ignored(&untracked.map(|(path, _)| path.clone()).collect::<Vec<_>>());

        let mut changes = Vec::new();
        for ((path, role), real) in files.iter().zip(&reals).filter(|((path, _), _)| !ignored.contains(path))
        {
            let now = disk::read(path).during("read", path)?.map(|now| as_in_git(now.bytes, now.mode));
            let then = match self.changed.get(real) {
                Some(Some(blob)) => {
                    let bytes = &contents[blob.id.as_str()];
                    let bytes = match role {
                        Role::Script => bytes.clone(),
                        _ => with_line_ends_of(FileChange::bytes(&now), bytes),
                    };
                    Some(as_in_git(bytes.into(), blob.mode))
                }
                None if self.has_commit && tracked.contains_key(real) => now.clone(),
                _ => None,
            };
            changes.push(FileChange::new(&self.target, path, real.clone(), *role, then, now));
        }
        Ok(changes)
    }

    /// What the hooks ran then or run now, and whatever has changed in the script folder.
    fn scripts(&self, settings: &FileChange) -> Vec<PathBuf> {
        let (workspace, folder) = (&self.target.workspace, self.target.default_scripts());
        let mut scripts: BTreeSet<PathBuf> =
            self.changed.keys().filter(|path| path.starts_with(&folder)).cloned().collect();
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
    let wiring = [(target.settings.clone(), Role::Settings), (target.sidecar(), Role::Sidecar)];
    let changed = commit.as_ref().map(|commit| repository.changed_since(commit)).unwrap_or_default();
    let comparison = Comparison { repository, target, has_commit: commit.is_some(), changed };

    let mut files = comparison.compare(&wiring)?;
    let scripts: Vec<_> =
        comparison.scripts(&files[0]).into_iter().map(|path| (path, Role::Script)).collect();
    files.extend(comparison.compare(&scripts)?);
    files.retain(|file| file.before != file.after);
    Ok(files)
}
