//! Aligned columns, cut to the terminal's width.

use std::borrow::Cow;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Ui;

/// Text that is already safe to print.
pub type Cell<'a> = (Style, Cow<'a, str>);

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

pub fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    if width(text) <= limit {
        return text.into();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or_default();
        used <= limit
    };
    (text.chars().take_while(fits).collect::<String>() + "…").into()
}

/// Breaks text between words.
pub fn wrap(text: &str, limit: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| width(line) + 1 + width(word) <= limit) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The width of each column. On a terminal a column gets at most its cap, and longer cells are cut.
/// In a pipe they are kept whole, and only push their own row out of line.
pub struct Columns(Vec<usize>);

impl Columns {
    pub fn of(widths: Vec<usize>) -> Self {
        Self(widths)
    }

    pub fn fit<'a, 'b: 'a>(rows: impl IntoIterator<Item = &'a [Cell<'b>]>, caps: &[usize]) -> Self {
        let mut widths = vec![0; caps.len()];
        for row in rows {
            for ((widest, cap), (_, text)) in widths.iter_mut().zip(caps).zip(row) {
                *widest = width(text).min(*cap).max(*widest);
            }
        }
        Self(widths)
    }

    /// Where the cell after the fixed columns starts.
    pub fn total(&self) -> usize {
        self.0.iter().filter(|width| **width > 0).map(|width| width + 2).sum()
    }
}

impl Ui {
    /// Prints a row. A cell beyond the columns takes the rest of the line.
    pub(super) fn row(&self, indent: &str, columns: &Columns, cells: &[Cell]) {
        let (mut line, mut padding) = (String::with_capacity(160), 0);
        line.push_str(indent);
        for (index, (style, text)) in cells.iter().enumerate() {
            let column = columns.0.get(index).copied();
            let text = match self.width {
                Some(screen) => cut(
                    text,
                    column.unwrap_or(screen.saturating_sub(width(indent) + columns.total()).max(12)),
                ),
                None => Cow::from(&**text),
            };
            if !text.is_empty() {
                line.extend(std::iter::repeat_n(" ", std::mem::take(&mut padding)));
                if self.color { line += &self.paint(*style, &text) } else { line += &text }
            }
            padding += column
                .filter(|column| *column > 0)
                .map_or(0, |column| column.saturating_sub(width(&text)) + 2);
        }
        self.line(line);
    }

    /// Prints safe text in full, wrapped on a terminal.
    pub(super) fn paragraph(&self, indent: usize, style: Style, text: &str) {
        let lines = text.lines().flat_map(|line| {
            self.width.map_or_else(
                || vec![line.to_owned()],
                |screen| wrap(line, screen.saturating_sub(indent).max(30)),
            )
        });
        lines.for_each(|line| self.line(format_args!("{:indent$}{}", "", self.paint(style, line))));
    }

    /// Prints a row, and then its last cell whole: beside the others if it fits, and else below them.
    pub(super) fn row_in_full(&self, indent: &str, columns: &Columns, cells: &[Cell], below: usize) {
        match cells.split_last() {
            Some(((style, last), others))
                if self
                    .width
                    .is_some_and(|screen| width(indent) + columns.total() + width(last) > screen) =>
            {
                self.row(indent, columns, others);
                self.paragraph(below, *style, last);
            }
            _ => self.row(indent, columns, cells),
        }
    }
}
