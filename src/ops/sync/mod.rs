//! `sync`: carries this project's hooks and their files to other repositories.

mod cargo;
mod destination;
mod files;
mod ledger;
mod likeness;
mod origin;
mod pairing;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use serde::{Serialize, Serializer};

use super::Proposal;
use crate::{
    error::{Error, Result},
    settings::{View, Workspace},
    sys::{disk::Disk, paths},
    text::count,
};
use cargo::Cargo;
use origin::Origin;

pub struct Request {
    pub folders: Vec<PathBuf>,
    /// Hooks to carry. None means all.
    pub only: Vec<String>,
    pub prune: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    InSync,
    Changed,
    /// Something of the target's own is in the way.
    Conflict,
    Failed,
}

/// What a sync does to one repository.
#[derive(Default, Serialize)]
pub struct Row {
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub status: Status,
    pub added: usize,
    pub updated: usize,
    pub removed: usize,
    pub files: usize,
    /// What was kept, or what went wrong.
    pub notes: Vec<String>,
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

impl Row {
    fn failed(path: PathBuf, error: Error) -> Self {
        let help = error.help.map_or(String::new(), |help| format!(" ({help})"));
        Self { path, status: Status::Failed, notes: vec![error.message + &help], ..Self::default() }
    }

    fn conflict(&mut self, note: String) {
        self.status = Status::Conflict;
        self.notes.push(note);
    }

    /// The project that its folder belongs to, unless that is the source or among those `seen`.
    fn project(&mut self, source: &Workspace, seen: &mut HashSet<PathBuf>) -> Result<Option<Arc<Workspace>>> {
        let workspace = source.elsewhere(&self.path, false)?;
        let is_source = workspace.project == source.project;
        if is_source || !seen.insert(workspace.project.clone()) {
            self.notes.push(if is_source { "this is the source" } else { "named twice" }.into());
            return Ok(None);
        }
        if workspace.project != workspace.cwd {
            self.notes.push(format!("its project is {}", workspace.project.display()));
        } else if workspace.repository.is_none() {
            self.notes.push("it is not a git repository".into());
        }
        Ok(Some(workspace))
    }
}

/// Reads the source while git says which repository it is.
fn load(source: &Arc<Workspace>, request: &Request) -> Result<(Cargo, Origin)> {
    thread::scope(|scope| {
        let origin = scope.spawn(|| Origin::of(source));
        let cargo = Cargo::of(&View::of_settings(source, &Disk::default())?, request)?;
        Ok((cargo, origin.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

/// One plan for all the targets, so that one revert undoes it. A target that fails adds nothing to it.
pub fn propose(source: &Arc<Workspace>, request: &Request, force: bool) -> Result<(Proposal, Vec<Row>)> {
    let (cargo, origin) = load(source, request)?;
    let (mut proposal, mut rows, mut seen) = (Proposal::new(force), Vec::new(), HashSet::new());
    proposal.plan.notes.clone_from(&cargo.notes);
    for folder in &request.folders {
        let mut row = Row { path: paths::normalize(&source.cwd.join(folder)), ..Row::default() };
        let planned = row.project(source, &mut seen).and_then(|workspace| {
            workspace
                .map(|workspace| {
                    destination::plan(&cargo, &origin, &workspace, request.prune, force, &mut row)
                })
                .transpose()
        });
        match planned {
            Ok(Some(plan)) => proposal.plan.absorb(plan),
            Ok(None) => {}
            Err(error) => row = Row::failed(row.path, error),
        }
        rows.push(row);
    }
    if !proposal.plan.is_empty() {
        let changed = rows.iter().filter(|row| row.status == Status::Changed).count();
        proposal
            .outcome
            .push(format!("Synced {changed} of {}. Nothing was committed.", count(rows.len(), "project")));
        proposal.suggest("undo it", "revert", source);
    }
    Ok((proposal, rows))
}
