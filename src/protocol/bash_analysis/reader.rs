//! Works out the words of each command, following the variables that the line itself sets.

use std::collections::HashMap;

use super::{SOME_TEXT, has_live_braces, is_odd, readings::unwrappings};
use crate::shell::{Assignment, Part, Piece, Quoting, Script, Simple, Word};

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
            Piece::Unknown if word.raw.starts_with('~') && !word.raw.contains('$') => {
                word.raw.split('/').next().map(str::to_owned)
            }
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
}

/// Each way to read each command, if the client can work out every word.
pub fn candidates(script: &Script, home: &str) -> Option<Vec<String>> {
    let values = script.defined.iter().map(|name| (name.clone(), Known::Nothing)).collect();
    let mut reader = Reader { home, values };
    let readings: Vec<_> =
        script.commands.iter().map(|command| reader.readings(command)).collect::<Option<_>>()?;
    let is_known = |word: &Word| reader.loose_value(word).is_some() && !has_live_braces(word);
    script.other_words.iter().all(is_known).then(|| readings.concat())
}
