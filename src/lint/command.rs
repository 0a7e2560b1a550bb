//! The text of a command: its quoting, variables and syntax.

use super::{
    Severity,
    rules::*,
    site::{Site, exits_with_two, set_text},
};
use crate::{
    json::Node,
    protocol::event::Quirk,
    shell::{Piece, Quoting, Script, Word, quote},
};

const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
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

/// Returns false if the command is so wrong, or so unclear, that its paths mean nothing.
pub fn check(site: &mut Site) -> bool {
    let hook = site.hook;
    let Some(text) = hook.handler.command() else { return false };
    if text.trim().is_empty() {
        site.report(
            EMPTY_COMMAND
                .at(site.field("command"), "the command is empty")
                .effect("the hook does nothing")
                .help("fill it in, or remove the hook"),
        );
        return false;
    }
    let Some(script) = &hook.command().script else { return false };
    let found = site.findings.len();
    plugin_placeholder(site, script);
    if site.is_exec_form() {
        exec_form(site, text)
    } else {
        single_quoted(site, script)
    }
    if site.findings.len() > found {
        return false;
    }
    if !site.is_exec_form() {
        unquoted(site, script);
        bash_syntax(site, script);
        dropped_status(site);
    }
    unset_variable(site, script);
    true
}

/// Each variable that has no fallback, with its word.
fn variables(script: &Script) -> impl Iterator<Item = (&str, &Word)> {
    script.words().flat_map(|word| {
        word.parts.iter().filter_map(move |part| match &part.piece {
            Piece::Variable { name, has_fallback: false, .. } => Some((name.as_str(), word)),
            _ => None,
        })
    })
}

fn plugin_placeholder(site: &mut Site, script: &Script) {
    let hook = site.hook;
    if !hook
        .handler
        .0
        .get("args")
        .into_iter()
        .flat_map(Node::items)
        .chain(hook.handler.0.get("command"))
        .any(|node| node.as_str().is_some_and(|text| text.contains("CLAUDE_PLUGIN_")))
    {
        return;
    }
    for name in PLACEHOLDERS.into_iter().filter(|name| hook.source.placeholder(name).is_none()) {
        let refused = hook.handler.summary().contains(&format!("${{{name}}}"));
        if refused || variables(script).any(|(used, _)| used == name) {
            let effect = site.loss(if refused {
                "Claude Code refuses to start the hook, which fails"
            } else {
                "the variable is empty, and the hook fails"
            });
            let finding =
                PLUGIN_PLACEHOLDER.at(site.words(name), format!("{name} exists only in a plugin's hooks"));
            site.report(finding.effect(effect).help("use \"$CLAUDE_PROJECT_DIR\" or \"$HOME\""));
        }
    }
}

fn exec_form(site: &mut Site, command: &str) {
    let handler = &site.hook.handler.0;
    let effect = site.loss("Claude Code passes the text on as it stands, and the hook fails");
    let hands_to_shell =
        site.hook.handler.args().is_some_and(|args| {
            args.iter().any(|argument| argument.starts_with('-') && argument.ends_with('c'))
        });
    let arguments = handler.get("args").filter(|_| !hands_to_shell).into_iter().flat_map(Node::items);
    for node in handler.get("command").into_iter().chain(arguments) {
        let text = node.as_str().unwrap_or_default();
        let at = |message: String| EXEC_FORM.at(site.span(&node.span), message).effect(&effect);
        let finding = if let Some(name) = PLACEHOLDERS.iter().find(|name| text.contains(&format!("${name}")))
        {
            let braced = text
                .replace(&format!("\"${name}\""), &format!("${name}"))
                .replace(&format!("${name}"), &format!("${{{name}}}"));
            at(format!("with `args` there is no shell, and ${name} needs braces"))
                .help(format!("write ${{{name}}}"))
                .fix(set_text(node, &braced))
        } else if ["~/", "$HOME", "${HOME}", "\"${", "${CLAUDE_PROJECT_DIR:"]
            .iter()
            .any(|start| text.starts_with(start))
        {
            at("with `args` there is no shell to expand `~`, quotes or variables".into())
                .help("use ${CLAUDE_PROJECT_DIR} or an absolute path, or drop `args`")
        } else if text == command && text.split_once(' ').is_some_and(|(first, _)| !first.contains('/')) {
            at("with `args` the whole `command` is one program's name".into())
                .help("move the other words into `args`")
        } else {
            continue;
        };
        return site.report(finding);
    }
}

