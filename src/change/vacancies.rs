//! What stood where the first hook was added, so that removing the last one can put it back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    json::{Document, Node},
    sys::disk::Content,
};

#[derive(Default, Clone, Serialize, Deserialize)]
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
    /// Takes note of a change to the file. Each place remembers its latest state without hooks.
    pub fn learn(&mut self, before: Option<&Content>) {
        let document = before.map(|content| Document::parse(&content.bytes)).unwrap_or_default();
        let text_of = |node: &Node| document.text()[node.span.clone()].to_owned();
        if document.root.as_ref().is_none_or(Node::is_vacant) && document.errors.is_empty() {
            (self.no_file, self.file) = (before.is_none(), before.map(|_| document.text().to_owned()));
        }
        let hooks = document.get("hooks");
        if hooks.is_none_or(Node::is_vacant) {
            self.hooks = hooks.map(text_of);
        }
        self.events.retain(|name, _| hooks.is_some_and(|hooks| hooks.get(name).is_some()));
        let empty = hooks.into_iter().flat_map(Node::members).filter(|event| event.value.is_vacant());
        self.events.extend(empty.map(|event| (event.key.to_string(), text_of(&event.value))));
    }
}
