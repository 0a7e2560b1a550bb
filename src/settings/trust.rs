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
    // Inside a repository the client asks about its root, and elsewhere a trusted folder covers those below it.
    let root = workspace.repository.as_ref().map(|repository| &repository.root);
    let folders =
        workspace.project.ancestors().take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
    folders.chain([workspace.local_root.as_path()]).any(|folder| {
        state
            .projects
            .get(platform::shell_path(folder).as_str())
            .is_some_and(|project| project.trusted == Some(true))
    })
}
