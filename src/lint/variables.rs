//! Variables that the client does not set.

use super::{
    Severity,
    program::is_tested_first,
    rules::*,
    script::runs_under_shell,
    site::{Site, command_nodes},
};
use crate::{
    json::Node,
    protocol::event::Quirk,
    settings::{Hook, Source},
    shell::{Piece, Script, Word},
};

/// Variables that write-ups promise and the client never sets, by how their names start.
const MYTHS: &[&str] = &[
    "CLAUDE_TOOL",
    "CLAUDE_FILE",
    "CLAUDE_USER_PROMPT",
    "CLAUDE_PROMPT",
    "CLAUDE_SESSION_ID",
    "CLAUDE_HOOK_INPUT",
    "CLAUDE_HOOK_EVENT",
    "CLAUDE_COMMAND",
    "CLAUDE_BASH_COMMAND",
    "CLAUDE_NOTIFICATION",
    "CLAUDE_WORKING_DIR",
    "CLAUDE_PROJECT_ROOT",
    "CLAUDE_PROJECT_PATH",
    "CLAUDE_EVENT",
    "CLAUDE_TRANSCRIPT",
];
const INLINE_MYTHS: &[&str] = &[
    "TOOL_INPUT",
    "TOOL_NAME",
    "TOOL_OUTPUT",
    "TOOL_RESULT",
    "FILE_PATH",
    "file_path",
    "USER_PROMPT",
    "ARGUMENTS",
];

const FROM_STDIN: &str = "read the JSON payload from stdin, as with `jq -r .tool_input.file_path`";

/// The variables in a word that have no fallback.
fn variables_of(word: &Word) -> impl Iterator<Item = &str> {
    word.parts.iter().filter_map(|part| match &part.piece {
        Piece::Variable { name, has_fallback: false, .. } => Some(name.as_str()),
        _ => None,
    })
}

fn variables(script: &Script) -> impl Iterator<Item = &str> {
    script.words().flat_map(variables_of)
}

/// The plugin placeholders that mean nothing where this hook stands, if it mentions any.
fn foreign_placeholders(hook: &Hook) -> impl Iterator<Item = &'static str> {
    let mentioned = command_nodes(hook).filter_map(Node::as_str).any(|text| text.contains("CLAUDE_PLUGIN_"));
    Source::PLACEHOLDERS.into_iter().filter(move |name| mentioned && hook.source.placeholder(name).is_none())
}

/// The placeholder for which the client refuses to start this hook.
pub fn refused_placeholder(hook: &Hook) -> Option<&'static str> {
    foreign_placeholders(hook).find(|name| hook.handler.summary().contains(&format!("${{{name}}}")))
}

pub fn plugin_placeholder(site: &mut Site, script: &Script) {
    let is_read = |name: &&str| variables(script).any(|used| used == *name) && !is_set(site, script, name);
    let (name, cause) = match (refused_placeholder(site.hook), foreign_placeholders(site.hook).find(is_read))
    {
        (Some(name), _) => (name, "Claude Code refuses to start the hook, which fails"),
        (None, Some(name)) => (name, "the variable is empty, and the hook fails"),
        (None, None) => return,
    };
    let finding = PLUGIN_PLACEHOLDER.at(site.words(name), format!("{name} exists only in a plugin's hooks"));
    site.report(finding.effect(site.loss(cause)).help("use \"$CLAUDE_PROJECT_DIR\" or \"$HOME\""));
}

