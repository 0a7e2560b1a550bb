//! Bare `add`, on a terminal.

use std::path::PathBuf;

use super::{Context, Exit, flags::Writing};
use crate::{
    catalog::Template,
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

pub fn run(
    context: &Context,
    event: Option<&'static Event>,
    mut fields: Fields,
    folder: Option<PathBuf>,
    writing: Writing,
) -> Result<Exit> {
    let (ui, catalog) = (context.ui, context.workspace.catalog());
    let mut templates = catalog.templates();
    templates.retain(|(_, template)| event.is_none_or(|event| template.fits(event)));
    if templates.is_empty() {
        return Err(Error::new("no template fits that event")
            .help("give --command or --script, or start a script with `hookman new`"));
    }
    let labels: Vec<String> =
        templates.iter().map(|(name, template)| format!("{name:17} {}", template.description)).collect();
    let (name, template) = &templates[ui.search("Template (type to search)", &labels)?];
    let event = event.map_or_else(|| ask_event(context, template), |event| Ok(Some(event)))?;
    let target = ask_target(context)?;
    for parameter in &template.parameters {
        if fields.parameters.iter().all(|(name, _)| *name != parameter.name) {
            let value = ui.input(
                &format!(
                    "{} ({}{})",
                    parameter.name,
                    parameter.description,
                    if parameter.required { "" } else { "; optional" }
                ),
                !parameter.required,
            )?;
            fields.parameters.extend((!value.is_empty()).then(|| (parameter.name.clone(), value)));
        }
    }
    let settings: String =
        fields.parameters.iter().map(|(name, value)| format!(" --set {name}={}", quote(value))).collect();
    let command = format!(
        "hookman add {}{name} --scope {}{settings}",
        event.map_or(String::new(), |event| format!("{event} ")),
        target.scope
    );
    let request = Request { target, event, what: What::Template(name.clone()), fields, folder };
    let preview = add::propose(&request, writing.force)?;
    if writing.dry_run || preview.plan.is_empty() {
        ui.proposal(&preview, None, &context.workspace, false);
        return Ok(Exit::Done);
    }
    ui.plan(&preview.plan, &context.workspace);
    if !ui.confirm("Write this?", true)? {
        ui.line("Nothing was written.");
        return Ok(Exit::Done);
    }
    let (proposal, number) =
        ops::carry_out(&context.workspace, &command, |_| add::propose(&request, writing.force))?;
    ui.proposal(&proposal, number, &context.workspace, true);
    Ok(Exit::Done)
}
