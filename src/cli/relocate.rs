use std::path::PathBuf;

use super::{Context, Exit, flags};
use crate::{
    error::Result,
    ops::relocate::{self, Request},
    settings::{Scope, Target},
};

const EXAMPLES: &str = "\
Examples:
  hookman move guard-bash --to user
  hookman move reminder --to local";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Destination {
    User,
    Project,
    Local,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    hooks: flags::Hooks,
    /// The scope to move to
    #[arg(long, value_name = "SCOPE")]
    to: Destination,
    /// The folder to move the script to
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    writing: flags::Writing,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let to = Target::of(&context.workspace, Scope::ALL[self.to as usize])?;
        let request = Request {
            selection: context.pick(self.hooks.selection(context.scope, |_| true), "move")?,
            to,
            folder: self.dir,
        };
        context.rewrite(self.writing, |view| relocate::propose(view, &request, self.writing.force))
    }
}
