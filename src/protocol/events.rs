//! The table of events, in lifecycle order.

use super::{
    event::{Block, Context, Event, Halt, Quirk::*, Subject},
    handler::Kind::{self, Agent, Command, Http, McpTool, Prompt},
    shape::{ANY_OBJECT, Field, Shape::*, TEXTS, optional, required},
};

const ALL_TYPES: &[Kind] = &[Command, Http, McpTool, Prompt, Agent];
const CONTEXT: Field = optional("additionalContext", Text);
const TITLE: Field = optional("sessionTitle", Text);
const HIDE_PROMPT: Field = optional("suppressOriginalPrompt", Bool);
const WATCH: Field = optional("watchPaths", TEXTS);
const DECISION: Field = optional("permissionDecision", OneOf(&["allow", "deny", "ask", "defer"]));
const REASON: Field = optional("permissionDecisionReason", Text);
const NEW_INPUT: Field = optional("updatedInput", ANY_OBJECT);
const ELICITED: &[Field] =
    &[optional("action", OneOf(&["accept", "decline", "cancel"])), optional("content", ANY_OBJECT)];
const AGENT_TYPE: Subject = Subject::Open("agent_type", &["general-purpose", "Explore", "Plan"]);
const TRIGGER: Subject = Subject::Closed("trigger", &["manual", "auto"]);
const MODEL: Subject = Subject::Open("to_model", &["claude-sonnet-5-6", "claude-opus-5-6"]);
const SERVER: Subject = Subject::Open("mcp_server_name", &["demo"]);

/// An event that hooks can only watch, as far as the client's docs say.
const WATCHED: Event = Event {
    name: "",
    when: "",
    subject: Subject::None,
    guard: false,
    block: Block::Nothing,
    context: Context::Dropped,
    halt: Halt::Nothing,
    output: &[],
    handlers: &[Command, Http, McpTool],
    default_timeout: 600.0,
    quirks: &[],
    measured: false,
};
const MEASURED: Event = Event { measured: true, ..WATCHED };
const AFTER_TOOL: Event = Event {
    subject: Subject::Tool,
    block: Block::Does("hands the reason to Claude"),
    context: Context::Json,
    output: &[CONTEXT],
    handlers: ALL_TYPES,
    ..MEASURED
};
const PROMPT: Event = Event {
    block: Block::Does("rejects the prompt"),
    context: Context::JsonOrText,
    halt: Halt::Blocks,
    handlers: ALL_TYPES,
    quirks: &[BlockDropsContext],
    ..MEASURED
};
const STOP: Event = Event {
    block: Block::Does("sends Claude back to work"),
    context: Context::Prolongs,
    halt: Halt::Overrides,
    output: &[CONTEXT],
    handlers: ALL_TYPES,
    quirks: &[ForgivesFailure],
    ..MEASURED
};

