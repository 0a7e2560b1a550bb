//! Decides, for each loaded hook, whether the client runs it.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Hook, Scope, View, Why};
use crate::{
    protocol::reach::{self, DeadEnd, Reach},
    text::digest,
};

impl View {
    pub(super) fn resolved(mut self) -> Self {
        let fatal = self.sources.iter().filter(|source| source.scope == Scope::Managed).find_map(|source| {
            Some(format!(
                "Claude Code will not start: in {}, {}",
                source.shown(),
                source.describe(source.void()?)
            ))
        });
        let mut hooks = std::mem::take(&mut self.hooks);
        make_ids_unique(&mut hooks);
        find_dead_ends(&mut hooks);
        for hook in &mut hooks {
            if hook.why.is_none() {
                hook.why = fatal.clone().map(Why::Broken).or_else(|| self.why(hook));
            }
        }
        self.hooks = hooks;
        self.mark_shadowed();
        self
    }

    fn why(&self, hook: &Hook) -> Option<Why> {
        if let Some(switch) = self.switches.iter().find(|switch| switch.stops(&hook.source)) {
            return Some(Why::SwitchedOff(switch.reason()));
        }
        if let Some(dead_end) = hook.dead_ends.iter().find(|dead_end| dead_end.reach == Reach::Never) {
            return Some(Why::NeverFires(dead_end.clone()));
        }
        let owner = hook.source.owner.as_ref()?;
        Some(match hook.scope() {
            Scope::Agent if hook.source.plugin.is_some() => {
                Why::SwitchedOff("a plugin's agents cannot have hooks".into())
            }
            Scope::Agent if !hook.source.path.starts_with(&self.workspace.config) && !self.is_trusted() => {
                Why::Conditional(format!(
                    "only while the agent {owner} runs, and only once this folder is trusted"
                ))
            }
            Scope::Agent => Why::Conditional(format!("only while the agent {owner} runs")),
            _ => Why::Conditional(format!("only after /{owner} has been invoked")),
        })
    }
}

/// Each later hook with the same id gets the next of a series, whatever other hooks there are.
fn make_ids_unique(hooks: &mut [Hook]) {
    let mut uses: HashMap<u32, usize> = HashMap::with_capacity_and_hasher(hooks.len(), Default::default());
    for hook in hooks {
        loop {
            let earlier = uses.entry(u32::from_str_radix(&hook.id, 16).unwrap_or_default()).or_default();
            *earlier += 1;
            if *earlier == 1 {
                break;
            }
            hook.id = digest([&hook.id, &earlier.to_string()])[..hook.id.len()].to_owned();
        }
    }
}

fn find_dead_ends(hooks: &mut [Hook]) {
    // Matchers repeat, and judging a regex is costly.
    let mut judged: HashMap<(&str, &str), Option<Arc<DeadEnd>>> = HashMap::default();
    for Hook { entry, dead_ends, .. } in hooks {
        let (Some(event), matcher) = (entry.event, entry.group.text("matcher")) else { continue };
        let mut judge = |text| {
            judged
                .entry((event.name, text))
                .or_insert_with(|| reach::of_matcher(event, text).map(Arc::new))
                .clone()
        };
        dead_ends.extend(matcher.and_then(&mut judge));
        // A dead matcher leaves out every tool, which is no second fault.
        let live_matcher =
            matcher.filter(|_| dead_ends.iter().all(|dead_end| dead_end.reach == Reach::Surplus));
        dead_ends.extend(reach::of_handler(event, live_matcher, &entry.handler).map(Arc::new));
    }
}
