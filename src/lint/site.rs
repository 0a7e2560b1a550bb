//! What a rule looks at: one hook, on this machine.

use std::{ops::Range, path::Path, rc::Rc};

use serde_json::Value;

use super::{Finding, Fix, Machine, Rule, code, script_file::ScriptFile};
use crate::{
    json::Node,
    protocol::Event,
    settings::{Hook, Scope},
    text::Excerpt,
};

pub struct Site<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    pub machine: &'a Machine<'a>,
    /// The scripts that it runs and that can be read.
    pub scripts: Vec<(&'a Path, Rc<ScriptFile>)>,
    pub findings: Vec<Finding>,
}

/// Replaces a string in the file.
pub fn set_text(node: &Node, text: &str) -> Fix {
    Fix::Text(vec![(node.span.clone(), Value::from(text).to_string())])
}

/// The `command` of a handler, and each of its `args`.
pub fn command_nodes(hook: &Hook) -> impl Iterator<Item = &Node> {
    let handler = &hook.handler.0;
    handler.get("command").into_iter().chain(handler.get("args").into_iter().flat_map(Node::items))
}

impl<'a> Site<'a> {
    pub fn new(hook: &'a Hook, event: &'static Event, machine: &'a Machine<'a>) -> Self {
        let scripts = hook.command().scripts().filter_map(|path| Some((path, machine.script(path)?)));
        Self { hook, event, machine, scripts: scripts.collect(), findings: Vec::new() }
    }

    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn span(&self, span: &Range<usize>) -> Excerpt {
        self.hook.holder().excerpt(span)
    }

    /// A field of the handler, or the handler if it has no such field.
    pub fn field(&self, name: &str) -> Excerpt {
        self.span(&self.hook.handler.0.get(name).unwrap_or(&self.hook.handler.0).span)
    }

    /// Where `text` stands in the handler, or else its command.
    pub fn words(&self, text: &str) -> Excerpt {
        let (handler, escaped) = (&self.hook.handler.0.span, Value::from(text).to_string());
        let escaped = &escaped[1..escaped.len() - 1];
        let start = self.field("command").span.start.max(handler.start);
        match self
            .hook
            .holder()
            .document
            .text()
            .get(start..handler.end)
            .and_then(|written| written.find(escaped).filter(|_| !text.is_empty()))
        {
            Some(at) => self.span(&(start + at..start + at + escaped.len())),
            None => self.field("command"),
        }
    }

    /// Replaces spans of the command, given in order. A word inside a substitution has no span, and no fix.
    pub fn rewrite(&self, spans: impl IntoIterator<Item = Option<Range<usize>>>, text: &str) -> Option<Fix> {
        let node = self.hook.handler.0.get("command")?;
        let mut command = node.as_str()?.to_owned();
        for span in spans.into_iter().collect::<Option<Vec<_>>>()?.into_iter().rev() {
            command.get(span.clone())?;
            command.replace_range(span, text);
        }
        Some(set_text(node, &command))
    }

    pub fn is_exec_form(&self) -> bool {
        self.hook.handler.0.get("args").is_some()
    }

    pub fn is_shared(&self) -> bool {
        let source = &self.hook.source;
        match source.scope {
            Scope::Skill | Scope::Agent => !source.path.starts_with(&source.workspace.config),
            scope => matches!(scope, Scope::Project | Scope::Plugin),
        }
    }

    pub fn script(&self, path: &Path) -> Option<Rc<ScriptFile>> {
        let (_, file) = self.scripts.iter().find(|(known, _)| known.as_os_str() == path.as_os_str())?;
        Some(file.clone())
    }

    /// The command and its arguments, as written.
    pub fn inline_code(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        command_nodes(self.hook).filter_map(Node::as_str)
    }

    /// The first thing that is found in the command itself, or else in a script, with that script.
    pub fn find<T>(
        &self,
        inline: impl Fn(&str) -> Option<T>,
        in_script: impl Fn(&ScriptFile) -> Option<T>,
    ) -> Option<(T, Option<&'a Path>)> {
        let in_scripts =
            || self.scripts.iter().find_map(|(path, file)| Some((in_script(file)?, Some(*path))));
        self.inline_code().find_map(inline).map(|found| (found, None)).or_else(in_scripts)
    }

    /// A finding about a script, or else about `needle` in the command itself.
    pub fn in_code(
        &self,
        rule: &'static Rule,
        script: Option<&Path>,
        needle: &str,
        problem: &str,
    ) -> Finding {
        match script {
            Some(path) => {
                rule.at(self.field("command"), format!("{} {problem}", self.show(path))).about(path)
            }
            None => rule.at(self.words(needle), format!("the command {problem}")),
        }
    }

    /// Whether the command, or a script of it, has a way to refuse.
    pub fn can_refuse(&self) -> bool {
        self.inline_code().any(code::refuses) || self.scripts.iter().any(|(_, file)| file.refuses())
    }

    pub fn show(&self, path: &Path) -> String {
        self.hook.source.workspace.show(path)
    }

    /// What it means that the hook does not run.
    pub fn loss(&self, cause: &str) -> String {
        match self.event.guard {
            true if self.hook.handler.blocks_on_failure() && cause.contains("fails") => {
                format!("{cause}, and so blocks every call")
            }
            true => format!("{cause}, so this guard is off"),
            false => cause.to_owned(),
        }
    }
}
