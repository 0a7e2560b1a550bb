use jiff::tz::TimeZone;

use super::{Context, Exit};
use crate::{
    change::Change,
    error::Result,
    ops::{history, since_commit},
    settings::Scope,
    ui::log::local_time,
};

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

fn against_git(context: &Context, revision: Option<&str>) -> Result<()> {
    let files = since_commit::changes(&context.workspace, revision)?;
    let name = revision.unwrap_or("HEAD");
    let heading = match files.is_empty() {
        true => format!("Hooks and scripts are the same as in git's {name}."),
        false => format!("Changes since git's {name}:"),
    };
    context.ui.diff(&heading, None, &files, &context.workspace);
    Ok(())
}

fn from_history(context: &Context, number: Option<u64>) -> Result<()> {
    let (ui, workspace) = (context.ui, &context.workspace);
    let history = history::open(workspace)?;
    ui.warn_if_read_only(&history, workspace);
    let number = match number {
        None => history::newest_change(&history, workspace, context.scope)?,
        given => given,
    };
    let change = number.map(|number| history.change(number)).transpose()?;
    // A pager may keep this process waiting, and others must not wait for its lock.
    drop(history);
    let is_under_git = workspace.repository.is_some() && workspace.has_project_scope();
    match change {
        Some(Change { record, files, .. }) => {
            let time = local_time(&record, &TimeZone::system());
            ui.diff(
                &format!("Change {}, {time}: {}", record.number, record.command),
                number,
                &files,
                workspace,
            );
        }
        None if is_under_git && context.scope.is_none_or(|scope| scope == Scope::Project) => {
            against_git(context, None)?;
        }
        None => ui.diff("No changes yet.", None, &[], workspace),
    }
    Ok(())
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        match self.git {
            Some(revision) => against_git(context, revision.as_deref())?,
            None => from_history(context, self.number)?,
        }
        Ok(Exit::Done)
    }
}
