//! Undoes a change to a settings file hook by hook, whatever has been reordered or reformatted since.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::Undo;
use crate::{
    change::{
        WiringEdit,
        delta::{SWITCH, Version, pair, wiring_differs},
        wiring_edit::{handler_at, handler_path},
    },
    error::Result,
    json::{self, Editor},
    protocol::wiring::{Dialect, Wiring},
    settings::Wired,
    text::listed_code,
};

impl Undo<'_> {
    pub(super) fn settings(&mut self) -> Result<()> {
        let outside = self.change.record.is_outside();
        if self.is_untouched() && !outside {
            return self.text();
        }
        let [before, after, now] = [&self.file.before, &self.file.after, &self.current].map(Version::of);
        let changed = before.settings_that_differ(&after);
        // An outside edit may have changed permissions too. Those are not ours to take back, unless it wiped them.
        let is_wipe = after.wipes(&before);
        let (undone, kept): (Vec<String>, Vec<String>) = changed
            .into_iter()
            .partition(|key| !outside || key == SWITCH || is_wipe && before.document.get(key).is_some());
        if self.is_untouched() && kept.is_empty() {
            return self.text();
        }
        let is_regular = [&before, &after, &now].iter().all(|version| version.is_editable())
            && before.misplaced() == after.misplaced()
            && (before.void == after.void || before.hooks != after.hooks || !outside);
        if !is_regular {
            let can_repair = outside && before.is_editable() && !before.void && self.file.before.is_some();
            return match can_repair && !wiring_differs(&self.file.after, &self.current) {
                true => self.repair(&before, &now),
                false => self.text(),
            };
        }
        let mut edit = WiringEdit::of(self.plan.read_settings(self.target)?)?.restoring_vacancies()?;
        self.hooks(&mut edit, &before, &after, &now)?;
        for key in &undone {
            let [wanted, base, current] = [&before, &after, &now].map(|version| version.setting(key));
            let show = |value: &Option<Value>| json!({ key: value }).to_string();
            let merged = json::merge(base.as_ref(), wanted.as_ref(), current.as_ref())
                .ok_or_else(|| self.conflict(&format!("`{key}`"), &show(&base), &show(&current)))?;
            edit.editor.set(std::slice::from_ref(key), merged.as_ref())?;
        }
        if !kept.is_empty() {
            let keys = listed_code(&kept, "and");
            self.plan.note(format!("That edit also changed {keys}. Only its changes to hooks are undone."));
        }
        let stays_deleted = self.current.is_none() && *edit.editor.value() == json!({});
        if stays_deleted { Ok(()) } else { edit.save(self.plan) }
    }

    /// After a hand edit that broke the file: its last good text, with each other setting that was changed and
    /// that can still be read and loaded.
    fn repair(&mut self, good: &Version, broken: &Version) -> Result<()> {
        let mut document = good.document.clone();
        let is_readable = broken.is_read_to_the_end();
        let mut dropped = Vec::new();
        for key in good.settings_that_differ(broken).into_iter().filter(|key| is_readable && key != SWITCH) {
            let mut editor = Editor::new(&document)?;
            editor.set(std::slice::from_ref(&key), broken.setting(&key).as_ref())?;
            let candidate = editor.finish()?;
            match Wiring::read(&candidate, Dialect::Settings).faults.iter().any(|fault| fault.voids) {
                true => dropped.push(key),
                false => document = candidate,
            }
        }
        let shown = self.target.workspace.show(&self.file.path);
        if !is_readable {
            self.plan.note(format!(
                "{shown} could not be read to its end, so all of it goes back, other settings included."
            ));
        }
        for key in dropped {
            self.plan
                .note(format!("`{key}` goes back too: Claude Code would ignore {shown} with its new value."));
        }
        self.plan.write_settings(self.target, &good.document, document.text())
    }

    fn hooks(&self, edit: &mut WiringEdit, before: &Version, after: &Version, now: &Version) -> Result<()> {
        let (done, since) = (pair(&before.hooks, &after.hooks), pair(&after.hooks, &now.hooks));
        let mut returned: HashMap<&Wired, usize> = HashMap::new();
        for index in since.differences(&after.hooks, &now.hooks).filter_map(|(_, new)| new) {
            *returned.entry(&now.hooks[index]).or_default() += 1;
        }
        let disabled = self.plan.sidecar(self.target)?.disabled;
        let disabled: HashSet<&Wired> = disabled.iter().map(|parked| &parked.wired).collect();
        let (mut edits, mut missing) = (Vec::new(), Vec::new());
        for (old, new) in done.differences(&before.hooks, &after.hooks) {
            let Some(new) = new else {
                match old.and_then(|old| returned.get_mut(&before.hooks[old])).filter(|count| **count > 0) {
                    Some(count) => *count -= 1,
                    None => missing.extend(old),
                }
                continue;
            };
            let left = &after.hooks[new];
            let current = since.became[new].and_then(|index| Some((now.places[index]?, &now.hooks[index])));
            let gone = if disabled.contains(left) { "disabled" } else { "removed" };
            let conflict = || self.hook_conflict(left, current.map(|(_, hook)| hook), gone);
            let wanted = match (old, current) {
                (None, None) if !disabled.contains(left) => continue,
                (None, Some((_, hook))) if hook == left => None,
                (Some(old), Some((_, hook))) => {
                    Some(merge_hook(left, &before.hooks[old], hook).ok_or_else(conflict)?)
                }
                _ => return Err(conflict()),
            };
            edits.extend(current.map(|(place, hook)| (place, hook.clone(), wanted)));
        }
        edit.rewrite(edits)?;
        put_back(edit, before, now, &missing)
    }
}

fn merge_hook(base: &Wired, wanted: &Wired, current: &Wired) -> Option<Wired> {
    let [base, wanted, current] = [base, wanted, current].map(|hook| serde_json::to_value(hook).ok());
    serde_json::from_value(json::merge(base.as_ref(), wanted.as_ref(), current.as_ref())??).ok()
}

/// Returns each removed hook to its old group if a neighbour is there, and else to its old position.
fn put_back(edit: &mut WiringEdit, before: &Version, now: &Version, missing: &[usize]) -> Result<()> {
    let mut present: HashSet<&Wired> = now.hooks.iter().collect();
    let text = before.document.text();
    for &index in missing {
        let hook = &before.hooks[index];
        let Some(place) = before.places[index] else { continue };
        let Some(original) = handler_at(&before.document, &hook.event, place) else { continue };
        let joined = match before.neighbours(index).find(|neighbour| present.contains(neighbour)) {
            Some(neighbour) => edit.join(hook, &neighbour.handler, place)?,
            None => None,
        };
        match joined {
            Some(place) => edit.editor.respell(&handler_path(&hook.event, place), original, text)?,
            None => edit.insert_copy(hook, Some(place.group), original, text)?,
        }
        present.insert(hook);
    }
    Ok(())
}
