use super::{Context, Exit, flags};
use crate::{error::Result, ops::toggle};

const DISABLE: &str = "\
A disabled hook waits in hookman.json, beside its settings file.

Examples:
  hookman disable stop-gate
  hookman disable notify --all";

const ENABLE: &str = "\
Examples:
  hookman enable stop-gate
  hookman enable               (on a terminal: asks)";

#[derive(clap::Args)]
#[command(after_help = DISABLE)]
pub struct DisableArgs {
    #[command(flatten)]
    hooks: flags::Hooks,
    #[command(flatten)]
    writing: flags::Writing,
}

#[derive(clap::Args)]
#[command(after_help = ENABLE)]
pub struct EnableArgs {
    #[command(flatten)]
    hooks: flags::Hooks,
    #[command(flatten)]
    writing: flags::Writing,
}

impl DisableArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let selection =
            context.pick(self.hooks.selection(context.scope, |hook| hook.parked_in.is_none()), "disable")?;
        context.rewrite(self.writing, |view| toggle::disable(view, &selection, self.writing.force))
    }
}

impl EnableArgs {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let selection =
            context.pick(self.hooks.selection(context.scope, |hook| hook.parked_in.is_some()), "enable")?;
        context.rewrite(self.writing, |view| toggle::enable(view, &selection, self.writing.force))
    }
}
