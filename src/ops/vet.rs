//! Runs the rules of `check` on the hooks that a command is about to write.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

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

/// Where each hook is in the view. Of equal hooks it is the last, which the client runs.
fn locate(view: &View, target: &Target, written: &[(&Wired, Option<&Hook>)]) -> Vec<Option<usize>> {
    let commands: HashSet<Option<&str>> =
        written.iter().map(|(wired, _)| wired.handler.get("command").and_then(Value::as_str)).collect();
    let may_be_written = |hook: &Hook| {
        hook.source.path == target.settings && commands.contains(&hook.handler.0.text("command"))
    };
    let candidates = view.hooks.iter().enumerate().filter(|(_, hook)| may_be_written(hook));
    let indexes: HashMap<Wired, usize> = candidates.map(|(index, hook)| (hook.wired(), index)).collect();
    written.iter().map(|(wired, _)| indexes.get(wired).copied()).collect()
}

/// For each hook's index, the findings about the guards that it replaces.
fn disarmed_guards(view: &View, machine: &Machine, winners: &HashSet<usize>) -> HashMap<usize, Vec<Finding>> {
    let mut findings: HashMap<usize, Vec<Finding>> = HashMap::new();
    for hook in &view.hooks {
        if let Some(Why::Shadowed(winner, _)) = hook.why
            && winners.contains(&winner)
        {
            let all = lint::of_hook(hook, machine).into_iter();
            findings
                .entry(winner)
                .or_default()
                .extend(all.filter(|found| found.rule == rules::DISARMED_GUARD));
        }
    }
    findings
}

/// Drops the findings that `old` had too. A secret in a changed command may be another secret.
fn keep_new(findings: &mut Vec<Finding>, hook: &Hook, old: &Hook, old_machine: &Machine) {
    if findings.is_empty() || old.scope() != hook.scope() {
        return;
    }
    let known = lint::of_hook(old, old_machine);
    findings.retain(|finding| {
        known.iter().all(|known| known.message != finding.message)
            || finding.rule == rules::SHARED_SECRET && old.handler.summary() != hook.handler.summary()
    });
}

fn refusal(finding: &Finding) -> Error {
    let fix = finding.help.as_ref().map_or(String::new(), |help| format!("{help}; or "));
    Error::new(finding.sentence()).help(format!("{fix}add --force to write it all the same"))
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
        let indexes = locate(&view, target, written);
        let mut disarmed = disarmed_guards(&view, &machine, &indexes.iter().flatten().copied().collect());
        for (index, (_, old)) in indexes.iter().zip(written) {
            let Some(index) = *index else { continue };
            let hook = &view.hooks[index];
            let mut findings = lint::of_hook(hook, &machine);
            findings.extend(disarmed.remove(&index).unwrap_or_default());
            findings.retain(|finding| !view.allows(finding.rule.name));
            if let Some(old) = old {
                keep_new(&mut findings, hook, old, &old_machine);
            }
            self.take_findings(hook, findings)?;
        }
        drop(machine);
        Ok((view, indexes.into_iter().flatten().collect()))
    }

    fn take_findings(&mut self, hook: &Hook, mut findings: Vec<Finding>) -> Result<()> {
        if let Some(finding) = findings.iter().find(|finding| !self.plan.force && stops_the_write(finding)) {
            return Err(refusal(finding));
        }
        if let Some(Why::SwitchedOff(why) | Why::Broken(why)) = &hook.why {
            self.plan.note(format!("Claude Code will not run {} for now: {why}.", hook.name()));
        }
        findings
            .retain(|finding| finding.severity != Severity::Note || finding.rule == rules::DUPLICATE_HOOK);
        self.findings.extend(findings);
        Ok(())
    }
}
