//! Unified diffs.

use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, TextDiff, udiff::UnifiedHunkHeader};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Ui, mask};
use crate::{change::FileChange, settings::Workspace, text::decode};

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

impl Ui {
    /// The hunks, as safe lines. Secrets are compared as they are, and shown masked.
    pub(super) fn hunks(&self, file: &FileChange) -> Vec<(Style, String)> {
        let (old, new) = (decode(FileChange::bytes(&file.before)), decode(FileChange::bytes(&file.after)));
        if old.contains('\0') || new.contains('\0') {
            return vec![(DIM, "binary content differs".into())];
        }
        let (old_masked, new_masked) = (self.mask(&old), self.mask(&new));
        let lines = |text| -> Vec<&str> { str::split_inclusive(text, '\n').collect() };
        let (old_lines, new_lines, old_shown, new_shown) =
            (lines(&old), lines(&new), lines(&old_masked), lines(&new_masked));
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old_lines, &new_lines);
        // A carriage return is shown only where it is what changed.
        let line_ends_differ =
            file.before.is_some() && file.after.is_some() && old.contains('\r') != new.contains('\r');
        let mut out = Vec::new();
        for hunk in diff.grouped_ops(3) {
            out.push((CYAN, UnifiedHunkHeader::new(&hunk).to_string()));
            for operation in &hunk {
                let only = |shown: &[&'_ str], range: std::ops::Range<usize>| {
                    shown
                        .get(range)
                        .and_then(|lines| if let [line] = lines { Some((*line).to_owned()) } else { None })
                };
                let long = only(&old_shown, operation.old_range())
                    .zip(only(&new_shown, operation.new_range()))
                    .filter(|(old, new)| old.len() > LONG_LINE && old != new);
                let narrowed = long.map(|(old, new)| narrow(&old, &new));
                for change in diff.iter_changes(operation) {
                    let shown = |lines: &[&str], index: Option<usize>| {
                        index.and_then(|index| lines.get(index)).copied().unwrap_or_default().to_owned()
                    };
                    let (style, sign, text) = match (change.tag(), &narrowed) {
                        (ChangeTag::Equal, _) => (PLAIN, ' ', shown(&new_shown, change.new_index())),
                        (ChangeTag::Delete, Some((old, _))) => (RED, '-', old.clone()),
                        (ChangeTag::Insert, Some((_, new))) => (GREEN, '+', new.clone()),
                        (ChangeTag::Delete, None) => (RED, '-', shown(&old_shown, change.old_index())),
                        (ChangeTag::Insert, None) => (GREEN, '+', shown(&new_shown, change.new_index())),
                    };
                    let text = text.trim_end_matches(|c| c == '\n' || c == '\r' && !line_ends_differ);
                    out.push((style, format!("{sign}{}", mask::disarm(text, true))));
                    out.extend(
                        (!change.value().ends_with('\n'))
                            .then(|| (DIM, "\\ No newline at end of file".into())),
                    );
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
        let summary = crate::change::summary::lines(&files);
        if self.json {
            let summary: Vec<_> = summary.iter().map(|line| self.mask(line)).collect();
            let paths: Vec<_> = files.iter().map(|file| file.path.to_string_lossy()).collect();
            return self.print_json(&serde_json::json!({"change": number, "summary": summary, "files": paths, "diff": self.patch_text(&files, workspace)}));
        }
        self.line(self.paint(BOLD, self.inline(heading)));
        summary.iter().for_each(|line| self.line(format_args!("  {}", self.inline(line))));
        if !files.is_empty() {
            self.line("");
        }
        self.print_patch(&files, workspace);
    }
}
