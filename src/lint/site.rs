//! What a rule looks at: one hook, on this machine.

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsString,
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use serde_json::Value;

use super::{Finding, Fix};
use crate::{
    catalog::{header, stamp},
    json::Node,
    protocol::Event,
    settings::{Hook, Scope, View, companions::SCRIPT_LIMIT},
    sys::{disk::Disk, paths},
    text::Excerpt,
};

/// A script, read once however many hooks run it.
pub struct ScriptFile {
    pub text: String,
    /// The text without comment lines. Empty for a binary, and for a template that is known to be sound.
    pub code: String,
    pub executable: bool,
    pub has_bom: bool,
    pub binary: bool,
}

pub struct Machine<'a> {
    pub view: &'a View,
    pub disk: &'a Disk,
    /// False for a file outside any project, whose scripts cannot be looked for.
    pub knows_project: bool,
    search_path: OsString,
    programs: RefCell<HashMap<String, bool>>,
    scripts: RefCell<HashMap<OsString, Option<Rc<ScriptFile>>>>,
}

impl<'a> Machine<'a> {
    pub fn new(view: &'a View, disk: &'a Disk) -> Self {
        let configured =
            view.env().filter(|(_, name, _)| *name == "PATH").last().map(|(.., value)| value.into());
        let search_path = configured
            .or_else(|| std::env::var_os("PATH"))
            .unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
        Self {
            view,
            disk,
            knows_project: true,
            search_path,
            programs: RefCell::default(),
            scripts: RefCell::default(),
        }
    }

    pub fn has_program(&self, name: &str) -> bool {
        let find = || {
            if name.contains('/') {
                Path::new(name).exists()
            } else {
                paths::find_program(name, &self.search_path).is_some()
            }
        };
        *self.programs.borrow_mut().entry(name.to_owned()).or_insert_with(find)
    }

    pub fn script(&self, path: &Path) -> Option<Rc<ScriptFile>> {
        let read = || {
            let content = self.disk.head(path, SCRIPT_LIMIT)?;
            let binary = content.bytes.iter().take(1024).any(|&byte| byte == 0);
            let text = if binary { String::new() } else { content.text().into_owned() };
            let code = match stamp::read(&text) {
                Some(stamp) if stamp.unedited && !stamp.label.contains(':') => String::new(),
                _ => text
                    .split_inclusive('\n')
                    .filter(|line| {
                        header::comment(line).is_none_or(|(leader, _)| !["#", "//"].contains(&leader))
                    })
                    .collect(),
            };
            Some(Rc::new(ScriptFile {
                executable: content.is_executable(),
                has_bom: content.bytes.starts_with(b"\xEF\xBB\xBF"),
                binary,
                text,
                code,
            }))
        };
        self.scripts.borrow_mut().entry(path.into()).or_insert_with(read).clone()
    }
}

pub struct Site<'a> {
    pub hook: &'a Hook,
    pub event: &'static Event,
    pub machine: &'a Machine<'a>,
    pub findings: Vec<Finding>,
}

/// Replaces a string in the file.
pub fn set_text(node: &Node, text: &str) -> Fix {
    Fix::Text(vec![(node.span.clone(), Value::from(text).to_string())])
}

impl<'a> Site<'a> {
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
            .and_then(|written| written.find(escaped))
        {
            Some(at) => self.span(&(start + at..start + at + escaped.len())),
            None => self.field("command"),
        }
    }

    /// Replaces a span of the command.
    pub fn rewrite(&self, span: Option<Range<usize>>, text: &str) -> Option<Fix> {
        let node = self.hook.handler.0.get("command")?;
        let mut command = node.as_str()?.to_owned();
        command.replace_range(span?, text);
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

    /// The scripts that it runs and that can be read.
    pub fn scripts(&self) -> Vec<(&'a Path, Rc<ScriptFile>)> {
        self.hook.command().scripts().filter_map(|path| Some((path, self.machine.script(path)?))).collect()
    }

    /// The command and the code of each script, with the script's path.
    pub fn any_code<T>(&self, find: impl Fn(&str) -> Option<T>) -> Option<(T, Option<PathBuf>)> {
        let inline = self.hook.handler.command().and_then(|_| find(&self.hook.handler.summary()));
        inline.map(|found| (found, None)).or_else(|| {
            self.scripts()
                .into_iter()
                .find_map(|(path, file)| Some((find(&file.code)?, Some(path.to_owned()))))
        })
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

/// Whether the code has a way to exit with status 2.
pub fn exits_with_two(code: &str) -> bool {
    ["exit 2", "exit(2)", "Exit(2)", "exitCode = 2", "return 2"].iter().any(|sign| code.contains(sign))
}
