//! Whether the user has told the client to trust this folder.

use std::{borrow::Cow, collections::HashMap};

use serde::Deserialize;

use super::Workspace;
use crate::sys::{disk, platform};

/// `.claude.json` runs to megabytes, so all but this is skipped unparsed.
#[derive(Deserialize)]
struct ClientState<'a> {
    #[serde(borrow, default)]
    projects: HashMap<Cow<'a, str>, Project>,
}

#[derive(Deserialize)]
struct Project {
    #[serde(rename = "hasTrustDialogAccepted")]
    trusted: Option<bool>,
}

pub fn is_trusted(workspace: &Workspace) -> bool {
    let folder = if workspace.config_moved { &workspace.config } else { &workspace.home };
    let Ok(Some(content)) = disk::read(&folder.join(".claude.json")) else { return false };
    let text = content.text();
    let Ok(state) = serde_json::from_str::<ClientState>(&text) else { return false };
    // Only the main checkout counts: trust in a parent, a subfolder or a linked worktree does not.
    let root = workspace.checkout().map_or(&workspace.project, |checkout| &checkout.main_root);
    state
        .projects
        .get(platform::shell_path(root).as_str())
        .is_some_and(|project| project.trusted == Some(true))
}
