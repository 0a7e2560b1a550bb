//! What the rules want to know about a script, worked out once however many hooks run it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

use super::{
    code::{self, exits_with_two, has_any, reads_stdin, without_comments},
    guard::{self, Blunder},
    payload::{self, InputFields, Outdated},
    stdio,
    variables::{self, Myth},
};
use crate::{catalog::stamp, protocol::Event, shell::Script, sys::disk::Content};

pub struct ScriptFile {
    pub executable: bool,
    pub binary: bool,
    pub has_bom: bool,
    pub has_crlf: bool,
    /// The program that its first line starts.
    pub shebang: Option<String>,
    pub exits_with_two: bool,
    pub reads_stdin: bool,
    /// It takes all of stdin, and later reads it again.
    pub rereads_stdin: bool,
    /// A path such as `/dev/stdin` that it opens.
    pub stdio_path: Option<&'static str>,
    /// A variable that it reads, and that the client never sets.
    pub mythical_variable: Option<Myth>,
    /// How it spells its first argument, if it expects the payload there.
    pub wanted_argument: Option<&'static str>,
    /// The fields of `tool_input` that it may be reading.
    pub input_fields: InputFields,
    text: String,
    /// The text without comment lines. Empty for a binary, and for a template that is known to be sound.
    code: String,
    refuses: OnceCell<bool>,
    blunder: OnceCell<Option<Blunder>>,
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
            reads_stdin: reads_stdin(&code),
            rereads_stdin: stdio::is_read_twice_in(&code),
            stdio_path: stdio::path_in(&code),
            mythical_variable: variables::myth_in(&code),
            wanted_argument: wanted_argument(&code),
            input_fields: InputFields::of(&code),
            text,
            code,
            refuses: OnceCell::new(),
            blunder: OnceCell::new(),
            bashism: OnceCell::new(),
            outdated: RefCell::default(),
        }
    }

    pub fn refuses(&self) -> bool {
        *self.refuses.get_or_init(|| code::refuses(&self.code))
    }

    pub fn blunder(&self) -> Option<Blunder> {
        *self.blunder.get_or_init(|| guard::blunder_in(&self.code))
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.code.contains(text)
    }

    /// The first thing in it that bash has and POSIX sh lacks.
    pub fn bashism(&self) -> Option<&'static str> {
        // This quick test spares most scripts the parser.
        const SIGNS: &[&str] =
            &["[[ ", "<<<", "<(", "=(", "&>", "$'", " == ", "pipefail", "source ", "declare ", "//", "(("];
        *self.bashism.get_or_init(|| {
            let looks_for_bash = has_any(&self.code, &["BASH_VERSION", "exec bash"]);
            (has_any(&self.code, SIGNS) && !looks_for_bash).then(|| Script::parse(&self.text))??.bashism()
        })
    }

    /// Whether it opens as Python or JavaScript does, whatever its name says.
    pub fn is_another_language(&self) -> bool {
        let start = self.code.trim_start();
        ["import ", "from ", "const ", "let "].iter().any(|sign| start.starts_with(sign))
    }

    pub fn outdated_field(&self, event: &'static Event) -> Option<&'static Outdated> {
        *self
            .outdated
            .borrow_mut()
            .entry(event.name)
            .or_insert_with(|| payload::outdated_in(&self.code, event))
    }
}

fn shebang_program(text: &str) -> Option<&str> {
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    match words.next()? {
        env if env.ends_with("/env") => words.find(|word| !word.starts_with('-') && !word.contains('=')),
        program => Some(program),
    }
}

fn wanted_argument(code: &str) -> Option<&'static str> {
    const OTHER_MEANINGS: &[&str] =
        &["()", "function ", "set ", "awk", "perl", "sh -c", "$#", "${1:", "${1-"];
    let in_shell = || {
        has_any(code, &["\"$1\"", "=$1", "case $1"])
            && !has_any(&code.replace("set -e", "").replace("set -u", ""), OTHER_MEANINGS)
    };
    let spelling = ["sys.argv[1]", "process.argv[2]"].into_iter().find(|name| code.contains(name));
    // A script with a flag for its own tests may well leave the payload alone.
    let spelling = spelling.filter(|_| !has_any(code, &["\"--", "'--"]));
    spelling.or_else(|| in_shell().then_some("$1")).filter(|_| !reads_stdin(code))
}
