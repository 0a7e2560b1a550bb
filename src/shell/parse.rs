//! Flattens brush-parser's syntax tree into a `Script`.

use std::ops::Range;

use brush_parser::{
    Parser, ParserOptions,
    ast::{
        self, CommandPrefixOrSuffixItem as Item, CompoundCommand, IoFileRedirectTarget as Target, IoRedirect,
    },
    word::{self, Parameter, ParameterExpr, TildeExpr, WordPiece, WordPieceWithSource},
};

use super::{Assignment, Feature, Part, Piece, Quoting, Script, Simple, Word, limits};

pub fn parse(text: &str) -> Option<Script> {
    limits::guarded(text, flatten)
}

fn flatten(text: &str) -> Option<Script> {
    let offsets = text.char_indices().map(|(at, _)| at).collect();
    let mut walk = Walk { text, offsets, script: Script::default(), conditional: false, nested: false };
    walk.program(text)?;
    Some(walk.script)
}

fn always_succeeds(command: &Simple) -> bool {
    matches!(command.name(), "true" | ":")
        || command.name() == "exit" && command.words.get(1).is_some_and(|code| code.raw == "0")
}

struct Walk<'a> {
    text: &'a str,
    /// The parser counts characters; these are their byte offsets.
    offsets: Vec<usize>,
    script: Script,
    conditional: bool,
    nested: bool,
}

