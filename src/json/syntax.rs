//! Strict and lenient parsing, and the names of syntax faults.

use std::{borrow::Cow, ops::Range};

use jsonc_parser::{
    CollectOptions, ParseOptions, Scanner, ScannerOptions,
    errors::{ParseError, ParseErrorKind},
    tokens::Token,
};
use serde::de::IgnoredAny;

use super::Node;

/// The parser's limit on nesting.
pub const MAX_DEPTH: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Problem {
    Comment,
    TrailingComma,
    Encoding,
    TooDeep,
    Other,
}

#[derive(Debug, Clone)]
pub struct SyntaxError {
    pub problem: Problem,
    pub message: String,
    pub span: Range<usize>,
}

/// Whether JavaScript's `JSON.parse` takes the text.
pub fn is_strict(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// A copy of the same length with `\ufffd` for each half of a surrogate pair that stands alone.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut copy, mut next) = (Cow::Borrowed(text), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        match unit(at) {
            _ if at < next => {}
            Some(0xD800..0xDC00) if matches!(unit(at + 6), Some(0xDC00..0xE000)) => next = at + 12,
            Some(0xD800..0xE000) => copy.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => next = at + 2,
        }
    }
    copy
}

fn lenient(text: &str) -> Result<Option<Node>, ParseError> {
    let text = without_lone_surrogates(text);
    let parsed = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())?;
    Ok(parsed.value.as_ref().map(Node::from_ast))
}

/// Whether `parse` finds the whole value in spite of any comments, commas and odd quotes.
pub fn parses_leniently(text: &str) -> bool {
    lenient(text).is_ok()
}

/// The tokens up to the first that cannot be read.
fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())))
}

/// What stands before a fault: the text up to the last bracket that closed, with the open ones closed.
fn salvage(text: &str, fault_at: usize) -> Option<Node> {
    let text = without_lone_surrogates(text);
    let (mut open, mut kept) = (String::new(), (0, String::new()));
    for (token, span) in tokens(&text) {
        match token {
            _ if span.start >= fault_at || open.len() > MAX_DEPTH => break,
            Token::OpenBrace => open.push('}'),
            Token::OpenBracket => open.push(']'),
            Token::CloseBrace | Token::CloseBracket if open.ends_with(&text[span.clone()]) => {
                open.pop();
                kept = (span.end, open.clone());
                if open.is_empty() {
                    break;
                }
            }
            Token::CloseBrace | Token::CloseBracket => break,
            _ => {}
        }
    }
    let (end, closers) = kept;
    let mut root = lenient(&text[..end].chars().chain(closers.chars().rev()).collect::<String>()).ok()??;
    root.end_at(end);
    Some(root)
}

/// Each comment and trailing comma.
fn extensions(text: &str) -> Vec<(Problem, Range<usize>)> {
    let text = without_lone_surrogates(text);
    let (mut found, mut comma) = (Vec::new(), None);
    for (token, span) in tokens(&text) {
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => found.push((Problem::Comment, span)),
            Token::Comma => comma = Some(span),
            Token::CloseBrace | Token::CloseBracket => {
                found.extend(comma.take().map(|at| (Problem::TrailingComma, at)))
            }
            _ => comma = None,
        }
    }
    found
}

/// The spans to delete to rid the text of one kind of problem. A comment takes its line along if it is alone there.
pub fn removals(text: &str, problem: Problem) -> Vec<Range<usize>> {
    let widen = |span: Range<usize>| {
        if problem != Problem::Comment {
            return span;
        }
        let start = text[..span.start].trim_end_matches([' ', '\t']).len();
        let end = span.start + text[span].trim_end_matches('\r').len();
        let rest = text[end..].trim_start_matches([' ', '\t', '\r']);
        match (start == 0 || text[..start].ends_with('\n'), rest.strip_prefix('\n')) {
            (true, Some(next_line)) => start..text.len() - next_line.len(),
            _ => start..end,
        }
    };
    extensions(text).into_iter().filter(|(kind, _)| *kind == problem).map(|(_, span)| widen(span)).collect()
}

fn strict_error(text: &str) -> Option<SyntaxError> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let reported = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let at = if error.is_eof() {
        text.floor_char_boundary(text.trim_end().len().saturating_sub(1))
    } else {
        reported
    };
    let words = error.to_string();
    let words = words.split(" at line ").next().unwrap_or_default();
    let message = match words {
        _ if error.is_eof() => "a bracket or quote that is never closed".into(),
        _ if text[at..].starts_with('\u{feff}') => "a second byte order mark".into(),
        _ if text[at..].starts_with(['“', '”', '\'']) => "a quote that is not a plain `\"`".into(),
        _ if words.starts_with("control character") => "a raw tab or line break in a string".into(),
        "trailing characters" => "text after the closing brace".into(),
        "expected `,` or `}`" | "expected `,` or `]`" => format!("a missing comma or bracket ({words})"),
        _ => format!("invalid JSON ({words})"),
    };
    Some(SyntaxError { problem: Problem::Other, message, span: at..text.ceil_char_boundary(at + 1) })
}

/// The first of each kind of fault in text that is not strict JSON.
fn faults(text: &str) -> Vec<SyntaxError> {
    let (found, mut errors, mut blanked) = (extensions(text), Vec::new(), text.as_bytes().to_vec());
    for (problem, message) in [(Problem::Comment, "a comment"), (Problem::TrailingComma, "a trailing comma")]
    {
        let first = found.iter().find(|(kind, _)| *kind == problem);
        errors.extend(first.map(|(_, span)| SyntaxError {
            problem,
            message: message.into(),
            span: span.clone(),
        }));
    }
    for (_, span) in found {
        blanked[span].fill(b' ');
    }
    let rest = String::from_utf8_lossy(&blanked);
    errors.extend(strict_error(&rest).filter(|_| !rest.trim().is_empty()));
    errors.sort_by_key(|error| error.span.start);
    errors
}

/// As much of the value as can be found, and what keeps the text from being strict JSON. Blank text has neither.
pub fn parse(text: &str) -> (Option<Node>, Vec<SyntaxError>) {
    let errors = if is_strict(text) { Vec::new() } else { faults(text) };
    match lenient(text) {
        Ok(root) => (root, errors),
        Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => {
            let message = format!("nesting deeper than {MAX_DEPTH} levels, hookman's limit");
            let span = error.range().start..error.range().end;
            (None, vec![SyntaxError { problem: Problem::TooDeep, message, span }])
        }
        Err(error) => {
            let unclosed = matches!(
                error.kind(),
                ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject
            );
            (salvage(text, if unclosed { text.len() } else { error.range().start }), errors)
        }
    }
}
