//! What shells, jq, Python and Node print on stderr when a hook goes wrong by accident.

use crate::text::shorten;

pub struct Accident {
    pub cause: &'static str,
    /// The line that gives it away.
    pub line: String,
    pub help: &'static str,
}

struct Known {
    cause: &'static str,
    signs: &'static [&'static str],
    help: &'static str,
}

const SYNTAX_ERROR: Known = Known {
    cause: "a shell syntax error",
    signs: &[
        ": Syntax error: ",
        ": syntax error near ",
        ": syntax error: unexpected",
        ": unexpected EOF while ",
        ": Bad substitution",
        ": Illegal option ",
    ],
    help: "correct the script; /bin/sh is often dash, which lacks bash's syntax",
};
const MISSING_SCRIPT: Known = Known {
    cause: "a missing script",
    signs: &[": can't open file ", ": 0: cannot open ", ": 0: Can't open ", ": .: cannot open "],
    help: "correct the path",
};
const JQ_ERROR: Known = Known {
    cause: "an error in jq",
    signs: &["jq: error", "jq: parse error"],
    help: "correct the filter; dash's `echo` also breaks JSON that has a backslash, so use `printf %s`",
};
const BAD_REDIRECTION: Known = Known {
    cause: "a redirection that failed",
    signs: &[": Directory nonexistent"],
    help: "create the folder first, with `mkdir -p`",
};
const UNSET_VARIABLE: Known = Known {
    cause: "a variable that is not set",
    signs: &[": parameter not set", ": unbound variable"],
    help: "set it, or give it a default, as in `${NAME:-}`",
};
const BAD_ARGUMENTS: Known = Known {
    cause: "a usage error",
    signs: &[": error: the following arguments are required", ": error: unrecognized arguments"],
    help: "Claude Code passes the payload on stdin, and only the arguments in the command",
};
const NOT_FOUND: Known = Known {
    cause: "a command was not found",
    signs: &[": not found", ": command not found"],
    help: "install it, or put it on PATH; `[[` and `source` need `#!/usr/bin/env bash`",
};
const NO_SUCH_FILE: Known = Known {
    cause: "a file was not found",
    signs: &[": No such file or directory"],
    help: "create it, or correct the path; a relative one starts where Claude last changed to",
};
const BAD_TEST: Known = Known {
    cause: "a test is malformed",
    signs: &[": unexpected operator", ": too many arguments", " operator expected"],
    help: "quote its variables; /bin/sh compares with `=`, not `==`",
};

fn recognise<'a>(lines: impl Iterator<Item = &'a str> + Clone, kinds: &[Known]) -> Option<Accident> {
    kinds.iter().find_map(|Known { cause, signs, help }| {
        let line = lines.clone().find(|line| signs.iter().any(|sign| line.contains(sign)))?;
        Some(Accident { cause, line: shorten(line, 200), help })
    })
}

/// As in `hook.sh: 3: …` or `hook.sh: line 3: …`.
fn is_from_shell(line: &str) -> bool {
    line.split(": ").nth(1).is_some_and(|place| place.trim_start_matches("line ").parse::<u32>().is_ok())
}

pub fn behind_exit_two(stderr: &str) -> Option<Accident> {
    // A longer text is the report of a linter or a test, which may well quote such an error.
    let lines = stderr.lines().nth(3).is_none().then(|| stderr.lines())?;
    recognise(
        lines,
        &[SYNTAX_ERROR, MISSING_SCRIPT, JQ_ERROR, BAD_REDIRECTION, UNSET_VARIABLE, BAD_ARGUMENTS],
    )
}

/// A step that failed in a hook which went on.
pub fn of_failed_step(stderr: &str) -> Option<Accident> {
    let lines = stderr.lines().filter(|line| is_from_shell(line) || line.starts_with("jq: "));
    recognise(lines, &[NOT_FOUND, JQ_ERROR, BAD_TEST, BAD_REDIRECTION, NO_SUCH_FILE])
}

/// The line that names an uncaught exception, or the like.
pub fn of_crash(stderr: &str) -> Option<String> {
    let has_trace = ["Traceback", "File \"", "\n    at "].iter().any(|sign| stderr.contains(sign));
    let is_exception =
        |line: &&str| line.split([':', ' ']).next().is_some_and(|name| name.ends_with("Error"));
    let exception = stderr.lines().rfind(is_exception).filter(|_| has_trace);
    let line = exception.or_else(|| stderr.lines().find(|line| line.contains("No module named ")));
    let other = || recognise(stderr.lines(), &[JQ_ERROR, UNSET_VARIABLE]).map(|accident| accident.line);
    line.map(|line| shorten(line.trim(), 200)).or_else(other)
}
