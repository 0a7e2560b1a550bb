//! What a hook looks for in its payload.

use super::{
    code::{QUOTES, has_any, reads_stdin, surroundings},
    rules::*,
    site::Site,
};
use crate::{
    protocol::{Event, event::Subject, matcher::Matcher, tools},
    text::listed,
};

/// Something that write-ups say an event sends, and what it does send.
pub struct Outdated {
    /// `None` stands for every tool event.
    event: Option<&'static str>,
    old: &'static str,
    new: &'static str,
    is_used: fn(code: &str, name: &str) -> bool,
}

const fn outdated(
    event: Option<&'static str>,
    (old, new): (&'static str, &'static str),
    is_used: fn(&str, &str) -> bool,
) -> Outdated {
    Outdated { event, old, new, is_used }
}

const OUTDATED: &[Outdated] = &[
    outdated(Some("UserPromptSubmit"), ("user_prompt", "prompt"), is_field),
    outdated(Some("UserPromptSubmit"), ("userPrompt", "prompt"), is_looked_up),
    outdated(Some("UserPromptSubmit"), ("user_message", "prompt"), is_looked_up),
    outdated(Some("UserPromptSubmit"), ("user_input", "prompt"), is_looked_up),
    outdated(Some("UserPromptSubmit"), ("message", "prompt"), is_top_level_filter),
    outdated(Some("Stop"), ("stopHookActive", "stop_hook_active"), is_field),
    outdated(Some("InstructionsLoaded"), ("instructions", "file_path"), is_field),
    outdated(Some("ConfigChange"), ("config_key", "file_path"), is_field),
    outdated(Some("WorktreeCreate"), ("worktree_path", "name"), is_field),
    outdated(Some("SessionStart"), ("new", "startup"), |code, name| {
        code.contains("source") && is_compared(code, name)
    }),
    outdated(Some("SessionEnd"), ("user_exit", "prompt_input_exit"), is_compared),
    outdated(None, ("toolInput", "tool_input"), is_field),
    outdated(None, ("toolName", "tool_name"), is_field),
    outdated(None, ("tool_output", "tool_response"), is_field),
    outdated(Some("PostToolUse"), ("tool_result", "tool_response"), is_looked_up),
    outdated(None, ("tool", "tool_name"), is_top_level_filter),
    outdated(None, ("command", "tool_input"), is_looked_up),
    outdated(None, ("file_path", "tool_input"), is_looked_up),
    outdated(None, ("bash", "Bash"), |code, name| code.contains("tool_name") && is_tested_for(code, name)),
];

/// As in `.name`, `["name"]` or `grep -q name`.
fn is_field(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let quoted = before.ends_with(QUOTES) && after.starts_with(['"', '\'', '\\']);
        quoted || before.ends_with('.') && !after.starts_with('(') || before.ends_with("grep -q ")
    })
}

/// As in `= "name"`, `"source":"name"` or a `case` branch.
fn is_compared(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let operator = before.trim_end_matches(QUOTES);
        operator.ends_with("= ") && after.starts_with(['"', '\'', ']', ';'])
            || operator.ends_with("= ") && after.starts_with(" ]")
            || before.ends_with("\":\"")
            || after.trim_start_matches(QUOTES).starts_with(')')
    })
}

/// As in `== "name"` or `!== 'name'`, but not as in an assignment.
fn is_tested_for(code: &str, name: &str) -> bool {
    surroundings(code, name).any(|(before, after)| {
        let operator = before.trim_end_matches(QUOTES).trim_end();
        let is_test = operator.ends_with("==") || operator.ends_with("!=") || operator.ends_with("\" =");
        let is_about_tool = has_any(&line_start(before).to_lowercase(), &["$t", "tool"]);
        is_test && is_about_tool && after.starts_with(['"', '\'', ' '])
    })
}

/// How far a search looks along a line, which in a bundled script is the whole file.
const REACH: usize = 200;

fn line_start(before: &str) -> &str {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
    near.rsplit('\n').next().unwrap_or_default()
}

/// For each `.name` in a jq filter that reads the payload, the line up to that dot.
fn jq_paths<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    surroundings(code, name).filter_map(|(before, after)| {
        let start = line_start(before).strip_suffix('.').filter(|start| start.contains("jq "))?;
        let rest = after[..after.floor_char_boundary(REACH)].lines().next().unwrap_or_default();
        // A file around the filter means that jq is not reading the payload.
        let operands = rest.split(['|', ')']).next().and_then(|text| text.split("<<<").next())?;
        (!has_any(operands, &[".json", "$"]) && !has_any(start, &[".json", "curl "])).then_some(start)
    })
}

/// As in `jq -r .name`.
fn is_top_level_filter(code: &str, name: &str) -> bool {
    let is_filter_start = |start: &str| start.ends_with("jq -r ") || start.ends_with("jq ");
    jq_paths(code, name).any(|start| is_filter_start(start.trim_end_matches(QUOTES)))
}

