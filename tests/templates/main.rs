//! Runs the scripts in `templates/` as real processes, under each installed awk and under dash and bash.
#![cfg(unix)]

mod commands;
mod context;
mod guards;
mod json;
mod library;
mod machine;
mod notify;
mod records;
mod scaffolds;
