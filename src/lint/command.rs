//! The text of a command: its quoting, variables and syntax.

use super::{quoting, rules::*, script::under_sh, site::Site, variables};
use crate::shell::Script;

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
        false => {
            quoting::single_quoted(site, script);
            quoting::foreign_path(site, script);
        }
    }
    if site.findings.len() > found {
        return false;
    }
    if !site.is_exec_form() {
        quoting::unquoted(site, script);
        bash_syntax(site, script);
    }
    variables::unset(site, script);
    variables::template_field(site);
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