fn single_quoted(site: &mut Site, script: &Script) {
    let command = site.hook.command();
    let paths = command.calls.iter().filter_map(|call| command.word(call));
    let folders = script
        .commands
        .iter()
        .filter(|simple| simple.name() == "cd")
        .filter_map(|simple| simple.words.get(1));
    for word in
        paths.chain(folders).filter(|word| word.raw.starts_with(['\'', '\\']) || word.raw.starts_with("\"~"))
    {
        let Some(text) = word.literal() else { continue };
        let (head, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
        let name = if head == "~" {
            "HOME"
        } else {
            head.strip_prefix('$').unwrap_or_default().trim_matches(['{', '}'])
        };
        if name == "HOME" || PLACEHOLDERS.contains(&name) {
            let right = format!("\"${name}\"{}", if rest.is_empty() { "".into() } else { quote(rest) });
            let finding = SINGLE_QUOTED_VARIABLE
                .at(site.words(&word.raw), format!("these quotes keep `{head}` from expanding"));
            let finding = finding
                .effect(site.loss("the shell looks for a folder of that very name, and the hook fails"));
            site.report(finding.help(format!("write {right}")).fix(site.rewrite(word.span(), &right)));
        }
    }
}

fn unquoted(site: &mut Site, script: &Script) {
    let source = &site.hook.source;
    let words = script
        .commands
        .iter()
        .filter(|simple| !matches!(simple.name(), "echo" | "printf" | "export"))
        .flat_map(|simple| &simple.words);
    for (word, part) in words
        .flat_map(|word| word.parts.iter().map(move |part| (word, part)))
        .filter(|(_, part)| part.quoting == Quoting::Bare)
    {
        let Piece::Variable { name, span, .. } = &part.piece else { continue };
        let Some(folder) =
            source.placeholder(name).or_else(|| (name == "HOME").then(|| source.workspace.home.clone()))
        else {
            continue;
        };
        let splits_here = site.machine.knows_project && folder.to_string_lossy().contains(' ');
        if name == "HOME" && !splits_here {
            continue;
        }
        let written = &word.raw[span.clone()];
        let finding = UNQUOTED_VARIABLE.at(site.words(written), format!("{written} is not quoted"));
        let finding = match splits_here {
            true => finding
                .severity(Severity::Error)
                .effect(site.loss("this path has a space, so the shell splits it and the hook fails")),
            false => finding.effect("the hook fails for anyone whose path has a space"),
        };
        let (right, place) =
            (format!("\"{written}\""), word.start.map(|start| start + span.start..start + span.end));
        return site.report(finding.help(format!("write {right}")).fix(site.rewrite(place, &right)));
    }
}

fn bash_syntax(site: &mut Site, script: &Script) {
    // The commands inside `bash -c '…'` do run under bash.
    let outer = || Script {
        commands: script.commands.iter().filter(|simple| !simple.nested).cloned().collect(),
        features: script.features.clone(),
        ..Script::default()
    };
    if let Some(construct) = script.bashism().and_then(|_| outer().bashism()) {
        let finding = super::script::under_sh(
            site,
            site.field("command"),
            format!("{construct} is bash syntax, but hooks run under /bin/sh"),
            construct,
        );
        site.report(finding.help("use POSIX syntax, or wrap the command in `bash -c '…'`"));
    }
}

fn dropped_status(site: &mut Site) {
    let command = site.hook.command();
    let refuses = |call: &&crate::settings::Call| {
        let file = call.path.as_ref().and_then(|path| site.machine.script(path));
        file.is_some_and(|file| exits_with_two(&file.text))
    };
    let dropped =
        command.calls.iter().filter(|call| command.simple(call).is_some_and(|simple| simple.status_dropped));
    if site.event.guard
        && !site.event.has(Quirk::DecidesByBehavior)
        && dropped.clone().any(|call| refuses(&call))
    {
        let finding =
            DROPPED_EXIT_STATUS.at(site.words("|| true"), "the command throws away the script's exit status");
        site.report(
            finding
                .effect("Claude Code never sees exit status 2, so this guard is off")
                .help("remove `|| true`, or whatever follows the script"),
        );
    }
}

/// The first variable of legend that code reads and does not set.
fn myth_in(code: &str) -> Option<String> {
    code.match_indices("CLAUDE_").find_map(|(at, _)| {
        let name = code[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let has_fallback =
            code[at + name.len()..].strip_prefix(":-").is_some_and(|rest| !rest.starts_with('}'));
        (MYTHS.iter().any(|myth| name.starts_with(myth))
            && !has_fallback
            && !code.contains(&format!("{name}=")))
        .then(|| name.to_owned())
    })
}

fn unset_variable(site: &mut Site, script: &Script) {
    let command = site.hook.handler.command().unwrap_or_default();
    let is_set = |name: &str| {
        let reads = script
            .commands
            .iter()
            .any(|simple| simple.name() == "read" && simple.words.iter().any(|word| word.raw == name));
        reads
            || command.contains(&format!("{name}="))
            || script.defined.iter().any(|defined| defined == name)
            || site.machine.view.env().any(|(_, set, _)| set == name)
    };
    let is_myth = |name: &str| {
        MYTHS.iter().chain(INLINE_MYTHS).any(|myth| name.starts_with(myth))
            || name == "CLAUDE_ENV_FILE" && !site.event.has(Quirk::HasEnvFile)
    };
    let inline = variables(script)
        .map(|(name, _)| name)
        .find(|name| is_myth(name) && !is_set(name))
        .map(|name| (name.to_owned(), None));
    let in_script = || {
        site.scripts()
            .into_iter()
            .find_map(|(path, file)| Some((myth_in(&file.code).filter(|name| !is_set(name))?, Some(path))))
    };
    let Some((name, path)) = inline.or_else(in_script) else { return };
    let finding = match path {
        None => UNSET_VARIABLE
            .at(site.words(&name), format!("Claude Code does not set ${name} on {}", site.event)),
        Some(path) => {
            let message = format!("{} reads ${name}, which Claude Code never sets", site.show(path));
            UNSET_VARIABLE.at(site.field("command"), message).severity(Severity::Warning).about(path)
        }
    };
    let help = match name.as_str() {
        "CLAUDE_ENV_FILE" => "it is set on SessionStart, Setup, CwdChanged and FileChanged",
        _ if name.contains("DIR") || name.contains("PROJECT") => "use $CLAUDE_PROJECT_DIR",
        _ => "read the JSON payload from stdin, as with `jq -r .tool_input.file_path`",
    };
    site.report(finding.effect("the hook sees an empty value").help(help));
}
