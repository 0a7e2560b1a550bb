//! The text of a command: its quoting, variables and syntax.

use super::{quoting, rules::*, script::under_sh, site::Site, variables};
use crate::{protocol::event::Quirk, settings::Call, shell::Script};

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
    variables::plugin_placeholder(site, script);
    match site.is_exec_form() {
        _ if site.findings.len() > found => {}
        true => quoting::exec_form(site, text),
        false => quoting::single_quoted(site, script),
    }
    if site.findings.len() > found {
        return false;
    }
    if !site.is_exec_form() {
        quoting::unquoted(site, script);
        bash_syntax(site, script);
        dropped_status(site);
    }
    variables::unset(site, script);
    variables::missing_argument(site);
    true
}

fn bash_syntax(site: &mut Site, script: &Script) {
    // The commands inside `bash -c '…'` do run under bash.
    let outer = || Script {
        commands: script.commands.iter().filter(|simple| !simple.nested).cloned().collect(),
        features: script.features.clone(),
        ..Script::default()
    };
    if let Some(construct) = script.bashism().and_then(|_| outer().bashism()) {
        let finding = under_sh(
            site,
            site.field("command"),
            format!("{construct} is bash syntax, but hooks run under /bin/sh"),
            construct,
        );
        site.report(finding.help("use POSIX syntax, or wrap the command in `bash -c '…'`"));
    }
}

fn dropped_status(site: &mut Site) {
    if !site.event.guard || site.event.has(Quirk::DecidesByBehavior) {
        return;
    }
    let command = site.hook.command();
    let in_background = site.inline_code().any(|code| code.trim_end().ends_with('&'));
    let is_silenced = |call: &Call| {
        command.simple(call).is_some_and(|simple| simple.status_dropped || in_background)
            && call.path.as_deref().and_then(|path| site.script(path)).is_some_and(|file| file.exits_with_two)
    };
    // The command may save the status, or turn a failure into a refusal of its own.
    let passes_it_on = || site.inline_code().any(|code| code.contains("$?") || code.contains("exit 2"));
    if command.calls.iter().any(is_silenced) && !passes_it_on() {
        let finding =
            DROPPED_EXIT_STATUS.at(site.words("|| true"), "the command throws away the script's exit status");
        site.report(
            finding
                .effect("Claude Code never sees exit status 2, so this guard is off")
                .help("remove `|| true`, or the pipe or whatever else follows the script"),
        );
    }
}
