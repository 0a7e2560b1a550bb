use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::{Context, Exit, completions, flags, wizard};
use crate::{
    error::{Error, Result},
    json::Document,
    ops::add::{self, Request, What},
    protocol::Event,
    settings::{Scope, Target},
    text::did_you_mean,
};

const EXAMPLES: &str = "\
Examples:
  hookman add UserPromptSubmit reminder
  hookman add reminder --set text='Run the tests before you finish.'
  hookman add guard-bash -g
  hookman add PostToolUse --matcher 'Edit|Write' --command 'cargo fmt'
  hookman add PreToolUse --if 'Bash(git push *)' --script scripts/pre-push.sh
  hookman add                  (on a terminal: asks)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The event, in any case. Leave it out to use the template's own
    #[arg(add = completions::events_and_templates())]
    event: Option<String>,
    /// A name from `hookman templates`
    #[arg(group = "what", add = completions::templates())]
    template: Option<String>,
    /// Run a shell command
    #[arg(long, group = "what", value_name = "CMD", allow_hyphen_values = true)]
    command: Option<String>,
    /// Run your own script. One from outside the project is copied in
    #[arg(long, group = "what", value_name = "PATH")]
    script: Option<PathBuf>,
    /// POST the payload to a URL
    #[arg(long, group = "what")]
    url: Option<String>,
    /// Ask a model. $ARGUMENTS stands for the payload
    #[arg(long, group = "what", value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Any handler, as a JSON object
    #[arg(long, group = "what", value_name = "JSON")]
    handler: Option<String>,
    /// The folder to install scripts in
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    writing: flags::Writing,
    #[command(flatten)]
    fields: flags::Handler,
}

/// A JSON object given as a flag's value.
pub fn json_object(flag: &str, text: &str, example: &str) -> Result<Map<String, Value>> {
    let document = Document::parse(text.as_bytes());
    let problem = match (document.errors.first(), document.root.as_ref().map(|root| root.to_value())) {
        (None, Some(Value::Object(object))) => return Ok(object),
        (Some(error), _) => format!("it has {}", error.message),
        (None, _) => "it is not an object".into(),
    };
    Err(Error::new(format!("{flag} needs a JSON object, but {problem}"))
        .help(format!("for example: {flag} '{example}'")))
}

impl Args {
    fn what(&self) -> Result<Option<What>> {
        let simple = [
            ("command", "command", &self.command),
            ("http", "url", &self.url),
            ("prompt", "prompt", &self.prompt),
        ];
        if let Some((kind, field, Some(text))) = simple.into_iter().find(|(.., text)| text.is_some()) {
            return Ok(json!({"type": kind, field: text}).as_object().cloned().map(What::Handler));
        }
        let handler = self
            .handler
            .as_deref()
            .map(|text| json_object("--handler", text, r#"{"type": "command", "command": "make lint"}"#))
            .transpose()?;
        Ok(handler
            .map(What::Handler)
            .or(self.script.clone().map(What::Script))
            .or(self.template.clone().map(What::Template)))
    }

    pub fn run(self, context: &Context) -> Result<Exit> {
        let (event, what) = match (self.event.as_deref(), self.what()?) {
            (None, what) => (None, what),
            (Some(word), Some(what)) => (Some(first_as_event(word, context)?), Some(what)),
            (Some(word), None) => only_word(word, context)?,
        };
        let Some(what) = what else {
            if context.ui.can_prompt() {
                return wizard::run(context, event, self.fields.into(), self.dir, self.writing);
            }
            return Err(Error::new("what should the hook run?").help(
                "name a template, as in `hookman add UserPromptSubmit reminder`, or give --command, --script, \
                 --url or --prompt",
            ));
        };
        let request =
            Request { target: context.target()?, event, what, fields: self.fields.into(), folder: self.dir };
        let exit = context.write(self.writing, || add::propose(&request, self.writing.force))?;
        note_start_folder(context, &request.target);
        Ok(exit)
    }
}

/// Only a project's file depends on where the client starts.
pub fn note_start_folder(context: &Context, target: &Target) {
    if target.scope == Scope::Project {
        context.note_start_folder();
    }
}

fn first_as_event(word: &str, context: &Context) -> Result<&'static Event> {
    Event::parse(word).map_err(|error| match context.workspace.catalog().find(word) {
        Some(_) => Error::new(format!("`{word}` is a template, not an event")).help(format!(
            "write `hookman add {word}` or `hookman add EVENT {word}`; its parameters take --set NAME=value"
        )),
        None => error,
    })
}

/// A word by itself is a template, or else an event to ask about.
fn only_word(word: &str, context: &Context) -> Result<(Option<&'static Event>, Option<What>)> {
    let catalog = context.workspace.catalog();
    if catalog.find(word).is_some() {
        return Ok((None, Some(What::Template(word.to_owned()))));
    }
    if let Some(event) = Event::loose(word) {
        return Ok((Some(event), None));
    }
    Err(catalog.lacks_events(word).unwrap_or_else(|| {
        let names: Vec<String> =
            catalog.names().into_iter().chain(Event::names().map(str::to_owned)).collect();
        let otherwise = "`hookman templates` lists the templates, and `hookman list --events` the events";
        Error::new(format!("`{word}` is neither a template nor an event")).help(did_you_mean(
            word,
            names.iter().map(String::as_str),
            otherwise,
        ))
    }))
}
