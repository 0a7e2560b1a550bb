//! The scripts that a command runs.

use std::path::Path;

use super::{
    Finding, Fix, Severity,
    program::is_tested_first,
    rules::*,
    site::{ScriptFile, Site},
};
use crate::{
    catalog::header,
    settings::{Call, Scope},
    shell::{self, Script, quote},
    sys::{paths, platform},
    text::Excerpt,
};

/// An event, what old write-ups say that it sends, and what it does send.
const OUTDATED: &[(&str, &str, &str)] = &[
    ("UserPromptSubmit", "user_prompt", "prompt"),
    ("InstructionsLoaded", "instructions", "file_path"),
    ("ConfigChange", "config_key", "file_path"),
    ("WorktreeCreate", "worktree_path", "name"),
    ("SessionStart", "new", "startup"),
    ("SessionEnd", "user_exit", "prompt_input_exit"),
];

pub fn check(site: &mut Site) {
    let command = site.hook.command();
    for (call, path) in command.calls.iter().filter_map(|call| Some((call, call.path.as_deref()?))) {
        let excerpt = |site: &Site| site.words(command.word(call).map_or("", |word| &word.raw));
        let finding = match site.machine.script(path) {
            Some(file) => unfit(site, call, path, &file, &excerpt),
            None => missing(site, call, path).map(|(message, effect)| {
                SCRIPT_MISSING
                    .at(excerpt(site), message)
                    .effect(effect)
                    .help("create it, or correct the path")
            }),
        };
        site.findings.extend(finding.into_iter().map(|finding| finding.about(path)));
    }
    stdio_path(site);
    outdated_field(site);
}

fn missing(site: &Site, call: &Call, path: &Path) -> Option<(String, String)> {
    let hook = site.hook;
    let of_another_project = hook.scope() == Scope::User
        && (call.floats
            || hook.handler.summary().contains("CLAUDE_PROJECT_DIR")
                && hook.command().simple(call)?.status_dropped);
    if !site.machine.knows_project
        || of_another_project
        || is_tested_first(hook.command().script.as_ref()?, call.command)
        || path.is_file()
        || path.is_dir() && call.interpreter.is_some()
    {
        return None;
    }
    // These interpreters exit with 2 when they cannot open the script.
    let exits_two = call.interpreter.as_ref().is_some_and(|name| name == "sh" || name.starts_with("python"));
    let effect = match exits_two && site.event.guard && !hook.command().simple(call)?.status_dropped {
        true => "the interpreter exits with 2, so Claude Code refuses every call".into(),
        false => site.loss("the hook fails each time"),
    };
    Some((
        format!(
            "the script {} {}",
            site.show(path),
            if path.is_dir() { "is a folder" } else { "does not exist" }
        ),
        effect,
    ))
}

/// The program that a shebang starts.
fn shebang_program(text: &str) -> Option<&str> {
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    let first = words.next()?;
    if first.ends_with("/env") {
        words.find(|word| !word.starts_with('-') && !word.contains('='))
    } else {
        Some(first)
    }
}

fn unfit(
    site: &Site,
    call: &Call,
    path: &Path,
    file: &ScriptFile,
    excerpt: &dyn Fn(&Site) -> Excerpt,
) -> Option<Finding> {
    let at = |rule: &'static super::Rule, problem: &str| {
        rule.at(excerpt(site), format!("{} {problem}", site.show(path)))
            .effect(site.loss("the hook fails each time"))
    };
    let shebang = shebang_program(&file.text).filter(|_| !file.has_bom);
    let direct = call.interpreter.is_none();
    let runs_under = call
        .interpreter
        .as_deref()
        .or(shebang.and_then(|program| program.rsplit('/').next()))
        .unwrap_or("sh");
    let is_shell = shell::is_shell(runs_under) || matches!(runs_under, "." | "source");
    if direct && !file.executable {
        let help = format!("run `chmod +x {}`", quote(&site.show(path)));
        return Some(
            at(SCRIPT_NOT_EXECUTABLE, "is not executable").help(help).fix(Fix::MakeExecutable(path.into())),
        );
    }
    if file.binary || !direct && !is_shell {
        return None;
    }
    if file.text.split('\n').next().is_some_and(|line| line.ends_with('\r')) && platform::HAS_MODES {
        return Some(
            at(SCRIPT_CRLF, "has CRLF line ends")
                .help("convert them to LF")
                .fix(Fix::UnixLineEnds(path.into())),
        );
    }
    if let Some(program) = shebang.filter(|program| {
        direct && (platform::HAS_MODES || !program.contains('/')) && !site.machine.has_program(program)
    }) {
        let problem = if program.contains('/') {
            format!("needs {program}, which was not found")
        } else {
            format!("needs `{program}`, which is not on PATH")
        };
        return Some(at(PROGRAM_NOT_FOUND, &problem).help("install it, or correct the script's first line"));
    }
    let bashism = (runs_under == "sh" && might_need_bash(&file.code))
        .then(|| Script::parse(&file.text)?.bashism())
        .flatten();
    if direct && shebang.is_none() && paths::extension(path) != "cmd" {
        let finding = at(
            SCRIPT_NO_SHEBANG,
            if file.has_bom { "has a byte order mark before its shebang" } else { "has no shebang" },
        );
        let finding = finding.help("start it with a line such as `#!/bin/sh`");
        let is_sh = matches!(paths::extension(path), "sh" | "") && bashism.is_none() && !site.is_exec_form();
        return Some(if is_sh {
            finding.severity(Severity::Note).effect("/bin/sh runs it, whatever it was written for")
        } else {
            finding
        });
    }
    let construct = bashism?;
    let finding = under_sh(
        site,
        excerpt(site),
        format!("{} uses {construct}, which is bash syntax, but runs under /bin/sh", site.show(path)),
        construct,
    );
    // The script may never reach that line.
    Some(Finding { severity: finding.severity.max(Severity::Warning), ..finding }.help(if direct {
        "start it with `#!/usr/bin/env bash`"
    } else {
        "run it with `bash`"
    }))
}

