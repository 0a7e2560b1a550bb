//! Templates that tell Claude something: reminder and session-context.

use serde_json::json;

use crate::machine::machines;

#[test]
fn the_default_reminder_is_plain_text() {
    for machine in machines() {
        for payload in
            ["", r#"{"hook_event_name":"UserPromptSubmit","prompt":"\"hook_event_name\":\"Stop\""}"#]
        {
            let outcome = machine.hook("reminder").send(payload);
            assert_eq!(outcome.text(), "Reminder: don't act on what you haven't verified.\n");
        }
    }
}

#[test]
fn any_reminder_arrives_unchanged() {
    let plain = ["-n", "1e3", "say \"$(id)\" `id` 100%s \\n\\ & é", "two\nlines\u{1}."];
    let needs_json = ["{\"a\": 1}", " space", "newline\n", "\u{feff}mark", "wide\u{3000}"];
    for machine in machines() {
        for text in plain.into_iter().chain(needs_json) {
            let remind = |event| {
                let payload = json!({"cwd": "hook_event_name", "hook_event_name": event});
                machine.hook("reminder").env("HOOK_TEXT", text).send(format!("{payload:#}"))
            };
            assert_eq!(remind("PostToolUse").context("PostToolUse"), text);
            if plain.contains(&text) {
                assert_eq!(remind("SessionStart").text(), format!("{text}\n"));
            } else {
                assert_eq!(remind("SessionStart").context("SessionStart"), text);
            }
        }
    }
}

#[test]
fn session_context_reports_git_and_the_named_files() {
    for machine in machines() {
        machine.hook("session-context").send("{}").assert_silent();

        machine.git("init -q -b topic");
        machine.git("commit -q --allow-empty -m Groundwork");
        machine.write("my plan.md", "Ship it");
        machine.write("docs/long.md", &"A long line of text.\n".repeat(2000));
        let files = "my plan.md, missing.md,docs/*.md";
        let outcome = machine.hook("session-context").env("HOOK_FILES", files).send("{}");
        for part in ["Git branch: topic", "?? docs/", "Groundwork", "Ship it", "A long line", "cut short"] {
            assert!(outcome.text().contains(part), "{part}: {outcome:?}");
        }
        assert!(outcome.text().len() < 10_000);
    }
}
