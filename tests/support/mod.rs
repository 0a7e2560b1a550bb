//! What the integration tests share: a sandbox to run hookman in, and ways to look at the result.

// Each test binary compiles this module afresh and uses only a part of it.
#![allow(dead_code, unused_imports)]

mod outcome;
mod sandbox;
mod settings;
mod snapshot;

pub use outcome::{Outcome, assert_contains, assert_lacks};
pub use sandbox::Sandbox;
pub use settings::{LOCAL, PROJECT, USER, canned_handler, command_handler, settings_file, wiring};
pub use snapshot::Snapshot;
