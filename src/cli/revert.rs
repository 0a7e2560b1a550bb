use super::{Context, Exit, flags::Writing};
use crate::{
    change::History,
    error::Result,
    ops::{self, history},
};

const EXAMPLES: &str = "\
Repeat it to walk back. A revert is a change too: revert it by its number to redo.

Examples:
  hookman revert               hookman's newest change in this project
  hookman revert 12 --dry-run
  hookman revert -g            The newest change to your user settings";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A number from `hookman log`
    #[arg(value_name = "N")]
    number: Option<u64>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        let force = self.writing.force;
        let propose = |history: &History| match self.number {
            Some(number) => history::revert(history, workspace, number, force),
            None => history::revert_newest(history, workspace, context.scope, force),
        };
        let (mut proposal, number) = match self.writing.dry_run {
            true => (propose(&history::open(workspace)?)?, None),
            false => ops::carry_out(workspace, &context.command_line(), propose)?,
        };
        proposal.hints.extend(number.map(|number| ("redo it", format!("hookman revert {number}"))));
        context.ui.proposal(&proposal, number, workspace, false);
        Ok(Exit::Done)
    }
}
