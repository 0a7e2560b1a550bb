//! Reads the hooks out of one document, and finds what the client would drop or choke on.

mod groups;
mod top_level;

use std::{ops::Range, sync::Arc};

use super::{Event, Handler, shape::Misfit};
use crate::json::{Document, Member, Node, Problem};

/// The largest settings file that the client loads.
pub const MAX_SIZE: u64 = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Settings,
    /// Bad fields and stray hooks are dropped. Only bad JSON or a bad guard is fatal.
    Managed,
    /// A plugin's `hooks.json`, or front matter: a `hooks` key and no settings.
    HooksOnly,
}

#[derive(Clone)]
pub enum Flaw {
    Unreadable,
    Syntax(Problem),
    NotAnObject,
    Setting(Misfit),
    Stray,
    /// The member is an event outside `hooks`.
    EventOutside(Member),
    HooksNotAMap,
    UnknownEvent(Member),
    /// An event's value, or a group's `hooks`, at this path is not an array.
    NotAnArray(Vec<String>),
    /// A handler stands at this path, where a group belongs.
    BareHandler(Vec<String>),
    Group,
    Handler(Option<Misfit>),
    /// This member loses to a later one with the same key.
    RepeatedKey(Member),
    /// A marketplace entry stands in for it.
    Replaced,
}

#[derive(Clone)]
pub struct Fault {
    pub flaw: Flaw,
    pub message: String,
    pub span: Range<usize>,
    /// The client ignores the whole file, and not only this part.
    pub voids: bool,
}

/// Where a handler is: `hooks.<event>[group].hooks[handler]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub group: usize,
    pub handler: usize,
}

/// A handler that the document holds, whether or not the client would run it.
pub struct Entry {
    pub event_name: Arc<str>,
    pub event: Option<&'static Event>,
    pub group: Node,
    pub handler: Handler,
    /// `None` if it is not where handlers belong.
    pub place: Option<Place>,
    /// The index of the fault that drops it.
    pub fault: Option<usize>,
}

#[derive(Default)]
pub struct Wiring {
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
}

/// What the entries under one event key share.
#[derive(Clone)]
struct Under {
    name: Arc<str>,
    event: Option<&'static Event>,
    /// A fault further out that already drops them. Nothing inside is then a fault of its own.
    dropped: Option<usize>,
    in_place: bool,
}

impl Wiring {
    pub fn read(document: &Document, dialect: Dialect) -> Self {
        let mut wiring = Self::default();
        for error in &document.errors {
            wiring.fault(Flaw::Syntax(error.problem), error.message.clone(), &error.span, true);
        }
        match &document.root {
            Some(root) if root.is_object() => wiring.root(root, dialect),
            Some(root) => {
                wiring.fault(
                    Flaw::NotAnObject,
                    format!("the top level is {}, not an object", root.type_name()),
                    &root.span,
                    true,
                );
                for hooks in root.items().iter().filter_map(|item| item.get("hooks")) {
                    wiring.events(hooks, Some(0));
                }
            }
            None => {}
        }
        wiring
    }

    /// Reads a map of events that stands by itself, as in a plugin's manifest.
    pub fn of_events(map: &Node) -> Self {
        let mut wiring = Self::default();
        wiring.events(map, None);
        wiring
    }

    fn fault(&mut self, flaw: Flaw, message: String, span: &Range<usize>, voids: bool) -> usize {
        self.faults.push(Fault { flaw, message, span: span.clone(), voids });
        self.faults.len() - 1
    }

    fn repeated(&mut self, member: &Member) -> usize {
        let message = format!("the key `{}` is repeated, and only the last one counts", member.key);
        self.fault(Flaw::RepeatedKey(member.clone()), message, &member.key_span, false)
    }

    fn repeats_in(&mut self, object: &Node) {
        for member in object.all_members().iter().filter(|member| member.overridden) {
            self.repeated(member);
        }
    }

    fn stray(&mut self, key: Option<&Member>, holder: &str, voids: bool) {
        if let Some(key) = key {
            self.fault(Flaw::Stray, format!("hooks are parked under `{holder}`"), &key.key_span, voids);
        }
    }
}
