//! Payloads captured from the client. `payloads/` holds them as `EVENT.json` or `EVENT.VARIANT.json`.

use serde_json::{Value, json};

use super::{Event, event::Subject, tools};

const PAYLOADS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/payloads.rs"));
/// The project folder in the captured payloads.
pub const CAPTURED_PROJECT: &str = "/home/me/project";
pub const CAPTURED_HOME: &str = "/home/me";

fn captured(test: impl Fn(&str) -> bool) -> Option<Value> {
    let (_, text) = PAYLOADS.iter().find(|(file, _)| test(file.trim_end_matches(".json")))?;
    serde_json::from_str(text).ok()
}

/// A payload that was captured under exactly this name, such as `Stop.active`.
pub fn variant(event: &Event, variant: &str) -> Option<Value> {
    captured(|name| name.split_once('.') == Some((event.name, variant)))
}

/// The input of a tool for which no call was captured.
fn documented_input(tool: &str) -> Value {
    match tool {
        "WebFetch" => json!({"url": "https://example.com/", "prompt": "Summarise the page"}),
        "WebSearch" => json!({"query": "hello"}),
        "Monitor" | "PowerShell" => json!({"command": "echo hello", "description": "Say hello"}),
        "TodoWrite" => {
            json!({"todos": [{"content": "Write tests", "status": "pending", "activeForm": "Writing tests"}]})
        }
        "ExitPlanMode" => json!({"plan": "Write tests"}),
        _ => json!({}),
    }
}

/// The event's payload. `value` is what its matcher is compared with.
pub fn payload(event: &Event, value: Option<&str>) -> Value {
    let value = value.or(event.values().first().copied());
    let server = value.and_then(tools::mcp_server).filter(|_| event.subject == Subject::Tool);
    let captured_as = if server.is_some() { Some("mcp__demo__echo") } else { value };
    let mut payload = captured_as
        .and_then(|name| variant(event, name))
        .or_else(|| captured(|name| name == event.name))
        .or_else(|| captured(|name| name.split('.').next() == Some(event.name)))
        .unwrap_or_else(|| json!({ "hook_event_name": event.name }));
    let (Some(field), Some(value)) = (event.matched_field(), value) else { return payload };
    payload[field] =
        if field == "file_path" { format!("{CAPTURED_PROJECT}/{value}") } else { value.to_owned() }.into();
    if event.subject == Subject::Tool {
        let call = captured(|name| name.strip_prefix("PostToolUse.") == captured_as);
        payload["tool_input"] =
            call.as_ref().map_or_else(|| documented_input(value), |call| call["tool_input"].clone());
        if let Some(response) = payload.get_mut("tool_response") {
            *response = call.map_or_else(|| json!({}), |call| call["tool_response"].clone());
        }
        if let Some(server) = server {
            payload["mcp_server"] = json!({"name": server, "source": "dynamic"});
        }
    }
    payload
}