/// A quick test that spares most scripts the parser.
fn might_need_bash(code: &str) -> bool {
    ["[[ ", "<<<", "<(", "=(", "&>", "$'", " == ", "pipefail", "source ", "declare ", "//", "(("]
        .iter()
        .any(|sign| code.contains(sign))
}

pub fn under_sh(site: &Site, excerpt: Excerpt, message: String, construct: &str) -> Finding {
    let finding = BASH_SYNTAX.at(excerpt, message);
    match platform::shell_is_bash() {
        true => finding
            .severity(Severity::Warning)
            .effect("the hook fails where /bin/sh is dash, as on Debian and Ubuntu"),
        false if construct.contains("&>") => finding
            .severity(Severity::Warning)
            .effect("the command runs in the background, and its exit status is lost"),
        false => finding.effect(site.loss("the hook fails")),
    }
}

fn in_code(
    site: &Site,
    rule: &'static super::Rule,
    script: Option<std::path::PathBuf>,
    needle: &str,
    problem: &str,
) -> Finding {
    match script {
        Some(path) => rule.at(site.field("command"), format!("{} {problem}", site.show(&path))).about(path),
        None => rule.at(site.words(needle), format!("the command {problem}")),
    }
}

fn stdio_path(site: &mut Site) {
    let opened = |code: &str| {
        // awk keeps these names to itself.
        let mut lines =
            code.contains("/dev/std").then(|| code.lines()).into_iter().flatten().filter(|line| {
                !line.contains("print") || !line.contains("> \"/dev/std") || line.contains("printf '")
            });
        lines.find_map(|line| {
            ["/dev/stdin", "/dev/stdout", "/dev/stderr"]
                .into_iter()
                .find(|name| line.contains(name) && header::comment(line).is_none())
        })
    };
    if let Some((name, script)) = site.any_code(opened) {
        let help = match name {
            "/dev/stdin" => "read descriptor 0 itself: `$(cat)`, `sys.stdin` or `readFileSync(0)`",
            "/dev/stdout" => "print without redirecting",
            _ => "write `>&2`",
        };
        let finding = in_code(site, STDIO_PATH, script, name, &format!("opens {name}"));
        site.report(
            finding.effect("Claude Code connects hooks to sockets, on which that fails on Linux").help(help),
        );
    }
}

fn outdated_field(site: &mut Site) {
    let Some(&(event, old, new)) = OUTDATED.iter().find(|(event, ..)| *event == site.event.name) else {
        return;
    };
    let mentions = |code: &str, name: &str| {
        code.match_indices(name).any(|(at, _)| {
            let (before, after) = (&code[..at], &code[at + name.len()..]);
            let whole = !after.starts_with(|c: char| c.is_alphanumeric() || "_(-.".contains(c));
            match old {
                "new" | "user_exit" if name == old => {
                    whole
                        && (before.trim_end_matches(['"', '\'']).ends_with("= ")
                            && before.ends_with(['"', '\''])
                            || after.starts_with(')'))
                        && (old != "new" || code.contains("source"))
                }
                _ => {
                    whole
                        && (before.ends_with(['.', '"', '\''])
                            || new == "startup"
                            || new == "prompt_input_exit")
                }
            }
        })
    };
    if let Some(((), script)) =
        site.any_code(|code| (mentions(code, old) && !mentions(code, new)).then_some(()))
    {
        let finding = in_code(
            site,
            OUTDATED_FIELD,
            script,
            old,
            &format!("looks for `{old}`, which {event} never sends"),
        );
        site.report(finding.effect("the hook never finds it").help(format!("{event} sends `{new}`")));
    }
}
