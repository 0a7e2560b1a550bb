//! What `check` looks at: the project, or the files that it is given.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    error::{During, Error, Result},
    lint::{self, Finding, Machine},
    settings::{
        Scope, Source, View, Workspace,
        sidecar::{self, Sidecar},
    },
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

pub type Checked = Vec<(View, Vec<Finding>)>;
/// Is offered each finding in a file that may be repaired, and hands back those that it does not take.
type Divert<'a> = &'a mut dyn FnMut(&Arc<Source>, Finding) -> Option<Finding>;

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

/// Refuses a name that is no rule's, which would otherwise switch nothing off.
pub fn require_rules(names: &[String]) -> Result<()> {
    let Some(unknown) = names.iter().find(|name| rule_names().all(|rule| rule != *name)) else {
        return Ok(());
    };
    let help = did_you_mean(unknown, rule_names(), "a finding shows its rule in brackets");
    Err(Error::new(format!("there is no rule `{unknown}`")).help(help))
}

/// What the place of a named file says about it.
struct Placement<'a> {
    workspace: Arc<Workspace>,
    scope: Scope,
    plugin_root: Option<&'a Path>,
    /// Its scripts can be looked for.
    at_home: bool,
}

impl Request {
    fn place<'a>(&self, path: &'a Path, disk: &Disk) -> Result<Placement<'a>> {
        let (name, folder, workspace) = (paths::file_name(path), paths::folder(path), &self.workspace);
        let scope = if name.contains(".local.") { Scope::Local } else { Scope::Project };
        let stray = Placement { workspace: workspace.clone(), scope, plugin_root: None, at_home: false };
        let is_plugin = || looks_like_plugin(&Source::open(workspace, Scope::Plugin, path, disk));
        let parent = paths::folder(folder);
        Ok(match paths::file_name(folder) {
            _ if paths::real(path) == paths::real(&workspace.config.join("settings.json")) => {
                Placement { scope: Scope::User, at_home: true, ..stray }
            }
            "hooks" if !parent.ends_with(".claude") && !name.starts_with("settings") => {
                Placement { scope: Scope::Plugin, plugin_root: Some(parent), at_home: true, ..stray }
            }
            ".claude" => Placement { workspace: workspace.elsewhere(parent, true)?, at_home: true, ..stray },
            holder if name.starts_with("managed-settings") || holder == "managed-settings.d" => {
                Placement { scope: Scope::Managed, ..stray }
            }
            _ if name == "hooks.json" || !name.starts_with("settings") && is_plugin() => {
                Placement { scope: Scope::Plugin, plugin_root: Some(folder), ..stray }
            }
            _ => stray,
        })
    }

    /// The full path of each named file, once.
    fn named_paths(&self) -> Result<Vec<PathBuf>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for file in &self.files {
            let path = paths::normalize(&self.workspace.cwd.join(file));
            path.symlink_metadata().during("read", file)?;
            if path.is_dir() {
                let error = Error::new(format!("{} is a folder", file.display()));
                return Err(
                    error.help("name a file in it, or check it as a project with `hookman -C DIR check`")
                );
            }
            if paths::extension(&path) == "md" || path.ends_with(".claude-plugin/plugin.json") {
                let error = Error::new(format!("{} is not a settings file or a hooks.json", file.display()));
                return Err(
                    error.help("`hookman check` with no file covers skills, agents and installed plugins")
                );
            }
            found.extend(seen.insert(path.clone()).then_some(path));
        }
        Ok(found)
    }

    fn check_file(&self, path: &Path, disk: &Disk, divert: Divert) -> Result<(View, Vec<Finding>)> {
        let Placement { workspace, scope, plugin_root, at_home } = self.place(path, disk)?;
        let mut view = View::of_file(&workspace, scope, path, plugin_root, disk);
        for (scope, settings) in workspace.settings_files() {
            view.sidecars.push((scope, Sidecar::read(&sidecar::path_beside(&settings, scope), disk)?.0));
        }
        let mut machine = Machine::new(&view, disk);
        machine.knows_project = at_home;
        let findings = self.gather(&view, divert, |sink| lint::of_named_file(&machine, sink));
        Ok((view, findings))
    }

    /// Drops what is allowed, and the repairs of files that `--fix` never edits, and sorts the rest.
    fn gather(&self, view: &View, divert: Divert, find: impl FnOnce(lint::Sink)) -> Vec<Finding> {
        let places: HashMap<&OsStr, usize> =
            view.sources.iter().enumerate().map(|(index, source)| (source.path.as_os_str(), index)).collect();
        let place = |finding: &Finding| places.get(finding.excerpt.path.as_os_str()).copied();
        let mut findings = Vec::new();
        find(&mut |finding| {
            if view.allows(finding.rule.name) || self.allow.iter().any(|name| name == finding.rule.name) {
                return;
            }
            let source = place(&finding).map(|index| &view.sources[index]);
            findings.extend(match source.filter(|source| self.can_repair(source.scope)) {
                Some(source) => divert(source, finding),
                None => Some(finding.fix(None)),
            });
        });
        findings
            .sort_by_cached_key(|finding| (place(finding).unwrap_or(usize::MAX), finding.excerpt.span.start));
        findings
    }

    /// A plugin's file is repaired only for its author, who names it.
    fn can_repair(&self, scope: Scope) -> bool {
        scope.is_editable() || scope == Scope::Plugin && !self.files.is_empty()
    }

    /// Each view with its findings, in the order of the files and of their lines.
    pub fn run(&self, disk: &Disk) -> Result<Checked> {
        self.run_diverting(disk, &mut |_, finding| Some(finding))
    }

    pub(super) fn run_diverting(&self, disk: &Disk, divert: Divert) -> Result<Checked> {
        require_rules(&self.allow)?;
        if !self.files.is_empty() {
            return self.named_paths()?.iter().map(|path| self.check_file(path, disk, divert)).collect();
        }
        let view = View::load(&self.workspace, disk)?;
        let findings =
            self.gather(&view, divert, |sink| lint::of_project(&Machine::new(&view, disk), self.scope, sink));
        Ok(vec![(view, findings)])
    }
}
