use std::{ops::Range, path::Path, sync::Arc};

use super::{Node, Problem, SyntaxError, shared};
use crate::text::{Excerpt, Lines};

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16,
}

/// A JSON file, decoded and parsed as the client does it. The default is an empty file.
#[derive(Debug, Clone, Default)]
pub struct Document {
    pub lines: Arc<Lines>,
    pub encoding: Encoding,
    /// Where the first invalid byte became U+FFFD.
    pub lossy_at: Option<usize>,
    /// As much as a lenient parse finds.
    pub root: Option<Node>,
    pub errors: Vec<SyntaxError>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Self {
        let (text, detected, lossy) = encoding_rs::UTF_8.decode(bytes);
        let encoding = match encoding_rs::Encoding::for_bom(bytes) {
            None => Encoding::Utf8,
            Some(_) if detected == encoding_rs::UTF_8 => Encoding::Utf8WithBom,
            Some(_) => Encoding::Utf16,
        };
        let lossy_at = lossy.then(|| first_replacement(bytes, &text, encoding));
        let (lines, root, mut errors) = match shared::find(&text) {
            Some((lines, root)) => (lines, Some(root), Vec::new()),
            None => {
                let ((root, errors), lines) = (super::parse(&text), Lines::new(text));
                root.iter().filter(|_| errors.is_empty()).for_each(|root| shared::offer(&lines, root));
                (lines, root, errors)
            }
        };
        if detected == encoding_rs::UTF_16BE {
            let message = "the UTF-16 big-endian encoding".into();
            errors.insert(0, SyntaxError { problem: Problem::Encoding, message, span: 0..0 });
        }
        Self { lines, encoding, lossy_at, root, errors }
    }

    pub fn text(&self) -> &str {
        &self.lines.text
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.as_ref()?.get(key)
    }

    /// New text as this file's bytes. UTF-16 becomes UTF-8, as when the client saves it.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mark = if self.encoding == Encoding::Utf8WithBom { "\u{feff}" } else { "" };
        [mark.as_bytes(), text.as_bytes()].concat()
    }

    pub fn excerpt(&self, path: &Path, span: Range<usize>) -> Excerpt {
        Excerpt { path: path.to_owned(), lines: self.lines.clone(), span }
    }
}

/// Where decoding first put a U+FFFD. The file may hold real ones before that.
fn first_replacement(bytes: &[u8], text: &str, encoding: Encoding) -> usize {
    match encoding {
        Encoding::Utf8 => encoding_rs::Encoding::utf8_valid_up_to(bytes),
        Encoding::Utf8WithBom => encoding_rs::Encoding::utf8_valid_up_to(bytes) - '\u{feff}'.len_utf8(),
        Encoding::Utf16 => text.find('\u{fffd}').unwrap_or_default(),
    }
}
