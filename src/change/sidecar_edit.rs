use serde_json::{Map, Value, json};

use super::{
    FileChange, Plan, Role,
    settings_text::{new_mode, not_utf8},
};
use crate::{
    error::Result,
    json::{Document, Editor, Node},
    settings::{
        Target,
        sidecar::{Sidecar, VERSION},
    },
    sys::{disk::Content, platform},
};

fn records(sidecar: &Sidecar) -> Map<String, Value> {
    if let Value::Object(records) = json!(sidecar) { records } else { Map::new() }
}

/// The file's value, with just the keys replaced in which `before` and `after` differ.
fn with_changes(file: &Document, before: &Sidecar, after: &Sidecar) -> Value {
    let (before, after) = (records(before), records(after));
    let members = file.root.iter().flat_map(Node::members);
    let mut whole: Map<_, _> =
        members.map(|member| (member.key.to_string(), member.value.to_value())).collect();
    whole.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    whole.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
    whole.into()
}

impl Plan {
    pub fn sidecar(&self, target: &Target) -> Result<Sidecar> {
        let path = target.sidecar();
        Ok(Sidecar::parse(&path, FileChange::bytes(&self.read(&path)?))?.0)
    }

    /// Changes `hookman.json`. Keys that hookman does not know stay as they are.
    pub fn edit_sidecar<T>(
        &mut self,
        target: &Target,
        edit: impl FnOnce(&mut Sidecar) -> Result<T>,
    ) -> Result<T> {
        let path = target.sidecar();
        let (before, document) =
            Sidecar::parse(&path, FileChange::bytes(&self.claim(target, &path, Role::Sidecar)?.after))?;
        let mut after = before.clone();
        let result = edit(&mut after)?;
        if after != before {
            self.write_sidecar(target, &document, with_changes(&document, &before, &after))?;
        }
        Ok(result)
    }

    /// It exists only while it holds something, and is no more readable than its settings file.
    pub(super) fn write_sidecar(&mut self, target: &Target, old: &Document, value: Value) -> Result<()> {
        let path = target.sidecar();
        let Some(map) = value.as_object().filter(|map| map.keys().any(|key| key != "version")) else {
            return self.put(target, &path, Role::Sidecar, None);
        };
        if let Some(at) = old.lossy_at {
            return Err(not_utf8(target, &path, old, at));
        }
        let mut editor = Editor::new(old)?;
        if old.root.is_none() {
            editor.set(&["version".into()], Some(map.get("version").unwrap_or(&VERSION.into())))?;
        }
        let mut value = value.clone();
        if let Some(version) = editor.value().get("version") {
            value["version"] = version.clone();
        }
        editor.set(&[], Some(&value))?;
        let settings_mode =
            self.read(&target.settings)?.map_or(new_mode(target.scope), |settings| settings.mode | 0o600);
        let mode = self.read(&path)?.map_or(0o666 & !platform::umask(), |old| old.mode) & settings_mode;
        self.put(target, &path, Role::Sidecar, Some(Content::new(old.encode(editor.finish()?.text()), mode)))
    }
}
