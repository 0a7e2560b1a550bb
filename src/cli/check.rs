use std::{mem::ManuallyDrop, path::PathBuf};

use serde::Serialize;

use super::{Context, Exit, completions, flags::Writing};
use crate::{
    error::{Error, Result},
    lint::Finding,
    ops::{
        Proposal,
        check::{Request, require_rules},
        fix,
    },
    settings::View,
    sys::disk::Disk,
    text::count,
    ui::json::Each,
};

const EXAMPLES: &str = "\
Examples:
  hookman check
  hookman check --fix --dry-run
  hookman check my-plugin/hooks/hooks.json
  hookman check --strict --format github      (in CI)";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Github,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Check only these settings files or plugin hooks.json files
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Make every repair that has one right answer. The user file needs -g
    #[arg(long)]
    fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Switch a rule off
    #[arg(long, value_name = "RULE", value_delimiter = ',', add = completions::rules())]
    allow: Vec<String>,
    /// `github` prints annotations for a workflow
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Serialize)]
struct Json<F> {
    findings: F,
}

/// Shows a repair that needs confirming, and asks. Returns false if this one needs none.
fn confirm_revival(context: &Context, preview: Proposal) -> Result<bool> {
    let Some(caution) = &preview.caution else { return Ok(false) };
    context.ui.plan(&preview.plan, &context.workspace);
    match context.ui.confirm(&format!("Careful: {caution}. Go on?"), false)? {
        true => Ok(true),
        false => Err(Error::new("nothing was written")
            .help("review those settings, then run `hookman check --fix` again")),
    }
}

/// A misspelt rule in `hookman.json` switches nothing off. It may be a newer hookman's, so it is no error.
fn warn_of_unknown_rules(context: &Context, view: &View) {
    for error in view.sidecars.iter().filter_map(|(_, sidecar)| require_rules(&sidecar.allow).err()) {
        context.ui.warn(&format!("in the `allow` of hookman.json, {}", error.message));
    }
}

impl Args {
    fn print(&self, context: &Context, findings: &[Finding], clean: &str) {
        let (ui, workspace) = (context.ui, &context.workspace);
        if self.format == Format::Github {
            return ui.annotations(findings, workspace);
        }
        if findings.is_empty() {
            return ui.line(clean);
        }
        ui.findings(findings, workspace);
        ui.tally(findings);
        let user_file = workspace.config.join("settings.json");
        let (user, own): (Vec<&Finding>, Vec<&Finding>) = findings
            .iter()
            .filter(|finding| finding.fix.is_some())
            .partition(|finding| finding.excerpt.path == user_file);
        for (fixable, flag) in [(if self.fix { 0 } else { own.len() }, ""), (user.len(), " -g")] {
            if fixable > 0 {
                let files = if self.files.is_empty() { "" } else { " FILE…" };
                ui.line(format_args!("`hookman check --fix{flag}{files}` repairs {fixable} of them."));
            }
        }
    }

    fn fix(&self, context: &Context, request: &Request) -> Result<Vec<Finding>> {
        let (ui, Writing { dry_run, force }) = (context.ui, self.writing);
        let propose = || fix::propose(request, force);
        let confirmed = ui.can_prompt() && !force && !dry_run && confirm_revival(context, propose()?)?;
        let (proposal, number) = context.plan_and_write(self.writing, || match propose()? {
            Proposal { caution: Some(caution), .. } if !(force || confirmed || dry_run) => {
                Err(Error::new(caution)
                    .help("review those settings and `hookman check --fix --dry-run`, then add --force"))
            }
            proposal => Ok(proposal),
        })?;
        if ui.json {
            ui.print_json(&ui.proposal_json(&proposal, number, &context.workspace));
        } else {
            if !confirmed {
                ui.plan(&proposal.plan, &context.workspace);
            }
            ui.outcome(&proposal, number);
            let clean = if proposal.plan.is_empty() {
                "No problems, so nothing to repair."
            } else if dry_run {
                "No problems would remain."
            } else {
                "No problems remain."
            };
            self.print(context, &proposal.findings, clean);
        }
        Ok(proposal.findings)
    }

    fn check(&self, context: &Context, request: &Request) -> Result<Vec<Finding>> {
        let (ui, mut findings, mut hooks) = (context.ui, Vec::new(), 0);
        for (view, found) in request.run(&Disk::default())? {
            // The process ends soon, so freeing each hook would be wasted time.
            let view = ManuallyDrop::new(view);
            warn_of_unknown_rules(context, &view);
            hooks += view
                .hooks
                .iter()
                .filter(|hook| context.scope.is_none_or(|scope| scope == hook.scope()))
                .count();
            findings.extend(found);
        }
        match ui.json {
            true => ui.print_json(&Json {
                findings: Each(findings.iter().map(|finding| ui.finding_json(finding))),
            }),
            false => self.print(context, &findings, &format!("No problems in {}.", count(hooks, "hook"))),
        }
        Ok(findings)
    }

    pub fn run(self, context: &Context) -> Result<Exit> {
        let request = Request {
            workspace: context.workspace.clone(),
            files: self.files.clone(),
            scope: context.scope,
            allow: self.allow.clone(),
        };
        let findings = if self.fix { self.fix(context, &request)? } else { self.check(context, &request)? };
        Ok(Exit::found_if(findings.iter().any(|finding| finding.counts(self.strict))))
    }
}
