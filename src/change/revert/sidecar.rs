//! Undoes a change to `hookman.json` record by record.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Undo;
use crate::{
    change::{FileChange, Role, delta::Version},
    error::Result,
    json::{self, Document},
    settings::{
        Wired,
        sidecar::{Parked, Sidecar},
    },
};

/// Everything but the disabled hooks.
fn other_records(document: &Document) -> Option<Value> {
    let members = document.root.as_ref()?.members().filter(|member| &*member.key != "disabled");
    Some(members.map(|member| (&*member.key, member.value.to_value())).collect())
}

impl Undo<'_> {
    pub(super) fn sidecar(&mut self) -> Result<()> {
        let parse = |side| Sidecar::parse(&self.file.path, FileChange::bytes(side));
        // What else an outside edit changed, such as `scripts_dir`, is not ours to take back.
        let keeps_rest = self.change.record.is_outside()
            && self.file.after.is_some()
            && matches!((parse(&self.file.before), parse(&self.file.after)), (Ok(before), Ok(after))
                if other_records(&before.1) != other_records(&after.1));
        if self.current == self.file.after && !keeps_rest {
            return self.text();
        }
        let (wanted, base, now) =
            (parse(&self.file.before)?, parse(&self.file.after)?, parse(&self.current)?);
        let disabled = self.merge_disabled(&base.0.disabled, &wanted.0.disabled, &now.0.disabled)?;
        let [wanted_rest, base_rest, rest] =
            [if keeps_rest { &base.1 } else { &wanted.1 }, &base.1, &now.1].map(other_records);
        let merged = json::merge(base_rest.as_ref(), wanted_rest.as_ref(), rest.as_ref())
            .ok_or_else(|| self.conflict("a record", base.1.text(), now.1.text()))?;
        let mut merged = merged.filter(Value::is_object).unwrap_or_else(|| serde_json::json!({}));
        if !disabled.is_empty() {
            merged["disabled"] = serde_json::json!(disabled);
        }
        self.plan.write_sidecar(self.target, &now.1, merged)
    }

    /// Records are compared by their hooks alone, since enabling one hook rewrites the layouts of others.
    fn merge_disabled(&self, base: &[Parked], wanted: &[Parked], now: &[Parked]) -> Result<Vec<Parked>> {
        let mut surplus: HashMap<&Wired, isize> = HashMap::new();
        base.iter().for_each(|parked| *surplus.entry(&parked.wired).or_default() += 1);
        wanted.iter().for_each(|parked| *surplus.entry(&parked.wired).or_default() -= 1);
        // Each record that is dropped or added settles one of the difference.
        let mut settles = |parked: &Parked, sign: isize| {
            let count = surplus.get_mut(&parked.wired).filter(|count| count.signum() == sign);
            count.map(|count| *count -= sign).is_some()
        };
        let mut merged: Vec<Parked> = now.iter().filter(|parked| !settles(parked, 1)).cloned().collect();
        // One that has been disabled again since is not added twice.
        let mut again: HashMap<&Wired, isize> = HashMap::new();
        now.iter().for_each(|parked| *again.entry(&parked.wired).or_default() += 1);
        base.iter().for_each(|parked| *again.entry(&parked.wired).or_default() -= 1);
        for parked in wanted.iter().filter(|parked| settles(parked, -1)) {
            match again.get_mut(&parked.wired).filter(|count| **count > 0) {
                Some(count) => *count -= 1,
                None => merged.push(parked.clone()),
            }
        }
        let lost: Vec<&Wired> =
            base.iter().map(|parked| &parked.wired).filter(|hook| surplus[hook] > 0).collect();
        self.require_enabled(&lost, now).map(|()| merged)
    }

    /// A record that the change made may be gone only if its hook is back where the change took it from.
    fn require_enabled(&self, lost: &[&Wired], now: &[Parked]) -> Result<()> {
        let Some(first) = lost.first() else { return Ok(()) };
        let is_settings =
            |file: &FileChange| file.role == Role::Settings && file.settings == self.file.settings;
        let mut unexplained = Some(first);
        if self.change.files.iter().any(is_settings) {
            let live = Version::of(&self.plan.original(&self.file.settings)?);
            let live: HashSet<&Wired> = live.hooks.iter().collect();
            unexplained = lost.iter().find(|hook| !live.contains(**hook));
        }
        let Some(left) = unexplained else { return Ok(()) };
        let is_successor =
            |hook: &&Wired| hook.event == left.event && hook.handler().summary() == left.handler().summary();
        let successor = now.iter().map(|parked| &parked.wired).find(is_successor);
        Err(self.hook_conflict(left, successor, "edited, enabled or removed"))
    }
}
