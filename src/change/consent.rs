//! Which hooks the user has agreed to let `hookman test` run. Each consent is an empty file named by a hash.

use std::path::{Path, PathBuf};

use crate::{
    error::{During, Result},
    settings::{Hook, Scope, Source, Workspace},
    sys::{
        disk::{Disk, FILE_LIMIT},
        write,
    },
    text::digest,
};

/// One thing that can be agreed to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Consent(PathBuf);

fn bytes(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().to_vec()
}

impl Consent {
    fn new(workspace: &Workspace, parts: Vec<Vec<u8>>) -> Self {
        Self(workspace.state.join("consent").join(digest(parts)))
    }

    /// It covers the handler, and every script and helper that a pull could change.
    pub fn to_run(hook: &Hook, disk: &Disk) -> Self {
        let workspace = &hook.source.workspace;
        let mut handler = hook.handler.0.to_value();
        handler.sort_all_objects();
        let mut parts = vec![bytes(&hook.source.path), handler.to_string().into()];
        let in_project = |path: &Path| {
            !path.starts_with(&workspace.config)
                && [&workspace.project, &workspace.local_root].iter().any(|root| path.starts_with(root))
        };
        for file in hook.files(disk).iter().filter(|file| in_project(file) || hook.scope() == Scope::Project)
        {
            let content = disk.read_at_most(file, FILE_LIMIT).ok().flatten();
            parts.extend([bytes(file), content.map(|content| content.bytes.to_vec()).unwrap_or_default()]);
        }
        Self::new(workspace, parts)
    }

    /// A project's `env` can make any command run other code, through `PATH` or `BASH_ENV`.
    pub fn to_use_env(source: &Source) -> Self {
        let env = source.setting("env").map(|env| env.to_value().to_string()).unwrap_or_default();
        Self::new(&source.workspace, vec![b"env".to_vec(), bytes(&source.path), env.into()])
    }

    pub fn to_everything_in(workspace: &Workspace) -> Self {
        Self::new(workspace, vec![b"always".to_vec(), bytes(&workspace.project)])
    }

    pub fn is_given(&self) -> bool {
        self.0.exists()
    }

    pub fn give(&self) -> Result<()> {
        write::create_private(&self.0).map(drop).during("remember consent in", &self.0)
    }
}
