//! Which of a target's hooks stands for each hook of the source, so that nothing is wired twice.

use std::{
    cell::LazyCell,
    collections::{HashMap, VecDeque},
    path::Path,
    sync::Arc,
};

use super::{
    cargo::{Cargo, Parcel},
    ledger::{self, file_hash, fingerprint},
};
use crate::{
    protocol::matcher::Matcher,
    settings::{Hook, Source, companions::SCRIPT_LIMIT, sidecar::Synced},
    sys::{disk::Disk, paths},
};

/// A hook of the target.
pub struct Resident<'t> {
    pub hook: &'t Hook,
    pub key: String,
    /// A sync wrote it, and nobody has changed it.
    pub as_synced: bool,
    /// The source has a hook with its key.
    pub in_source: bool,
}

#[derive(Clone, Copy)]
pub enum Counterpart<'t> {
    /// It runs the same file, if any.
    Here(&'t Resident<'t>),
    /// It runs a copy of the script that someone put in another place.
    Elsewhere(&'t Resident<'t>),
}

pub struct Pairing<'t> {
    /// One for each parcel.
    pub counterparts: Vec<Option<Counterpart<'t>>>,
    /// The target's hooks that stand for none of them.
    pub unpaired: Vec<&'t Resident<'t>>,
}

impl<'t> Resident<'t> {
    pub fn new(hook: &'t Hook, cargo: &Cargo, record: &Synced) -> Self {
        let wired = hook.wired();
        let key = ledger::key(&wired);
        let as_synced = record.hooks.get(&key).is_some_and(|recorded| *recorded == fingerprint(&wired));
        Self { hook, as_synced, in_source: cargo.keys.contains(&key), key }
    }

    /// A sync put it there, and the source has dropped or changed it since.
    pub fn is_stale(&self) -> bool {
        self.as_synced && !self.in_source
    }
}

/// Some occurrence would fire both.
fn overlap(one: &Hook, other: &Hook) -> bool {
    let Some(event) = one.event.filter(|_| !one.has_matcher_of(other)) else { return true };
    let (one, other) = (Matcher::new(event, one.matcher()), Matcher::new(event, other.matcher()));
    let reaches = |from: &Matcher, to: &Matcher| {
        let examples = from.examples(event).unwrap_or_default();
        examples.iter().any(|value| to.matches(event, value).unwrap_or_default())
    };
    reaches(&one, &other) || reaches(&other, &one)
}

fn action(hook: &Hook) -> Option<String> {
    Some(hook.action())
}

fn script(hook: &Hook) -> Option<String> {
    Some(hook.script()?.to_string_lossy().into_owned())
}

/// Like `action`, with something else in the place of the script's path.
fn call_by(hook: &Hook, mark: impl Fn(&Path) -> Option<String>) -> Option<String> {
    let (script, arguments) = hook.command().sole_call()?;
    Some(format!("{}\0{arguments}\0{}", mark(script)?, hook.handler.condition().unwrap_or_default()))
}

fn call_by_name(hook: &Hook) -> Option<String> {
    call_by(hook, |script| script.is_file().then(|| paths::file_name(script).to_owned()))
}

fn call_by_text(hook: &Hook) -> Option<String> {
    call_by(hook, |script| Some(file_hash(&Disk::default().head(script, SCRIPT_LIMIT)?.bytes)))
}

impl<'t> Pairing<'t> {
    /// The surest signs come first, so that a loose fit never takes another hook's exact one.
    pub fn of(
        parcels: &[Parcel],
        residents: &'t [Resident<'t>],
        settings: &Arc<Source>,
        record: &Synced,
    ) -> Self {
        let mut pairing =
            Self { counterparts: vec![None; parcels.len()], unpaired: residents.iter().collect() };
        // A live hook wins over a disabled twin.
        pairing.unpaired.sort_by_key(|resident| resident.hook.parked_in.is_some());
        let incoming: Vec<_> =
            parcels.iter().map(|parcel| LazyCell::new(|| Hook::proposed(settings, &parcel.wired))).collect();
        let by_identity = |hook: &Hook| Some(format!("{:?}{}", hook.matcher(), hook.handler.identity()));
        let was_synced = |index: usize| record.hooks.contains_key(&parcels[index].key);
        let here = |index: usize| &*incoming[index];

        pairing.pair(here, by_identity, Counterpart::Here, |_, _| true);
        // Another spelling.
        pairing.pair(here, action, Counterpart::Here, |index, own| own.hook.has_matcher_of(here(index)));
        // The source has changed the matcher, or else the parameters.
        pairing.pair(here, action, Counterpart::Here, |_, own| own.is_stale());
        pairing.pair(here, script, Counterpart::Here, |_, own| own.is_stale());

        // From here on, only hooks that were written or edited in the target.
        let (by_hand, others) = pairing.unpaired.iter().partition(|own| !own.in_source && !own.as_synced);
        pairing.unpaired = by_hand;
        pairing.pair(here, action, Counterpart::Here, |index, own| {
            was_synced(index) || overlap(own.hook, here(index))
        });
        pairing.pair(here, script, Counterpart::Here, |index, _| was_synced(index));
        let original = |index: usize| parcels[index].hook;
        for key in [call_by_name, call_by_text] {
            pairing
                .pair(original, key, Counterpart::Elsewhere, |index, own| overlap(own.hook, original(index)));
        }
        pairing.unpaired.extend::<Vec<_>>(others);
        pairing
    }

    /// Gives each parcel that has no counterpart yet the first free hook of its event and key that `fits`.
    fn pair<'p>(
        &mut self,
        incoming: impl Fn(usize) -> &'p Hook,
        key: fn(&Hook) -> Option<String>,
        kind: fn(&'t Resident<'t>) -> Counterpart<'t>,
        fits: impl Fn(usize, &Resident) -> bool,
    ) {
        if self.unpaired.is_empty() || self.counterparts.iter().all(Option::is_some) {
            return;
        }
        let key = |hook: &Hook| Some((hook.event_name.clone(), key(hook)?));
        let mut free: Vec<_> = self.unpaired.drain(..).map(Some).collect();
        let mut by_key: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (position, resident) in free.iter().flatten().enumerate() {
            if let Some(key) = key(resident.hook) {
                by_key.entry(key).or_default().push_back(position);
            }
        }
        for (index, counterpart) in
            self.counterparts.iter_mut().enumerate().filter(|(_, found)| found.is_none())
        {
            let Some(alike) = key(incoming(index)).and_then(|key| by_key.get_mut(&key)) else { continue };
            let found = alike.iter().position(|&position| free[position].is_some_and(|own| fits(index, own)));
            *counterpart = found.and_then(|at| free[alike.remove(at)?].take()).map(kind);
        }
        self.unpaired = free.into_iter().flatten().collect();
    }
}
