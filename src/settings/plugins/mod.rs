//! Finds the plugins that serve a project, and the hooks in them.

mod contents;
mod marketplaces;
mod skills_dir;

use std::{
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
    let mut found = finder.marketplace_plugins();
    found.extend(finder.skills_dir_plugins());
    found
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
