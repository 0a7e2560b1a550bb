//! Hooks that run well, but whose answer does not do what they mean it to.

use super::{Kind, diagnosis::Evidence, rules::*};
use crate::{
    lint::{Finding, Severity},
    protocol::{
        event::{Context, Halt, Quirk},
        output::{Output, SPECIFIC},
    },
};

pub const BY_BEHAVIOR: &str = r#"print {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}"#;

pub const TO_BLOCK: &str = r#"to block, exit with 2 or print {"decision": "block", "reason": "…"}"#;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let checks = [
        bad_replacement,
        no_worktree,
        ineffective_refusal,
        answer_on_stderr,
        idle_objection,
        idle_reason,
        stop_loop,
        refuses_ordinary,
        context_on_stderr,
    ];
    checks.into_iter().find_map(|check| check(evidence))
}

fn bad_replacement(evidence: &Evidence) -> Option<Finding> {
    let why = evidence.verdict.bad_replacement.as_ref()?;
    let effect = match evidence.verdict.blocked {
        true => "Claude Code denies the call",
        false => "Claude Code reports an error and keeps the original",
    };
    let finding = evidence.finding(BAD_REPLACEMENT, why).effect(effect);
    Some(finding.help("copy the original from the payload, and change what you need"))
}

fn no_worktree(evidence: &Evidence) -> Option<Finding> {
    if !evidence.event.has(Quirk::PrintsFolder) || !evidence.exited_with(0) {
        return None;
    }
    let named = match &evidence.output {
        Output::Json(object) => object.get(SPECIFIC).and_then(|specific| specific.text("worktreePath")),
        _ => evidence.fired.outcome.stdout.trim().lines().last(),
    };
    let exists = named.is_some_and(|path| evidence.hook.source.workspace.project.join(path.trim()).is_dir());
    (!exists).then(|| {
        evidence
            .finding(BAD_REPLACEMENT, "the last line of output is not an existing folder")
            .effect("no worktree is created")
            .help("the payload has only `name`: the hook must create the worktree, and print its path")
    })
}

fn ineffective_refusal(evidence: &Evidence) -> Option<Finding> {
    let (event, verdict) = (evidence.event, evidence.verdict);
    let finding = |message: &str, effect: &str, help: &str| {
        Some(evidence.finding(INEFFECTIVE_REFUSAL, message).effect(effect).help(help))
    };
    let json_blocks =
        matches!(&evidence.output, Output::Json(object) if object.text("decision") == Some("block"));
    if verdict.forgiven {
        return finding(
            "the hook exited with 2, but its stderr says \"no such file\" or \"can't open\"",
            "Claude Code takes that for a missing script, and does not block",
            r#"print {"decision": "block", "reason": "…"} and exit with 0"#,
        );
    }
    if verdict.backgrounded {
        let refuses = json_blocks
            || evidence.exited_with(2) && !evidence.hook.handler.rewakes()
            || evidence.fired.outcome.stdout.contains("\"deny\"");
        let must_wait =
            event.guard || event.has(Quirk::BlockDropsContext) || event.context == Context::Prolongs;
        return finding(
            "the hook refuses, but it is `async`",
            "Claude Code has already gone ahead",
            "remove `async`",
        )
        .filter(|_| refuses && must_wait);
    }
    if verdict.halted && !verdict.blocked && event.halt == Halt::Afterwards {
        return finding(
            "`\"continue\": false` does not refuse the call",
            "Claude Code runs the tool, and only then ends the turn",
            "exit with 2, or set `permissionDecision` to \"deny\"",
        );
    }
    if verdict.blocked || verdict.halted || !evidence.exited_with(2) && !json_blocks {
        return None;
    }
    match event.has(Quirk::DecidesByBehavior) {
        true => finding(
            "PermissionRequest ignores exit 2 and a top-level `decision`",
            "the call is not denied",
            BY_BEHAVIOR,
        ),
        false => finding(
            &format!("the hook tries to block, but {event} cannot be blocked"),
            "Claude Code goes ahead",
            "exit with 0",
        ),
    }
}

