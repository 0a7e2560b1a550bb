//! Starting points for `hookman new`.

use super::{Origin, Template};
use crate::protocol::{
    Event,
    event::{Context, Quirk},
};

const SCAFFOLDS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scaffolds.rs"));
pub const CASES_EXTENSION: &str = "cases.toml";

fn kind(event: &Event) -> &'static str {
    match event.context {
        _ if event.has(Quirk::DecidesByBehavior) => "permission",
        _ if event.has(Quirk::PrintsFolder) => "worktree",
        _ if event.guard => "guard",
        Context::Prolongs => "gate",
        Context::Json | Context::JsonOrText => "context",
        Context::Dropped => "observer",
    }
}

/// The file `NAME.EXTENSION` for a new hook on this event.
pub fn file(event: &Event, name: &str, extension: &str) -> Option<Template> {
    let wanted = format!("{}.{extension}", kind(event));
    let (_, text) = SCAFFOLDS.iter().find(|(file, _)| *file == wanted)?;
    let text = text.replace("__EVENT__", event.name).replace("__NAME__", name);
    Some(Template::parse(&format!("{name}.{extension}"), &text, Origin::BuiltIn))
}
