//! `update`: refreshes installed scripts from their templates.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use super::{Proposal, install::install_helpers};
use crate::{
    catalog::{
        Catalog, Origin, Template,
        stamp::{self, Stamp},
    },
    change::{FileChange, Role, consent::Consent},
    error::{Error, Result},
    settings::{Hook, Scope, Target, View, companions},
    sys::{
        disk::{Content, Disk},
        paths,
    },
    text::{count, did_you_mean, listed},
};

/// A stamped script or helper that some hook runs.
struct Installed {
    target: Target,
    content: Content,
    stamp: Stamp,
    /// What selects it: its own name and label, and those of the scripts that it serves.
    names: BTreeSet<String>,
}

fn read_stamped(path: &Path, disk: &Disk) -> Option<(Content, Stamp)> {
    let content = disk.head(path, companions::SCRIPT_LIMIT)?;
    stamp::read(&content.text()).map(|stamp| (content, stamp))
}

fn installed_files(hooks: &[&Hook]) -> BTreeMap<PathBuf, Installed> {
    let disk = Disk::default();
    let scripts: BTreeMap<&Path, &Hook> =
        hooks.iter().flat_map(|&hook| hook.command().scripts().map(move |script| (script, hook))).collect();
    let mut installed = BTreeMap::new();
    for (script, hook) in scripts {
        for file in companions::with_helpers([script], &hook.source.workspace.project, &disk) {
            let Some((content, stamp)) = read_stamped(&file, &disk) else { continue };
            let own = [paths::stem(&file), paths::file_name(&file), &stamp.label];
            let names = own.into_iter().chain([paths::stem(script), paths::file_name(script)]);
            let names: Vec<String> = names.map(str::to_owned).collect();
            let first = Installed { target: hook.source.target(), content, stamp, names: BTreeSet::new() };
            installed.entry(file).or_insert(first).names.extend(names);
        }
    }
    installed
}

/// Keeps the files that `names` select. None selects all.
fn keep_named(installed: &mut BTreeMap<PathBuf, Installed>, names: &[String]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| installed.values().all(|file| !file.names.contains(*name))) {
        let known = installed.keys().map(|path| paths::stem(path));
        let help =
            did_you_mean(name, known, "`hookman update` by itself takes every script that hookman installed");
        return Err(Error::new(format!("no hook here runs an installed script `{name}`")).help(help));
    }
    installed.retain(|_, file| names.is_empty() || names.iter().any(|name| file.names.contains(name)));
    Ok(())
}

impl Installed {
    /// The template to refresh it from, or why there is none.
    fn template<'c>(
        &self,
        path: &Path,
        catalog: &'c Catalog,
        force: bool,
    ) -> std::result::Result<&'c Template, String> {
        let label = &self.stamp.label;
        match catalog.stamped(label, path) {
            None => Err(format!("its template `{label}` is not on this machine")),
            // Any cloned repository could have a template of that name.
            Some(template)
                if template.origin == Origin::Project && self.target.scope == Scope::User && !force =>
            {
                Err(format!(
                    "it runs in all your projects, and only --force takes this one's `{label}` for it"
                ))
            }
            Some(template) => Ok(template),
        }
    }
}

/// Its command is one script and no more, so it holds no code of anyone else's.
fn is_bare(hook: &Hook) -> bool {
    let commands = hook.command().script.as_ref().map_or(&[][..], |script| &script.commands);
    matches!(commands, [only] if only.all_words().count() == 1)
}

/// A proposal, and for each script that the user has edited, what an update would have done to it.
pub fn propose(
    view: &View,
    names: &[String],
    scope: Option<Scope>,
    force: bool,
) -> Result<(Proposal, Vec<FileChange>)> {
    let (workspace, catalog) = (&view.workspace, view.workspace.catalog());
    let in_scope =
        |hook: &&Hook| hook.scope().is_editable() && scope.is_none_or(|scope| scope == hook.scope());
    let hooks: Vec<&Hook> = view.hooks.iter().filter(in_scope).collect();
    let mut installed = installed_files(&hooks);
    keep_named(&mut installed, names)?;

    let (mut proposal, mut edited) = (Proposal::new(force), Vec::new());
    let (mut updated, mut current) = (BTreeSet::new(), HashSet::new());
    for (path, file) in &installed {
        let (plan, target, shown) = (&mut proposal.plan, &file.target, workspace.show(path));
        let template = match file.template(path, &catalog, force) {
            Ok(template) => template,
            Err(why) => {
                plan.note(format!("{shown} stays: {why}."));
                continue;
            }
        };
        let text = template.installed_text();
        if file.content.text() == text {
            current.insert(path);
        } else if file.stamp.unedited || force {
            plan.write_script(target, path, text.as_bytes(), template.is_template())?;
            install_helpers(plan, target, paths::folder(path), template, &catalog)?;
            updated.insert(path);
        } else {
            plan.note(format!(
                "{shown} has been edited, so it stays. The diff above is what --force would do to it."
            ));
            let (before, after) = (file.content.clone(), Content::new(text, file.content.mode));
            edited.push(FileChange::new(
                target,
                path,
                paths::real(path),
                Role::Script,
                Some(before),
                Some(after),
            ));
        }
    }
    proposal.outcome.push(match current.len() {
        _ if !updated.is_empty() => {
            format!("Updated {}.", listed(updated.iter().map(|path| paths::file_name(path)), "and"))
        }
        _ if installed.is_empty() => "No hook here runs a script that hookman installed.".into(),
        0 => "No script was updated.".into(),
        1 => "1 installed script is up to date.".into(),
        many => format!("{} are up to date.", count(many, "installed script")),
    });

    proposal.carry_consent_over_scripts(view);
    let planned = proposal.plan.disk();
    let was_updated = |hook: &&Hook| hook.script().is_some_and(|script| updated.contains(&script.to_owned()));
    for hook in hooks.into_iter().filter(|hook| was_updated(hook) && is_bare(hook)) {
        if hook.files(&planned).iter().all(|file| updated.contains(file) || current.contains(file)) {
            proposal.consents.push(Consent::to_run(hook, &planned));
        }
    }
    Ok((proposal.finished(workspace)?, edited))
}
