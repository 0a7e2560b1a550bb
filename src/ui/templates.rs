use serde_json::{Value, json};

use super::{
    BOLD, DIM, PLAIN, Ui, YELLOW,
    table::{Cell, Columns},
};
use crate::{
    catalog::{Origin, Template},
    protocol::Event,
    text::listed,
};

fn to_json(name: &str, template: &Template) -> Value {
    json!({
        "name": name,
        "origin": template.origin,
        "description": template.description,
        "events": template.events,
        "fits": Event::names_where(|event| template.fits(event)),
        "parameters": template.parameters,
    })
}

impl Ui {
    pub fn templates(&self, templates: &[(String, &Template)]) {
        if self.json {
            return self.print_json(&json!({"templates": templates.iter().map(|(name, template)| to_json(name, template)).collect::<Vec<_>>()}));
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
        let others = Event::names_where(|event| {
            template.fits(event) && !template.events.iter().any(|own| Event::loose(own) == Some(event))
        });
        let required: String = template
            .parameters
            .iter()
            .filter(|parameter| parameter.required)
            .map(|parameter| format!(" --set {}='…'", parameter.name))
            .collect();
        let mut facts = vec![("wires".to_owned(), listed(&template.events, "and"))];
        facts.extend((!others.is_empty()).then(|| ("also fits".into(), listed(others, "and"))));
        for parameter in &template.parameters {
            facts.push((
                format!("--set {}", parameter.name),
                format!("{}{}", parameter.description, if parameter.required { " (required)" } else { "" }),
            ));
        }
        facts.push(("install".into(), format!("hookman add {name}{required}")));
        let rows: Vec<Vec<Cell>> = facts
            .iter()
            .map(|(label, text)| vec![(DIM, self.inline(label)), (PLAIN, self.inline(text))])
            .collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[30]);
        rows.iter().for_each(|row| self.row_in_full("  ", &columns, row, 6));
        self.line(format_args!("\n{}", self.text(template.text.trim_end())));
    }
}
