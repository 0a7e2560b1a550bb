//! The ways in which hooks of two projects can be alike.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    path::{Path, PathBuf},
};

use super::ledger::file_hash;
use crate::{
    settings::{Hook, companions::SCRIPT_LIMIT},
    sys::{disk::Disk, paths},
};

/// A hash of some facts about a hook.
pub type Sign = u64;

/// Two hooks are alike in one way if that sign is equal. Each covers the event, and none the matcher.
pub struct Likeness {
    /// What it does, however its script's path is spelled.
    pub action: Option<Sign>,
    /// Its script, with any parameters.
    pub script: Option<Sign>,
    /// What it does, with its script in any folder.
    pub file_name: Option<Sign>,
    /// What it does, with its script under any name.
    pub file_text: Option<Sign>,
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

fn sign(facts: impl Hash) -> Sign {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(facts)
}

impl Likeness {
    pub fn of(hook: &Hook, scripts: &mut Scripts) -> Self {
        let (event, command) = (&*hook.event_name, hook.parse_command());
        let project = &hook.source.workspace.project;
        let name = |script: &Path| script.strip_prefix(project).unwrap_or(script).to_owned();
        let script = command.scripts().next().map(|script| sign((event, name(script))));
        let Some((path, arguments)) = command.sole_call() else {
            let action = Some(sign((event, hook.handler.identity())));
            return Self { action, script, file_name: None, file_text: None };
        };
        let call = (event, &arguments, hook.handler.condition().unwrap_or_default());
        // A script that is missing is no copy of anything.
        let hash = scripts.hash(path);
        Self {
            action: Some(sign((call, name(path)))),
            script,
            file_name: hash.as_ref().map(|_| sign((call, paths::file_name(path)))),
            file_text: hash.map(|hash| sign((call, hash))),
        }
    }
}
