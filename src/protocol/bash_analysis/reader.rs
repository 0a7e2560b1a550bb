//! Works out the words of each command, following the variables that the line itself sets.

use std::collections::HashMap;

use super::{
    SOME_TEXT,
    readings::unwrappings,
    words::{has_live_braces, is_odd},
};
use crate::shell::{self, Assignment, Part, Piece, Quoting, Script, Simple, Word};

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

/// The body of `cat <<'EOF'`, the usual way to pass a long message.
fn catted_text(substitution: &str) -> Option<String> {
    substitution.strip_prefix("cat <<")?.trim_start().strip_prefix(['\'', '"'])?;
    let lines: Vec<&str> = substitution.trim_end().lines().collect();
    Some(lines.get(1..lines.len().saturating_sub(1))?.join("\n"))
}

/// As in `"--name=$X"` and `"--$X"`, but not `"--- $X ---"`.
fn may_be_flag(word: &Word) -> bool {
    let after_dashes = word.raw.strip_prefix("\"--").or(word.raw.strip_prefix("\"-"));
    after_dashes.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '$'))
}

/// Sums of whole numbers, without variables.
fn is_constant(arithmetic: &str) -> bool {
    let mut terms = arithmetic.split(|c: char| !c.is_alphanumeric());
    !arithmetic.contains(['$', '.']) && !terms.any(|term| term.starts_with(char::is_alphabetic))
}

/// Whether `[` has one plain test, and its closing bracket.
fn is_plain_test(words: &[String]) -> bool {
    let Some((_, test)) = words[1..].split_last().filter(|(last, _)| *last == "]") else { return false };
    match test.strip_prefix(&["!".to_owned()]).unwrap_or(test) {
        [operator, _] => operator.starts_with('-'),
        test => test.len() <= 3,
    }
}

/// The words as the client writes them back: as they stand, unless a variable or a line end is among them.
fn written(command: &Simple, values: &[String]) -> Vec<String> {
    let is_rewritten = |word: &Word| {
        let mut after_dollars = word.raw.split('$').skip(1);
        word.raw.contains('\n')
            || after_dollars.any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
    };
    match command.words.iter().any(is_rewritten) {
        true => values.iter().map(|value| shell::quote(value).to_string()).collect(),
        false => command.words.iter().map(|word| word.raw.clone()).collect(),
    }
}

