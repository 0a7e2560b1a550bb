//! `check` or `test` must name the cause of a broken wiring, and stay quiet on a healthy one.

use regress::Regex;
use serde_json::Value;

use crate::replay::{items, members, text};
use crate::support::Sandbox;

pub fn judge(sandbox: &Sandbox, case: &Value) -> Result<(), String> {
    for (name, content) in members(&case["files"]) {
        sandbox.write(name, text(content));
    }
    for name in items(&case["executable"]) {
        sandbox.chmod(text(name), 0o755);
    }

    let tested = sandbox.json(&["test", "--trust"]);
    let results = items(&tested["results"]);
    let checked = sandbox.json(&["check"]);
    let alarms: Vec<String> = [&checked]
        .into_iter()
        .chain(results)
        .flat_map(|report| items(&report["findings"]))
        .filter(|finding| finding["severity"] != "note")
        .map(describe)
        .collect();

    if case["healthy"] == true { judge_healthy(results, &alarms) } else { judge_broken(case, &alarms) }
}

fn judge_healthy(results: &[Value], alarms: &[String]) -> Result<(), String> {
    if results.is_empty() || results.iter().any(|result| result["status"] != "pass") {
        return Err(format!("a healthy hook did not pass: {alarms:?}"));
    }
    match alarms.first() {
        Some(alarm) => Err(format!("false alarm: {alarm}")),
        None => Ok(()),
    }
}

fn judge_broken(case: &Value, alarms: &[String]) -> Result<(), String> {
    let mentions = text(&case["mentions"]);
    let cause = Regex::with_flags(mentions, "i").unwrap();
    if alarms.iter().any(|alarm| cause.find(alarm).is_some()) {
        return Ok(());
    }
    let effect = text(&case["client"]);
    Err(format!("no finding matches /{mentions}/ (the client {effect}); got {alarms:?}"))
}

fn describe(finding: &Value) -> String {
    let (rule, message) = (text(&finding["rule"]), text(&finding["message"]));
    let help = finding["help"].as_str().unwrap_or_default();
    format!("{rule}: {message} {help}")
}
