//! Runs the rules of `check` on the hooks that a command is about to write.

use std::collections::HashMap;

use super::Proposal;
use crate::{
    error::{Error, Result},
    lint::{self, Finding, Machine, Severity, rules},
    settings::{Hook, Target, View, Why, Wired},
    sys::disk::Disk,
};

/// No flag makes hookman write a handler that the client would drop.
pub fn require_valid(wired: &Wired) -> Result<()> {
    let handler = wired.handler();
    let Some(misfit) = handler.misfits().next() else { return Ok(()) };
    let help = match misfit.path.as_str() {
        "url" => "give a whole URL, such as http://localhost:8080/hook".into(),
        field => format!("make `{field}` {}", misfit.expected.describe()),
    };
    Err(Error::new(format!("Claude Code would drop this handler: {}", misfit.message())).help(help))
}

fn stops_the_write(finding: &Finding) -> bool {
    let names_nothing = [rules::UNKNOWN_TOOL, rules::IF_TOOL, rules::RUNAWAY_REGEX, rules::EMPTY_COMMAND]
        .contains(&finding.rule)
        && finding.severity == Severity::Warning;
    finding.is_error() || names_nothing || finding.rule == rules::SHARED_SECRET
}

impl Proposal {
    /// Checks each hook as the plan leaves it. `before` holds the old hooks, whose faults stop nothing.
    /// Returns the view after the plan, and each hook's index in it.
    pub(super) fn vet(
        &mut self,
        target: &Target,
        written: &[(&Wired, Option<&Hook>)],
        before: &View,
    ) -> Result<(View, Vec<usize>)> {
        let (disk, old_disk) = (self.plan.disk(), Disk::default());
        let view = View::of_settings(&target.workspace, &disk)?;
        let (machine, old_machine) = (Machine::new(&view, &disk), Machine::new(before, &old_disk));
        let mut candidates: HashMap<(&str, Option<&str>), Vec<usize>> = HashMap::new();
        for (index, hook) in
            view.hooks.iter().enumerate().filter(|(_, hook)| hook.source.path == target.settings)
        {
            candidates.entry((&hook.event_name, hook.handler.command())).or_default().push(index);
        }
        let mut indexes = Vec::new();
        for (wired, old) in written {
            let alike = candidates
                .get(&(wired.event.as_str(), wired.handler().command()))
                .cloned()
                .unwrap_or_default();
            let Some(index) = alike.into_iter().rfind(|&index| view.hooks[index].wired() == **wired) else {
                continue;
            };
            let hook = &view.hooks[index];
            let known: Vec<_> = old
                .iter()
                .filter(|old| old.scope() == hook.scope())
                .flat_map(|old| lint::of_hook(old, &old_machine))
                .map(|finding| finding.message)
                .collect();
            let mut findings = lint::of_hook(hook, &machine);
            // A copy that this one would replace may be a guard.
            let replaced = view.hooks.iter().filter(|other| {
                written.len() < 100 && matches!(other.why, Some(Why::Shadowed(winner, _)) if winner == index)
            });
            findings.extend(
                replaced
                    .flat_map(|other| lint::of_hook(other, &machine))
                    .filter(|finding| finding.rule == rules::DISARMED_GUARD),
            );
            findings.retain(|finding| {
                !view.allows(finding.rule.name)
                    && (!known.contains(&finding.message)
                        || finding.rule == rules::SHARED_SECRET
                            && old.is_some_and(|old| old.handler.summary() != hook.handler.summary()))
            });
            if let Some(finding) =
                findings.iter().find(|finding| stops_the_write(finding)).filter(|_| !self.plan.force)
            {
                let fix = finding.help.as_ref().map_or(String::new(), |help| format!("{help}; or "));
                return Err(
                    Error::new(finding.sentence()).help(format!("{fix}add --force to write it all the same"))
                );
            }
            if let Some(Why::SwitchedOff(why) | Why::Broken(why)) = &hook.why {
                self.plan.note(format!("Claude Code will not run {} for now: {why}.", hook.name()));
            }
            self.findings.extend(findings.into_iter().filter(|finding| {
                finding.severity != Severity::Note || finding.rule == rules::DUPLICATE_HOOK
            }));
            indexes.push(index);
        }
        drop((machine, candidates));
        Ok((view, indexes))
    }
}
