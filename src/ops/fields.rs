//! The handler flags that `add`, `new` and `edit` share.

use serde_json::{Map, Value};

use crate::{
    error::{Error, Result},
    protocol::handler::Kind,
    settings::Wired,
    text::{listed, listed_code},
};

#[derive(Default, Clone, PartialEq)]
pub struct Fields {
    pub matcher: Option<String>,
    /// By their names in a handler.
    pub handler: Map<String, Value>,
    pub description: Option<String>,
    /// Template parameters.
    pub parameters: Vec<(String, String)>,
}

impl Fields {
    /// For a hook that is no template.
    pub(super) fn refuse_parameters(&self, help: &str) -> Result<()> {
        match self.parameters.is_empty() {
            true => Ok(()),
            false => Err(Error::new("--set is for a template's parameters").help(help)),
        }
    }

    /// Sets them on a hook. A field that its type of handler would ignore is refused.
    pub(super) fn apply_to(&self, wired: &mut Wired) -> Result<()> {
        if let Some(matcher) = &self.matcher {
            wired.group.insert("matcher".into(), matcher.as_str().into());
        }
        if let Some(kind) = wired.handler().kind() {
            let takes = |kind: Kind, field: &str| kind.field_names().any(|name| name == field);
            if let Some(field) = self.handler.keys().find(|field| !takes(kind, field)) {
                let kinds =
                    [Kind::Command, Kind::Http, Kind::McpTool].into_iter().filter(|kind| takes(*kind, field));
                return Err(Error::new(format!("a `{}` handler has no `{field}`", kind.name()))
                    .help(format!("only {} handlers take it", listed_code(kinds.map(Kind::name), "and"))));
            }
        }
        if let Value::Object(handler) = &mut wired.handler {
            handler.extend(self.handler.clone());
        }
        Ok(())
    }
}

/// "timeout and matcher": the fields in which two versions of a hook differ.
pub(super) fn differences(old: &Wired, new: &Wired) -> String {
    let fields = |wired: &Wired| -> Map<String, Value> {
        wired
            .group
            .clone()
            .into_iter()
            .chain(wired.handler.as_object().cloned().unwrap_or_default())
            .collect()
    };
    let (old, new) = (fields(old), fields(new));
    listed(
        new.keys()
            .chain(old.keys().filter(|key| !new.contains_key(*key)))
            .filter(|key| old.get(*key) != new.get(*key)),
        "and",
    )
}
