//! How much the client makes of a Bash command before it tests `if` rules on it.
//! Where it is unsure, it runs the hook.

mod layout;
mod names;
mod reader;
mod readings;
mod words;

pub use readings::collapse_blanks;

use crate::shell::{Feature, Script};

const MAX_LENGTH: usize = 10_000;
/// Stands for text whose value is unknown but harmless.
const SOME_TEXT: &str = "\u{fffc}";
const OPAQUE_FEATURES: &[Feature] = &[
    Feature::BraceGroup,
    Feature::Case,
    Feature::Function,
    Feature::ExpandingHereDocument,
    Feature::ProcessSubstitution,
    Feature::Array,
    Feature::ArithmeticCommand,
    Feature::DollarQuote,
];
/// Escaped blanks, and syntax that zsh reads otherwise than bash.
const OPAQUE_TEXTS: &[&str] = &["\\ ", "\\\t", "~["];

pub enum Analysis {
    /// Each way to read each command in it.
    Commands(Vec<String>),
    /// The names of the programs, and nothing about their arguments.
    Names(Vec<String>),
    Opaque,
}

pub fn analyse(command: &str, home: &str) -> Analysis {
    if is_refused_unparsed(command) {
        return Analysis::Opaque;
    }
    let Some((line, script)) = parse_tolerantly(command) else { return Analysis::Opaque };
    let is_readable =
        !OPAQUE_FEATURES.iter().any(|&feature| script.has(feature)) && layout::is_readable(&line, &script);
    match reader::candidates(&script, home).filter(|_| is_readable) {
        Some(candidates) => Analysis::Commands(candidates),
        None => names::of(&script).map_or(Analysis::Opaque, Analysis::Names),
    }
}

/// The client makes these checks on the bare text, so quotes do not help.
fn is_refused_unparsed(command: &str) -> bool {
    let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    let splits_word =
        command.match_indices("\\\n").any(|(at, _)| !command[..at].ends_with([' ', '\t', '\\']));
    command.encode_utf16().count() > MAX_LENGTH
        || splits_word
        || command.contains(is_odd_space)
        || OPAQUE_TEXTS.iter().any(|text| command.contains(text))
}

/// The client's parser mends a few kinds of unfinished command. Gives the mended line too.
fn parse_tolerantly(command: &str) -> Option<(String, Script)> {
    let open_quote = format!("{SOME_TEXT}'");
    let completed =
        ["", &open_quote, "\n:\nfi", "\nthen :\nfi", "\n:\ndone"].map(|ending| format!("{command}{ending}"));
    let is_open_loop = command.starts_with("while ") || command.starts_with("until ");
    let mended = [
        is_open_loop.then(|| format!("{command}\ndo :\ndone")),
        command.trim_end().strip_suffix('|').map(str::to_owned),
        command.contains(";;").then(|| command.replace(";;", ";")),
        without_quoted_brackets(command),
    ];
    let mut lines = completed.into_iter().chain(mended.into_iter().flatten());
    lines.find_map(|line| Script::parse(&line).map(|script| (line, script)))
}

/// A lone `)` in a message that is given as `$(cat <<'EOF' …)` trips hookman's parser, but not the client's.
fn without_quoted_brackets(command: &str) -> Option<String> {
    let (before, rest) = command.split_once("$(cat <<'")?;
    let (tag, rest) = rest.split_once("'\n")?;
    let (body, after) = rest.split_once(&format!("\n{tag}\n"))?;
    Some(format!("{before}$(cat <<'{tag}'\n{}\n{tag}\n{after}", body.replace(['(', ')'], SOME_TEXT)))
}
