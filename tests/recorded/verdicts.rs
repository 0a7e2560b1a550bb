//! `test` must say what the client did with this output and exit status.

use serde_json::Value;

use crate::replay::{compare, members, text};
use crate::support::{Sandbox, USER, canned_handler, wiring};

pub fn judge(sandbox: &Sandbox, case: &Value) -> Result<(), String> {
    let (stdout, stderr) = (text(&case["stdout"]), text(&case["stderr"]));
    let mut handler = canned_handler(sandbox, stdout, stderr, case["exit"].as_i64().unwrap());
    for (field, value) in members(&case["handler"]) {
        handler[field] = value.clone();
    }
    sandbox.write_json(USER, &wiring(text(&case["event"]), None, handler));

    let report = sandbox.json(&["test", "--trust"]);
    let verdict = &report["results"][0]["verdict"];
    if verdict.is_null() {
        return Err(format!("no verdict in {report}"));
    }
    let text_of = |key: &str| verdict[key].as_str().unwrap_or_default();
    compare(&case["verdict"], |key| match key {
        "context" => text_of(key).contains("CTX_MARK").into(),
        "error" => (!text_of(key).is_empty()).into(),
        _ => verdict[key].clone(),
    })
}
