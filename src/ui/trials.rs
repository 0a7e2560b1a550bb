//! The report of `test`.

use std::{collections::HashSet, path::Path, ptr, time::Duration};

use super::{
    BOLD, CYAN, DIM, GREEN, PLAIN, RED, Ui, YELLOW,
    table::{Cell, Columns},
};
use crate::{
    lint::{Finding, Severity, rules::STDIO_PATH},
    protocol::{
        Event,
        event::{Block, Context, Quirk},
        verdict::Decision,
    },
    settings::Workspace,
    smoke::{Firing, Report, SLOW, Status, Trial, rules::CASE_FAILED},
    text::{count, listed, shorten},
};

fn milliseconds(duration: Duration) -> String {
    if duration.as_secs() >= 10 {
        format!("{} s", duration.as_secs())
    } else {
        format!("{} ms", duration.as_millis().max(1))
    }
}

/// A finding's message, effect and place. The place tells the cases of a file apart.
type Cause<'r> = (&'r str, Option<&'r str>, usize);

fn cause(finding: &Finding) -> Cause<'_> {
    (&finding.message, finding.effect.as_deref(), finding.excerpt.span.start)
}

impl Ui {
    fn quoted(&self, text: &str) -> String {
        format!(
            "\"{}\"",
            self.inline(&shorten(&self.mask(text.trim()), if self.width.is_some() { 200 } else { 2000 }))
        )
    }

    fn effects(&self, event: &Event, firing: &Firing, failed: bool) -> Vec<String> {
        let verdict = &firing.verdict;
        let because =
            verdict.reason.as_deref().map_or(String::new(), |reason| format!(": {}", self.quoted(reason)));
        let action = match (verdict.decision, event.block) {
            _ if firing.timed_out && !verdict.blocked => Some("timed out".into()),
            (_, Block::Does(what)) if verdict.blocked && !event.guard => Some(format!("{what}{because}")),
            _ if verdict.blocked => Some(format!("blocks{because}")),
            _ if verdict.backgrounded => Some("runs in the background".into()),
            (Some(Decision::Allow), _) => Some("allows without asking".into()),
            (Some(Decision::Ask), _) => Some("asks the user".into()),
            (Some(Decision::Defer), _) => Some("defers".into()),
            _ if verdict.error.is_some() => Some("hook error".into()),
            _ if event.has(Quirk::DecidesByBehavior) => Some("leaves it to the user".into()),
            _ if event.guard => Some("allows".into()),
            _ => None,
        };
        let mut effects: Vec<String> = action.into_iter().collect();
        effects.extend(verdict.halted.then(|| "ends the turn".into()));
        effects.extend(verdict.rewrites.map(|what| format!("rewrites the tool's {what}")));
        effects.extend(verdict.context.as_deref().map(|text| format!("Claude sees {}", self.quoted(text))));
        effects.extend(verdict.user_message.as_deref().map(|text| format!("you see {}", self.quoted(text))));
        effects
            .extend(verdict.title.as_deref().map(|text| format!("the title becomes {}", self.quoted(text))));
        if effects.is_empty() {
            effects.push(
                if event.context == Context::Prolongs && !failed {
                    "lets Claude stop"
                } else {
                    "no effect on the session"
                }
                .into(),
            );
        }
        if !event.measured {
            effects.push("by the client's docs, not measured".into());
        }
        effects
    }

    /// What the client would do, as safe text.
    pub(super) fn trial_summary(&self, trial: &Trial) -> String {
        let body = match (&trial.firing, trial.hook.event) {
            (Some(firing), Some(event)) => {
                self.effects(event, firing, trial.status() == Status::Fail).join("; ")
            }
            _ => self.inline(trial.skipped.as_deref().unwrap_or_default()).into_owned(),
        };
        match trial.sample.as_str() {
            "" | "ordinary" => body,
            sample => format!("{}: {body}", self.inline(sample)),
        }
    }

