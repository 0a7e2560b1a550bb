//! Undoes a change by its meaning, so that later edits survive.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use serde_json::Value;

use super::{
    Change, FileChange, Plan, Role, WiringEdit,
    delta::{SWITCH, Version, pair},
};
use crate::{
    error::{Error, Result},
    json::{self, Document},
    settings::{Scope, Target, Wired, Workspace, name_of},
    sys::{disk::Content, paths},
    text::shorten,
};

struct Undo<'a> {
    plan: &'a mut Plan,
    change: &'a Change,
    file: &'a FileChange,
    target: &'a Target,
    current: Option<Content>,
}

pub fn plan(workspace: &Arc<Workspace>, change: &Change, force: bool) -> Result<Plan> {
    // The change itself was allowed to write where it did, so its links need no second permission.
    let mut plan = Plan::new(true);
    plan.reverts = Some(change.record.number);
    for settings in &change.record.settings {
        let mut files: Vec<&FileChange> =
            change.files.iter().filter(|file| file.settings == *settings).collect();
        files.sort_by_key(|file| file.role as u8);
        let Some(scope) = files.first().map(|file| file.scope) else { continue };
        let ours =
            scope == Scope::User || workspace.settings_files().iter().any(|(_, file)| file == settings);
        let workspace = if ours {
            workspace.clone()
        } else {
            workspace.elsewhere(paths::folder(paths::folder(settings)), true)?
        };
        undo_scope(
            &mut plan,
            change,
            &files,
            &Target { workspace, scope, settings: settings.clone() },
            force,
        )?;
    }
    Ok(plan)
}

fn undo_scope(
    plan: &mut Plan,
    change: &Change,
    files: &[&FileChange],
    target: &Target,
    force: bool,
) -> Result<()> {
    let (mut created, mut exact): (Vec<PathBuf>, _) = (Vec::new(), true);
    for &file in files.iter().filter(|file| file.role != Role::Git) {
        if paths::real(&file.path) != file.real && !force {
            let message = format!(
                "{} leads somewhere else than when change {} was made",
                target.workspace.show(&file.path),
                change.record.number
            );
            return Err(Error::new(message).help("add --force to revert through the link as it is now"));
        }
        let current = plan.claim(target, &file.path, file.role)?.after.clone();
        exact &= current == file.after;
        let mut undo = Undo { plan, change, file, target, current };
        match file.role {
            _ if undo.current == file.before => {}
            Role::Settings => undo.settings()?,
            Role::Sidecar => undo.sidecar()?,
            _ if file.before.is_some() => undo.text()?,
            _ if FileChange::bytes(&undo.current) == FileChange::bytes(&file.after) => {
                created.push(file.path.clone())
            }
            _ => plan
                .note(format!("{} has been edited since, so it stays.", target.workspace.show(&file.path))),
        }
    }
    // After later changes, a helper that an earlier revert had to leave may now be free to go.
    for kept in if exact { plan.retire_exactly(target, &created) } else { plan.retire(target, &created) }? {
        exact = false;
        plan.note(format!("{} stays, because another hook uses it.", target.workspace.show(&kept)));
    }
    // A line that git needs for a file that stays must stay too.
    for &file in files.iter().filter(|file| file.role == Role::Git && (exact || file.after.is_none())) {
        if plan.read(&file.path)? == file.after {
            plan.put(target, &file.path, Role::Git, file.before.clone())?;
        }
    }
    Ok(())
}

