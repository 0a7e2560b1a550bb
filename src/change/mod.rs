//! Plans, their history and their undoing. This is the only code that writes a user's files.

mod apply;
mod bundle;
pub mod consent;
mod delta;
mod history;
mod journal;
mod log;
mod plan;
pub mod revert;
pub mod scripts;
mod seen;
mod sidecar_edit;
pub mod summary;
mod vacancies;
mod wiring_edit;

pub use apply::apply;
pub use history::{Change, History, Listing};
pub use log::Record;
pub use plan::{FileChange, Plan, Role};
pub use wiring_edit::WiringEdit;
