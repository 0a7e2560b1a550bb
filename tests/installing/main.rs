//! Putting hooks in place: `add`, templates, `new`, `update`, the wizard and `sync`.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod common;
mod completions;
mod consent;
mod handlers;
mod hints;
mod interface;
mod library;
mod own_templates;
mod repeats;
mod scaffolds;
mod scopes;
mod sync;
mod update;
mod wizard;
