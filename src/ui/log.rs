use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;

use super::{
    BOLD, DIM, PLAIN, Ui, YELLOW,
    json::Each,
    table::{Cell, Columns},
};
use crate::{
    change::{Listing, Record},
    settings::Workspace,
    text::listed,
};

#[derive(Serialize)]
struct ChangeJson<'a> {
    number: u64,
    time: Timestamp,
    command: std::borrow::Cow<'a, str>,
    files: &'a [std::path::PathBuf],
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

impl Ui {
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
        let row = |(record, reverted): &(Record, bool)| -> Vec<Cell> {
            let undoes = record
                .reverts
                .filter(|number| !record.command.ends_with(&format!(" {number}")))
                .map_or(String::new(), |number| format!("  (undoes {number})"));
            let what = format!(
                "{}{undoes}{}",
                self.inline(&record.command),
                if *reverted { "  (reverted)" } else { "" }
            );
            let style = if *reverted {
                DIM
            } else if record.is_outside() {
                YELLOW
            } else {
                PLAIN
            };
            vec![
                (BOLD, record.number.to_string().into()),
                (DIM, local_time(record, &zone).into()),
                (style, what.into()),
            ]
        };
        let rows: Vec<Vec<Cell>> = listing.records.iter().map(row).collect();
        let columns = Columns::fit(rows.iter().map(Vec::as_slice), &[20, 20]);
        for (row, (record, _)) in rows.iter().zip(&listing.records) {
            self.row_in_full("", &columns, row, 4);
            let more = (record.files.len() > 3).then(|| format!("{} more", record.files.len() - 2));
            let names = record
                .files
                .iter()
                .rev()
                .take(if more.is_some() { 2 } else { 3 })
                .map(|file| workspace.show(file))
                .chain(more);
            self.row(
                "",
                &columns,
                &[(PLAIN, "".into()), (PLAIN, "".into()), (DIM, self.inline(&listed(names, "and")))],
            );
        }
        if listing.has_more {
            self.line(self.paint(DIM, "There are older changes: `hookman log --all` shows them."));
        }
    }
}
