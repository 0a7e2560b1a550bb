//! Holds hookman to behaviour recorded from the real Claude Code client.
//!
//! `HOOKMAN_CASE=PREFIX cargo test --test recorded KIND` replays only the cases named `PREFIX…`.

#[path = "../support/mod.rs"]
mod support;

mod defects;
mod loading;
mod replay;
mod sources;
mod verdicts;

#[test]
fn loading_selects_the_hooks_that_the_client_ran() {
    replay::all("loading", loading::judge);
}

#[test]
fn sources_give_the_hooks_that_the_client_ran() {
    replay::all("sources", sources::judge);
}

#[test]
fn verdicts_are_those_of_the_client() {
    replay::all("verdicts", verdicts::judge);
}

#[test]
fn defects_are_named_and_healthy_hooks_raise_no_alarm() {
    replay::all("defects", defects::judge);
}
