use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Serialize;

use crate::text::{Excerpt, Lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It cannot work as written.
    Error,
    /// It will fail in an ordinary situation.
    Warning,
    Note,
}

#[derive(Debug, PartialEq)]
pub struct Rule {
    pub name: &'static str,
    /// The usual one. A finding may be milder or graver.
    pub severity: Severity,
    pub summary: &'static str,
    /// What `--fix` does about it, if anything.
    pub fix: Option<&'static str>,
}

/// A repair that has one right answer.
#[derive(Debug, Clone)]
pub enum Fix {
    /// Replaces spans of the file's text.
    Text(Vec<(Range<usize>, String)>),
    /// Makes the handler at this path a group of its own.
    WrapHandler(Vec<String>),
    /// Puts the value at this path into an array.
    WrapInArray(Vec<String>),
    /// Moves the groups at this path to the end of an event's.
    MoveGroups(Vec<String>, &'static str),
    MakeExecutable(PathBuf),
    UnixLineEnds(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    /// What the client will do about it.
    pub effect: Option<String>,
    pub help: Option<String>,
    pub excerpt: Excerpt,
    pub fix: Option<Fix>,
    /// The file at fault, where several hooks may share it.
    pub script: Option<PathBuf>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Cause(&'static str, Severity, Place);

#[derive(PartialEq, Eq, Hash)]
enum Place {
    Script(Box<Path>),
    Span(*const Lines, usize),
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

impl Rule {
    pub fn at(&'static self, excerpt: Excerpt, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            message: message.into(),
            effect: None,
            help: None,
            excerpt,
            fix: None,
            script: None,
        }
    }
}

impl Finding {
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn effect(self, effect: impl Into<String>) -> Self {
        Self { effect: Some(effect.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn about(self, script: impl Into<PathBuf>) -> Self {
        Self { script: Some(script.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it makes the command exit with 1.
    pub fn counts(&self, strict: bool) -> bool {
        self.is_error() || strict && self.severity == Severity::Warning
    }

    /// The message and the effect as one text.
    pub fn sentence(&self) -> String {
        self.effect
            .as_ref()
            .map_or_else(|| self.message.clone(), |effect| format!("{}; {effect}", self.message))
    }

    /// Equal for findings that have one cause. The text of a file stands for it, which saves copying its path.
    pub(super) fn cause(&self) -> Cause {
        let place = match &self.script {
            Some(script) => Place::Script(script.as_path().into()),
            None => Place::Span(Arc::as_ptr(&self.excerpt.lines), self.excerpt.span.start),
        };
        Cause(self.rule.name, self.severity, place)
    }
}

/// Declares rules as constants, and `ALL` as the list of them.
#[macro_export]
macro_rules! rules {
    ($($constant:ident = $name:literal, $severity:ident, $summary:literal $(, fix $fix:literal)?;)*) => {
        $(pub const $constant: &$crate::lint::Rule = &$crate::lint::Rule {
            name: $name,
            severity: $crate::lint::Severity::$severity,
            summary: $summary,
            fix: [$(Some($fix),)? None][0],
        };)*
        pub const ALL: &[&$crate::lint::Rule] = &[$($constant),*];
    };
}
