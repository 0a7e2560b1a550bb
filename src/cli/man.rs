use std::path::PathBuf;

use super::{Context, Exit};
use crate::error::{During, Result};

const EXAMPLES: &str = "\
Examples:
  hookman man ~/.local/share/man/man1 && man hookman-add";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to write them to
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let folder = context.workspace.cwd.join(&self.folder);
        let pages = <super::Cli as clap::CommandFactory>::command().version(env!("CARGO_PKG_VERSION"));
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(pages, &folder))
            .during("write to", &folder)?;
        match context.ui.json {
            true => context.ui.print_json(&serde_json::json!({"folder": folder.to_string_lossy()})),
            false => context.ui.say(&format!("Wrote the man pages to {}.", self.folder.display())),
        }
        Ok(Exit::Done)
    }
}
