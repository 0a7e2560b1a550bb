//! One occurrence of an event, and which hooks it fires.

use std::collections::HashMap;

use serde_json::Value;

use super::{Hook, View, Why};
use crate::{
    protocol::{
        Event,
        condition::{Condition, Fit},
        event::Subject,
        matcher::Matcher,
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

    fn matcher(&self, text: Option<&str>) -> Answer {
        let (event, value, shown) = (self.event, self.value, shorten(text.unwrap_or_default(), 60));
        let matcher = Matcher::new(event, text);
        let Ok(matches) = matcher.matches(event, value) else {
            return (
                false,
                format!(
                    "the regex `{shown}` backtracks without end on `{value}`, and was cut off; the client would stall on it"
                ),
            );
        };
        let other_name = |names: &[&str]| {
            tools::matched_as(value, event.guard)
                .find(|name| names.contains(name))
                .filter(|_| !names.contains(&value))
        };
        let why = match &matcher {
            Matcher::Everything if event.subject == Subject::None && !shown.is_empty() => {
                format!("{event} ignores matchers")
            }
            Matcher::Everything if shown.is_empty() => "it has no matcher".into(),
            Matcher::Everything => "the matcher `*` matches everything".into(),
            Matcher::Invalid(_) => format!("the matcher `{shown}` is not a valid regex"),
            Matcher::List(names) if matches => {
                match other_name(names).filter(|_| event.subject == Subject::Tool) {
                    Some(alias) => format!("the matcher names `{alias}`, which stands for {value}"),
                    None => format!("the matcher names {value}"),
                }
            }
            Matcher::List(_) => format!("the matcher `{shown}` is a list of exact names, without {value}"),
            Matcher::Regex(..) => {
                format!("the regex `{shown}` {} {value}", if matches { "matches" } else { "does not match" })
            }
        };
        (matches, why)
    }

    fn condition(&self, hook: &Hook, (matches, why): Answer) -> Answer {
        let Some(text) = hook.handler.condition().filter(|_| matches) else { return (matches, why) };
        let Some(rule) = Condition::parse(text).filter(|_| self.event.subject == Subject::Tool) else {
            return (false, format!("its `if`, `{text}`, never holds"));
        };
        let field = rule.tested_field().unwrap_or("input");
        match rule.fit(self.event, self.value, self.input, &hook.source.workspace.folders()) {
            Fit::Yes => (true, format!("{why}, and `{text}` fits")),
            Fit::Unsure => (
                true,
                format!(
                    "{why}, and the client cannot tell whether this command fits `{text}`, so it runs the hook"
                ),
            ),
            Fit::OtherTool => (false, format!("its `if`, `{text}`, is for {} only", rule.tool)),
            Fit::No if self.input.get(field).is_none() => {
                (false, format!("its `if`, `{text}`, tests `{field}`, which the input lacks"))
            }
            Fit::No => (false, format!("its `if`, `{text}`, does not fit this {field}")),
        }
    }

    /// Whether the hook's matcher and `if` let this through.
    pub fn selects(&self, hook: &Hook) -> Answer {
        self.condition(hook, self.matcher(hook.matcher()))
    }

    /// For each hook of the event, whether it fires and why.
    pub fn explain<'v>(&self, view: &'v View) -> Vec<(&'v Hook, Answer)> {
        let mut matchers: HashMap<Option<&str>, Answer> = HashMap::new();
        let mut answer = |hook: &'v Hook| {
            let meant = hook.event.or_else(|| Event::loose(&hook.event_name));
            (meant == Some(self.event)).then(|| match &hook.why {
                _ if !hook.is_live() => (false, hook.reason().unwrap_or_default()),
                why => match (
                    self.condition(
                        hook,
                        matchers
                            .entry(hook.matcher())
                            .or_insert_with(|| self.matcher(hook.matcher()))
                            .clone(),
                    ),
                    why,
                ) {
                    ((true, _), Some(Why::Conditional(when))) => {
                        (false, format!("it matches, but runs {when}"))
                    }
                    (answer, _) => answer,
                },
            })
        };
        let mut answers: Vec<Option<Answer>> = view.hooks.iter().map(&mut answer).collect();
        for (loser, winner) in
            view.losers(|index| answers[index].as_ref().is_some_and(|(fires, _)| *fires), |_, _| true)
        {
            answers[loser] = Some((
                false,
                format!(
                    "it matches, but an identical copy at {} runs instead",
                    view.hooks[winner].location()
                ),
            ));
        }
        view.hooks.iter().zip(answers).filter_map(|(hook, answer)| Some((hook, answer?))).collect()
    }
}
