//! The objects of `--json`. Their fields are a contract: see `docs/json.md`.

use std::{
    borrow::Cow,
    io::{self, BufWriter, Write},
};

use serde::{Serialize, Serializer};

use super::Ui;
use crate::{
    json::Node,
    lint::{Finding, Severity},
    protocol::verdict::Decision,
    settings::{Hook, Scope, Source, State},
    smoke::{Status, Trial},
};

/// An array that is produced as it is written, so that memory stays flat.
pub struct Each<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(Serialize)]
pub struct HookJson<'a> {
    id: &'a str,
    name: Cow<'a, str>,
    event: &'a str,
    matcher: Option<&'a str>,
    scope: Scope,
    file: Cow<'a, str>,
    line: usize,
    handler: &'a Node,
    state: State,
    pub reason: Option<String>,
    description: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fires: Option<bool>,
}

#[derive(Serialize)]
pub struct FileJson<'a> {
    scope: Scope,
    path: Cow<'a, str>,
    state: &'static str,
    reason: Option<String>,
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    rule: &'static str,
    severity: Severity,
    message: String,
    help: Option<Cow<'a, str>>,
    file: Cow<'a, str>,
    line: usize,
    fixable: bool,
}

#[derive(Serialize)]
pub struct VerdictJson<'a> {
    blocked: bool,
    decision: Option<Decision>,
    context: Option<Cow<'a, str>>,
    error: Option<Cow<'a, str>>,
    halted: bool,
    reason: Option<Cow<'a, str>>,
    user_message: Option<Cow<'a, str>>,
    title: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
pub struct TrialJson<'a> {
    hook: HookJson<'a>,
    sample: Cow<'a, str>,
    status: Status,
    exit: Option<i32>,
    duration_ms: f64,
    verdict: Option<VerdictJson<'a>>,
    findings: Vec<FindingJson<'a>>,
    reason: Option<Cow<'a, str>>,
    stderr: Option<Cow<'a, str>>,
    reproduce: Option<Cow<'a, str>>,
}

impl Ui {
    pub fn print_json(&self, object: &impl Serialize) {
        self.flush();
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        self.record(
            serde_json::to_writer(&mut out, object)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out))
                .and_then(|()| out.flush()),
        );
    }

    fn mask_some<'a>(&self, text: &'a Option<String>) -> Option<Cow<'a, str>> {
        text.as_deref().map(|text| self.mask(text))
    }

    pub fn hook_json<'a>(&self, hook: &'a Hook) -> HookJson<'a> {
        HookJson {
            id: &hook.id,
            name: self.mask(hook.name()),
            event: &hook.event_name,
            matcher: hook.matcher(),
            scope: hook.scope(),
            file: hook.holder().path.to_string_lossy(),
            line: hook.line(),
            handler: &hook.handler.0,
            state: hook.state(),
            reason: hook.reason().map(|reason| self.mask(&reason).into_owned()),
            description: hook.own_description().map(|text| self.mask(text)),
            fires: None,
        }
    }

    pub fn file_json<'a>(&self, source: &'a Source) -> FileJson<'a> {
        let reason = source.void().map(|fault| self.mask(&source.describe(fault)).into_owned());
        let state = match (&reason, source.exists) {
            (Some(_), _) => "void",
            (None, true) => "loaded",
            (None, false) => "absent",
        };
        FileJson { scope: source.scope, path: source.path.to_string_lossy(), state, reason }
    }

    pub fn finding_json<'a>(&self, finding: &'a Finding) -> FindingJson<'a> {
        FindingJson {
            rule: finding.rule.name,
            severity: finding.severity,
            message: self.mask(&finding.sentence()).into_owned(),
            help: self.mask_some(&finding.help),
            file: finding.excerpt.path.to_string_lossy(),
            line: finding.excerpt.line(),
            fixable: finding.fix.is_some(),
        }
    }

    pub fn trial_json<'a>(&self, trial: &'a Trial) -> TrialJson<'a> {
        let firing = trial.firing.as_ref();
        let verdict = firing.map(|firing| &firing.verdict).map(|verdict| VerdictJson {
            blocked: verdict.blocked,
            decision: verdict.decision,
            context: self.mask_some(&verdict.context),
            error: self.mask_some(&verdict.error),
            halted: verdict.halted,
            reason: self.mask_some(&verdict.reason),
            user_message: self.mask_some(&verdict.user_message),
            title: self.mask_some(&verdict.title),
        });
        TrialJson {
            hook: self.hook_json(trial.hook),
            sample: self.mask(&trial.sample),
            status: trial.status(),
            exit: firing.and_then(|firing| firing.exit),
            duration_ms: firing.map_or(0.0, |firing| firing.duration.as_micros() as f64 / 1000.0),
            verdict,
            findings: trial.findings.iter().map(|finding| self.finding_json(finding)).collect(),
            reason: self.mask_some(&trial.skipped),
            stderr: firing.map(|firing| self.mask(&firing.stderr)),
            reproduce: firing.and_then(|firing| self.mask_some(&firing.reproduce)),
        }
    }
}
