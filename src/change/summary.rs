//! A change in words.

use std::{collections::HashSet, path::Path};

use serde_json::{Map, Value};

use super::{
    FileChange, Role,
    delta::{SWITCH, Version, pair},
};
use crate::{
    settings::{Wired, name_of, sidecar::Sidecar},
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
        match key.as_str() {
            "headers" | "env" => format!("{key} changed: {}", title(hook)),
            _ => format!(
                "{key} changed: {}, from {} to {}",
                title(hook),
                show(old.get(key)),
                show(new.get(key))
            ),
        }
    };
    keys.filter(|key| old.get(*key) != new.get(*key)).map(line).collect()
}

/// The hooks that `hookman.json` holds on one side of the change.
fn parked(files: &[&FileChange], settings: &Path, side: fn(&FileChange) -> &[u8]) -> HashSet<Wired> {
    let sidecars = files.iter().filter(|file| file.role == Role::Sidecar && file.settings == settings);
    sidecars
        .filter_map(|file| Sidecar::parse(&file.path, side(file)).ok())
        .flat_map(|(sidecar, _)| sidecar.disabled)
        .map(|parked| parked.wired)
        .collect()
}

fn of_settings(file: &FileChange, all: &[&FileChange]) -> Vec<String> {
    let (before, after) = (Version::of(&file.before), Version::of(&file.after));
    let was_parked = parked(all, &file.settings, |file| FileChange::bytes(&file.before));
    let is_parked = parked(all, &file.settings, |file| FileChange::bytes(&file.after));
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
                lines.push(format!("hook disabled: {}", title(old)))
            }
            (Some(old), None) => lines.push(format!("hook removed: {}", title(old))),
            (None, Some(new)) if was_parked.contains(new) => {
                lines.push(format!("hook enabled: {}", title(new)))
            }
            (None, Some(new)) => lines.push(format!("hook added: {}", title(new))),
            (None, None) => {}
        }
    }
    lines
}

/// What changed in `hookman.json` alone, which no line about the settings file tells.
fn of_sidecar(file: &FileChange) -> Vec<String> {
    let parse = |side| Sidecar::parse(&file.path, FileChange::bytes(side)).unwrap_or_default().0;
    let (before, after) = (parse(&file.before), parse(&file.after));
    let hooks =
        |sidecar: &Sidecar| sidecar.disabled.iter().map(|parked| parked.wired.clone()).collect::<Vec<_>>();
    let (old, new) = (hooks(&before), hooks(&after));
    let line = |indexes| match indexes {
        (_, None) => None,
        (None, Some(index)) => Some(format!("disabled hook added: {}", title(&new[index]))),
        (Some(_), Some(index)) => Some(format!("disabled hook changed: {}", title(&new[index]))),
    };
    let pairing = pair(&old, &new);
    let removed = old.iter().zip(&pairing.became).filter(|(_, became)| became.is_none());
    let mut lines: Vec<String> =
        removed.map(|(hook, _)| format!("disabled hook removed: {}", title(hook))).collect();
    lines.extend(pairing.differences(&old, &new).filter_map(line));
    lines.extend((before.descriptions != after.descriptions).then(|| "description changed".to_owned()));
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
    let of_role = |role| files.iter().filter(move |file| file.role == role);
    let is_alone =
        |sidecar: &&&FileChange| of_role(Role::Settings).all(|file| file.settings != sidecar.settings);
    of_role(Role::Settings)
        .flat_map(|file| of_settings(file, files))
        .chain(of_role(Role::Sidecar).filter(is_alone).flat_map(|file| of_sidecar(file)))
        .chain(of_role(Role::Script).map(|file| of_script(file)))
        .collect()
}

/// What stands in the log for an edit made outside hookman.
pub(super) fn headline(files: &[FileChange]) -> String {
    match &lines(&files.iter().collect::<Vec<_>>())[..] {
        [] => "edited outside hookman".into(),
        [only] => format!("edited outside hookman ({only})"),
        [first, rest @ ..] => format!("edited outside hookman ({first}, and {} more)", rest.len()),
    }
}
