//! A change in words.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
};

use serde_json::{Map, Value};

use super::{
    FileChange, Role,
    delta::{SWITCH, Version, disabled_in, pair, sidecar_in},
};
use crate::{
    settings::{Wired, name_of},
    sys::paths,
    text::shorten,
};

fn title(hook: &Wired) -> String {
    format!("{} on {}", name_of(&hook.handler()), hook.event)
}

/// Those of the group and the handler, and the event.
fn fields(hook: &Wired) -> Map<String, Value> {
    let mut fields = hook.group.clone();
    fields.extend(hook.handler.as_object().cloned().unwrap_or_default());
    fields.insert("event".into(), hook.event.as_str().into());
    fields
}

fn field_changes(hook: &Wired, old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<String> {
    let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    let line = |key: &String| {
        let show =
            |value: Option<&Value>| value.map_or("none".into(), |value| shorten(&value.to_string(), 60));
        let (from, to) = (show(old.get(key)), show(new.get(key)));
        // Long values may differ only in the part that is cut off.
        match matches!(key.as_str(), "headers" | "env") || from == to {
            true => format!("{key} changed: {}", title(hook)),
            false => format!("{key} changed: {}, from {from} to {to}", title(hook)),
        }
    };
    keys.filter(|key| old.get(*key) != new.get(*key)).map(line).collect()
}

/// The hooks that `hookman.json` holds on either side of a change, less those that a line has told of.
#[derive(Default)]
struct Disabled {
    before: Vec<Wired>,
    after: Vec<Wired>,
}

impl Disabled {
    fn lines(&self) -> Vec<String> {
        let Self { before, after } = self;
        let line = |indexes| match indexes {
            (Some(old), None) => Some(format!("disabled hook removed: {}", title(&before[old]))),
            (None, Some(new)) => Some(format!("disabled hook added: {}", title(&after[new]))),
            (_, new) => new.map(|new: usize| format!("disabled hook changed: {}", title(&after[new]))),
        };
        pair(before, after).differences(before, after).filter_map(line).collect()
    }
}

fn of_settings(file: &FileChange, disabled: &mut Disabled) -> Vec<String> {
    let (before, after) = (Version::of(&file.before), Version::of(&file.after));
    let was_parked: HashSet<Wired> = disabled.before.iter().cloned().collect();
    let is_parked: HashSet<Wired> = disabled.after.iter().cloned().collect();
    let mut toggled = HashSet::new();
    let mut lines = Vec::new();
    if before.void != after.void {
        let effect =
            if after.void { "broken: Claude Code now ignores" } else { "repaired: Claude Code now loads" };
        lines.push(format!("file {effect} {}", paths::file_name(&file.path)));
    }
    if before.setting(SWITCH) != after.setting(SWITCH) {
        lines.push(format!(
            "{SWITCH} changed to {}",
            after.setting(SWITCH).map_or("none".into(), |value| value.to_string())
        ));
    }
    // Nothing can be said of the hooks in text that cannot be parsed.
    if [&before, &after].iter().any(|version| version.void && !version.is_read_to_the_end()) {
        return lines;
    }
    for (old, new) in pair(&before.hooks, &after.hooks).differences(&before.hooks, &after.hooks) {
        match (old.map(|index| &before.hooks[index]), new.map(|index| &after.hooks[index])) {
            (Some(old), Some(new)) => {
                lines.extend(field_changes(new, &fields(old), &fields(new)));
            }
            (Some(old), None) if is_parked.contains(old) => {
                toggled.insert(old);
                lines.push(format!("hook disabled: {}", title(old)))
            }
            (Some(old), None) => lines.push(format!("hook removed: {}", title(old))),
            (None, Some(new)) if was_parked.contains(new) => {
                toggled.insert(new);
                lines.push(format!("hook enabled: {}", title(new)))
            }
            (None, Some(new)) => lines.push(format!("hook added: {}", title(new))),
            (None, None) => {}
        }
    }
    disabled.before.retain(|hook| !toggled.contains(hook));
    disabled.after.retain(|hook| !toggled.contains(hook));
    lines
}

/// The hooks of `hookman.json`, and what else changed in it. Nothing can be said of those in a damaged file.
fn of_sidecar(file: &FileChange, is_alone: bool) -> (Disabled, Option<String>) {
    let name = paths::file_name(&file.path);
    match (sidecar_in(&file.before), sidecar_in(&file.after)) {
        (Some(before), Some(after)) => {
            let line =
                (is_alone && before.descriptions != after.descriptions).then(|| "description changed".into());
            (Disabled { before: disabled_in(before), after: disabled_in(after) }, line)
        }
        (None, Some(_)) => (Disabled::default(), Some(format!("file repaired: {name}"))),
        (_, None) => (Disabled::default(), Some(format!("file broken: {name}"))),
    }
}

/// The lines for one settings file and its `hookman.json`, of which a change may hold either or both.
fn of_wiring(settings: Option<&FileChange>, sidecar: Option<&FileChange>) -> Vec<String> {
    let (mut disabled, last) = sidecar.map(|file| of_sidecar(file, settings.is_none())).unwrap_or_default();
    let mut lines = settings.map(|file| of_settings(file, &mut disabled)).unwrap_or_default();
    lines.extend(disabled.lines());
    lines.extend(last);
    lines
}

fn of_script(file: &FileChange) -> String {
    let verb = match (&file.before, &file.after) {
        (None, _) => "added",
        (_, None) => "deleted",
        (Some(before), Some(after)) if before.bytes != after.bytes => "edited",
        (Some(before), Some(after)) => match (before.is_executable(), after.is_executable()) {
            (false, true) => "made executable",
            (true, false) => "no longer executable",
            _ => "mode changed",
        },
    };
    format!("script {verb}: {}", paths::file_name(&file.path))
}

/// One line for each hook and script that the files change.
pub fn lines(files: &[&FileChange]) -> Vec<String> {
    let of_role = |role| files.iter().copied().filter(move |file| file.role == role);
    let mut sidecars: BTreeMap<&Path, &FileChange> =
        of_role(Role::Sidecar).map(|file| (file.settings.as_path(), file)).collect();
    let mut lines: Vec<String> = of_role(Role::Settings)
        .flat_map(|file| of_wiring(Some(file), sidecars.remove(file.settings.as_path())))
        .collect();
    lines.extend(sidecars.into_values().flat_map(|file| of_wiring(None, Some(file))));
    lines.extend(of_role(Role::Script).map(of_script));
    lines
}

/// What stands in the log for an edit made outside hookman.
pub(super) fn headline(files: &[FileChange]) -> String {
    match &lines(&files.iter().collect::<Vec<_>>())[..] {
        [] => "edited outside hookman".into(),
        [only] => format!("edited outside hookman ({only})"),
        [first, rest @ ..] => format!("edited outside hookman ({first}, and {} more)", rest.len()),
    }
}
