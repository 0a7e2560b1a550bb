//! Which files a hook's command runs.

use std::path::{Path, PathBuf};

use super::Source;
use crate::{
    protocol::{Handler, handler::Kind},
    shell::{self, Part, Piece, Quoting, Script, Simple, Word},
    sys::{http, paths, platform},
    text::shorten,
};

const LONGEST_NAME: usize = 60;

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

pub struct Command {
    /// `None` if there is no command, or it cannot be analysed.
    pub script: Option<Script>,
    pub calls: Vec<Call>,
}

/// Where relative paths start, as a command line goes on.
enum Folder {
    Inherited,
    ChangedTo(PathBuf),
    Unknown,
}

/// The script's stem, or else the program, the host or the handler's type.
pub fn name_of(handler: &Handler) -> String {
    Command::of(handler, None).name(handler)
}

impl Command {
    /// Without a source, the scripts are found but not their paths.
    pub(super) fn of(handler: &Handler, source: Option<&Source>) -> Self {
        let script = parse(handler);
        Self { calls: script.as_ref().map(|script| calls(script, source)).unwrap_or_default(), script }
    }

    pub(super) fn name(&self, handler: &Handler) -> String {
        let field = |name| handler.0.text(name).map(str::to_owned);
        let name = match (handler.command(), handler.kind()) {
            (Some(text), _) => self.main_file().or_else(|| first_word(text)).map(into_stem),
            (None, Some(Kind::Http)) => handler.0.text("url").and_then(http::host),
            (None, Some(Kind::McpTool)) => field("tool"),
            (None, _) => None,
        };
        match name.filter(|name| !name.is_empty()).or_else(|| field("type")) {
            Some(name) if name.len() > LONGEST_NAME => shorten(&name, LONGEST_NAME),
            name => name.unwrap_or_else(|| "hook".into()),
        }
    }

    /// The first script, or else the first program that does more than prepare for the next.
    fn main_file(&self) -> Option<String> {
        self.calls.iter().find_map(|call| self.word(call)?.base_name()).or_else(|| {
            let program = |simple: &Simple| Some((simple.nested, simple.invocation()?.program.base_name()?));
            let programs = self.script.as_ref()?.commands.iter().filter_map(program);
            Some(
                programs.min_by_key(|(nested, name)| (*nested, shell::is_builtin(name) && name != "echo"))?.1,
            )
        })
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
        let mut parameters: Vec<_> =
            simple.assignments.iter().map(|set| (&set.name, value(&set.value))).collect();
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

fn first_word(command: &str) -> Option<String> {
    let word = command.split_whitespace().find(|word| !word.contains('='))?;
    word.rsplit('/').next().map(str::to_owned)
}

fn into_stem(mut file_name: String) -> String {
    file_name.truncate(file_name.rfind('.').filter(|&dot| dot > 0).unwrap_or(file_name.len()));
    file_name
}

fn parse(handler: &Handler) -> Option<Script> {
    let text = handler.command()?;
    let mut script = match handler.args() {
        Some(args) => {
            let words = [text].into_iter().chain(args).map(exec_word).collect();
            Script { commands: vec![Simple { words, ..Simple::default() }], ..Script::default() }
        }
        None if handler.uses_powershell() => return None,
        None => Script::parse(text)?,
    };
    let inner: Vec<Simple> = script.commands.iter().filter_map(inside_shell).flatten().collect();
    script.commands.extend(inner);
    Some(script)
}

/// An exec-form argument, in which the client replaces its own braced placeholders and nothing else.
fn exec_word(text: &str) -> Word {
    let mut word = Word { parts: Vec::new(), ..Word::verbatim(text) };
    let mut push = |piece| word.parts.push(Part { piece, quoting: Quoting::Double });
    let mut done = 0;
    for (at, _) in text.match_indices("${") {
        let is_here =
            |name: &&str| text[at + 2..].strip_prefix(name).is_some_and(|rest| rest.starts_with('}'));
        if let Some(name) = Source::PLACEHOLDERS.into_iter().find(is_here) {
            let span = at..at + name.len() + 3;
            push(Piece::Text(text[done..at].into()));
            done = span.end;
            push(Piece::Variable { name: name.into(), braced: true, has_fallback: false, span });
        }
    }
    push(Piece::Text(text[done..].into()));
    word
}

/// The commands inside `sh -c '…'`.
fn inside_shell(command: &Simple) -> Option<Vec<Simple>> {
    let [shell, flag, code, ..] = &command.words[..] else { return None };
    if !flag.raw.starts_with('-') || !flag.raw.ends_with('c') || !shell::is_shell(&shell.base_name()?) {
        return None;
    }
    let mut commands = Script::parse(&code.literal()?)?.commands;
    for command in &mut commands {
        command.nested = true;
        command.words.iter_mut().chain(&mut command.redirects).for_each(|word| word.start = None);
    }
    Some(commands)
}

fn calls(script: &Script, source: Option<&Source>) -> Vec<Call> {
    let (mut calls, mut folder) = (Vec::with_capacity(1), Folder::Inherited);
    for (command, simple) in script.commands.iter().enumerate() {
        let locate = |word| locate(word, script, source?, &folder);
        if matches!(simple.name(), "cd" | "pushd") {
            folder = match simple.words.get(1).and_then(locate) {
                Some((path, false)) => Folder::ChangedTo(path),
                _ => Folder::Unknown,
            };
        } else if let Some(invocation) = simple.invocation().filter(|invocation| invocation.script.is_some())
        {
            let word = simple.words.len() - invocation.arguments.len() - 1;
            let (path, floats) = locate(&simple.words[word]).unzip();
            calls.push(Call {
                command,
                word,
                path,
                floats: floats == Some(true),
                interpreter: invocation.interpreter,
            });
        }
    }
    calls
}

/// The path that a word names, and whether that depends on the folder that the hook starts in.
fn locate(word: &Word, script: &Script, source: &Source, folder: &Folder) -> Option<(PathBuf, bool)> {
    let path = PathBuf::from(resolve(word, script, source)?);
    match folder {
        _ if path.has_root() => Some((paths::normalize(&path), false)),
        Folder::Inherited => Some((paths::normalize(&source.workspace.project.join(path)), true)),
        Folder::ChangedTo(folder) => Some((paths::normalize(&folder.join(path)), false)),
        Folder::Unknown => None,
    }
}

/// A word's value, where it uses only the variables whose values are known.
fn resolve(word: &Word, script: &Script, source: &Source) -> Option<String> {
    let workspace = &source.workspace;
    let assignments = || script.commands.iter().flat_map(|simple| &simple.assignments);
    let value_of = |part: &Part| {
        Some(platform::shell_path(match &part.piece {
            Piece::Home => &workspace.home,
            Piece::Variable { name, .. } => match name.as_str() {
                name if assignments().any(|assignment| assignment.name == name) => return None,
                "HOME" => &workspace.home,
                "CLAUDE_CONFIG_DIR" if workspace.config_moved => &workspace.config,
                name => return source.placeholder(name).map(|folder| platform::shell_path(&folder)),
            },
            Piece::Substitution(text) if text.trim() == "git rev-parse --show-toplevel" => {
                &workspace.repository.as_ref()?.root
            }
            _ => return None,
        }))
    };
    word.expand(value_of).filter(|_| !word.has_glob())
}
