//! The settings that turn hooks off wholesale.

use std::{ops::Range, sync::Arc};

use super::{Scope, Source};
use crate::json::Node;

const DISABLE: &str = "disableAllHooks";
const MANAGED_ONLY: &str = "allowManagedHooksOnly";
const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";
const MODE_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

#[derive(Clone, Copy, PartialEq)]
enum Stops {
    Everything,
    /// All but managed settings, and the marketplace plugins that they enable.
    Unmanaged,
    /// All that comes from neither a marketplace plugin nor the managed folder.
    Custom,
    /// Of those, the skills and the plugins among them.
    CustomSkills,
    SkillsDirPlugins,
}

/// A setting that is in force.
pub struct Switch {
    pub source: Arc<Source>,
    pub key: &'static str,
    pub span: Range<usize>,
    stops: Stops,
}

/// A setting as one file has it.
#[derive(Clone, Copy)]
struct Setting<'a> {
    source: &'a Arc<Source>,
    key: &'static str,
    value: &'a Node,
}

impl Setting<'_> {
    fn is_true(&self) -> bool {
        self.value.as_bool() == Some(true)
    }

    /// The client takes a restriction that it cannot read as set.
    fn restricts(&self) -> bool {
        self.value.as_bool() != Some(false)
    }

    fn stops(self, stops: Stops) -> Switch {
        Switch { source: self.source.clone(), key: self.key, span: self.value.span.clone(), stops }
    }
}

/// The values that one scope's files give a key, highest first.
fn settings<'a>(
    sources: &'a [Arc<Source>],
    scope: Scope,
    key: &'static str,
) -> impl Iterator<Item = Setting<'a>> {
    let of_scope = sources.iter().rev().filter(move |source| source.scope == scope);
    of_scope
        .filter_map(move |source| Some(Setting { source, key, value: source.setting(key)? }))
        .filter(|setting| !setting.value.is_null())
}

fn all_disabled(sources: &[Arc<Source>]) -> Option<Switch> {
    let highest = |scope| settings(sources, scope, DISABLE).find(|setting| setting.value.as_bool().is_some());
    if let Some(managed) = highest(Scope::Managed) {
        return managed.is_true().then(|| managed.stops(Stops::Everything));
    }
    // A project's `false` does not undo the user's `true`, but a local one does.
    let deciding =
        highest(Scope::Local).or(highest(Scope::Project).filter(Setting::is_true)).or(highest(Scope::User));
    Some(deciding.filter(Setting::is_true)?.stops(Stops::Unmanaged))
}

fn managed_only(sources: &[Arc<Source>]) -> Option<Switch> {
    let highest = settings(sources, Scope::Managed, MANAGED_ONLY).next();
    Some(highest.filter(Setting::restricts)?.stops(Stops::Unmanaged))
}

fn plugins_only(sources: &[Arc<Source>]) -> Option<Switch> {
    let all = || settings(sources, Scope::Managed, PLUGINS_ONLY);
    let highest = all().next().filter(Setting::restricts)?;
    if !highest.value.is_array() {
        return Some(highest.stops(Stops::Custom));
    }
    // The arrays of several files add up.
    let naming = |surface| {
        let mut arrays = all().take_while(|setting| setting.value.is_array());
        arrays.find(|setting| setting.value.items().iter().any(|item| item.as_str() == Some(surface)))
    };
    let hooks = naming("hooks").map(|setting| setting.stops(Stops::Custom));
    let skills = || Some(naming("skills")?.stops(Stops::CustomSkills));
    // A plugin can bring any kind of customization, so any lock keeps out those that no marketplace vouches for.
    hooks
        .or_else(skills)
        .or_else(|| (!highest.value.is_vacant()).then(|| highest.stops(Stops::SkillsDirPlugins)))
}

/// A variable that starts the client in a reduced mode. A project's `env` comes too late for that.
fn reduced_mode(sources: &[Arc<Source>], key: &'static str) -> Option<Switch> {
    let mut envs = settings(sources, Scope::Managed, "env").chain(settings(sources, Scope::User, "env"));
    let variable = envs.find_map(|env| Some(Setting { key, value: env.value.get(key)?, ..env }))?;
    // JavaScript makes text of `["1"]` as it does of `1`.
    let value = if let [only] = variable.value.items() { only } else { variable.value };
    let text = value.as_str().map_or_else(|| value.to_value().to_string(), str::to_lowercase);
    matches!(text.trim(), "1" | "true" | "yes" | "on").then(|| variable.stops(Stops::Unmanaged))
}

impl Switch {
    /// `sources` are the settings files, lowest first.
    pub(super) fn in_force(sources: &[Arc<Source>]) -> Vec<Self> {
        let modes = MODE_VARIABLES.map(|key| reduced_mode(sources, key));
        [all_disabled(sources), managed_only(sources), plugins_only(sources)]
            .into_iter()
            .chain(modes)
            .flatten()
            .collect()
    }

    pub fn stops(&self, source: &Source) -> bool {
        let marketed = source.plugin.as_ref().filter(|plugin| !plugin.is_in_skills_dir());
        let is_custom = || marketed.is_none() && !source.path.starts_with(&source.workspace.managed);
        match self.stops {
            Stops::Everything => true,
            _ if source.scope == Scope::Managed => false,
            Stops::Unmanaged if source.scope != Scope::Plugin => true,
            Stops::Unmanaged => marketed.is_none_or(|plugin| plugin.enabled_by != Some(Scope::Managed)),
            Stops::SkillsDirPlugins => source.plugin.is_some() && marketed.is_none(),
            Stops::Custom => is_custom(),
            Stops::CustomSkills => is_custom() && matches!(source.scope, Scope::Skill | Scope::Plugin),
        }
    }

    pub fn reason(&self) -> String {
        format!("`{}` at {}:{} turns it off", self.key, self.source.shown(), self.source.line(&self.span))
    }
}
