//! Finds the plugins that serve a project, and the hooks in them.

mod contents;
mod manifest;
mod marketplaces;
mod skills_dir;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) use contents::hooks_file;

use super::{Scope, Source, Workspace, source::Loaded};
use crate::{json::Node, shell::quote, sys::disk::Disk};

/// Files that hold hooks, and why those are off if they are.
pub struct Found {
    pub files: Vec<Loaded>,
    pub off: Option<String>,
}

/// A plugin that has been read, but whose dependencies have not been looked at.
struct Candidate {
    id: String,
    needs: Vec<String>,
    found: Found,
}

/// A plugin whose folder is known.
struct Located<'a> {
    /// `name@marketplace`.
    id: String,
    root: PathBuf,
    manifest: Source,
    listing: Option<Listing<'a>>,
    /// It runs although no settings file names it.
    on_by_default: bool,
    /// Why the client does not load it, even if it is enabled.
    obstacle: Option<String>,
}

/// A plugin's entry in its marketplace's catalog.
#[derive(Clone, Copy)]
struct Listing<'a> {
    catalog: &'a Source,
    entry: &'a Node,
}

struct Finder<'a> {
    workspace: &'a Arc<Workspace>,
    /// Lowest first.
    settings: &'a [Arc<Source>],
    disk: &'a Disk,
}

pub fn load(workspace: &Arc<Workspace>, settings: &[Arc<Source>], disk: &Disk) -> Vec<Found> {
    let finder = Finder { workspace, settings, disk };
    let mut plugins = finder.marketplace_plugins();
    plugins.extend(finder.skills_dir_plugins());
    drop_dependents(&mut plugins);
    plugins.into_iter().map(|plugin| plugin.found).collect()
}

/// Switches off each plugin that needs, even through others, one that does not load.
fn drop_dependents(plugins: &mut [Candidate]) {
    let mut dependents: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, plugin) in plugins.iter().enumerate() {
        plugin.needs.iter().for_each(|id| dependents.entry(id.clone()).or_default().push(index));
    }
    let loaded: HashSet<&String> =
        plugins.iter().filter(|plugin| plugin.found.off.is_none()).map(|plugin| &plugin.id).collect();
    let needs = plugins.iter().flat_map(|plugin| &plugin.needs);
    let mut missing: Vec<String> = needs.filter(|id| !loaded.contains(id)).cloned().collect();
    while let Some(needed) = missing.pop() {
        for index in dependents.remove(&needed).unwrap_or_default() {
            let Candidate { id, found, .. } = &mut plugins[index];
            found.off.get_or_insert_with(|| format!("the plugin {id} needs {needed}, which does not load"));
            missing.push(id.clone());
        }
    }
}

/// "FILE:LINE".
fn place(source: &Source, span: &Range<usize>) -> String {
    format!("{}:{}", source.shown(), source.line(span))
}

impl Finder<'_> {
    fn open(&self, path: &Path) -> Source {
        Source::open(self.workspace, Scope::Plugin, path, self.disk)
    }

    fn manifest(&self, root: &Path) -> Source {
        self.open(&root.join(".claude-plugin").join("plugin.json"))
    }

    /// The scope that switches the plugin on, or why none does. The highest file that names it decides.
    fn enabled_by(&self, plugin: &Located) -> Result<Scope, String> {
        let id = &plugin.id;
        let mut highest_first = self.settings.iter().rev();
        let choice =
            highest_first.find_map(|source| Some((source, source.setting("enabledPlugins")?.get(id)?)));
        let enable = || format!("claude plugin enable {}", quote(id));
        let Some((source, value)) = choice else {
            let unnamed = || format!("no settings file enables the plugin {id}; `{}` does", enable());
            return plugin.on_by_default.then_some(Scope::User).ok_or_else(unnamed);
        };
        if value.as_bool() == Some(true) {
            return Ok(source.scope);
        }
        let disabled = format!("the plugin {id} is disabled at {}", place(source, &value.span));
        Err(match source.scope {
            Scope::Managed => disabled,
            scope => format!("{disabled}; `{} --scope {scope}` switches it on", enable()),
        })
    }
}
