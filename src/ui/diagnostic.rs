//! Findings and errors, in the manner of rustc.

use std::{ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::{BOLD, CYAN, RED, Ui, mask};
use crate::{
    error::Error,
    lint::{Finding, Severity},
    settings::Workspace,
    sys::{paths, platform},
    text::{Excerpt, Lines, count, listed, secrets},
};

/// How much of a very long line is shown on either side of the span.
const MARGIN: usize = 60;
const MOST_LINES: usize = 6;

/// The secrets of the file last shown, so that many findings in one file cost one search.
#[derive(Default)]
struct Secrets(Option<(Arc<Lines>, Vec<Range<usize>>)>);

impl Secrets {
    fn of(&mut self, lines: &Arc<Lines>) -> &[Range<usize>] {
        self.0.take_if(|(known, _)| !Arc::ptr_eq(known, lines));
        &self.0.get_or_insert_with(|| (lines.clone(), secrets::spans(&lines.text))).1
    }
}

/// The lines around a span, made safe, and where the span is in them.
fn window(excerpt: &Excerpt, secrets: &[Range<usize>]) -> (String, Range<usize>) {
    let (text, span) = (&excerpt.lines.text, &excerpt.span);
    let start = text.floor_char_boundary(span.start);
    let end = text.floor_char_boundary(span.end.clamp(start, start + 8 * MARGIN));
    let end = text[start..end].match_indices('\n').nth(MOST_LINES - 1).map_or(end, |(at, _)| start + at);
    let (low, high) = (
        text.floor_char_boundary(start.saturating_sub(2 * MARGIN)),
        text.floor_char_boundary(end + 2 * MARGIN),
    );
    let from = text[low..start]
        .rfind('\n')
        .map_or(if low == 0 { 0 } else { text.floor_char_boundary(start - MARGIN) }, |at| low + at + 1);
    let to = text[end..high]
        .find('\n')
        .map_or(if high == text.len() { high } else { text.floor_char_boundary(end + MARGIN) }, |at| {
            end + at
        });
    let safe = |part: Range<usize>| {
        mask::disarm(&mask::hide(text, part, secrets).replace("\r\n", "\n").replace('\r', ""), true)
            .into_owned()
    };
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    let before = format!("{}{}", cut(from > 0 && !text[..from].ends_with('\n')), safe(from..start));
    let marked = safe(start..end);
    let whole =
        format!("{before}{marked}{}{}", safe(end..to), cut(to < text.len() && !text[to..].starts_with('\n')));
    (whole, before.len()..before.len() + marked.len())
}

/// The renderer counts the column in the snippet, which may have been cut and masked.
fn with_true_column(rendered: &str, excerpt: &Excerpt) -> Option<String> {
    let start = rendered.find("--> ")?;
    let end = start + rendered[start..].find('\n')?;
    let (place, _) = rendered[..end]
        .rsplit_once(':')
        .filter(|(place, _)| place.ends_with(&format!(":{}", excerpt.line())))?;
    let column = excerpt.column().map_or(String::new(), |column| format!(":{column}"));
    Some([place, &column, &rendered[end..]].concat())
}

struct Diagnostic<'a> {
    level: Level<'a>,
    rule: Option<&'a str>,
    message: &'a str,
    excerpt: Option<&'a Excerpt>,
    effect: Option<&'a str>,
    help: Option<&'a str>,
}

