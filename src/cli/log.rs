use super::{Context, Exit};
use crate::{error::Result, ops::history, text::count};

const EXAMPLES: &str = "\
Examples:
  hookman log
  hookman log -g -n 5
  hookman diff 12 && hookman revert 12";

const SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show this many changes [default: 20, or all with --json]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Show them all
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, history) = (context.ui, history::open(&context.workspace)?);
        ui.warn_if_read_only(&history, &context.workspace);
        let limit = self.limit.unwrap_or(if self.all || ui.json { usize::MAX } else { SHOWN });
        let listing = history::log(&history, &context.workspace, context.scope, limit)?;
        let newest = listing.records.iter().take(SHOWN).map(|(record, _)| record);
        let damaged: Vec<u64> =
            newest.filter(|record| !history.looks_intact(record)).map(|record| record.number).collect();
        // A pager may keep this process waiting, and others must not wait for its lock.
        drop(history);
        ui.log(&listing, &context.workspace);
        if listing.damaged_lines > 0 {
            ui.warn(&format!(
                "the log in {} has {}, left out here",
                context.workspace.state.display(),
                count(listing.damaged_lines, "damaged line")
            ));
        }
        for number in damaged {
            ui.warn(&format!("the record of change {number} is damaged, so it cannot be shown or reverted"));
        }
        Ok(Exit::Done)
    }
}
