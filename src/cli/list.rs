use serde::Serialize;
use serde_json::json;

use super::{Context, Exit, completions};
use crate::{
    error::Result,
    protocol::{EVENTS, Event},
    settings::{Hook, Scope},
    ui::{Ui, json::Each},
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

fn list_events(ui: &Ui) {
    if !ui.json {
        return ui.events();
    }
    let to_json =
        |event: &Event| json!({"name": event.name, "matches": event.matched_field(), "when": event.when});
    ui.print_json(&json!({"events": EVENTS.iter().map(to_json).collect::<Vec<_>>()}));
}

fn say_there_are_none(ui: &Ui, event: Option<&Event>, scope: Option<Scope>) {
    let place = match (event, scope) {
        (None, None) => "yet".into(),
        (Some(event), None) => format!("on {event}"),
        (None, Some(scope)) => format!("in the {scope} scope"),
        (Some(event), Some(scope)) => format!("on {event} in the {scope} scope"),
    };
    ui.line(format_args!("No hooks {place}."));
    ui.line("  add one:      hookman add UserPromptSubmit reminder");
    ui.line("  see what for: hookman templates");
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let ui = context.ui;
        if self.events {
            list_events(ui);
            return Ok(Exit::Done);
        }
        let (event, view) = (self.event.as_deref().map(Event::parse).transpose()?, context.view_to_show()?);
        let in_scope = |scope| context.scope.is_none_or(|wanted| wanted == scope);
        let on_event =
            |hook: &Hook| event.is_none() || hook.event.or_else(|| Event::loose(&hook.event_name)) == event;
        let mut hooks = view.in_lifecycle_order();
        hooks.retain(|hook| in_scope(hook.scope()) && on_event(hook));
        if ui.json {
            let sources = view.sources.iter().filter(|source| in_scope(source.scope));
            let files = Each(sources.map(|source| ui.file_json(source)));
            ui.print_json(&Json { hooks: Each(hooks.iter().map(|hook| ui.hook_json(hook))), files });
            return Ok(Exit::Done);
        }
        ui.hook_list(&hooks, self.verbose);
        if ui.void_files(&view, &hooks, context.scope) == 0 && hooks.is_empty() {
            say_there_are_none(ui, event, context.scope);
        }
        context.note_start_folder();
        Ok(Exit::Done)
    }
}
