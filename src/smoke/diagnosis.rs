//! Tells a hook that works from one that only seems to, by how it ended and what the client made of it.

use super::{SLOW, failure, fire::Fired, misfire, output_faults, rules::*, samples::Sample};
use crate::{
    lint::{self, Finding, Rule, Severity},
    protocol::{
        Event,
        event::{Block, Quirk, Subject},
        output::Output,
        verdict::{CONTEXT_LIMIT, Ending, Verdict},
    },
    settings::Hook,
    text::{first_line, shorten},
};

/// A hook may print megabytes, of which only the start is searched for signs.
const READ_OF_TEXT: usize = 16 << 10;

/// How strongly a hook's text objects.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Tone {
    #[default]
    Silent,
    Talking,
    Objecting,
}

pub struct Evidence<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    pub sample: &'a Sample,
    pub fired: &'a Fired,
    pub output: Output<'a>,
    pub verdict: &'a Verdict,
    /// How the hook answered the ordinary sample.
    pub usual_tone: Tone,
    /// hookman's cap, if that is shorter than the hook's own timeout.
    pub cap: Option<f64>,
}

impl Evidence<'_> {
    pub fn finding(&self, rule: &'static Rule, message: impl Into<String>) -> Finding {
        rule.at(self.hook.holder().excerpt(&self.hook.handler.0.span), message)
    }

    pub fn exited_with(&self, status: i32) -> bool {
        self.fired.outcome.ending == Ending::Exited(status)
    }

    /// The start of stderr, which is where a shell complains.
    pub fn stderr(&self) -> &str {
        let stderr = &self.fired.outcome.stderr;
        stderr[..stderr.floor_char_boundary(READ_OF_TEXT)].trim()
    }

    /// The first line of stderr, short enough to quote.
    pub fn said(&self) -> String {
        shorten(first_line(self.stderr()), 200)
    }

    /// The same as the end of a sentence, or nothing.
    pub fn saying(&self) -> String {
        if self.stderr().is_empty() { String::new() } else { format!(", saying \"{}\"", self.said()) }
    }

    pub fn tone(&self) -> Tone {
        let text = match self.output {
            Output::Text(text) => &text[..text.floor_char_boundary(READ_OF_TEXT)],
            _ => "",
        };
        match [text, self.stderr()] {
            ["", ""] => Tone::Silent,
            said if said.into_iter().any(lint::objects) => Tone::Objecting,
            _ => Tone::Talking,
        }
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
        let mut findings: Vec<Finding> = failure::find(self).into_iter().collect();
        if findings.iter().all(|finding| !finding.is_error()) {
            findings.extend(output_faults::find(self));
        }
        let explains_it = |finding: &Finding| {
            let is_warning = finding.severity == Severity::Warning;
            finding.is_error() || is_warning && [HOOK_ERROR, IGNORED_OUTPUT_FIELD].contains(&finding.rule)
        };
        if !findings.iter().any(explains_it) {
            findings.extend(misfire::find(self));
        }
        findings.extend(self.cost());
        findings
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
            && self.fired.duration > SLOW
            && !self.verdict.backgrounded
            && self.fired.outcome.ending != Ending::TimedOut
            && self.sample.kind.is_everyday()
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
