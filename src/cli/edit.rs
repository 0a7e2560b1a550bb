use super::{Context, Exit, flags};
use crate::{
    error::{Error, Result},
    ops::{
        edit::{self, Request},
        fields::Fields,
    },
};

const EXAMPLES: &str = "\
Examples:
  hookman edit lint --matcher 'Edit|Write' --timeout 60
  hookman edit reminder --set text='Keep answers short.'
  hookman edit PreToolUse:guard --unset async";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    hooks: flags::Hooks,
    /// Replace the whole command
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    command: Option<String>,
    /// Take away a field or a template's parameter
    #[arg(long, value_name = "FIELD")]
    unset: Vec<String>,
    #[command(flatten)]
    writing: flags::Writing,
    #[command(flatten)]
    fields: flags::Handler,
}

/// On a terminal, asks for one change where the flags name none.
fn ask(context: &Context, request: &mut Request) -> Result<()> {
    if !context.ui.can_prompt() {
        return Err(Error::new("what should change?")
            .help("give a flag such as --matcher, --if, --timeout, --set or --unset"));
    }
    let names = ["matcher", "if", "timeout", "description"].map(str::to_owned);
    let name = &names[context.ui.choose("Field", &names)?];
    let value = context.ui.input(&format!("New {name} (empty removes it)"), true)?;
    match name.as_str() {
        _ if value.is_empty() => request.unset.push(name.clone()),
        "matcher" => request.fields.matcher = Some(value),
        "description" => request.fields.description = Some(value),
        "timeout" => drop(
            request.fields.handler.insert(name.clone(), serde_json::from_str(&value).unwrap_or(value.into())),
        ),
        _ => drop(request.fields.handler.insert(name.clone(), value.into())),
    }
    Ok(())
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut fields = Fields::from(self.fields);
        fields.handler.extend(self.command.map(|command| ("command".to_owned(), command.into())));
        let selection = context.pick(self.hooks.selection(context.scope, |_| true), "edit")?;
        let mut request = Request { selection, fields, unset: self.unset };
        if request.fields == Fields::default()
            && request.unset.is_empty()
            && !request.selection.words.is_empty()
        {
            ask(context, &mut request)?;
        }
        context.rewrite(self.writing, |view| edit::propose(view, &request, self.writing.force))
    }
}
