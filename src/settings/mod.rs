//! Where hooks come from, and which of them the client runs.

mod command;
pub mod companions;
mod front_matter;
mod hook;
mod occurrence;
mod plugins;
mod resolve;
pub mod select;
mod shadow;
pub mod sidecar;
mod source;
mod switches;
mod target;
pub mod trust;
mod view;
mod wired;
mod workspace;

pub use command::{Call, Command, name_of};
pub use hook::{Hook, State, Why};
pub use occurrence::Occurrence;
pub use source::{Plugin, Source};
pub use switches::Switch;
pub use target::Target;
pub use view::View;
pub use wired::Wired;
pub use workspace::{Scope, Workspace};
