//! `sync`: carries this project's hooks and their files to other repositories.

mod cargo;
mod destination;

use std::{collections::HashSet, path::PathBuf};

use serde::Serialize;

use super::Proposal;
use crate::{error::Result, settings::View, sys::paths};
use cargo::Cargo;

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
    pub path: PathBuf,
    pub status: Status,
    pub added: usize,
    pub updated: usize,
    pub removed: usize,
    pub files: usize,
    /// What was kept, or what went wrong.
    pub notes: Vec<String>,
}

pub fn propose(view: &View, request: &Request, force: bool) -> Result<(Proposal, Vec<Row>)> {
    let cargo = Cargo::of(view, request)?;
    let (mut proposal, mut rows, mut projects) = (Proposal::new(force), Vec::new(), HashSet::new());
    proposal.plan.notes.clone_from(&cargo.notes);
    for folder in &request.folders {
        let mut row = Row { path: paths::normalize(&view.workspace.cwd.join(folder)), ..Row::default() };
        let planned = view.workspace.elsewhere(&row.path, false).and_then(|workspace| {
            match workspace.project == view.workspace.project {
                true => {
                    row.notes.push("this is the source".into());
                    Ok(None)
                }
                false if !projects.insert(workspace.project.clone()) => {
                    row.notes.push("named twice".into());
                    Ok(None)
                }
                false => destination::plan(&cargo, &workspace, request.prune, force, &mut row).map(Some),
            }
        });
        match planned {
            Ok(plan) => plan.into_iter().for_each(|plan| proposal.plan.absorb(plan)),
            Err(error) => {
                let help = error.help.map_or(String::new(), |help| format!(" ({help})"));
                row = Row {
                    status: Status::Failed,
                    notes: vec![error.message + &help],
                    path: row.path,
                    ..Row::default()
                };
            }
        }
        rows.push(row);
    }
    Ok((proposal, rows))
}