/// As a key of parsed JSON, at any depth.
fn is_looked_up(code: &str, name: &str) -> bool {
    let is_javascript = code.contains("JSON.parse");
    let is_key = |(before, after): (&str, &str)| {
        let opener = before.strip_suffix(QUOTES).unwrap_or_default();
        let is_assigned = after.trim_start_matches(['"', '\'', ']']).starts_with(" = ");
        let is_property = is_javascript && before.ends_with('.') && !after.starts_with('(');
        let is_index = opener.ends_with('[') && after.get(1..2) == Some("]");
        (opener.ends_with(".get(") || is_index || is_property) && !is_assigned
    };
    let parses_payload = (is_javascript || code.contains("json.load")) && reads_stdin(code);
    jq_paths(code, name).next().is_some() || parses_payload && surroundings(code, name).any(is_key)
}

pub fn outdated_in(code: &str, event: &Event) -> Option<&'static Outdated> {
    let knows_better = |claim: &Outdated| match claim.new {
        "prompt" | "name" => is_field(code, claim.new),
        "Bash" => has_any(code, &["Bash", "lower", "Lower", ",,}"]),
        distinctive => code.contains(distinctive),
    };
    OUTDATED
        .iter()
        .filter(|claim| claim.event.map_or(event.subject == Subject::Tool, |name| name == event.name))
        .find(|claim| code.contains(claim.old) && (claim.is_used)(code, claim.old) && !knows_better(claim))
}

/// Fields of the common tools, and names that people take for them.
const INPUT_NAMES: &[&str] =
    &["command", "file_path", "cmd", "filePath", "filepath", "path", "file", "filename"];

/// What code says about the fields of `tool_input`.
#[derive(Default)]
pub struct InputFields {
    /// The first that it takes straight from there.
    taken: Option<&'static str>,
    /// All that it names as a field of anything.
    named: Vec<&'static str>,
}

impl InputFields {
    pub fn of(code: &str) -> Self {
        const STEPS: &[&str] = &[".get(", "?.", ".", ", {}).get(", ",{}).get(", "].get(", "][", "["];
        let key_after = |(_, after): (&str, &str)| {
            let after = after.trim_start_matches(QUOTES);
            let key = STEPS.iter().find_map(|step| after.strip_prefix(step))?.trim_start_matches(QUOTES);
            let key = key.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
            INPUT_NAMES.iter().copied().find(|name| *name == key)
        };
        let Some(taken) = surroundings(code, "tool_input").find_map(key_after) else {
            return Self::default();
        };
        let others = ["command", "file_path", "content", "new_string", "old_string"];
        Self { taken: Some(taken), named: others.into_iter().filter(|name| is_field(code, name)).collect() }
    }
}

pub fn check(site: &mut Site) {
    let found = site.findings.len();
    outdated_field(site);
    if site.findings.len() == found && site.event.subject == Subject::Tool {
        absent_input(site);
    }
}

fn outdated_field(site: &mut Site) {
    let event = site.event;
    // Where the command runs a script, the script does the looking.
    let inline = |code: &str| site.scripts.is_empty().then(|| outdated_in(code, event)).flatten();
    let found = site.find(inline, |file| file.outdated_field(event));
    let Some((Outdated { old, new, .. }, script)) = found else { return };
    let (problem, help) = match *new {
        "tool_input" if *old != "toolInput" => {
            (format!("looks for `{old}` outside `{new}`"), format!("read `.{new}.{old}`"))
        }
        _ => (format!("looks for `{old}`, which {event} never sends"), format!("{event} sends `{new}`")),
    };
    let finding = site.in_code(OUTDATED_FIELD, script, old, &problem);
    site.report(finding.effect("the hook never finds it").help(help));
}

/// The hook reads a field that none of its tools has, and none that they do have.
fn absent_input(site: &mut Site) {
    let inline = site.inline_code().map(InputFields::of).find(|fields| fields.taken.is_some());
    let (fields, script) = match (&inline, &site.scripts[..]) {
        (Some(fields), []) => (fields, None),
        (None, [(path, file)]) => (&file.input_fields, Some(*path)),
        _ => return,
    };
    let Some(taken) = fields.taken else { return };
    let Matcher::List(mut names) = Matcher::new(site.event, site.hook.matcher()) else { return };
    names.retain(|name| *name != "MultiEdit");
    let is_blind_to = |tool: &&str| {
        matches!(*tool, "Bash" | "Read" | "Write" | "Edit")
            && tools::input_fields(tool).iter().all(|field| !fields.named.contains(&field.name))
    };
    let Some(first) = names.first().filter(|_| names.iter().all(is_blind_to)) else { return };
    let problem = format!("reads `tool_input.{taken}`, which no call of {} has", listed(&names, "or"));
    let right = tools::path_field(first).unwrap_or("command");
    let finding = site.in_code(OUTDATED_FIELD, script, taken, &problem).effect("the hook never finds it");
    site.report(finding.help(format!("read `tool_input.{right}`, or change the matcher")));
}
