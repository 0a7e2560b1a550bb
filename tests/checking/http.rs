//! http hooks, against a server of the test's own on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::{Value, json};

use crate::{
    project::*,
    support::{Sandbox, assert_contains, wiring},
};

struct Request {
    head: String,
    body: String,
}

fn read_request(stream: &TcpStream) -> Request {
    let (mut reader, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let length =
        head.lines().find_map(|line| line.strip_prefix("content-length: ")).map_or(0, |n| n.parse().unwrap());
    reader.take(length).read_to_string(&mut body).unwrap();
    Request { head, body }
}

/// Gives every request this status and body, or no answer. Returns the URL and the requests.
fn serve(answer: Option<(u16, &'static str)>) -> (String, Receiver<Request>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let mut kept_open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let _ = sender.send(read_request(&stream));
            if let Some((status, body)) = answer {
                let length = body.len();
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nlocation: /moved\r\ncontent-length: {length}\r\n\r\n{body}"
                );
            }
            kept_open.push(stream);
        }
    });
    (url, requests)
}

fn calling(url: &str, mut fields: Value) -> Sandbox {
    (fields["type"], fields["url"]) = ("http".into(), url.into());
    project(wiring("PreToolUse", Some("Read"), fields)).create()
}

#[test]
fn the_request_is_a_post_of_the_payload_with_only_allowed_variables() {
    let (url, requests) = serve(Some((200, "")));
    let headers = json!({"X-A": "$ALLOWED ${ALLOWED} [$OTHER] ${ALLOWED:-d}"});
    let mut sandbox = calling(&url, json!({"headers": headers, "allowedEnvVars": ["ALLOWED"]}));
    sandbox.set_env("ALLOWED", "a");
    sandbox.set_env("OTHER", "b");
    sandbox.run(&["test"]).exits(1);
    assert!(requests.try_recv().is_err());
    sandbox.ok(&["test", "--trust"]);
    let Request { head, body } = requests.try_recv().unwrap();
    for line in ["POST /hook HTTP", "content-type: application/json", "x-a: a a [] ${ALLOWED:-d}\r"] {
        assert_contains(&head, line);
    }
    let payload: Value = serde_json::from_str(&body).unwrap();
    assert_eq!((payload.to_string(), &payload["tool_name"]), (body, &json!("Read")));
}

#[test]
fn each_reply_gets_the_clients_verdict() {
    let replies = [
        (200, " \n", "pass", false),
        (201, DENY, "pass", true),
        (200, "fine", "fail", false),
        (200, "[]", "fail", false),
        (200, "{\"decision\":", "fail", false),
        (302, DENY, "fail", false),
        (307, DENY, "fail", false),
        (403, DENY, "fail", false),
        (500, "", "fail", false),
    ];
    assert_each(replies, |(code, body, status, blocked)| {
        let (url, requests) = serve(Some((code, body)));
        let result = results(&calling(&url, json!({})), &[]).remove(0);
        let is_right = result["status"] == status && result["verdict"]["blocked"] == blocked;
        (!is_right || requests.try_iter().count() != 1).then(|| format!("{code} {body}: {result}"))
    });
}

#[test]
fn a_failure_blocks_only_with_on_failure() {
    let (url, _requests) = serve(Some((500, "")));
    assert_eq!(results(&calling(&url, json!({"onFailure": "block"})), &[])[0]["verdict"]["blocked"], true);
}

#[test]
fn a_silent_server_times_out() {
    let (url, _requests) = serve(None);
    calling(&url, json!({"timeout": 0.2})).run(&["test", "--trust"]).exits(1).says("timed out").says("curl");
}

#[test]
fn another_machine_needs_the_network_flag() {
    for url in ["https://hooks.invalid/", "http://localhost.invalid/", "http://localhost@hooks.invalid/"] {
        let sandbox = calling(url, json!({}));
        sandbox.ok(&["test", "--trust", "--dry-run"]).says("add --network");
        sandbox.ok(&["test", "--trust", "--dry-run", "--network"]).says("would run");
    }
}
