//! One occurrence of an event, and which hooks it fires.

use std::collections::HashMap;

use serde_json::Value;

use super::{Hook, Scope, View, Why};
use crate::{
    protocol::{
        Event,
        condition::{Condition, Fit},
        event::Subject,
        matcher::Matcher,
        reach::Cause,
        tools,
    },
    text::shorten,
};

pub struct Occurrence<'a> {
    pub event: &'static Event,
    /// What matchers are compared with.
    pub value: &'a str,
    pub input: &'a Value,
}

/// Yes or no, and why.
type Answer = (bool, String);

impl<'a> Occurrence<'a> {
    pub fn of_payload(event: &'static Event, payload: &'a Value) -> Self {
        let value = event.matched_field().and_then(|field| payload.get(field)?.as_str()).unwrap_or_default();
        Self { event, value, input: payload.get("tool_input").unwrap_or(&Value::Null) }
    }

    /// The other name of this tool by which a list names it.
    fn alias_among(&self, names: &[&str]) -> Option<&str> {
        let is_aliased = self.event.subject == Subject::Tool && !names.contains(&self.value);
        tools::matched_as(self.value, self.event.guard).find(|name| is_aliased && names.contains(name))
    }

    fn matcher(&self, text: Option<&str>) -> Answer {
        let (event, value, shown) =
            (self.event, shorten(self.value, 80), shorten(text.unwrap_or_default(), 60));
        let matcher = Matcher::new(event, text);
        let Ok(matches) = matcher.matches(event, self.value) else {
            return (
                false,
                format!(
                    "the regex `{shown}` took too long on {value} and was cut off; it may stall the client"
                ),
            );
        };
        let why = match &matcher {
            Matcher::Everything if event.subject == Subject::None && !shown.is_empty() => {
                format!("{event} ignores matchers")
            }
            Matcher::Everything if shown.is_empty() => "it has no matcher".into(),
            Matcher::Everything => "the matcher `*` matches everything".into(),
            Matcher::Invalid(_) => format!("the matcher `{shown}` is not a valid regex"),
            Matcher::List(names) if matches => match self.alias_among(names) {
                Some(alias) => format!("the matcher names `{alias}`, which stands for {value}"),
                None => format!("the matcher names {value}"),
            },
            Matcher::List(_) => format!("the matcher `{shown}` is a list of exact names, without {value}"),
            Matcher::Regex(..) => {
                format!("the regex `{shown}` {} {value}", if matches { "matches" } else { "does not match" })
            }
        };
        (matches, why)
    }

    fn condition(&self, hook: &Hook, (matches, why): Answer) -> Answer {
        let Some(text) = hook.handler.condition().filter(|_| matches) else { return (matches, why) };
        let shown = shorten(text, 80);
        let Some(rule) = Condition::parse(text).filter(|_| self.event.subject == Subject::Tool) else {
            return (false, format!("its `if`, `{shown}`, never holds"));
        };
        let field = rule.tested_field().unwrap_or("input");
        let miss = match rule.fit(self.event, self.value, self.input, &hook.source.workspace.folders()) {
            Fit::Yes => return (true, format!("{why}, and `{shown}` fits")),
            Fit::Unsure => {
                return (
                    true,
                    format!("{why}; the client cannot tell if `{shown}` fits, so it runs the hook"),
                );
            }
            Fit::OtherTool => format!("is for {} only", rule.tool),
            Fit::No if self.input.get(field).is_none() => {
                format!("tests `{field}`, which --input does not give")
            }
            Fit::No => format!("does not fit this {field}"),
        };
        (false, format!("its `if`, `{shown}`, {miss}"))
    }

    /// Whether the hook's matcher and `if` let this through.
    pub fn selects(&self, hook: &Hook) -> Answer {
        self.condition(hook, self.matcher(hook.matcher()))
    }

    /// Whether the hook is meant for this event, even under a misspelt name.
    fn concerns(&self, hook: &Hook) -> bool {
        let Some(meant) = hook.event.or_else(|| Event::loose(&hook.event_name)) else { return false };
        // The client turns the Stop hooks of an agent that runs as a subagent into SubagentStop hooks.
        meant == self.event
            || hook.scope() == Scope::Agent && (meant.name, self.event.name) == ("Stop", "SubagentStop")
    }

    /// The answer for a hook by itself, given that of its matcher.
    fn answer(&self, view: &View, hook: &Hook, of_matcher: impl FnOnce() -> Answer) -> Answer {
        let refusal = || (false, hook.reason().unwrap_or_default());
        if !hook.is_live() && !is_dead_by_estimate(hook) {
            return refusal();
        }
        match self.condition(hook, of_matcher()) {
            (false, _) if !hook.is_live() => refusal(),
            (true, _) if hook.source.owner.is_some() => {
                (false, format!("it matches, but {}", waits_for(view, hook)))
            }
            answer => answer,
        }
    }

    /// For each hook of the event, whether it fires and why.
    pub fn explain<'v>(&self, view: &'v View) -> Vec<(&'v Hook, Answer)> {
        let mut matchers: HashMap<Option<&str>, Answer> = HashMap::new();
        let mut answers: Vec<Option<Answer>> = Vec::with_capacity(view.hooks.len());
        for hook in &view.hooks {
            let text = hook.matcher();
            let of_matcher = || matchers.entry(text).or_insert_with(|| self.matcher(text)).clone();
            answers.push(self.concerns(hook).then(|| self.answer(view, hook, of_matcher)));
        }
        let fires = |index: usize| answers[index].as_ref().is_some_and(|(fires, _)| *fires);
        for (loser, winner) in view.losers(fires, |_, _| true) {
            let why = format!(
                "it matches, but an identical copy at {} runs instead",
                view.hooks[winner].location()
            );
            answers[loser] = Some((false, why));
        }
        view.hooks.iter().zip(answers).filter_map(|(hook, answer)| Some((hook, answer?))).collect()
    }
}

/// Its matcher or `if` fits nothing that hookman knows of, but the occurrence at hand has the last word.
fn is_dead_by_estimate(hook: &Hook) -> bool {
    matches!(hook.why, Some(Why::NeverFires(_)))
        && hook.dead_ends.iter().all(|dead_end| dead_end.cause != Cause::HandlerType)
}

/// When a hook of a skill or an agent runs.
fn waits_for(view: &View, hook: &Hook) -> String {
    match &hook.why {
        Some(Why::Conditional(when)) => format!("runs {when}"),
        Some(Why::Shadowed(winner, _)) => waits_for(view, &view.hooks[*winner]),
        _ => format!("runs only with its {}", hook.scope()),
    }
}
