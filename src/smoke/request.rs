//! Calls an http hook the way the client does.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::fire::{Fired, variable};
use crate::{
    json::{Member, Node},
    protocol::{
        Handler,
        output::{strict_object, trim},
        verdict::{Ending, Outcome},
    },
    sys::{
        capture::Capture,
        http::{self, Reply},
    },
};

/// The name in `NAME…` or `{NAME}…`, and what follows it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('{');
    let rest = inside.unwrap_or(text);
    let (name, after) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()));
    let after = if inside.is_some() { after.strip_prefix('}')? } else { after };
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some((name, after))
}

/// Replaces each `$NAME` and `${NAME}`. A variable with no value becomes nothing.
fn interpolate(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| match split_name(piece) {
        Some((name, after)) => done + &value_of(name).unwrap_or_default() + after,
        None => done + "$" + piece,
    })
}

fn headers(handler: &Handler, env: &[(String, String)]) -> Vec<(String, String)> {
    let allowed = handler.0.get("allowedEnvVars").map_or(&[][..], Node::items);
    let value_of = |name: &str| {
        allowed.iter().find(|item| item.as_str() == Some(name) && name != "CLAUDE_PROJECT_DIR")?;
        variable(env, name)
    };
    let header = |header: &Member| {
        (header.key.to_string(), interpolate(header.value.as_str().unwrap_or_default(), value_of))
    };
    handler.0.get("headers").into_iter().flat_map(Node::members).map(header).collect()
}

pub fn post(handler: &Handler, env: &[(String, String)], payload: &Value, timeout: Duration) -> Fired {
    let start = Instant::now();
    let reply =
        http::post(handler.summary().trim().into(), headers(handler, env), payload.to_string(), timeout);
    let ending = match reply {
        Reply::Answered { status: 200..300, body } => return answered(body, start.elapsed()),
        Reply::Answered { status: status @ 300..400, .. } => {
            Ending::Failed(format!("the server answered HTTP {status}, and redirects are not followed"))
        }
        Reply::Answered { status, .. } => Ending::Failed(format!("the server answered HTTP {status}")),
        Reply::TimedOut => Ending::TimedOut,
        Reply::Failed(why) => Ending::Failed(format!("the request failed: {why}")),
    };
    Fired::silent(ending, start.elapsed())
}

fn answered(body: Capture, duration: Duration) -> Fired {
    let mut fired = Fired::new(Ending::Exited(0), duration, body, Capture::default());
    let body = trim(&fired.outcome.stdout);
    if !body.is_empty() && strict_object(body).is_none() {
        fired.outcome = Outcome::failed("the reply is neither empty nor a JSON object".into());
    }
    fired
}
