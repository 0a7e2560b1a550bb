use super::{Context, Exit, completions};
use crate::error::Result;

const EXAMPLES: &str = "\
Your own templates go in .claude/hook-templates/ or ~/.claude/hook-templates/.

Examples:
  hookman templates
  hookman templates stop-gate";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show this template's events, parameters and script
    #[arg(add = completions::templates())]
    name: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let catalog = context.workspace.catalog();
        match &self.name {
            Some(name) => context.ui.template(name, catalog.get(name)?),
            None => context.ui.templates(&catalog.templates()),
        }
        Ok(Exit::Done)
    }
}
