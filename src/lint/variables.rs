//! Variables that the client does not set.

use super::{
    Finding, Severity,
    code::{QUOTES, has_any, reads_stdin, surroundings},
    program::is_tested_first,
    rules::*,
    script::runs_under_shell,
    site::{Site, command_nodes},
};
use crate::{
    json::Node,
    protocol::event::Quirk,
    settings::{Hook, Source},
    shell::{Piece, Script, Simple, Word},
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

/// The same, as whole names.
const SHORT_MYTHS: &[&str] = &["FILE", "FILES", "file", "COMMAND", "PROMPT"];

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

/// A variable of legend that a script reads and does not set.
pub struct Myth {
    name: String,
    /// The script is ready for it to be empty, and has the payload too.
    is_spare: bool,
}

pub fn myth_in(code: &str) -> Option<Myth> {
    let from_environment = |name: &&str| {
        surroundings(code, name).any(|(before, _)| {
            let before = before.trim_end_matches(QUOTES);
            ["$", "${", "environ.get(", "environ[", "getenv(", "env."]
                .iter()
                .any(|sign| before.ends_with(sign))
        })
    };
    let unprefixed =
        ["TOOL_INPUT", "TOOL_NAME"].into_iter().filter(|name| from_environment(name) && !reads_stdin(code));
    let starts = code.match_indices("CLAUDE_").map(|(at, _)| at);
    let is_set = |name: &str| has_any(code, &[&format!("{name}="), &format!("{name} = ")]);
    let at_start = |at: usize| {
        let name = code[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let fallback = code[at + name.len()..].strip_prefix(":-");
        let is_read = MYTHS.iter().any(|myth| name.starts_with(myth))
            && fallback.is_none_or(|rest| rest.starts_with('}'))
            && !is_set(name);
        let is_demanded = fallback.is_none() && code[..at].ends_with(['$', '{']);
        is_read.then(|| Myth { name: name.into(), is_spare: !is_demanded && reads_stdin(code) })
    };
    let unprefixed =
        unprefixed.filter(|name| !is_set(name)).map(|name| Myth { name: name.into(), is_spare: false });
    starts.filter_map(at_start).chain(unprefixed).next()
}

fn may_set_anything(simple: &Simple) -> bool {
    matches!(simple.name(), "." | "source" | "eval")
}

/// Whether the command itself, or the `env` of a settings file, sets it.
fn is_set(site: &Site, script: &Script, name: &str) -> bool {
    let mut reads = script.commands.iter().filter(|simple| simple.name() == "read");
    reads.any(|simple| simple.words.iter().any(|word| word.raw == name))
        || site.inline_code().any(|code| has_any(code, &[&format!("{name}="), &format!("for {name} ")]))
        || script.defined.iter().any(|defined| defined == name)
        || site.machine.view.env().any(|(_, set, _)| set == name)
}

pub fn unset(site: &mut Site, script: &Script) {
    let is_myth = |name: &str| {
        MYTHS.iter().chain(INLINE_MYTHS).any(|myth| name.starts_with(myth))
            || SHORT_MYTHS.contains(&name) && !script.commands.iter().any(may_set_anything)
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
            let myth = file.mythical_variable.as_ref()?;
            let name = Some(myth.name.as_str()).filter(is_unset)?;
            let message = format!("{} reads ${name}, which Claude Code never sets", site.show(path));
            let finding = UNSET_VARIABLE.at(site.field("command"), message);
            let severity = if myth.is_spare { Severity::Note } else { Severity::Warning };
            Some(finding.severity(severity).about(path).help(replacement(name)))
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
    let may_be_sourced = script.commands[..call.command].iter().any(may_set_anything);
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

/// As in `prettier {{file_path}}`.
pub fn template_field(site: &mut Site) {
    let field = |code: &'_ str| {
        let name = code.split_once("{{")?.1.split_once("}}")?.0;
        let is_payload =
            ["file", "tool", "command", "prompt"].iter().any(|start| name.trim().starts_with(start));
        is_payload.then(|| format!("{{{{{name}}}}}"))
    };
    if let Some(field) = site.inline_code().find_map(field) {
        let finding =
            UNSET_VARIABLE.at(site.words(&field), format!("Claude Code does not fill in `{field}`"));
        site.report(
            finding.severity(Severity::Warning).effect("the hook gets that very text").help(FROM_STDIN),
        );
    }
}

/// A command or script that expects its payload as an argument.
pub fn missing_argument(site: &mut Site) {
    let command = site.hook.command();
    let Some(script) = &command.script else { return };
    let in_command = || {
        let has_own =
            !script.defined.is_empty() || site.inline_code().any(|code| has_any(code, &["set ", "sh -"]));
        let arguments = script.commands.iter().flat_map(|simple| simple.words.iter().skip(1));
        let reads = arguments.flat_map(variables_of).any(|name| name == "1");
        (reads && !has_own && !site.is_exec_form()).then_some(("$1", None))
    };
    let in_script = || {
        let ([call], [simple], [(path, file)]) =
            (&command.calls[..], &script.commands[..], &site.scripts[..])
        else {
            return None;
        };
        let name = file.wanted_argument.filter(|name| *name != "$1" || runs_under_shell(call, file))?;
        (simple.words.len() == call.word + 1).then_some((name, Some(*path)))
    };
    if let Some((name, path)) = in_command().or_else(in_script) {
        let problem = format!("reads the argument {name}, and Claude Code passes none");
        let finding = site.in_code(UNSET_VARIABLE, path, name, &problem).severity(Severity::Warning);
        site.report(finding.effect("the hook sees an empty value").help(FROM_STDIN));
    }
}

/// A `PATH` in the `env` of a settings file that means to extend the inherited one.
pub fn literal_path(source: &Source) -> Option<Finding> {
    let path = source.setting("env")?.get("PATH")?;
    let variable = ["$PATH", "${PATH}"]
        .into_iter()
        .find(|name| path.as_str().is_some_and(|text| text.contains(name)))?;
    let finding = LITERAL_ENV.at(source.excerpt(&path.span), format!("`env` does not expand {variable}"));
    Some(
        finding
            .effect("hooks lose the inherited PATH, and find only the programs in the other folders")
            .help("list every folder, or set PATH in the hook's command"),
    )
}
