//! `hookman check` and `hookman test`, through the binary.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod check_files;
mod check_rules;
mod consent;
mod fix;
mod floods;
mod http;
mod processes;
mod project;
mod reports;
mod samples;
mod terminal;
mod test_rules;
mod wirings;
