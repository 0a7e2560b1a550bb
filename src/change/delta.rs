//! Compares two versions of a settings file hook by hook, whatever their order and formatting.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    path::Path,
};

use serde_json::{Map, Value};

use super::FileChange;
use crate::{
    json::{Document, Node, parses_leniently},
    protocol::wiring::{Dialect, Place, Wiring},
    settings::{Wired, name_of, sidecar::Sidecar},
    sys::disk::Content,
};

/// One version of a settings file.
pub struct Version {
    pub document: Document,
    pub hooks: Vec<Wired>,
    /// Where each hook is. `None` for one that is not where hooks belong.
    pub places: Vec<Option<Place>>,
    pub void: bool,
}

impl Version {
    pub fn of(content: &Option<Content>) -> Self {
        let document = Document::parse(FileChange::bytes(content));
        let wiring = Wiring::read(&document, Dialect::Settings);
        let (hooks, places) = wiring.entries.iter().map(|entry| (Wired::of(entry), entry.place)).unzip();
        Self { document, hooks, places, void: wiring.faults.iter().any(|fault| fault.voids) }
    }

    pub fn setting(&self, key: &str) -> Option<Value> {
        self.document.get(key).map(Node::to_value)
    }

    /// The top-level keys other than `hooks` whose values differ.
    pub fn settings_that_differ(&self, other: &Self) -> Vec<String> {
        let settings = |version: &Self| -> Map<String, Value> {
            let members = version.document.root.iter().flat_map(Node::members);
            let others = members.filter(|member| &*member.key != "hooks");
            others.map(|member| (member.key.to_string(), member.value.to_value())).collect()
        };
        let (old, new) = (settings(self), settings(other));
        let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
        keys.filter(|key| old.get(*key) != new.get(*key)).cloned().collect()
    }

    /// Nothing of `earlier` is left, no setting and no hook, as when an installer writes the file afresh.
    pub fn wipes(&self, earlier: &Self) -> bool {
        let mut keys = earlier.document.root.iter().flat_map(Node::members).map(|member| &*member.key);
        keys.all(|key| key == "hooks" || self.document.get(key).is_none())
            && pair(&earlier.hooks, &self.hooks).became.iter().all(Option::is_none)
    }

    /// It is strict JSON and an object, or blank.
    pub fn is_editable(&self) -> bool {
        self.document.errors.is_empty() && self.document.root.as_ref().is_none_or(Node::is_object)
    }

    /// A lenient parse found all of it, and not only what stands before a fault.
    pub fn is_read_to_the_end(&self) -> bool {
        self.document.root.as_ref().is_some_and(Node::is_object) && parses_leniently(self.document.text())
    }

    /// The other hooks of a hook's group: those before it, nearest first, then those after.
    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = &Wired> {
        let group = |index: usize| (&self.hooks[index].event, self.places[index].map(|place| place.group));
        let in_group = move |other: &usize| group(*other) == group(index);
        let (earlier, later) = ((0..index).rev(), index + 1..self.hooks.len());
        earlier.take_while(in_group).chain(later.take_while(in_group)).map(|index| &self.hooks[index])
    }

    pub fn misplaced(&self) -> Vec<&Wired> {
        self.hooks
            .iter()
            .zip(&self.places)
            .filter(|(_, place)| place.is_none())
            .map(|(hook, _)| hook)
            .collect()
    }
}

/// The one setting beside `hooks` that counts as wiring.
pub const SWITCH: &str = "disableAllHooks";

pub fn wiring_differs(before: &Option<Content>, after: &Option<Content>) -> bool {
    let (before, after) = (Version::of(before), Version::of(after));
    let has_hooks = !before.hooks.is_empty() || !after.hooks.is_empty();
    before.hooks != after.hooks
        && pair(&before.hooks, &after.hooks).differences(&before.hooks, &after.hooks).next().is_some()
        || before.setting(SWITCH) != after.setting(SWITCH)
        || has_hooks && (before.void != after.void || before.misplaced() != after.misplaced())
}

/// One version of `hookman.json`. `None` if it is damaged.
pub fn sidecar_in(content: &Option<Content>) -> Option<Sidecar> {
    Sidecar::parse(Path::new(""), FileChange::bytes(content)).ok().map(|(sidecar, _)| sidecar)
}

pub fn disabled_in(sidecar: Sidecar) -> Vec<Wired> {
    sidecar.disabled.into_iter().map(|parked| parked.wired).collect()
}

pub fn disabled_differ(before: &Option<Content>, after: &Option<Content>) -> bool {
    let [before, after] = [before, after].map(|side| sidecar_in(side).map(disabled_in).unwrap_or_default());
    pair(&before, &after).differences(&before, &after).next().is_some()
}

/// For each old hook, the new one that it became.
pub struct Pairing {
    pub became: Vec<Option<usize>>,
    taken: Vec<bool>,
}

pub fn pair(old: &[Wired], new: &[Wired]) -> Pairing {
    let mut pairing = Pairing { became: vec![None; old.len()], taken: vec![false; new.len()] };
    pairing.by(old, new, |hook| hook);
    pairing.by(old, new, |hook| (&hook.event, hook.handler().summary()));
    pairing.by(old, new, |hook| (&hook.handler, &hook.group));
    pairing.by(old, new, |hook| (&hook.event, name_of(&hook.handler())));
    pairing
}

impl Pairing {
    /// Pairs off, in order, the hooks that are still single and have equal keys.
    fn by<'a, K: Hash + Eq>(&mut self, old: &'a [Wired], new: &'a [Wired], key: impl Fn(&'a Wired) -> K) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, hook) in new.iter().enumerate().filter(|(index, _)| !self.taken[*index]) {
            waiting.entry(key(hook)).or_default().push_back(index);
        }
        for (hook, became) in old.iter().zip(&mut self.became).filter(|(_, became)| became.is_none()) {
            *became = waiting
                .get_mut(&key(hook))
                .and_then(VecDeque::pop_front)
                .inspect(|&index| self.taken[index] = true);
        }
    }

    /// The old and new index of each hook that was removed, changed or added.
    pub fn differences<'a>(
        &'a self,
        old: &'a [Wired],
        new: &'a [Wired],
    ) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        let changed = self
            .became
            .iter()
            .enumerate()
            .filter(move |(index, became)| became.is_none_or(|became| new[became] != old[*index]));
        let added = (0..new.len()).filter(|&index| !self.taken[index]);
        changed.map(|(index, became)| (Some(index), *became)).chain(added.map(|index| (None, Some(index))))
    }
}