impl Reader<'_> {
    /// It holds text that is unknown, but cannot be a command or a flag.
    fn is_harmless(&self, name: &str) -> bool {
        match self.values.get(name) {
            Some(known) => matches!(known, Known::SomeText),
            None => HARMLESS_VARIABLES.contains(&name),
        }
    }

    fn part(&self, part: &Part, word: &Word) -> Option<String> {
        let text_length = |part: &Part| match &part.piece {
            Piece::Text(text) if part.quoting != Quoting::Bare => text.len(),
            Piece::Variable { name, .. } if name == "HOME" => self.home.len(),
            _ => 0,
        };
        let is_amid_text =
            || part.quoting == Quoting::Double && word.parts.iter().map(text_length).sum::<usize>() > 1;
        let amid_text = || (is_amid_text() && !may_be_flag(word)).then(|| SOME_TEXT.to_owned());
        match &part.piece {
            Piece::Home => Some("~".into()),
            Piece::Unknown if word.raw.starts_with('~') && !word.raw.contains('$') => {
                word.raw.split('/').next().map(str::to_owned)
            }
            Piece::Variable { braced: true, .. } | Piece::Unknown | Piece::Text(_) => None,
            Piece::Variable { name, .. } => match self.values.get(name) {
                Some(Known::Exactly(value)) => {
                    let splits = value.is_empty() || value.contains([' ', '\t', '\n', '*', '?', '[']);
                    (part.quoting != Quoting::Bare || !splits).then(|| value.clone())
                }
                None if name == "HOME" => Some(self.home.into()),
                _ => amid_text().filter(|_| self.is_harmless(name)),
            },
            Piece::Substitution(text) => {
                catted_text(text).filter(|_| part.quoting == Quoting::Double).or_else(amid_text)
            }
            Piece::Arithmetic(text) => {
                let stands_well = part.quoting == Quoting::Bare || is_amid_text();
                (stands_well && is_constant(text) && !word.raw.contains("$[")).then(|| format!("$(({text}))"))
            }
        }
    }

    fn value(&self, word: &Word) -> Option<String> {
        word.expand(|part| self.part(part, word)).filter(|_| !has_live_braces(word) && !is_odd(word))
    }

    /// An assigned value, or `NAME=value`. It may come straight from a substitution or a harmless variable.
    fn assigned_value(&self, word: &Word) -> Option<String> {
        let (name, parts) = match &word.parts[..] {
            [Part { piece: Piece::Text(name), .. }, parts @ ..] if name.ends_with('=') => (&name[..], parts),
            parts => ("", parts),
        };
        let is_some_text = match parts {
            [Part { piece: Piece::Substitution(_), quoting: Quoting::Bare }] => true,
            [Part { piece: Piece::Variable { name, braced: false, .. }, quoting: Quoting::Bare }] => {
                self.is_harmless(name)
            }
            _ => false,
        };
        let value = if is_some_text { format!("{name}{SOME_TEXT}") } else { self.value(word)? };
        (!value.contains('~')).then_some(value)
    }

    fn set(&mut self, name: &str, value: &str, command: &Simple) {
        let known = match value.contains(SOME_TEXT) {
            _ if self.values.contains_key(name) || name == "HOME" => Known::Nothing,
            true => Known::SomeText,
            false if command.conditional || command.piped => Known::Nothing,
            false => Known::Exactly(value.to_owned()),
        };
        self.values.insert(name.to_owned(), known);
    }

    /// Notes the variables that a builtin sets. `None` if the client cannot follow it.
    fn follow_builtin(&mut self, command: &Simple, values: &[String]) -> Option<()> {
        match command.name() {
            "read" => values[1..].iter().for_each(|name| self.set(name, SOME_TEXT, command)),
            "export" => {
                for (name, value) in values.iter().filter_map(|word| word.split_once('=')) {
                    self.set(name, value, command);
                }
            }
            "unset" if values.iter().any(|name| name.contains('[')) => return None,
            "unset" => self.values.extend(values[1..].iter().map(|name| (name.clone(), Known::Nothing))),
            "declare" | "typeset" | "local" => {
                let flags = values.iter().filter_map(|word| word.strip_prefix('-'));
                return flags.flat_map(str::chars).all(|flag| "rxpf".contains(flag)).then_some(());
            }
            "[" if !is_plain_test(values) => return None,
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
            let value = self.assigned_value(value).filter(|_| name != "IFS" && !name.contains('['))?;
            if command.words.is_empty() {
                self.set(name, &value, command);
            }
        }
        command.redirects.iter().all(|target| self.is_known_target(target)).then_some(())?;
        let value = |word: &Word| match command.name() {
            "export" if word.raw.contains('=') => self.assigned_value(word),
            _ => self.value(word),
        };
        let values: Vec<String> = command.words.iter().map(value).collect::<Option<_>>()?;
        self.follow_builtin(command, &values)?;
        let raw = written(command, &values);
        let mut readings = unwrappings(&raw, &values);
        readings.extend((!prefix.is_empty() && !raw.is_empty()).then(|| [prefix, raw].concat().join(" ")));
        Some(readings)
    }
}

/// Each way to read each command, if the client can work out every word.
pub fn candidates(script: &Script, home: &str) -> Option<Vec<String>> {
    let values = script.defined.iter().map(|name| (name.clone(), Known::Nothing)).collect();
    let mut reader = Reader { home, values };
    // The `cat` of a long message is text, and no command.
    let has_message = script.substitutions().any(|text| catted_text(text).is_some());
    let gives_message = |command: &Simple| {
        has_message && command.nested && command.name() == "cat" && command.words.len() == 1
    };
    let commands = script.commands.iter().filter(|command| !gives_message(command));
    let readings: Vec<_> = commands.map(|command| reader.readings(command)).collect::<Option<_>>()?;
    let is_known = |word: &Word| {
        matches!(word.parts[..], [Part { piece: Piece::Substitution(_), quoting: Quoting::Bare }])
            || word.expand(|part| reader.part(part, word)).is_some() && !has_live_braces(word)
    };
    script.other_words.iter().all(is_known).then(|| readings.concat())
}
