//! How much the client makes of a Bash command before it tests `if` rules on it.
//! Where it is unsure, it runs the hook.

use std::collections::HashMap;

use crate::shell::{
    self, Assignment, Feature, Part, Piece, Quoting, Script, Simple, Word,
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
const RUNS_CODE: &[&str] = &["eval", "trap", "export", "declare", "find", "awk", "su", "chroot"];

/// A no-break space, an escaped space, and syntax that zsh reads otherwise than bash.
const OPAQUE_TEXTS: &[&str] = &["\u{a0}", "\\ ", "$[", "~["];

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
    let open_quote = format!("{SOME_TEXT}'");
    let completed =
        ["", &open_quote, "\nfi", "\nthen :\nfi", "\ndone"].map(|ending| format!("{command}{ending}"));
    let without_pipe = command.trim_end().strip_suffix('|').map(str::to_owned);
    let single_semicolons = command.contains(";;").then(|| command.replace(";;", ";"));
    completed.into_iter().chain(without_pipe).chain(single_semicolons).find_map(|text| Script::parse(&text))
}

pub fn collapse_blanks(text: &str) -> String {
    text.split([' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn continues_after_here_document(command: &str) -> bool {
    command.lines().filter_map(|line| line.split_once("<<'")).any(|(_, rest)| rest.contains(['|', '&', '>']))
}

/// A brace expansion, or braces around quotes.
fn has_live_braces(word: &Word) -> bool {
    let bare: String = word.bare_text().collect();
    let mut insides = bare.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let left_open = |text: &str| text.rsplit_once('{').is_some_and(|(_, rest)| !rest.contains('}'));
    insides.any(|inside| inside.contains(',') || inside.contains(".."))
        || word.bare_text().any(left_open) && word.parts.iter().any(|part| part.quoting != Quoting::Bare)
}

/// The client does not work out the value of such a word, although it has no variable in it.
fn is_odd(word: &Word) -> bool {
    word.raw == "$" || word.raw.starts_with('=') && word.raw.contains(char::is_alphabetic)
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
        let is_text = |part: &Part| match &part.piece {
            Piece::Text(_) => part.quoting != Quoting::Bare,
            Piece::Variable { name, .. } => name == "HOME",
            _ => false,
        };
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
        word.expand(|part| self.part(part, word)).filter(|_| !has_live_braces(word) && !is_odd(word))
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
            false if command.conditional || command.piped => Known::Nothing,
            false => Known::Exactly(value.to_owned()),
        };
        self.values.insert(name.to_owned(), known);
    }

    /// Notes the variables that a builtin sets. `None` if it makes one that the client cannot follow.
    fn follow_builtin(&mut self, command: &Simple, values: &[String]) -> Option<()> {
        match command.name() {
            "read" => values[1..].iter().for_each(|name| self.set(name, SOME_TEXT, command)),
            "export" => {
                for (name, value) in values.iter().filter_map(|word| word.split_once('=')) {
                    self.set(name, value, command);
                }
            }
            "declare" if values.iter().any(|flag| flag == "-a") => return None,
            _ => {}
        }
        Some(())
    }

    fn is_known_target(&self, target: &Word) -> bool {
        let splits =
            |part: &Part| part.quoting == Quoting::Bare && matches!(part.piece, Piece::Variable { .. });
        !target.parts.iter().any(splits) && self.value(target).is_some_and(|path| !path.contains(SOME_TEXT))
    }

    /// Each way to read one command.
    fn readings(&mut self, command: &Simple) -> Option<Vec<String>> {
        let mut prefix: Vec<String> = command.timed.then(|| "time".into()).into_iter().collect();
        for Assignment { name, value } in &command.assignments {
            prefix.push(format!("{name}={}", value.raw));
            let value = self.loose_value(value).filter(|_| name != "IFS")?;
            if command.words.is_empty() {
                self.set(name, &value, command);
            }
        }
        command.redirects.iter().all(|target| self.is_known_target(target)).then_some(())?;
        let value = |word: &Word| match command.name() {
            "export" if word.raw.contains('=') => self.loose_value(word),
            _ => self.value(word),
        };
        let values: Vec<String> = command.words.iter().map(value).collect::<Option<_>>()?;
        self.follow_builtin(command, &values)?;
        let raw: Vec<String> = command.words.iter().map(|word| word.raw.clone()).collect();
        let mut readings = unwrappings(&raw, &values);
        readings.extend((!prefix.is_empty()).then(|| [prefix, raw].concat().join(" ")));
        Some(readings)
    }

    fn candidates(&mut self, script: &Script) -> Option<Vec<String>> {
        self.values.extend(script.defined.iter().map(|name| (name.clone(), Known::Nothing)));
        let readings: Vec<_> =
            script.commands.iter().map(|command| self.readings(command)).collect::<Option<_>>()?;
        let is_known = |word: &Word| self.loose_value(word).is_some() && !has_live_braces(word);
        script.other_words.iter().all(is_known).then(|| readings.concat())
    }
}

/// The client drops comment lines even from inside a quoted string.
fn unquoted(values: &[String]) -> String {
    let joined = values.join(" ");
    let kept: Vec<&str> = joined.split('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    collapse_blanks(&kept.join("\n"))
}

/// The client does not look through `sudo` or `env` if they follow `stdbuf`, or `nice` without `-n`.
fn hides_command(wrapping: &[String], next: &str) -> bool {
    let is_blind =
        matches!(wrapping[0].as_str(), "nice" | "stdbuf") && !wrapping.iter().any(|word| word == "-n");
    is_blind && matches!(next, "sudo" | "env")
}

/// The command as written and as unquoted, and again for each wrapper that comes off.
fn unwrappings(raw: &[String], values: &[String]) -> Vec<String> {
    let (mut readings, mut first, mut hidden) = (Vec::new(), 0, false);
    while first < values.len() {
        let rest = &values[first..];
        readings.extend([raw[first..].join(" "), unquoted(rest)]);
        match wrappers::unwrap(rest).filter(|_| !hidden) {
            Some(Wrapped::From(index)) => {
                hidden = hides_command(&rest[..index], &rest[index]);
                first += index;
            }
            Some(Wrapped::Line(index)) => {
                let words: Vec<String> = rest[index].split_whitespace().map(str::to_owned).collect();
                readings.extend(unwrappings(&words, &words));
                break;
            }
            None if first > 0 && rest[0].contains('=') => first += 1,
            None => break,
        }
    }
    readings
}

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
    let name = first.literal().filter(|name| *name == first.raw && !runs_code(name))?;
    // The client stops checking for braces at the first expansion.
    let mut checked = command.words.iter().take_while(|word| word.literal().is_some());
    let is_plain = command.assignments.is_empty() && arguments.iter().all(is_plain_argument);
    (is_plain && !checked.any(has_live_braces)).then_some(name)
}

/// The program names of one plain command and of the substitutions in it.
fn names(script: &Script) -> Option<Vec<String>> {
    script.features.is_empty().then(|| script.commands.iter().map(plain_name).collect())?
}
