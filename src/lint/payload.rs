//! How a hook gets at its payload, and what it looks for there.

use std::path::Path;

use super::{Finding, Rule, rules::*, site::Site};
use crate::protocol::{Event, event::Subject};

pub const STDIO_PATHS: [&str; 3] = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

/// Something that write-ups say an event sends, and what it does send.
pub struct Outdated {
    /// `None` stands for every tool event.
    event: Option<&'static str>,
    old: &'static str,
    new: &'static str,
    is_used: fn(code: &str, name: &str) -> bool,
}

const fn outdated(
    event: Option<&'static str>,
    (old, new): (&'static str, &'static str),
    is_used: fn(&str, &str) -> bool,
) -> Outdated {
    Outdated { event, old, new, is_used }
}

const OUTDATED: &[Outdated] = &[
    outdated(Some("UserPromptSubmit"), ("user_prompt", "prompt"), is_field),
    outdated(Some("InstructionsLoaded"), ("instructions", "file_path"), is_field),
    outdated(Some("ConfigChange"), ("config_key", "file_path"), is_field),
    outdated(Some("WorktreeCreate"), ("worktree_path", "name"), is_field),
    outdated(Some("SessionStart"), ("new", "startup"), |code, name| {
        code.contains("source") && is_compared(code, name)
    }),
    outdated(Some("SessionEnd"), ("user_exit", "prompt_input_exit"), is_compared),
    outdated(None, ("toolInput", "tool_input"), is_field),
    outdated(None, ("toolName", "tool_name"), is_field),
    outdated(None, ("tool_output", "tool_response"), is_field),
    outdated(None, ("command", "tool_input"), is_top_level_filter),
    outdated(None, ("file_path", "tool_input"), is_top_level_filter),
];

const QUOTES: [char; 2] = ['"', '\''];

/// The code before and after each place where `name` stands as a whole word.
fn surroundings<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let continues = |c: char| c.is_alphanumeric() || "_-".contains(c);
    code.match_indices(name)
        .map(|(at, _)| (&code[..at], &code[at + name.len()..]))
        .filter(move |(before, after)| !before.ends_with(continues) && !after.starts_with(continues))
}

/// As in `.name`, `["name"]` or `grep -q name`.
fn is_field(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let quoted = before.ends_with(QUOTES) && after.starts_with(['"', '\'', '\\']);
        quoted || before.ends_with('.') && !after.starts_with('(') || before.ends_with("grep -q ")
    })
}

/// As in `= "name"`, `"source":"name"` or a `case` branch.
fn is_compared(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let operator = before.trim_end_matches(QUOTES);
        operator.ends_with("= ") && after.starts_with(['"', '\'', ']', ';'])
            || operator.ends_with("= ") && after.starts_with(" ]")
            || before.ends_with("\":\"")
            || after.trim_start_matches(QUOTES).starts_with(')')
    })
}

/// As in `jq -r .name`.
fn is_top_level_filter(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let start = before.strip_suffix('.').map(|start| start.trim_end_matches(QUOTES));
        // A file after the filter means that jq is not reading the payload.
        let rest = after.lines().next().unwrap_or_default().replace("//", "");
        start.is_some_and(|start| start.ends_with("jq -r ") || start.ends_with("jq "))
            && !rest.contains(".json")
            && !rest.contains('$')
    })
}

pub fn outdated_in(code: &str, event: &Event) -> Option<&'static Outdated> {
    let knows_better = |claim: &Outdated| match claim.new {
        "prompt" | "name" => is_field(code, claim.new),
        distinctive => code.contains(distinctive),
    };
    OUTDATED
        .iter()
        .filter(|claim| claim.event.map_or(event.subject == Subject::Tool, |name| name == event.name))
        .find(|claim| code.contains(claim.old) && (claim.is_used)(code, claim.old) && !knows_better(claim))
}

pub fn stdio_path_in(code: &str) -> Option<&'static str> {
    // awk keeps these names to itself.
    let is_awk =
        |line: &str| line.contains("print") && line.contains("\"/dev/std") && !line.contains("printf '");
    let lines = code.contains("/dev/std").then(|| code.lines())?;
    lines
        .filter(|line| !is_awk(line))
        .find_map(|line| STDIO_PATHS.into_iter().find(|name| line.contains(name)))
}

pub fn check(site: &mut Site) {
    stdio_path(site);
    outdated_field(site);
}

/// A finding about a script, or else about `needle` in the command itself.
fn in_code(site: &Site, rule: &'static Rule, script: Option<&Path>, needle: &str, problem: &str) -> Finding {
    match script {
        Some(path) => rule.at(site.field("command"), format!("{} {problem}", site.show(path))).about(path),
        None => rule.at(site.words(needle), format!("the command {problem}")),
    }
}

fn stdio_path(site: &mut Site) {
    let inline = site.inline_code().find_map(stdio_path_in).map(|name| (name, None));
    let in_script = || site.scripts.iter().find_map(|(path, file)| Some((file.stdio_path?, Some(*path))));
    let Some((name, script)) = inline.or_else(in_script) else { return };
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

fn outdated_field(site: &mut Site) {
    let event = site.event;
    // Where the command runs a script, the script does the looking.
    let inline = site.inline_code().filter(|_| site.scripts.is_empty());
    let inline = inline.filter_map(|code| outdated_in(code, event)).map(|claim| (claim, None));
    let in_scripts =
        site.scripts.iter().filter_map(|(path, file)| Some((file.outdated_field(event)?, Some(*path))));
    let Some((Outdated { old, new, .. }, script)) = inline.chain(in_scripts).next() else { return };
    let (problem, help) = match (*old, *new) {
        ("command" | "file_path", _) => {
            (format!("looks for `{old}` at the top of the payload"), format!("read `.{new}.{old}`"))
        }
        _ => (format!("looks for `{old}`, which {event} never sends"), format!("{event} sends `{new}`")),
    };
    let finding = in_code(site, OUTDATED_FIELD, script, old, &problem);
    site.report(finding.effect("the hook never finds it").help(help));
}
