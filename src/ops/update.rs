use std::{collections::BTreeMap, path::PathBuf};

use super::{Proposal, install::install_helpers};
use crate::{
    catalog::stamp,
    change::{FileChange, Role, consent::Consent},
    error::{Error, Result},
    settings::{Hook, Scope, Target, View, companions},
    sys::{
        disk::{Content, Disk},
        paths,
    },
    text::{count, did_you_mean, listed},
};

/// A proposal, and for each script that the user has edited, what an update would have done to it.
pub fn propose(
    view: &View,
    names: &[String],
    scope: Option<Scope>,
    force: bool,
) -> Result<(Proposal, Vec<FileChange>)> {
    let (workspace, catalog, disk) = (&view.workspace, view.workspace.catalog(), Disk::default());
    let hooks: Vec<&Hook> = view
        .hooks
        .iter()
        .filter(|hook| hook.scope().is_editable() && scope.is_none_or(|scope| scope == hook.scope()))
        .collect();
    let mut scripts: BTreeMap<&std::path::Path, Target> = BTreeMap::new();
    for hook in hooks.iter().rev() {
        for script in hook.command().scripts() {
            scripts.entry(script).or_insert_with(|| hook.source.target());
        }
    }
    let is_named = |path: &std::path::Path| {
        names.is_empty()
            || names.iter().any(|name| name == paths::stem(path) || name == paths::file_name(path))
    };
    let mut installed: BTreeMap<PathBuf, (Target, Content, stamp::Stamp)> = BTreeMap::new();
    let mut all_names = Vec::new();
    for (script, target) in scripts {
        for file in companions::with_helpers([script], &workspace.project, &disk) {
            let Some((stamp, content)) = disk
                .head(&file, companions::SCRIPT_LIMIT)
                .and_then(|content| Some((stamp::read(&content.text())?, content)))
            else {
                continue;
            };
            all_names.push(paths::stem(&file).to_owned());
            if is_named(script) || is_named(&file) {
                installed.insert(file, (target.clone(), content, stamp));
            }
        }
    }
    if let Some(name) =
        names.iter().find(|name| !all_names.iter().any(|known| known == paths::stem(name.as_ref())))
    {
        let help = did_you_mean(
            name,
            all_names.iter().map(String::as_str),
            "`hookman update` by itself takes every script that hookman installed",
        );
        return Err(Error::new(format!("no hook here runs an installed script `{name}`")).help(help));
    }

    let (mut proposal, mut edited, mut updated) = (Proposal::new(force), Vec::new(), Vec::new());
    for (path, (target, content, stamp)) in &installed {
        let Some(template) = catalog.stamped(&stamp.label) else {
            proposal.plan.note(format!(
                "{} stays: its template `{}` is not on this machine.",
                workspace.show(path),
                stamp.label
            ));
            continue;
        };
        let text = template.installed_text();
        if content.text() == text {
            continue;
        } else if stamp.unedited || force {
            proposal.plan.write_script(target, path, text.as_bytes(), template.is_template())?;
            install_helpers(&mut proposal.plan, target, paths::folder(path), template, &catalog)?;
            updated.push(paths::file_name(path));
        } else {
            proposal.plan.note(format!(
                "{} has been edited, so it stays. The diff above is what --force would do to it.",
                workspace.show(path)
            ));
            edited.push(FileChange::new(
                target,
                path,
                Role::Script,
                Some(content.clone()),
                Some(Content::new(text, content.mode)),
            ));
        }
    }
    proposal.outcome.push(match installed.len() - edited.len() {
        _ if !updated.is_empty() => format!("Updated {}.", listed(&updated, "and")),
        _ if installed.is_empty() => "No hook here runs a script that hookman installed.".into(),
        0 => "No script was updated.".into(),
        current => format!(
            "{} up to date.",
            count(current, "installed script") + if current == 1 { " is" } else { " are" }
        ),
    });
    proposal.carry_consent_over_scripts(view);
    // A hook that does nothing but run what hookman has just written needs no further consent.
    let planned = proposal.plan.disk();
    let is_catalog_text = |file: &PathBuf| {
        installed.get(file).is_some_and(|(_, _, stamp)| {
            catalog.stamped(&stamp.label).is_some_and(|template| {
                planned
                    .head(file, companions::SCRIPT_LIMIT)
                    .is_some_and(|content| content.text() == template.installed_text())
            })
        })
    };
    let is_bare = |hook: &&Hook| {
        hook.command()
            .script
            .as_ref()
            .is_some_and(|script| matches!(&script.commands[..], [only] if only.all_words().count() == 1))
            && hook.script().is_some_and(|script| updated.contains(&paths::file_name(script)))
    };
    proposal.consents.extend(
        hooks
            .into_iter()
            .filter(is_bare)
            .filter(|hook| hook.files(&planned).iter().all(is_catalog_text))
            .map(|hook| Consent::to_run(hook, &planned)),
    );
    Ok((proposal.finished(workspace)?, edited))
}
