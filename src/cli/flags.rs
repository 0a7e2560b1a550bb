//! Flags that several commands share.

use std::path::PathBuf;

use anstream::ColorChoice;
use clap::ValueEnum;
use serde_json::Value;

use crate::{
    ops::{fields::Fields, selection::Selection},
    settings::{Hook, Scope},
};

#[derive(Clone, Copy, ValueEnum)]
pub enum ScopeName {
    User,
    Project,
    Local,
    Managed,
    Plugin,
    Skill,
    Agent,
}

impl From<ScopeName> for Scope {
    fn from(name: ScopeName) -> Self {
        Self::ALL[name as usize]
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Where `add` and `new` write (project by default); other commands look only there
    #[arg(long, global = true, value_name = "SCOPE")]
    scope: Option<ScopeName>,
    /// The same as --scope user
    #[arg(short, long, global = true, conflicts_with = "scope")]
    global: bool,
    /// Model a client started in this very folder, not at the project's root
    #[arg(long, global = true)]
    pub here: bool,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN")]
    color: Option<clap::ColorChoice>,
    /// Do not mask `env` values, header values and tokens
    #[arg(long, global = true)]
    pub show_secrets: bool,
}

impl Global {
    pub fn scope(&self) -> Option<Scope> {
        if self.global { Some(Scope::User) } else { self.scope.map(Scope::from) }
    }

    pub fn color(&self) -> ColorChoice {
        match self.color {
            None | Some(clap::ColorChoice::Auto) => ColorChoice::Auto,
            Some(clap::ColorChoice::Always) => ColorChoice::Always,
            Some(clap::ColorChoice::Never) => ColorChoice::Never,
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = None)]
pub struct Writing {
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Override a refusal that names this flag
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct Hooks {
    /// A name, EVENT:name, or an id from `list`. On a terminal, leave it out to pick
    #[arg(value_name = "HOOK", add = super::completions::hooks())]
    hooks: Vec<String>,
    /// Take every hook that HOOK fits
    #[arg(long)]
    all: bool,
}

impl Hooks {
    pub fn selection(self, scope: Option<Scope>, prefers: fn(&Hook) -> bool) -> Selection {
        Selection { words: self.hooks, all: self.all, scope, prefers }
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite())
        .ok_or_else(|| "give a number of seconds above 0".into())
}

fn parameter(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or_else(|| "write it as KEY=VALUE".into())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Handler options")]
pub struct Handler {
    /// Fire only for these tools or values: exact names such as 'Edit|Write', or a regex
    #[arg(long, value_name = "MATCHER")]
    matcher: Option<String>,
    /// Fire only for tool calls that fit a rule, such as 'Bash(git *)' or 'Edit(*.ts)'
    #[arg(long = "if", value_name = "RULE")]
    condition: Option<String>,
    /// How long Claude Code waits for the hook
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<f64>,
    /// Run in the background, where the hook cannot block
    #[arg(long = "async")]
    background: bool,
    /// What happens when the hook crashes or times out
    #[arg(long, value_name = "ACTION", value_parser = ["continue", "block"])]
    on_failure: Option<String>,
    /// What `list` says about the hook
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// Set a template's parameter
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parameter)]
    parameters: Vec<(String, String)>,
}

impl From<Handler> for Fields {
    fn from(flags: Handler) -> Self {
        let whole = |seconds: f64| {
            if seconds.fract() == 0.0 && seconds < 1e15 {
                Value::from(seconds as u64)
            } else {
                seconds.into()
            }
        };
        let fields = [
            ("if", flags.condition.map(Value::from)),
            ("timeout", flags.timeout.map(whole)),
            ("async", flags.background.then_some(true.into())),
            ("onFailure", flags.on_failure.map(Value::from)),
        ];
        let handler =
            fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
        Self { matcher: flags.matcher, handler, description: flags.description, parameters: flags.parameters }
    }
}
