use super::{Context, Exit, completions, flags::Writing};
use crate::{error::Result, ops::update, settings::View, sys::disk::Disk};

const EXAMPLES: &str = "\
A script that you have edited stays as it is, and the difference is shown.

Examples:
  hookman update
  hookman update guard-bash --force";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only these scripts, with their helpers
    #[arg(value_name = "NAME", add = completions::hooks())]
    names: Vec<String>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, workspace, mut edited) = (context.ui, &context.workspace, Vec::new());
        let (proposal, number) = context.plan_and_write(self.writing, || {
            let (proposal, kept) = update::propose(
                &View::of_settings(workspace, &Disk::default())?,
                &self.names,
                context.scope,
                self.writing.force,
            )?;
            edited = kept;
            Ok(proposal)
        })?;
        let edited: Vec<_> = edited.iter().collect();
        if ui.json {
            let mut object = ui.proposal_json(&proposal, number, workspace);
            object["edited"] = ui.edited_json(&edited, workspace);
            ui.print_json(&object);
        } else {
            ui.print_patch(&edited, workspace);
            ui.proposal(&proposal, number, workspace, false);
        }
        Ok(Exit::Done)
    }
}
