//! Plans, their history and their undoing. This is the only code that writes a user's files.

mod apply;
mod bundle;
pub mod consent;
mod delta;
mod entry;
mod git_files;
mod history;
mod journal;
mod listing;
mod log;
mod plan;
mod recovery;
pub mod revert;
pub mod scripts;
mod seen;
mod settings_text;
mod sidecar_edit;
pub mod summary;
mod vacancies;
mod wiring_edit;

pub use apply::apply;
pub use entry::Change;
pub use history::History;
pub use listing::Listing;
pub use log::Record;
pub use plan::{FileChange, Plan, Role};
pub use wiring_edit::WiringEdit;
