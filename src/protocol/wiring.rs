//! Reads the hooks out of one document, and finds what the client would drop or choke on.

use std::ops::Range;

use super::{
    Event, Handler,
    setting_types::SETTINGS,
    shape::{self, Misfit},
    stray::{Search, is_guard_key},
};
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
    pub event_name: std::sync::Arc<str>,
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
    name: std::sync::Arc<str>,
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

    fn root(&mut self, root: &Node, dialect: Dialect) {
        let strict = dialect != Dialect::Managed;
        for member in root.all_members() {
            let dropped = member.overridden.then(|| self.repeated(member));
            match Event::exact(&member.key) {
                _ if &*member.key == "hooks" => self.events(&member.value, dropped),
                _ if member.overridden => {}
                Some(event) if !member.value.is_vacant() => {
                    let voids = strict
                        && (is_guard_key(member)
                            || Search { groups: false, inside_hooks: false }.member(member).is_some());
                    let message = format!("{event} stands at the top level, outside the `hooks` object");
                    let dropped = Some(self.fault(
                        Flaw::EventOutside(member.clone()),
                        message,
                        &member.key_span,
                        voids,
                    ));
                    self.groups(
                        &member.value,
                        &Under { name: event.name.into(), event: Some(event), dropped, in_place: false },
                    );
                }
                _ if &*member.key == "permissions" => {
                    // The client first drops whatever is not a string from its lists of rules.
                    let search = Search { groups: true, inside_hooks: false };
                    let mut others = member
                        .value
                        .members()
                        .filter(|inner| !["allow", "deny", "ask"].contains(&&*inner.key));
                    let found = others.any(|inner| {
                        is_guard_key(inner) || &*inner.key == "hooks" || search.member(inner).is_some()
                    });
                    self.stray(search.member(member).filter(|_| found), "permissions", strict);
                }
                _ => self.stray(
                    Search { groups: true, inside_hooks: false }.member(member),
                    &member.key,
                    strict,
                ),
            }
        }
        if dialect != Dialect::HooksOnly && root.members().any(|member| &*member.key != "hooks") {
            for misfit in shape::misfits(root, SETTINGS) {
                self.fault(Flaw::Setting(misfit.clone()), misfit.message(), &misfit.span, strict);
            }
        }
    }

    fn events(&mut self, map: &Node, dropped: Option<usize>) {
        if !map.is_object() && !map.is_vacant() && dropped.is_none() {
            let message = format!("`hooks` is {}, not an object of events", map.type_name());
            let voids = map.items().iter().any(|item| {
                item.get("hooks").or(item.get("type")).is_some()
                    || Search { groups: true, inside_hooks: true }.value(item).is_some()
            });
            let dropped = Some(self.fault(Flaw::HooksNotAMap, message, &map.span, voids));
            for item in map.items().iter().filter(|item| item.is_object()) {
                let name = item.text("event").unwrap_or("(no event)");
                self.group(
                    item,
                    0,
                    &Under { name: name.into(), event: Event::exact(name), dropped, in_place: false },
                );
            }
        }
        for member in map.all_members() {
            let event = Event::exact(&member.key);
            let in_place = dropped.is_none() && !member.overridden;
            let own = match event {
                _ if dropped.is_some() => dropped,
                _ if member.overridden => Some(self.repeated(member)),
                None => Some(self.unknown_event(member, map)),
                Some(_) => None,
            };
            match &*member.key {
                "hooks" if member.value.is_object() => self.events(&member.value, own),
                name if event.is_some() || member.value.is_array() || member.value.is_object() => {
                    self.groups(&member.value, &Under { name: name.into(), event, dropped: own, in_place });
                }
                _ => {}
            }
        }
    }

    fn unknown_event(&mut self, member: &Member, map: &Node) -> usize {
        let is_group =
            &*member.key == "hooks" && map.get("matcher").is_some() && !member.value.items().is_empty();
        let voids = is_group
            || Search { groups: !member.value.is_array(), inside_hooks: true }.value(&member.value).is_some();
        let message = match &*member.key {
            "hooks" => "there is no event `hooks`: that key is one level too many".into(),
            name => format!("there is no event `{name}`"),
        };
        self.fault(Flaw::UnknownEvent(member.clone()), message, &member.key_span, voids)
    }

    /// Records a fault that drops part of an event, and voids the file if the event is a guard.
    fn drop_part(
        &mut self,
        under: &Under,
        flaw: Flaw,
        message: String,
        span: &Range<usize>,
    ) -> Option<usize> {
        under
            .dropped
            .or_else(|| Some(self.fault(flaw, message, span, under.event.is_some_and(|event| event.guard))))
    }

    fn groups(&mut self, value: &Node, under: &Under) {
        let search = Search { groups: false, inside_hooks: true };
        for group in if value.is_array() { value.items() } else { std::slice::from_ref(value) } {
            self.stray(search.value(group).filter(|_| under.dropped.is_none()), &under.name, true);
        }
        if !value.is_array() && !value.is_null() {
            let message = format!("{} is {}, not an array of groups", under.name, value.type_name());
            let dropped =
                self.drop_part(under, Flaw::NotAnArray(vec![under.name.to_string()]), message, &value.span);
            return self.group(value, 0, &Under { dropped, in_place: false, ..under.clone() });
        }
        for (index, group) in value.items().iter().enumerate() {
            self.group(group, index, under);
        }
    }

    fn group(&mut self, group: &Node, index: usize, under: &Under) {
        let path = |rest: &[&str]| {
            [&under.name, index.to_string().as_str()]
                .iter()
                .chain(rest)
                .map(|token| token.to_string())
                .collect()
        };
        let Some(handlers) = group.get("hooks") else {
            let is_handler = group.as_str().is_some()
                || ["type", "command", "prompt", "url"].iter().any(|key| group.get(key).is_some());
            let (flaw, message) = match is_handler {
                true => (
                    Flaw::BareHandler(path(&[])),
                    "a handler stands where a group belongs, with no `hooks` array around it".into(),
                ),
                false if group.is_object() => (Flaw::Group, "a group has no `hooks` array".into()),
                false => (Flaw::Group, format!("a group is {}, not an object", group.type_name())),
            };
            let dropped = self.drop_part(under, flaw, message, &group.span);
            return if is_handler {
                self.handler(group, group, None, &Under { dropped, ..under.clone() })
            };
        };
        let mut under = under.clone();
        if under.dropped.is_none() {
            self.repeats_in(group);
        }
        if let Some(matcher) = group.get("matcher").filter(|matcher| matcher.as_str().is_none()) {
            under.dropped = self.drop_part(
                &under,
                Flaw::Group,
                format!("`matcher` is {}, not a string", matcher.type_name()),
                &matcher.span,
            );
        }
        if !handlers.is_array() {
            let message = format!("a group's `hooks` is {}, not an array", handlers.type_name());
            under.dropped =
                self.drop_part(&under, Flaw::NotAnArray(path(&["hooks"])), message, &handlers.span);
            return if handlers.is_object() {
                self.handler(handlers, group, None, &under)
            };
        }
        for (position, handler) in handlers.items().iter().enumerate() {
            self.handler(
                handler,
                group,
                under.in_place.then_some(Place { group: index, handler: position }),
                &under,
            );
        }
    }

    fn handler(&mut self, node: &Node, group: &Node, place: Option<Place>, under: &Under) {
        let (handler, mut fault) = (Handler(node.clone()), under.dropped);
        if !node.is_object() {
            fault = self.drop_part(
                under,
                Flaw::Handler(None),
                format!("a handler is {}, not an object", node.type_name()),
                &node.span,
            );
        } else if fault.is_none() {
            self.repeats_in(node);
            for misfit in handler.misfits() {
                fault = fault.or(self.drop_part(
                    under,
                    Flaw::Handler(Some(misfit.clone())),
                    misfit.message(),
                    &misfit.span,
                ));
            }
        }
        self.entries.push(Entry {
            event_name: under.name.clone(),
            event: under.event,
            group: group.clone(),
            handler,
            place,
            fault,
        });
    }
}
