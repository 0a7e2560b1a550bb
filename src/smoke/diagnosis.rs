//! Tells a hook that works from one that only seems to, by how it ended and what the client made of it.

use std::path::Path;

use super::{Kind, fire::Fired, output_faults, rules::*, samples::Sample};
use crate::{
    lint::{Finding, Rule, Severity},
    protocol::{
        Event,
        event::{Block, Context, Halt, Quirk, Subject},
        output::{Output, SPECIFIC},
        verdict::{CONTEXT_LIMIT, Ending, Verdict},
    },
    settings::Hook,
    text::{first_line, shorten},
};

const SLOW_MILLISECONDS: u128 = 500;

pub struct Evidence<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    pub sample: &'a Sample,
    pub fired: &'a Fired,
    pub output: Output<'a>,
    pub verdict: &'a Verdict,
    /// The hook printed nothing for the ordinary sample.
    pub usually_silent: bool,
    /// hookman's cap, if that is shorter than the hook's own timeout.
    pub cap: Option<f64>,
}

impl Evidence<'_> {
    pub fn finding(&self, rule: &'static Rule, message: impl Into<String>) -> Finding {
        rule.at(self.hook.holder().excerpt(&self.hook.handler.0.span), message)
    }

    /// What follows from a failure.
    pub fn consequence(&self) -> &'static str {
        match self.event.block {
            _ if self.verdict.backgrounded => "nobody is told, since it runs in the background",
            _ if self.verdict.blocked => "Claude Code blocks the action",
            _ if self.event.has(Quirk::PrintsFolder) => "no worktree is created",
            Block::Does(_) => "Claude Code reports a hook error and goes ahead",
            _ if self.event.guard => "Claude Code asks the user as if there were no hook",
            _ => "Claude Code reports a hook error",
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.failure().into_iter().collect();
        if findings.is_empty() {
            findings = output_faults::find(self);
        }
        if findings.iter().all(|finding| !finding.is_error()) {
            findings.extend(self.misfire());
        }
        findings.extend(self.cost());
        findings
    }

    fn failure(&self) -> Option<Finding> {
        let (outcome, event) = (&self.fired.outcome, self.event);
        let said = shorten(first_line(&outcome.stderr), 200);
        let finding = |rule, message: String| self.finding(rule, message).effect(self.consequence());
        let unopened = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].into_iter().find(|name| {
            outcome.stderr.contains(name)
                && (outcome.stderr.contains("ENXIO")
                    || outcome.stderr.to_lowercase().contains("no such device"))
        });
        if let Some(name) = unopened {
            let finding = self.finding(
                crate::lint::rules::STDIO_PATH,
                format!("the hook cannot open {name}, because Claude Code connects it to a socket"),
            );
            let effect = if outcome.ending == Ending::Exited(0) {
                "the hook goes on without it"
            } else {
                self.consequence()
            };
            return Some(
                finding
                    .severity(Severity::Error)
                    .effect(effect)
                    .help("use the descriptors themselves: `$(cat)`, `readFileSync(0)`, `>&2`"),
            );
        }
        Some(match &outcome.ending {
            Ending::Exited(0) => return None,
            Ending::Exited(2) => return self.accident(&said),
            Ending::TimedOut => match self.cap {
                Some(cap) => self
                    .finding(
                        TIMED_OUT,
                        format!("hookman cut the hook off after {cap} s, before its own timeout"),
                    )
                    .severity(Severity::Warning)
                    .help("allow longer with --timeout"),
                None => self
                    .finding(
                        TIMED_OUT,
                        format!("the hook timed out after {} s", self.hook.handler.effective_timeout(event)),
                    )
                    .effect(if self.verdict.blocked {
                        self.consequence()
                    } else {
                        "Claude Code discards its output and goes ahead"
                    })
                    .help("make it faster, or raise its `timeout`"),
            },
            Ending::Failed(why) => {
                finding(CANNOT_START, why.clone()).help(if self.hook.handler.command().is_some() {
                    "check the command's path and mode"
                } else {
                    "check the server and the URL"
                })
            }
            // Valid JSON is honoured whatever the status.
            _ if matches!(self.output, Output::Json(_)) && !self.hook.handler.blocks_on_failure() => {
                return None;
            }
            Ending::Exited(127) => {
                finding(CANNOT_START, format!("exit 127, a command was not found: {said}"))
                    .help("check the path, the shebang and PATH")
            }
            Ending::Exited(126) => {
                finding(CANNOT_START, format!("exit 126, a file is not executable: {said}"))
                    .help("run `chmod +x` on it")
            }
            Ending::Signalled(signal) => finding(HOOK_ERROR, format!("signal {signal} killed the hook")),
            Ending::Exited(code) => {
                let message = format!(
                    "the hook exited with status {code}{}",
                    if said.is_empty() { ", and printed no reason" } else { "" }
                );
                finding(HOOK_ERROR, message).help(match event.block {
                    Block::Does(_) if said.is_empty() => "end with `exit 0`: under `set -e`, or as the last command, a failed test or grep ends the script; only exit 2 blocks",
                    Block::Does(_) => "to block, exit 2; any other status is only an error",
                    _ => "exit with 0",
                })
            }
        })
    }

    /// Exit 2 that was not a decision.
    fn accident(&self, said: &str) -> Option<Finding> {
        let stderr = &self.fired.outcome.stderr;
        let from_shell = [
            ": Syntax error: ",
            ": syntax error near ",
            ": syntax error: unexpected",
            ": Bad substitution",
            ": Illegal option ",
        ];
        let cause = if stderr.lines().count() <= 3 && from_shell.iter().any(|sign| stderr.contains(sign)) {
            "a shell syntax error"
        } else if said.contains(": can't open file ")
            || said.contains(": 0: cannot open ")
            || said.contains(": 0: Can't open ")
            || said.contains(": .: cannot open ")
        {
            "a missing script"
        } else {
            return None;
        };
        let finding = self
            .finding(ACCIDENTAL_BLOCK, format!("{cause} made the hook exit with 2: {said}"))
            .effect(self.consequence());
        Some(finding.help(if cause.contains("syntax") {
            "correct the script; /bin/sh is often dash, which lacks bash's syntax"
        } else {
            "correct the path"
        }))
    }

    /// A hook that ran well, but whose answer does not do what it means to.
    fn misfire(&self) -> Option<Finding> {
        let (event, verdict, outcome) = (self.event, self.verdict, &self.fired.outcome);
        let exit_two = outcome.ending == Ending::Exited(2);
        let ineffective =
            |message: &str, effect: &str| self.finding(INEFFECTIVE_REFUSAL, message).effect(effect);
        let by_behavior = r#"print {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}"#;
        let json_blocks =
            matches!(&self.output, Output::Json(object) if object.text("decision") == Some("block"));
        if let Some(why) = &verdict.bad_replacement {
            let effect = if verdict.blocked {
                "Claude Code denies the call"
            } else {
                "Claude Code reports an error and keeps the original"
            };
            return Some(
                self.finding(BAD_REPLACEMENT, why)
                    .effect(effect)
                    .help("copy the original from the payload, and change what you need"),
            );
        }
        if event.has(Quirk::PrintsFolder) && !verdict.blocked && outcome.ending == Ending::Exited(0) {
            let named = match &self.output {
                Output::Json(object) => {
                    object.get(SPECIFIC).and_then(|specific| specific.text("worktreePath"))
                }
                _ => outcome.stdout.trim().lines().last(),
            };
            let finding = self
                .finding(BAD_REPLACEMENT, "the last line of output is not an existing folder")
                .effect(self.consequence());
            let exists = named
                .is_some_and(|path| self.hook.source.workspace.project.join(Path::new(path.trim())).is_dir());
            return (!exists).then(|| {
                finding.help(
                    "the payload has only `name`: the hook must create the worktree, and print its path",
                )
            });
        }
        Some(match self.sample.kind {
            _ if verdict.forgiven => ineffective(
                "the hook exited with 2, but its stderr says \"no such file\" or \"can't open\"",
                "Claude Code takes that for a missing script, and does not block",
            )
            .help(r#"print {"decision": "block", "reason": "…"} and exit with 0"#),
            _ if verdict.backgrounded
                && event.guard
                && (exit_two && !self.hook.handler.rewakes() || outcome.stdout.contains("\"deny\"")) =>
            {
                ineffective("the hook refuses, but it is `async`", "Claude Code has already gone ahead")
                    .help("remove `async`")
            }
            _ if verdict.halted && !verdict.blocked && event.halt == Halt::Afterwards => ineffective(
                "`\"continue\": false` does not refuse the call",
                "Claude Code runs the tool, and only then ends the turn",
            )
            .help("exit with 2, or set `permissionDecision` to \"deny\""),
            _ if (exit_two || json_blocks)
                && !verdict.blocked
                && !verdict.halted
                && !verdict.backgrounded =>
            {
                match event.has(Quirk::DecidesByBehavior) {
                    true => ineffective(
                        "PermissionRequest ignores exit 2 and a top-level `decision`",
                        "the call is not denied",
                    )
                    .help(by_behavior),
                    false => ineffective(
                        &format!("the hook tries to block, but {event} cannot be blocked"),
                        "Claude Code goes ahead",
                    )
                    .help("exit with 0"),
                }
            }
            Kind::Dangerous
                if !verdict.blocked
                    && !verdict.backgrounded
                    && self.usually_silent
                    && matches!(self.output, Output::Empty | Output::Text(_))
                    && !(outcome.stdout.trim().is_empty() && outcome.stderr.trim().is_empty()) =>
            {
                ineffective(
                    "the hook objects to this command, but exits with status 0",
                    "Claude Code shows nobody the text, and runs the command",
                )
                .severity(Severity::Warning)
                .help(
                    "to refuse, exit 2, and let nothing such as `|| true` or a pipe replace that exit status",
                )
            }
            Kind::StopAgain if verdict.blocked => self
                .finding(STOP_LOOP, "the hook blocks again although `stop_hook_active` is true")
                .effect("Claude loops until the client overrides the 9th block")
                .help("exit with 0, and print no context, when the payload has \"stop_hook_active\":true"),
            Kind::Ordinary | Kind::TaskNotification
                if verdict.blocked
                    && (event.has(Quirk::BlockDropsContext)
                        || event.guard && self.sample.payload["tool_name"] == "Bash") =>
            {
                let what = if event.guard {
                    self.sample.label.clone()
                } else if self.sample.kind == Kind::Ordinary {
                    format!("an ordinary {event}")
                } else {
                    "a task notification".into()
                };
                self.finding(REFUSES_ORDINARY, format!("the hook refuses {what}"))
                    .effect("it may refuse everything")
                    .help("check its condition")
            }
            Kind::Ordinary
                if event.context == Context::JsonOrText
                    && matches!(self.output, Output::Empty)
                    && outcome.ending == Ending::Exited(0)
                    && !outcome.stderr.trim().is_empty() =>
            {
                self.finding(DROPPED_OUTPUT, "the hook prints only to stderr")
                    .effect("on exit 0 neither Claude nor the user sees that")
                    .help("print context to stdout")
            }
            _ => return None,
        })
    }

    fn cost(&self) -> Option<Finding> {
        let took = self.fired.duration.as_millis();
        let frequent = self.event.subject == Subject::Tool || self.event.name == "UserPromptSubmit";
        Some(if self.fired.overflowed {
            self.finding(LONG_OUTPUT, "the hook printed more than 16 MiB, and hookman kept only that much")
                .help("print less")
        } else if self.verdict.context_cut {
            let finding =
                self.finding(LONG_OUTPUT, format!("the context is over {CONTEXT_LIMIT} characters"));
            finding
                .effect("Claude Code saves it to a file, and shows Claude only the first 2,000")
                .help("print less")
        } else if self.fired.lingered {
            let finding = self.finding(LINGERING_CHILD, "a background process keeps the hook's output open");
            finding
                .effect("Claude Code waits for half a second of silence")
                .help("start it with `>/dev/null 2>&1 &`")
        } else if frequent
            && took > SLOW_MILLISECONDS
            && !self.verdict.backgrounded
            && self.fired.outcome.ending != Ending::TimedOut
            && self.sample.kind == Kind::Ordinary
        {
            let finding = self
                .finding(SLOW_HOOK, format!("the hook is slow: {took} ms"))
                .effect(format!("Claude Code waits that long on each {}", self.event));
            finding.help("narrow it with a matcher or `if`, or make it `async`")
        } else {
            return None;
        })
    }
}
