//! Guards whose refusal cannot reach the client. A sample finds these only if it provokes the refusal.

use super::{
    code::{QUOTES, exits_with_two, has_any, objects, refuses, surroundings},
    rules::*,
    script_file::ScriptFile,
    site::Site,
};
use crate::{protocol::event::Quirk, settings::Call};

pub const ONLY_TWO_BLOCKS: &str = "to block, exit 2; any other status is only an error";

#[derive(Clone, Copy)]
pub enum Blunder {
    ExitsWithOne,
    NoEventName,
    NoWrapper,
}

/// Whether the code writes `name` as the key of an object, and does not only search for it.
fn writes_key(code: &str, name: &str) -> bool {
    let is_quoting = |c: char| c == '\\' || QUOTES.contains(&c);
    let lines = code.lines().filter(|line| !line.contains("grep "));
    lines.flat_map(|line| surroundings(line, name)).any(|(before, after)| {
        let is_in_pattern = before.trim_end_matches(is_quoting).ends_with('*');
        !is_in_pattern && after.trim_start_matches(is_quoting).starts_with(':')
    })
}

fn objects_and_exits_with_one(code: &str) -> bool {
    let lines: Vec<&str> = code.lines().collect();
    let exits = |line: &str| line.contains("exit(1)") || surroundings(line, "exit 1").next().is_some();
    // The message comes just before the exit.
    (0..lines.len())
        .any(|at| exits(lines[at]) && lines[at.saturating_sub(3)..=at].iter().any(|line| objects(line)))
}

pub fn blunder_in(code: &str) -> Option<Blunder> {
    const HELPERS: &[&str] = &["source ", "\n. ", "\"./", "'./", "sys.path", "from ."];
    if exits_with_two(code) || has_any(code, HELPERS) {
        None
    } else if !refuses(code) {
        (code.contains("exit") && objects_and_exits_with_one(code)).then_some(Blunder::ExitsWithOne)
    } else if !writes_key(code, "permissionDecision")
        || has_any(code, &["hookEventName", "block\"", "block'"])
    {
        None
    } else if code.contains("hookSpecificOutput") {
        Some(Blunder::NoEventName)
    } else {
        Some(Blunder::NoWrapper)
    }
}

pub fn check(site: &mut Site) {
    if !site.event.guard || site.event.has(Quirk::DecidesByBehavior) {
        return;
    }
    // The command may save the status, or turn a failure into a refusal of its own.
    let passes_it_on = site.inline_code().any(|code| has_any(code, &["$?", "exit 2"]));
    if !passes_it_on && !site.is_exec_form() {
        dropped_status(site);
        dropped_answer(site);
    }
    if !passes_it_on && !site.hook.handler.blocks_on_failure() {
        wrong_refusal(site);
    }
}

fn dropped_status(site: &mut Site) {
    let command = site.hook.command();
    let in_background = site.inline_code().any(|code| code.trim_end().ends_with('&'));
    let is_silenced = |call: &Call| {
        command.simple(call).is_some_and(|simple| simple.status_dropped || in_background)
            && call.path.as_deref().and_then(|path| site.script(path)).is_some_and(|file| file.exits_with_two)
    };
    if command.calls.iter().any(is_silenced) {
        let finding =
            DROPPED_EXIT_STATUS.at(site.words("|| true"), "the command throws away the script's exit status");
        site.report(
            finding
                .effect("Claude Code never sees exit status 2, so this guard is off")
                .help("remove `|| true`, or the pipe or whatever else follows the script"),
        );
    }
}

/// A script that refuses only in JSON, and whose output is redirected.
fn dropped_answer(site: &mut Site) {
    let is_alone = site.hook.command().script.as_ref().is_some_and(|script| script.commands.len() == 1);
    let is_redirected = is_alone && site.inline_code().any(|code| code.contains(" >"));
    if is_redirected && site.scripts.iter().any(|(_, file)| file.refuses() && !file.exits_with_two) {
        let message = "the command redirects the script's stdout, where it prints its refusal";
        let finding = UNHEARD_REFUSAL.at(site.words(">"), message);
        site.report(
            finding
                .effect("Claude Code never sees the JSON, so this guard is off")
                .help("redirect only stderr, as with `2>>FILE`"),
        );
    }
}

fn wrong_refusal(site: &mut Site) {
    let Some((blunder, script)) = site.find(blunder_in, ScriptFile::blunder) else { return };
    let shape = || {
        let event = site.event;
        format!(
            r#"print {{"hookSpecificOutput": {{"hookEventName": "{event}", "permissionDecision": "deny"}}}}"#
        )
    };
    let (needle, problem, help) = match blunder {
        Blunder::ExitsWithOne => ("exit 1", "refuses with exit status 1", ONLY_TWO_BLOCKS.into()),
        Blunder::NoEventName => ("hookSpecificOutput", "prints a decision without `hookEventName`", shape()),
        Blunder::NoWrapper => {
            ("permissionDecision", "prints `permissionDecision` outside hookSpecificOutput", shape())
        }
    };
    let finding = site.in_code(UNHEARD_REFUSAL, script, needle, problem);
    site.report(finding.effect("Claude Code goes ahead, so this guard is off").help(help));
}
