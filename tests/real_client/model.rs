//! A stand-in Messages API on loopback that plays a script and keeps what it was sent.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// One scripted turn of the model.
#[derive(Clone)]
pub struct ToolCall {
    pub name: &'static str,
    pub input: Value,
}

/// Answers each request that offers tools with the next scripted call, else with "done".
pub struct Model {
    pub url: String,
    conversation: Arc<Mutex<Conversation>>,
}

struct Conversation {
    calls: VecDeque<ToolCall>,
    requests: Vec<Value>,
}

impl Model {
    /// It serves until the test binary exits.
    pub fn start(calls: &[ToolCall]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let calls = calls.iter().cloned().collect();
        let conversation = Arc::new(Mutex::new(Conversation { calls, requests: Vec::new() }));
        let shared = Arc::clone(&conversation);
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let conversation = Arc::clone(&shared);
                // The client may open a connection and leave it idle.
                thread::spawn(move || serve(&connection, &conversation));
            }
        });
        Self { url, conversation }
    }

    pub fn requests(&self) -> Vec<Value> {
        self.conversation.lock().unwrap().requests.clone()
    }
}

impl Conversation {
    fn answer(&mut self, request: Value) -> [Value; 6] {
        let offers_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let call = self.calls.pop_front_if(|_| offers_tools);
        let events = reply_events(call, &request["model"], self.requests.len());
        self.requests.push(request);
        events
    }
}

fn serve(mut connection: &TcpStream, conversation: &Mutex<Conversation>) -> io::Result<()> {
    let (path, body) = read_request(connection)?;
    if path != "/v1/messages" {
        return connection.write_all(b"HTTP/1.0 404 Not Found\r\ncontent-length: 0\r\n\r\n");
    }
    let events = conversation.lock().unwrap().answer(serde_json::from_slice(&body)?);
    let mut response = String::from("HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n");
    for event in events {
        response += &format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    }
    connection.write_all(response.as_bytes())
}

/// The path, without its query, and the body.
fn read_request(connection: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(connection);
    let mut lines = reader.by_ref().lines();
    let request_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let path = request_line.split([' ', '?']).nth(1).unwrap_or_default();
    let mut length = 0;
    for header in lines.map_while(Result::ok).take_while(|line| !line.is_empty()) {
        if let Some(value) = header.to_lowercase().strip_prefix("content-length:") {
            length = value.trim().parse().map_err(io::Error::other)?;
        }
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok((path.to_owned(), body))
}

fn reply_events(call: Option<ToolCall>, model: &Value, number: usize) -> [Value; 6] {
    let (block, delta, stop_reason) = match call {
        Some(ToolCall { name, input }) => (
            json!({"type": "tool_use", "id": format!("toolu_{number:024}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": "done"}), "end_turn")
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant",
        "model": model, "content": [], "usage": usage,
    });
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}
