use std::path::PathBuf;

use super::{Context, Exit, completions, flags::Writing};
use crate::{
    error::{Error, Result},
    ops::sync::{self, Request, Row, Status},
    settings::Scope,
    text::count,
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
        if context.scope.is_some_and(|scope| scope != Scope::Project) {
            return Err(Error::new("sync carries only project hooks").help(
                "user hooks already run in every project; `hookman move HOOK --to project` shares one",
            ));
        }
        let (ui, workspace, mut rows) = (context.ui, &context.workspace, Vec::new());
        let request = Request { folders: self.folders, only: self.only, prune: self.prune };
        let writing = Writing { dry_run: self.writing.dry_run || self.check, ..self.writing };
        let (proposal, number) = context.plan_and_write(writing, || {
            let (proposal, table) = sync::propose(workspace, &request, writing.force)?;
            rows = table;
            Ok(proposal)
        })?;
        let error = shortfall(&rows, self.check);
        if ui.json {
            let mut object = ui.proposal_json(&proposal, number, workspace);
            object["targets"] = ui.sync_json(&rows);
            if let Some(error) = &error {
                object["error"] = ui.error_json(error);
            }
            ui.print_json(&object);
        } else {
            match self.check {
                true => proposal.plan.notes.iter().for_each(|note| ui.note(note)),
                false => ui.proposal(&proposal, number, workspace, false),
            }
            ui.sync_table(&rows, number.is_some(), workspace);
            error.iter().for_each(|error| ui.error(error, None));
        }
        let drifted = self.check && rows.iter().any(|row| row.status != Status::InSync);
        Ok(if error.is_some() { Exit::CouldNot } else { Exit::found_if(drifted) })
    }
}

/// To a check, a conflict is just drift.
fn shortfall(rows: &[Row], is_check: bool) -> Option<Error> {
    let stops = |row: &&Row| row.status == Status::Failed || row.status == Status::Conflict && !is_check;
    let (stopped, verb) =
        (rows.iter().filter(stops).count(), if is_check { "checked" } else { "fully synced" });
    (stopped > 0).then(|| {
        Error::new(format!("{stopped} of {} could not be {verb}", count(rows.len(), "project")))
            .help("the others were not held up; each row says what is in the way")
    })
}
