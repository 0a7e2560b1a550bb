//! How a hook gets at its payload.

use super::{
    code::{QUOTES, has_any},
    rules::*,
    site::Site,
};
use crate::shell::{Feature, Script, Simple};

pub const STDIO_PATHS: [&str; 3] = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

/// Whether the line opens the path, and does not only name it, as a guard's list of harmless targets does.
fn opens(line: &str, path: &str) -> bool {
    let Some((before, after)) = line.split_once(path) else { return false };
    // awk keeps these names to itself.
    let is_awk = line.contains("print") && before.ends_with('"') && !line.contains("printf '");
    let lead = before.trim_end_matches(QUOTES).trim_end();
    let is_passed =
        ["open(", "Sync(", "File(", "Stream(", "read(", "Path("].iter().any(|call| lead.ends_with(call));
    let is_operand = before.ends_with(' ') && !after.trim_start().starts_with(['|', ',']);
    let is_read_by = ["cat", "tee"].iter().any(|program| lead.ends_with(program));
    is_passed
        || !is_awk && (lead.ends_with(['<', '>', '-']) || is_read_by || is_operand && !lead.ends_with('|'))
}

pub fn path_in(code: &str) -> Option<&'static str> {
    let mut lines = code.contains("/dev/std").then(|| code.lines())?;
    lines.find_map(|line| STDIO_PATHS.into_iter().find(|path| opens(line, path)))
}

/// `cat` or `jq` with no file to read.
fn drains_stdin(simple: &Simple) -> bool {
    let (flags, operands): (Vec<&str>, Vec<&str>) =
        simple.words.iter().skip(1).map(|word| word.raw.as_str()).partition(|word| word.starts_with('-'));
    match simple.name() {
        "cat" => operands.is_empty(),
        "jq" => operands.len() == 1 && !flags.iter().any(|flag| flag.contains('n')),
        _ => false,
    }
}

/// Only lines without indentation count: the others may stand in a function, or in different branches.
pub fn is_read_twice_in(code: &str) -> bool {
    let is_plain_read = |line: &&str| {
        line.split_once('=').is_some_and(|(name, value)| {
            let value = value.trim_start_matches('"');
            !name.contains([' ', '\t'])
                && (value.starts_with("$(cat") || value.starts_with("$(jq "))
                && !value.contains('<')
        })
    };
    let lines: Vec<&str> = code.lines().filter(is_plain_read).take(20).collect();
    let drains = |line: &&&str| {
        Script::parse(line).is_some_and(|line| line.commands.first().is_some_and(drains_stdin))
    };
    lines.len() > 1 && lines.iter().filter(drains).count() > 1
}

pub fn check(site: &mut Site, script: &Script) {
    opened_path(site);
    read_twice(site, script);
}

fn opened_path(site: &mut Site) {
    let Some((name, script)) = site.find(path_in, |file| file.stdio_path) else { return };
    let help = match name {
        "/dev/stdin" => "read descriptor 0 itself: `$(cat)`, `sys.stdin` or `readFileSync(0)`",
        "/dev/stdout" => "print without redirecting",
        _ => "write `>&2`",
    };
    let finding = site.in_code(STDIO_PATH, script, name, &format!("opens {name}"));
    site.report(
        finding.effect("Claude Code connects hooks to sockets, on which that fails on Linux").help(help),
    );
}

/// Whether two steps of the command line, one after the other, each want the whole payload.
fn has_two_readers(site: &Site, script: &Script) -> bool {
    let runs_reader = |index: usize| {
        let call = site.hook.command().calls.iter().find(|call| call.command == index);
        let file = call.and_then(|call| site.script(call.path.as_deref()?));
        file.is_some_and(|file| file.reads_stdin || file.mentions("\ncat >"))
    };
    let reads =
        |(index, simple): &(usize, &Simple)| !simple.piped && (drains_stdin(simple) || runs_reader(*index));
    let has_other_input = |code| has_any(code, &["<", "||", "if ", "| (", "|(", "while "]);
    let is_sequence = script.commands.len() > 1
        && ![Feature::Case, Feature::Function, Feature::BraceGroup]
            .into_iter()
            .any(|feature| script.has(feature));
    is_sequence
        && !site.inline_code().any(has_other_input)
        && script.commands.iter().enumerate().filter(reads).count() > 1
}

fn read_twice(site: &mut Site, script: &Script) {
    let culprit = site.scripts.iter().find(|(_, file)| file.rereads_stdin).map(|(path, _)| *path);
    if culprit.is_some() || has_two_readers(site, script) {
        let finding = site.in_code(STDIN_READ_TWICE, culprit, "", "reads stdin twice");
        site.report(
            finding
                .effect("the first reader takes the whole payload, and the second gets nothing")
                .help("save it with `input=$(cat)`, and pipe `printf %s \"$input\"` to each reader"),
        );
    }
}
