//! Words whose value the client does not work out, although they have no variable in them.

use crate::shell::{Piece, Quoting, Word};

fn has_brace_separator(text: &str) -> bool {
    text.contains(',') || text.contains("..")
}

/// Anything that resembles a brace expansion, unless the whole word is quoted.
pub fn has_live_braces(word: &Word) -> bool {
    let raw = &word.raw;
    if word.bare_text().next().is_none() {
        return false;
    }
    let mut insides = raw.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let opens_before_quote = word.parts.windows(2).any(|pair| match &pair[0].piece {
        Piece::Text(text) if pair[0].quoting == Quoting::Bare && pair[1].quoting != Quoting::Bare => {
            text.rfind('{') > text.rfind('}')
        }
        _ => false,
    });
    insides.any(has_brace_separator)
        || word.bare_text().any(|text| text.contains('{')) && has_brace_separator(raw)
        || opens_before_quote
        || raw.starts_with("\\{")
}

/// A `$` that expands nothing, an extended glob, and zsh's `=program`.
pub fn is_odd(word: &Word) -> bool {
    word.bare_text().any(|text| text.contains(['$', '(']))
        || word.raw.strip_prefix('=').is_some_and(|name| name.starts_with(char::is_alphabetic))
}
