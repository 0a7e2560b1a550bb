use std::{borrow::Cow, path::PathBuf};

use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;

use super::{
    BOLD, DIM, PLAIN, Ui, YELLOW,
    json::Each,
    table::{Cell, Columns, wrap},
};
use crate::{
    change::{History, Listing, Record},
    settings::Workspace,
    text::listed,
};

#[derive(Serialize)]
struct ChangeJson<'a> {
    number: u64,
    time: Timestamp,
    command: Cow<'a, str>,
    files: &'a [PathBuf],
    outside: bool,
    reverted: bool,
    reverts: Option<u64>,
}

#[derive(Serialize)]
struct LogJson<T> {
    changes: T,
}

pub fn local_time(record: &Record, zone: &TimeZone) -> String {
    zone.to_datetime(record.time).strftime("%Y-%m-%d %H:%M").to_string()
}

/// The files of a change, wiring first. Of many, only two.
fn file_names(record: &Record, workspace: &Workspace) -> String {
    let mut files: Vec<&PathBuf> = record.files.iter().collect();
    files.sort_by_key(|file| !record.settings.contains(file));
    let shown = if files.len() > 3 { 2 } else { files.len() };
    let more = (shown < files.len()).then(|| format!("{} more", files.len() - shown));
    listed(files[..shown].iter().map(|file| workspace.show(file)).chain(more), "and")
}

impl Ui {
    fn log_row(&self, record: &Record, reverted: bool, zone: &TimeZone) -> Vec<Cell<'static>> {
        let mut what = self.inline(&record.command).into_owned();
        if let Some(number) = record.reverts.filter(|number| !what.ends_with(&format!(" {number}"))) {
            what += &format!("  (undoes {number})");
        }
        let (style, mark) = match (reverted, record.is_outside()) {
            (true, _) => (DIM, "  (reverted)"),
            (false, true) => (YELLOW, ""),
            (false, false) => (PLAIN, ""),
        };
        let (number, time) = (record.number.to_string(), local_time(record, zone));
        vec![(BOLD, number.into()), (DIM, time.into()), (style, (what + mark).into())]
    }

    /// A last cell that is too long for the terminal goes on below, in its own column.
    fn wrapped_row(&self, columns: &Columns, mut row: Vec<Cell>) {
        let Some((style, text)) = row.pop() else { return };
        let room = self.width.map_or(usize::MAX, |screen| screen.saturating_sub(columns.total()));
        let first = wrap(&text, room).swap_remove(0);
        let rest = text[first.len()..].trim_start();
        row.push((style, first.into()));
        self.row("", columns, &row);
        self.paragraph(columns.total(), style, rest);
    }

    /// Says so if the history could not be brought up to date.
    pub fn warn_if_read_only(&self, history: &History, workspace: &Workspace) {
        if history.is_read_only() {
            let state = workspace.state.display();
            self.warn(&format!("cannot write to {state}, so the newest edits by hand may be missing here"));
        }
    }

    pub fn log(&self, listing: &Listing, workspace: &Workspace) {
        if self.json {
            let changes = Each(listing.records.iter().map(|(record, reverted)| {
                let Record { number, time, reverts, .. } = *record;
                ChangeJson {
                    number,
                    time,
                    command: self.mask(&record.command),
                    files: &record.files,
                    outside: record.is_outside(),
                    reverted: *reverted,
                    reverts,
                }
            }));
            return self.print_json(&LogJson { changes });
        }
        if listing.records.is_empty() {
            return self.line(
                "No changes yet. Every edit that hookman makes will show here, and so will edits by hand.",
            );
        }
        let zone = TimeZone::system();
        let row = |(record, reverted): &(Record, bool)| self.log_row(record, *reverted, &zone);
        let rows: Vec<Vec<Cell>> = listing.records.iter().map(row).collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[20, 20]);
        for (row, (record, _)) in rows.into_iter().zip(&listing.records) {
            self.wrapped_row(&columns, row);
            self.paragraph(columns.total(), DIM, &self.inline(&file_names(record, workspace)));
        }
        if listing.has_more {
            self.line(self.paint(DIM, "There are older changes: `hookman log --all` shows them."));
        }
    }
}
