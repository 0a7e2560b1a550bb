use super::{Context, Exit, flags};
use crate::{error::Result, ops::remove};

const EXAMPLES: &str = "\
Examples:
  hookman remove reminder
  hookman remove Stop:notify
  hookman remove audit-log --all --scope user";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    hooks: flags::Hooks,
    #[command(flatten)]
    writing: flags::Writing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let selection = context.pick(self.hooks.selection(context.scope, |_| true), "remove")?;
        context.rewrite(self.writing, |view| remove::propose(view, &selection, self.writing.force))
    }
}
