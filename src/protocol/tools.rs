//! The client's tools.

use super::shape::{Field, Shape::*, optional, required};

/// Ordered so that the first to fit a matcher makes a good sample.
pub const NAMES: &[&str] = &[
    "Bash",
    "Write",
    "Edit",
    "Read",
    "NotebookEdit",
    "Glob",
    "Grep",
    "Agent",
    "Skill",
    "WebFetch",
    "WebSearch",
    "TaskCreate",
    "TaskUpdate",
    "EnterWorktree",
    "ExitWorktree",
    "Artifact",
    "AskUserQuestion",
    "CronCreate",
    "CronDelete",
    "CronList",
    "EndConversation",
    "EnterPlanMode",
    "ExitPlanMode",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "Monitor",
    "PowerShell",
    "PushNotification",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "SendUserFile",
    "ShareOnboardingGuide",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "Workflow",
];

/// Former names, which still match.
const ALIASES: &[(&str, &str)] =
    &[("Task", "Agent"), ("KillShell", "TaskStop"), ("KillBash", "TaskStop"), ("ListPeers", "ListAgents")];

pub fn canonical(name: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, tool)| tool)
}

/// The tool that has this name in some letter case.
pub fn in_any_case(name: &str) -> Option<&'static str> {
    NAMES.iter().copied().find(|tool| tool.eq_ignore_ascii_case(name))
}

/// Every name, former ones included.
pub fn spellings() -> impl Iterator<Item = &'static str> {
    NAMES.iter().copied().chain(ALIASES.iter().map(|(alias, _)| *alias))
}

/// The names under which a call of this tool is matched. Guards see Monitor's command as a Bash call too.
pub fn matched_as(tool: &str, guarded: bool) -> impl Iterator<Item = &str> {
    let tool = canonical(tool);
    let aliases = ALIASES.iter().filter(move |(_, name)| *name == tool).map(|(alias, _)| *alias);
    [tool].into_iter().chain(aliases).chain((guarded && tool == "Monitor").then_some("Bash"))
}

/// The tools whose calls are matched under this name.
pub fn callers(name: &str, guarded: bool) -> Vec<&str> {
    if guarded && name == "Bash" { vec![name, "Monitor"] } else { vec![name] }
}

/// The server of a name like `mcp__server__tool`.
pub fn mcp_server(name: &str) -> Option<&str> {
    let (server, tool) = name.strip_prefix("mcp__")?.split_once("__")?;
    (!server.is_empty() && !tool.is_empty() && could_be_name(name)).then_some(server)
}

pub fn could_be_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}

/// The input field that holds the file a tool works on.
pub fn path_field(tool: &str) -> Option<&'static str> {
    match tool {
        "Read" | "Write" | "Edit" => Some("file_path"),
        "NotebookEdit" => Some("notebook_path"),
        _ => None,
    }
}

/// What a replacement input must hold.
pub fn input_fields(tool: &str) -> &'static [Field] {
    const FILE: Field = required("file_path", Text);
    match tool {
        "Bash" => const { &[required("command", Text), optional("description", Text)] },
        "Read" => &[FILE],
        "Write" => const { &[FILE, required("content", Text)] },
        "Edit" => const { &[FILE, required("old_string", Text), required("new_string", Text)] },
        "NotebookEdit" => const { &[required("notebook_path", Text), required("new_source", Text)] },
        "Glob" | "Grep" => const { &[required("pattern", Text)] },
        "Agent" => const { &[required("description", Text), required("prompt", Text)] },
        _ => &[],
    }
}

/// What a replacement output must hold.
pub fn output_fields(tool: &str) -> &'static [Field] {
    match tool {
        "Bash" => {
            const { &[required("stdout", Text), required("stderr", Text), required("interrupted", Bool)] }
        }
        _ => &[],
    }
}
