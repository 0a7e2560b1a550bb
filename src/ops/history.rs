//! What `log`, `diff` and `revert` look at.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::Proposal;
use crate::{
    change::{self, FileChange, History, Listing, Record, Role},
    error::{During, Error, Result},
    settings::{Scope, Target, View, Workspace, companions},
    sys::{
        disk::{self, Content, Disk},
        paths,
    },
};

/// Opens the history, and brings it up to date with any edits made outside hookman.
pub fn open(workspace: &Arc<Workspace>) -> Result<History> {
    let mut history = History::open(&workspace.state)?;
    history.catch_up(&Target::all(workspace)).map(|()| history)
}

fn files_of(workspace: &Workspace, keep: impl Fn(Scope) -> bool) -> Vec<PathBuf> {
    workspace.settings_files().into_iter().filter(|(scope, _)| keep(*scope)).map(|(_, path)| path).collect()
}

/// This project's changes and the user file's, or those of one scope.
pub fn log(history: &History, workspace: &Workspace, scope: Option<Scope>, limit: usize) -> Result<Listing> {
    let files = files_of(workspace, |other| scope.is_none_or(|scope| scope == other));
    history.listing(scope.is_none().then_some(&workspace.project), &files, limit, |_, _| true)
}

/// The newest changes that a bare `diff` or `revert` could mean.
fn newest(
    history: &History,
    workspace: &Workspace,
    scope: Option<Scope>,
    keep: impl Fn(&Record, bool) -> bool,
) -> Result<Option<Record>> {
    let files = files_of(workspace, |other| scope.map_or(other != Scope::User, |scope| scope == other));
    let project = scope.is_none().then_some(workspace.project.as_path());
    let is_ours =
        |record: &Record| project.is_none() || record.is_outside() || record.project.as_deref() == project;
    Ok(history
        .listing(project, &files, 1, |record, reverted| is_ours(record) && keep(record, reverted))?
        .records
        .pop()
        .map(|(record, _)| record))
}

pub fn newest_change(history: &History, workspace: &Workspace, scope: Option<Scope>) -> Result<Option<u64>> {
    Ok(newest(history, workspace, scope, |_, _| true)?.map(|record| record.number))
}

/// hookman's newest change that still stands, unless a hand edit is newer.
fn to_revert(history: &History, workspace: &Workspace, scope: Option<Scope>) -> Result<u64> {
    let stands = |record: &Record, reverted: bool| !reverted && record.reverts.is_none();
    let Some(last) = newest(history, workspace, scope, stands)? else {
        return Err(Error::new("there is nothing to revert here")
            .help("`hookman log` lists the changes; to redo, revert a revert by its number"));
    };
    if !last.is_outside() {
        return Ok(last.number);
    }
    let own = newest(history, workspace, scope, |record, reverted| {
        stands(record, reverted) && !record.is_outside()
    })?;
    let other = own.map_or(String::new(), |own| {
        format!("; `hookman revert {}` undoes `{}` and keeps that edit", own.number, own.command)
    });
    Err(Error::new(format!("the newest change, {}, was not hookman's: {}", last.number, last.command))
        .help(format!("`hookman revert {}` undoes that edit{other}", last.number)))
}

pub fn revert(
    history: &History,
    workspace: &Arc<Workspace>,
    number: Option<u64>,
    scope: Option<Scope>,
    force: bool,
) -> Result<Proposal> {
    let change = history.change(number.map_or_else(|| to_revert(history, workspace, scope), Ok)?)?;
    let Record { number, command, settings, .. } = &change.record;
    let mut own = history.listing(None, settings, 1, |record, reverted| {
        record.number <= *number || record.reverts == Some(*number) && !reverted
    })?;
    if let Some((undoing, _)) = own.records.pop().filter(|(record, _)| record.reverts == Some(*number)) {
        let message = format!("change {number} has already been reverted, by change {}", undoing.number);
        return Err(Error::new(message).help(format!("to redo it, run `hookman revert {}`", undoing.number)));
    }
    let plan = change::revert::plan(workspace, &change, force)?;
    let outcome = match plan.is_empty() {
        true => format!("Later changes have already undone change {number}."),
        false => format!("Reverted change {number}: {command}"),
    };
    Ok(Proposal { plan, outcome: vec![outcome], ..Proposal::default() })
}

/// The project's wiring and scripts in a commit, against the working tree.
pub fn since_commit(workspace: &Arc<Workspace>, revision: Option<&str>) -> Result<Vec<FileChange>> {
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
    let old_modes = commit.as_ref().map(|commit| repository.changed_since(commit)).unwrap_or_default();
    // Git keeps only the executable bit.
    let as_in_git = |bytes: Arc<Vec<u8>>, executable: bool| Content {
        bytes,
        mode: if executable { 0o755 } else { 0o644 },
    };
    let compare = |path: &Path, role, tracked: bool| -> Result<FileChange> {
        let real = paths::real(path);
        let now = disk::read(path)
            .during("read", path)?
            .map(|content| as_in_git(content.bytes.clone(), content.is_executable()));
        let then = match (old_modes.get(&real), &commit) {
            (Some(mode), Some(commit)) => {
                repository.file_at(commit, &real).map(|bytes| as_in_git(bytes.into(), mode & 0o100 != 0))
            }
            _ => now.clone().filter(|_| tracked && commit.is_some()),
        };
        Ok(FileChange::new(&target, path, role, then, now))
    };
    let wiring = [(target.settings.clone(), Role::Settings), (target.sidecar(), Role::Sidecar)];
    let tracked = repository.tracked(&wiring.iter().map(|(path, _)| paths::real(path)).collect::<Vec<_>>());
    let mut files = wiring
        .iter()
        .map(|(path, role)| compare(path, *role, tracked.contains_key(&paths::real(path))))
        .collect::<Result<Vec<_>>>()?;

    let (mut then, now) = (Disk::default(), Disk::default());
    then.set(files[0].real.clone(), files[0].before.clone());
    let mut scripts: std::collections::BTreeSet<PathBuf> =
        old_modes.keys().filter(|path| path.starts_with(target.default_scripts())).cloned().collect();
    for disk in [&then, &now] {
        let view = View::of_file(workspace, Scope::Project, &target.settings, None, disk);
        let run = view.hooks.iter().flat_map(|hook| hook.command().scripts());
        scripts.extend(
            companions::with_helpers(run, &workspace.project, &now)
                .into_iter()
                .filter(|path| path.starts_with(&repository.root) && !path.is_dir()),
        );
    }
    let scripts: Vec<PathBuf> = scripts.into_iter().collect();
    let tracked = repository.tracked(&scripts);
    let ignored = repository
        .ignored(&scripts.iter().filter(|path| !tracked.contains_key(*path)).cloned().collect::<Vec<_>>());
    for script in scripts.iter().filter(|script| !ignored.contains(*script)) {
        files.push(compare(script, Role::Script, tracked.contains_key(&paths::real(script)))?);
    }
    files.retain(|file| file.before != file.after);
    Ok(files)
}
