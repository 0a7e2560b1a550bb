//! A command line as tokens, for what the syntax tree forgets: which separator stands where, and the order of
//! words and redirections.

use brush_parser::{Token as Raw, TokenizerOptions, uncached_tokenize_str};

use super::limits;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Word(String),
    /// Without its file descriptor. The target of a here-document is its tag.
    Redirect {
        operator: String,
        target: String,
    },
    /// What ends a command, such as `;`, `&&`, a bracket or a line end.
    Control(String),
}

pub fn tokens(text: &str) -> Option<Vec<Token>> {
    limits::guarded(text, split)
}

fn is_redirect(operator: &str) -> bool {
    operator.contains(['<', '>'])
}

/// The `2` of `2>`.
fn is_descriptor(token: &Raw, next: &Raw) -> bool {
    matches!(next, Raw::Operator(operator, _) if is_redirect(operator))
        && token.location().end.index == next.location().start.index
        && token.to_str().bytes().all(|byte| byte.is_ascii_digit())
}

fn split(text: &str) -> Option<Vec<Token>> {
    let mut raw = uncached_tokenize_str(text, &TokenizerOptions::default()).ok()?.into_iter().peekable();
    let mut tokens = Vec::new();
    while let Some(token) = raw.next() {
        match token {
            _ if raw.peek().is_some_and(|next| is_descriptor(&token, next)) => {}
            Raw::Word(word, _) => tokens.push(Token::Word(word)),
            Raw::Operator(operator, _) if is_redirect(&operator) => {
                let target = raw.next()?.to_str().to_owned();
                if matches!(operator.as_str(), "<<" | "<<-") {
                    // The body and the closing tag.
                    raw.nth(1);
                }
                tokens.push(Token::Redirect { operator, target });
            }
            Raw::Operator(operator, _) => tokens.push(Token::Control(operator)),
        }
    }
    Some(tokens)
}
