//! Unified diffs.

use std::time::Duration;

use anstyle::Style;
use serde_json::json;
use similar::{ChangeTag, DiffOp, TextDiff, udiff::UnifiedHunkHeader};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Ui, mask};
use crate::{
    change::{FileChange, summary},
    settings::Workspace,
    text::decode,
};

const LONG_LINE: usize = 400;
const MARGIN: usize = 60;

/// Of two long lines, only the part that differs, with a little on either side.
fn narrow(old: &str, new: &str) -> (String, String) {
    let same = |pair: &(u8, u8)| pair.0 == pair.1;
    let start = old.bytes().zip(new.bytes()).take_while(same).count();
    let end = old
        .bytes()
        .rev()
        .zip(new.bytes().rev())
        .take_while(same)
        .count()
        .min(old.len().min(new.len()) - start);
    let cut = |line: &str| {
        let (from, to) = (
            line.floor_char_boundary(start.saturating_sub(MARGIN)),
            line.ceil_char_boundary(line.len() - end + MARGIN),
        );
        format!(
            "{}{}{}",
            if from > 0 { "…" } else { "" },
            &line[from..to],
            if to < line.len() { "…" } else { "" }
        )
    };
    (cut(old), cut(new))
}

/// The lines of one side as they are compared, and as they are shown.
struct Side<'a> {
    lines: Vec<&'a str>,
    shown: Vec<&'a str>,
}

impl<'a> Side<'a> {
    fn new(text: &'a str, masked: &'a str) -> Self {
        Self { lines: text.split_inclusive('\n').collect(), shown: masked.split_inclusive('\n').collect() }
    }

    fn shown_line(&self, index: Option<usize>) -> &'a str {
        index.and_then(|index| self.shown.get(index)).copied().unwrap_or_default()
    }
}

/// The two sides of an operation that replaces one long line, cut to where they differ.
fn narrowed(operation: &DiffOp, old: &Side, new: &Side) -> Option<(String, String)> {
    match (old.shown.get(operation.old_range())?, new.shown.get(operation.new_range())?) {
        ([old], [new]) if old.len() > LONG_LINE && old != new => Some(narrow(old, new)),
        _ => None,
    }
}

impl Ui {
    /// The hunks, as safe lines. Secrets are compared as they are, and shown masked.
    pub(super) fn hunks(&self, file: &FileChange) -> Vec<(Style, String)> {
        let (old_text, new_text) =
            (decode(FileChange::bytes(&file.before)), decode(FileChange::bytes(&file.after)));
        if old_text.contains('\0') || new_text.contains('\0') {
            return vec![(DIM, "binary content differs".into())];
        }
        let (old_masked, new_masked) = (self.mask(&old_text), self.mask(&new_text));
        let (old, new) = (Side::new(&old_text, &old_masked), Side::new(&new_text, &new_masked));
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old.lines, &new.lines);
        // A carriage return is shown only where it is what changed.
        let line_ends_differ = file.before.is_some()
            && file.after.is_some()
            && old_text.contains('\r') != new_text.contains('\r');
        let mut out = Vec::new();
        for hunk in diff.grouped_ops(3) {
            out.push((CYAN, UnifiedHunkHeader::new(&hunk).to_string()));
            for operation in &hunk {
                let narrowed = narrowed(operation, &old, &new);
                for change in diff.iter_changes(operation) {
                    let (style, sign, text) = match (change.tag(), &narrowed) {
                        (ChangeTag::Equal, _) => (PLAIN, ' ', new.shown_line(change.new_index())),
                        (ChangeTag::Delete, Some((old, _))) => (RED, '-', old.as_str()),
                        (ChangeTag::Insert, Some((_, new))) => (GREEN, '+', new.as_str()),
                        (ChangeTag::Delete, None) => (RED, '-', old.shown_line(change.old_index())),
                        (ChangeTag::Insert, None) => (GREEN, '+', new.shown_line(change.new_index())),
                    };
                    let text = text.trim_end_matches(|c| c == '\n' || c == '\r' && !line_ends_differ);
                    out.push((style, format!("{sign}{}", mask::disarm(text, true))));
                    if !change.value().ends_with('\n') {
                        out.push((DIM, "\\ No newline at end of file".into()));
                    }
                }
            }
        }
        out
    }

    /// The files as a patch, with their modes.
    pub(super) fn patch(&self, files: &[&FileChange], workspace: &Workspace) -> Vec<(Style, String)> {
        let mut out = Vec::new();
        for file in files {
            let name = workspace.show(&file.path);
            let side = |prefix: &str, content: &Option<_>| match content {
                None => "/dev/null".to_owned(),
                Some(_) if name.starts_with(['/', '~']) => self.inline(&name).into_owned(),
                Some(_) => format!("{prefix}/{}", self.inline(&name)),
            };
            let mode = |label: &str, mode: u32| (BOLD, format!("{label} mode {:o}", 0o100000 | mode));
            out.extend(match (&file.before, &file.after) {
                (None, Some(new)) => vec![mode("new file", new.mode)],
                (Some(old), None) => vec![mode("deleted file", old.mode)],
                (Some(old), Some(new)) if old.mode != new.mode => {
                    vec![mode("old", old.mode), mode("new", new.mode)]
                }
                _ => Vec::new(),
            });
            out.extend([
                (BOLD, format!("--- {}", side("a", &file.before))),
                (BOLD, format!("+++ {}", side("b", &file.after))),
            ]);
            out.extend(self.hunks(file));
        }
        out
    }

    pub(super) fn patch_text(&self, files: &[&FileChange], workspace: &Workspace) -> String {
        self.patch(files, workspace).into_iter().map(|(_, line)| line + "\n").collect()
    }

    pub fn print_patch(&self, files: &[&FileChange], workspace: &Workspace) {
        self.patch(files, workspace).into_iter().for_each(|(style, line)| self.line(self.paint(style, line)));
    }

    /// A summary in words, then the patch.
    pub fn diff(&self, heading: &str, number: Option<u64>, files: &[FileChange], workspace: &Workspace) {
        let mut files: Vec<&FileChange> = files.iter().collect();
        files.sort_by_key(|file| file.role as u8);
        let summary = summary::lines(&files);
        if self.json {
            let summary: Vec<_> = summary.iter().map(|line| self.mask(line)).collect();
            let paths: Vec<_> = files.iter().map(|file| file.path.to_string_lossy()).collect();
            let diff = self.patch_text(&files, workspace);
            return self
                .print_json(&json!({"change": number, "summary": summary, "files": paths, "diff": diff}));
        }
        self.line(self.paint(BOLD, self.inline(heading)));
        summary.iter().for_each(|line| self.line(format_args!("  {}", self.inline(line))));
        if !files.is_empty() {
            self.line("");
        }
        self.print_patch(&files, workspace);
    }
}
