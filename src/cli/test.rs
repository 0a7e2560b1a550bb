use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Context, Exit, completions, flags::seconds};
use crate::{
    change::consent::Consent,
    error::{During, Result},
    json::Node,
    ops::check,
    settings::{Hook, Source},
    smoke::{Options, Replayed, Report, Session},
    sys::paths,
    text::listed,
    ui::json::Each,
};

const EXAMPLES: &str = "\
A hook runs only with your consent. `add`, `new` and `update` give it for what they write.

Examples:
  hookman test
  hookman test guard-bash
  hookman test PreToolUse --payload .claude/hook-data/payloads
  hookman test --trust --strict --junit hooks.xml      (in CI)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only these hooks, or the hooks of these events
    #[arg(value_name = "HOOK|EVENT", add = completions::hooks_and_events())]
    only: Vec<String>,
    /// Run hooks without asking, this once
    #[arg(long)]
    trust: bool,
    /// Also fire WorktreeCreate and WorktreeRemove hooks
    #[arg(long)]
    all: bool,
    /// Leave a hook out
    #[arg(long, value_name = "HOOK", add = completions::hooks())]
    skip: Vec<String>,
    /// Replay a captured payload, or a folder of them, in place of the samples
    #[arg(long, value_name = "FILE")]
    payload: Option<PathBuf>,
    /// Cut hooks off after this long, if their own timeout is longer [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,
    /// How many hooks run at once
    #[arg(short, long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Let http hooks call other machines
    #[arg(long)]
    network: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Switch a rule off
    #[arg(long, value_name = "RULE", value_delimiter = ',', add = completions::rules())]
    allow: Vec<String>,
    /// Show what would run, and run nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Json<R, F> {
    results: R,
    findings: F,
}

/// Each thing that lacks consent, in words.
fn questions(session: &Session) -> Vec<(String, Consent)> {
    let of_hook = |(hook, consent): &(&Hook, Consent)| {
        let (event, name, place) = (&hook.event_name, hook.name(), hook.location());
        (format!("{event} {name} ({place}): {}", hook.handler.summary()), consent.clone())
    };
    let of_env = |(source, consent): &(&Source, Consent)| {
        let names = source.setting("env").into_iter().flat_map(Node::members).map(|entry| &entry.key);
        (format!("the env of {}, which sets {}", source.shown(), listed(names, "and")), consent.clone())
    };
    session.unconsented.iter().map(of_hook).chain(session.unconsented_env.iter().map(of_env)).collect()
}

/// Shows what would run, in full, and remembers the answer.
fn ask_consent(context: &Context, session: &mut Session) -> Result<()> {
    const ANSWERS: [&str; 4] =
        ["No, skip them", "Yes, and remember these", "Choose which", "Yes, and always in this project"];
    let ui = context.ui;
    let (labels, consents): (Vec<String>, Vec<Consent>) = questions(session).into_iter().unzip();
    let question = match labels.len() {
        0 => return Ok(()),
        1 => "Run it?".into(),
        several => format!("Run all {several}?"),
    };
    // One line each, so that no command can pose as several harmless ones.
    let lines: String = labels.iter().map(|label| format!("\n  {}", ui.inline(label))).collect();
    ui.show_for_question(&format!(
        "hookman did not write these, or they have changed since. Testing runs them on this machine:{lines}"
    ));
    let granted = match ui.choose(&question, &ANSWERS.map(String::from))? {
        0 => Vec::new(),
        1 => consents,
        2 => ui.choose_several("Run", &labels)?.into_iter().map(|index| consents[index].clone()).collect(),
        _ => vec![Consent::to_everything_in(&context.workspace)],
    };
    session.grant(&granted)
}

fn print(context: &Context, report: &Report, options: &Options) {
    let ui = context.ui;
    if ui.json {
        let results = Each(report.trials.iter().map(|trial| ui.trial_json(trial)));
        ui.print_json(&Json {
            results,
            findings: Each(report.findings.iter().map(|finding| ui.finding_json(finding))),
        });
        if report.withheld > 0 {
            ui.note("some hooks did not run, for want of consent; --trust gives it for one run");
        }
    } else if !report.trials.is_empty() || !report.findings.is_empty() {
        ui.test_report(report, &context.workspace, options.dry_run);
        context.note_start_folder();
    } else if options.only.is_empty() && options.replayed.is_empty() && options.scope.is_none() {
        ui.line("No hooks to test. Add one with `hookman add UserPromptSubmit reminder`.");
    } else {
        ui.line("No hook fits that. `hookman list` shows the hooks.");
    }
}

fn write_junit(context: &Context, report: &Report, strict: bool, path: &Path) -> Result<()> {
    let file = fs::create_dir_all(paths::folder(path)).and_then(|()| File::create(path));
    let mut out = BufWriter::new(file.during("write", path)?);
    context.ui.junit(report, strict, &mut out)?;
    out.flush().during("write", path)
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (ui, view, cwd) = (context.ui, context.view()?, &context.workspace.cwd);
        let replayed =
            self.payload.map(|path| Replayed::read_all(&cwd.join(path))).transpose()?.unwrap_or_default();
        check::require_rules(&self.allow)?;
        let Self { only, skip, allow, trust, all, network, dry_run, timeout, .. } = self;
        let (scope, jobs) = (context.scope, self.jobs.into());
        let options =
            Options { only, skip, allow, scope, trust, all, network, dry_run, timeout, jobs, replayed };
        let mut session = Session::new(&view, &options)?;
        if ui.can_prompt() && !dry_run {
            ask_consent(context, &mut session)?;
        }
        let progress = ui.progress(session.hook_count());
        let report = session.run(&|| progress.inc(1));
        progress.finish_and_clear();
        let report = report?;

        ui.learn_secrets(&view);
        let written =
            self.junit.map_or(Ok(()), |path| write_junit(context, &report, self.strict, &cwd.join(path)));
        // With --json, an error is the only object on stdout.
        if written.is_ok() || !ui.json {
            print(context, &report, &options);
        }
        written?;
        Ok(Exit::found_if(report.failed(self.strict)))
    }
}