impl Ui {
    fn render(
        &self,
        diagnostic: Diagnostic,
        workspace: Option<&Workspace>,
        color: bool,
        secrets: &mut Secrets,
    ) -> String {
        let mut title = diagnostic.level.secondary_title(self.text(diagnostic.message));
        if let Some(rule) = diagnostic.rule {
            title = title.id(rule);
        }
        let mut group = Group::with_title(title);
        if let Some(excerpt) = diagnostic.excerpt {
            let path = workspace.map_or_else(
                || excerpt.path.display().to_string(),
                |workspace| workspace.show(&excerpt.path),
            );
            let path = self.inline(&path).into_owned();
            group = if excerpt.lines.text.trim().is_empty() || excerpt.span == (0..0) {
                group.element(Origin::path(path))
            } else {
                let (source, span) =
                    window(excerpt, if self.show_secrets { &[] } else { secrets.of(&excerpt.lines) });
                group.element(
                    Snippet::source(source)
                        .path(path)
                        .line_start(excerpt.line())
                        .fold(false)
                        .annotation(AnnotationKind::Primary.span(span)),
                )
            };
        }
        let footers = [(Level::NOTE, diagnostic.effect), (Level::HELP, diagnostic.help)];
        group = group
            .elements(footers.into_iter().filter_map(|(level, text)| Some(level.message(self.text(text?)))));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.term_width(self.width.unwrap_or(400)).render(&[group]);
        diagnostic.excerpt.and_then(|excerpt| with_true_column(&rendered, excerpt)).unwrap_or(rendered)
    }

    pub fn findings(&self, findings: &[Finding], workspace: &Workspace) {
        let mut secrets = Secrets::default();
        for finding in findings {
            let level = match finding.severity {
                Severity::Error => Level::ERROR,
                Severity::Warning => Level::WARNING,
                Severity::Note => Level::NOTE,
            };
            let (rule, excerpt, effect, help) = (
                Some(finding.rule.name),
                Some(&finding.excerpt),
                finding.effect.as_deref(),
                finding.help.as_deref(),
            );
            let diagnostic = Diagnostic { level, rule, message: &finding.message, excerpt, effect, help };
            self.line(format_args!(
                "{}\n",
                self.render(diagnostic, Some(workspace), self.color, &mut secrets)
            ));
        }
    }

    /// "2 errors and 1 warning."
    pub fn tally(&self, findings: &[Finding]) {
        let of = |severity: Severity| {
            Some(findings.iter().filter(|finding| finding.severity == severity).count())
                .filter(|found| *found > 0)
                .map(|found| count(found, severity.name()))
        };
        self.line(self.paint(
            BOLD,
            format_args!(
                "Found {}.",
                listed(
                    [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(of),
                    "and"
                )
            ),
        ));
    }

    /// Workflow commands, which GitHub shows on the lines of a pull request.
    pub fn annotations(&self, findings: &[Finding], workspace: &Workspace) {
        let escape = |text: &str| self.text(text).replace('%', "%25").replace('\n', "%0A");
        let root = workspace.repository.as_ref().map_or(&workspace.cwd, |repository| &repository.root);
        for finding in findings {
            let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
            let file = escape(&platform::shell_path(&paths::relative(&finding.excerpt.path, root)))
                .replace(':', "%3A")
                .replace(',', "%2C");
            let help = finding.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
            self.line(format_args!(
                "::{level} file={file},line={},title={}::{}",
                finding.excerpt.line(),
                finding.rule.name,
                escape(&(finding.sentence() + &help))
            ));
        }
    }

    pub fn error_json(&self, error: &Error) -> serde_json::Value {
        json!({"message": self.mask(&error.message), "help": error.help.as_deref().map(|help| self.mask(help))})
    }

    pub fn error(&self, error: &Error, workspace: Option<&Workspace>) {
        if self.json {
            return self.print_json(&json!({ "error": self.error_json(error) }));
        }
        let (message, help) = (&error.message, error.help.as_deref());
        self.to_stderr(&match error.excerpt.as_deref() {
            excerpt @ Some(_) => {
                let diagnostic =
                    Diagnostic { level: Level::ERROR, rule: None, message, excerpt, effect: None, help };
                self.render(diagnostic, workspace, self.color_on_stderr, &mut Secrets::default())
            }
            None => {
                let help = help.map(|help| format!("\n{}", self.labelled(CYAN, " help:", help)));
                self.labelled(RED, "error:", message) + &help.unwrap_or_default()
            }
        });
    }
}