impl Walk<'_> {
    fn note(&mut self, feature: Feature) {
        if !self.script.has(feature) {
            self.script.features.push(feature);
        }
    }

    fn program(&mut self, text: &str) -> Option<()> {
        let program = Parser::new(text.as_bytes(), &ParserOptions::default()).parse_program().ok()?;
        self.items(program.complete_commands.iter().flat_map(|list| &list.0))
    }

    fn list(&mut self, list: &ast::CompoundList) -> Option<()> {
        self.items(list.0.iter())
    }

    fn items<'i>(&mut self, items: impl Iterator<Item = &'i ast::CompoundListItem>) -> Option<()> {
        let conditional = self.conditional;
        let mut previous = 0..0;
        for (index, ast::CompoundListItem(chain, _)) in items.enumerate() {
            if index > 0 {
                self.note(Feature::Compound);
            }
            let rest = chain.additional.iter().map(|link| match link {
                ast::AndOr::And(pipeline) => (pipeline, false),
                ast::AndOr::Or(pipeline) => (pipeline, true),
            });
            for (link, (pipeline, runs_on_failure)) in
                [(&chain.first, index > 0)].into_iter().chain(rest).enumerate()
            {
                self.conditional = conditional || link > 0;
                if link > 0 {
                    self.note(Feature::Compound);
                }
                let first = self.script.commands.len();
                self.pipeline(pipeline)?;
                if runs_on_failure
                    && matches!(&self.script.commands[first..], [only] if always_succeeds(only))
                {
                    self.script.commands[previous]
                        .iter_mut()
                        .for_each(|command| command.status_dropped = true);
                }
                previous = first..self.script.commands.len();
            }
        }
        self.conditional = conditional;
        Some(())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Option<()> {
        let (piped, timed) = (pipeline.seq.len() > 1, pipeline.timed.is_some());
        if piped || timed || pipeline.bang {
            self.note(Feature::Compound);
        }
        for (index, command) in pipeline.seq.iter().enumerate() {
            self.command(command)?;
            if let (ast::Command::Simple(_), Some(simple)) = (command, self.script.commands.last_mut()) {
                (simple.piped, simple.timed) = (piped, timed && index == 0);
            }
        }
        Some(())
    }

    fn command(&mut self, command: &ast::Command) -> Option<()> {
        let redirects = match command {
            ast::Command::Simple(simple) => return self.simple(simple),
            ast::Command::Compound(compound, redirects) => self.compound(compound).map(|()| redirects)?,
            ast::Command::Function(function) => {
                self.note(Feature::Function);
                self.script.defined.push(function.fname.value.clone());
                self.compound(&function.body.0).map(|()| &function.body.1)?
            }
            ast::Command::ExtendedTest(test, redirects) => {
                self.note(Feature::DoubleBracket);
                self.test(&test.expr).map(|()| redirects)?
            }
        };
        self.note(Feature::Compound);
        for redirect in redirects.iter().flat_map(|list| &list.0) {
            let target = self.redirect(redirect)?;
            self.script.other_words.extend(target);
        }
        Some(())
    }

    fn other_word(&mut self, word: &ast::Word) -> Option<()> {
        let word = self.word(word)?;
        self.script.other_words.push(word);
        Some(())
    }

    fn test(&mut self, test: &ast::ExtendedTestExpr) -> Option<()> {
        use ast::ExtendedTestExpr::*;
        match test {
            And(left, right) | Or(left, right) => self.test(left).and_then(|()| self.test(right)),
            Not(inner) | Parenthesized(inner) => self.test(inner),
            UnaryTest(_, word) => self.other_word(word),
            BinaryTest(_, left, right) => self.other_word(left).and_then(|()| self.other_word(right)),
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Option<()> {
        let mut branches: Vec<&ast::CompoundList> = Vec::new();
        match compound {
            CompoundCommand::Arithmetic(_) => self.note(Feature::ArithmeticCommand),
            CompoundCommand::ArithmeticForClause(clause) => {
                self.note(Feature::ArithmeticCommand);
                branches.push(&clause.body.list);
            }
            CompoundCommand::BraceGroup(group) => {
                self.note(Feature::BraceGroup);
                self.list(&group.list)?;
            }
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list)?,
            CompoundCommand::ForClause(clause) => {
                self.script.defined.push(clause.variable_name.clone());
                clause.values.iter().flatten().try_for_each(|value| self.other_word(value))?;
                branches.push(&clause.body.list);
            }
            CompoundCommand::CaseClause(clause) => {
                self.note(Feature::Case);
                self.other_word(&clause.value)?;
                branches.extend(clause.cases.iter().filter_map(|case| case.cmd.as_ref()));
            }
            CompoundCommand::IfClause(clause) => {
                self.list(&clause.condition)?;
                branches.push(&clause.then);
                branches.extend(
                    clause
                        .elses
                        .iter()
                        .flatten()
                        .flat_map(|other| other.condition.iter().chain([&other.body])),
                );
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.list(&clause.0)?;
                branches.push(&clause.1.list);
            }
            // Its body runs apart from the command line.
            CompoundCommand::Coprocess(_) => {}
        }
        let conditional = std::mem::replace(&mut self.conditional, true);
        branches.into_iter().try_for_each(|branch| self.list(branch))?;
        self.conditional = conditional;
        Some(())
    }

    fn simple(&mut self, command: &ast::SimpleCommand) -> Option<()> {
        let mut simple = Simple { conditional: self.conditional, nested: self.nested, ..Simple::default() };
        for item in command.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.item(item, &mut simple)?;
        }
        if let Some(name) = &command.word_or_name {
            simple.words.push(self.word(name)?);
        }
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            self.item(item, &mut simple)?;
        }
        self.script.commands.push(simple);
        Some(())
    }

    fn item(&mut self, item: &Item, simple: &mut Simple) -> Option<()> {
        match item {
            Item::IoRedirect(redirect) => simple.redirects.extend(self.redirect(redirect)?),
            Item::ProcessSubstitution(_, subshell) => self.process_substitution(subshell)?,
            Item::AssignmentWord(ast::Assignment { value: ast::AssignmentValue::Array(_), .. }, _) => {
                self.note(Feature::Array)
            }
            Item::AssignmentWord(
                ast::Assignment { name, value: ast::AssignmentValue::Scalar(value), .. },
                _,
            ) if simple.words.is_empty() => {
                let value = Word { start: None, ..self.word(value)? };
                simple.assignments.push(Assignment { name: name.to_string(), value });
            }
            Item::Word(word) | Item::AssignmentWord(_, word) => simple.words.push(self.word(word)?),
        }
        Some(())
    }

    fn process_substitution(&mut self, subshell: &ast::SubshellCommand) -> Option<()> {
        self.note(Feature::ProcessSubstitution);
        self.list(&subshell.list)
    }

    /// The word that the redirection names, if any.
    fn redirect(&mut self, redirect: &IoRedirect) -> Option<Option<Word>> {
        self.note(Feature::Redirect);
        let (feature, word) = match redirect {
            IoRedirect::File(_, _, Target::Filename(word)) => (Feature::Redirect, Some(word)),
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => {
                return self.process_substitution(subshell).map(|()| None);
            }
            IoRedirect::HereDocument(_, document) if document.requires_expansion => {
                (Feature::ExpandingHereDocument, None)
            }
            IoRedirect::HereString(_, word) => (Feature::HereString, Some(word)),
            IoRedirect::OutputAndError(word, _) => (Feature::OutputAndError, Some(word)),
            IoRedirect::File(..) | IoRedirect::HereDocument(..) => (Feature::Redirect, None),
        };
        self.note(feature);
        word.map_or(Some(None), |word| self.word(word).map(Some))
    }

    fn word(&mut self, word: &ast::Word) -> Option<Word> {
        let (raw, mut parts) = (word.value.clone(), Vec::new());
        self.pieces(&raw, &word::parse(&raw, &ParserOptions::default()).ok()?, Quoting::Bare, &mut parts)?;
        let near =
            word.loc.as_ref().and_then(|place| self.offsets.get(place.start.index)).filter(|_| !self.nested);
        let start = near.and_then(|&near| {
            let rest = self.text[near..].trim_start();
            rest.starts_with(&raw).then_some(self.text.len() - rest.len())
        });
        Some(Word { raw, start, parts })
    }

    fn pieces(
        &mut self,
        raw: &str,
        pieces: &[WordPieceWithSource],
        quoting: Quoting,
        parts: &mut Vec<Part>,
    ) -> Option<()> {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let (piece, quoting) = match piece {
                WordPiece::Text(text) => (Piece::Text(text.clone()), quoting),
                WordPiece::SingleQuotedText(text) => (Piece::Text(text.clone()), Quoting::Single),
                WordPiece::EscapeSequence(text) => {
                    (Piece::Text(text.chars().skip(1).collect()), Quoting::Single)
                }
                WordPiece::DoubleQuotedSequence(inner) => {
                    self.pieces(raw, inner, Quoting::Double, parts)?;
                    continue;
                }
                WordPiece::AnsiCQuotedText(_) | WordPiece::GettextDoubleQuotedSequence(_) => {
                    self.note(Feature::DollarQuote);
                    (Piece::Unknown, Quoting::Single)
                }
                WordPiece::TildeExpansion(TildeExpr::Home) => (Piece::Home, quoting),
                WordPiece::TildeExpansion(_) => (Piece::Unknown, quoting),
                WordPiece::ParameterExpansion(expansion) => {
                    (self.variable(expansion, raw, *start_index..*end_index), quoting)
                }
                WordPiece::CommandSubstitution(text) | WordPiece::BackquotedCommandSubstitution(text) => {
                    let nested = std::mem::replace(&mut self.nested, true);
                    self.program(text)?;
                    self.nested = nested;
                    (Piece::Substitution(text.clone()), quoting)
                }
                WordPiece::ArithmeticExpression(expression) => {
                    (Piece::Arithmetic(expression.value.clone()), quoting)
                }
            };
            parts.push(Part { piece, quoting });
        }
        Some(())
    }

    fn variable(&mut self, expansion: &ParameterExpr, raw: &str, span: Range<usize>) -> Piece {
        use ParameterExpr::*;
        let (parameter, has_fallback) = match expansion {
            Parameter { parameter, indirect: false } => (parameter, false),
            UseDefaultValues { parameter, indirect: false, .. } => (parameter, true),
            Substring { .. }
            | ReplaceSubstring { .. }
            | UppercaseFirstChar { .. }
            | UppercasePattern { .. }
            | LowercaseFirstChar { .. }
            | LowercasePattern { .. } => {
                self.note(Feature::BashExpansion);
                return Piece::Unknown;
            }
            _ => return Piece::Unknown,
        };
        let Some(written) = raw.get(span.clone()) else { return Piece::Unknown };
        let name = match parameter {
            self::Parameter::Named(name) => name.clone(),
            self::Parameter::Positional(_) | self::Parameter::Special(_) => {
                written.trim_matches(['{', '}']).chars().skip(1).collect()
            }
            _ => {
                self.note(Feature::Array);
                return Piece::Unknown;
            }
        };
        Piece::Variable { name, braced: written.starts_with("${"), has_fallback, span }
    }
}
