//! What `check` looks at: the project, or the files that it is given.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    error::{During, Error, Result},
    lint::{self, Finding, Machine},
    settings::{Scope, Source, View, Workspace},
    smoke,
    sys::{disk::Disk, paths},
    text::did_you_mean,
};

pub struct Request {
    pub workspace: Arc<Workspace>,
    pub files: Vec<PathBuf>,
    pub scope: Option<Scope>,
    /// Rules to switch off.
    pub allow: Vec<String>,
}

pub fn rule_names() -> impl Iterator<Item = &'static str> {
    lint::rules::ALL.iter().chain(smoke::rules::ALL).map(|rule| rule.name)
}

/// A file that is not in its usual place is told by its content.
fn looks_like_plugin(source: &Source) -> bool {
    let only_hooks = source
        .document
        .root
        .iter()
        .flat_map(|root| root.members())
        .all(|member| ["hooks", "description", "$schema"].contains(&&*member.key));
    only_hooks && source.document.text().contains("CLAUDE_PLUGIN_ROOT")
}

impl Request {
    /// Loads a named file as what its place says that it is. The flag says whether its scripts can be looked for.
    fn view_of(&self, file: &Path, disk: &Disk) -> Result<(View, bool)> {
        let path = paths::normalize(&self.workspace.cwd.join(file));
        path.symlink_metadata().during("read", file)?;
        let (name, folder, workspace) = (paths::file_name(&path), paths::folder(&path), &self.workspace);
        let view = |workspace, scope, plugin_root| View::of_file(workspace, scope, &path, plugin_root, disk);
        let is_local = name.contains(".local.");
        Ok(match paths::file_name(folder) {
            _ if paths::real(&path) == paths::real(&workspace.config.join("settings.json")) => {
                (view(workspace, Scope::User, None), true)
            }
            "hooks" if !paths::folder(folder).ends_with(".claude") => {
                (view(workspace, Scope::Plugin, Some(paths::folder(folder))), true)
            }
            ".claude" => (
                view(
                    &workspace.elsewhere(paths::folder(folder), true)?,
                    if is_local { Scope::Local } else { Scope::Project },
                    None,
                ),
                true,
            ),
            holder if name.starts_with("managed-settings") || holder == "managed-settings.d" => {
                (view(workspace, Scope::Managed, None), false)
            }
            _ if name == "hooks.json"
                || !name.starts_with("settings")
                    && looks_like_plugin(&Source::open(workspace, Scope::Plugin, &path, disk)) =>
            {
                (view(workspace, Scope::Plugin, Some(folder)), false)
            }
            _ => (view(workspace, if is_local { Scope::Local } else { Scope::Project }, None), false),
        })
    }

    /// Each view with its findings, in the order of the files and of their lines.
    pub fn run(&self, disk: &Disk) -> Result<Vec<(View, Vec<Finding>)>> {
        if let Some(unknown) = self.allow.iter().find(|name| rule_names().all(|rule| rule != *name)) {
            return Err(Error::new(format!("there is no rule `{unknown}`")).help(did_you_mean(
                unknown,
                rule_names(),
                "a finding shows its rule in brackets",
            )));
        }
        let views = match self.files.is_empty() {
            true => vec![(View::load(&self.workspace, disk)?, true)],
            false => self.files.iter().map(|file| self.view_of(file, disk)).collect::<Result<_>>()?,
        };
        let check = |(mut view, knows_project): (View, bool)| {
            if !self.files.is_empty() {
                view.sidecars = View::of_settings(&view.workspace, disk)
                    .map(|project| project.sidecars)
                    .unwrap_or_default();
            }
            let mut machine = Machine::new(&view, disk);
            machine.knows_project = knows_project;
            let mut findings = if self.files.is_empty() {
                lint::of_project(&machine, self.scope)
            } else {
                lint::of_files(&machine, None)
            };
            findings.retain(|finding| {
                !view.allows(finding.rule.name) && self.allow.iter().all(|name| name != finding.rule.name)
            });
            findings.sort_by_cached_key(|finding| {
                (
                    view.sources
                        .iter()
                        .position(|source| source.path == finding.excerpt.path)
                        .unwrap_or(usize::MAX),
                    finding.excerpt.span.start,
                )
            });
            drop(machine);
            (view, findings)
        };
        Ok(views.into_iter().map(check).collect())
    }
}
