//! hookman manages Claude Code's hook wiring. The command line is the stable interface, not this library.
//!
//! The modules stand in layers, top first. Each imports only those below it: see `docs/architecture.md`.

pub mod cli;

pub mod ui;

pub mod ops;

pub mod smoke;

pub mod lint;

pub mod change;

pub mod settings;

pub mod catalog;

pub mod protocol;

pub mod json;

pub mod shell;

pub mod sys;

pub mod error;

pub mod text;
