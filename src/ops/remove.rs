use std::{collections::BTreeSet, path::Path};

use super::{
    Proposal,
    rewire::{by_file, rewire, title},
    selection::Selection,
};
use crate::{
    error::Result,
    settings::{Scope, View},
};

pub fn propose(view: &View, selection: &Selection, force: bool) -> Result<Proposal> {
    let (hooks, mut proposal) = (selection.resolve(view)?, Proposal::new(force));
    let files = by_file(hooks.iter().map(|hook| (*hook, None)), |(hook, _)| hook);
    files.iter().try_for_each(|(target, edits)| rewire(&mut proposal.plan, target, edits))?;
    for (target, edits) in &files {
        // A user hook that runs a project's script does not own it.
        let is_ours = |script: &&Path| {
            if target.scope == Scope::User {
                !script.starts_with(&view.workspace.project) || script.starts_with(target.root())
            } else {
                script.starts_with(target.root())
            }
        };
        let scripts: BTreeSet<&Path> = edits
            .iter()
            .flat_map(|(hook, _)| hook.command().scripts())
            .filter(is_ours)
            .filter(|script| script.is_file())
            .collect();
        let (installed, own): (Vec<_>, Vec<_>) = scripts
            .into_iter()
            .map(Path::to_owned)
            .partition(|script| proposal.plan.is_installed_and_unedited(script));
        for kept in proposal.plan.retire(target, &installed)? {
            proposal
                .plan
                .note(format!("{} stays, because another hook uses it.", view.workspace.show(&kept)));
        }
        for kept in own.iter().take(3) {
            proposal.plan.note(format!(
                "{} stays: hookman deletes only scripts that it installed and that are unedited.",
                view.workspace.show(kept)
            ));
        }
    }
    proposal.outcome.push(format!("Removed {}.", title(&hooks)));
    proposal.hints.push(("undo it", "hookman revert".into()));
    proposal.finished(&view.workspace)
}
