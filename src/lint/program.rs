//! Whether the programs and paths that a command names are there, for everyone.

use std::path::Path;

use super::{Severity, rules::*, site::Site};
use crate::{
    settings::{Call, Scope},
    shell::{self, Script, Simple, quote},
    sys::platform,
};

/// Whether the command line tests something first, as in `[ -x x ] && x` or `command -v x && x`.
pub fn is_tested_first(script: &Script, index: usize) -> bool {
    let tests =
        |simple: &Simple| matches!(simple.name(), "[" | "test" | "command" | "which" | "type" | "hash");
    script.has(shell::Feature::DoubleBracket) || script.commands[..index].iter().any(tests)
}

pub fn check(site: &mut Site) {
    let command = site.hook.command();
    let Some(script) = &command.script else { return };
    not_found(site, script);
    for call in command.calls.iter().filter(|call| call.floats) {
        relative(site, call);
    }
    if site.is_shared() {
        home_path(site, script);
    }
}

fn not_found(site: &mut Site, script: &Script) {
    let changes_path = |simple: &Simple| {
        matches!(simple.name(), "." | "source" | "export" | "eval")
            || simple.assignments.iter().any(|assignment| assignment.name == "PATH")
    };
    for (index, simple) in script.commands.iter().enumerate().take_while(|(_, simple)| !changes_path(simple))
    {
        let Some(name) = simple.invocation().and_then(|invocation| invocation.program.literal()) else {
            continue;
        };
        let is_script =
            name.contains('/') && !shell::is_interpreter(name.rsplit('/').next().unwrap_or_default());
        if is_script
            || shell::is_builtin(&name)
            || script.defined.contains(&name)
            || site.machine.has_program(&name)
            || is_tested_first(script, index)
        {
            continue;
        }
        let severity = match shell::is_interpreter(&name) {
            _ if simple.status_dropped || simple.conditional => Severity::Note,
            true if site.machine.knows_project => Severity::Error,
            _ if site.machine.knows_project => Severity::Warning,
            _ => Severity::Note,
        };
        let finding = PROGRAM_NOT_FOUND
            .at(site.words(&name), format!("`{name}` is not on PATH"))
            .severity(severity)
            .about(&name);
        return site.report(
            finding
                .effect(site.loss("on this machine the hook fails"))
                .help("install it, or give its full path"),
        );
    }
}

fn relative(site: &mut Site, call: &Call) {
    let (hook, event) = (site.hook, site.event.name);
    let Some((word, path)) = hook.command().word(call).zip(call.path.as_ref()) else { return };
    // These fire before Claude can have changed folder.
    if event == "Setup" || event == "SessionStart" && hook.matcher() == Some("startup") {
        return;
    }
    let (written, scope) = (word.literal().unwrap_or_else(|| word.raw.clone()), hook.scope());
    let rest = written.trim_start_matches("./");
    let anchor = if scope == Scope::Plugin { "CLAUDE_PLUGIN_ROOT" } else { "CLAUDE_PROJECT_DIR" };
    let right = match scope {
        Scope::Local if !site.is_exec_form() => hook.source.target().spell(path),
        _ if site.is_exec_form() => format!("${{{anchor}}}/{rest}"),
        _ => format!("\"${anchor}\"/{}", quote(rest)),
    };
    let fix = match site.is_exec_form() {
        true => hook
            .handler
            .0
            .get("args")
            .into_iter()
            .flat_map(|args| args.items())
            .chain(hook.handler.0.get("command"))
            .find(|node| node.as_str() == Some(&written))
            .map(|node| super::site::set_text(node, &right)),
        false => site.rewrite(word.span(), &right),
    };
    let is_certain = matches!(scope, Scope::Project | Scope::Local) && site.machine.disk.is_file(path);
    let help = if scope == Scope::User {
        format!("start it with \"$HOME\", or write {right}")
    } else {
        format!("write {right}")
    };
    let finding = RELATIVE_PATH.at(site.words(&word.raw), format!("`{written}` is a relative path"));
    site.report(
        finding
            .effect("hooks run where Claude last changed to, so it breaks after any `cd`")
            .help(help)
            .fix(fix.filter(|_| is_certain)),
    );
}

fn home_path(site: &mut Site, script: &Script) {
    let home = platform::shell_path(&site.hook.source.workspace.home);
    let is_personal = |text: &String| {
        let under = |root: &str| {
            text.strip_prefix(root).is_some_and(|rest| {
                rest.contains('/') && !rest.starts_with("linuxbrew") && !rest.starts_with("Shared")
            })
        };
        ["/home/", "/Users/", "C:/Users/"].into_iter().any(under)
            || text.starts_with("C:\\Users\\")
            || home.len() > 1 && Path::new(text).starts_with(&home)
    };
    let could_be =
        script.words().filter(|word| word.raw.trim_start_matches(['"', '\'']).starts_with(['/', 'C']));
    if let Some(path) = could_be.filter_map(|word| word.literal()).find(is_personal) {
        let finding = HOME_PATH.at(site.words(&path), "a shared file names one person's home folder");
        site.report(
            finding
                .effect("the hook fails for everyone else")
                .help("start the path with \"$CLAUDE_PROJECT_DIR\" or \"$HOME\""),
        );
    }
}
