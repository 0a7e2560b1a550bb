//! Secrets stay off the screen, and ordinary text stays on it.

use std::fs;

use hookman::text::secrets::{hide, spans};
use serde_json::{Value, json};

use crate::common::*;
use crate::support::{PROJECT, Sandbox, assert_contains, assert_lacks};

/// Every secret here holds this.
const MARK: &str = "hunter";

fn settings() -> Value {
    let http = json!({"type": "http", "url": "https://me:hunter1@example.com/a?token=hunter2", "headers": {"X-Team": "hunter three"}});
    let mut stop = group(&["API_TOKEN=hunter4 date", "echo -H 'Authorization: Bearer hunter5'"]);
    stop["hooks"].as_array_mut().unwrap().push(http);
    json!({"hooks": {"Stop": [stop]}, "env": {"PLAIN": "hunter six"}})
}

fn masked(text: &str) -> String {
    hide(text, 0..text.len(), &spans(text))
}

#[test]
fn no_command_shows_them_in_a_spread_or_a_one_line_file() {
    for text in [format!("{:#}", settings()), settings().to_string()] {
        let sandbox = project_with(&text);
        let commands: [&[&str]; 14] = [
            &["list"],
            &["explain", "Stop"],
            &["check"],
            &["diff", "--git"],
            &["diff", "--git", "--json"],
            &["check", "--json"],
            &["disable", "example.com"],
            &["diff"],
            &["list"],
            &["enable", "example.com", "--json"],
            &["edit", "date", "--timeout", "3"],
            &["move", "example.com", "--to", "user"],
            &["remove", "echo"],
            &["revert"],
        ];
        for args in commands {
            assert_ne!(sandbox.run(args).never_says(MARK).status, Some(2), "{args:?}");
        }
        sandbox.ok(&["diff", "--git", "--show-secrets"]).says("hunter six").says("hunter4");
    }
}

#[test]
fn only_the_handler_of_json_is_verbatim() {
    let sandbox = project_with(settings().to_string());
    let mut listing = sandbox.json(&["list"]);
    assert_eq!(listing["hooks"][2]["handler"], settings()["hooks"]["Stop"][0]["hooks"][2]);
    listing["hooks"].as_array_mut().unwrap().iter_mut().for_each(|hook| hook["handler"] = Value::Null);
    assert_lacks(&listing.to_string(), MARK);
}

#[test]
fn the_log_and_conflicts_mask_them() {
    let sandbox = Sandbox::new();
    let handler = settings()["hooks"]["Stop"][0]["hooks"][2].to_string();
    sandbox.ok(&["add", "Stop", "--handler", &handler, "--force"]).never_says(MARK);
    sandbox.write(PROJECT, sandbox.read(PROJECT).replace("three", "seven").replace("hunter2", "hunter8"));
    for args in [&["log"][..], &["log", "--json"], &["diff"], &["diff", "1"]] {
        sandbox.ok(args).never_says(MARK);
    }
    for args in [&["revert"][..], &["revert", "1"], &["revert", "1", "--json"]] {
        sandbox.refused(args).never_says(MARK);
    }
    sandbox.ok(&["log", "--show-secrets"]).says("hunter three");
}

#[test]
fn excerpts_of_a_broken_file_mask_them() {
    let broken = [
        r#"{"env": {"A": "hunter",}}"#,
        r#"{"env": {"A": "hunter" "B": "hunter"}}"#,
        r#"{"env": {"A" "hunter"}}"#,
        r#"{"env": {"A": hunter two}}"#,
        r#"{"env": {"A": “hunter”}}"#,
        r#"{"env" {"A": "hunter"}}"#,
        r#"{env: {A: 'hunter'}}"#,
        "// don't\n{\"env\": {\"A\": \"hunter\n}}",
        "{ /* it's */ \"env\": {\"A\": \"hunter\"}}",
    ];
    for text in broken {
        let sandbox = project_with(text);
        sandbox.run(&["check"]).exits(1).never_says(MARK);
        sandbox.refused(REMINDER).never_says(MARK);
    }
}

#[test]
fn writing_a_token_to_the_shared_file_needs_force() {
    let (sandbox, command) = (Sandbox::new(), "API_TOKEN=hunter2x9y8z7 date");
    sandbox.refused(&["add", "Stop", "--command", command]).says("--force").never_says(MARK);
    sandbox.ok(&["add", "Stop", "--command", command, "--scope", "local"]);
    sandbox.refused(&["move", "date", "--to", "project"]).says("--force");
    sandbox.ok(&["disable", "date"]);
    sandbox.refused(&["move", "date", "--to", "project"]).says("--force");
    add(&sandbox, "pwd");
    sandbox.refused(&["edit", "pwd", "--command", command]).says("--force");
    sandbox.ok(&["edit", "pwd", "--command", command, "--force"]);
    assert_contains(&sandbox.read(PROJECT), command);
}

