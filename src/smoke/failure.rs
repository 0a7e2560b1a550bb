//! Hooks that crash, hang, or block by accident.

use super::{complaint, diagnosis::Evidence, rules::*};
use crate::{
    lint::{self, Finding, STDIO_PATHS, Severity},
    protocol::{event::Block, output::Output, verdict::Ending},
};

pub fn find(evidence: &Evidence) -> Option<Finding> {
    if let Some(finding) = unopened_device(evidence) {
        return Some(finding);
    }
    let finding = |rule, message: String| evidence.finding(rule, message).effect(evidence.consequence());
    let handler = &evidence.hook.handler;
    Some(match &evidence.fired.outcome.ending {
        Ending::Exited(0) => return skipped_step(evidence),
        Ending::Exited(2) => return accidental_block(evidence),
        Ending::TimedOut => timed_out(evidence),
        Ending::Failed(why) => finding(CANNOT_START, why.clone()).help(match handler.command() {
            Some(_) => "check the command's path and mode",
            None => "check the server and the URL; it must answer 2xx, with no body or a JSON object",
        }),
        // Valid JSON is honoured whatever the status.
        _ if matches!(evidence.output, Output::Json(_)) && !handler.blocks_on_failure() => return None,
        Ending::Exited(127) => {
            finding(CANNOT_START, format!("exit 127, a command was not found: {}", evidence.said()))
                .help("check the path, the shebang and PATH")
        }
        Ending::Exited(126) => {
            finding(CANNOT_START, format!("exit 126, a file is not executable: {}", evidence.said()))
                .help("run `chmod +x` on it")
        }
        Ending::Signalled(signal) => {
            finding(HOOK_ERROR, format!("signal {signal} killed the hook")).help("run it by hand to see why")
        }
        Ending::Exited(status) => return failing_status(evidence, *status),
    })
}

fn unopened_device(evidence: &Evidence) -> Option<Finding> {
    let stderr = evidence.stderr();
    if !["ENXIO", "o such device"].iter().any(|sign| stderr.contains(sign)) {
        return None;
    }
    let (message, help) = match STDIO_PATHS.into_iter().find(|name| stderr.contains(name)) {
        Some(name) => (
            format!("the hook cannot open {name}, because Claude Code connects it to a socket"),
            "use the descriptors themselves: `$(cat)`, `readFileSync(0)`, `>&2`",
        ),
        None if stderr.contains("/dev/tty") => (
            "the hook cannot open /dev/tty, because Claude Code gives it no terminal".into(),
            "print a `systemMessage` or a `terminalSequence`; to ask the user, set `permissionDecision` to \"ask\"",
        ),
        None => return None,
    };
    let effect = if evidence.exited_with(0) { "the hook goes on without it" } else { evidence.consequence() };
    Some(
        evidence
            .finding(lint::rules::STDIO_PATH, message)
            .severity(Severity::Error)
            .effect(effect)
            .help(help),
    )
}

fn timed_out(evidence: &Evidence) -> Finding {
    if let Some(cap) = evidence.cap {
        return evidence
            .finding(
                TIMED_OUT,
                format!("hookman's cap cut the hook off after {cap} s, before its own timeout"),
            )
            .severity(Severity::Warning)
            .help("allow longer with --timeout");
    }
    let seconds = evidence.hook.handler.effective_timeout(evidence.event);
    let effect = match evidence.verdict.blocked {
        true => evidence.consequence(),
        false => "Claude Code discards its output and goes ahead",
    };
    evidence
        .finding(TIMED_OUT, format!("the hook timed out after {seconds} s"))
        .effect(effect)
        .help("make it faster, or raise its `timeout`")
}

/// A shell goes on after a step that fails, so a guard that needs `jq` lets everything pass.
fn skipped_step(evidence: &Evidence) -> Option<Finding> {
    let accident = complaint::of_failed_step(evidence.stderr())?;
    let finding = evidence.finding(HOOK_ERROR, format!("{}: {}", accident.cause, accident.line));
    Some(
        finding
            .severity(Severity::Warning)
            .effect("the hook goes on without it and exits with 0, so nobody is told")
            .help(accident.help),
    )
}

/// Exit 2 that was not a decision.
fn accidental_block(evidence: &Evidence) -> Option<Finding> {
    let accident = complaint::behind_exit_two(evidence.stderr())?;
    let message = format!("{} made the hook exit with 2: {}", accident.cause, accident.line);
    Some(evidence.finding(ACCIDENTAL_BLOCK, message).effect(evidence.consequence()).help(accident.help))
}

fn failing_status(evidence: &Evidence, status: i32) -> Option<Finding> {
    let stderr = evidence.stderr();
    let crash = complaint::of_crash(stderr);
    // With `onFailure`, any failure is a way to refuse.
    if evidence.verdict.blocked && crash.is_none() && evidence.sample.kind.invites_refusal() {
        return None;
    }
    let can_block = matches!(evidence.event.block, Block::Does(_));
    let (detail, help) = match crash {
        Some(line) if can_block && lint::objects(&line) => {
            (format!(", after {line}"), "to block, exit 2 rather than raise an error")
        }
        Some(line) => (format!(", after {line}"), "correct the script, or install what it lacks"),
        None if stderr.is_empty() && can_block => (
            ", and printed no reason on stderr".into(),
            "end with `exit 0`: under `set -e`, or as the last command, a failed test or grep ends the script; to block, exit 2",
        ),
        None => (evidence.saying(), if can_block { lint::ONLY_TWO_BLOCKS } else { "exit with 0" }),
    };
    let finding = evidence.finding(HOOK_ERROR, format!("the hook exited with status {status}{detail}"));
    Some(finding.effect(evidence.consequence()).help(help))
}
