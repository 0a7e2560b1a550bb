//! Fires one hook with each of its samples in turn.

use std::{io::Write, path::Path, time::Duration};

use super::{
    Firing, Kind, Options, Trial,
    cases::{self, Case},
    diagnosis::Evidence,
    fire::Launcher,
    rules::*,
    samples::{Sample, Sampler},
};
use crate::{
    error::{During, Result},
    lint::{self, Finding, Machine, Rule, Severity},
    protocol::{
        Event,
        verdict::{self, Ending},
    },
    settings::{Hook, companions::cases_file},
    sys::{interrupt, write},
    text::{Excerpt, shorten},
};

/// Findings of `check` that explain a hook which runs, and yet does not work.
const SILENT_FAULTS: &[&Rule] = &[
    lint::rules::STDIO_PATH,
    lint::rules::OUTDATED_FIELD,
    lint::rules::UNSET_VARIABLE,
    lint::rules::DROPPED_EXIT_STATUS,
    lint::rules::ASYNC_GUARD,
];
const DEFAULT_CAP: f64 = 30.0;

/// The case that a sample came from, and its place in the cases file.
type Expected = Option<(Case, Excerpt)>;

pub struct Job<'a, 'v> {
    pub hook: &'v Hook,
    pub event: &'static Event,
    pub options: &'a Options,
    pub env: &'a [(String, String)],
    pub scratch: &'a Path,
}

pub fn unfired<'v>(
    hook: &'v Hook,
    sample: &str,
    why: impl Into<String>,
    findings: Vec<Finding>,
) -> Trial<'v> {
    Trial {
        hook,
        sample: sample.into(),
        kind: Kind::Ordinary,
        skipped: Some(why.into()),
        firing: None,
        findings,
    }
}

