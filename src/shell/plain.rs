//! A shortcut for the usual hook command: a few words with quotes and variables. The full parser costs fifty
//! times as much, which shows in a list of hooks. A property test holds the two to the same result.

use super::{Assignment, Part, Piece, Quoting, Script, Simple, Word};

const KEYWORDS: &[&str] = &[
    "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "in", "time",
    "select", "function", "coproc",
];

fn is_ordinary(c: char) -> bool {
    c.is_alphanumeric() || "_-./,:+@=".contains(c)
}

fn name_length(text: &str) -> usize {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { length }
}

/// The word that starts at `start`, or `None` at anything that needs the full parser.
fn word(text: &str, start: usize) -> Option<Word> {
    let (mut parts, mut at, mut quoting) = (Vec::new(), start, Quoting::Bare);
    loop {
        let rest = &text[at..];
        let run = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (piece, length, quoting) = match (rest.chars().next(), quoting) {
            (None | Some(' '), Quoting::Bare) => break,
            (Some('"'), _) if !rest.starts_with("\"\"") || quoting == Quoting::Double => {
                quoting = if quoting == Quoting::Bare { Quoting::Double } else { Quoting::Bare };
                at += 1;
                continue;
            }
            (Some('$'), _) => {
                let braced = rest.starts_with("${");
                let name = &rest[1 + usize::from(braced)..];
                let (name, after) = name.split_at(name_length(name));
                if name.is_empty() || braced && !after.starts_with('}') {
                    return None;
                }
                let length = 1 + name.len() + 2 * usize::from(braced);
                let span = at - start..at - start + length;
                (Piece::Variable { name: name.into(), braced, has_fallback: false, span }, length, quoting)
            }
            (Some('\''), Quoting::Bare) => {
                let (inside, _) = rest[1..].split_once('\'')?;
                (Piece::Text(inside.into()), inside.len() + 2, Quoting::Single)
            }
            (Some('~'), Quoting::Bare) if at == start && rest.starts_with("~/") => (Piece::Home, 1, quoting),
            _ => {
                let length = if quoting == Quoting::Bare {
                    run(|c| !is_ordinary(c))
                } else {
                    run(|c| "\"$`\\".contains(c))
                };
                (Piece::Text(rest.get(..length).filter(|text| !text.is_empty())?.into()), length, quoting)
            }
        };
        parts.push(Part { piece, quoting });
        at += length;
    }
    Some(Word { raw: text[start..at].into(), start: Some(start), parts })
}

pub fn parse(text: &str) -> Option<Script> {
    let (mut command, mut at) = (Simple::default(), 0);
    while let Some(gap) = text[at..].find(|c| c != ' ') {
        at += gap;
        let name = &text[at..at + name_length(&text[at..])];
        let rest = &text[at + name.len()..];
        if command.words.is_empty() && !name.is_empty() && rest.starts_with('=') {
            let value = word(text, at + name.len() + 1)?;
            at += name.len() + 1 + value.raw.len();
            command.assignments.push(Assignment { name: name.into(), value: Word { start: None, ..value } });
        } else if command.words.is_empty() && rest.starts_with("+=") {
            return None;
        } else {
            let word = word(text, at)?;
            at += word.raw.len();
            command.words.push(word);
        }
    }
    (!command.words.is_empty() && !KEYWORDS.contains(&command.name()))
        .then(|| Script { commands: vec![command], ..Script::default() })
}
