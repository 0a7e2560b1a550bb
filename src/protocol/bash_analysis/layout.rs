//! Valid arrangements of separators and redirections that the client does not read.

use crate::shell::{self, Script, Token};

/// A subshell, an `if` or a loop that is open.
struct Nest {
    is_subshell: bool,
    /// It follows a pipe, and so a redirection after it counts as the pipeline's.
    is_piped: bool,
}

/// How far the current command has got.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    AfterTime,
    Arguments,
    Redirections,
    /// The end of a subshell, block or test.
    AfterCompound,
    InTest,
    AfterHereDocument,
}

struct Walk {
    nests: Vec<Nest>,
    stage: Stage,
    /// The control operator before the current command.
    joint: String,
}

pub fn is_readable(line: &str, script: &Script) -> bool {
    walk(line, Vec::new()).is_some()
        && script
            .substitutions()
            .all(|text| walk(text, vec![Nest { is_subshell: true, is_piped: false }]).is_some())
}

/// `None` where the client gives up.
fn walk(text: &str, nests: Vec<Nest>) -> Option<()> {
    if !text.contains(['(', '<', '>', ';', '&']) {
        return Some(());
    }
    let mut walk = Walk { nests, stage: Stage::Start, joint: String::new() };
    for token in shell::tokens(text)? {
        walk.stage = match &token {
            Token::Word(word) => walk.word(word),
            Token::Redirect { operator, target } => walk.redirect(operator, target),
            Token::Control(operator) => walk.control(operator),
        }?;
        if let Token::Control(operator) = token {
            walk.joint = operator;
        }
    }
    Some(())
}

impl Walk {
    fn open(&mut self, is_subshell: bool) -> Stage {
        self.nests.push(Nest { is_subshell, is_piped: self.joint == "|" });
        Stage::Start
    }

    fn close(&mut self) -> Stage {
        if self.nests.pop().is_some_and(|nest| nest.is_piped) {
            Stage::Redirections
        } else {
            Stage::AfterCompound
        }
    }

    fn word(&mut self, word: &str) -> Option<Stage> {
        Some(match (self.stage, word) {
            (Stage::Redirections | Stage::AfterHereDocument, _) => return None,
            (Stage::AfterTime, "if" | "for" | "while" | "until") => return None,
            (Stage::InTest, "]") if matches!(self.joint.as_str(), "&&" | "||" | "|") => Stage::Redirections,
            (Stage::InTest, "]" | "]]") => Stage::AfterCompound,
            (Stage::InTest, _) => Stage::InTest,
            (Stage::Arguments | Stage::AfterTime, _) => Stage::Arguments,
            (_, "if" | "for" | "while" | "until") => self.open(false),
            (_, "fi" | "done") => self.close(),
            (_, "then" | "elif" | "else" | "do" | "!") => Stage::Start,
            (_, "[" | "[[") => Stage::InTest,
            (_, "time") => Stage::AfterTime,
            _ if word.contains('=') => Stage::Start,
            _ => Stage::Arguments,
        })
    }

    fn redirect(&self, operator: &str, target: &str) -> Option<Stage> {
        match (self.stage, operator) {
            (Stage::AfterCompound | Stage::AfterHereDocument, _) | (_, "<>") => None,
            (_, ">&" | "<&") if target.starts_with(['-', '$']) => None,
            (_, "<<" | "<<-") => Some(Stage::AfterHereDocument),
            (Stage::Start | Stage::InTest, _) | (_, "<<<") => Some(self.stage),
            _ => Some(Stage::Redirections),
        }
    }

    fn control(&mut self, operator: &str) -> Option<Stage> {
        match (self.stage, operator) {
            (Stage::InTest, _) => Some(Stage::InTest),
            (_, "\n") => Some(Stage::Start),
            (Stage::AfterHereDocument, _) | (Stage::AfterTime, "(") => None,
            (_, ";" | "&") if self.nests.last().is_some_and(|nest| nest.is_subshell) => None,
            (_, "(") => Some(self.open(true)),
            (_, ")") => Some(self.close()),
            _ => Some(Stage::Start),
        }
    }
}
