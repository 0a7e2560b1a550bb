//! Weighs the findings of one hook's samples against each other, and against what `check` knows.

use std::collections::HashSet;

use super::{Trial, rules::*};
use crate::lint::{self, Finding, Rule, Severity};

/// Findings of `check` that explain a hook which runs, and yet does not work.
const SILENT_FAULTS: &[&Rule] = &[
    lint::rules::STDIO_PATH,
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

/// `known` holds the findings of `check` about the hook.
pub fn weigh(trials: &mut [Trial], mut known: Vec<Finding>) {
    excuse_logs(trials);
    drop_repeats(trials);
    if let Some(cause) =
        known.iter().find(|finding| finding.is_error() && START_FAULTS.contains(&finding.rule))
    {
        name_cause(trials, cause);
    }
    let is_told =
        |rule: &Rule| trials.iter().flat_map(|trial| &trial.findings).any(|finding| finding.rule == rule);
    known.retain(|finding| SILENT_FAULTS.contains(&finding.rule) && !is_told(finding.rule));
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

/// The text of a guard that refuses properly elsewhere is only a log.
fn excuse_logs(trials: &mut [Trial]) {
    if trials.iter().filter_map(|trial| trial.firing.as_ref()).any(|firing| firing.verdict.blocked) {
        let findings = trials.iter_mut().flat_map(|trial| &mut trial.findings);
        for log in findings.filter(|finding| finding.rule == DROPPED_OUTPUT && !finding.is_error()) {
            log.severity = Severity::Note;
        }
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
