//! Matchers, and names in them, that match nothing that the client sends.

use super::{Cause, DeadEnd, IF_EXAMPLE, Reach, intended, known_names, never};
use crate::{
    protocol::{Event, condition::Condition, event::Subject, matcher::Matcher, pattern::Pattern, tools},
    text::{listed_code, same_letters, shorten},
};

fn permission_rule(text: &str) -> Option<DeadEnd> {
    let written = Condition::parse(text).filter(|_| text.contains('('))?.tool;
    let tool = tools::in_any_case(written)?;
    let help = format!("use the matcher `{tool}`, and put the rule in the handler's `if`");
    let message = format!(
        "the matcher `{}` is a permission rule, but a matcher sees only the tool's name",
        shorten(text, 60)
    );
    Some(never(Cause::PermissionRule, message, help).corrected(Some(tool.into())))
}

fn dead_names(event: &Event, text: &str, names: &[&str]) -> Option<DeadEnd> {
    let known = known_names(event);
    let is_known = |name: &str| {
        known.contains(&name) || event.subject == Subject::Tool && tools::mcp_server(name).is_some()
    };
    let dead: Vec<&str> = names.iter().copied().filter(|name| !is_known(name)).collect();
    let all_dead = dead.len() == names.len();
    let replaced = |name: &str, right: &str| {
        names.iter().map(|&other| if other == name { right } else { other }).collect::<Vec<_>>().join("|")
    };
    let meant =
        |dead_end| Some(DeadEnd { reach: if all_dead { Reach::Never } else { Reach::Partly }, ..dead_end });
    if names.is_empty() {
        return Some(never(
            Cause::UnknownName,
            format!("the matcher `{text}` names nothing"),
            "leave it out to match everything",
        ));
    }
    if let Some(name) = dead.iter().find(|name| name.contains(' ')) {
        let in_right_case = |word| known.iter().copied().find(|known| known.eq_ignore_ascii_case(word));
        let words: Vec<&str> =
            name.split_whitespace().map(|word| in_right_case(word).unwrap_or(word)).collect();
        let right = replaced(name, &words.join("|"));
        let message = format!("the matcher takes `{name}` as one name, because spaces do not separate");
        let help = format!("separate the names with `|`: `{right}`");
        return meant(DeadEnd {
            correction: words.into_iter().all(is_known).then_some(right),
            ..never(Cause::Spaces, message, help)
        });
    }
    let name = *dead
        .iter()
        .find(|name| name.starts_with("mcp_") || intended(name, &known).is_some())
        .or(dead.first())?;
    let (cause, mut message) = match event.matched_field().filter(|_| event.subject != Subject::Tool) {
        Some(field) => (Cause::UnknownValue, format!("{event} never sends `{name}` as its `{field}`")),
        None => (Cause::UnknownName, format!("the matcher names `{name}`, and there is no such tool")),
    };
    if let Some((right, sure)) = intended(name, &known) {
        message += if sure { " (names are case-sensitive)" } else { "" };
        let correction = (sure || !is_known_rival(name, right)).then(|| replaced(name, right));
        return meant(DeadEnd { correction, ..never(cause, message, format!("write `{right}`")) });
    }
    if cause == Cause::UnknownValue {
        let dead_end = never(cause, message, format!("it sends {}", listed_code(known, "or")));
        return Some(DeadEnd { reach: if all_dead { Reach::Never } else { Reach::Surplus }, ..dead_end });
    }
    if name.starts_with("mcp_") {
        let help = format!(
            "a plain name must be exact; for all of a server's tools, write `{}__.*`",
            name.trim_end_matches('_')
        );
        return meant(never(cause, message, help));
    }
    let help = match all_dead {
        true => "name a tool such as `Bash`, `Edit` or `Write`; an MCP tool is `mcp__SERVER__TOOL`".into(),
        false => format!("{} can go; the other names still match", listed_code(&dead, "and")),
    };
    Some(DeadEnd {
        reach: if all_dead { Reach::Doubtful } else { Reach::Surplus },
        ..never(cause, message, help)
    })
}

/// Short names lie close together, so one changed letter in them proves nothing.
fn is_known_rival(written: &str, right: &str) -> bool {
    written.len() <= 4 && written.len() == right.len() && strsim::levenshtein(written, right) == 1
}

fn dead_regex(event: &Event, text: &str, matcher: &Matcher) -> Option<DeadEnd> {
    let shown = shorten(text, 60);
    let Ok(examples) = matcher.examples(event) else {
        let message = format!("the matcher `{shown}` is a regex that takes too long, and was cut off");
        return Some(
            never(Cause::RunawayRegex, message, "remove the nested repetition").reaching(Reach::Doubtful),
        );
    };
    let known = known_names(event);
    if examples.iter().any(|example| known.contains(&example.as_str())) {
        return None;
    }
    if let Some(dead_end) = permission_rule(text) {
        return Some(dead_end);
    }
    let hits =
        Pattern::new(text, "i").ok().and_then(|pattern| pattern.test_each(&known).ok()).unwrap_or_default();
    let other_case = known.iter().zip(hits).find(|(_, hit)| *hit).map(|(name, _)| name);
    let spelled = matcher.spelled();
    let (reach, help) = match other_case {
        Some(name) if spelled.iter().any(|text| same_letters(text.trim_end_matches("demo"), name)) => {
            (Reach::Never, format!("names are case-sensitive: write `{name}`"))
        }
        _ if !examples.is_empty() => return None,
        _ if event.subject != Subject::Tool => {
            (Reach::Never, format!("{event} sends {}", listed_code(known, "or")))
        }
        _ if text.split(['|', ',', ';', '/', '\\']).any(|part| known.contains(&part.trim())) => (
            Reach::Never,
            "in a regex only a bare `|` separates names: no spaces, commas, slashes or backslashes".into(),
        ),
        _ if text.starts_with("mcp_") => {
            (Reach::Doubtful, "in a regex, \"anything\" is `.*`, as in `mcp__.*__search`".into())
        }
        _ if spelled.iter().any(|text| tools::could_be_name(text)) => {
            (Reach::Doubtful, "check the tool's name".into())
        }
        _ => (
            Reach::Never,
            format!(
                "a matcher sees only the tool's name; to test its input, use the handler's `if`: {IF_EXAMPLE}"
            ),
        ),
    };
    let (cause, what) = if event.subject == Subject::Tool {
        (Cause::UnknownName, "tool")
    } else {
        (Cause::UnknownValue, "value")
    };
    let message = format!("the matcher `{shown}` is a regex that matches no {what}");
    Some(never(cause, message, help).reaching(reach))
}

fn invalid_regex(text: &str, error: &str) -> DeadEnd {
    let help = match text.contains("*.") {
        true => format!(
            "a matcher sees only the tool's name; to test a path, use the handler's `if`: {IF_EXAMPLE}"
        ),
        false => "write a JavaScript regular expression, or exact names such as `Edit|Write`".into(),
    };
    let message =
        format!("the matcher `{}` is not a valid regex ({})", shorten(text, 60), error.to_lowercase());
    never(Cause::InvalidRegex, message, help)
}

pub fn of_matcher(event: &Event, text: &str) -> Option<DeadEnd> {
    match &Matcher::new(event, Some(text)) {
        Matcher::Everything => None,
        Matcher::Invalid(error) => permission_rule(text).or_else(|| Some(invalid_regex(text, error))),
        _ if matches!(event.subject, Subject::Open(..)) => None,
        Matcher::List(names) => dead_names(event, text, names),
        regex => dead_regex(event, text, regex),
    }
}
