//! What Claude Code does, as pure functions over one table of events.

mod bash_analysis;
pub mod condition;
pub mod event;
mod events;
pub mod handler;
pub mod matcher;
pub mod output;
mod path_rule;
mod pattern;
pub mod reach;
pub mod sample;
mod setting_types;
pub mod shape;
mod stray;
pub mod tools;
mod url;
pub mod verdict;
mod wildcard;
pub mod wiring;
mod witness;

pub use event::Event;
pub use events::EVENTS;
pub use handler::Handler;

/// The version of Claude Code on which these rules were measured.
pub const CLIENT_VERSION: &str = "2.1.358";
