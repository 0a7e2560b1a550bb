//! What the rules want to know about a script, worked out once however many hooks run it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

use super::{payload, payload::Outdated, variables};
use crate::{
    catalog::{header, stamp},
    protocol::Event,
    shell::Script,
    sys::disk::Content,
};

pub struct ScriptFile {
    pub executable: bool,
    pub binary: bool,
    pub has_bom: bool,
    pub has_crlf: bool,
    /// The program that its first line starts.
    pub shebang: Option<String>,
    pub exits_with_two: bool,
    /// A path such as `/dev/stdin` that it opens.
    pub stdio_path: Option<&'static str>,
    /// A variable that it reads, and that the client never sets.
    pub mythical_variable: Option<String>,
    /// It reads `$1`, and nothing in it could set that.
    pub wants_argument: bool,
    text: String,
    /// The text without comment lines. Empty for a binary, and for a template that is known to be sound.
    code: String,
    refuses: OnceCell<bool>,
    bashism: OnceCell<Option<&'static str>>,
    outdated: RefCell<HashMap<&'static str, Option<&'static Outdated>>>,
}

impl ScriptFile {
    pub fn new(content: &Content) -> Self {
        let binary = content.bytes.iter().take(1024).any(|&byte| byte == 0);
        let has_bom = content.bytes.starts_with(b"\xEF\xBB\xBF");
        let text = if binary { String::new() } else { content.text().into_owned() };
        let is_built_in =
            stamp::read(&text).is_some_and(|stamp| stamp.unedited && !stamp.label.contains(':'));
        let code = if is_built_in { String::new() } else { without_comments(&text) };
        Self {
            executable: content.is_executable(),
            binary,
            has_bom,
            has_crlf: text.split('\n').next().is_some_and(|line| line.ends_with('\r')),
            shebang: shebang_program(&text).filter(|_| !has_bom).map(str::to_owned),
            exits_with_two: exits_with_two(&text),
            stdio_path: payload::stdio_path_in(&code),
            mythical_variable: variables::myth_in(&code).map(str::to_owned),
            wants_argument: wants_argument(&code),
            text,
            code,
            refuses: OnceCell::new(),
            bashism: OnceCell::new(),
            outdated: RefCell::default(),
        }
    }

    pub fn refuses(&self) -> bool {
        *self.refuses.get_or_init(|| refuses(&self.code))
    }

    /// The first thing in it that bash has and POSIX sh lacks.
    pub fn bashism(&self) -> Option<&'static str> {
        // This quick test spares most scripts the parser.
        const SIGNS: &[&str] =
            &["[[ ", "<<<", "<(", "=(", "&>", "$'", " == ", "pipefail", "source ", "declare ", "//", "(("];
        *self.bashism.get_or_init(|| {
            SIGNS.iter().find(|sign| self.code.contains(*sign))?;
            Script::parse(&self.text)?.bashism()
        })
    }

    /// Whether it opens as Python or JavaScript does, whatever its name says.
    pub fn is_another_language(&self) -> bool {
        let start = self.code.trim_start();
        ["import ", "from ", "const ", "let ", "\"\"\""].iter().any(|sign| start.starts_with(sign))
    }

    pub fn outdated_field(&self, event: &'static Event) -> Option<&'static Outdated> {
        *self
            .outdated
            .borrow_mut()
            .entry(event.name)
            .or_insert_with(|| payload::outdated_in(&self.code, event))
    }
}

fn without_comments(text: &str) -> String {
    let is_code = |line: &&str| !matches!(header::comment(line), Some(("#" | "//", _)));
    text.split_inclusive('\n').filter(is_code).collect()
}

fn shebang_program(text: &str) -> Option<&str> {
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    match words.next()? {
        env if env.ends_with("/env") => words.find(|word| !word.starts_with('-') && !word.contains('=')),
        program => Some(program),
    }
}

fn wants_argument(code: &str) -> bool {
    const OTHER_MEANINGS: &[&str] =
        &["()", "function ", "set ", "awk", "perl", "sh -c", "$#", "${1:", "${1-"];
    let code = code.contains("$1").then(|| code.replace("set -e", "").replace("set -u", ""));
    code.is_some_and(|code| {
        let reads = code.contains("\"$1\"") || code.contains("=$1") || code.contains("case $1");
        reads && !code.contains("$(cat") && !OTHER_MEANINGS.iter().any(|sign| code.contains(sign))
    })
}

fn exits_with_two(code: &str) -> bool {
    ["exit 2", "exit(2)", "Exit(2)", "exitCode = 2", "return 2"].iter().any(|sign| code.contains(sign))
}

/// Whether the code has a way to refuse, by its exit status or in JSON.
pub fn refuses(code: &str) -> bool {
    exits_with_two(code)
        || ["\"deny\"", "'deny'", "\"block\"", "'block'", "\\\"deny"].iter().any(|sign| code.contains(sign))
}
