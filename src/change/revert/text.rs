//! Undoes a change line by line, for scripts and for JSON that cannot be parsed.

use std::ops::Range;

use similar::TextMerge;

use super::Undo;
use crate::{change::FileChange, error::Result, sys::disk::Content, text::secrets};

fn same_bytes(one: &Option<Content>, other: &Option<Content>) -> bool {
    one.as_ref().map(|one| &one.bytes) == other.as_ref().map(|other| &other.bytes)
}

/// Some lines for a message. They are masked here, because out of their file `env` values cannot be told.
fn quoted_lines(text: &str, lines: Range<usize>) -> String {
    let masked = secrets::hide(text, 0..text.len(), &secrets::spans(text));
    let quoted: String = masked.split_inclusive('\n').skip(lines.start).take(lines.len()).collect();
    if quoted.is_empty() { "(nothing)".into() } else { quoted }
}

impl Undo<'_> {
    /// The mode from before the change, unless it has been changed again since.
    fn mode(&self) -> u32 {
        let [before, after, current] = [&self.file.before, &self.file.after, &self.current]
            .map(|side| side.as_ref().map(|content| content.mode));
        if current == after { before } else { current }.or(current).or(before).unwrap_or(0o600)
    }

    /// A three-way merge by lines.
    pub(super) fn text(&mut self) -> Result<()> {
        let (before, after, current) = (&self.file.before, &self.file.after, &self.current);
        let content = if same_bytes(current, after) {
            before.clone()
        } else if same_bytes(current, before) || same_bytes(before, after) {
            current.clone()
        } else {
            Some(Content::new(self.merged_lines()?, 0))
        };
        let content = content.map(|content| Content { mode: self.mode(), ..content });
        self.plan.put(self.target, &self.file.path, self.file.role, content)
    }

    fn merged_lines(&self) -> Result<String> {
        let sides = [&self.file.before, &self.file.after, &self.current];
        let [Ok(wanted), Ok(base), Ok(now)] = sides.map(|side| str::from_utf8(FileChange::bytes(side)))
        else {
            return Err(self.conflict("the content", "(not UTF-8)", "(different)"));
        };
        let merge = TextMerge::from_lines(base, now, wanted);
        let Some(region) = merge.conflicts().next() else { return Ok(merge.to_string()) };
        let (left, now) = (quoted_lines(base, region.base_range()), quoted_lines(now, region.ours_range()));
        Err(self.conflict("the text", &left, &now))
    }
}
