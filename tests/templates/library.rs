//! What holds for every template.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;

use crate::machine::{entries, machines, repository};

fn scripts() -> Vec<PathBuf> {
    entries(&repository().join("templates")).into_iter().filter(|path| path.is_file()).collect()
}

#[test]
fn headers_are_complete_and_documented() {
    let manual = fs::read_to_string(repository().join("docs/templates.md")).unwrap();
    for script in scripts() {
        let text = fs::read_to_string(&script).unwrap();
        let name = script.file_stem().unwrap().to_str().unwrap();
        assert_eq!(script.metadata().unwrap().permissions().mode() & 0o100, 0o100, "{name}");
        assert!(text.lines().nth(1).unwrap().strip_prefix("# ").unwrap().chars().count() <= 45, "{name}");
        assert_eq!(text.contains("\n# events: "), name != "hook-lib", "{name}");
        assert_eq!(text.contains("\n# needs: hook-lib.sh\n"), text.contains("/hook-lib.sh\""), "{name}");
        assert!(manual.contains(&format!("`{name}")), "{name} is not in the manual");
        for parameter in text.lines().filter_map(|line| line.strip_prefix("# param: ")?.split(' ').next()) {
            assert!(text.contains(&format!("HOOK_{}", parameter.to_uppercase().replace('-', "_"))), "{name}");
            assert!(manual.contains(&format!("`{parameter}`")), "{parameter} is not in the manual");
        }
    }
}

#[test]
fn under_hookman_test_nobody_is_notified_and_nothing_is_left() {
    for machine in machines() {
        machine.fake(&machine.bin.join("notify-send"));
        machine.fake(&machine.bin.join("gofmt"));
        let file = machine.write("main.go", "");
        let mut payload =
            machine.tool_payload("PreToolUse", "Bash", json!({"command": "ls", "file_path": file}));
        payload["transcript_path"] = json!(file);

        let folder = machine.home.join("my hooks é");
        fs::create_dir(&folder).unwrap();
        for script in scripts() {
            fs::copy(&script, folder.join(script.file_name().unwrap())).unwrap();
        }
        for script in entries(&folder) {
            let is_gate = fs::read_to_string(&script).unwrap().contains("command (required)");
            let hook = machine.shell().arg(&script).env("HOOK_COMMAND", if is_gate { "true" } else { "" });
            let outcome = hook.env("HOOKMAN_TEST", "1").send(&payload);
            assert!(outcome.text().is_empty() || script.ends_with("reminder.sh"), "{script:?}: {outcome:?}");
        }
        assert_eq!(entries(&machine.project), [file]);
        assert_eq!(machine.calls(), [""; 0]);
    }
}
