//! Matchers, `if` rules and handler types.

use serde_json::Value;

use super::{
    Fix, Severity,
    code::has_any,
    rules::*,
    site::{Site, set_text},
};
use crate::{
    json::Node,
    protocol::{
        condition::Condition,
        event::Subject,
        matcher::Matcher,
        reach::{Cause, DeadEnd, Reach},
        tools,
    },
};

pub fn check(site: &mut Site) {
    dead_ends(site);
    if site.findings.is_empty() {
        regex_in_condition(site);
    }
    let Some(matcher) = site.hook.group.get("matcher") else { return };
    ignored_matcher(site, matcher);
    if site.findings.is_empty() && site.event.subject == Subject::Tool {
        rule_among_names(site, matcher);
        lost_alternative(site, matcher);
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

/// As in `bash|Edit.*`, where the regex does match, but not the tool that it spells in the wrong case.
fn lost_alternative(site: &mut Site, matcher: &Node) {
    let Some(text) = matcher.as_str().filter(|text| text.contains('|')) else { return };
    let regex @ Matcher::Regex(..) = Matcher::new(site.event, Some(text)) else { return };
    let lost = text.split('|').find_map(|part| {
        let written = part.trim_matches(['(', ')', '^', '$']);
        let tool = tools::in_any_case(written.trim())?;
        let is_lost = tool != written && regex.matches(site.event, tool).is_ok_and(|matches| !matches);
        is_lost.then_some((written, tool))
    });
    if let Some((written, tool)) = lost {
        let message = format!("in a regex, `{written}` does not match {tool}: case and spaces count");
        let finding = UNKNOWN_TOOL.at(site.span(&matcher.span), message).severity(Severity::Warning);
        site.report(
            finding
                .effect("Claude Code runs the hook only for the other names")
                .help(format!("write `{tool}`")),
        );
    }
}

/// As in `Bash(^git (push|commit).*)`.
fn regex_in_condition(site: &mut Site) {
    let Some(rule) = site.hook.handler.condition().and_then(Condition::parse) else { return };
    let Some(pattern) = rule.pattern.filter(|_| rule.tool == "Bash") else { return };
    let is_regex = pattern.starts_with('^')
        || has_any(pattern, &["\\s", "\\b", "*|"])
        // `git add .*` means the dot.
        || pattern.contains(".*") && !pattern.ends_with("add .*");
    if is_regex {
        let message = "the pattern in `if` looks like a regex, but only `*` is special there";
        let finding = IF_SYNTAX.at(site.field("if"), message).severity(Severity::Warning);
        site.report(
            finding.effect("Claude Code runs the hook only for a command with those very characters").help(
                "write `*` for any text, as in `Bash(git push *)`, and wire the hook once for each pattern",
            ),
        );
    }
}

/// Makes the matcher the tool's name, and gives the rule to each handler of the group.
fn into_condition(site: &Site, dead_end: &DeadEnd) -> Option<Fix> {
    let (hook, tool) = (site.hook, dead_end.correction.as_deref()?);
    // One repair serves the whole group.
    hook.place.filter(|place| place.handler == 0)?;
    let rule = format!("{tool}({}", hook.matcher()?.split_once('(')?.1);
    let is_one_rule = rule.matches('(').count() == 1
        && !has_any(&rule, &["|", "\\", ".*"])
        && !Condition::parse(&rule)?.has_useless_pattern();
    let text = hook.holder().document.text();
    // The new field copies the layout of the one before it.
    let append = |handler: &Node| {
        let last = handler.all_members().last().filter(|_| is_one_rule && handler.get("if").is_none())?;
        let before = text.get(..last.key_span.start)?;
        let gap = &before[before.trim_end().len()..];
        let colon = text.get(last.key_span.end..last.value.span.start)?;
        let end = last.value.span.end;
        Some((end..end, format!(",{gap}\"if\"{colon}{}", Value::from(rule.as_str()))))
    };
    let matcher = (hook.group.get("matcher")?.span.clone(), Value::from(tool).to_string());
    let edits = hook.group.get("hooks")?.items().iter().map(append).chain([Some(matcher)]);
    edits.collect::<Option<_>>().map(Fix::Text)
}
