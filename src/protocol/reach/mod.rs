//! Whether a valid hook can ever fire.

mod handler;
mod matcher;

pub use handler::of_handler;
pub use matcher::of_matcher;

use super::{Event, event::Subject, tools};
use crate::text::{closest, same_letters};

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    InvalidRegex,
    RunawayRegex,
    PermissionRule,
    Spaces,
    UnknownName,
    UnknownValue,
    IfIgnored,
    IfSyntax,
    IfTool,
    HandlerType,
}

/// Why a hook, or one name in its matcher, never fires.
#[derive(Clone)]
pub struct DeadEnd {
    pub cause: Cause,
    pub reach: Reach,
    pub message: String,
    pub help: String,
    /// The field's right text, where there is only one.
    pub correction: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Never,
    /// Only if a newer client has the tool that it names.
    Doubtful,
    /// The rest of the matcher works, but this part was meant to.
    Partly,
    /// The rest works, and this part is harmless.
    Surplus,
}

fn never(cause: Cause, message: String, help: impl Into<String>) -> DeadEnd {
    DeadEnd { cause, reach: Reach::Never, message, help: help.into(), correction: None }
}

impl DeadEnd {
    fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    fn corrected(self, correction: Option<String>) -> Self {
        Self { correction, ..self }
    }
}

const IF_EXAMPLE: &str = "write one rule with its tool, such as `Bash(git *)` or `Edit(*.ts)`";

fn known_names(event: &Event) -> Vec<&'static str> {
    if event.subject == Subject::Tool { tools::spellings().collect() } else { event.values().to_vec() }
}

/// The known name that `name` is a misspelling of. The flag says that only case and separators differ.
fn intended(name: &str, known: &[&'static str]) -> Option<(&'static str, bool)> {
    // A former tool, and no misspelling of LSP.
    if name == "LS" {
        return None;
    }
    let retired = [("new", "startup"), ("user_exit", "prompt_input_exit")];
    let renamed = retired.iter().find(|(old, new)| *old == name && known.contains(new)).map(|(_, new)| *new);
    let found = renamed.or_else(|| closest(name, known.iter().copied()))?;
    Some((found, same_letters(found, name)))
}
