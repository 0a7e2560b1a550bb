//! Which files a hook's command runs.

use std::path::{Path, PathBuf};

use super::Source;
use crate::{
    protocol::{Handler, handler::Kind},
    shell::{self, Part, Piece, Quoting, Script, Simple, Word},
    sys::{http, paths, platform},
    text::shorten,
};

/// A script that a command starts.
pub struct Call {
    /// Which of the script's simple commands, and which of its words.
    pub command: usize,
    pub word: usize,
    /// `None` if that depends on something unknown.
    pub path: Option<PathBuf>,
    /// It is looked up from wherever Claude has changed to.
    pub floats: bool,
    pub interpreter: Option<String>,
}

#[derive(Default)]
pub struct Command {
    pub name: String,
    /// `None` if there is no command, or it cannot be analysed.
    pub script: Option<Script>,
    pub calls: Vec<Call>,
}

/// The script's stem, or else the program, the host or the handler's type.
pub fn name_of(handler: &Handler) -> String {
    Command::of(handler, None).name
}

/// An exec-form argument, in which the client replaces its own braced placeholders and nothing else.
fn exec_word(text: &str) -> Word {
    let mut word = Word { parts: Vec::new(), ..Word::verbatim(text) };
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let placeholder =
            rest.strip_prefix("${CLAUDE_P").and_then(|_| rest[2..].split_once('}')).map(|(name, _)| name);
        let (piece, length) = match placeholder.filter(|name| {
            matches!(*name, "CLAUDE_PROJECT_DIR" | "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA")
        }) {
            Some(name) => {
                let span = at..at + name.len() + 3;
                (
                    Piece::Variable { name: name.into(), braced: true, has_fallback: false, span },
                    name.len() + 3,
                )
            }
            None => {
                let length = rest
                    .match_indices("${")
                    .map(|(index, _)| index)
                    .find(|&index| index > 0)
                    .unwrap_or(rest.len());
                (Piece::Text(rest[..length].into()), length)
            }
        };
        word.parts.push(Part { piece, quoting: Quoting::Double });
        at += length;
    }
    word
}

/// The commands inside each `sh -c '…'`.
fn inner_commands(script: &Script) -> Vec<Simple> {
    let inner = |command: &Simple| {
        let [shell, flag, code, ..] = &command.words[..] else { return None };
        (flag.raw.starts_with('-') && flag.raw.ends_with('c') && shell::is_shell(&shell.base_name()?))
            .then(|| Script::parse(&code.literal()?))?
    };
    let mut commands: Vec<Simple> =
        script.commands.iter().filter_map(inner).flat_map(|script| script.commands).collect();
    for command in &mut commands {
        command.nested = true;
        command.words.iter_mut().chain(&mut command.redirects).for_each(|word| word.start = None);
    }
    commands
}

