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

impl Ui {
    /// `written` is false when nothing was done, and the table says what would be.
    pub fn sync_table(&self, rows: &[Row], written: bool, workspace: &Workspace) {
        let cells = |row: &Row| -> Vec<Cell> {
            let (style, status) = match row.status {
                Status::InSync => (DIM, "in sync"),
                Status::Changed if written => (GREEN, "synced"),
                Status::Changed => (YELLOW, "drift"),
                Status::Conflict => (YELLOW, "conflict"),
                Status::Failed => (RED, "failed"),
            };
            let counts = [
                (row.added, "hook", "added"),
                (row.updated, "hook", "updated"),
                (row.removed, "hook", "removed"),
                (row.files, "file", "changed"),
            ];
            let tense = if written { "" } else { "to be " };
            let counts: Vec<String> = counts
                .iter()
                .filter(|(number, ..)| *number > 0)
                .map(|(number, noun, verb)| format!("{} {tense}{verb}", count(*number, noun)))
                .collect();
            let name =
                self.inline(&paths::relative(&row.path, &workspace.cwd).to_string_lossy()).into_owned();
            vec![
                (style, status.into()),
                (PLAIN, if name.is_empty() { ".".into() } else { name.into() }),
                (PLAIN, counts.join(", ").into()),
            ]
        };
        let table: Vec<Vec<Cell>> = rows.iter().map(cells).collect();
        let columns = Columns::fit(table.iter().map(Vec::as_slice), &[8, 48]);
        for (cells, row) in table.iter().zip(rows) {
            self.row_in_full("", &columns, cells, 10);
            row.notes.iter().for_each(|note| self.paragraph(10, cells[0].0, &self.inline(note)));
        }
    }
}
