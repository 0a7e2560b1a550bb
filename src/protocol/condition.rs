//! A handler's `if` rule, such as `Bash(git *)` or `Edit(*.ts)`.

use std::path::Path;

use serde_json::{Value, json};

use super::{
    Event,
    bash_analysis::{Analysis, analyse, collapse_blanks},
    path_rule, tools, wildcard,
};

/// What relative patterns and paths start from.
pub struct Folders<'a> {
    pub cwd: &'a Path,
    pub project: &'a Path,
    pub home: &'a Path,
}

pub struct Condition<'a> {
    pub tool: &'a str,
    /// What stands in the brackets. `None` fits any call of the tool.
    pub pattern: Option<&'a str>,
}

#[derive(PartialEq, Clone, Copy)]
pub enum Fit {
    Yes,
    /// The client cannot analyse the command, and runs the hook to be safe.
    Unsure,
    OtherTool,
    No,
}

enum Style {
    Command,
    Path(&'static str),
    Search,
}

fn style(tool: &str) -> Option<Style> {
    match tool {
        "Bash" | "Monitor" | "PowerShell" => Some(Style::Command),
        "Glob" | "Grep" => Some(Style::Search),
        _ => tools::path_field(tool).map(Style::Path),
    }
}

/// Whether the pattern asks only for a program's name, as `git *` and `git:*` do.
fn names_a_program(pattern: &str) -> bool {
    let before_star = || {
        let name = pattern.strip_suffix(" *").or(pattern.strip_suffix('*'));
        name.filter(|name| !name.is_empty() && !name.contains('*'))
    };
    pattern.strip_suffix(":*").or_else(before_star).is_some_and(|name| !name.contains(char::is_whitespace))
}

fn command_fit(pattern: &str, command: &str, home: &Path) -> Fit {
    let collapsed = collapse_blanks(pattern);
    let prefix = collapsed.strip_suffix(":*").filter(|_| pattern.trim() == pattern);
    let fits = |candidate: &String| match prefix {
        Some(prefix) => {
            candidate.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        }
        None => wildcard::matches(&collapsed, candidate),
    };
    let candidates = match analyse(command, &home.to_string_lossy()) {
        Analysis::Commands(candidates) => candidates,
        Analysis::Names(names) if names_a_program(pattern) => names,
        Analysis::Names(_) | Analysis::Opaque => return Fit::Unsure,
    };
    if candidates.iter().any(fits) { Fit::Yes } else { Fit::No }
}

impl<'a> Condition<'a> {
    /// `None` for text that is not one rule, with which the hook never runs.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (tool, pattern) = match text.split_once('(') {
            Some((tool, rest)) => (tool, rest.strip_suffix(')')?),
            None => (text, ""),
        };
        let closing_is_escaped = (pattern.len() - pattern.trim_end_matches('\\').len()) % 2 == 1;
        let pattern = Some(pattern).filter(|pattern| !matches!(*pattern, "" | "*"));
        (tools::could_be_name(tool) && !closing_is_escaped)
            .then(|| Self { tool: tools::canonical(tool), pattern })
    }

    /// Whether it has a pattern, on a tool for which the client matches none.
    pub fn has_useless_pattern(&self) -> bool {
        self.pattern.is_some() && style(self.tool).is_none()
    }

    pub fn is_path_rule(&self) -> bool {
        matches!(style(self.tool), Some(Style::Path(_)))
    }

    pub fn fit(&self, event: &Event, tool: &str, input: &Value, folders: &Folders) -> Fit {
        if !tools::matched_as(tool, event.guard).any(|name| name == self.tool) {
            return Fit::OtherTool;
        }
        let Some(pattern) = self.pattern else { return Fit::Yes };
        let field = |name: &str| input.get(name).and_then(Value::as_str).unwrap_or_default();
        let fits = match style(self.tool) {
            Some(Style::Command) => return command_fit(pattern, field("command"), folders.home),
            Some(Style::Path(name)) => path_rule::matches(pattern, field(name), folders),
            Some(Style::Search) => wildcard::matches(pattern.trim(), field("pattern")),
            None => false,
        };
        if fits { Fit::Yes } else { Fit::No }
    }

    /// The input field that its pattern is tested on.
    pub fn tested_field(&self) -> Option<&'static str> {
        self.pattern.and(style(self.tool)).map(|style| match style {
            Style::Command => "command",
            Style::Path(field) => field,
            Style::Search => "pattern",
        })
    }

    /// Changes to a tool's input that may make it fit. No command among them is ever run.
    pub fn example_inputs(&self, folders: &Folders, scratch: &Path) -> Vec<Value> {
        let (Some(pattern), Some(field)) = (self.pattern, self.tested_field()) else { return Vec::new() };
        let values: Vec<String> = match self.is_path_rule() {
            true => path_rule::examples(pattern, folders, scratch)
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
            false => {
                let pattern =
                    pattern.strip_suffix(":*").map_or(pattern.to_owned(), |prefix| format!("{prefix} *"));
                let pieces = wildcard::pieces(&pattern);
                let glued =
                    pieces.iter().rev().skip(1).all(|piece| !piece.is_empty() && !piece.ends_with(' '));
                [if glued { "" } else { "hookman-sample" }, "hookman-sample"]
                    .map(|filler| pieces.join(filler))
                    .into()
            }
        };
        values.into_iter().map(|value| json!({ field: value })).collect()
    }
}
