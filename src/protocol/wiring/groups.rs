//! The groups and handlers under one event.

use std::ops::Range;

use super::{Entry, Flaw, Place, Under, Wiring};
use crate::{
    json::Node,
    protocol::{Handler, stray::Search},
};

impl Wiring {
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

    pub(super) fn groups(&mut self, value: &Node, under: &Under) {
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

    pub(super) fn group(&mut self, group: &Node, index: usize, under: &Under) {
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
