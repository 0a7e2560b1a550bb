//! The ways in which hooks of two projects can be alike.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::ledger::file_hash;
use crate::{
    settings::{Hook, companions::SCRIPT_LIMIT},
    sys::{disk::Disk, paths},
};

/// Two hooks are alike in one way if that text is equal. Each text covers the event, and none the matcher.
pub struct Likeness {
    /// What it does, however its script's path is spelled.
    pub action: Option<String>,
    /// Its script, with any parameters.
    pub script: Option<String>,
    /// What it does, with its script in any folder.
    pub file_name: Option<String>,
    /// What it does, with its script under any name.
    pub file_text: Option<String>,
}

/// Reads each script once, however many hooks run it.
#[derive(Default)]
pub struct Scripts(HashMap<PathBuf, Option<String>>);

impl Scripts {
    fn hash(&mut self, script: &Path) -> Option<String> {
        let read = || Some(file_hash(&Disk::default().head(script, SCRIPT_LIMIT)?.bytes));
        self.0.entry(script.to_owned()).or_insert_with(read).clone()
    }
}

impl Likeness {
    pub fn of(hook: &Hook, scripts: &mut Scripts) -> Self {
        let (event, project) = (&hook.event_name, &hook.source.workspace.project);
        let name = |script: &Path| script.strip_prefix(project).unwrap_or(script).display().to_string();
        let script = hook.script().map(|script| format!("{event}\0{}", name(script)));
        let Some((path, arguments)) = hook.command().sole_call() else {
            let action = Some(format!("{event}\0{}", hook.handler.identity()));
            return Self { action, script, file_name: None, file_text: None };
        };
        let call = |mark: &str| {
            format!("{event}\0{mark}\0{arguments}\0{}", hook.handler.condition().unwrap_or_default())
        };
        // A script that is missing is no copy of anything.
        let hash = scripts.hash(path);
        Self {
            action: Some(call(&name(path))),
            script,
            file_name: hash.as_ref().map(|_| call(paths::file_name(path))),
            file_text: hash.as_deref().map(call),
        }
    }
}
