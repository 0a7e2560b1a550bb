use std::{collections::BTreeSet, path::Path};

use super::{
    Proposal,
    rewire::{by_file, rewire, title},
    selection::Selection,
};
use crate::{
    change::Plan,
    error::Result,
    settings::{Hook, Scope, Target, View},
};

/// A user hook that runs a project's script does not own it.
fn owns(target: &Target, script: &Path) -> bool {
    script.starts_with(target.root())
        || target.scope == Scope::User && !script.starts_with(&target.workspace.project)
}

/// Deletes the scripts of removed hooks, where that loses nothing.
fn delete_scripts<'a>(
    plan: &mut Plan,
    target: &Target,
    removed: impl Iterator<Item = &'a Hook>,
) -> Result<()> {
    let scripts: BTreeSet<&Path> = removed.flat_map(|hook| hook.command().scripts()).collect();
    let owned = scripts.into_iter().filter(|script| owns(target, script) && script.is_file());
    let (installed, others): (Vec<_>, Vec<_>) =
        owned.map(Path::to_owned).partition(|script| plan.is_installed_and_unedited(script));
    let used = plan.retire(target, &installed)?;
    plan.note_kept(target, &used, "another hook uses it");
    plan.note_kept(target, &others, "hookman deletes only scripts that it installed and that are unedited");
    Ok(())
}

pub fn propose(view: &View, selection: &Selection, force: bool) -> Result<Proposal> {
    let (hooks, mut proposal) = (selection.resolve(view)?, Proposal::new(force));
    let files = by_file(hooks.iter().map(|hook| (*hook, None)), |(hook, _)| hook);
    files.iter().try_for_each(|(target, edits)| rewire(&mut proposal.plan, target, edits))?;
    for (target, edits) in &files {
        delete_scripts(&mut proposal.plan, target, edits.iter().map(|(hook, _)| *hook))?;
    }
    proposal.outcome.push(format!("Removed {}.", title(&hooks)));
    proposal.hints.push(("undo it", "hookman revert".into()));
    proposal.finished(&view.workspace)
}
