//! `list` and `explain`: what they show, and what they say about a hook that will not run.
//!
//! Whether a hook runs is held to the real client in `tests/recorded`.

#[path = "../support/mod.rs"]
mod support;

mod fixtures;

mod explain;
mod hostile_files;
mod hostile_text;
mod layout;
mod plugins;
mod reasons;
mod sources;
