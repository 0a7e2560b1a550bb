//! What stood where the first hook was added, so that removing the last one can put it back.

use std::collections::BTreeMap;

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
        self.events.retain(|name, _| hooks.is_some_and(|hooks| hooks.get(name).is_some()));
        let empty = hooks.into_iter().flat_map(Node::members).filter(|event| event.value.is_vacant());
        self.events.extend(empty.map(|event| (event.key.to_string(), text_of(&event.value))));
    }

    pub fn learn_from_bytes(&mut self, state: Option<&Content>) {
        self.learn(state.map(|content| Document::parse(&content.bytes)).as_ref());
    }
}
