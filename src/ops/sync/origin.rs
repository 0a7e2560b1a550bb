//! Which of a target's sync records is the source project's.

use std::{collections::BTreeMap, thread};

use super::ledger;
use crate::{
    settings::{Workspace, sidecar::Synced},
    sys::{git::Repository, paths, platform},
};

pub struct Origin {
    /// The folder's name. Every worktree of a repository has that of the main checkout.
    name: String,
    /// Hashes of its remote and of its first commit. One in common is enough: a fork has another remote,
    /// and a shallow clone another first commit.
    marks: Vec<String>,
}

/// "owner/name", which the SSH and HTTPS addresses of a repository share, and which holds no password.
fn short_address(url: &str) -> String {
    let mut parts = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
    let (name, owner) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    format!("{owner}/{name}").to_lowercase()
}

fn marks(repository: &Repository, workspace: &Workspace) -> Vec<String> {
    let folder =
        workspace.project.strip_prefix(&repository.root).map(platform::shell_path).unwrap_or_default();
    // Each starts git, which is most of the time of a small sync.
    let facts = thread::scope(|scope| {
        let first_commit = scope.spawn(|| repository.first_commit());
        [repository.origin_url().map(|url| short_address(&url)), first_commit.join().unwrap_or_default()]
    });
    facts.iter().flatten().map(|fact| ledger::mark(fact, &folder)).collect()
}

impl Origin {
    pub fn of(workspace: &Workspace) -> Self {
        let repository = workspace.repository.as_ref();
        let whole = repository.filter(|repository| repository.root == workspace.project);
        let folder = whole.map_or(&workspace.project, |repository| &repository.main_root);
        let marks = repository.map(|repository| marks(repository, workspace)).unwrap_or_default();
        Self { name: paths::file_name(folder).to_owned(), marks }
    }

    /// Its record and the key of that: its name, or "name/2" and so on if a namesake came first.
    pub fn record(&self, mut records: BTreeMap<String, Synced>) -> (String, Synced) {
        records.retain(|key, _| key.split('/').next() == Some(&self.name));
        let marked =
            records.iter().find(|(_, record)| record.source.iter().any(|mark| self.marks.contains(mark)));
        // A record from before the source had a commit or a remote goes by the name alone.
        let known = marked.or_else(|| records.iter().find(|(_, record)| record.source.is_empty()));
        let key = known.map_or_else(|| self.free_key(&records), |(key, _)| key.clone());
        let mut record = records.remove(&key).unwrap_or_default();
        if record.source.is_empty() {
            record.source.clone_from(&self.marks);
        }
        (key, record)
    }

    fn free_key(&self, records: &BTreeMap<String, Synced>) -> String {
        let (mut key, mut number) = (self.name.clone(), 1);
        while records.contains_key(&key) {
            number += 1;
            key = format!("{}/{number}", self.name);
        }
        key
    }
}
