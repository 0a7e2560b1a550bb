//! How much the client makes of a Bash command before it tests `if` rules on it.
//! Where it is unsure, it runs the hook.

use std::collections::HashMap;

use crate::shell::{
    self, Feature, Part, Piece, Quoting, Script, Simple, Word,
    wrappers::{self, Wrapped},
};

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
/// Variables that may stand in a quoted string beside other text.
const HARMLESS_VARIABLES: &[&str] = &[
    "?",
    "$",
    "!",
    "#",
    "-",
    "PWD",
    "OLDPWD",
    "USER",
    "LOGNAME",
    "PATH",
    "SHELL",
    "TMPDIR",
    "HOSTNAME",
    "UID",
    "EUID",
    "PPID",
    "RANDOM",
    "SECONDS",
    "LINENO",
    "BASH_VERSION",
    "BASHPID",
    "SHLVL",
    "IFS",
];
/// Beside wrappers and interpreters, the programs whose arguments may be code.
const RUNS_CODE: &[&str] = &["eval", "trap", "export", "find", "awk", "su", "chroot"];

pub enum Analysis {
    /// Each way to read each command in it.
    Commands(Vec<String>),
    /// The names of the programs, and nothing about their arguments.
    Names(Vec<String>),
    Opaque,
}

pub fn analyse(command: &str, home: &str) -> Analysis {
    let splits_word = command.match_indices("\\\n").any(|(at, _)| !command[..at].ends_with([' ', '\t']));
    if command.len() > MAX_LENGTH || splits_word || command.contains('\u{a0}') || command.contains("\\ ") {
        return Analysis::Opaque;
    }
    let Some(script) = parse_tolerantly(command) else { return Analysis::Opaque };
    let mut reader = Reader { home, values: HashMap::new() };
    let opaque =
        OPAQUE_FEATURES.iter().any(|&feature| script.has(feature)) || continues_after_here_document(command);
    match reader.candidates(&script).filter(|_| !opaque) {
        Some(candidates) => Analysis::Commands(candidates),
        None => names(&script).map_or(Analysis::Opaque, Analysis::Names),
    }
}

/// The client's parser mends a few kinds of unfinished command.
fn parse_tolerantly(command: &str) -> Option<Script> {
    let trimmed = command.trim_end();
    let shortened = trimmed.strip_suffix(";;").or(trimmed.strip_suffix('|')).map(str::to_owned);
    let completed = ["", "'", "\nfi", "\ndone"].map(|ending| format!("{command}{ending}"));
    completed.into_iter().chain(shortened).find_map(|text| Script::parse(&text))
}

fn continues_after_here_document(command: &str) -> bool {
    command.lines().filter_map(|line| line.split_once("<<'")).any(|(_, rest)| rest.contains(['|', '&', '>']))
}

fn has_brace_expansion(word: &Word) -> bool {
    let bare: String = word.bare_text().collect();
    bare.split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
        .any(|(inside, _)| inside.contains(',') || inside.contains(".."))
}

/// What is known of a variable that the command itself sets.
enum Known {
    Exactly(String),
    SomeText,
    Nothing,
}

struct Reader<'a> {
    home: &'a str,
    values: HashMap<String, Known>,
}

