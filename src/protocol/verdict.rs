//! What the client does with a hook's output and exit status.

use serde::Serialize;

use super::{
    Event, Handler,
    event::{Block, Context, Halt, Quirk},
    output::{Output, SPECIFIC},
    shape, tools,
};
use crate::{json::Node, text::shorten};

/// Longer context is saved to a file, and the model gets a preview. In UTF-16 units.
pub const CONTEXT_LIMIT: usize = 10_000;
const PREVIEW: usize = 2_000;

#[derive(Clone, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    /// It could not start, or its request failed, for this reason.
    Failed(String),
}

/// What a hook did.
pub struct Outcome {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Deny,
    Ask,
    Defer,
}

#[derive(Default, Clone)]
pub struct Verdict {
    pub blocked: bool,
    pub decision: Option<Decision>,
    /// The text that reaches the model.
    pub context: Option<String>,
    /// The hook error that the client reports.
    pub error: Option<String>,
    pub halted: bool,
    /// Why it blocked or halted.
    pub reason: Option<String>,
    pub user_message: Option<String>,
    pub title: Option<String>,
    pub rewrites: Option<&'static str>,
    /// It ran in the background, so nothing it said could block.
    pub backgrounded: bool,
    /// The context was too long, and only its start reaches the model.
    pub context_cut: bool,
    /// A replacement input or output that the tool rejects.
    pub bad_replacement: Option<String>,
    /// The client took exit 2 for a missing script.
    pub forgiven: bool,
}

impl Ending {
    /// The status as the client reports it.
    pub fn code(&self) -> Option<i32> {
        match self {
            Self::Exited(code) => Some(*code),
            Self::Signalled(_) | Self::Failed(_) => Some(1),
            Self::TimedOut => None,
        }
    }
}

impl Outcome {
    pub fn failed(why: String) -> Self {
        Self { ending: Ending::Failed(why), stdout: String::new(), stderr: String::new() }
    }

    pub fn output(&self, event: &Event) -> Output<'_> {
        if self.ending == Ending::TimedOut { Output::Empty } else { Output::read(event, &self.stdout) }
    }

    fn complaint(&self) -> String {
        match (&self.ending, self.stderr.trim()) {
            (Ending::Failed(why), _) => why.clone(),
            (_, "") => "No stderr output".into(),
            (_, stderr) => shorten(stderr, 50_000),
        }
    }
}

fn owned(text: Option<&str>) -> Option<String> {
    text.filter(|text| !text.is_empty()).map(str::to_owned)
}

/// `tool` is the tool of the payload, if it has one, and `output` is what [`Outcome::output`] reads.
pub fn judge(event: &Event, handler: &Handler, tool: &str, outcome: &Outcome, output: &Output) -> Verdict {
    let code = outcome.ending.code();
    let mut verdict = Verdict::default();
    if handler.is_async() || matches!(output, Output::Backgrounded) {
        verdict.backgrounded = true;
        if let Output::Json(object) = output {
            let context = object.get(SPECIFIC).and_then(|specific| specific.text("additionalContext"));
            verdict.set_context(context.or(object.text("systemMessage")));
        }
        return verdict;
    }

    // A block and its reason, before the event has its say.
    let mut block = (code == Some(2)).then(|| outcome.complaint());
    let mut failure = (!matches!(code, Some(0 | 2))).then(|| match code {
        Some(_) => format!("Failed with non-blocking status code: {}", outcome.complaint()),
        None => "Hook timed out".into(),
    });
    let json_block = |object: &Node| {
        (object.text("decision") == Some("block"))
            .then(|| owned(object.text("reason")).unwrap_or_else(|| "Blocked by hook".into()))
    };
    let mut halts = false;
    match output {
        Output::Empty
            if event.has(Quirk::ForgivesFailure) && block.as_deref().is_some_and(reads_as_missing_script) =>
        {
            verdict.forgiven = true;
            failure = block.take();
        }
        Output::Text(text) if code == Some(0) && event.context == Context::JsonOrText => {
            verdict.set_context(Some(text))
        }
        Output::Invalid(invalid) if code != Some(2) => failure = Some(invalid.message()),
        Output::Misaddressed(object, named) => {
            block = json_block(object).or(block.filter(|_| event.has(Quirk::ExitTwoAlwaysBlocks)));
            failure = block
                .is_none()
                .then(|| format!("Hook returned incorrect event name: expected '{event}' but got '{named}'"));
        }
        Output::Json(object) => {
            halts = object.flag("continue") == Some(false) && event.halt != Halt::Nothing;
            // Valid JSON outranks a failing status, unless the handler asks to block on failure.
            if failure.is_none() || !fails_closed(event, handler) {
                failure = None;
                block = verdict
                    .take_in(event, tool, object)
                    .or(json_block(object).filter(|_| !event.has(Quirk::DecidesByBehavior)))
                    .or(block);
            }
            verdict.reason = owned(object.text("stopReason")).filter(|_| halts);
        }
        _ => {}
    }

    if failure.is_some() && fails_closed(event, handler) {
        block = failure.take();
        verdict.decision = event.has(Quirk::DecidesByBehavior).then_some(Decision::Deny);
    }
    verdict.error = failure.filter(|_| code.is_some());
    verdict.settle(event, block, halts);
    verdict
}

