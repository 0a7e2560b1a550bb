//! What `log`, `diff` and `revert` look at.

use std::{path::PathBuf, sync::Arc};

use super::Proposal;
use crate::{
    change::{self, History, Listing, Record},
    error::{Error, Result},
    settings::{Scope, Target, Workspace},
};

/// Opens the history, and brings it up to date with any edits made outside hookman.
pub fn open(workspace: &Arc<Workspace>) -> Result<History> {
    History::open_to_read(&workspace.state, &Target::all(workspace))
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

/// hookman's newest change below `limit` that still stands, unless a hand edit is newer.
fn to_revert(history: &History, workspace: &Workspace, scope: Option<Scope>, limit: u64) -> Result<u64> {
    let stands =
        |record: &Record, reverted: bool| !reverted && record.reverts.is_none() && record.number < limit;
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

fn require_not_reverted(history: &History, Record { number, settings, .. }: &Record) -> Result<()> {
    // Reaching the change itself ends the search.
    let mut found = history.listing(None, settings, 1, |record, reverted| {
        record.number <= *number || record.reverts == Some(*number) && !reverted
    })?;
    match found.records.pop() {
        Some((Record { number: undoing, reverts, .. }, _)) if reverts == Some(*number) => {
            Err(Error::new(format!("change {number} has already been reverted, by change {undoing}"))
                .help(format!("to redo it, run `hookman revert {undoing}`")))
        }
        _ => Ok(()),
    }
}

pub fn revert(history: &History, workspace: &Arc<Workspace>, number: u64, force: bool) -> Result<Proposal> {
    let change = history.change(number)?;
    require_not_reverted(history, &change.record)?;
    let plan = change::revert::plan(history, workspace, &change, force)?;
    let outcome = match plan.is_empty() {
        true => format!("Later changes have already undone change {number}."),
        false => format!("Reverted change {number}: {}", change.record.command),
    };
    Ok(Proposal { plan, outcome: vec![outcome], ..Proposal::default() })
}

/// A bare `revert`. It passes over changes of which nothing is left, or repeating it would get stuck on one.
pub fn revert_newest(
    history: &History,
    workspace: &Arc<Workspace>,
    scope: Option<Scope>,
    force: bool,
) -> Result<Proposal> {
    let mut number = u64::MAX;
    loop {
        number = to_revert(history, workspace, scope, number)?;
        let proposal = revert(history, workspace, number, force)?;
        if !proposal.plan.is_empty() {
            return Ok(proposal);
        }
    }
}
