//! `hookman test`: fires hooks as the client does, and reads their output as the client does.

mod cases;
mod complaint;
mod diagnosis;
mod failure;
mod fire;
mod job;
mod misfire;
mod output_faults;
mod replayed;
mod request;
pub mod rules;
mod samples;
mod selection;
mod session;
mod stray_fields;
mod weighing;

use std::time::Duration;

pub use replayed::Replayed;
pub use samples::Kind;
pub use selection::Options;
pub use session::Session;

use crate::{lint::Finding, protocol::verdict::Verdict, settings::Hook};

/// A hook that takes longer is flagged.
pub const SLOW: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Skip,
}

/// One hook, given one sample.
pub struct Trial<'v> {
    pub hook: &'v Hook,
    pub sample: String,
    pub kind: Kind,
    /// Why it was not fired.
    pub skipped: Option<String>,
    pub firing: Option<Box<Firing>>,
    pub findings: Vec<Finding>,
}

pub struct Firing {
    pub exit: Option<i32>,
    pub timed_out: bool,
    pub duration: Duration,
    pub verdict: Verdict,
    /// The end of it.
    pub stderr: String,
    /// A shell line that does the same by hand. Only a failure has one.
    pub reproduce: Option<String>,
}

impl<'v> Trial<'v> {
    fn skipped(hook: &'v Hook, why: impl Into<String>) -> Self {
        let (sample, findings) = Default::default();
        Self { hook, sample, kind: Kind::Ordinary, skipped: Some(why.into()), firing: None, findings }
    }

    fn with_sample(self, sample: &str) -> Self {
        Self { sample: sample.into(), ..self }
    }

    pub fn status(&self) -> Status {
        match self.firing {
            _ if self.findings.iter().any(Finding::is_error) => Status::Fail,
            Some(_) => Status::Pass,
            None => Status::Skip,
        }
    }
}

pub struct Report<'v> {
    pub trials: Vec<Trial<'v>>,
    /// About whole files.
    pub findings: Vec<Finding>,
    /// How many hooks were not run for want of consent.
    pub withheld: usize,
}

impl Report<'_> {
    pub fn failed(&self, strict: bool) -> bool {
        self.withheld > 0
            || self
                .trials
                .iter()
                .flat_map(|trial| &trial.findings)
                .chain(&self.findings)
                .any(|finding| finding.counts(strict))
    }

    /// How long the client waits for the hooks of these events. Those of one event run at once.
    pub fn wait_for(&self, events: &[&str]) -> Option<Duration> {
        let slowest = |event: &&str| {
            let trials = self
                .trials
                .iter()
                .filter(|trial| *trial.hook.event_name == **event && trial.kind.is_everyday());
            trials
                .filter_map(|trial| trial.firing.as_ref())
                .filter(|firing| !firing.verdict.backgrounded)
                .map(|firing| firing.duration)
                .max()
        };
        events.iter().filter_map(slowest).reduce(|sum, wait| sum + wait)
    }
}
