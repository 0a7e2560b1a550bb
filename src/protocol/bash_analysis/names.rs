//! The client's second try: only the names of the programs.

use super::words::{has_live_braces, is_odd};
use crate::shell::{self, Part, Piece, Quoting, Script, Simple, Word, wrappers};

/// Beside wrappers and interpreters, the programs whose arguments may be code.
const RUNS_CODE: &[&str] = &["eval", "trap", "export", "declare", "find", "awk", "su", "chroot"];

fn is_plain_argument(word: &Word) -> bool {
    let is_plain = |part: &Part| match &part.piece {
        Piece::Text(_) => part.quoting != Quoting::Single,
        Piece::Variable { braced, .. } => !braced && part.quoting == Quoting::Bare && word.parts.len() == 1,
        Piece::Substitution(_) | Piece::Home => true,
        Piece::Arithmetic(_) | Piece::Unknown => false,
    };
    word.parts.iter().all(is_plain) && !is_odd(word)
}

fn runs_code(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    wrappers::is_wrapper(name) || shell::is_interpreter(name) || RUNS_CODE.contains(&name)
}

/// The program of a command whose arguments cannot start another.
fn plain_name(command: &Simple) -> Option<String> {
    let (first, arguments) = command.words.split_first()?;
    let name = first.literal().filter(|name| *name == first.raw && name != "[" && !runs_code(name))?;
    // The client stops checking for braces at the first expansion.
    let mut checked = command.words.iter().take_while(|word| word.literal().is_some());
    let is_plain = command.assignments.is_empty() && arguments.iter().all(is_plain_argument);
    (is_plain && !checked.any(has_live_braces)).then_some(name)
}

/// The program names of one plain command and of the substitutions in it.
pub fn of(script: &Script) -> Option<Vec<String>> {
    script.features.is_empty().then(|| script.commands.iter().map(plain_name).collect())?
}
