//! End-to-end tests against the real Claude Code client, answered by a scripted model.
//!
//! They are ignored by default. `.ci/real-client` installs the client and runs them offline.

#[path = "../support/mod.rs"]
mod support;

mod client;
mod model;

mod explain;
mod guards;
mod reminder;
mod repair;
mod templates;
mod verdicts;
