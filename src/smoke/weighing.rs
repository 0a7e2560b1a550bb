//! Weighs the findings of one hook's samples against each other, and against what `check` knows.

use std::collections::HashSet;

use super::{Status, Trial, rules::*};
use crate::{
    lint::{self, Finding, Machine, Rule, Severity},
    settings::Hook,
};

/// Findings of `check` that explain a hook which runs, and yet does not work.
const SILENT_FAULTS: &[&Rule] = &[
    lint::rules::STDIO_PATH,
    lint::rules::STDIN_READ_TWICE,
    lint::rules::UNHEARD_REFUSAL,
    lint::rules::OUTDATED_FIELD,
    lint::rules::UNSET_VARIABLE,
    lint::rules::DROPPED_EXIT_STATUS,
    lint::rules::ASYNC_GUARD,
];
/// Findings of `check` that say why a hook cannot start.
const START_FAULTS: &[&Rule] = &[
    lint::rules::SCRIPT_MISSING,
    lint::rules::SCRIPT_NOT_EXECUTABLE,
    lint::rules::SCRIPT_CRLF,
    lint::rules::SCRIPT_NO_SHEBANG,
    lint::rules::PROGRAM_NOT_FOUND,
    lint::rules::PLUGIN_PLACEHOLDER,
    lint::rules::EXEC_FORM,
    lint::rules::SINGLE_QUOTED_VARIABLE,
    lint::rules::UNQUOTED_VARIABLE,
    lint::rules::BASH_SYNTAX,
    lint::rules::HOME_PATH,
];
/// One cause, though the message names each sample, or its output or time.
const WORDED_PER_SAMPLE: &[&Rule] = &[DROPPED_OUTPUT, SLOW_HOOK, REFUSES_ORDINARY];

pub fn weigh(trials: &mut [Trial], hook: &Hook, machine: &Machine) {
    let mut known = lint::of_hook(hook, machine);
    excuse_logs(trials, || lint::has_other_work(hook, machine));
    drop_repeats(trials);
    if let Some(cause) =
        known.iter().find(|finding| finding.is_error() && START_FAULTS.contains(&finding.rule))
    {
        name_cause(trials, cause);
    }
    let is_told =
        |rule: &Rule| trials.iter().flat_map(|trial| &trial.findings).any(|finding| finding.rule == rule);
    known.retain(|finding| SILENT_FAULTS.contains(&finding.rule) && !is_told(finding.rule));
    if trials.iter().any(|trial| trial.status() == Status::Fail || blocks(trial)) {
        // A sample has shown what becomes of the refusal.
        known.retain(|finding| finding.rule != lint::rules::UNHEARD_REFUSAL);
    }
    if known.iter().any(Finding::is_error) {
        // The warning only guesses at what `check` has found.
        for trial in trials.iter_mut() {
            trial.findings.retain(|finding| finding.rule != INEFFECTIVE_REFUSAL || finding.is_error());
        }
    }
    if let Some(first) = trials.iter_mut().find(|trial| trial.firing.is_some()) {
        first.findings.extend(known);
    }
    trials.iter_mut().for_each(|trial| trial.findings.shrink_to_fit());
}

fn blocks(trial: &Trial) -> bool {
    trial.firing.as_ref().is_some_and(|firing| firing.verdict.blocked)
}

/// The text of a hook that does its work in another way, such as by refusing, is only a log.
fn excuse_logs(trials: &mut [Trial], has_other_work: impl FnOnce() -> bool) {
    let has_blocked = trials.iter().any(blocks);
    let findings = trials.iter_mut().flat_map(|trial| &mut trial.findings);
    let logs: Vec<&mut Finding> =
        findings.filter(|finding| finding.rule == DROPPED_OUTPUT && !finding.is_error()).collect();
    if !logs.is_empty() && (has_blocked || has_other_work()) {
        logs.into_iter().for_each(|log| log.severity = Severity::Note);
    }
}

/// An error stays with each sample, because it decides that sample's status.
fn drop_repeats(trials: &mut [Trial]) {
    let mut told = HashSet::new();
    for trial in trials {
        trial.findings.retain(|finding| {
            let detail = (!WORDED_PER_SAMPLE.contains(&finding.rule)).then(|| finding.message.clone());
            finding.is_error() || told.insert((finding.rule.name, finding.severity, detail))
        });
    }
}

/// Replaces general advice on a failure with its real cause and fix.
fn name_cause(trials: &mut [Trial], cause: &Finding) {
    let findings = trials.iter_mut().flat_map(|trial| &mut trial.findings);
    for failure in findings.filter(|finding| [CANNOT_START, ACCIDENTAL_BLOCK].contains(&finding.rule)) {
        failure.help = cause.help.as_ref().map(|help| format!("{}: {help}", cause.message));
    }
}
