//! The table that ends a sync.

use serde_json::{Value, json};

use super::{
    DIM, GREEN, PLAIN, RED, Ui, YELLOW,
    table::{Cell, Columns},
};
use crate::{
    ops::sync::{Row, Status},
    settings::Workspace,
    sys::paths,
    text::count,
};

/// "2 hooks added, 3 files changed".
fn tally(row: &Row, written: bool) -> String {
    let counts = [
        (row.added, "hook", "added"),
        (row.updated, "hook", "updated"),
        (row.removed, "hook", "removed"),
        (row.files, "file", "changed"),
    ];
    let tense = if written { "" } else { "to be " };
    let phrase =
        |(number, noun, verb)| (number > 0).then(|| format!("{} {tense}{verb}", count(number, noun)));
    counts.into_iter().filter_map(phrase).collect::<Vec<_>>().join(", ")
}

impl Ui {
    fn sync_cells(&self, row: &Row, written: bool, workspace: &Workspace) -> Vec<Cell<'static>> {
        let (style, status) = match row.status {
            Status::InSync => (DIM, "in sync"),
            Status::Changed if written => (GREEN, "synced"),
            Status::Changed => (YELLOW, "drift"),
            Status::Conflict => (YELLOW, "conflict"),
            Status::Failed => (RED, "failed"),
        };
        let name = self.inline(&paths::relative(&row.path, &workspace.cwd).to_string_lossy()).into_owned();
        let name = if name.is_empty() { ".".into() } else { name };
        vec![(style, status.into()), (PLAIN, name.into()), (PLAIN, tally(row, written).into())]
    }

    /// `written` is false when nothing was done, and the table says what would be.
    pub fn sync_table(&self, rows: &[Row], written: bool, workspace: &Workspace) {
        let table: Vec<Vec<Cell>> = rows.iter().map(|row| self.sync_cells(row, written, workspace)).collect();
        let columns = Columns::fit(table.iter().map(Vec::as_slice), &[8, 48]);
        for (cells, row) in table.iter().zip(rows) {
            self.row_in_full("", &columns, cells, 10);
            row.notes.iter().for_each(|note| self.paragraph(10, cells[0].0, &self.inline(note)));
        }
    }

    pub fn sync_json(&self, rows: &[Row]) -> Value {
        let masked = |row: &Row| {
            let mut object = json!(row);
            object["notes"] = row.notes.iter().map(|note| self.mask(note)).collect();
            object
        };
        rows.iter().map(masked).collect()
    }
}