impl Reader<'_> {
    fn part(&self, part: &Part, word: &Word) -> Option<String> {
        let is_text = |part: &Part| part.quoting != Quoting::Bare && matches!(part.piece, Piece::Text(_));
        let amid_text = || {
            (part.quoting == Quoting::Double && word.parts.iter().any(is_text)).then(|| SOME_TEXT.to_owned())
        };
        match &part.piece {
            Piece::Home => Some("~".into()),
            Piece::Variable { braced: true, .. } | Piece::Unknown | Piece::Text(_) => None,
            Piece::Variable { name, .. } => match self.values.get(name) {
                Some(Known::Exactly(value)) => {
                    let splits = value.is_empty() || value.contains([' ', '\t', '\n', '*', '?', '[']);
                    (part.quoting != Quoting::Bare || !splits).then(|| value.clone())
                }
                Some(Known::SomeText) => amid_text(),
                Some(Known::Nothing) => None,
                None if name == "HOME" => Some(self.home.into()),
                None => amid_text().filter(|_| HARMLESS_VARIABLES.contains(&name.as_str())),
            },
            Piece::Substitution(text) if part.quoting == Quoting::Double && text.starts_with("cat <<'") => {
                let lines: Vec<&str> = text.trim_end().lines().collect();
                Some(lines.get(1..lines.len().saturating_sub(1))?.join("\n"))
            }
            Piece::Substitution(_) => amid_text(),
            Piece::Arithmetic(text) => {
                (!text.contains(|c: char| c.is_alphabetic() || c == '$')).then(|| format!("$(({text}))"))
            }
        }
    }

    fn value(&self, word: &Word) -> Option<String> {
        let odd = has_brace_expansion(word)
            || word.raw == "$"
            || word.raw.starts_with('=') && word.raw.contains(char::is_alphabetic);
        word.expand(|part| self.part(part, word)).filter(|_| !odd)
    }

    /// A value that may come straight from a substitution, as in an assignment or a `for` list.
    fn loose_value(&self, word: &Word) -> Option<String> {
        let substituted =
            |part: &Part| matches!(part.piece, Piece::Substitution(_)).then(|| SOME_TEXT.to_owned());
        word.expand(|part| self.part(part, word).or_else(|| substituted(part)))
    }

    fn set(&mut self, name: &str, value: &str, command: &Simple) {
        let known = match value.contains(SOME_TEXT) {
            _ if self.values.contains_key(name) => Known::Nothing,
            true => Known::SomeText,
            false if command.conditional => Known::Nothing,
            false => Known::Exactly(value.to_owned()),
        };
        self.values.insert(name.to_owned(), known);
    }

    fn candidates(&mut self, script: &Script) -> Option<Vec<String>> {
        self.values.extend(script.defined.iter().map(|name| (name.clone(), Known::Nothing)));
        let mut candidates = Vec::new();
        for command in &script.commands {
            let mut written = Vec::new();
            for assignment in &command.assignments {
                let value = self.loose_value(&assignment.value).filter(|_| assignment.name != "IFS")?;
                written.push(format!("{}={}", assignment.name, assignment.value.raw));
                if command.words.is_empty() {
                    self.set(&assignment.name, &value, command);
                }
            }
            for target in &command.redirects {
                let bare = |part: &Part| {
                    part.quoting == Quoting::Bare && matches!(part.piece, Piece::Variable { .. })
                };
                self.value(target).filter(|_| !target.parts.iter().any(bare))?;
            }
            let values: Vec<String> =
                command.words.iter().map(|word| self.value(word)).collect::<Option<_>>()?;
            match command.name() {
                "read" => values[1..].iter().for_each(|name| self.set(name, SOME_TEXT, command)),
                "export" => values
                    .iter()
                    .filter_map(|word| word.split_once('='))
                    .for_each(|(name, value)| self.set(name, value, command)),
                "declare" if values.iter().any(|flag| flag == "-a") => return None,
                _ => {}
            }
            let raw: Vec<String> = command.words.iter().map(|word| word.raw.clone()).collect();
            for first in 0..written.len() {
                candidates.push([&written[first..], &raw].concat().join(" "));
            }
            unwrap_all(&raw, &values, &mut candidates);
        }
        script
            .other_words
            .iter()
            .try_for_each(|word| self.loose_value(word).filter(|_| !has_brace_expansion(word)).map(drop))?;
        Some(candidates)
    }
}

/// Adds the command as written and as unquoted, and again for each wrapper that comes off.
fn unwrap_all(raw: &[String], values: &[String], candidates: &mut Vec<String>) {
    let mut first = 0;
    while first < values.len() {
        candidates.extend([raw[first..].join(" "), values[first..].join(" ")]);
        let takes_no_privileges =
            first > 0 && ["nice", "stdbuf"].contains(&values[0].as_str()) && values[1] != "-n";
        match wrappers::unwrap(&values[first..]) {
            Some(_) if takes_no_privileges && ["sudo", "env"].contains(&values[first].as_str()) => break,
            Some(Wrapped::From(index)) => first += index,
            Some(Wrapped::Line(index)) => {
                let words: Vec<String> =
                    values[first + index].split_whitespace().map(str::to_owned).collect();
                return unwrap_all(&words, &words, candidates);
            }
            None if first > 0 && values[first].contains('=') => first += 1,
            None => break,
        }
    }
}

/// The program names of one plain command and of the substitutions in it.
fn names(script: &Script) -> Option<Vec<String>> {
    let plain_argument = |word: &Word| {
        let plain = |part: &Part| match &part.piece {
            Piece::Text(_) => part.quoting != Quoting::Single,
            Piece::Variable { braced, .. } => {
                !braced && part.quoting == Quoting::Bare && word.parts.len() == 1
            }
            Piece::Substitution(_) | Piece::Home => true,
            Piece::Arithmetic(_) | Piece::Unknown => false,
        };
        word.parts.iter().all(plain)
            && !has_brace_expansion(word)
            && word.raw != "$"
            && !word.raw.starts_with('=')
    };
    let name = |command: &Simple| {
        let (first, arguments) = command.words.split_first()?;
        let name = first.literal().filter(|name| *name == first.raw)?;
        let runs_code =
            wrappers::is_wrapper(&name) || shell::is_interpreter(&name) || RUNS_CODE.contains(&name.as_str());
        (command.assignments.is_empty()
            && !runs_code
            && !has_brace_expansion(first)
            && arguments.iter().all(plain_argument))
        .then_some(name)
    };
    script.features.is_empty().then(|| script.commands.iter().map(name).collect())?
}
