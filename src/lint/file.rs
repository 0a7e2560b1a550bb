//! The loader's faults, as findings.

use std::ops::Range;

use super::{Finding, Fix, Rule, Severity, misplaced, rules::*, site::set_text};
use crate::{
    json::{self, Member, Node, Problem},
    protocol::{
        Event,
        shape::{Misfit, Shape},
        wiring::{Fault, Flaw},
    },
    settings::{Scope, Source, Switch, View},
    text::{closest, count, did_you_mean, listed_code, same_letters},
};

const SHAPE: &str =
    r#"the shape is "hooks": {"EVENT": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}"#;

pub fn findings(source: &Source) -> impl Iterator<Item = Finding> {
    let misplaced = misplaced::keys(source);
    // To the client they are parked hooks, but the user meant them to run.
    let is_explained = |fault: &Fault, spans: &[Range<usize>]| {
        matches!(fault.flaw, Flaw::Stray) && spans.iter().any(|span| span.contains(&fault.span.start))
    };
    let (spans, explained): (Vec<_>, Vec<_>) = misplaced.into_iter().unzip();
    let faults = source.faults.iter().filter(move |fault| !is_explained(fault, &spans));
    faults.filter_map(|fault| finding(source, fault)).chain(explained)
}

fn effect(source: &Source, fault: &Fault) -> String {
    let has_guard = source
        .document
        .get("hooks")
        .into_iter()
        .flat_map(Node::members)
        .any(|event| Event::exact(&event.key).is_some_and(|event| event.guard));
    match (&fault.flaw, source.scope) {
        (Flaw::Syntax(Problem::TooDeep), _) => "hookman cannot tell what Claude Code makes of this file",
        (Flaw::RepeatedKey(_), _) => "Claude Code silently drops this earlier copy",
        (Flaw::Setting(_) | Flaw::Stray, _) if !fault.voids => "Claude Code drops this, and loads the rest",
        (Flaw::HooksNotAMap, _) if !fault.voids => "Claude Code runs none of these hooks",
        _ if !fault.voids => "Claude Code drops this entry, so it never runs",
        (_, Scope::Managed) => "Claude Code refuses to start",
        (_, Scope::Plugin) => "Claude Code does not load this plugin's hooks",
        _ if has_guard => "Claude Code ignores this whole file, so your guard is off",
        _ => "Claude Code ignores this whole file",
    }
    .into()
}

