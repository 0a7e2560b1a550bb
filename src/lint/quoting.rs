//! Quotes that are missing, or of the wrong kind, and text that exec form leaves as it stands.

use super::{
    Severity,
    rules::*,
    site::{Site, command_nodes, set_text},
};
use crate::{
    settings::Source,
    shell::{Piece, Quoting, Script, Simple, has_script_extension, quote},
};

pub fn exec_form(site: &mut Site, command: &str) {
    const NEEDS_SHELL: [&str; 5] = ["~/", "$HOME", "${HOME}", "\"${", "${CLAUDE_PROJECT_DIR:"];
    let effect = site.loss("Claude Code passes the text on as it stands, and the hook fails");
    // What follows `-c` does reach a shell.
    let hands_to_shell = |text: &str| text.starts_with('-') && text.ends_with('c');
    for node in command_nodes(site.hook).take_while(|node| !node.as_str().is_some_and(hands_to_shell)) {
        let text = node.as_str().unwrap_or_default();
        let at = |message: String| EXEC_FORM.at(site.span(&node.span), message).effect(&effect);
        let finding =
            if let Some(name) = Source::PLACEHOLDERS.iter().find(|name| text.contains(&format!("${name}"))) {
                let braced = text
                    .replace(&format!("\"${name}\""), &format!("${name}"))
                    .replace(&format!("${name}"), &format!("${{{name}}}"));
                at(format!("with `args` there is no shell, and ${name} needs braces"))
                    .help(format!("write ${{{name}}}"))
                    .fix(set_text(node, &braced))
            } else if NEEDS_SHELL.iter().any(|start| text.starts_with(start)) {
                at("with `args` there is no shell to expand `~`, quotes or variables".into())
                    .help("use ${CLAUDE_PROJECT_DIR} or an absolute path, or drop `args`")
            } else if text == command && has_several_words(site, text) {
                at("with `args` the whole `command` is one program's name".into())
                    .help("move the other words into `args`")
            } else {
                continue;
            };
        return site.report(finding);
    }
}

/// A path may have a space in it, so only a name, or a path to a file followed by more, counts.
fn has_several_words(site: &Site, command: &str) -> bool {
    command.split_once(' ').is_some_and(|(first, _)| {
        !first.contains('/') || site.scripts.is_empty() && has_script_extension(first)
    })
}

pub fn single_quoted(site: &mut Site, script: &Script) {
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
        if name == "HOME" || Source::PLACEHOLDERS.contains(&name) {
            let right = format!("\"${name}\"{}", if rest.is_empty() { "".into() } else { quote(rest) });
            let finding = SINGLE_QUOTED_VARIABLE
                .at(site.words(&word.raw), format!("these quotes keep `{head}` from expanding"));
            let finding = finding
                .effect(site.loss("the shell looks for a folder of that very name, and the hook fails"));
            site.report(finding.help(format!("write {right}")).fix(site.rewrite([word.span()], &right)));
        }
    }
}

/// The project's folder or its separators, written as Windows or a template would have them.
pub fn foreign_path(site: &mut Site, script: &Script) {
    let Some(invocation) = script.commands.first().and_then(Simple::invocation) else { return };
    let word = invocation.script.unwrap_or(invocation.program);
    let Some((before, after)) = word.raw.split_once("CLAUDE_PROJECT_DIR") else { return };
    let has_backslash = after.trim_start_matches(['}', '"']).strip_prefix('\\');
    let message = if !before.contains('$') || before.ends_with("$(") {
        "the shell does not take this for the variable $CLAUDE_PROJECT_DIR"
    } else if has_backslash.is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '.')) {
        "a backslash does not separate folders in the shell"
    } else {
        return;
    };
    let finding = SCRIPT_MISSING.at(site.words(&word.raw), message);
    site.report(
        finding
            .effect(site.loss("the script is not found, and the hook fails"))
            .help("write \"$CLAUDE_PROJECT_DIR\"/FOLDER/SCRIPT"),
    );
}

pub fn unquoted(site: &mut Site, script: &Script) {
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
        return site.report(finding.help(format!("write {right}")).fix(site.rewrite([place], &right)));
    }
}