    fn trial_finding(&self, finding: &Finding, workspace: &Workspace) {
        let style = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => CYAN,
        };
        self.paragraph(
            6,
            style,
            &format!(
                "{}[{}]: {}",
                finding.severity.name(),
                finding.rule.name,
                self.inline(&finding.sentence())
            ),
        );
        if finding.rule == CASE_FAILED {
            let (file, line) = (workspace.show(&finding.excerpt.path), finding.excerpt.line());
            self.paragraph(8, PLAIN, &format!("case at: {}:{line}", self.inline(&file)));
        }
        finding.help.iter().for_each(|help| self.paragraph(8, PLAIN, &format!("fix: {}", self.inline(help))));
    }

    /// `told` holds the findings that the hook's earlier samples have shown.
    fn trial_details<'r>(&self, trial: &'r Trial, told: &mut HashSet<Cause<'r>>) {
        let (new, repeated): (Vec<&Finding>, Vec<&Finding>) =
            trial.findings.iter().partition(|finding| told.insert(cause(finding)));
        new.iter().for_each(|finding| self.trial_finding(finding, &trial.hook.source.workspace));
        if !repeated.is_empty() {
            self.paragraph(6, DIM, "for the same reason as above");
        }
        if !new.iter().any(|finding| finding.is_error()) {
            return;
        }
        let detail = |label: &str, text: &str| {
            self.line(format_args!("        {} {}", self.paint(DIM, label), self.inline(text)))
        };
        detail("wired at:", &trial.hook.location());
        let Some(firing) = &trial.firing else { return };
        firing.stderr.lines().for_each(|line| detail("stderr:", line));
        let Some(line) = &firing.reproduce else { return };
        detail("by hand:", line);
        if new.iter().any(|finding| finding.rule == STDIO_PATH) {
            detail("note:", "that may well work by hand, because a shell does not connect it to sockets");
        }
    }

    pub fn test_report(&self, report: &Report, workspace: &Workspace, dry_run: bool) {
        self.findings(&report.findings, workspace);
        let cells = |trial: &Trial| -> Vec<Cell> {
            let status = match trial.status() {
                Status::Pass => (GREEN, "pass".into()),
                Status::Fail => (RED.bold(), "FAIL".into()),
                Status::Skip => (DIM, "skip".into()),
            };
            let time = trial.firing.as_ref().map_or((DIM, "".into()), |firing| {
                (if firing.duration > SLOW { YELLOW } else { DIM }, milliseconds(firing.duration).into())
            });
            vec![
                status,
                (PLAIN, self.inline(&trial.hook.event_name).into_owned().into()),
                (BOLD, self.inline(trial.hook.name()).into_owned().into()),
                time,
            ]
        };
        // The widths come from the first rows, so that a long report is never held in memory.
        let rows: Vec<Vec<Cell>> = report.trials.iter().take(1000).map(cells).collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[4, 20, 24, 8]);
        let errors = report.findings.iter().filter(|finding| finding.is_error());
        let void: HashSet<&Path> = errors.map(|finding| &*finding.excerpt.path).collect();
        for of_hook in report.trials.chunk_by(|one, next| ptr::eq(one.hook, next.hook)) {
            let mut told = HashSet::new();
            for trial in of_hook {
                let mut row = cells(trial);
                let style = if trial.status() == Status::Skip { DIM } else { PLAIN };
                row.push((style, self.trial_summary(trial).into()));
                self.row_in_full("", &columns, &row, 6);
                if trial.status() == Status::Fail && void.contains(&*trial.hook.source.path) {
                    let place = trial.hook.location();
                    self.paragraph(
                        6,
                        DIM,
                        &format!("{}: the error above voids this file", self.inline(&place)),
                    );
                } else {
                    self.trial_details(trial, &mut told);
                }
            }
        }
        if dry_run {
            self.line(self.paint(BOLD, "\nDry run: no hook was run."))
        } else {
            self.test_totals(report)
        }
    }

    fn test_totals(&self, report: &Report) {
        let with = |status| report.trials.iter().filter(|trial| trial.status() == status).count();
        let warnings = report
            .trials
            .iter()
            .flat_map(|trial| &trial.findings)
            .chain(&report.findings)
            .filter(|finding| finding.severity == Severity::Warning)
            .count();
        let void = report.findings.iter().filter(|finding| finding.is_error()).count();
        let mut totals =
            vec![format!("{} passed", with(Status::Pass)), format!("{} failed", with(Status::Fail))];
        totals.extend(
            Some(with(Status::Skip))
                .filter(|skipped| *skipped > 0)
                .map(|skipped| format!("{skipped} skipped")),
        );
        totals.extend((void > 0).then(|| format!("{} in whole files", count(void, "error"))));
        totals.extend((warnings > 0).then(|| count(warnings, "warning")));
        self.line(format_args!("\n{}", self.paint(BOLD, totals.join(", ") + ".")));
        self.time_added(report);
        if report.withheld > 0 {
            let text = format!(
                "{} did not run, for want of consent. Read the commands above, then run `hookman test` on a terminal to agree to them, or add --trust for one run.",
                count(report.withheld, "hook")
            );
            self.paragraph(0, YELLOW, &text);
        }
    }

    fn time_added(&self, report: &Report) {
        let waits = [
            (report.wait_for(&["UserPromptSubmit"]), "a prompt"),
            (report.wait_for(&["PreToolUse", "PostToolUse"]), "a tool call"),
        ];
        let waits: Vec<String> = waits
            .iter()
            .filter_map(|(wait, what)| Some(format!("{} to {what}", milliseconds((*wait)?))))
            .collect();
        if !waits.is_empty() {
            self.line(format_args!("Hooks add {}.", listed(waits, "and")));
        }
        let is_slow = |trial: &&Trial| {
            trial.kind.is_everyday()
                && trial
                    .firing
                    .as_ref()
                    .is_some_and(|firing| firing.duration > SLOW && !firing.verdict.backgrounded)
        };
        let mut slow: Vec<&str> =
            report.trials.iter().filter(is_slow).map(|trial| trial.hook.name()).collect();
        slow.dedup();
        if !slow.is_empty() {
            self.paragraph(
                0,
                YELLOW,
                &format!(
                    "Slow, at over half a second: {}.",
                    self.inline(&shorten(&listed(slow, "and"), 400))
                ),
            );
        }
    }
}
