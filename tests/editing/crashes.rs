//! `kill -9`, or a full disk, at each system call that writes. strace does both, so hookman needs no test switch.

use std::fs;

use crate::common::*;
use crate::support::{Outcome, PROJECT, Sandbox, Snapshot, USER};

/// strace counts each system call by itself. `?` lets it pass over one that this processor lacks.
const STEPS: &[&str] =
    &["write", "fsync", "?rename,?renameat,?renameat2", "?mkdir,?mkdirat", "?unlink,?unlinkat", "?rmdir"];
const WATCHED: &[&str] = &[PROJECT, USER, SIDECAR, SCRIPT, "~/.claude/hooks/reminder.sh"];

/// Makes the files that a command starts from.
type Setup = fn(&Sandbox);

fn bare(sandbox: &Sandbox) {
    sandbox.write(PROJECT, "{\"a\": 1}\n");
}

fn wired(sandbox: &Sandbox) {
    bare(sandbox);
    sandbox.ok(REMINDER);
}

/// One sandbox for every run, so that paths and snapshots can be compared.
struct Trial {
    sandbox: Sandbox,
    setup: Setup,
    before: Snapshot,
    after: Snapshot,
    entries_before: usize,
}

impl Trial {
    fn new(setup: Setup, args: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        setup(&sandbox);
        let (before, entries_before) = (sandbox.snapshot(), log(&sandbox).len());
        sandbox.ok(args);
        Self { after: sandbox.snapshot(), sandbox, setup, before, entries_before }
    }

    fn reset(&self) {
        for folder in [".claude", "tooling", "~/.claude", "../state"] {
            if self.sandbox.exists(folder) {
                fs::remove_dir_all(self.sandbox.path(folder)).unwrap();
            }
        }
        (self.setup)(&self.sandbox);
    }

    fn assert_each_file_is_old_or_new(&self, step: &str) {
        let now = self.sandbox.snapshot();
        for name in WATCHED {
            assert!(
                [self.before.get(name), self.after.get(name)].contains(&now.get(name)),
                "{name} after {step}"
            );
        }
        for (settings, script) in [(PROJECT, SCRIPT), (USER, "~/.claude/hooks/reminder.sh")] {
            let is_wired = !commands(&self.sandbox, settings).is_empty();
            assert!(!is_wired || self.sandbox.exists(script), "{settings} lacks its script after {step}");
        }
    }

    /// The next command finds the change whole and logged, or not there at all. Says which.
    fn assert_log_and_revert_are_true(&self, step: &str) -> bool {
        let entries = log(&self.sandbox);
        let is_logged = entries.len() > self.entries_before;
        assert!(entries.len() <= self.entries_before + 1, "after {step}: {entries:?}");
        if is_logged {
            assert_eq!(entries[0]["outside"], false, "after {step}");
            assert_eq!(self.after.differences(&self.sandbox.snapshot()), [""; 0], "after {step}");
            self.sandbox.ok(&["revert", &entries[0]["number"].to_string()]);
        }
        assert_eq!(self.before.differences(&self.sandbox.snapshot()), [""; 0], "after {step}");
        is_logged
    }
}

fn kill_at_each_step(setup: Setup, args: &[&str]) {
    if !has_strace() {
        return;
    }
    let trial = Trial::new(setup, args);
    let mut outcomes = Vec::new();
    for calls in STEPS {
        for nth in 1.. {
            trial.reset();
            let outcome =
                Outcome::of(&mut tampered(&trial.sandbox, calls, "signal=KILL", &nth.to_string(), args));
            if outcome.status.is_some() {
                outcome.exits(0);
                break;
            }
            let step = format!("a kill at {calls} {nth}");
            trial.assert_each_file_is_old_or_new(&step);
            outcomes.push(trial.assert_log_and_revert_are_true(&step));
        }
    }
    assert!(
        outcomes.contains(&true) && outcomes.contains(&false),
        "the kills missed the write: {outcomes:?}"
    );
}

#[test]
fn a_kill_during_add() {
    kill_at_each_step(bare, REMINDER);
}

