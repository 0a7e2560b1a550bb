//! One entry of a group's `hooks` array.

use super::{
    Event,
    shape::{self, ANY_OBJECT, Field, Misfit, Shape, Shape::*, TEXTS, optional, required},
    url::is_url,
};
use crate::json::Node;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Command,
    Http,
    Prompt,
    Agent,
    McpTool,
}

const KINDS: [Kind; 5] = [Kind::Command, Kind::Http, Kind::Prompt, Kind::Agent, Kind::McpTool];
const KIND_NAMES: &[&str] = &["command", "http", "prompt", "agent", "mcp_tool"];
const SOME_TEXT: Shape = Checked("a string with text in it", |text| !text.is_empty());
const ON_FAILURE: Field = optional("onFailure", OneOf(&["continue", "block"]));
const COMMON: &[Field] = &[
    required("type", OneOf(KIND_NAMES)),
    optional("if", Text),
    optional(
        "timeout",
        Number("a number of seconds above 0", |seconds| seconds > 0.0 && seconds.is_finite()),
    ),
    optional("statusMessage", Text),
    optional("once", Bool),
];

impl Kind {
    pub fn name(self) -> &'static str {
        KIND_NAMES[self as usize]
    }

    fn fields(self) -> &'static [Field] {
        match self {
            Self::Command => {
                const {
                    &[
                        required("command", Text),
                        optional("args", TEXTS),
                        optional("shell", OneOf(&["bash", "powershell"])),
                        optional("async", Bool),
                        optional("asyncRewake", Bool),
                        optional("rewakeMessage", SOME_TEXT),
                        optional("rewakeSummary", SOME_TEXT),
                        ON_FAILURE,
                    ]
                }
            }
            Self::Http => {
                const {
                    &[
                        required("url", Checked("a URL", is_url)),
                        optional("headers", MapOf(&Text)),
                        optional("allowedEnvVars", TEXTS),
                        ON_FAILURE,
                    ]
                }
            }
            Self::Prompt => {
                const { &[required("prompt", Text), optional("model", Text), optional("continueOnBlock", Bool)] }
            }
            Self::Agent => const { &[required("prompt", Text), optional("model", Text)] },
            Self::McpTool => {
                const {
                    &[
                        required("server", Text),
                        required("tool", Text),
                        optional("input", ANY_OBJECT),
                        optional("onFailure", Anything),
                    ]
                }
            }
        }
    }

    /// The fields that the client reads on this type.
    pub fn field_names(self) -> impl Iterator<Item = &'static str> {
        COMMON.iter().chain(self.fields()).map(|field| field.name)
    }
}

/// A handler as written, valid or not.
#[derive(Debug, Clone)]
pub struct Handler(pub Node);

impl Handler {
    pub fn kind(&self) -> Option<Kind> {
        let name = self.0.text("type")?;
        KINDS.into_iter().find(|kind| kind.name() == name)
    }

    /// The faults for which the client drops it.
    pub fn misfits(&self) -> impl Iterator<Item = Misfit> {
        shape::misfits(&self.0, COMMON).chain(shape::misfits(&self.0, self.kind().map_or(&[], Kind::fields)))
    }

    pub fn command(&self) -> Option<&str> {
        self.0.text("command").filter(|_| self.kind().is_none_or(|kind| kind == Kind::Command))
    }

    /// With any `args`, even none, the command is started without a shell.
    pub fn args(&self) -> Option<Vec<&str>> {
        Some(self.0.get("args")?.items().iter().filter_map(Node::as_str).collect())
    }

    pub fn uses_powershell(&self) -> bool {
        self.0.text("shell") == Some("powershell")
    }

    pub fn condition(&self) -> Option<&str> {
        self.0.text("if").filter(|rule| !rule.is_empty())
    }

    pub fn is_async(&self) -> bool {
        self.kind() == Some(Kind::Command) && (self.0.flag("async") == Some(true) || self.rewakes())
    }

    pub fn rewakes(&self) -> bool {
        self.0.flag("asyncRewake") == Some(true)
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.0.text("onFailure") == Some("block")
    }

    pub fn timeout(&self) -> Option<f64> {
        self.0.get("timeout")?.as_number()
    }

    pub fn effective_timeout(&self, event: &Event) -> f64 {
        self.timeout().unwrap_or(event.default_timeout)
    }

    /// What it runs, in one line of the user's own words.
    pub fn summary(&self) -> String {
        let text = |key| self.0.text(key);
        match (self.command(), text("server").zip(text("tool"))) {
            (Some(command), _) => {
                [command].into_iter().chain(self.args().unwrap_or_default()).collect::<Vec<_>>().join(" ")
            }
            (None, Some((server, tool))) => format!("{server}.{tool}"),
            (None, None) => text("url").or(text("prompt")).or(self.0.as_str()).unwrap_or_default().to_owned(),
        }
    }

    /// Of the handlers with equal identities that match one occurrence, the client runs only the last.
    pub fn identity(&self) -> String {
        let keys: &[&str] = match self.kind() {
            Some(Kind::Http) => &["type", "url"],
            Some(Kind::Prompt | Kind::Agent) => &["type", "prompt"],
            Some(Kind::McpTool) => &["type", "server", "tool", "input"],
            Some(Kind::Command) | None => &["type", "command", "args"],
        };
        let mut identity = String::with_capacity(128);
        for value in keys.iter().map(|key| self.0.get(key)) {
            match value.map(|value| (value, value.as_str())) {
                Some((_, Some(text))) => identity.push_str(text),
                Some((value, None)) => identity.push_str(&value.to_value().to_string()),
                None => {}
            }
            identity.push('\0');
        }
        identity.push(if self.uses_powershell() { 'p' } else { 'b' });
        identity + self.condition().unwrap_or_default()
    }
}

/// Whether two groups are equal in all that the client reads of them.
pub fn same_group(a: &Node, b: &Node) -> bool {
    fn handlers(group: &Node) -> &[Node] {
        group.get("hooks").map_or(&[], Node::items)
    }
    let same_handler = |(a, b): (&Node, &Node)| {
        let mut fields = Handler(a.clone()).kind().into_iter().flat_map(Kind::field_names);
        fields.all(|name| a.get(name).map(Node::to_value) == b.get(name).map(Node::to_value))
    };
    a.text("matcher") == b.text("matcher")
        && handlers(a).len() == handlers(b).len()
        && handlers(a).iter().zip(handlers(b)).all(same_handler)
}
