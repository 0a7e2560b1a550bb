use std::{
    io::ErrorKind,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Scope, Target, Workspace};
use crate::{
    error::plain_words,
    json::{Document, Node, Problem},
    protocol::wiring::{Dialect, Entry, Fault, Flaw, MAX_SIZE, Wiring},
    sys::disk::Disk,
    text::Excerpt,
};

pub struct Plugin {
    /// `name@marketplace`.
    pub id: String,
    pub root: PathBuf,
    /// The scope that switches it on, if one does.
    pub enabled_by: Option<Scope>,
}

/// One file that holds hooks, or could.
pub struct Source {
    pub workspace: Arc<Workspace>,
    pub scope: Scope,
    pub path: PathBuf,
    pub exists: bool,
    pub document: Document,
    pub faults: Vec<Fault>,
    /// The skill or agent that it defines.
    pub owner: Option<String>,
    pub plugin: Option<Arc<Plugin>>,
}

/// A source with the handlers found in it.
pub struct Loaded {
    pub source: Source,
    pub entries: Vec<Entry>,
}

impl Source {
    /// The variables that `placeholder` may know.
    pub const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

    pub fn new(workspace: &Arc<Workspace>, scope: Scope, path: &Path, document: Document) -> Self {
        let (workspace, path) = (workspace.clone(), path.to_owned());
        Self { workspace, scope, path, exists: true, document, faults: Vec::new(), owner: None, plugin: None }
    }

    /// Reads and parses a file, without looking for hooks in it yet.
    pub fn open(workspace: &Arc<Workspace>, scope: Scope, path: &Path, disk: &Disk) -> Self {
        let empty = || Self::new(workspace, scope, path, Document::default());
        match disk.read_at_most(path, MAX_SIZE) {
            Ok(Some(content)) => Self::new(workspace, scope, path, Document::parse(&content.bytes)),
            Ok(None) => Self { exists: false, ..empty() },
            Err(error) => {
                let message = match error.kind() {
                    ErrorKind::FileTooLarge => "it is larger than 2 MiB".into(),
                    _ => format!("it cannot be read: {}", plain_words(&error)),
                };
                Self {
                    faults: vec![Fault { flaw: Flaw::Unreadable, message, span: 0..0, voids: true }],
                    ..empty()
                }
            }
        }
    }

    pub fn with(mut self, wiring: Wiring) -> Loaded {
        // Entries refer to these faults by index, so they come first.
        self.faults.splice(0..0, wiring.faults);
        Loaded { source: self, entries: wiring.entries }
    }

    pub fn read(self, dialect: Dialect) -> Loaded {
        let wiring = Wiring::read(&self.document, dialect);
        self.with(wiring)
    }

    /// The first fault for which the client ignores the whole file.
    pub fn void(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.voids)
    }

    /// "a trailing comma on line 9 voids the file".
    pub fn describe(&self, fault: &Fault) -> String {
        let (message, line) = (&fault.message, self.line(&fault.span));
        match (&fault.flaw, fault.voids) {
            (Flaw::Unreadable, _) => format!("the file is void: {message}"),
            (Flaw::Syntax(Problem::TooDeep), _) => format!("line {line} has {message}"),
            (Flaw::Syntax(_), _) => format!("{message} on line {line} voids the file"),
            (_, true) => format!("line {line} voids the file: {message}"),
            (_, false) => format!("line {line}: {message}"),
        }
    }

    /// A top-level setting, if the client loads this file.
    pub fn setting(&self, key: &str) -> Option<&Node> {
        self.document.get(key).filter(|_| self.void().is_none())
    }

    pub fn line(&self, span: &Range<usize>) -> usize {
        self.document.lines.line_at(span.start)
    }

    pub fn excerpt(&self, span: &Range<usize>) -> Excerpt {
        self.document.excerpt(&self.path, span.clone())
    }

    pub fn shown(&self) -> String {
        self.workspace.show(&self.path)
    }

    pub fn target(&self) -> Target {
        Target { workspace: self.workspace.clone(), scope: self.scope, settings: self.path.clone() }
    }

    /// The folders that the client names in a hook's environment, and substitutes in exec form.
    pub fn placeholder(&self, name: &str) -> Option<PathBuf> {
        let skill = (self.scope == Scope::Skill).then(|| crate::sys::paths::folder(&self.path).to_owned());
        match name {
            "CLAUDE_PROJECT_DIR" => Some(self.workspace.project.clone()),
            "CLAUDE_PLUGIN_ROOT" => self.plugin.as_ref().map(|plugin| plugin.root.clone()).or(skill),
            "CLAUDE_PLUGIN_DATA" => {
                let folder =
                    self.plugin.as_ref()?.id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
                Some(self.workspace.config.join("plugins").join("data").join(folder))
            }
            _ => None,
        }
    }
}
