//! Paths that hold only in one folder, or for one person.

use std::path::Path;

use super::{
    Fix, Severity,
    rules::*,
    site::{Site, command_nodes, set_text},
};
use crate::{
    settings::{Call, Scope},
    shell::{Piece, Script, Word, quote},
    sys::platform,
};

const BREAKS: &str = "hooks run where Claude last changed to, so it breaks after any `cd`";

pub fn check(site: &mut Site, script: &Script) {
    // These fire before Claude can have changed folder.
    let event = site.event.name;
    if !(event == "Setup" || event == "SessionStart" && site.hook.matcher() == Some("startup")) {
        for call in site.hook.command().calls.iter().filter(|call| call.floats) {
            relative_script(site, script, call);
        }
        relative_folder(site, script);
        relative_text(site, script);
    }
    if site.is_shared() {
        home_path(site, script);
    }
}

fn relative_script(site: &mut Site, script: &Script, call: &Call) {
    let (hook, scope) = (site.hook, site.hook.scope());
    let Some((word, path)) = hook.command().word(call).zip(call.path.as_ref()) else { return };
    let written = word.literal().unwrap_or_else(|| word.raw.clone());
    let rest = written.trim_start_matches("./");
    let in_plugin = hook.source.plugin.as_ref().is_some_and(|plugin| plugin.root.join(rest).exists());
    let anchor = if in_plugin { "CLAUDE_PLUGIN_ROOT" } else { "CLAUDE_PROJECT_DIR" };
    let right = match scope {
        _ if site.is_exec_form() => format!("${{{anchor}}}/{rest}"),
        Scope::Local => hook.source.target().spell(path),
        _ => format!("\"${anchor}\"/{}", quote(rest)),
    };
    let in_project = matches!(scope, Scope::Project | Scope::Local) && site.script(path).is_some();
    let fix =
        (in_project && site.machine.knows_project).then(|| anchored(site, script, word, &right)).flatten();
    let help = match scope {
        Scope::User => format!("start it with \"$HOME\", or write {right}"),
        _ => format!("write {right}"),
    };
    let finding = RELATIVE_PATH.at(site.words(&word.raw), format!("`{written}` is a relative path"));
    site.report(finding.effect(BREAKS).help(help).fix(fix));
}

/// Replaces the path wherever the command has it, as in `[ -x a.sh ] && a.sh`.
fn anchored(site: &Site, script: &Script, path: &Word, right: &str) -> Option<Fix> {
    if site.is_exec_form() {
        let node = command_nodes(site.hook).find(|node| node.as_str() == Some(&path.raw))?;
        return Some(set_text(node, right));
    }
    let bare = |word: &Word| word.literal().map(|text| text.trim_start_matches("./").to_owned());
    let wanted = bare(path)?;
    let copies = script.words().filter(|word| bare(word).as_ref() == Some(&wanted));
    let mut spans: Vec<_> = copies.map(Word::span).collect();
    spans.sort_by_key(|span| span.as_ref().map(|span| span.start));
    site.rewrite(spans, right)
}

fn starts_at_working_folder(word: &Word) -> bool {
    word.parts.first().is_some_and(|part| match &part.piece {
        Piece::Variable { name, .. } => name == "PWD",
        Piece::Substitution(command) => command.trim() == "pwd",
        _ => false,
    })
}

/// A script reached through `$PWD`, or through a `cd` to a relative folder.
fn relative_folder(site: &mut Site, script: &Script) {
    let command = site.hook.command();
    let Some(call) = command.calls.first().filter(|call| call.path.is_none()) else { return };
    let is_relative = |word: &&Word| word.literal().is_some_and(|text| !text.starts_with(['/', '-']));
    let word = match script.commands[..call.command].iter().find(|simple| simple.name() == "cd") {
        Some(cd) => cd.words.get(1).filter(is_relative),
        None => command.word(call).filter(|word| starts_at_working_folder(word)),
    };
    if let Some(word) = word {
        let finding = RELATIVE_PATH.at(site.words(&word.raw), format!("`{}` is a relative path", word.raw));
        site.report(finding.effect(BREAKS).help("start it with \"$CLAUDE_PROJECT_DIR\""));
    }
}

/// As in `cat NOTES.md`, which is how many hooks give Claude a text.
fn relative_text(site: &mut Site, script: &Script) {
    let project = &site.hook.source.workspace.project;
    let before_cd = script.commands.iter().take_while(|simple| !matches!(simple.name(), "cd" | "pushd"));
    let mut operands =
        before_cd.filter(|simple| simple.name() == "cat").flat_map(|simple| &simple.words[1..]);
    let in_project = |path: &String| !path.starts_with('/') && project.join(path).is_file();
    let Some((word, path)) = operands.find_map(|word| Some((word, word.literal().filter(in_project)?)))
    else {
        return;
    };
    if site.hook.scope() == Scope::Project && site.machine.knows_project {
        let right = format!("\"$CLAUDE_PROJECT_DIR\"/{}", quote(path.trim_start_matches("./")));
        let finding = RELATIVE_PATH.at(site.words(&word.raw), format!("`{path}` is a relative path"));
        site.report(
            finding.effect(BREAKS).help(format!("write {right}")).fix(anchored(site, script, word, &right)),
        );
    }
}

fn is_personal(path: &str, home: &Path) -> bool {
    let is_under = |root: &str| {
        path.strip_prefix(root).is_some_and(|rest| {
            rest.contains('/') && !rest.starts_with("linuxbrew") && !rest.starts_with("Shared")
        })
    };
    ["/home/", "/Users/", "C:/Users/"].into_iter().any(is_under)
        || path.starts_with("C:\\Users\\")
        || home.parent().is_some() && Path::new(path).starts_with(platform::shell_path(home))
}

fn home_path(site: &mut Site, script: &Script) {
    let home = &site.hook.source.workspace.home;
    let absolute =
        script.words().filter(|word| word.raw.trim_start_matches(['"', '\'']).starts_with(['/', 'C']));
    let Some(path) = absolute.filter_map(Word::literal).find(|path| is_personal(path, home)) else { return };
    let finding = HOME_PATH
        .at(site.words(&path), "a shared file names an absolute path in one person's home folder")
        .help("start the path with \"$CLAUDE_PROJECT_DIR\" or \"$HOME\"");
    let is_absent = |script: &Path| script == Path::new(&path) && !script.exists();
    site.report(match site.machine.knows_project && site.hook.command().scripts().any(is_absent) {
        true => finding
            .severity(Severity::Error)
            .effect(site.loss("the script does not exist on this machine, and the hook fails")),
        false => finding.effect("the hook fails for everyone else"),
    });
}