#[test]
fn a_kill_during_add_to_a_hard_linked_file() {
    let linked: Setup = |sandbox| {
        bare(sandbox);
        fs::hard_link(sandbox.path(PROJECT), sandbox.path(".claude/twin.json")).unwrap();
    };
    kill_at_each_step(linked, REMINDER);
}

#[test]
fn a_kill_during_disable() {
    kill_at_each_step(wired, &["disable", "reminder"]);
}

#[test]
fn a_kill_during_a_move_to_the_user_file() {
    kill_at_each_step(wired, &["move", "reminder", "--to", "user"]);
}

#[test]
fn a_kill_during_revert() {
    kill_at_each_step(wired, &["revert"]);
}

#[test]
fn a_kill_while_a_hand_edit_is_recorded_leaves_one_entry() {
    if !has_strace() {
        return;
    }
    for (calls, nth) in [(STEPS[0], "1"), (STEPS[0], "2"), (STEPS[0], "3"), (STEPS[2], "1"), (STEPS[2], "2")]
    {
        let sandbox = Sandbox::new();
        add(&sandbox, "date");
        sandbox.write(PROJECT, "{}");
        assert_eq!(Outcome::of(&mut tampered(&sandbox, calls, "signal=KILL", nth, &["log"])).status, None);
        assert_eq!(log(&sandbox).len(), 2, "{calls} {nth}");
        sandbox.ok(&["revert", "2"]);
        assert_eq!(commands(&sandbox, PROJECT), ["date"]);
    }
}

#[test]
fn a_full_disk_at_any_step_gives_an_error_and_no_change_or_the_whole_change() {
    if !has_strace() {
        return;
    }
    let trial = Trial::new(bare, REMINDER);
    let mut refusals = 0;
    for calls in &STEPS[..4] {
        for nth in 1.. {
            trial.reset();
            let outcome =
                Outcome::of(&mut tampered(&trial.sandbox, calls, "error=ENOSPC", &nth.to_string(), REMINDER));
            let trace = trial.sandbox.read("../trace");
            if !trace.lines().any(|line| line.contains("INJECTED") && !line.starts_with("write(1,")) {
                break;
            }
            let (step, succeeded) = (format!("no space at {calls} {nth}"), outcome.status == Some(0));
            if !succeeded {
                outcome.exits(2).says("No space left on device");
                trial.before.assert_same(&trial.sandbox.snapshot());
                refusals += 1;
            }
            assert_eq!(trial.assert_log_and_revert_are_true(&step), succeeded, "{step}");
        }
    }
    assert!(refusals >= 8, "only {refusals} writes failed");
}

#[test]
fn files_are_synced_before_they_are_renamed_and_the_script_lands_first() {
    if !has_strace() {
        return;
    }
    let sandbox = Sandbox::new();
    let mut strace = sandbox.command("strace");
    strace.args(["-f", "-y", "-o", "../trace", "--trace=fsync,?rename,?renameat,?renameat2"]);
    Outcome::of(strace.arg(env!("CARGO_BIN_EXE_hookman")).args(REMINDER)).exits(0);
    let trace = sandbox.read("../trace");
    let first = |call: &str, file: &str| {
        trace.lines().position(|line| line.contains(call) && line.contains(file)).unwrap()
    };
    assert!(first("fsync(", "settings.json") < first("rename", "reminder.sh"), "{trace}");
    assert!(first("rename", "reminder.sh") < first("rename", "settings.json"), "{trace}");
}

#[test]
fn the_record_of_a_hand_edit_is_synced_before_the_old_text_is_forgotten() {
    if !has_strace() {
        return;
    }
    let sandbox = Sandbox::new();
    add(&sandbox, "date");
    sandbox.write(PROJECT, "{}");
    let mut strace = sandbox.command("strace");
    strace.args(["-y", "-o", "../trace", "--trace=fsync,?rename,?renameat,?renameat2"]);
    Outcome::of(strace.args([env!("CARGO_BIN_EXE_hookman"), "log"])).exits(0);
    let trace = sandbox.read("../trace");
    assert!(
        trace.lines().next().is_some_and(|first| first.starts_with("fsync(") && first.contains("pending")),
        "{trace}"
    );
}