impl Undo<'_> {
    fn put(&mut self, content: Option<Content>) -> Result<()> {
        self.plan.put(self.target, &self.file.path, self.file.role, content)
    }

    fn conflict(&self, what: &str, left: &str, now: &str) -> Error {
        let (number, file) = (self.change.record.number, self.target.workspace.show(&self.file.path));
        let indented = |text: &str| shorten(text.trim_end(), 600).replace('\n', "\n    ");
        let (left, now) = (indented(left), indented(now));
        Error::new(format!("cannot revert change {number}: {what} in {file} has changed since\n  change {number} left:\n    {left}\n  now it is:\n    {now}"))
            .help("nothing was changed; revert the later change first (`hookman log` lists them), or edit by hand")
    }

    fn hook_conflict(&self, left: &Wired, now: Option<&Wired>) -> Error {
        let show = |hook: &Wired| format!("{} {}", hook.event, hook.to_group());
        self.conflict(
            &format!("the hook {}", name_of(&left.handler())),
            &show(left),
            &now.map_or("removed or disabled".into(), show),
        )
    }

    /// The mode from before the change, unless it has been changed again since.
    fn mode(&self) -> u32 {
        let [before, after, current] = [&self.file.before, &self.file.after, &self.current]
            .map(|side| side.as_ref().map(|content| content.mode));
        if current == after { before } else { current }.or(current).unwrap_or(0o600)
    }

    /// A three-way merge by lines.
    fn text(&mut self) -> Result<()> {
        let (before, after, current) = (&self.file.before, &self.file.after, &self.current);
        let same = |a: &Option<Content>, b: &Option<Content>| {
            a.as_ref().map(|a| &a.bytes) == b.as_ref().map(|b| &b.bytes)
        };
        if same(current, after) || same(current, before) || same(before, after) {
            let content = if same(current, after) { before } else { current };
            return self.put(
                content.as_ref().map(|content| Content { bytes: content.bytes.clone(), mode: self.mode() }),
            );
        }
        let [Ok(wanted), Ok(base), Ok(now)] =
            [before, after, current].map(|side| std::str::from_utf8(FileChange::bytes(side)))
        else {
            return Err(self.conflict("the content", "(not UTF-8)", "(different)"));
        };
        let merge = similar::TextMerge::from_lines(base, now, wanted);
        if let Some(region) = merge.conflicts().next() {
            let lines = |text: &str, range: std::ops::Range<usize>| match text
                .split_inclusive('\n')
                .skip(range.start)
                .take(range.len())
                .collect::<String>()
            {
                lines if lines.is_empty() => "(nothing)".to_owned(),
                // A few lines of a settings file may be `env` values without their key, which could not be masked.
                _ if self.file.role == Role::Settings => {
                    format!("(lines {} to {}; `hookman diff` shows them)", range.start + 1, range.end)
                }
                lines => lines,
            };
            return Err(self.conflict(
                "the text",
                &lines(base, region.base_range()),
                &lines(now, region.ours_range()),
            ));
        }
        self.put(Some(Content::new(merge.to_string(), self.mode())))
    }

    fn sidecar(&mut self) -> Result<()> {
        let [wanted, base, now] = [&self.file.before, &self.file.after, &self.current]
            .map(|side| Document::parse(FileChange::bytes(side)));
        if self.current == self.file.after
            || [&wanted, &base, &now].iter().any(|document| !document.errors.is_empty())
        {
            return self.text();
        }
        let value = |document: &Document| document.root.as_ref().map(json::Node::to_value);
        match json::merge(value(&base).as_ref(), value(&wanted).as_ref(), value(&now).as_ref()) {
            Some(merged) => self.plan.write_sidecar(self.target, &now, merged.unwrap_or_default()),
            None => Err(self.conflict("a record", base.text(), now.text())),
        }
    }

    fn settings(&mut self) -> Result<()> {
        let outside = self.change.record.is_outside();
        let untouched = FileChange::bytes(&self.current) == FileChange::bytes(&self.file.after);
        if untouched && !outside {
            return self.text();
        }
        let [before, after, now] = [&self.file.before, &self.file.after, &self.current].map(Version::of);
        let keys = |version: &Version| {
            version
                .document
                .root
                .iter()
                .flat_map(json::Node::members)
                .map(|member| member.key.to_string())
                .collect::<Vec<_>>()
        };
        let mut changed = [keys(&before), keys(&after)].concat();
        changed.retain(|key| key != "hooks" && before.setting(key) != after.setting(key));
        // An outside edit may have changed permissions too, and those are not ours to take back.
        let only_wiring = changed.iter().all(|key| key == SWITCH) || self.file.after.is_none();
        let regular = [&before, &after, &now].iter().all(|version| {
            version.document.errors.is_empty()
                && version.document.root.as_ref().is_none_or(json::Node::is_object)
        }) && before.misplaced() == after.misplaced()
            && (before.void == after.void || before.hooks != after.hooks || !outside);
        if !regular || untouched && only_wiring {
            return self.text();
        }
        let mut edit = WiringEdit::of(self.plan.read_settings(self.target)?)?.restoring_vacancies()?;
        self.hooks(&mut edit, &before, &after, &now)?;
        for key in changed.iter().filter(|key| !outside || *key == SWITCH) {
            let [wanted, base, current] = [&before, &after, &now].map(|version| version.setting(key));
            let show = |value: &Option<Value>| serde_json::json!({ key: value }).to_string();
            let merged = json::merge(base.as_ref(), wanted.as_ref(), current.as_ref())
                .ok_or_else(|| self.conflict(&format!("`{key}`"), &show(&base), &show(&current)))?;
            edit.editor.set(std::slice::from_ref(key), merged.as_ref())?;
        }
        edit.save(self.plan)
    }

    fn hooks(&self, edit: &mut WiringEdit, before: &Version, after: &Version, now: &Version) -> Result<()> {
        let (done, since) = (pair(&before.hooks, &after.hooks), pair(&after.hooks, &now.hooks));
        let mut returned: HashMap<&Wired, usize> = HashMap::new();
        for (_, new) in since.differences(&after.hooks, &now.hooks) {
            new.into_iter().for_each(|index| *returned.entry(&now.hooks[index]).or_default() += 1);
        }
        let parked = self.plan.sidecar(self.target)?.disabled;
        let (mut edits, mut missing) = (Vec::new(), Vec::new());
        for (old, new) in done.differences(&before.hooks, &after.hooks) {
            let Some(new) = new else {
                let mut is_back = |old: &usize| {
                    returned
                        .get_mut(&before.hooks[*old])
                        .filter(|count| **count > 0)
                        .map(|count| *count -= 1)
                        .is_some()
                };
                missing.extend(old.filter(|old| !is_back(old)));
                continue;
            };
            let (left, current) = (
                &after.hooks[new],
                since.became[new].and_then(|index| Some((now.places[index]?, &now.hooks[index]))),
            );
            let conflict = || self.hook_conflict(left, current.map(|(_, hook)| hook));
            let wanted = match (old, current) {
                (None, None) if parked.iter().all(|parked| parked.wired != *left) => continue,
                (None, Some((_, hook))) if hook == left => None,
                (Some(old), Some((_, hook))) => {
                    Some(merge_hook(left, &before.hooks[old], hook).ok_or_else(conflict)?)
                }
                _ => return Err(conflict()),
            };
            edits.extend(current.map(|(place, hook)| (place, hook.clone(), wanted)));
        }
        edit.rewrite(edits)?;
        missing.into_iter().try_for_each(|index| put_back(edit, before, index))
    }
}

fn merge_hook(base: &Wired, wanted: &Wired, current: &Wired) -> Option<Wired> {
    let [base, wanted, current] = [base, wanted, current].map(|hook| serde_json::to_value(hook).ok());
    serde_json::from_value(json::merge(base.as_ref(), wanted.as_ref(), current.as_ref())??).ok()
}

/// Returns a removed hook to its old group if a neighbour is still there, and else to its old position.
fn put_back(edit: &mut WiringEdit, before: &Version, index: usize) -> Result<()> {
    let (hook, Some(place)) = (&before.hooks[index], before.places[index]) else { return Ok(()) };
    let in_group = |other: &usize| {
        before.hooks[*other].event == hook.event
            && before.places[*other].is_some_and(|other| other.group == place.group)
    };
    for sibling in
        (0..index).rev().take_while(in_group).chain((index + 1..before.hooks.len()).take_while(in_group))
    {
        if edit.join(hook, &before.hooks[sibling].handler, place.handler)? {
            return Ok(());
        }
    }
    edit.insert(hook, Some(place.group))
}