fn fails_closed(event: &Event, handler: &Handler) -> bool {
    let heeds_blocks = event.block != Block::Nothing || event.has(Quirk::DecidesByBehavior);
    handler.blocks_on_failure() && heeds_blocks && !event.has(Quirk::ForgivesFailure)
}

fn reads_as_missing_script(stderr: &str) -> bool {
    let stderr = stderr.to_lowercase();
    stderr.contains("no such file") || stderr.contains("can't open")
}

impl Verdict {
    fn set_context(&mut self, text: Option<&str>) {
        self.context_cut = text.is_some_and(|text| text.encode_utf16().nth(CONTEXT_LIMIT).is_some());
        self.context = if self.context_cut { text.map(|text| shorten(text, PREVIEW)) } else { owned(text) };
    }

    /// Takes in a valid object. Returns the reason, if its `hookSpecificOutput` refuses.
    fn take_in(&mut self, event: &Event, tool: &str, object: &Node) -> Option<String> {
        self.user_message = owned(object.text("systemMessage"));
        if event.has_output("permissionDecision") && object.text("decision") == Some("approve") {
            self.decision = Some(Decision::Allow);
        }
        let specific = object.get(SPECIFIC)?;
        let field = |name| specific.get(name).filter(|_| event.has_output(name));
        let text = |name| field(name).and_then(Node::as_str);
        self.title = owned(text("sessionTitle"));
        if event.context != Context::Dropped {
            self.set_context(text("additionalContext"));
        }
        let behavior = field("decision");
        self.decision =
            match text("permissionDecision").or(behavior.and_then(|decision| decision.text("behavior"))) {
                Some("allow") => Some(Decision::Allow),
                Some("deny") => Some(Decision::Deny),
                Some("ask") => Some(Decision::Ask),
                Some("defer") if event.has(Quirk::DeferRefuses) => Some(Decision::Deny),
                Some("defer") => Some(Decision::Defer),
                _ => self.decision,
            };
        if let Some(output) = field("updatedToolOutput").filter(|_| tools::mcp_server(tool).is_none()) {
            self.replace_output(tool, output);
        }
        if let Some(input) =
            field("updatedInput").or(behavior.and_then(|decision| decision.get("updatedInput")))
        {
            self.replace_input(tool, input);
        }
        let reason =
            text("permissionDecisionReason").or(behavior.and_then(|decision| decision.text("message")));
        (self.decision == Some(Decision::Deny)).then(|| {
            self.bad_replacement.clone().or(owned(reason)).unwrap_or_else(|| "Denied by hook".into())
        })
    }

    fn replace_output(&mut self, tool: &str, output: &Node) {
        let fault = match output.is_object() {
            true => shape::misfits(output, tools::output_fields(tool)).next().map(|misfit| misfit.message()),
            false => Some(format!("it is {}, not an object", output.type_name())),
        };
        self.rewrites = fault.is_none().then_some("output");
        self.bad_replacement =
            fault.map(|why| format!("updatedToolOutput does not have the shape of {tool}'s output: {why}"));
    }

    /// An input that the tool rejects gets the call denied.
    fn replace_input(&mut self, tool: &str, input: &Node) {
        if matches!(self.decision, Some(Decision::Defer | Decision::Deny)) {
            return;
        }
        let Some(misfit) = shape::misfits(input, tools::input_fields(tool)).next() else {
            self.rewrites = Some("input");
            return;
        };
        self.bad_replacement =
            Some(format!("updatedInput replaces the whole input of {tool}, and {}", misfit.message()));
        self.decision = Some(Decision::Deny);
    }

    /// Applies the event's own rules to a block and a halt.
    fn settle(&mut self, event: &Event, block: Option<String>, halts: bool) {
        let refusal = match event.block {
            _ if event.has(Quirk::DecidesByBehavior) => {
                block.filter(|_| self.decision == Some(Decision::Deny))
            }
            Block::Does(_) => block,
            Block::ShowsError => {
                self.error = block.or(self.error.take());
                None
            }
            Block::Nothing => None,
        };
        self.blocked = refusal.is_some() || event.context == Context::Prolongs && self.context.is_some();
        self.reason = refusal.or(self.reason.take());
        if !self.blocked {
            self.error = self.error.take().or(self.bad_replacement.clone());
        } else if event.decides_permission() {
            self.decision = Some(Decision::Deny);
        }
        self.halted = halts;
        match event.halt {
            Halt::Blocks if halts => self.blocked = true,
            Halt::Overrides if halts => self.blocked = false,
            _ => {}
        }
        if halts
            || self.decision == Some(Decision::Defer)
            || self.blocked && event.has(Quirk::BlockDropsContext)
        {
            self.context = None;
        }
    }
}