#[test]
fn tokens_are_found_in_their_usual_places() {
    let cases = [
        ("x --token abcdef y", "x --token *** y"),
        ("x --api-key=abcdef y", "x --api-key=*** y"),
        ("DB_PASSWORD=\"two words\" x", "DB_PASSWORD=\"***\" x"),
        (r#""DB_PASS=\"two words\" x""#, r#""DB_PASS=\"***\" x""#),
        ("curl -u me:abcdef x", "curl -u me:*** x"),
        ("-H \"Authorization: Basic abcdef\"", "-H \"Authorization: Basic ***\""),
        ("-H 'Authorization: abcdef'", "-H 'Authorization: ***'"),
        ("-H 'X-Api-Key: abcdef'", "-H 'X-Api-Key: ***'"),
        ("https://x.test/?key=abcdef&a=b", "https://x.test/?key=***&a=b"),
        ("https://hooks.slack.com/services/T0/B0/abc x", "https://hooks.slack.com/services/*** x"),
        ("x -token  abcdef y", "x -token  *** y"),
        ("curl --user=me:abcdef x", "curl --user=me:*** x"),
        ("mysql -u me -pabcdef db", "mysql -u me -p*** db"),
        ("sshpass -p abcdef ssh -p 2222 x", "sshpass -p *** ssh -p 2222 x"),
        ("TOKEN_GITHUB=abcdef12 DB_PWD=abcdef x", "TOKEN_GITHUB=*** DB_PWD=*** x"),
        ("x ${TOKEN:-abcdef12}", "x ${TOKEN:-***}"),
        ("api_key = 'abcdef12'", "api_key = '***'"),
        (r#"{"password": "abcdef"}"#, r#"{"password": "***"}"#),
        ("-H 'Cookie: a=bcde; f=ghij' x", "-H 'Cookie: ***' x"),
        ("psql postgres://me:abc,d;ef@host/db", "psql postgres://me:***@host/db"),
        ("https://x.test/Zq3vK8mWp1Lx7RtB/done?to=me", "https://x.test/***/done?to=me"),
        ("https://x.test/ping/1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "https://x.test/ping/***"),
        ("https://x.test/?token=abcdef&code=9f86d081884c7d65", "https://x.test/?token=***&code=***"),
        ("notify 9f86d081884c7d659a2feaa0c55ad015 done", "notify *** done"),
        ("BOT=1234:AAHq3vK8mWp1_Lx7Rt-B9cYd2Ze x", "BOT=1234:*** x"),
        ("x 'q3vK8mWp1/Lx7Rt+B9cYd2Ze'", "x '***'"),
        ("x --password='abc(def' y", "x --password='***' y"),
        ("API_KEY=/q3vK8mWp1Lx7Rt+B9cYd2Ze/q3vK8mWp1Lx7Rt x", "API_KEY=*** x"),
        (&format!("TOKEN={0} SECRET='{0} {0}' x", "a".repeat(900)), "TOKEN=*** SECRET='***' x"),
        ("x ghp_0123456789abcdefghij", "x ***"),
        ("[\"--token\",\n \"abcdef\"]", "[\"--token\",\n \"***\"]"),
        (
            r#""{\"headers\": {\n \"A\": \"b \\\" c\"}, \"d\": \"e\"}""#,
            r#""{\"headers\": {\n \"A\": \"***\"}, \"d\": \"e\"}""#,
        ),
    ];
    for (text, wanted) in cases {
        assert_eq!(masked(text), wanted);
    }
}

#[test]
fn ordinary_text_and_the_templates_are_left_alone() {
    let ordinary = [
        "Reminder: don't act on what you haven't verified.",
        "Bearer tokens must not be logged. The key: never share a password.",
        "Authorization: always check first",
        "mkdir -p build && find . -print; mysql -p database; MAX_TOKENS=4096 x",
        "/tmp/9f86d081884c7d659a2feaa0c55ad015/x 9f86d081884c7d659a2feaa0c55ad015.log",
        "https://raw.githubusercontent.com/a/b/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b/hook.sh",
        "image@sha256:9f86d081884c7d659a2feaa0c55ad015 --model claude-sonnet-4-5-20250929",
        r#"{"tool_use_id": "toolu_01Zq3vK8mWp1Lx7RtB9cYd2Z"} convertUtf8ToBase64String(x)"#,
        "mcp__1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed__search http://localhost:8080/hooks/PostToolUseFailure",
        "write it as KEY=VALUE; monkey=business bypass=always",
        "TOKEN=$TOKEN x --key-file ~/.ssh/id --token \"$(cat f)\"",
        r#"{"allowedEnvVars": ["TOKEN"], "command": "env A=b x", "key": "value"}"#,
    ];
    let templates =
        ["templates", "templates/scaffold"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let code = templates.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    for text in ordinary.into_iter().map(str::to_owned).chain(code) {
        let found: Vec<&str> = spans(&text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(found, [""; 0], "in {}", text.lines().take(2).collect::<String>());
    }
}

#[test]
fn test_reports_and_junit_files_mask_what_a_hook_prints() {
    let stop = group(&["echo \"is $LONG, $SHORT\" >&2; exit 1"]);
    let sandbox = project_with(
        json!({"env": {"SHORT": "hunter", "LONG": "hunter gatherer"}, "hooks": {"Stop": [stop]}}).to_string(),
    );
    sandbox.run(&["test", "--trust", "--junit", "report.xml"]).exits(1).says("is ***, ***").never_says(MARK);
    sandbox.run(&["test", "--trust", "--json"]).exits(1).never_says(MARK);
    assert_lacks(&sandbox.read("report.xml"), MARK);
}

#[test]
fn a_random_webhook_path_is_masked_and_kept_out_of_the_shared_file() {
    let sandbox = Sandbox::new();
    let add = ["add", "Stop", "--url", "https://chat.test/webhook/hunter3vK8mWp1Lx7RtB"];
    sandbox.refused(&add).says("--force").never_says(MARK);
    sandbox.ok(&[&add[..], &["-g"]].concat()).never_says(MARK);
    for command in ["list", "log", "diff", "revert"] {
        sandbox.ok(&[command]).never_says(MARK);
    }
}

#[test]
fn a_summary_that_cuts_a_command_short_leaves_no_password() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["add", "Stop", "--command", "echo", "-g"]);
    // The cut falls before, within and behind the password.
    for padding in 30..45 {
        let command = format!("echo {} https://me:{MARK}@x.test/a/long/path", "x".repeat(padding));
        sandbox.ok(&["edit", "echo", "--command", &command]);
        sandbox.ok(&["diff"]).says("command changed").never_says(":h");
    }
}
