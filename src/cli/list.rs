use serde::Serialize;

use super::{Context, Exit, completions};
use crate::{
    error::Result,
    protocol::{EVENTS, Event},
    ui::json::Each,
};

const EXAMPLES: &str = "\
Marks:
  ● runs   ◐ runs only with its skill or agent   ○ disabled
  = an identical copy runs instead   ✗ Claude Code ignores it

Examples:
  hookman list
  hookman list pre-tool-use -v
  hookman list --scope plugin
  hookman list --events";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this event's hooks
    #[arg(add = completions::events())]
    event: Option<String>,
    /// Show whole handlers
    #[arg(short, long)]
    verbose: bool,
    /// List the events instead
    #[arg(long, conflicts_with = "event")]
    events: bool,
}

#[derive(Serialize)]
struct Json<H, F> {
    hooks: H,
    files: F,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let ui = context.ui;
        if self.events {
            let to_json = |event: &Event| serde_json::json!({"name": event.name, "matches": event.matched_field(), "when": event.when});
            if ui.json {
                ui.print_json(&serde_json::json!({"events": EVENTS.iter().map(to_json).collect::<Vec<_>>()}))
            } else {
                ui.events()
            }
            return Ok(Exit::Done);
        }
        let (event, view) = (self.event.as_deref().map(Event::parse).transpose()?, context.view()?);
        let in_scope = |scope| context.scope.is_none_or(|wanted| wanted == scope);
        let mut hooks = view.in_lifecycle_order();
        hooks.retain(|hook| {
            in_scope(hook.scope())
                && (event.is_none() || hook.event.or_else(|| Event::loose(&hook.event_name)) == event)
        });
        if ui.json {
            let files = Each(
                view.sources
                    .iter()
                    .filter(|source| in_scope(source.scope))
                    .map(|source| ui.file_json(source)),
            );
            ui.print_json(&Json { hooks: Each(hooks.iter().map(|hook| ui.hook_json(hook))), files });
            return Ok(Exit::Done);
        }
        ui.hook_list(&hooks, self.verbose);
        if ui.void_files(&view, &hooks, context.scope) == 0 && hooks.is_empty() {
            let place = event.map(|event| format!(" on {event}")).unwrap_or_default()
                + &context.scope.map(|scope| format!(" in the {scope} scope")).unwrap_or_default();
            ui.line(format_args!("No hooks{}.", if place.is_empty() { " yet" } else { &place }));
            ui.line(
                "  add one:      hookman add UserPromptSubmit reminder\n  see what for: hookman templates",
            );
        }
        context.note_start_folder();
        Ok(Exit::Done)
    }
}
