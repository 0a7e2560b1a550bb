//! The client's search for hooks in the wrong place. Rather than let a guard be lost, it ignores the file.

use super::Event;
use crate::json::{Member, Node};

const DEPTH: usize = 3;
/// Keys that hold the user's own names, and so are not searched.
const FREE_FORM: &[&str] = &[
    "env",
    "pluginConfigs",
    "enabledPlugins",
    "extraKnownMarketplaces",
    "additionalMarketplaces",
    "mcpServers",
    "managedMcpServers",
    "skillOverrides",
    "modelSettings",
];

#[derive(Clone, Copy)]
pub struct Search {
    /// Groups count, and not only the keys of guard events.
    pub groups: bool,
    pub inside_hooks: bool,
}

pub fn is_guard_key(member: &Member) -> bool {
    let empty = member.value.is_null() || member.value.is_array() && member.value.is_vacant();
    member.key.starts_with('P') && !empty && Event::exact(&member.key).is_some_and(|event| event.guard)
}

fn group_key(object: &Node) -> Option<&Member> {
    let hooks = object.member("hooks")?;
    let single =
        hooks.value.is_object() && (hooks.value.text("type").is_some() || object.get("matcher").is_some());
    (single || !hooks.value.items().is_empty()).then_some(hooks)
}

/// The key that gives away hooks parked in a top-level setting.
pub fn in_setting(setting: &Member) -> Option<&Member> {
    let search = Search { groups: true, inside_hooks: false };
    let found = search.member(setting)?;
    // The client first drops whatever is not a string from its lists of permission rules.
    let is_rule_list = |inner: &Member| matches!(&*inner.key, "allow" | "deny" | "ask");
    let holds_hooks = |inner: &Member| is_guard_key(inner) || search.member(inner).is_some();
    let mut inner = setting.value.members();
    (&*setting.key != "permissions"
        || group_key(&setting.value).is_some()
        || inner.any(|inner| !is_rule_list(inner) && holds_hooks(inner)))
    .then_some(found)
}

impl Search {
    /// The key that gives stray hooks away, in a member of the top level or of `hooks`.
    pub fn member(self, member: &Member) -> Option<&Member> {
        self.below(member, 0)
    }

    pub fn value(self, node: &Node) -> Option<&Member> {
        self.at(node, 0)
    }

    fn below(self, member: &Member, depth: usize) -> Option<&Member> {
        if !member.value.is_object() && !member.value.is_array()
            || !self.inside_hooks && FREE_FORM.contains(&&*member.key)
        {
            return None;
        }
        Self { groups: self.groups && Event::exact(&member.key).is_none(), ..self }.at(&member.value, depth)
    }

    fn at(self, node: &Node, depth: usize) -> Option<&Member> {
        if depth > DEPTH {
            return None;
        }
        let own = node
            .members()
            .find(|member| is_guard_key(member))
            .or_else(|| group_key(node).filter(|_| self.groups));
        // A handler's own fields are free, unless it stands where a group belongs.
        if own.is_some() || self.inside_hooks && depth > 0 && node.text("type").is_some() {
            return own;
        }
        let in_members = node.members().find_map(|member| self.below(member, depth + 1));
        in_members.or_else(|| node.items().iter().find_map(|item| self.at(item, depth + 1)))
    }
}
