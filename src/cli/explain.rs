use serde::Serialize;
use serde_json::Value;

use super::{Context, Exit, add::json_object, completions};
use crate::{
    error::{Error, Result},
    protocol::{Event, event::Subject, tools},
    settings::Occurrence,
    text::{closest, listed_code},
    ui::json::{Each, HookJson},
};

const EXAMPLES: &str = r#"Examples:
  hookman explain PreToolUse --tool Bash --input '{"command":"git push"}'
  hookman explain PostToolUse --tool Edit --input '{"file_path":"src/app.ts"}'
  hookman explain SessionStart --value resume"#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The event, in any case
    #[arg(add = completions::events())]
    event: String,
    /// The tool that is called, on a tool event
    #[arg(long, value_name = "NAME", add = completions::tools())]
    tool: Option<String>,
    /// The tool's input, which `if` rules test
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// The field that matchers test, on any other event
    #[arg(long, value_name = "V")]
    value: Option<String>,
}

#[derive(Serialize)]
struct Json<H> {
    hooks: H,
    trusted: bool,
}

impl Args {
    fn value(&self, event: &Event) -> Result<&str> {
        match (event.subject, self.tool.as_ref(), self.value.as_ref()) {
            (Subject::None, ..) => Ok(""),
            (Subject::Tool, Some(value), _) | (_, _, Some(value)) => Ok(value),
            (Subject::Tool, ..) => {
                Err(Error::new(format!("{event} needs --tool, the name of the tool that is called"))
                    .help(format!("for example: hookman explain {event} --tool Bash")))
            }
            (Subject::Closed(field, values) | Subject::Open(field, values), ..) => {
                let such = if matches!(event.subject, Subject::Closed(..)) { "it is" } else { "for example" };
                Err(Error::new(format!("{event} needs --value, the `{field}` that matchers test"))
                    .help(format!("{such} {}", listed_code(values, "or"))))
            }
        }
    }

    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, event) = (context.ui, Event::parse(&self.event)?);
        let input: Value = self
            .input
            .as_deref()
            .map(|text| json_object("--input", text, r#"{"command": "git push"}"#))
            .transpose()?
            .into();
        let (occurrence, view) =
            (Occurrence { event, value: self.value(event)?, input: &input }, context.view()?);
        let mut answers = occurrence.explain(&view);
        answers.retain(|(hook, _)| context.scope.is_none_or(|scope| scope == hook.scope()));
        if ui.json {
            let hooks = answers.iter().map(|(hook, (fires, why))| {
                let mut json: HookJson = ui.hook_json(hook);
                (json.fires, json.reason) = (Some(*fires), Some(ui.mask(why).into_owned()));
                json
            });
            ui.print_json(&Json { hooks: Each(hooks), trusted: view.is_trusted() });
            return Ok(Exit::Done);
        }
        match answers.is_empty() {
            true => ui.line(format_args!("No hook is wired to {event}.")),
            false => ui.explanation(&answers, format!("{event} {}", occurrence.value).trim_end()),
        }
        ui.void_files(&view, &answers.iter().map(|(hook, _)| *hook).collect::<Vec<_>>(), context.scope);
        let known = event.values();
        if let Some(meant) = closest(occurrence.value, known.iter().copied())
            .filter(|_| !known.contains(&tools::canonical(occurrence.value)))
        {
            ui.note(&format!("Claude Code never sends `{}`; did you mean `{meant}`?", occurrence.value));
        }
        if !view.is_trusted() {
            ui.line("\nClaude Code does not trust this folder yet. An interactive session runs no hooks until you accept its trust dialog; `claude -p` runs them regardless.");
        }
        context.note_start_folder();
        Ok(Exit::Done)
    }
}
