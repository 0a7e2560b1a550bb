use serde::Serialize;
use serde_json::Value;

use super::{Context, Exit, add::json_object, completions};
use crate::{
    error::{Error, Result},
    protocol::{CLIENT_VERSION, Event, event::Subject, tools},
    settings::Occurrence,
    text::{closest, listed_code, shorten},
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

const UNTRUSTED: &str = "
Claude Code does not trust this folder yet. Until you accept its trust dialog,
an interactive session runs no hooks; `claude -p` runs those in settings.";

/// Says so if the client would never send this value, and names the one that was probably meant.
fn unknown_value(event: &Event, value: &str) -> Option<String> {
    let known = event.values();
    if known.contains(&tools::canonical(value)) || tools::mcp_server(value).is_some() {
        return None;
    }
    let hint = match (event.subject, closest(value, known.iter().copied())) {
        (Subject::None | Subject::Open(..), _) => return None,
        (_, Some(meant)) => format!("did you mean `{meant}`?"),
        (Subject::Tool, None) => "an MCP tool is `mcp__SERVER__TOOL`".into(),
        (_, None) => format!("it sends {}", listed_code(known, "or")),
    };
    Some(format!("Claude Code {CLIENT_VERSION} never sends `{}`; {hint}", shorten(value, 60)))
}

impl Args {
    /// What the event's matchers are compared with.
    fn value(&self, event: &Event) -> Result<&str> {
        let (tool, value) = (self.tool.as_deref(), self.value.as_deref());
        let (field, values, such) = match event.subject {
            Subject::None => return Ok(""),
            Subject::Tool => {
                return tool.or(value).filter(|name| !name.is_empty()).ok_or_else(|| {
                    Error::new(format!("{event} needs --tool, the name of the tool that is called"))
                        .help(format!("for example: hookman explain {event} --tool Bash"))
                });
            }
            Subject::Closed(field, values) => (field, values, "it is"),
            Subject::Open(field, values) => (field, values, "for example"),
        };
        value.ok_or_else(|| {
            Error::new(format!("{event} needs --value, the `{field}` that matchers test"))
                .help(format!("{such} {}", listed_code(values, "or")))
        })
    }

    fn input(&self) -> Result<Value> {
        let parse = |text| json_object("--input", text, r#"{"command": "git push"}"#);
        Ok(self.input.as_deref().map(parse).transpose()?.into())
    }

    /// The flags that were given, but mean nothing on this event.
    fn idle_flags(&self, event: &Event) -> Vec<&'static str> {
        let has_tool = event.subject == Subject::Tool;
        let flags = [
            ("--tool", self.tool.is_some() && !has_tool),
            ("--input", self.input.is_some() && !has_tool),
            (
                "--value",
                self.value.is_some() && (event.subject == Subject::None || has_tool && self.tool.is_some()),
            ),
        ];
        flags.into_iter().filter(|(_, is_idle)| *is_idle).map(|(flag, _)| flag).collect()
    }

    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, event, input) = (context.ui, Event::parse(&self.event)?, self.input()?);
        let occurrence = Occurrence { event, value: self.value(event)?, input: &input };
        let view = context.view_to_show()?;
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
        if answers.is_empty() {
            let place = context.scope.map(|scope| format!(" in the {scope} scope")).unwrap_or_default();
            ui.line(format_args!("No hook is wired to {event}{place}."));
        } else {
            ui.explanation(&answers, format!("{event} {}", occurrence.value).trim_end());
        }
        ui.void_files(&view, &answers.iter().map(|(hook, _)| *hook).collect::<Vec<_>>(), context.scope);
        if !view.is_trusted() {
            ui.line(UNTRUSTED);
        }
        if let Some(note) = unknown_value(event, occurrence.value) {
            ui.note(&note);
        }
        for flag in self.idle_flags(event) {
            ui.note(&format!("{flag} plays no part in this {event}"));
        }
        context.note_start_folder();
        Ok(Exit::Done)
    }
}
