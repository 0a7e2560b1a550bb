//! The top level of a document, and its map of events.

use super::{Dialect, Flaw, Under, Wiring};
use crate::{
    json::{Member, Node},
    protocol::{
        Event,
        setting_types::SETTINGS,
        shape,
        stray::{self, Search, is_guard_key},
    },
};

impl Wiring {
    fn event_outside(&mut self, member: &Member, event: &'static Event, strict: bool) {
        let search = Search { groups: false, inside_hooks: false };
        let voids = strict && (is_guard_key(member) || search.member(member).is_some());
        let message = format!("{event} stands at the top level, outside the `hooks` object");
        let dropped = Some(self.fault(Flaw::EventOutside(member.clone()), message, &member.key_span, voids));
        let under = Under { name: event.name.into(), event: Some(event), dropped, in_place: false };
        self.groups(&member.value, &under);
    }

    pub(super) fn root(&mut self, root: &Node, dialect: Dialect) {
        let strict = dialect != Dialect::Managed;
        for member in root.all_members() {
            let dropped = member.overridden.then(|| self.repeated(member));
            match Event::exact(&member.key) {
                _ if &*member.key == "hooks" => self.events(&member.value, dropped),
                _ if member.overridden => {}
                Some(event) if !member.value.is_vacant() || is_guard_key(member) => {
                    self.event_outside(member, event, strict)
                }
                _ => self.stray(stray::in_setting(member), &member.key, strict),
            }
        }
        if dialect != Dialect::HooksOnly && root.members().any(|member| &*member.key != "hooks") {
            for misfit in shape::misfits(root, SETTINGS) {
                self.fault(Flaw::Setting(misfit.clone()), misfit.message(), &misfit.span, strict);
            }
        }
    }

    pub(super) fn events(&mut self, map: &Node, dropped: Option<usize>) {
        if !map.is_object() && !map.is_vacant() && dropped.is_none() {
            let message = format!("`hooks` is {}, not an object of events", map.type_name());
            let voids = map.items().iter().any(|item| {
                item.is_object() || Search { groups: true, inside_hooks: true }.value(item).is_some()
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
}
