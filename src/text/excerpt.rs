use std::{
    ops::Range,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

/// A text that can say on which line an offset falls.
#[derive(Debug, Default)]
pub struct Lines {
    pub text: String,
    breaks: OnceLock<Vec<usize>>,
}

impl Lines {
    pub fn new(text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { text: text.into(), breaks: OnceLock::new() })
    }

    /// The line number, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let breaks = self.breaks.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        breaks.partition_point(|&at| at < offset) + 1
    }
}

/// A span of a file, to be shown underlined.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub path: PathBuf,
    pub lines: Arc<Lines>,
    pub span: Range<usize>,
}

impl Excerpt {
    pub fn line(&self) -> usize {
        self.lines.line_at(self.span.start)
    }

    /// From 1, in characters. `None` far into a long line, where counting for each finding would be quadratic.
    pub fn column(&self) -> Option<usize> {
        let before = self.lines.text.get(..self.span.start)?;
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(10_000))..];
        let line =
            near.rsplit_once('\n').map(|(_, line)| line).or((near.len() == before.len()).then_some(near))?;
        Some(line.chars().count() + 1)
    }
}
