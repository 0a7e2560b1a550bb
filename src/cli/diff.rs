use super::{Context, Exit};
use crate::{error::Result, ops::history, settings::Scope, ui::log::local_time};

const EXAMPLES: &str = "\
Examples:
  hookman diff                 The newest change, an edit by hand included
  hookman diff 12
  hookman diff --git ORIG_HEAD What a pull brought in";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A number from `hookman log`
    #[arg(value_name = "N")]
    number: Option<u64>,
    /// Compare the project's hooks and scripts with a commit [default: HEAD]
    #[arg(long, value_name = "REV", conflicts_with = "number")]
    git: Option<Option<String>>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, workspace) = (context.ui, &context.workspace);
        if self.git.is_none() {
            let history = history::open(workspace)?;
            if let Some(number) = self.number.map_or_else(
                || history::newest_change(&history, workspace, context.scope),
                |number| Ok(Some(number)),
            )? {
                let change = history.change(number)?;
                let heading = format!(
                    "Change {number}, {}: {}",
                    local_time(&change.record, &jiff::tz::TimeZone::system()),
                    change.record.command
                );
                ui.diff(&heading, Some(number), &change.files, workspace);
                return Ok(Exit::Done);
            }
            if workspace.repository.is_none()
                || !workspace.has_project_scope()
                || context.scope.is_some_and(|scope| scope != Scope::Project)
            {
                ui.diff("No changes yet.", None, &[], workspace);
                return Ok(Exit::Done);
            }
        }
        let revision = self.git.flatten();
        let (files, name) =
            (history::since_commit(workspace, revision.as_deref())?, revision.as_deref().unwrap_or("HEAD"));
        let heading = if files.is_empty() {
            format!("Hooks and scripts are the same as in git's {name}.")
        } else {
            format!("Changes since git's {name}:")
        };
        ui.diff(&heading, None, &files, workspace);
        Ok(Exit::Done)
    }
}
