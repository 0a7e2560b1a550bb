//! Nothing is ever lost: exact edits, safe writes, history and undo.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod common;
mod crashes;
mod diffs;
mod disabled;
mod exact;
mod failures;
mod formats;
mod history;
mod links;
mod model;
mod moving;
mod picker;
mod races;
mod reverts;
mod rewiring;
mod secrets;
mod splicer;
