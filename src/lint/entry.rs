//! Fields that are valid, but do not do what they seem to.

use super::{Rule, Severity, rules::*, site::Site};
use crate::{
    json::Member,
    protocol::handler::Kind,
    settings::{Scope, Why},
    text::closest,
};

pub fn check(site: &mut Site) {
    let hook = site.hook;
    let Some(kind) = hook.handler.kind() else { return };
    // A bare handler is its own group.
    let group = hook.group.get("hooks").map(|_| &hook.group);
    for member in hook.handler.0.members() {
        field(site, member, kind, group.is_some(), true);
    }
    for member in group.into_iter().flat_map(|group| group.members()) {
        field(site, member, kind, true, false);
    }
    timeout(site);
    async_guard(site);
    duplicate(site);
}

fn field(site: &mut Site, member: &Member, kind: Kind, has_group: bool, on_handler: bool) {
    let (key, flag) = (&*member.key, member.value.as_bool());
    let excerpt =
        |site: &Site| site.span(&(member.key_span.start..member.value.span.end.max(member.key_span.end)));
    let is_switch = match key {
        "enabled" | "enable" | "active" => flag == Some(false),
        "disabled" | "disable" | "skip" => flag == Some(true),
        "once" => flag == Some(true) && (site.hook.scope() != Scope::Skill || site.hook.matcher().is_none()),
        _ => false,
    };
    if is_switch {
        let help = match key {
            "once" => "it works only in a skill, in a group with a matcher; elsewhere the hook must remember for itself".into(),
            _ => format!("remove it, and run `hookman disable {}`", site.hook.id),
        };
        let finding = IGNORED_SWITCH
            .at(excerpt(site), format!("`{key}` does nothing here"))
            .effect("Claude Code runs the hook every time all the same");
        return site.report(finding.help(help));
    }
    let is_field = kind.field_names().any(|name| name == key);
    let help = match (on_handler, key) {
        (true, _) if is_field => return,
        (false, "matcher" | "hooks" | "type") => return,
        (true, "matcher") if has_group => "move it to the group, beside `hooks`".into(),
        (false, _) if is_field => "move it into the handler".into(),
        (true, "async" | "onFailure") => format!("a `{}` handler has no `{key}`", kind.name()),
        (true, "timeout_ms" | "timeoutMs") => "write `timeout`, in seconds".into(),
        (true, "env" | "cwd") => "set that in the command".into(),
        (_, "condition" | "conditions" | "when" | "filter" | "paths" | "file_paths" | "glob") => {
            "narrow a hook with the handler's `if`, such as `Bash(git *)` or `Edit(*.ts)`".into()
        }
        (false, "tool" | "tools" | "match" | "pattern") => "write `matcher`".into(),
        _ => match if on_handler { closest(key, kind.field_names()) } else { closest(key, ["matcher"]) } {
            Some(meant) if key.len() > 3 && key.starts_with(char::is_alphabetic) => {
                format!("write `{meant}`")
            }
            _ => return,
        },
    };
    let finding = IGNORED_FIELD.at(
        excerpt(site),
        format!("`{key}` is not a field of a {}", if on_handler { "handler" } else { "group" }),
    );
    site.report(
        finding.effect("Claude Code ignores it, and runs the hook as if it were not there").help(help),
    );
}

fn timeout(site: &mut Site) {
    let Some(timeout) =
        site.hook.handler.timeout().filter(|timeout| *timeout >= 1000.0 && timeout % 500.0 == 0.0)
    else {
        return;
    };
    let wait = if timeout >= 7200.0 {
        format!("{:.0} hours", timeout / 3600.0)
    } else {
        format!("{:.0} minutes", timeout / 60.0)
    };
    let finding = TIMEOUT_IN_MILLISECONDS.at(
        site.field("timeout"),
        format!("a timeout of {timeout} looks like milliseconds, but it counts seconds"),
    );
    site.report(
        finding
            .effect(format!("Claude Code would wait {wait} for a hook that hangs"))
            .help(format!("write {}", timeout / 1000.0)),
    );
}

fn async_guard(site: &mut Site) {
    let handler = &site.hook.handler;
    if !site.event.guard || handler.0.flag("async") != Some(true) || handler.rewakes() {
        return;
    }
    if handler.blocks_on_failure() || site.can_refuse() {
        let finding = ASYNC_GUARD.at(site.field("async"), "an `async` hook cannot refuse anything");
        site.report(
            finding
                .effect("Claude Code goes ahead without waiting, so this guard is off")
                .help("remove `async`"),
        );
    }
}

fn duplicate(site: &mut Site) {
    let Some(Why::Shadowed(winner, place)) = &site.hook.why else { return };
    let (own, later) = (&site.hook.handler, &site.machine.view.hooks[*winner].handler);
    let at = |rule: &'static Rule, message: String| {
        rule.at(site.span(&own.0.span), message).help("remove one of the two")
    };
    let finding = if site.event.guard && later.is_async() && !own.is_async() {
        at(DISARMED_GUARD, format!("a duplicate of this guard at {place} is `async`"))
            .effect("Claude Code runs only that later copy, which cannot block")
    } else if own.blocks_on_failure() && !later.blocks_on_failure() {
        at(DISARMED_GUARD, format!("a duplicate of this hook at {place} lacks its `onFailure`"))
            .severity(Severity::Warning)
            .effect("Claude Code runs only that later copy, and goes ahead when it fails")
    } else {
        at(DUPLICATE_HOOK, format!("this hook is repeated at {place}"))
            .effect("Claude Code runs only that later copy")
    };
    site.report(finding);
}