pub fn finding(source: &Source, fault: &Fault) -> Option<Finding> {
    let at = |rule: &'static Rule| {
        rule.at(source.excerpt(&fault.span), &fault.message).effect(effect(source, fault))
    };
    Some(match &fault.flaw {
        Flaw::Replaced => return None,
        Flaw::Unreadable => {
            let finding = at(UNREADABLE_FILE).help("put a readable JSON file of at most 2 MiB there");
            Finding { message: fault.message.replacen("it", &source.shown(), 1), ..finding }
        }
        Flaw::Syntax(problem) => syntax(
            Finding { message: format!("the file has {}", fault.message), ..at(INVALID_JSON) },
            source,
            *problem,
        ),
        Flaw::NotAnObject | Flaw::HooksNotAMap | Flaw::Group | Flaw::Handler(None) => {
            at(BAD_STRUCTURE).help(SHAPE)
        }
        Flaw::Setting(misfit) => at(SETTING_TYPE).help(format!(
            "make `{}` {}, or remove it",
            misfit.path,
            misfit.expected.describe()
        )),
        Flaw::Stray => at(PARKED_HOOKS).help(
            "delete them, or move them back and use `hookman disable`, which keeps hooks outside this file",
        ),
        Flaw::EventOutside(member) => {
            let fix = Event::exact(&member.key)
                .filter(|_| member.value.is_array())
                .map(|event| Fix::MoveGroups(vec![event.name.into()], event.name));
            at(EVENT_OUTSIDE_HOOKS).help(r#"move it into "hooks": { … }"#).fix(fix)
        }
        Flaw::UnknownEvent(member) => unknown_event(at(UNKNOWN_EVENT), source, member, fault.voids)?,
        Flaw::NotAnArray(path) => {
            let fix = is_object_at(source, path).then(|| Fix::WrapInArray(in_hooks(path)));
            at(MISSING_WRAPPER).help("wrap it in an array: [ … ]").fix(fix)
        }
        Flaw::BareHandler(path) => {
            let fix = is_object_at(source, path).then(|| Fix::WrapHandler(in_hooks(path)));
            at(MISSING_WRAPPER)
                .help(r#"wrap it: {"hooks": [ … ]}, with any `matcher` beside `hooks`"#)
                .fix(fix)
        }
        Flaw::Handler(Some(misfit)) => {
            let help = match (&misfit.found, misfit.path.as_str()) {
                (None, "type") => r#"add "type": "command""#.into(),
                (None, field) => format!("add `{field}`, as {}", misfit.expected.describe()),
                (Some(_), field) => format!("make `{field}` {}", misfit.expected.describe()),
            };
            at(BAD_FIELD).help(help).fix(retyped(misfit))
        }
        Flaw::RepeatedKey(member) => {
            let loses_hooks =
                !member.value.is_vacant() && (&*member.key == "hooks" || Event::exact(&member.key).is_some());
            at(REPEATED_KEY)
                .severity(if loses_hooks { Severity::Error } else { Severity::Warning })
                .help("merge the two into one")
        }
    })
}

fn syntax(finding: Finding, source: &Source, problem: Problem) -> Finding {
    let deletions = || {
        Fix::Text(
            json::removals(source.document.text(), problem)
                .into_iter()
                .map(|span| (span, String::new()))
                .collect(),
        )
    };
    match problem {
        Problem::Comment => {
            finding.help("delete it: settings are strict JSON, without comments").fix(deletions())
        }
        Problem::TrailingComma => finding.help("delete the comma").fix(deletions()),
        Problem::Encoding => finding.help("save the file as UTF-8, without a byte order mark"),
        Problem::TooDeep => finding.help("flatten that value"),
        Problem::Other if source.document.text().contains("\n<<<<<<< ") => {
            finding.help("resolve the merge conflict, and delete git's markers")
        }
        Problem::Other => finding.help("correct the JSON at this place"),
    }
}

fn unknown_event(finding: Finding, source: &Source, member: &Member, voids: bool) -> Option<Finding> {
    let name = &*member.key;
    if name == "hooks" {
        let inner = member
            .value
            .members()
            .find_map(|inner| Event::exact(&inner.key).filter(|_| inner.value.is_array()));
        let fix = inner.map(|event| {
            Fix::MoveGroups(vec!["hooks".into(), "hooks".into(), event.name.into()], event.name)
        });
        return Some(
            Finding { rule: BAD_STRUCTURE, message: "`hooks` stands inside `hooks`".into(), ..finding }
                .help(SHAPE)
                .fix(fix),
        );
    }
    let Some(event) = closest(name, Event::names()).and_then(Event::exact) else {
        let holds_hooks = member.value.items().iter().any(Node::is_object);
        // A newer client may know it.
        let severity = if voids { Severity::Error } else { Severity::Warning };
        let otherwise = match Event::names_where(|event| {
            name.get(..7).is_some_and(|start| event.name.starts_with(start))
        }) {
            alike if alike.is_empty() => "`hookman list --events` names the events".into(),
            alike => format!("did you mean {}?", listed_code(alike, "or")),
        };
        let help = did_you_mean(name, Event::names(), &otherwise);
        return (voids || holds_hooks).then(|| finding.severity(severity).help(help));
    };
    let taken = source.document.get("hooks").is_some_and(|hooks| {
        hooks.members().any(|other| {
            other.key_span != member.key_span
                && closest(&other.key, [event.name]).is_some()
                && (Event::exact(&other.key).is_none_or(|other| other == event))
        })
    });
    let fix = match taken {
        true => {
            member.value.is_array().then(|| Fix::MoveGroups(vec!["hooks".into(), name.into()], event.name))
        }
        false => Some(Fix::Text(vec![(member.key_span.clone(), format!("\"{event}\""))])),
    };
    // A leading underscore is how people switch an event off.
    let meant_to_run = name.starts_with(char::is_alphabetic);
    let finding = finding.help(format!("write `{event}`; event names are case-sensitive"));
    Some(if meant_to_run || voids {
        finding.fix(fix.filter(|_| meant_to_run))
    } else {
        finding.severity(Severity::Note).help("to switch hooks off, `hookman disable` is safer")
    })
}

fn is_object_at(source: &Source, path: &[String]) -> bool {
    let found = source.document.get("hooks").and_then(|hooks| {
        path.iter().try_fold(hooks, |node, token| {
            node.get(token).or_else(|| node.items().get(token.parse::<usize>().ok()?))
        })
    });
    found.is_some_and(Node::is_object)
}

fn in_hooks(path: &[String]) -> Vec<String> {
    [&["hooks".to_owned()], path].concat()
}

/// The value without its quotes, or in the right case, if that makes it fit.
fn retyped(misfit: &Misfit) -> Option<Fix> {
    let found = misfit.found.as_ref()?;
    let text = found.as_str()?;
    let unquoted = || Fix::Text(vec![(found.span.clone(), text.to_owned())]);
    match misfit.expected {
        Shape::Number(_, fits) => (json::is_strict(text) && text.parse().is_ok_and(fits)).then(unquoted),
        Shape::Bool => matches!(text, "true" | "false").then(unquoted),
        Shape::OneOf(values) => {
            values.iter().find(|value| same_letters(value, text)).map(|value| set_text(found, value))
        }
        _ => None,
    }
}

pub fn switched_off(view: &View, switch: &Switch) -> Option<Finding> {
    let stopped =
        view.hooks.iter().filter(|hook| hook.parked_in.is_none() && switch.stops(&hook.source)).count();
    let finding =
        HOOKS_DISABLED.at(switch.source.excerpt(&switch.span), format!("`{}` turns hooks off", switch.key));
    let help = if switch.source.scope == Scope::Managed {
        "ask whoever manages this machine"
    } else {
        "remove it, and use `hookman disable` for single hooks"
    };
    let effect = if stopped == 0 {
        "Claude Code will run no hook that you add".into()
    } else {
        format!("Claude Code does not run {}", count(stopped, "hook"))
    };
    (stopped > 0 || switch.source.scope != Scope::Managed).then(|| finding.effect(effect).help(help))
}
