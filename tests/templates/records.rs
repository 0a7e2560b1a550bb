//! Templates that keep files: audit-log, compact-save and capture.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::machine::{Machine, entries, machine_per_awk, machines};

/// The saved files, which must be private and unseen by git.
fn saved(machine: &Machine, folder: &str) -> Vec<PathBuf> {
    machine.git("init -q");
    assert_eq!(machine.git("status --porcelain .claude"), "");
    let folder = machine.project.join(".claude/hook-data").join(folder);
    let files = entries(&folder);
    for path in files.iter().chain([&folder]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    files
}

#[test]
fn audit_log_writes_one_short_line_for_each_call() {
    for machine in machines() {
        for (tool, input) in [
            ("Bash", json!({"command": "echo \"a\"\nls"})),
            ("Write", json!({"file_path": "/a", "content": "secret"})),
            ("Bash", json!({"command": "✓".repeat(5000)})),
        ] {
            machine.hook("audit-log").send(machine.tool_payload("PreToolUse", tool, input)).assert_silent();
        }
        let log = fs::read_to_string(&saved(&machine, "audit")[0]).unwrap();
        let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(lines.len(), 3);
        assert_eq!(lines[0]["command"], "echo \"a\"\nls");
        assert_eq!((&lines[1]["tool_name"], &lines[1]["file_path"]), (&json!("Write"), &json!("/a")));
        assert!(!log.contains("secret") && log.len() < 4000);
    }
}

#[test]
fn audit_log_is_bounded() {
    for machine in machine_per_awk("project") {
        let payload = machine.tool_payload("PreToolUse", "Bash", json!({"command": "a".repeat(1000)}));
        for _ in 0..4 {
            machine.hook("audit-log").env("HOOK_MAX_KB", "1").send(&payload).assert_silent();
        }
        let files = saved(&machine, "audit");
        assert_eq!(files.len(), 2);
        assert!(files.iter().all(|file| file.metadata().unwrap().len() < 2048));
    }
}

#[test]
fn compact_save_copies_the_transcript_and_drops_the_oldest() {
    for machine in machines() {
        let transcript = machine.write("my session.jsonl", "{\"said\":\"hello\"}\n");
        let save = |path| machine.hook("compact-save").send(json!({"transcript_path": path})).assert_silent();
        save(machine.project.join("missing"));
        save(transcript.clone());
        let copy = saved(&machine, "transcripts").remove(0);
        assert_eq!(fs::read(&copy).unwrap(), fs::read(&transcript).unwrap());

        for year in 1980..2000 {
            fs::copy(&copy, copy.with_file_name(year.to_string())).unwrap();
        }
        save(transcript);
        let files = saved(&machine, "transcripts");
        assert!(files.len() == 20 && files[0].ends_with("1982"), "{files:?}");
    }
}

#[test]
fn capture_saves_the_payload_as_it_came() {
    for machine in machines() {
        let payload = format!("{}\n", machine.tool_payload("PreToolUse", "../x", json!({"text": "a\\n é"})));
        machine.hook("capture").send(&payload).assert_silent();
        let file = saved(&machine, "payloads").remove(0);
        assert!(file.file_name().unwrap().to_str().unwrap().starts_with("PreToolUse-___x."));
        assert_eq!(fs::read_to_string(file).unwrap(), payload);
    }
}

#[test]
fn nothing_is_saved_through_a_link() {
    for machine in machines() {
        fs::create_dir(machine.project.join(".claude")).unwrap();
        symlink(&machine.home, machine.project.join(".claude/hook-data")).unwrap();
        assert_eq!(machine.hook("capture").send("{}").code, 1);
        assert!(entries(&machine.home).is_empty());
    }
}
