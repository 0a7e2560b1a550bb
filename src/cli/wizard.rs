//! Bare `add`, on a terminal.

use std::path::PathBuf;

use super::{Context, Exit, add::note_start_folder, flags::Writing};
use crate::{
    catalog::{Catalog, Parameter, Template},
    error::{Error, Result},
    ops::{
        self,
        add::{self, Request, What},
        fields::Fields,
    },
    protocol::{EVENTS, Event},
    settings::{Scope, Target},
    shell::quote,
    text::listed,
};

/// `None` stands for the template's own events.
fn ask_event(context: &Context, template: &Template) -> Result<Option<&'static Event>> {
    let own = template.default_events()?;
    let others: Vec<&Event> = EVENTS.iter().filter(|event| template.fits(event) && own != [*event]).collect();
    let first = listed(&own, "and");
    let labels: Vec<String> =
        [first].into_iter().chain(others.iter().map(|event| format!("{event:22}{}", event.when))).collect();
    Ok(context.ui.search("Event", &labels)?.checked_sub(1).map(|index| others[index]))
}

fn ask_target(context: &Context) -> Result<Target> {
    if context.scope.is_some() {
        return context.target();
    }
    let targets: Vec<Target> = [Scope::Project, Scope::Local, Scope::User]
        .into_iter()
        .flat_map(|scope| Target::of(&context.workspace, scope))
        .collect();
    let labels: Vec<String> =
        targets.iter().map(|target| format!("{:9}{}", target.scope, target.phrase())).collect();
    Ok(targets[context.ui.choose("Scope", &labels)?].clone())
}

fn ask_template<'c>(
    context: &Context,
    catalog: &'c Catalog,
    event: Option<&Event>,
) -> Result<(String, &'c Template)> {
    let mut templates = catalog.templates();
    templates.retain(|(_, template)| event.is_none_or(|event| template.fits(event)));
    if templates.is_empty() {
        return Err(Error::new("no template fits that event")
            .help("give --command or --script, or start a script with `hookman new`"));
    }
    let labels: Vec<String> =
        templates.iter().map(|(name, template)| format!("{name:17} {}", template.description)).collect();
    Ok(templates.swap_remove(context.ui.search("Template (type to search)", &labels)?))
}

/// Asks for those that `--set` has not given. The help has its own line, because a prompt that wraps redraws wrongly.
fn ask_parameters(context: &Context, template: &Template, fields: &mut Fields) -> Result<()> {
    for Parameter { name, required, description } in &template.parameters {
        if fields.parameters.iter().all(|(given, _)| given != name) {
            context.ui.show_for_question(description);
            let prompt = if *required { name.clone() } else { format!("{name} (optional)") };
            let value = context.ui.input(&prompt, !required)?;
            fields.parameters.extend((!value.is_empty()).then(|| (name.clone(), value)));
        }
    }
    Ok(())
}

/// The answers as a command, for the log.
fn command_line(name: &str, request: &Request) -> String {
    let event = request.event.map_or(String::new(), |event| format!("{event} "));
    let settings =
        request.fields.parameters.iter().map(|(name, value)| format!(" --set {name}={}", quote(value)));
    format!(
        "hookman add {event}{} --scope {}{}",
        quote(name),
        request.target.scope,
        settings.collect::<String>()
    )
}

pub fn run(
    context: &Context,
    event: Option<&'static Event>,
    mut fields: Fields,
    folder: Option<PathBuf>,
    writing: Writing,
) -> Result<Exit> {
    let (ui, catalog) = (context.ui, context.workspace.catalog());
    let (name, template) = ask_template(context, &catalog, event)?;
    let event = if event.is_some() { event } else { ask_event(context, template)? };
    let target = ask_target(context)?;
    ask_parameters(context, template, &mut fields)?;
    let request = Request { target, event, what: What::Template(name.clone()), fields, folder };
    let preview = add::propose(&request, writing.force)?;
    if writing.dry_run || preview.plan.is_empty() {
        ui.proposal(&preview, None, &context.workspace, false);
        return Ok(Exit::Done);
    }
    ui.preview(&preview, &context.workspace);
    if !ui.confirm("Write this?", true)? {
        ui.line("Nothing was written.");
        return Ok(Exit::Done);
    }
    let command = command_line(&name, &request);
    let (proposal, number) =
        ops::carry_out(&context.workspace, &command, |_| add::propose(&request, writing.force))?;
    ui.outcome(&proposal, number);
    note_start_folder(context, &request.target);
    Ok(Exit::Done)
}
