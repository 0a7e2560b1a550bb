//! Reads the case files of one kind and gathers every disagreement.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{env, fs, thread};

use serde_json::Value;

use crate::support::Sandbox;

const THREADS: usize = 4;

/// Sets one case up in the sandbox, and says how hookman differs from the client.
pub type Judge = fn(&Sandbox, &Value) -> Result<(), String>;

pub fn all(kind: &str, judge: Judge) {
    let cases = read_cases(kind);
    assert!(!cases.is_empty(), "no {kind} case to replay");
    let disagreements: Vec<String> = thread::scope(|scope| {
        let workers: Vec<_> = cases
            .chunks(cases.len().div_ceil(THREADS))
            .map(|share| scope.spawn(move || disagreements(share, judge)))
            .collect();
        let finished = workers.into_iter().map(|worker| worker.join().unwrap());
        finished.flatten().collect()
    });
    assert!(
        disagreements.is_empty(),
        "{}\n{} of {} {kind} cases disagree with the client",
        disagreements.join("\n"),
        disagreements.len(),
        cases.len()
    );
}

fn disagreements(cases: &[Value], judge: Judge) -> Vec<String> {
    let replay = |case: &Value| {
        // A crash in one case must not hide the results of the others.
        let judged = panic::catch_unwind(AssertUnwindSafe(|| judge(&Sandbox::new(), case)));
        let judged = judged.unwrap_or_else(|_| Err("no report; see the panic above".into()));
        Some(format!("{}: {}", text(&case["name"]), judged.err()?))
    };
    cases.iter().filter_map(replay).collect()
}

fn read_cases(kind: &str) -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded/cases");
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(Result::unwrap)
        .filter(|file| file.file_name().to_string_lossy().starts_with(kind))
        .map(|file| file.path())
        .collect();
    files.sort();
    let prefix = env::var("HOOKMAN_CASE").unwrap_or_default();
    let mut cases = Vec::new();
    for file in files {
        for (index, line) in fs::read_to_string(&file).unwrap().lines().enumerate() {
            let case: Value = serde_json::from_str(line)
                .unwrap_or_else(|error| panic!("{}:{}: {error}", file.display(), index + 1));
            if text(&case["name"]).starts_with(&prefix) {
                cases.push(case);
            }
        }
    }
    cases
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().expect("an array")
}

/// The members of an object that a case may leave out.
pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Compares each member that was recorded with hookman's answer for the same key.
pub fn compare(recorded: &Value, answer: impl Fn(&str) -> Value) -> Result<(), String> {
    let wrong: Vec<_> = members(recorded)
        .map(|(key, client)| (key, client, answer(key)))
        .filter(|(_, client, hookman)| *client != hookman)
        .map(|(key, client, hookman)| format!("{key}: client {client}, hookman {hookman}"))
        .collect();
    if wrong.is_empty() { Ok(()) } else { Err(wrong.join("; ")) }
}
