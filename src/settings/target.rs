use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Scope, Workspace, sidecar};
use crate::{
    error::{Error, Result},
    shell::{quote, quote_always},
    sys::{paths, platform},
};

/// A settings file that hookman may edit, and the places that go with it.
#[derive(Clone)]
pub struct Target {
    pub workspace: Arc<Workspace>,
    pub scope: Scope,
    pub settings: PathBuf,
}

impl Target {
    /// The file that new hooks of this scope go to.
    pub fn of(workspace: &Arc<Workspace>, scope: Scope) -> Result<Self> {
        Self::all(workspace).into_iter().rfind(|target| target.scope == scope).ok_or_else(|| match scope {
            Scope::Project => Error::new(
                "this is your home folder, not a project: .claude/settings.json here is your user file",
            )
            .help("run hookman inside a project, or add -g to change your user settings"),
            _ => Error::new(format!("hookman does not edit the {scope} scope"))
                .help("choose user, project or local"),
        })
    }

    pub fn all(workspace: &Arc<Workspace>) -> Vec<Self> {
        let files = workspace.settings_files().into_iter();
        files.map(|(scope, settings)| Self { workspace: workspace.clone(), scope, settings }).collect()
    }

    /// The folder that this scope's files belong in.
    pub fn root(&self) -> &Path {
        let claude = paths::folder(&self.settings);
        if self.scope == Scope::User { claude } else { paths::folder(claude) }
    }

    pub fn sidecar(&self) -> PathBuf {
        sidecar::path_beside(&self.settings, self.scope)
    }

    pub fn default_scripts(&self) -> PathBuf {
        match self.scope {
            Scope::User => self.root().join("hooks"),
            Scope::Local => self.root().join(".claude").join("hooks.local"),
            _ => self.root().join("tooling").join("claude-hooks"),
        }
    }

    /// A shell word for the script that holds on every machine that shares this file, and after any `cd`.
    pub fn spell(&self, script: &Path) -> String {
        let workspace = &self.workspace;
        let anchors: &[(&str, &Path)] = match self.scope {
            Scope::User if workspace.config_moved => {
                &[("CLAUDE_CONFIG_DIR", &workspace.config), ("HOME", &workspace.home)]
            }
            Scope::User => &[("HOME", &workspace.home)],
            Scope::Project => &[("CLAUDE_PROJECT_DIR", &workspace.project)],
            // The client also loads this file where `$CLAUDE_PROJECT_DIR` is another folder.
            _ => &[],
        };
        match anchors
            .iter()
            .find_map(|(variable, folder)| Some((variable, script.strip_prefix(folder).ok()?)))
        {
            Some((variable, rest)) => format!("\"${variable}\"/{}", quote(&platform::shell_path(rest))),
            None => quote_always(&platform::shell_path(script)),
        }
    }

    /// Completes "Wired … ".
    pub fn phrase(&self) -> &'static str {
        match self.scope {
            Scope::User => "in all your projects",
            Scope::Local => "in this project, for you only",
            _ => "in this project",
        }
    }
}