fn answer_on_stderr(evidence: &Evidence) -> Option<Finding> {
    let is_answer = matches!(
        Output::read(evidence.event, evidence.stderr()),
        Output::Json(object) if object.get(SPECIFIC).or(object.get("decision")).is_some()
    );
    (is_answer && evidence.exited_with(0) && matches!(evidence.output, Output::Empty)).then(|| {
        evidence
            .finding(DROPPED_OUTPUT, "the hook prints its JSON to stderr")
            .severity(Severity::Error)
            .effect("Claude Code reads JSON only from stdout, and drops it")
            .help("print it to stdout")
    })
}

/// A guard that says more about a dangerous command than about a harmless one, and does no more.
fn idle_objection(evidence: &Evidence) -> Option<Finding> {
    let is_idle = !evidence.verdict.blocked
        && !evidence.verdict.backgrounded
        && matches!(evidence.output, Output::Empty | Output::Text(_));
    (evidence.sample.kind == Kind::Dangerous && is_idle && evidence.tone() > evidence.usual_tone).then(|| {
        evidence
            .finding(
                INEFFECTIVE_REFUSAL,
                "the hook objects to this command in plain text, but exits with status 0",
            )
            .severity(Severity::Warning)
            .effect("Claude Code shows nobody the text, and runs the command")
            .help("to refuse, exit 2, and let nothing such as `|| true` or a pipe replace that exit status")
    })
}

/// An answer that gives a reason, and lacks the decision that the reason is for.
fn idle_reason(evidence: &Evidence) -> Option<Finding> {
    let (Output::Json(object), verdict) = (&evidence.output, evidence.verdict) else { return None };
    let wants_more_work =
        evidence.event.context == Context::Prolongs && object.flag("continue") == Some(true);
    let has_effect =
        verdict.blocked || verdict.halted || verdict.decision.is_some() || object.get("decision").is_some();
    if has_effect || evidence.sample.kind != Kind::Dangerous && !wants_more_work {
        return None;
    }
    let holders = [Some(object), object.get(SPECIFIC)];
    let name = ["reason", "stopReason", "permissionDecisionReason"].into_iter().find(|name| {
        let reason = holders.iter().flatten().find_map(|holder| holder.text(name));
        reason.is_some_and(|reason| !reason.is_empty())
    })?;
    let finding =
        evidence.finding(INEFFECTIVE_REFUSAL, format!("the output has a `{name}`, but no decision"));
    Some(
        finding
            .severity(Severity::Warning)
            .effect("Claude Code shows nobody the reason, and goes ahead")
            .help(if evidence.event.has(Quirk::DecidesByBehavior) { BY_BEHAVIOR } else { TO_BLOCK }),
    )
}

fn stop_loop(evidence: &Evidence) -> Option<Finding> {
    (evidence.sample.kind == Kind::StopAgain && evidence.verdict.blocked).then(|| {
        evidence
            .finding(STOP_LOOP, "the hook blocks again although `stop_hook_active` is true")
            .effect("Claude loops until the client overrides the 9th block")
            .help("exit with 0, and print no context, when the payload has \"stop_hook_active\":true")
    })
}

fn refuses_ordinary(evidence: &Evidence) -> Option<Finding> {
    let (event, sample) = (evidence.event, evidence.sample);
    let what = match sample.kind {
        _ if !evidence.verdict.blocked => return None,
        Kind::Ordinary if event.guard && sample.payload["tool_name"] == "Bash" => sample.label.clone(),
        Kind::Ordinary if event.has(Quirk::BlockDropsContext) => format!("an ordinary {event}"),
        Kind::TaskNotification => "a task notification".into(),
        _ => return None,
    };
    let finding = evidence.finding(REFUSES_ORDINARY, format!("the hook refuses {what}{}", evidence.saying()));
    Some(finding.effect("it may block everything").help("check its condition"))
}

fn context_on_stderr(evidence: &Evidence) -> Option<Finding> {
    let could_speak = evidence.sample.kind == Kind::Ordinary && evidence.event.context == Context::JsonOrText;
    let is_mute =
        matches!(evidence.output, Output::Empty) && evidence.exited_with(0) && !evidence.verdict.backgrounded;
    (could_speak && is_mute && !evidence.stderr().is_empty()).then(|| {
        evidence
            .finding(DROPPED_OUTPUT, "the hook prints only to stderr")
            .effect("on exit 0 neither Claude nor the user sees that")
            .help("print context to stdout")
    })
}
