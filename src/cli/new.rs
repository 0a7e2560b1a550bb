use std::path::PathBuf;

use super::{Context, Exit, add::note_start_folder, completions, flags};
use crate::{
    error::Result,
    ops::new::{self, Request},
    protocol::Event,
};

const EXAMPLES: &str = "\
Examples:
  hookman new PreToolUse no-sudo
  hookman new PostToolUse remind-docs --lang python --matcher 'Edit|Write'";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Sh,
    Python,
    Node,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The event, in any case
    #[arg(add = completions::events())]
    event: String,
    /// The hook's name, which is also the script's
    name: String,
    /// The script's language
    #[arg(long, value_name = "LANG", default_value = "sh")]
    lang: Language,
    /// The folder to put the script in
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    writing: flags::Writing,
    #[command(flatten)]
    fields: flags::Handler,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let extension = match self.lang {
            Language::Sh => "sh",
            Language::Python => "py",
            Language::Node => "mjs",
        };
        let (target, event) = (context.target()?, Event::parse(&self.event)?);
        let request = Request {
            target,
            event,
            name: self.name,
            extension,
            fields: self.fields.into(),
            folder: self.dir,
        };
        let exit = context.write(self.writing, || new::propose(&request, self.writing.force))?;
        note_start_folder(context, &request.target);
        Ok(exit)
    }
}
