//! Which of a target's hooks stands for each hook of the source, so that nothing is wired twice.

use std::collections::{HashMap, VecDeque};

use super::{
    cargo::{Cargo, Parcel},
    ledger::{self, fingerprint},
    likeness::{Likeness, Scripts, Sign},
};
use crate::{
    protocol::matcher::{self, Matcher},
    settings::{Hook, sidecar::Synced},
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

    /// It was written or edited in the target.
    fn is_by_hand(&self) -> bool {
        !self.as_synced && !self.in_source
    }
}

fn has_same_matcher(parcel: &Parcel, own: &Resident) -> bool {
    own.hook
        .event
        .is_some_and(|event| matcher::equivalent(event, parcel.matcher.as_deref(), own.hook.matcher()))
}

/// Some occurrence would fire both.
fn overlap(parcel: &Parcel, own: &Resident) -> bool {
    let Some(event) = own.hook.event.filter(|_| !has_same_matcher(parcel, own)) else { return true };
    let (one, other) =
        (Matcher::new(event, parcel.matcher.as_deref()), Matcher::new(event, own.hook.matcher()));
    let reaches = |from: &Matcher, to: &Matcher| {
        let examples = from.examples(event).unwrap_or_default();
        examples.iter().any(|value| to.matches(event, value).unwrap_or_default())
    };
    reaches(&one, &other) || reaches(&other, &one)
}

/// One way to pair the hooks that have no exact twin.
struct Pass<'t, 'f> {
    sign: fn(&Likeness) -> Option<Sign>,
    among: fn(&Resident<'t>) -> bool,
    wants: &'f dyn Fn(&Parcel) -> bool,
    fits: &'f dyn Fn(&Parcel, &Resident) -> bool,
    kind: fn(&'t Resident<'t>) -> Counterpart<'t>,
}

impl<'t> Pairing<'t> {
    /// The surest signs come first, so that a loose fit never takes another hook's exact one.
    pub fn of(parcels: &[Parcel], residents: &'t [Resident<'t>], record: &Synced) -> Self {
        let mut pairing = Self::exact(parcels, residents);
        if pairing.counterparts.iter().all(Option::is_some) {
            return pairing;
        }
        let was_synced = |parcel: &Parcel| record.hooks.contains_key(&parcel.key);
        let same_action = Pass {
            sign: |it| it.action,
            among: |_| true,
            wants: &|_| true,
            fits: &|_, _| true,
            kind: Counterpart::Here,
        };
        let same_script = Pass { sign: |it| it.script, ..same_action };
        let by_hand = Pass { among: Resident::is_by_hand, fits: &overlap, ..same_action };
        let passes = [
            // Another spelling.
            Pass { fits: &has_same_matcher, ..same_action },
            // The source has changed the matcher, or else the parameters.
            Pass { among: Resident::is_stale, ..same_action },
            Pass { among: Resident::is_stale, ..same_script },
            // The target has changed them.
            Pass { among: Resident::is_by_hand, wants: &was_synced, ..same_action },
            Pass { among: Resident::is_by_hand, wants: &was_synced, ..same_script },
            // Someone has made a copy.
            Pass { ..by_hand },
            Pass { sign: |it| it.file_name, kind: Counterpart::Elsewhere, ..by_hand },
            Pass { sign: |it| it.file_text, kind: Counterpart::Elsewhere, ..by_hand },
        ];
        let mut scripts = Scripts::default();
        let likenesses: Vec<_> =
            pairing.unpaired.iter().map(|own| Likeness::of(own.hook, &mut scripts)).collect();
        let mut free: Vec<_> = pairing.unpaired.drain(..).map(Some).collect();
        passes.iter().for_each(|pass| pairing.pair(pass, parcels, &mut free, &likenesses));
        pairing.unpaired = free.into_iter().flatten().collect();
        pairing
    }

    fn exact(parcels: &[Parcel], residents: &'t [Resident<'t>]) -> Self {
        let indexes: HashMap<&String, usize> = parcels.iter().map(|parcel| &parcel.key).zip(0..).collect();
        let mut pairing = Self { counterparts: vec![None; parcels.len()], unpaired: Vec::new() };
        // Live hooks come first in a view, and so win over a disabled twin.
        for own in residents {
            match indexes.get(&own.key).map(|&index| &mut pairing.counterparts[index]) {
                Some(vacant @ None) => *vacant = Some(Counterpart::Here(own)),
                _ => pairing.unpaired.push(own),
            }
        }
        pairing
    }

    /// Gives each parcel that has no counterpart yet the first of the `free` hooks that fits.
    fn pair(
        &mut self,
        pass: &Pass<'t, '_>,
        parcels: &[Parcel],
        free: &mut [Option<&'t Resident<'t>>],
        likenesses: &[Likeness],
    ) {
        let mut by_sign: HashMap<Sign, VecDeque<usize>> = HashMap::new();
        for (position, (own, likeness)) in free.iter().zip(likenesses).enumerate() {
            if let Some(sign) = (pass.sign)(likeness).filter(|_| own.is_some_and(pass.among)) {
                by_sign.entry(sign).or_default().push_back(position);
            }
        }
        for (parcel, counterpart) in parcels.iter().zip(&mut self.counterparts) {
            let sign =
                (pass.sign)(&parcel.likeness).filter(|_| counterpart.is_none() && (pass.wants)(parcel));
            let Some(alike) = sign.and_then(|sign| by_sign.get_mut(&sign)) else { continue };
            let found =
                alike.iter().position(|&position| free[position].is_some_and(|own| (pass.fits)(parcel, own)));
            *counterpart = found.and_then(|at| free[alike.remove(at)?].take()).map(pass.kind);
        }
    }
}
