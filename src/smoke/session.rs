//! One test run: asks for consent, and fires the hooks in parallel.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use super::{
    Options, Report, Trial,
    job::Job,
    rules::*,
    selection::{self, Fate},
};
use crate::{
    change::consent::Consent,
    error::{During, Error, Result},
    lint::{self, Finding, Machine},
    settings::{Hook, Scope, Source, View, Why},
    sys::{disk::Disk, interrupt, platform, process},
};

pub struct Session<'v> {
    view: &'v View,
    options: &'v Options,
    hooks: Vec<(&'v Hook, Fate)>,
    /// The hooks that would be fired, but have no consent.
    pub unconsented: Vec<(&'v Hook, Consent)>,
    /// The settings files whose `env` has no consent.
    pub unconsented_env: Vec<(&'v Source, Consent)>,
}

impl<'v> Session<'v> {
    pub fn new(view: &'v View, options: &'v Options) -> Result<Self> {
        let hooks = selection::choose(view, options)?;
        let mut session = Self { view, options, hooks, unconsented: Vec::new(), unconsented_env: Vec::new() };
        if !session.options.trust && !Consent::to_everything_in(&view.workspace).is_given() {
            session.find_unconsented();
        }
        Ok(session)
    }

    fn find_unconsented(&mut self) {
        let to_fire =
            || self.hooks.iter().filter(|(_, fate)| matches!(fate, Fate::Fire(_))).map(|(hook, _)| *hook);
        self.unconsented = to_fire()
            .map(|hook| (hook, Consent::to_run(hook, &Disk::default())))
            .filter(|(_, consent)| !consent.is_given())
            .collect();
        let has_env = |source: &&Source| {
            matches!(source.scope, Scope::Project | Scope::Local)
                && source.setting("env").is_some_and(|env| !env.is_vacant())
        };
        let sources = self
            .view
            .sources
            .iter()
            .map(|source| &**source)
            .filter(has_env)
            .filter(|_| to_fire().next().is_some());
        self.unconsented_env = sources
            .map(|source| (source, Consent::to_use_env(source)))
            .filter(|(_, consent)| !consent.is_given())
            .collect();
    }

    /// Remembers these consents, and lets this run use them.
    pub fn grant(&mut self, consents: &[Consent]) -> Result<()> {
        consents.iter().try_for_each(Consent::give)?;
        let everything = consents.contains(&Consent::to_everything_in(&self.view.workspace));
        self.unconsented.retain(|(_, consent)| !everything && !consent.is_given());
        self.unconsented_env.retain(|(_, consent)| !everything && !consent.is_given());
        Ok(())
    }

    pub fn hook_count(&self) -> usize {
        self.hooks.len()
    }

    fn dead(hook: &'v Hook, machine: &Machine) -> Trial<'v> {
        let reason = hook.reason().unwrap_or_default();
        // A void file has its own findings, which serve all of its hooks.
        let own_fault =
            hook.fault.filter(|_| hook.source.void().is_none()).map(|index| &hook.source.faults[index]);
        let mut findings = match (own_fault, &hook.why) {
            (Some(fault), _) => Vec::from_iter(lint::of_fault(&hook.source, fault)),
            (None, Some(Why::NeverFires(_))) => lint::of_hook(hook, machine),
            _ => Vec::new(),
        };
        findings.retain(Finding::is_error);
        if findings.is_empty() {
            let finding = NEVER_FIRES.at(hook.source.excerpt(&hook.handler.0.span), &reason);
            findings.push(
                finding
                    .effect("Claude Code never runs this hook")
                    .help("`hookman check` shows the place and the fix"),
            );
        }
        Trial { findings, ..Trial::skipped(hook, "it never fires") }
    }

    /// The `env` of the settings files, less any that has no consent.
    fn env(&self) -> Vec<(String, String)> {
        let is_withheld =
            |source: &Source| self.unconsented_env.iter().any(|(withheld, _)| withheld.path == source.path);
        let entries = self.view.env().filter(|(source, ..)| !is_withheld(source));
        entries.map(|(_, name, value)| (name.to_owned(), value)).collect()
    }

    fn is_reported(&self, finding: &Finding) -> bool {
        !self.view.allows(finding.rule.name)
            && self.options.allow.iter().all(|name| name != finding.rule.name)
    }

    /// The trials of each hook, in the hooks' order. After an interruption some are missing.
    fn fire_all(&self, scratch: &Path, progress: &(dyn Fn() + Sync)) -> Result<Vec<Trial<'v>>> {
        let (env, disk, next) = (self.env(), Disk::default(), AtomicUsize::new(0));
        let withheld: HashSet<&str> = self.unconsented.iter().map(|(hook, _)| hook.id.as_str()).collect();
        let try_hook = |index: usize, machine: &Machine| match &self.hooks[index] {
            (hook, Fate::Skip(why)) => Ok(vec![Trial::skipped(hook, why)]),
            (hook, Fate::Dead) => Ok(vec![Self::dead(hook, machine)]),
            (hook, Fate::Fire(_)) if withheld.contains(hook.id.as_str()) => {
                let why = format!("needs your consent, or --trust, to run: {}", hook.handler.summary());
                Ok(vec![Trial::skipped(hook, why)])
            }
            (hook, Fate::Fire(event)) => {
                let scratch = &scratch.join(index.to_string());
                let trials = Job { hook, event, options: self.options, env: &env, scratch }.run(machine);
                // What this leaves goes with the whole scratch folder.
                let _ = fs::remove_dir_all(scratch);
                trials
            }
        };
        let results: Vec<OnceLock<Result<Box<[Trial]>>>> =
            self.hooks.iter().map(|_| OnceLock::new()).collect();
        let work = || {
            let machine = Machine::new(self.view, &disk);
            while !interrupt::happened() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(result) = results.get(index) else { break };
                result.get_or_init(|| try_hook(index, &machine).map(Vec::into_boxed_slice));
                progress();
            }
        };
        thread::scope(|scope| {
            (0..self.options.jobs.min(self.hooks.len())).for_each(|_| drop(scope.spawn(work)))
        });
        let mut trials = Vec::with_capacity(results.len());
        for result in results.into_iter().filter_map(OnceLock::into_inner) {
            trials.extend(result?);
        }
        Ok(trials)
    }

    /// `progress` is called as each hook finishes.
    pub fn run(&self, progress: &(dyn Fn() + Sync)) -> Result<Report<'v>> {
        interrupt::catch();
        platform::adopt_orphans();
        let scratch = tempfile::Builder::new()
            .prefix("hookman-")
            .tempdir()
            .during("create a folder in", &std::env::temp_dir())?;
        let mut trials = self.fire_all(scratch.path(), progress)?;
        let firings = || trials.iter().filter_map(|trial| trial.firing.as_ref());
        if interrupt::happened() || firings().any(|firing| firing.timed_out) {
            process::sweep();
        }
        if interrupt::happened() {
            return Err(Error::interrupted());
        }
        let mut findings = self.file_findings(firings().next().is_some());
        for findings in trials.iter_mut().map(|trial| &mut trial.findings).chain([&mut findings]) {
            findings.retain(|finding| self.is_reported(finding));
        }
        Ok(Report {
            trials,
            findings,
            withheld: if self.options.dry_run { 0 } else { self.unconsented.len() },
        })
    }

    fn file_findings(&self, fired: bool) -> Vec<Finding> {
        let in_play = |source: &Source| match self.options.only.is_empty() {
            true => {
                self.options.scope.is_none_or(|scope| scope == source.scope)
                    && source.plugin.as_ref().is_none_or(|plugin| plugin.enabled_by.is_some())
            }
            false => self.hooks.iter().any(|(hook, _)| hook.source.path == source.path),
        };
        let void = self.view.sources.iter().filter(|source| source.void().is_some() && in_play(source));
        let withheld = self.unconsented_env.iter().filter(|_| fired).filter_map(|(source, _)| {
            let finding = ENV_WITHHELD.at(
                source.excerpt(&source.document.root.as_ref()?.member("env")?.key_span),
                format!("the `env` of {} was withheld", source.shown()),
            );
            Some(
                finding
                    .effect("hooks ran without it, unlike in Claude Code")
                    .help("agree to it on a terminal, or add --trust"),
            )
        });
        void.flat_map(|source| lint::of_source(source)).filter(Finding::is_error).chain(withheld).collect()
    }
}
