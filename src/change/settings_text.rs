//! Reads and writes the text of a settings file within a plan.

use std::path::Path;

use super::{FileChange, Plan, Role};
use crate::{
    error::{Error, Result},
    json::{Document, Encoding},
    protocol::wiring::{Dialect, MAX_SIZE},
    settings::{Scope, Source, Target},
    text::decode,
};

/// The mode of a new settings file, before the umask. Only the project's is meant for others.
pub(super) fn new_mode(scope: Scope) -> u32 {
    if scope == Scope::Project { 0o666 } else { 0o600 }
}

/// The refusal to edit a file whose first invalid byte is `at`.
pub(super) fn not_utf8(target: &Target, path: &Path, document: &Document, at: usize) -> Error {
    let excerpt = document.excerpt(path, at..at + '\u{fffd}'.len_utf8());
    let (line, shown) = (excerpt.line(), target.workspace.show(path));
    Error::new(format!("line {line} of {shown} is not valid UTF-8, and an edit would damage it"))
        .at(excerpt)
        .help("save the file as UTF-8, then try again")
}

impl Plan {
    /// Reads the settings file for an edit, which its text must be able to survive.
    pub fn read_settings(&mut self, target: &Target) -> Result<Source> {
        let file = self.claim(target, &target.settings, Role::Settings)?;
        let shown = target.workspace.show(&target.settings);
        if FileChange::bytes(&file.after).len() as u64 > MAX_SIZE {
            return Err(Error::new(format!("Claude Code ignores {shown}: it is larger than 2 MiB"))
                .help("make it smaller first"));
        }
        let document = Document::parse(FileChange::bytes(&file.after));
        if file.before == file.after {
            file.parsed_before = Some(document.clone());
        }
        if let Some(at) = document.lossy_at {
            return Err(not_utf8(target, &target.settings, &document, at));
        }
        Ok(Source::new(&target.workspace, target.scope, &target.settings, document)
            .read(Dialect::Settings)
            .source)
    }

    /// Positions taken from a view hold only for the text that the view read. If another program has saved the
    /// file since, this asks for the plan to be made again.
    pub fn require_unchanged(&mut self, viewed: &Source) -> Result<()> {
        let file = self.claim(&viewed.target(), &viewed.path, Role::Settings)?;
        match decode(FileChange::bytes(&file.before)) == viewed.document.text() {
            true => Ok(()),
            false => Err(Error::stale()),
        }
    }

    /// Saves new text in the settings file's own encoding.
    pub fn write_settings(&mut self, target: &Target, old: &Document, text: &str) -> Result<()> {
        if old.encoding == Encoding::Utf16 {
            self.note(format!(
                "{} was UTF-16 and is now UTF-8, as when Claude Code saves it.",
                target.workspace.show(&target.settings)
            ));
        }
        self.write(target, &target.settings, Role::Settings, old.encode(text), new_mode(target.scope))
    }
}
