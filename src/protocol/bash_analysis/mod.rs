//! How much the client makes of a Bash command before it tests `if` rules on it.
//! Where it is unsure, it runs the hook.

mod names;
mod reader;
mod readings;

pub use readings::collapse_blanks;

use crate::shell::{Feature, Quoting, Script, Word};

const MAX_LENGTH: usize = 10_000;
/// Stands for text whose value is unknown but harmless.
const SOME_TEXT: &str = "\u{fffc}";
const OPAQUE_FEATURES: &[Feature] = &[
    Feature::BraceGroup,
    Feature::Case,
    Feature::Function,
    Feature::ExpandingHereDocument,
    Feature::SequenceInSubshell,
    Feature::ProcessSubstitution,
    Feature::Array,
    Feature::ArithmeticCommand,
    Feature::DollarQuote,
];
/// A no-break space, an escaped space, a closed stream, and syntax that zsh reads otherwise than bash.
const OPAQUE_TEXTS: &[&str] = &["\u{a0}", "\\ ", ">&-", "$[", "~["];

pub enum Analysis {
    /// Each way to read each command in it.
    Commands(Vec<String>),
    /// The names of the programs, and nothing about their arguments.
    Names(Vec<String>),
    Opaque,
}

pub fn analyse(command: &str, home: &str) -> Analysis {
    let splits_word = command.match_indices("\\\n").any(|(at, _)| !command[..at].ends_with([' ', '\t']));
    if command.encode_utf16().count() > MAX_LENGTH
        || splits_word
        || OPAQUE_TEXTS.iter().any(|text| command.contains(text))
    {
        return Analysis::Opaque;
    }
    let Some(script) = parse_tolerantly(command) else { return Analysis::Opaque };
    let opaque =
        OPAQUE_FEATURES.iter().any(|&feature| script.has(feature)) || continues_after_here_document(command);
    match reader::candidates(&script, home).filter(|_| !opaque) {
        Some(candidates) => Analysis::Commands(candidates),
        None => names::of(&script).map_or(Analysis::Opaque, Analysis::Names),
    }
}

/// The client's parser mends a few kinds of unfinished command.
fn parse_tolerantly(command: &str) -> Option<Script> {
    let open_quote = format!("{SOME_TEXT}'");
    let completed =
        ["", &open_quote, "\nfi", "\nthen :\nfi", "\ndone"].map(|ending| format!("{command}{ending}"));
    let without_pipe = command.trim_end().strip_suffix('|').map(str::to_owned);
    let single_semicolons = command.contains(";;").then(|| command.replace(";;", ";"));
    completed.into_iter().chain(without_pipe).chain(single_semicolons).find_map(|text| Script::parse(&text))
}

fn continues_after_here_document(command: &str) -> bool {
    command.lines().filter_map(|line| line.split_once("<<'")).any(|(_, rest)| rest.contains(['|', '&', '>']))
}

/// A brace expansion, or braces around quotes.
fn has_live_braces(word: &Word) -> bool {
    let bare: String = word.bare_text().collect();
    let mut insides = bare.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let left_open = |text| Some(str::rsplit_once(text, '{')?.1).filter(|rest| !rest.contains('}'));
    let has_quotes = word.parts.iter().any(|part| part.quoting != Quoting::Bare);
    insides.any(|inside| inside.contains(',') || inside.contains(".."))
        || word.bare_text().filter_map(left_open).any(|rest| has_quotes || rest.contains(','))
}

/// The client does not work out the value of such a word, although it has no variable in it.
fn is_odd(word: &Word) -> bool {
    word.raw == "$" || word.raw.starts_with('=') && word.raw.contains(char::is_alphabetic)
}