impl Command {
    /// Without a source, the name is found but no path.
    pub(super) fn of(handler: &Handler, source: Option<&Source>) -> Self {
        let Some(text) = handler.command() else {
            let name = match handler.kind() {
                Some(Kind::Http) => handler.0.text("url").and_then(http::host),
                Some(Kind::McpTool) => handler.0.text("tool").map(str::to_owned),
                _ => None,
            };
            return Self {
                name: name.unwrap_or_else(|| handler.0.text("type").unwrap_or("hook").into()),
                ..Self::default()
            };
        };
        let mut script = match handler.args() {
            Some(args) => {
                let words = [text].into_iter().chain(args).map(exec_word).collect();
                Some(Script { commands: vec![Simple { words, ..Simple::default() }], ..Script::default() })
            }
            None if handler.uses_powershell() => None,
            None => Script::parse(text),
        };
        let mut command = Self::default();
        if let Some(script) = &mut script {
            script.commands.extend(inner_commands(script));
            command.find_calls(script, source);
        }
        command.script = script;
        let first_word = || {
            text.split_whitespace()
                .find(|word| !word.contains('='))
                .map(|word| paths::stem(Path::new(word)).to_owned())
        };
        command.name = shorten(
            &command
                .find_name()
                .or_else(first_word)
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| "command".into()),
            60,
        );
        command
    }

    fn find_calls(&mut self, script: &Script, source: Option<&Source>) {
        // Outer `None`: no `cd` yet. Inner `None`: a `cd` to somewhere unknown.
        let mut changed_to: Option<Option<PathBuf>> = None;
        for (index, simple) in script.commands.iter().enumerate() {
            let locate = |word: &Word| {
                let (source, value) = (source?, resolve(word, script, source?)?);
                match &changed_to {
                    _ if Path::new(&value).has_root() => Some((paths::normalize(Path::new(&value)), false)),
                    Some(folder) => Some((paths::normalize(&folder.as_ref()?.join(value)), false)),
                    None => Some((paths::normalize(&source.workspace.project.join(value)), true)),
                }
            };
            if matches!(simple.name(), "cd" | "pushd") {
                changed_to = Some(
                    simple
                        .words
                        .get(1)
                        .and_then(locate)
                        .filter(|(_, floats)| !floats)
                        .map(|(folder, _)| folder),
                );
            } else if let Some(invocation) =
                simple.invocation().filter(|invocation| invocation.script.is_some())
            {
                let word = simple.words.len() - invocation.arguments.len() - 1;
                let (path, floats) = locate(&simple.words[word]).unzip();
                self.calls.push(Call {
                    command: index,
                    word,
                    path,
                    floats: floats == Some(true),
                    interpreter: invocation.interpreter,
                });
            }
        }
    }

    fn find_name(&self) -> Option<String> {
        let from_script = self.calls.iter().find_map(|call| self.word(call)?.base_name());
        let name = from_script.or_else(|| {
            let programs = || {
                self.script
                    .iter()
                    .flat_map(|script| &script.commands)
                    .filter_map(|simple| Some((simple.nested, simple.invocation()?.program.base_name()?)))
            };
            programs()
                .min_by_key(|(nested, name)| (*nested, shell::is_builtin(name) && name != "echo"))
                .map(|(_, name)| name)
        })?;
        Some(paths::stem(Path::new(&name)).to_owned())
    }

    pub fn simple(&self, call: &Call) -> Option<&Simple> {
        self.script.as_ref()?.commands.get(call.command)
    }

    pub fn word(&self, call: &Call) -> Option<&Word> {
        self.simple(call)?.words.get(call.word)
    }

    /// The script of a command that only runs that, and its parameters and arguments as one text.
    pub fn sole_call(&self) -> Option<(&Path, String)> {
        let (script, [call]) = (self.script.as_ref()?, &self.calls[..]) else { return None };
        let simple = self.simple(call).filter(|_| script.features.is_empty())?;
        let value = |word: &Word| word.literal().unwrap_or_else(|| word.raw.clone());
        let mut parameters: Vec<String> = simple
            .assignments
            .iter()
            .map(|assignment| format!("{}={}", assignment.name, value(&assignment.value)))
            .collect();
        parameters.sort();
        let arguments: Vec<String> = simple.words[call.word + 1..].iter().map(value).collect();
        Some((call.path.as_deref()?, format!("{parameters:?}{arguments:?}")))
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Path> {
        self.calls.iter().filter_map(|call| call.path.as_deref())
    }

    /// Every path that a word of it could name, and the text of the words that cannot be worked out.
    pub fn mentions<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = Result<PathBuf, &'a str>> {
        let words = self.script.iter().flat_map(move |script| {
            script.words().map(move |word| match resolve(word, script, source) {
                Some(value) if !value.contains(' ') || Path::new(&value).has_root() => {
                    Ok(paths::normalize(&source.workspace.project.join(value)))
                }
                _ => Err(word.raw.as_str()),
            })
        });
        self.scripts().map(|path| Ok(path.to_owned())).chain(words)
    }
}

/// A word's value, where it uses only the variables whose values are known.
fn resolve(word: &Word, script: &Script, source: &Source) -> Option<String> {
    let workspace = &source.workspace;
    let assigned = |name: &str| {
        script
            .commands
            .iter()
            .flat_map(|simple| &simple.assignments)
            .any(|assignment| assignment.name == name)
    };
    let value_of = |part: &Part| {
        let folder = match &part.piece {
            Piece::Home => workspace.home.clone(),
            Piece::Variable { name, .. } if assigned(name) => return None,
            Piece::Variable { name, .. } if name == "HOME" => workspace.home.clone(),
            Piece::Variable { name, .. } if name == "CLAUDE_CONFIG_DIR" && workspace.config_moved => {
                workspace.config.clone()
            }
            Piece::Variable { name, .. } => source.placeholder(name)?,
            Piece::Substitution(text) if text.trim() == "git rev-parse --show-toplevel" => {
                workspace.repository.as_ref()?.root.clone()
            }
            _ => return None,
        };
        Some(platform::shell_path(&folder))
    };
    word.expand(value_of).filter(|_| !word.has_glob())
}
