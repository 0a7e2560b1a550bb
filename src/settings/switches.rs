//! The settings that turn hooks off wholesale.

use std::{ops::Range, sync::Arc};

use super::{Scope, Source};
use crate::json::Node;

#[derive(Clone, Copy, PartialEq)]
enum Spares {
    Nothing,
    /// Managed hooks, and plugins that managed settings enable.
    Managed,
    ManagedAndPlugins,
}

/// A setting that is in force.
pub struct Switch {
    pub source: Arc<Source>,
    pub key: &'static str,
    pub span: Range<usize>,
    spares: Spares,
}

fn is_on(value: &Node) -> bool {
    let text = value.as_str().map_or_else(|| value.to_value().to_string(), str::to_lowercase);
    matches!(text.trim(), "1" | "true" | "yes" | "on")
}

impl Switch {
    /// `sources` are the settings files, lowest first.
    pub(super) fn in_force(sources: &[Arc<Source>]) -> Vec<Self> {
        let highest = |scope: Scope, key: &'static str, counts: fn(&Node) -> bool| {
            let mut of_scope = sources.iter().rev().filter(|source| source.scope == scope);
            of_scope
                .find_map(|source| Some((source, key, source.setting(key).filter(|value| counts(value))?)))
        };
        let mut switches = Vec::new();
        let mut add = |found: Option<(&Arc<Source>, &'static str, &Node)>, spares| {
            switches.extend(found.map(|(source, key, value)| Self {
                source: source.clone(),
                key,
                span: value.span.clone(),
                spares,
            }));
        };
        let disable = |scope| highest(scope, "disableAllHooks", |value| value.as_bool().is_some());
        let is_true = |(_, _, value): &(_, _, &Node)| value.as_bool() == Some(true);
        // A project's `false` does not undo the user's `true`, but a local or managed one does.
        match (disable(Scope::Managed), disable(Scope::Local)) {
            (managed @ Some(_), _) => add(managed.filter(is_true), Spares::Nothing),
            (None, local @ Some(_)) => add(local.filter(is_true), Spares::Managed),
            (None, None) => add(
                disable(Scope::Project).filter(is_true).or(disable(Scope::User).filter(is_true)),
                Spares::Managed,
            ),
        }
        let managed = |key| highest(Scope::Managed, key, |_| true);
        add(
            managed("allowManagedHooksOnly").filter(|(_, _, value)| value.as_bool() != Some(false)),
            Spares::Managed,
        );
        let locks_hooks = |found: &(_, _, &Node)| {
            is_true(found) || found.2.items().iter().any(|item| item.as_str() == Some("hooks"))
        };
        add(managed("strictPluginOnlyCustomization").filter(locks_hooks), Spares::ManagedAndPlugins);
        for key in ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"] {
            let env = highest(Scope::User, "env", |_| true);
            add(
                env.and_then(|(source, _, env)| {
                    Some((source, key, env.get(key).filter(|value| is_on(value))?))
                }),
                Spares::Nothing,
            );
        }
        switches
    }

    pub fn stops(&self, source: &Source) -> bool {
        let managed = source.scope == Scope::Managed;
        match self.spares {
            Spares::Nothing => true,
            Spares::Managed => {
                !managed
                    && source.plugin.as_ref().is_none_or(|plugin| plugin.enabled_by != Some(Scope::Managed))
            }
            Spares::ManagedAndPlugins => !managed && source.plugin.is_none(),
        }
    }

    pub fn reason(&self) -> String {
        format!("`{}` at {}:{} turns it off", self.key, self.source.shown(), self.source.line(&self.span))
    }
}
