//! All printing and prompting. Users' text goes through `Ui::text`, which masks secrets and disarms escape codes.

pub mod diagnostic;
pub mod diff;
pub mod hooks;
pub mod json;
pub mod junit;
pub mod log;
mod mask;
mod progress;
pub mod prompt;
pub mod proposal;
pub mod sync;
mod table;
pub mod templates;
pub mod trials;

use std::{
    borrow::Cow,
    cell::RefCell,
    fmt::{Display, Write as _},
    io::{self, IsTerminal, Write},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::settings::View;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const PLAIN: Style = Style::new();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

pub struct Ui {
    pub json: bool,
    show_secrets: bool,
    color: bool,
    color_on_stderr: bool,
    /// `None` when the output is piped, and so is never cut.
    width: Option<usize>,
    /// Values that must not show even where no pattern would find them, as in a hook's own output.
    known_secrets: RefCell<Vec<String>>,
    pending: RefCell<String>,
    failure: RefCell<Option<io::Error>>,
}

impl Ui {
    pub fn new(json: bool, color: ColorChoice, show_secrets: bool) -> Self {
        let wants = |automatic| match color {
            ColorChoice::Auto => automatic != ColorChoice::Never,
            chosen => chosen != ColorChoice::Never,
        };
        let width = io::stdout()
            .is_terminal()
            .then(|| terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0)));
        Self {
            json,
            show_secrets,
            color: !json && wants(AutoStream::choice(&io::stdout())),
            color_on_stderr: wants(AutoStream::choice(&io::stderr())),
            width,
            known_secrets: RefCell::default(),
            pending: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    /// Learns the secrets that hooks are given, before their output is shown.
    pub fn learn_secrets(&self, view: &View) {
        *self.known_secrets.borrow_mut() = mask::known_secrets(view);
    }

    /// Text with its secrets masked, for JSON and XML.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.show_secrets { text.into() } else { mask::mask(text, &self.known_secrets.borrow()) }
    }

    /// Text that is safe to print. Line breaks stay.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.mask(text) {
            Cow::Borrowed(text) => mask::disarm(text, true),
            Cow::Owned(text) => mask::disarm(&text, true).into_owned().into(),
        }
    }

    /// The same, on one line.
    pub fn inline<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // Most names and matchers are too short to hold a token, and have nothing to disarm.
        if text.len() < 16
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_|".contains(&byte))
            && self.known_secrets.borrow().is_empty()
        {
            return text.into();
        }
        match self.text(text) {
            text if text.contains(['\n', '\t']) => mask::disarm(&text, false).into_owned().into(),
            text => text,
        }
    }

    fn paint(&self, style: Style, text: impl Display) -> String {
        paint(self.color, style, text)
    }

    /// Prints a line of text that is already safe.
    pub fn line(&self, line: impl Display) {
        let mut pending = self.pending.borrow_mut();
        let _ = writeln!(pending, "{line}");
        if pending.len() > 64 << 10 {
            drop(pending);
            self.flush();
        }
    }

    /// Prints a sentence that may hold users' text.
    pub fn say(&self, sentence: &str) {
        self.line(self.text(sentence));
    }

    pub fn flush(&self) {
        let pending = self.pending.take();
        let written = match self.color {
            true => AutoStream::always(io::stdout().lock()).write_all(pending.as_bytes()),
            false => io::stdout().write_all(pending.as_bytes()),
        };
        self.record(written);
    }

    /// A reader that has seen enough and closed the pipe is no failure.
    fn record(&self, written: io::Result<()>) {
        if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            self.failure.replace(Some(error));
        }
    }

    /// Writes what is pending, and says whether any output was lost.
    pub fn finish(&self) -> io::Result<()> {
        self.flush();
        self.record(io::stdout().flush());
        self.failure.take().map_or(Ok(()), Err)
    }

    fn to_stderr(&self, text: &str) {
        self.flush();
        // With stderr gone there is nowhere left to complain.
        let _ = writeln!(AutoStream::always(io::stderr().lock()), "{text}");
    }

    /// "LABEL: text" for stderr. On a terminal it breaks between words, and its lines align after the label.
    fn labelled(&self, style: Style, label: &str, text: &str) -> String {
        let text = self.text(text);
        let room = self
            .width
            .filter(|_| io::stderr().is_terminal())
            .map(|width| width.saturating_sub(label.len() + 1));
        let text = match room.filter(|_| !text.contains('\n')) {
            Some(room) => table::wrap(&text, room.max(30)).join(&format!("\n{:1$} ", "", label.len())).into(),
            None => text,
        };
        format!("{} {text}", paint(self.color_on_stderr, style.bold(), label))
    }

    /// A remark beside the result, on stderr.
    pub fn note(&self, sentence: &str) {
        self.to_stderr(&self.labelled(CYAN, "note:", sentence));
    }

    pub fn warn(&self, sentence: &str) {
        self.to_stderr(&self.labelled(YELLOW, "warning:", sentence));
    }
}

fn paint(color: bool, style: Style, text: impl Display) -> String {
    if color { format!("{style}{text}{style:#}") } else { text.to_string() }
}
