//! What stood where the first hook was added, so that removing the last one can put it back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    json::{Document, Node},
    sys::disk::Content,
};

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Vacancies {
    /// The file did not exist.
    pub no_file: bool,
    /// The text of a file that held nothing.
    pub file: Option<String>,
    /// The text of an empty `hooks`.
    pub hooks: Option<String>,
    /// The text of each empty event.
    pub events: BTreeMap<String, String>,
    /// `hooks`, or each event, that held a value of the wrong type. `add` writes a second key after such a one.
    #[serde(default)]
    pub covered: BTreeSet<String>,
}

impl Vacancies {
    /// Takes note of one state of the file, `None` if it did not exist. Each place remembers its latest state
    /// without hooks.
    pub fn learn(&mut self, state: Option<&Document>) {
        let Some(document) = state else {
            *self = Self { no_file: true, ..Self::default() };
            return;
        };
        // Half-typed text says nothing about the places in it.
        if !document.errors.is_empty() {
            return;
        }
        let text_of = |node: &Node| document.text()[node.span.clone()].to_owned();
        let hooks = document.get("hooks");
        if hooks.is_none_or(Node::is_vacant) {
            let is_empty = document.root.as_ref().is_none_or(Node::is_vacant);
            self.no_file = false;
            self.file = is_empty.then(|| document.text().to_owned());
            self.hooks = hooks.map(text_of);
        }
        self.learn_covered(hooks);
        self.events.retain(|name, _| hooks.is_some_and(|hooks| hooks.get(name).is_some()));
        let empty = hooks.into_iter().flat_map(Node::members).filter(|event| event.value.is_vacant());
        self.events.extend(empty.map(|event| (event.key.to_string(), text_of(&event.value))));
    }

    fn learn_covered(&mut self, hooks: Option<&Node>) {
        let value = |key: &str| if key == "hooks" { hooks } else { hooks?.get(key) };
        self.covered.retain(|key| value(key).is_some_and(|value| !value.is_vacant()));
        if hooks.is_some_and(|hooks| !hooks.is_object() && !hooks.is_vacant()) {
            self.covered.insert("hooks".into());
        }
        let events = hooks.into_iter().flat_map(Node::members);
        let misfits = events.filter(|event| !event.value.is_array() && !event.value.is_vacant());
        self.covered.extend(misfits.map(|event| event.key.to_string()));
    }

    pub fn learn_from_bytes(&mut self, state: Option<&Content>) {
        self.learn(state.map(|content| Document::parse(&content.bytes)).as_ref());
    }
}