/// The first variable of legend that code reads and does not set.
pub fn myth_in(code: &str) -> Option<&str> {
    code.match_indices("CLAUDE_").find_map(|(at, _)| {
        let name = code[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let has_fallback =
            code[at + name.len()..].strip_prefix(":-").is_some_and(|rest| !rest.starts_with('}'));
        let is_myth = MYTHS.iter().any(|myth| name.starts_with(myth));
        (is_myth && !has_fallback && !code.contains(&format!("{name}="))).then_some(name)
    })
}

/// Whether the command itself, or the `env` of a settings file, sets it.
fn is_set(site: &Site, script: &Script, name: &str) -> bool {
    let mut reads = script.commands.iter().filter(|simple| simple.name() == "read");
    reads.any(|simple| simple.words.iter().any(|word| word.raw == name))
        || site.inline_code().any(|code| code.contains(&format!("{name}=")))
        || script.defined.iter().any(|defined| defined == name)
        || site.machine.view.env().any(|(_, set, _)| set == name)
}

pub fn unset(site: &mut Site, script: &Script) {
    let is_myth = |name: &str| {
        MYTHS.iter().chain(INLINE_MYTHS).any(|myth| name.starts_with(myth))
            || name == "CLAUDE_ENV_FILE" && !site.event.has(Quirk::HasEnvFile)
    };
    let is_unset = |name: &&str| !is_set(site, script, name);
    let inline = variables(script).filter(|name| is_myth(name)).find(is_unset).map(|name| {
        UNSET_VARIABLE
            .at(site.words(name), format!("Claude Code does not set ${name} on {}", site.event))
            .help(replacement(name))
    });
    let in_script = || {
        site.scripts.iter().find_map(|(path, file)| {
            let name = file.mythical_variable.as_deref().filter(is_unset)?;
            let message = format!("{} reads ${name}, which Claude Code never sets", site.show(path));
            let finding = UNSET_VARIABLE.at(site.field("command"), message);
            Some(finding.severity(Severity::Warning).about(path).help(replacement(name)))
        })
    };
    let in_path = || {
        let name = unknown_folder(site, script).filter(is_unset)?;
        let message =
            format!("the script's path starts with ${name}, which is not set here or by Claude Code");
        Some(
            UNSET_VARIABLE
                .at(site.words(name), message)
                .severity(Severity::Warning)
                .help("use $CLAUDE_PROJECT_DIR"),
        )
    };
    if let Some(finding) = inline.or_else(in_script).or_else(in_path) {
        site.report(finding.effect("the hook sees an empty value"));
    }
}

/// The variable at the start of a script's path, if hookman's own environment lacks it too.
fn unknown_folder<'a>(site: &Site<'a>, script: &Script) -> Option<&'a str> {
    let command = site.hook.command();
    let call = command.calls.first().filter(|call| call.path.is_none() && site.machine.knows_project)?;
    let Piece::Variable { name, has_fallback: false, .. } = &command.word(call)?.parts.first()?.piece else {
        return None;
    };
    let is_known =
        Source::PLACEHOLDERS.contains(&name.as_str()) || name == "PWD" || std::env::var_os(name).is_some();
    let may_be_sourced =
        script.commands[..call.command].iter().any(|simple| matches!(simple.name(), "." | "eval"));
    let is_named = name.starts_with(char::is_alphabetic);
    (is_named && !is_known && !may_be_sourced && !is_tested_first(script, call.command)).then_some(name)
}

fn replacement(name: &str) -> &'static str {
    match name {
        "CLAUDE_ENV_FILE" => "it is set on SessionStart, Setup, CwdChanged and FileChanged",
        _ if name.contains("DIR") || name.contains("PROJECT") => "use $CLAUDE_PROJECT_DIR",
        _ => FROM_STDIN,
    }
}

/// A shell script that expects its payload as an argument.
pub fn missing_argument(site: &mut Site) {
    let command = site.hook.command();
    let [call] = &command.calls[..] else { return };
    let Some((path, file)) = site.scripts.first().filter(|(_, file)| file.wants_argument) else { return };
    let is_bare = command.simple(call).is_some_and(|simple| simple.words.len() == call.word + 1);
    let is_alone = command.script.as_ref().is_some_and(|script| script.commands.len() == 1);
    if is_bare && is_alone && runs_under_shell(call, file) {
        let message = format!("{} reads the argument $1, and Claude Code passes none", site.show(path));
        let finding = UNSET_VARIABLE.at(site.field("command"), message).severity(Severity::Warning);
        site.report(finding.about(path).effect("the hook sees an empty value").help(FROM_STDIN));
    }
}
