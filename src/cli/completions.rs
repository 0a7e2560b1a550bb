//! Completions. The shell's script calls hookman back, so they know this project's hooks and templates.

use std::{collections::BTreeSet, path::Path};

use clap_complete::{ArgValueCandidates, CompleteEnv, CompletionCandidate, env::Shells};

use super::{Context, Exit};
use crate::{
    catalog::Template,
    error::{Error, Result},
    ops::check::rule_names,
    protocol::{EVENTS, tools},
    settings::{View, Workspace},
    sys::disk::Disk,
};

const VARIABLE: &str = "HOOKMAN_COMPLETE";

/// Saved as `_hookman` in `$fpath`, the script is first run to answer a tab, and must not miss that one.
const ZSH_AUTOLOAD: &str =
    r#"if [[ $funcstack[1] == _hookman ]]; then _clap_dynamic_completer_hookman "$@"; fi"#;

const EXAMPLES: &str = "\
Examples:
  bash        echo 'source <(hookman completions bash)' >> ~/.bashrc
  zsh         echo 'source <(hookman completions zsh)' >> ~/.zshrc
  fish        hookman completions fish > ~/.config/fish/completions/hookman.fish
  powershell  'hookman completions powershell | Out-String | Invoke-Expression' >> $PROFILE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    #[arg(value_parser = ["bash", "zsh", "fish", "powershell", "elvish"])]
    shell: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (shells, mut script) = (Shells::builtins(), Vec::new());
        let written = shells.completer(&self.shell).and_then(|shell| {
            shell.write_registration(VARIABLE, "hookman", "hookman", "hookman", &mut script).ok()
        });
        written.ok_or_else(|| Error::new(format!("there are no completions for {}", self.shell)))?;
        context.ui.line(String::from_utf8_lossy(&script).trim_end());
        if self.shell == "zsh" {
            context.ui.line(ZSH_AUTOLOAD);
        }
        Ok(Exit::Done)
    }
}

/// If a shell is asking, answers it and exits.
pub fn answer_if_asked() {
    CompleteEnv::with_factory(super::command).var(VARIABLE).complete();
}

fn event_names() -> Vec<CompletionCandidate> {
    EVENTS.iter().map(|event| CompletionCandidate::new(event.name).help(Some(event.when.into()))).collect()
}

/// A name from a cloned repository must not put shell syntax or escape codes on the command line.
fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c))
}

fn template_names() -> Vec<CompletionCandidate> {
    let Ok(workspace) = Workspace::discover(Path::new("."), false) else { return Vec::new() };
    let described = |(name, template): (String, &Template)| {
        CompletionCandidate::new(name).help(Some(template.description.replace(char::is_control, " ").into()))
    };
    workspace.catalog().templates().into_iter().filter(|(name, _)| is_plain(name)).map(described).collect()
}

fn hook_names() -> Vec<CompletionCandidate> {
    let Ok(view) = Workspace::discover(Path::new("."), false)
        .and_then(|workspace| View::load(&workspace, &Disk::default()))
    else {
        return Vec::new();
    };
    let names: BTreeSet<&str> =
        view.hooks.iter().map(|hook| hook.name()).filter(|name| is_plain(name)).collect();
    names.into_iter().map(CompletionCandidate::new).collect()
}

pub fn events() -> ArgValueCandidates {
    ArgValueCandidates::new(event_names)
}

pub fn templates() -> ArgValueCandidates {
    ArgValueCandidates::new(template_names)
}

pub fn hooks() -> ArgValueCandidates {
    ArgValueCandidates::new(hook_names)
}

pub fn events_and_templates() -> ArgValueCandidates {
    ArgValueCandidates::new(|| event_names().into_iter().chain(template_names()).collect())
}

pub fn hooks_and_events() -> ArgValueCandidates {
    ArgValueCandidates::new(|| hook_names().into_iter().chain(event_names()).collect())
}

pub fn tools() -> ArgValueCandidates {
    ArgValueCandidates::new(|| tools::NAMES.iter().map(CompletionCandidate::new).collect())
}

pub fn rules() -> ArgValueCandidates {
    ArgValueCandidates::new(|| rule_names().map(CompletionCandidate::new).collect())
}
