use serde_json::{Value, json};

use super::{
    FileChange, Plan, Role,
    settings_text::{new_mode, not_utf8},
};
use crate::{
    error::{Error, Result},
    json::{Document, Editor},
    settings::{
        Target,
        sidecar::{Sidecar, VERSION},
    },
    sys::{disk::Content, platform},
};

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
            let to_value =
                |sidecar| serde_json::to_value(sidecar).map_err(|error| Error::new(error.to_string()));
            let (before, after) = (to_value(&before)?, to_value(&after)?);
            let mut whole =
                document.root.as_ref().map_or_else(|| json!({ "version": VERSION }), |root| root.to_value());
            if let (Value::Object(whole), Value::Object(before), Value::Object(after)) =
                (&mut whole, before, after)
            {
                whole.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
                whole.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
            }
            self.write_sidecar(target, &document, whole)?;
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
