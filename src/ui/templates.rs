//! What `templates` prints.

use serde_json::{Map, Value, json};

use super::{
    BOLD, DIM, PLAIN, Ui, YELLOW,
    table::{Cell, Columns},
};
use crate::{
    catalog::{Origin, Parameter, Template},
    protocol::{EVENTS, Event},
    shell::quote,
    text::listed,
};

/// The matcher on each of its own events that has one.
fn matchers(template: &Template) -> impl Iterator<Item = (&Event, &str)> {
    let own = EVENTS.iter().filter(|event| template.is_wired_by_default_to(event));
    own.filter_map(|event| Some((event, template.matcher(event)?)))
}

/// What `templates NAME` says above the script: a label and a text for each line.
fn facts(name: &str, template: &Template) -> Vec<(String, String)> {
    let mut facts = vec![("wires".to_owned(), listed(&template.events, "and"))];
    facts.extend(
        matchers(template).map(|(event, matcher)| ("matcher".into(), format!("{matcher} on {event}"))),
    );
    let others = Event::names_where(|event| template.fits(event) && !template.is_wired_by_default_to(event));
    facts.extend((!others.is_empty()).then(|| ("also fits".into(), listed(others, "and"))));
    let mut install = format!("hookman add {}", quote(name));
    for Parameter { name, required, description } in &template.parameters {
        facts.push((
            format!("--set {name}"),
            format!("{description}{}", if *required { " (required)" } else { "" }),
        ));
        install.extend(required.then(|| format!(" --set {name}='…'")));
    }
    facts.push(("install".into(), install));
    facts
}

fn to_json(name: &str, template: &Template) -> Value {
    json!({
        "name": name,
        "origin": template.origin,
        "description": template.description,
        "events": template.events,
        "fits": Event::names_where(|event| template.fits(event)),
        "matchers": Map::from_iter(matchers(template).map(|(event, matcher)| (event.name.into(), matcher.into()))),
        "parameters": template.parameters,
    })
}

impl Ui {
    pub fn templates(&self, templates: &[(String, &Template)]) {
        if self.json {
            let all: Value = templates.iter().map(|(name, template)| to_json(name, template)).collect();
            return self.print_json(&json!({ "templates": all }));
        }
        let row = |(name, template): &(String, &Template)| -> Vec<Cell> {
            let events = match &template.events[..] {
                [first, rest @ ..] if !rest.is_empty() => format!("{first} +{}", rest.len()),
                events => events.concat(),
            };
            let origin = if template.origin == Origin::BuiltIn {
                String::new()
            } else {
                format!(" ({})", template.origin.name())
            };
            let safe = |text: &str| self.inline(text).into_owned().into();
            vec![
                (BOLD, safe(name)),
                (YELLOW, safe(&events)),
                (PLAIN, safe(&(template.description.clone() + &origin))),
            ]
        };
        let rows: Vec<Vec<Cell>> = templates.iter().map(row).collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[30, 24]);
        rows.iter().for_each(|row| self.row_in_full("", &columns, row, 4));
        self.line(
            self.paint(DIM, "\n`hookman templates NAME` shows one, and `hookman add NAME` installs it."),
        );
    }

    pub fn template(&self, name: &str, template: &Template) {
        if self.json {
            let mut object = to_json(name, template);
            object["script"] = self.mask(&template.text).into();
            return self.print_json(&json!({ "templates": [object] }));
        }
        self.line(format_args!(
            "{}: {}\n",
            self.paint(BOLD, self.inline(name)),
            self.inline(&template.description)
        ));
        let facts = facts(name, template);
        let rows: Vec<Vec<Cell>> = facts
            .iter()
            .map(|(label, text)| vec![(DIM, self.inline(label)), (PLAIN, self.inline(text))])
            .collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[30]);
        rows.iter().for_each(|row| self.row_in_full("  ", &columns, row, 6));
        self.line(format_args!("\n{}", self.text(template.text.trim_end())));
    }
}
