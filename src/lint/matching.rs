//! Matchers, `if` rules and handler types.

use super::{
    Fix, Severity,
    rules::*,
    site::{Site, set_text},
};
use crate::{
    json::{Node, pointer},
    protocol::{
        condition::Condition,
        event::Subject,
        reach::{Cause, DeadEnd, Reach},
        tools,
    },
};

pub fn check(site: &mut Site) {
    dead_ends(site);
    let Some(matcher) = site.hook.group.get("matcher") else { return };
    ignored_matcher(site, matcher);
    if site.findings.is_empty() && site.event.subject == Subject::Tool {
        rule_among_names(site, matcher);
    }
}

fn dead_ends(site: &mut Site) {
    let hook = site.hook;
    let matcher = hook.group.get("matcher");
    for dead_end in &hook.dead_ends {
        let (rule, node) = match dead_end.cause {
            Cause::InvalidRegex => (INVALID_REGEX, matcher),
            Cause::RunawayRegex => (RUNAWAY_REGEX, matcher),
            Cause::PermissionRule => (MATCHER_PERMISSION_RULE, matcher),
            Cause::Spaces => (MATCHER_SPACES, matcher),
            Cause::UnknownName => (UNKNOWN_TOOL, matcher),
            Cause::UnknownValue => (UNKNOWN_VALUE, matcher),
            Cause::IfIgnored => (IF_WITHOUT_TOOL, hook.handler.0.get("if")),
            Cause::IfSyntax => (IF_SYNTAX, hook.handler.0.get("if")),
            Cause::IfTool => (IF_TOOL, hook.handler.0.get("if")),
            Cause::HandlerType => (HANDLER_TYPE, hook.handler.0.get("type")),
        };
        let Some(node) = node else { continue };
        let (severity, effect) = match dead_end.reach {
            _ if dead_end.cause == Cause::RunawayRegex => {
                (Severity::Warning, "Claude Code stalls while it tries the matcher".into())
            }
            Reach::Never => (Severity::Error, site.loss("Claude Code never runs this hook")),
            Reach::Doubtful => (
                Severity::Warning,
                "Claude Code never runs this hook, unless a newer version has that tool".into(),
            ),
            Reach::Partly => (Severity::Warning, "Claude Code runs the hook only for the other names".into()),
            Reach::Surplus => (Severity::Note, "that name never matches".into()),
        };
        let fix = match dead_end.cause {
            Cause::PermissionRule => into_condition(site, dead_end),
            _ => dead_end.correction.as_ref().map(|text| set_text(node, text)),
        };
        site.report(
            rule.at(site.span(&node.span), &dead_end.message)
                .severity(severity)
                .effect(effect)
                .help(&dead_end.help)
                .fix(fix),
        );
    }
}

fn ignored_matcher(site: &mut Site, matcher: &Node) {
    if site.event.subject == Subject::None && !matches!(matcher.as_str(), None | Some("" | "*" | ".*" | ".+"))
    {
        let finding =
            IGNORED_MATCHER.at(site.span(&matcher.span), format!("{} ignores matchers", site.event));
        site.report(
            finding
                .effect("Claude Code runs this hook every time")
                .help("remove the matcher, and test the payload in the hook"),
        );
    }
}

/// As in `Edit|Bash(git *)`, where the hook does fire, but never for the rule.
fn rule_among_names(site: &mut Site, matcher: &Node) {
    let is_rule = |part: &&str| {
        let rule = part.contains('(').then(|| Condition::parse(part)).flatten();
        rule.is_some_and(|rule| {
            tools::NAMES.contains(&rule.tool) && rule.pattern.is_some_and(|text| text.contains([' ', ':']))
        })
    };
    if let Some(rule) = matcher.as_str().unwrap_or_default().split('|').find(is_rule) {
        let message = format!("`{rule}` is a permission rule, but a matcher sees only the tool's name");
        let finding =
            MATCHER_PERMISSION_RULE.at(site.span(&matcher.span), message).severity(Severity::Warning);
        site.report(
            finding
                .effect("Claude Code never runs the hook for that rule")
                .help("wire the hook once more, with the rule in the handler's `if`"),
        );
    }
}

/// Makes the matcher the tool's name, and gives the rule to each handler of the group.
fn into_condition(site: &Site, dead_end: &DeadEnd) -> Option<Fix> {
    let (hook, rule) = (site.hook, site.hook.matcher()?);
    // One repair serves the whole group.
    let group = hook.place.filter(|place| place.handler == 0)?.group;
    let handlers = hook.group.get("hooks")?.items();
    let is_one_rule = rule.matches('(').count() == 1
        && !rule.contains(['|', '\\'])
        && !rule.contains(".*")
        && !Condition::parse(rule)?.has_useless_pattern();
    if !is_one_rule || handlers.iter().any(|handler| !handler.is_object() || handler.get("if").is_some()) {
        return None;
    }
    let conditions = (0..handlers.len())
        .map(|index| (pointer(&[&"hooks", &site.event, &group, &"hooks", &index, &"if"]), rule.into()));
    let matcher =
        (pointer(&[&"hooks", &site.event, &group, &"matcher"]), dead_end.correction.clone()?.into());
    Some(Fix::Set(conditions.chain([matcher]).collect()))
}
