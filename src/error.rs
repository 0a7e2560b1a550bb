//! The one error type: what went wrong, where, and what to do about it.

use std::{fmt::Display, io, path::Path};

use crate::text::Excerpt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone)]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    pub excerpt: Option<Box<Excerpt>>,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Failure,
    Interrupted,
    /// A file changed while it was being read. Trying again may work.
    Stale,
    NewerFormat,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, excerpt: None, kind: Kind::Failure }
    }

    pub fn interrupted() -> Self {
        Self { kind: Kind::Interrupted, ..Self::new("interrupted") }
    }

    pub fn stale() -> Self {
        let error = Self::new("another program keeps changing the settings");
        Self { kind: Kind::Stale, ..error.help("nothing was written; try again when it has finished") }
    }

    pub fn is_stale(&self) -> bool {
        self.kind == Kind::Stale
    }

    /// For a file in a format that this build does not know.
    pub fn newer_format(path: &Path, version: impl Display) -> Self {
        let error =
            Self::new(format!("{} has format version {version}, from a newer hookman", path.display()));
        Self { kind: Kind::NewerFormat, ..error.help("upgrade hookman; this version leaves the file alone") }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn at(mut self, excerpt: Excerpt) -> Self {
        self.excerpt = Some(Box::new(excerpt));
        self
    }
}

/// Names the action and the path on an I/O error.
pub trait During<T> {
    fn during(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> During<T> for io::Result<T> {
    fn during(self, action: &str, path: &Path) -> Result<T> {
        use io::ErrorKind::*;
        self.map_err(|error| {
            let help = match error.kind() {
                StorageFull | QuotaExceeded | FileTooLarge => "free some space and try again",
                PermissionDenied | ReadOnlyFilesystem => "check its owner and mode, and those of its folder",
                NotFound => "check the path",
                _ => "check what is at that path, and try again",
            };
            Error::new(format!("cannot {action} {}: {}", path.display(), plain_words(&error))).help(help)
        })
    }
}

/// An I/O error's text without the trailing "(os error 2)".
pub fn plain_words(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
