//! Your own links are followed and kept. A repository's are not trusted.

use std::fs;

use crate::common::*;
use crate::support::{PROJECT, Sandbox, USER};

#[test]
fn a_user_link_is_followed_and_kept_and_the_sidecar_goes_beside_the_real_file() {
    let sandbox = Sandbox::new();
    sandbox.write("~/dotfiles/claude.json", "{}\n");
    sandbox.link(USER, "../dotfiles/claude.json");
    let before = sandbox.snapshot();
    sandbox.ok(&["add", "Stop", "--command", "date", "-g"]);
    assert_eq!(commands(&sandbox, "~/dotfiles/claude.json"), ["date"]);
    sandbox.ok(&["disable", "date"]);
    assert!(sandbox.exists("~/dotfiles/hookman.json") && sandbox.path(USER).is_symlink());
    sandbox.ok(&["revert"]);
    sandbox.ok(&["revert"]);
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_project_link_that_leads_outside_needs_force() {
    for (link, target) in [(PROJECT, "~/out/settings.json"), (".claude", "~/out"), ("tooling", "~/out")] {
        let sandbox = Sandbox::new();
        sandbox.write("~/out/settings.json", "{}");
        sandbox.link(link, sandbox.path(target));
        let before = sandbox.snapshot();
        sandbox.refused(REMINDER).says("outside the project").says("--force");
        before.assert_same(&sandbox.snapshot());
        sandbox.ok(&[REMINDER, &["--force"]].concat());
        assert!(sandbox.path(link).is_symlink());
        sandbox.ok(&["revert"]);
        before.assert_same(&sandbox.snapshot());
    }
}

#[test]
fn a_link_within_the_project_is_followed() {
    let sandbox = Sandbox::new();
    sandbox.write("config/claude.json", "{}");
    sandbox.link(PROJECT, "../config/claude.json");
    add(&sandbox, "date");
    assert_eq!(commands(&sandbox, "config/claude.json"), ["date"]);
}

#[test]
fn revert_does_not_write_through_a_link_that_came_later() {
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    fs::remove_file(sandbox.path(PROJECT)).unwrap();
    sandbox.link(PROJECT, sandbox.write("~/notes.json", "{}"));
    sandbox.refused(&["revert", "1"]).says("leads somewhere else");
    sandbox.refused(&["revert", "2"]).says("outside the project");
    assert_eq!(sandbox.read("~/notes.json"), "{}");
}

#[test]
fn a_dangling_link_is_named_and_left() {
    let sandbox = Sandbox::new();
    sandbox.link(USER, "../dotfiles/gone.json");
    let before = sandbox.snapshot();
    sandbox.refused(&["add", "Stop", "--command", "date", "-g"]).says("dangling link");
    before.assert_same(&sandbox.snapshot());
}

#[test]
fn a_hard_link_stays_one_file() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{}\n");
    fs::hard_link(sandbox.path(USER), sandbox.path("~/dotfile.json")).unwrap();
    let before = sandbox.snapshot();
    sandbox.ok(&["add", "Stop", "--command", "date", "-g"]);
    assert_eq!(commands(&sandbox, "~/dotfile.json"), ["date"]);
    sandbox.ok(&["revert"]);
    before.assert_same(&sandbox.snapshot());
    sandbox.write("~/dotfile.json", "[]");
    assert_eq!(sandbox.read(USER), "[]");
}
