use super::{Piece, Word, parse, plain};

/// A parsed command line or script, flattened.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// Every simple command, in the order in which they would start.
    pub commands: Vec<Simple>,
    /// The words outside simple commands: the subjects of `case`, `for` and `[[`.
    pub other_words: Vec<Word>,
    /// The functions and loop variables that it defines.
    pub defined: Vec<String>,
    pub features: Vec<Feature>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    /// The files and strings that it is redirected to or from.
    pub redirects: Vec<Word>,
    /// It runs only if something before it allows.
    pub conditional: bool,
    /// It is one of several in a pipeline.
    pub piped: bool,
    /// The keyword `time` stands before it.
    pub timed: bool,
    /// It stands inside a substitution.
    pub nested: bool,
    /// The command line goes on in a way that drops its exit status, as with `|| true`.
    pub status_dropped: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub value: Word,
}

/// Syntax beyond one simple command.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature {
    /// A list, pipeline, loop, branch or subshell.
    Compound,
    Redirect,
    BraceGroup,
    Case,
    Function,
    ExpandingHereDocument,
    DoubleBracket,
    HereString,
    ProcessSubstitution,
    Array,
    ArithmeticCommand,
    OutputAndError,
    DollarQuote,
    BashExpansion,
}

impl Feature {
    /// How to name it, if POSIX sh lacks it.
    pub fn bash_only(self) -> Option<&'static str> {
        Some(match self {
            Self::DoubleBracket => "`[[ … ]]`",
            Self::HereString => "`<<<`",
            Self::ProcessSubstitution => "`<( … )`",
            Self::Array => "an array",
            Self::ArithmeticCommand => "`(( … ))`",
            Self::OutputAndError => "`&>`",
            Self::DollarQuote => "`$'…'`",
            Self::BashExpansion => "a substring, replacement or case expansion",
            _ => return None,
        })
    }
}

impl Script {
    /// `None` if the text is not valid bash, or is too long or too deep to analyse.
    pub fn parse(text: &str) -> Option<Self> {
        plain::parse(text).or_else(|| parse::parse(text))
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.commands.iter().flat_map(Simple::all_words).chain(&self.other_words)
    }

    /// The text inside each `$(…)` and pair of backticks, at any depth.
    pub fn substitutions(&self) -> impl Iterator<Item = &str> {
        self.words().flat_map(|word| &word.parts).filter_map(|part| match &part.piece {
            Piece::Substitution(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The first thing in it that bash has and POSIX sh lacks.
    pub fn bashism(&self) -> Option<&'static str> {
        let in_command = |command: &Simple| {
            let has = |word: &str| command.words.iter().any(|argument| argument.raw == word);
            match command.words.first()?.raw.as_str() {
                "source" => Some("`source`"),
                "declare" => Some("`declare`"),
                "[" | "test" if has("==") => Some("`==` in a test"),
                "set" if has("pipefail") => Some("`set -o pipefail`"),
                _ => None,
            }
        };
        self.features
            .iter()
            .find_map(|feature| feature.bash_only())
            .or_else(|| self.commands.iter().find_map(in_command))
    }
}

impl Simple {
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.assignments.iter().map(|assignment| &assignment.value).chain(&self.words).chain(&self.redirects)
    }

    /// The first word as written.
    pub fn name(&self) -> &str {
        self.words.first().map_or("", |word| &word.raw)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn fragments() -> impl Strategy<Value = String> {
        let pieces = [
            " ", " ", "a", "/x.sh", "é", "\"", "'", "$HOME", "${DIR}", "$", "~", "~/", "X=", "=", "-f", "if",
            "#", "*", "\"$D\"", "'a b'", "\"a b\"", ":", "time", "\t",
        ];
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..8).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_shortcut_agrees_with_the_parser(text in fragments()) {
            if let Some(quick) = plain::parse(&text) {
                prop_assert_eq!(Some(quick), parse::parse(&text));
            }
        }

        #[test]
        fn quoted_text_reads_back(text in "[a-c '\"$`\\\\\n{}é*~#-]{0,12}") {
            let script = Script::parse(&format!("echo {}", crate::shell::quote(&text))).unwrap();
            prop_assert_eq!(script.commands[0].words[1].literal(), Some(text));
        }
    }
}
