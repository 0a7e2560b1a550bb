//! Which program a simple command starts, and which script it hands to it.

use super::{
    Simple, Word,
    wrappers::{self, Wrapped},
};

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh"];
const INTERPRETERS: &[&str] = &[
    "python",
    "node",
    "ruby",
    "perl",
    "php",
    "lua",
    "fish",
    "bun",
    "deno",
    "tsx",
    "ts-node",
    "pwsh",
    "powershell",
    ".",
    "source",
];
/// Programs that take a script only after other words, as in `uv run x.py`.
const RUNNERS: &[&str] = &["uv", "uvx", "npx", "bunx", "pnpm", "poetry", "pipx", "go"];
const EXTENSIONS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "lua", "ps1",
    "awk", "go",
];
const BUILTINS: &[&str] = &[
    ".", ":", "[", "alias", "break", "cd", "command", "continue", "declare", "echo", "eval", "exec", "exit",
    "export", "false", "getopts", "hash", "kill", "local", "printf", "pwd", "read", "readonly", "return",
    "set", "shift", "source", "test", "time", "trap", "true", "type", "ulimit", "umask", "unset", "wait",
];

pub fn is_shell(program: &str) -> bool {
    SHELLS.contains(&program)
}

pub fn is_interpreter(program: &str) -> bool {
    let unversioned =
        program.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    is_shell(program) || INTERPRETERS.contains(&program) || INTERPRETERS.contains(&unversioned)
}

pub fn is_builtin(program: &str) -> bool {
    BUILTINS.contains(&program)
}

pub fn has_script_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && EXTENSIONS.contains(&extension))
}

pub struct Invocation<'a> {
    /// The program, past any wrapper such as `env` or `timeout`.
    pub program: &'a Word,
    /// The file that holds the code: the program itself if it is a path, or an interpreter's argument.
    pub script: Option<&'a Word>,
    /// The interpreter's name, if the script does not run by its own shebang.
    pub interpreter: Option<String>,
    /// The words after the script, or after the program if there is none.
    pub arguments: &'a [Word],
}

impl Simple {
    pub fn invocation(&self) -> Option<Invocation<'_>> {
        let mut words = &self.words[..];
        while wrappers::is_wrapper(&words.first()?.raw) {
            let raw: Vec<&str> = words.iter().map(|word| word.raw.as_str()).collect();
            let Some(Wrapped::From(index)) = wrappers::unwrap(&raw) else { break };
            words = &words[index..];
        }
        let (program, arguments) = words.split_first()?;
        let name = program.base_name().unwrap_or_default();
        if !is_interpreter(&name) && !RUNNERS.contains(&name.as_str()) {
            let is_path = program.raw.contains('/');
            return Some(Invocation {
                program,
                script: is_path.then_some(program),
                interpreter: None,
                arguments,
            });
        }
        Some(match script_argument(&name, arguments) {
            Some(index) => Invocation {
                program,
                script: Some(&arguments[index]),
                interpreter: Some(name),
                arguments: &arguments[index + 1..],
            },
            None => Invocation { program, script: None, interpreter: None, arguments },
        })
    }
}

fn script_argument(interpreter: &str, arguments: &[Word]) -> Option<usize> {
    let takes_code = |flag: &str| match flag.strip_prefix('-') {
        Some(letters) if is_shell(interpreter) => !letters.starts_with('-') && letters.contains('c'),
        _ => matches!(flag, "-c" | "-e" | "-m" | "-p" | "--eval" | "-Command"),
    };
    let mut operands = arguments.iter().enumerate().take_while(|(_, word)| !takes_code(&word.raw));
    let is_script = |word: &Word| word.base_name().is_some_and(|name| has_script_extension(&name));
    if RUNNERS.contains(&interpreter) {
        // In `npx prettier x.js` the file is data, so a runner counts only with `run` or an interpreter after it.
        let runs = |word: &Word| word.raw == "run" || is_interpreter(&word.raw);
        operands.find(|(_, word)| !word.raw.starts_with('-')).filter(|(_, word)| runs(word))?;
    }
    let (index, word) = operands.find(|(_, word)| {
        !word.raw.starts_with('-')
            && !matches!(word.raw.as_str(), "run" | "Bypass" | "pipefail")
            && !is_interpreter(&word.raw)
    })?;
    (is_script(word) || word.raw.contains('/') && !word.raw.starts_with('@')).then_some(index)
}
