//! Decides which hooks a test run fires, and fires them in parallel.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use super::{
    Replayed, Report, Trial,
    job::{Job, unfired},
    rules::*,
};
use crate::{
    change::consent::Consent,
    error::{During, Error, Result},
    lint::{self, Finding, Machine},
    protocol::{Event, event::Quirk, handler::Kind},
    settings::{Hook, Scope, Source, View, Why, select},
    sys::{disk::Disk, http, interrupt, platform, process},
};

#[derive(Default)]
pub struct Options {
    /// Hooks and events. None means all.
    pub only: Vec<String>,
    pub skip: Vec<String>,
    pub scope: Option<Scope>,
    pub trust: bool,
    pub all: bool,
    pub network: bool,
    pub dry_run: bool,
    pub timeout: Option<f64>,
    pub jobs: usize,
    pub replayed: Vec<Replayed>,
}

enum Fate {
    Fire(&'static Event),
    Skip(String),
    /// The client would not run it, which is a failure.
    Dead,
}

pub struct Session<'v> {
    view: &'v View,
    options: Options,
    hooks: Vec<(&'v Hook, Fate)>,
    /// The hooks that would be fired, but have no consent.
    pub unconsented: Vec<(&'v Hook, Consent)>,
    /// The settings files whose `env` has no consent.
    pub unconsented_env: Vec<(&'v Source, Consent)>,
}

/// The ids of the hooks that these words name. A word may be an event.
fn ids_of<'v>(view: &'v View, words: &[String], scope: Option<Scope>) -> Result<HashSet<&'v str>> {
    let mut ids = HashSet::new();
    for word in words {
        let of_event = |event| {
            view.hooks
                .iter()
                .filter(move |hook| hook.event.or_else(|| Event::loose(&hook.event_name)) == Some(event))
                .collect()
        };
        let hooks = match (Event::exact(word), select::named(view, word, scope)) {
            (Some(event), _) => of_event(event),
            (None, Ok(hooks)) => hooks,
            (None, Err(error)) => match Event::parse(word) {
                Ok(event) => of_event(event),
                Err(unknown)
                    if unknown.help.as_ref().is_some_and(|help| help.starts_with("did you"))
                        && word.starts_with(char::is_uppercase) =>
                {
                    return Err(unknown);
                }
                Err(_) => return Err(error),
            },
        };
        ids.extend(hooks.into_iter().map(|hook: &Hook| hook.id.as_str()));
    }
    Ok(ids)
}

impl<'v> Session<'v> {
    pub fn new(view: &'v View, options: Options) -> Result<Self> {
        let (named, skipped) =
            (ids_of(view, &options.only, options.scope)?, ids_of(view, &options.skip, None)?);
        let listed = |hook: &Hook| {
            view.sidecars.iter().flat_map(|(_, sidecar)| &sidecar.skip).any(|word| {
                hook.answers_to(word) || Event::loose(word).is_some_and(|event| hook.event == Some(event))
            })
        };
        let fate = |hook: &Hook| {
            let is_named = named.contains(hook.id.as_str());
            let event = match (&hook.why, hook.event) {
                _ if skipped.contains(hook.id.as_str()) => return Fate::Skip("--skip leaves it out".into()),
                _ if !is_named && listed(hook) => {
                    return Fate::Skip("`skip` in hookman.json leaves it out".into());
                }
                (Some(Why::Disabled(_)), _) => return Fate::Skip("it is disabled".into()),
                (Some(Why::SwitchedOff(why)), _) if !hook.scope().is_editable() => {
                    return Fate::Skip(why.clone());
                }
                (Some(Why::Shadowed(..)), _) => return Fate::Skip(hook.reason().unwrap_or_default()),
                (None | Some(Why::Conditional(_)), Some(event)) => event,
                _ => return Fate::Dead,
            };
            match hook.handler.kind() {
                Some(Kind::Prompt | Kind::Agent) => {
                    Fate::Skip("it is valid, but only the client can ask a model".into())
                }
                Some(Kind::McpTool) => {
                    Fate::Skip("it is valid, but only the client can call an MCP server".into())
                }
                Some(Kind::Http) if !options.network && !http::is_loopback(&hook.handler.summary()) => {
                    Fate::Skip("its URL is not on this machine; add --network to call it".into())
                }
                _ if event.has(Quirk::DoesTheWork) && !is_named && !options.all => {
                    Fate::Skip(format!("a {event} hook changes worktrees; name it, or add --all"))
                }
                _ => Fate::Fire(event),
            }
        };
        let is_wanted = |hook: &&Hook| {
            options.scope.is_none_or(|scope| hook.scope() == scope)
                && (options.only.is_empty() || named.contains(hook.id.as_str()))
                && (options.replayed.is_empty()
                    || options.replayed.iter().any(|replayed| hook.event == Some(replayed.event)))
        };
        let hooks: Vec<(&Hook, Fate)> =
            view.in_lifecycle_order().into_iter().filter(is_wanted).map(|hook| (hook, fate(hook))).collect();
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
        let mut findings = if matches!(hook.why, Some(Why::NeverFires(_))) {
            lint::of_hook(hook, machine)
        } else {
            Vec::new()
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
        unfired(hook, "", "it never fires", findings)
    }

    /// `progress` is called as each hook finishes.
    pub fn run(&self, progress: &(dyn Fn(&Hook) + Sync)) -> Result<Report<'v>> {
        let scratch = tempfile::Builder::new()
            .prefix("hookman-")
            .tempdir()
            .during("create a folder in", &std::env::temp_dir())?;
        let is_withheld =
            |source: &Source| self.unconsented_env.iter().any(|(withheld, _)| withheld.path == source.path);
        let env: Vec<(String, String)> = self
            .view
            .env()
            .filter(|(source, ..)| !is_withheld(source))
            .map(|(_, name, value)| (name.to_owned(), value))
            .collect();
        let withheld: HashSet<&str> = self.unconsented.iter().map(|(hook, _)| hook.id.as_str()).collect();
        interrupt::catch();
        platform::adopt_orphans();

        let (next, disk) = (AtomicUsize::new(0), Disk::default());
        let work = || -> Result<Vec<(usize, Vec<Trial<'v>>)>> {
            let (machine, mut done) = (Machine::new(self.view, &disk), Vec::new());
            while let Some((index, (hook, fate))) = Some(next.fetch_add(1, Ordering::Relaxed))
                .and_then(|index| Some((index, self.hooks.get(index)?)))
                .filter(|_| !interrupt::happened())
            {
                let trials = match fate {
                    Fate::Skip(why) => vec![unfired(hook, "", why, Vec::new())],
                    Fate::Dead => vec![Self::dead(hook, &machine)],
                    Fate::Fire(_) if withheld.contains(hook.id.as_str()) => {
                        vec![unfired(
                            hook,
                            "",
                            format!("needs your consent, or --trust, to run: {}", hook.handler.summary()),
                            Vec::new(),
                        )]
                    }
                    Fate::Fire(event) => Job {
                        hook,
                        event,
                        options: &self.options,
                        env: &env,
                        scratch: &scratch.path().join(index.to_string()),
                    }
                    .run(&machine)?,
                };
                progress(hook);
                done.push((index, trials));
            }
            Ok(done)
        };
        let shares: Result<Vec<_>> = thread::scope(|scope| {
            let workers: Vec<_> =
                (0..self.options.jobs.min(self.hooks.len())).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let mut done: Vec<_> = shares?.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        let trials: Vec<Trial> = done.into_iter().flat_map(|(_, trials)| trials).collect();
        if interrupt::happened()
            || trials.iter().any(|trial| trial.firing.as_ref().is_some_and(|firing| firing.timed_out))
        {
            process::sweep();
        }
        if interrupt::happened() {
            return Err(Error::interrupted());
        }
        let findings = self.file_findings(trials.iter().any(|trial| trial.firing.is_some()));
        Ok(Report { trials, findings, withheld: if self.options.dry_run { 0 } else { withheld.len() } })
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
