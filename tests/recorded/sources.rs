//! In a tree of settings, plugins and skills, `explain` must select what the client ran.

use serde_json::Value;

use crate::loading::compare_marks;
use crate::replay::{items, members, text};
use crate::support::{Outcome, Sandbox};

pub fn judge(sandbox: &Sandbox, case: &Value) -> Result<(), String> {
    let rooted = |value| text(value).replace("{root}", sandbox.root.to_str().unwrap());
    for (name, content) in members(&case["files"]) {
        sandbox.write(name, rooted(content));
    }
    let folder = sandbox.path(case["folder"].as_str().unwrap_or("."));
    std::fs::create_dir_all(&folder).unwrap();

    let mut explain = sandbox.hookman(&["explain", text(&case["event"]), "--value", "s", "--here", "--json"]);
    explain.current_dir(folder).envs(members(&case["env"]).map(|(name, value)| (name, rooted(value))));
    let report = Outcome::of(&mut explain).exits(0).json();
    // `invoked` says that the client was made to run the case's skill or agent.
    let runs =
        |hook: &&Value| hook["fires"] == true || case["invoked"] == true && hook["state"] == "conditional";
    compare_marks(case, items(&report["hooks"]).iter().filter(runs))
}
