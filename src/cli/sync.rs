use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit, completions, flags::Writing};
use crate::{
    error::{Error, Result},
    ops::sync::{self, Request, Status},
    settings::View,
    sys::disk::Disk,
};

const EXAMPLES: &str = "\
Each repository keeps its own hooks and settings. Nothing is committed, and one `hookman revert` undoes it all.

Examples:
  hookman sync ../api ../web
  hookman sync ~/code/* --only guard-git
  hookman sync ~/code/* --check      (in CI)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The repositories to sync to
    #[arg(value_name = "DIR", required = true, value_hint = clap::ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// Carry only this hook
    #[arg(long, value_name = "HOOK", add = completions::hooks())]
    only: Vec<String>,
    /// Report drift, and write nothing
    #[arg(long)]
    check: bool,
    /// Remove what an earlier sync put there and this project no longer has
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, workspace, mut rows) = (context.ui, &context.workspace, Vec::new());
        let request = Request { folders: self.folders, only: self.only, prune: self.prune };
        let writing = Writing { dry_run: self.writing.dry_run || self.check, ..self.writing };
        let (proposal, number) = context.plan_and_write(writing, || {
            let (proposal, table) =
                sync::propose(&View::of_settings(workspace, &Disk::default())?, &request, writing.force)?;
            rows = table;
            Ok(proposal)
        })?;
        let with = |status| rows.iter().filter(|row| row.status == status).count();
        let stopped = with(Status::Failed) + if self.check { 0 } else { with(Status::Conflict) };
        let error = (stopped > 0).then(|| {
            Error::new(format!("{stopped} of {} could not be fully synced", rows.len()))
                .help("the others were not held up; each row says what is in the way")
        });
        if ui.json {
            let mut object = ui.proposal_json(&proposal, number, workspace);
            rows.iter_mut()
                .flat_map(|row| &mut row.notes)
                .for_each(|note| *note = ui.mask(note).into_owned());
            object["targets"] = json!(rows);
            error.iter().for_each(|error| object["error"] = ui.error_json(error));
            ui.print_json(&object);
        } else {
            if self.check {
                proposal.plan.notes.iter().for_each(|note| ui.note(note));
            } else {
                ui.proposal(&proposal, number, workspace, false);
            }
            ui.sync_table(&rows, number.is_some(), workspace);
            error.iter().for_each(|error| ui.error(error, None));
        }
        Ok(if error.is_some() {
            Exit::CouldNot
        } else {
            Exit::found_if(self.check && rows.iter().any(|row| row.status != Status::InSync))
        })
    }
}
