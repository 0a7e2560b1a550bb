//! Fires one hook with each of its samples in turn.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Firing, Kind, Options, Replayed, Trial,
    cases::{self, Case},
    diagnosis::{Evidence, Tone},
    fire::Launcher,
    rules::*,
    samples::{Sample, Sampler},
    weighing::weigh,
};
use crate::{
    error::{During, Result},
    lint::{Finding, Machine},
    protocol::{
        Event,
        verdict::{self, Ending, Verdict},
    },
    settings::{Hook, companions::cases_file},
    sys::{interrupt, write},
    text::{Excerpt, shorten},
};

const DEFAULT_CAP: f64 = 30.0;
/// A longer time would overflow a deadline.
const LONGEST: f64 = 1e8;

/// The case that a sample came from, and its place in the cases file.
type Expected = Option<(Case, Excerpt)>;

pub struct Job<'a, 'v> {
    pub hook: &'v Hook,
    pub event: &'static Event,
    pub options: &'a Options,
    pub env: &'a [(String, String)],
    pub scratch: &'a Path,
}

/// What the samples of one hook have shown so far.
#[derive(Default)]
struct Progress<'v> {
    trials: Vec<Trial<'v>>,
    /// That of its first sample.
    usual_tone: Tone,
}

impl<'v> Job<'_, 'v> {
    pub fn run(&self, machine: &Machine) -> Result<Vec<Trial<'v>>> {
        let sampler = Sampler { hook: self.hook, event: self.event, scratch: self.scratch };
        let (samples, last) = match self.options.replayed.is_empty() {
            true => self.own_samples(&sampler),
            false => self.replayed_samples(&sampler),
        };
        let mut progress = Progress::default();
        for (sample, case) in samples {
            let skip = |why: String| Trial::skipped(self.hook, why).with_sample(&sample.label);
            if !sampler.fits(&sample.payload) {
                progress.trials.push(skip("the hook's matcher or `if` leaves this out".into()));
            } else if self.options.dry_run {
                progress.trials.push(skip(format!("would run: {}", self.hook.handler.summary())));
            } else if !interrupt::happened() && (case.is_some() || !progress.trials.iter().any(is_hopeless)) {
                sampler.materialize(&sample.payload).during("write", self.scratch)?;
                self.fire(&sample, case, &mut progress);
            }
        }
        let mut trials = progress.trials;
        if trials.iter().any(|trial| trial.firing.is_some()) {
            weigh(&mut trials, self.hook, machine);
        }
        trials.extend(last);
        Ok(trials)
    }

    fn replayed_samples(&self, sampler: &Sampler) -> (Vec<(Sample, Expected)>, Option<Trial<'v>>) {
        let fits = |replayed: &&Replayed| replayed.event == self.event && sampler.fits(&replayed.payload);
        let sample = |replayed: &Replayed| {
            (
                Sample {
                    label: replayed.name.clone(),
                    kind: Kind::Replayed,
                    payload: replayed.payload.clone(),
                },
                None,
            )
        };
        let samples: Vec<_> = self.options.replayed.iter().filter(fits).map(sample).collect();
        let skipped = samples
            .is_empty()
            .then(|| Trial::skipped(self.hook, "its matcher or `if` fits none of the payloads"));
        (samples, skipped)
    }

    /// The built-in samples and the user's cases, and any result that takes the place of some.
    fn own_samples(&self, sampler: &Sampler) -> (Vec<(Sample, Expected)>, Option<Trial<'v>>) {
        let mut samples: Vec<_> = sampler.built_in().into_iter().map(|sample| (sample, None)).collect();
        let file = self.hook.script().map(cases_file);
        let cases = match file.as_deref().map_or(Ok(Vec::new()), cases::read) {
            Ok(cases) => cases,
            Err(finding) => {
                let skipped = Trial::skipped(self.hook, "its cases file is invalid").with_sample("cases");
                return (samples, Some(Trial { findings: vec![*finding], ..skipped }));
            }
        };
        let is_for_event = |(case, _): &(Case, Excerpt)| {
            case.event.as_deref().is_none_or(|name| Event::loose(name) == Some(self.event))
        };
        let cases = cases.into_iter().filter(is_for_event);
        samples.extend(cases.map(|(case, place)| (sampler.of_case(&case), Some((case, place)))));
        let skipped = samples.is_empty().then(|| {
            let place = file.map(|file| self.hook.source.workspace.show(&file));
            let place = place.as_deref().unwrap_or("a file NAME.cases.toml beside its script");
            Trial::skipped(self.hook, format!("no sample fits its matcher and `if`; write a case in {place}"))
        });
        (samples, skipped)
    }

    /// How long the hook may take, and hookman's cap if that is what sets it.
    fn time_limit(&self) -> (Duration, Option<f64>) {
        let handler = &self.hook.handler;
        // The client does not time a background hook.
        let own = if handler.is_async() { f64::INFINITY } else { handler.effective_timeout(self.event) };
        let cap = Some(self.options.timeout.unwrap_or(DEFAULT_CAP)).filter(|cap| *cap < own);
        (Duration::from_secs_f64(cap.unwrap_or(own).min(LONGEST)), cap)
    }

    fn fire(&self, sample: &Sample, case: Expected, progress: &mut Progress<'v>) {
        let (hook, event, (timeout, cap)) = (self.hook, self.event, self.time_limit());
        let launcher = Launcher { hook, event, env: self.env, scratch: self.scratch, timeout };
        let fired = launcher.fire(&sample.payload);
        let (outcome, timed_out) = (&fired.outcome, fired.outcome.ending == Ending::TimedOut);
        let tool = sample.payload["tool_name"].as_str().unwrap_or_default();
        let (output, usual_tone) = (outcome.output(event), progress.usual_tone);
        let verdict = match timed_out && cap.is_some() {
            true => Verdict::default(),
            false => verdict::judge(event, &hook.handler, tool, outcome, &output),
        };
        let evidence =
            Evidence { hook, event, sample, fired: &fired, output, verdict: &verdict, usual_tone, cap };
        let mut findings = evidence.findings();
        if progress.trials.is_empty() {
            progress.usual_tone = evidence.tone();
        }
        let (exit, stderr) = (outcome.ending.code(), last_lines(&outcome.stderr));
        let mut firing =
            Firing { exit, timed_out, duration: fired.duration, verdict, stderr, reproduce: None };
        if let Some((case, place)) = case {
            findings.extend(
                case.unmet(&firing).into_iter().map(|message| CASE_FAILED.at(place.clone(), message)),
            );
        }
        if findings.iter().any(Finding::is_error) && !interrupt::happened() {
            firing.reproduce = self.save(sample, progress.trials.len()).map(|file| launcher.by_hand(&file));
        }
        let (kind, sample, firing) = (sample.kind, sample.label.clone(), Some(Box::new(firing)));
        progress.trials.push(Trial { hook, sample, kind, skipped: None, firing, findings });
    }

    /// Keeps a payload where it outlives the scratch folder.
    fn save(&self, sample: &Sample, index: usize) -> Option<PathBuf> {
        let path =
            self.hook.source.workspace.state.join("payloads").join(format!("{}-{index}.json", self.hook.id));
        write::create_private(&path).and_then(|mut file| writeln!(file, "{}", sample.payload)).ok()?;
        Some(path)
    }
}

fn last_lines(text: &str) -> String {
    let mut lines: Vec<String> =
        text.trim_end().lines().rev().take(10).map(|line| shorten(line, 300)).collect();
    lines.reverse();
    lines.join("\n")
}

/// Another sample would only end the same way.
fn is_hopeless(trial: &Trial) -> bool {
    trial.findings.iter().any(|finding| [CANNOT_START, TIMED_OUT, ACCIDENTAL_BLOCK].contains(&finding.rule))
}