pub static EVENTS: [Event; 35] = [
    Event {
        name: "Setup",
        when: "when the client runs with `--init` or `--maintenance`",
        subject: Subject::Closed("trigger", &["init", "maintenance"]),
        output: &[CONTEXT],
        handlers: &[Command, McpTool],
        quirks: &[HasEnvFile],
        ..MEASURED
    },
    Event {
        name: "SessionStart",
        when: "when a session starts or resumes, and after `/clear` or compaction",
        subject: Subject::Closed("source", &["startup", "resume", "clear", "compact", "fork"]),
        block: Block::ShowsError,
        context: Context::JsonOrText,
        output: &[
            CONTEXT,
            optional("initialUserMessage", Text),
            TITLE,
            WATCH,
            optional("reloadSkills", Bool),
        ],
        handlers: &[Command, McpTool],
        quirks: &[HasEnvFile],
        ..MEASURED
    },
    Event {
        name: "InstructionsLoaded",
        when: "when a CLAUDE.md or rules file is loaded",
        subject: Subject::Closed(
            "load_reason",
            &["session_start", "nested_traversal", "path_glob_match", "include", "compact"],
        ),
        ..WATCHED
    },
    Event {
        name: "UserPromptSubmit",
        when: "on each prompt, and on each task notification",
        output: &[CONTEXT, TITLE, HIDE_PROMPT],
        default_timeout: 30.0,
        ..PROMPT
    },
    Event {
        name: "UserPromptExpansion",
        when: "when a slash command expands into a prompt",
        subject: Subject::Open("command_name", &["greet"]),
        output: &[CONTEXT, HIDE_PROMPT],
        ..PROMPT
    },
    Event {
        name: "PreSkillShellCommand",
        when: "before a shell command that a skill embeds",
        subject: Subject::Tool,
        guard: true,
        block: Block::Does("refuses the command"),
        halt: Halt::Blocks,
        output: &[DECISION, REASON, NEW_INPUT],
        quirks: &[ExitTwoAlwaysBlocks, DeferRefuses],
        ..MEASURED
    },
    Event {
        name: "PreToolUse",
        when: "before a tool call",
        subject: Subject::Tool,
        guard: true,
        block: Block::Does("refuses the call"),
        context: Context::Json,
        halt: Halt::Afterwards,
        output: &[DECISION, REASON, NEW_INPUT, CONTEXT],
        handlers: ALL_TYPES,
        quirks: &[ExitTwoAlwaysBlocks],
        ..MEASURED
    },
    Event {
        name: "PermissionRequest",
        when: "when a tool call needs the user's permission",
        subject: Subject::Tool,
        guard: true,
        output: &[required(
            "decision",
            Object(&[
                required("behavior", OneOf(&["allow", "deny"])),
                NEW_INPUT,
                optional("updatedPermissions", ArrayOf(&ANY_OBJECT)),
                optional("message", Text),
                optional("interrupt", Bool),
            ]),
        )],
        handlers: &[Command, Http, McpTool, Prompt],
        quirks: &[DecidesByBehavior],
        ..MEASURED
    },
    Event {
        name: "PermissionDenied",
        when: "when auto mode denies a tool call",
        subject: Subject::Tool,
        output: &[optional("retry", Bool)],
        handlers: ALL_TYPES,
        ..WATCHED
    },
    Event {
        name: "PostToolUse",
        when: "after a tool call succeeds",
        halt: Halt::Overrides,
        output: &[
            CONTEXT,
            optional("classifierContext", Text),
            optional("updatedToolOutput", Anything),
            optional("updatedMCPToolOutput", Anything),
        ],
        ..AFTER_TOOL
    },
    Event { name: "PostToolUseFailure", when: "after a tool call fails", ..AFTER_TOOL },
    Event {
        name: "PostToolBatch",
        when: "after a batch of tool calls, before the next model request",
        subject: Subject::None,
        block: Block::Does("ends the turn"),
        halt: Halt::Blocks,
        quirks: &[BlockDropsContext],
        ..AFTER_TOOL
    },
    Event {
        name: "MessageDisplay",
        when: "as Claude's text is shown",
        output: &[optional("displayContent", Text)],
        default_timeout: 10.0,
        ..WATCHED
    },
    Event {
        name: "Notification",
        when: "when the client notifies the user",
        subject: Subject::Open(
            "notification_type",
            &[
                "permission_prompt",
                "idle_prompt",
                "auth_success",
                "elicitation_dialog",
                "elicitation_response",
            ],
        ),
        output: &[CONTEXT],
        ..WATCHED
    },
    Event {
        name: "Elicitation",
        when: "when an MCP server asks the user for input",
        subject: SERVER,
        block: Block::Does("declines the request"),
        output: ELICITED,
        ..WATCHED
    },
    Event {
        name: "ElicitationResult",
        when: "after the user answers an MCP server",
        subject: SERVER,
        block: Block::Does("withholds the answer"),
        output: ELICITED,
        ..WATCHED
    },
    Event {
        name: "SubagentStart",
        when: "when a subagent starts",
        subject: AGENT_TYPE,
        block: Block::ShowsError,
        context: Context::Json,
        output: &[CONTEXT],
        ..MEASURED
    },
    Event { name: "SubagentStop", when: "when a subagent is about to finish", subject: AGENT_TYPE, ..STOP },
    Event {
        name: "TaskCreated",
        when: "when a task is created",
        block: Block::Does("refuses the task"),
        handlers: ALL_TYPES,
        ..MEASURED
    },
    Event {
        name: "TaskCompleted",
        when: "when a task is marked as completed",
        block: Block::Does("keeps the task open"),
        handlers: ALL_TYPES,
        quirks: &[ForgivesFailure],
        ..MEASURED
    },
    Event {
        name: "TeammateIdle",
        when: "when a teammate is about to go idle",
        block: Block::Does("keeps the teammate working"),
        halt: Halt::Overrides,
        handlers: ALL_TYPES,
        ..WATCHED
    },
    Event { name: "Stop", when: "when Claude is about to finish its turn", ..STOP },
    Event {
        name: "StopFailure",
        when: "when an API error ends the turn",
        subject: Subject::Closed(
            "error",
            &[
                "rate_limit",
                "overloaded",
                "authentication_failed",
                "oauth_org_not_allowed",
                "account_on_hold",
                "verification_required",
                "billing_error",
                "invalid_request",
                "model_not_found",
                "server_error",
                "max_output_tokens",
                "cloud_credential_error",
                "unknown",
            ],
        ),
        quirks: &[NarrowLists],
        ..WATCHED
    },
    Event {
        name: "Interrupt",
        when: "when a turn is interrupted",
        subject: Subject::Closed("source", &["user", "session", "system"]),
        ..WATCHED
    },
    Event {
        name: "PreCompact",
        when: "before compaction",
        subject: TRIGGER,
        block: Block::Does("prevents the compaction"),
        quirks: &[IgnoresEventName],
        ..MEASURED
    },
    Event { name: "PostCompact", when: "after compaction", subject: TRIGGER, ..WATCHED },
    Event {
        name: "PreModelSwitch",
        when: "before the model changes",
        subject: MODEL,
        block: Block::Does("refuses the switch"),
        output: &[optional("permissionDecision", OneOf(&["allow", "deny", "ask"])), REASON],
        ..MEASURED
    },
    Event {
        name: "PostModelSwitch",
        when: "after the model changes",
        subject: MODEL,
        context: Context::Json,
        output: &[CONTEXT],
        ..WATCHED
    },
    Event {
        name: "ConfigChange",
        when: "when a settings file changes during a session",
        subject: Subject::Closed(
            "source",
            &["project_settings", "user_settings", "local_settings", "policy_settings", "skills"],
        ),
        block: Block::Does("rejects the change"),
        ..WATCHED
    },
    Event {
        name: "CwdChanged",
        when: "when the working folder changes",
        output: &[WATCH],
        quirks: &[HasEnvFile],
        ..WATCHED
    },
    Event {
        name: "DirectoryAdded",
        when: "when a folder is added to the session",
        subject: Subject::Closed("source", &["register_repo_root", "slash_command"]),
        ..WATCHED
    },
    Event {
        name: "FileChanged",
        when: "when a watched file changes",
        subject: Subject::Open("file_path", &[".envrc"]),
        output: &[WATCH],
        quirks: &[HasEnvFile, NarrowLists],
        ..WATCHED
    },
    Event {
        name: "WorktreeCreate",
        when: "in place of creating a worktree",
        block: Block::Does("fails the creation"),
        output: &[required("worktreePath", Text)],
        quirks: &[DoesTheWork, PrintsFolder],
        ..MEASURED
    },
    Event {
        name: "WorktreeRemove",
        when: "when a worktree is to be removed",
        quirks: &[DoesTheWork],
        ..WATCHED
    },
    Event {
        name: "SessionEnd",
        when: "when a session ends",
        subject: Subject::Closed("reason", &["prompt_input_exit", "clear", "resume", "logout", "other"]),
        default_timeout: 1.5,
        ..WATCHED
    },
];
