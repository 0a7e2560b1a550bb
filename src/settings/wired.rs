use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Scope;
use crate::{
    json::Node,
    protocol::{Handler, wiring::Entry},
    text::digest,
};

/// A hook as a value, apart from any file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wired {
    pub event: String,
    /// Its group's fields but for `hooks`: mostly just the matcher.
    #[serde(default)]
    pub group: Map<String, Value>,
    pub handler: Value,
}

/// The id that `list` shows. It survives a change of timeout, a move within the file, and being disabled.
pub(super) fn id(scope: Scope, owner: &str, event: &str, matcher: Option<&str>, identity: &str) -> String {
    digest([scope.name(), owner, event, matcher.unwrap_or_default(), identity])[..6].to_owned()
}

impl Wired {
    pub fn new(event: &str, matcher: Option<&str>, handler: Value) -> Self {
        let group = matcher.map(|matcher| ("matcher".to_owned(), matcher.into())).into_iter().collect();
        Self { event: event.to_owned(), group, handler }
    }

    pub fn of(entry: &Entry) -> Self {
        let fields = entry.group.members().filter(|member| &*member.key != "hooks");
        let group = fields.map(|member| (member.key.to_string(), member.value.to_value())).collect();
        Self { event: entry.event_name.to_string(), group, handler: entry.handler.0.to_value() }
    }

    pub fn matcher(&self) -> Option<&str> {
        self.group.get("matcher")?.as_str()
    }

    pub fn handler(&self) -> Handler {
        Handler(Node::from_value(&self.handler))
    }

    pub fn id(&self, scope: Scope) -> String {
        id(scope, "", &self.event, self.matcher(), &self.handler().identity())
    }

    /// A group that holds only this hook.
    pub fn to_group(&self) -> Value {
        let mut group = self.group.clone();
        group.insert("hooks".into(), vec![self.handler.clone()].into());
        group.into()
    }
}
