//! `explain` must select each marked command as often as the client ran it.

use base64::prelude::{BASE64_STANDARD, Engine};
use regress::Regex;
use serde_json::Value;

use crate::replay::{compare, items, members, text};
use crate::support::{Sandbox, settings_file};

pub fn judge(sandbox: &Sandbox, case: &Value) -> Result<(), String> {
    for (scope, content) in members(&case["files"]) {
        sandbox.write(settings_file(scope), text(content));
    }
    for (scope, encoded) in members(&case["files_base64"]) {
        let content = BASE64_STANDARD.decode(text(encoded)).unwrap();
        sandbox.write(settings_file(scope), content);
    }

    let tool_input = case["tool"]["input"]
        .to_string()
        .replace("{project}", sandbox.project.to_str().unwrap())
        .replace("{home}", sandbox.home.to_str().unwrap());
    let mut args = vec!["explain", text(&case["event"])];
    if let Some(tool) = case["tool"]["name"].as_str() {
        args.extend(["--tool", tool, "--input", &tool_input]);
    }
    if let Some(value) = case["match_value"].as_str() {
        args.extend(["--value", value]);
    }

    let report = sandbox.json(&args);
    compare_marks(case, items(&report["hooks"]).iter().filter(|hook| hook["fires"] == true))
}

pub fn compare_marks<'a>(case: &Value, firing: impl Iterator<Item = &'a Value>) -> Result<(), String> {
    let firing: String = firing.map(|hook| hook["handler"].to_string()).collect();
    compare(&case["fires"], |mark| {
        let marked_command = Regex::new(&format!("echo {mark} +>>")).unwrap();
        marked_command.find_iter(&firing).count().into()
    })
}