impl<'v> Job<'_, 'v> {
    pub fn run(&self, machine: &Machine) -> Result<Vec<Trial<'v>>> {
        let sampler = Sampler { hook: self.hook, event: self.event, scratch: self.scratch };
        let (samples, mut last) = self.samples(&sampler);
        let (mut trials, mut usually_silent) = (Vec::<Trial>::new(), false);
        for (sample, case) in samples {
            if !sampler.fits(&sample.payload) {
                trials.push(unfired(
                    self.hook,
                    &sample.label,
                    "the hook's matcher or `if` leaves this out",
                    Vec::new(),
                ));
            } else if self.options.dry_run {
                trials.push(unfired(
                    self.hook,
                    &sample.label,
                    format!("would run: {}", self.hook.handler.summary()),
                    Vec::new(),
                ));
            } else if !interrupt::happened() && (case.is_some() || !trials.iter().any(is_hopeless)) {
                sampler.materialize(&sample.payload).during("write", self.scratch)?;
                trials.push(self.trial(&sample, case, &mut usually_silent, trials.len()));
            }
        }
        if trials.iter().any(|trial| trial.firing.is_some()) {
            explain(&mut trials, lint::of_hook(self.hook, machine));
        }
        trials.append(&mut last);
        Ok(trials)
    }

    /// The samples with their cases, and any result that takes the place of some.
    fn samples(&self, sampler: &Sampler) -> (Vec<(Sample, Expected)>, Vec<Trial<'v>>) {
        if !self.options.replayed.is_empty() {
            let fitting = self
                .options
                .replayed
                .iter()
                .filter(|replayed| replayed.event == self.event && sampler.fits(&replayed.payload));
            let samples: Vec<_> = fitting
                .map(|replayed| {
                    (
                        Sample {
                            label: replayed.name.clone(),
                            kind: Kind::Replayed,
                            payload: replayed.payload.clone(),
                        },
                        None,
                    )
                })
                .collect();
            let skipped = samples
                .is_empty()
                .then(|| unfired(self.hook, "", "its matcher or `if` fits none of the payloads", Vec::new()));
            return (samples, skipped.into_iter().collect());
        }
        let mut samples: Vec<_> = sampler.built_in().into_iter().map(|sample| (sample, None)).collect();
        let file = self.hook.script().map(cases_file);
        match file.as_deref().map_or(Ok(Vec::new()), cases::read) {
            Err(finding) => {
                return (
                    samples,
                    vec![unfired(self.hook, "cases", "its cases file is invalid", vec![*finding])],
                );
            }
            Ok(cases) => {
                let cases = cases.into_iter().filter(|(case, _)| {
                    case.event.as_deref().is_none_or(|name| Event::loose(name) == Some(self.event))
                });
                samples.extend(cases.map(|(case, place)| (sampler.of_case(&case), Some((case, place)))));
            }
        }
        let place = file.map_or("a file NAME.cases.toml beside its script".into(), |file| {
            self.hook.source.workspace.show(&file)
        });
        let skipped = samples.is_empty().then(|| {
            unfired(
                self.hook,
                "",
                format!("no sample fits its matcher and `if`; write a case in {place}"),
                Vec::new(),
            )
        });
        (samples, skipped.into_iter().collect())
    }

    fn trial(&self, sample: &Sample, case: Expected, usually_silent: &mut bool, index: usize) -> Trial<'v> {
        let (hook, event) = (self.hook, self.event);
        // The client does not time a background hook.
        let own = if hook.handler.is_async() { f64::INFINITY } else { hook.handler.effective_timeout(event) };
        let cap = Some(self.options.timeout.unwrap_or(DEFAULT_CAP)).filter(|cap| *cap < own);
        let timeout = Duration::try_from_secs_f64(cap.unwrap_or(own)).unwrap_or(Duration::MAX);
        let launcher = Launcher { hook, event, env: self.env, scratch: self.scratch, timeout };
        let fired = launcher.fire(&sample.payload);
        let (outcome, timed_out) = (&fired.outcome, fired.outcome.ending == Ending::TimedOut);
        let verdict = match timed_out && cap.is_some() {
            true => verdict::Verdict::default(),
            false => verdict::judge(
                event,
                &hook.handler,
                sample.payload["tool_name"].as_str().unwrap_or_default(),
                outcome,
            ),
        };
        let mut findings = Evidence {
            hook,
            event,
            sample,
            fired: &fired,
            output: outcome.output(event),
            verdict: &verdict,
            usually_silent: *usually_silent,
            cap,
        }
        .findings();
        if index == 0 {
            *usually_silent = outcome.stdout.trim().is_empty() && outcome.stderr.trim().is_empty();
        }
        let stderr: Vec<String> =
            outcome.stderr.trim_end().lines().rev().take(10).map(|line| shorten(line, 300)).collect();
        let stderr = stderr.into_iter().rev().collect::<Vec<_>>().join("\n");
        let mut firing = Firing {
            exit: outcome.ending.code(),
            timed_out,
            duration: fired.duration,
            verdict,
            stderr,
            reproduce: None,
        };
        if let Some((case, place)) = case {
            findings.extend(
                case.unmet(&firing).into_iter().map(|message| CASE_FAILED.at(place.clone(), message)),
            );
        }
        if findings.iter().any(Finding::is_error) {
            let file = hook.source.workspace.state.join("payloads").join(format!("{}-{index}.json", hook.id));
            let saved =
                write::create_private(&file).and_then(|mut file| writeln!(file, "{}", sample.payload));
            firing.reproduce = saved.ok().map(|()| launcher.by_hand(&file));
        }
        Trial {
            hook,
            sample: sample.label.clone(),
            kind: sample.kind,
            skipped: None,
            firing: Some(firing),
            findings,
        }
    }
}

/// Another sample would only end the same way.
fn is_hopeless(trial: &Trial) -> bool {
    trial.findings.iter().any(|finding| [CANNOT_START, TIMED_OUT, ACCIDENTAL_BLOCK].contains(&finding.rule))
}

/// Adds what `check` knows, and weighs each sample's findings against the others'.
fn explain(trials: &mut [Trial], known: Vec<Finding>) {
    let (mut silent, causes): (Vec<Finding>, Vec<Finding>) =
        known.into_iter().partition(|finding| SILENT_FAULTS.contains(&finding.rule));
    let causes: Vec<Finding> = causes.into_iter().filter(Finding::is_error).collect();
    // The text of a guard that refuses properly elsewhere is only a log.
    let refuses =
        trials.iter().any(|trial| trial.firing.as_ref().is_some_and(|firing| firing.verdict.blocked));
    for trial in trials.iter_mut() {
        for finding in trial.findings.iter_mut().filter(|finding| refuses && finding.rule == DROPPED_OUTPUT) {
            finding.severity = Severity::Note;
        }
        silent.retain(|known| trial.findings.iter().all(|finding| finding.rule != known.rule));
    }
    if silent.iter().any(Finding::is_error) {
        trials.iter_mut().for_each(|trial| {
            trial.findings.retain(|finding| finding.rule != INEFFECTIVE_REFUSAL || finding.is_error())
        });
    }
    if let Some(trial) = trials
        .iter_mut()
        .find(|trial| is_hopeless(trial) || trial.findings.iter().any(|finding| finding.rule == HOOK_ERROR))
    {
        trial.findings.extend(causes);
    }
    trials[0].findings.extend(silent);
}
