//! Keeps the docs true. `docs/regenerate` rewrites the generated pages.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod events;
mod layers;
mod links;
mod page;
mod picture;
mod readme;
mod rules;
