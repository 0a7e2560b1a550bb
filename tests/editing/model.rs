//! Random commands, hand edits and reverts, against a model: a map from each hook to where it is and how.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::common::*;
use crate::support::{PROJECT, Sandbox};

const NAMES: &[&str] = &["date", "pwd", "id"];

#[derive(Debug, Clone, Copy, PartialEq)]
struct Hook {
    is_local: bool,
    is_disabled: bool,
    timeout: Option<u64>,
}

const NEW: Hook = Hook { is_local: false, is_disabled: false, timeout: None };

#[derive(Debug, Clone)]
enum Step {
    /// Adds the hook if it is absent, and else removes it.
    AddOrRemove(&'static str),
    Toggle(&'static str),
    Move(&'static str),
    SetTimeout(&'static str),
    AddOrRemoveByHand(&'static str),
    /// Reorders and reformats, and changes another setting. That is no entry.
    Shuffle,
    Revert(Index),
}

/// One entry of the log. Each changes one hook.
#[derive(Clone, Copy)]
struct Entry {
    name: &'static str,
    before: Option<Hook>,
    after: Option<Hook>,
    reverts: Option<usize>,
}

struct World {
    sandbox: Sandbox,
    hooks: BTreeMap<&'static str, Hook>,
    entries: Vec<Entry>,
    shuffles: u64,
}

impl World {
    fn record(&mut self, name: &'static str, after: Option<Hook>, reverts: Option<usize>) {
        let before = self.hooks.remove(name);
        self.hooks.extend(after.map(|hook| (name, hook)));
        self.entries.push(Entry { name, before, after, reverts });
    }

    fn run(&mut self, args: &[&str], name: &'static str, after: Option<Hook>) {
        self.sandbox.ok(args);
        self.record(name, after, None);
    }

    fn edit_groups(&self, edit: impl FnOnce(&mut Vec<Value>)) {
        edit_by_hand(&self.sandbox, PROJECT, |settings| {
            let mut groups = settings["hooks"]["Stop"].as_array().cloned().unwrap_or_default();
            edit(&mut groups);
            settings["hooks"]["Stop"] = groups.into();
            settings["shuffles"] = self.shuffles.into();
        });
    }

    fn take(&mut self, step: &Step) {
        match *step {
            Step::Shuffle => {
                self.shuffles += 1;
                self.edit_groups(|groups| groups.reverse());
            }
            Step::Revert(choice) if !self.entries.is_empty() => self.revert(choice.index(self.entries.len())),
            Step::Revert(_) => {}
            Step::AddOrRemoveByHand(name) if !self.hooks.contains_key(name) => {
                self.edit_groups(|groups| groups.insert(0, group(&[name])));
                self.record(name, Some(NEW), None);
            }
            Step::AddOrRemoveByHand(name) if Hook { timeout: None, ..self.hooks[name] } == NEW => {
                self.edit_groups(|groups| groups.retain(|group| group["hooks"][0]["command"] != name));
                self.record(name, None, None);
            }
            Step::AddOrRemove(name) | Step::Toggle(name) | Step::Move(name) | Step::SetTimeout(name)
                if !self.hooks.contains_key(name) =>
            {
                self.run(&["add", "Stop", "--command", name], name, Some(NEW));
            }
            Step::AddOrRemove(name) | Step::AddOrRemoveByHand(name) => {
                self.run(&["remove", name], name, None)
            }
            Step::Toggle(name) => {
                let hook = Hook { is_disabled: !self.hooks[name].is_disabled, ..self.hooks[name] };
                self.run(&[if hook.is_disabled { "disable" } else { "enable" }, name], name, Some(hook));
            }
            Step::Move(name) => {
                let hook = Hook { is_local: !self.hooks[name].is_local, ..self.hooks[name] };
                self.run(
                    &["move", name, "--to", if hook.is_local { "local" } else { "project" }],
                    name,
                    Some(hook),
                );
            }
            Step::SetTimeout(name) => {
                let seconds = self.entries.len() as u64 + 1;
                let hook = Hook { timeout: Some(seconds), ..self.hooks[name] };
                self.run(&["edit", name, "--timeout", &seconds.to_string()], name, Some(hook));
            }
        }
    }

    fn reverted(&self) -> BTreeSet<usize> {
        let mut reverted = BTreeSet::new();
        for (index, entry) in self.entries.iter().enumerate().rev() {
            if !reverted.contains(&index) {
                reverted.extend(entry.reverts);
            }
        }
        reverted
    }

    /// It must work if the hook is as the change left it, whatever has happened to the others.
    fn revert(&mut self, index: usize) {
        let (entry, number) = (self.entries[index], (index + 1).to_string());
        let now = self.hooks.get(entry.name).copied();
        let files = self.sandbox.snapshot();
        let is_retimed =
            now.zip(entry.after).is_some_and(|(now, left)| Hook { timeout: left.timeout, ..now } == left);
        let keeps_place = entry
            .before
            .zip(entry.after)
            .is_some_and(|(old, new)| Hook { timeout: new.timeout, ..old } == new);
        if self.reverted().contains(&index) {
            self.sandbox.refused(&["revert", &number]).says("already been reverted");
        } else if now == entry.after {
            self.sandbox.ok(&["revert", &number]);
            return self.record(entry.name, entry.before, Some(index));
        } else if is_retimed && !(keeps_place && now == entry.before) {
            self.sandbox.refused(&["revert", &number]).says("has changed since");
        }
        files.assert_same(&self.sandbox.snapshot());
    }

    fn assert_agrees(&self) {
        let describe = |hook: &Value| {
            let (is_local, is_disabled) = (hook["scope"] == "local", hook["state"] == "disabled");
            (
                hook["name"].as_str().unwrap().to_owned(),
                Hook { is_local, is_disabled, timeout: hook["handler"]["timeout"].as_u64() },
            )
        };
        let mut listed: Vec<_> =
            self.sandbox.json(&["list"])["hooks"].as_array().unwrap().iter().map(describe).collect();
        listed.sort_by(|one, other| one.0.cmp(&other.0));
        assert_eq!(
            listed,
            self.hooks.iter().map(|(name, hook)| (name.to_string(), *hook)).collect::<Vec<_>>()
        );
        assert_eq!(self.sandbox.read_json(PROJECT)["shuffles"], self.shuffles);
        let (logged, reverted) = (log(&self.sandbox), self.reverted());
        let marks: Vec<bool> = logged.iter().rev().map(|entry| entry["reverted"] == true).collect();
        assert_eq!(marks, (0..self.entries.len()).map(|index| reverted.contains(&index)).collect::<Vec<_>>());
    }
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        1 => select(NAMES).prop_map(Step::AddOrRemove),
        3 => select(NAMES).prop_map(Step::Toggle),
        1 => select(NAMES).prop_map(Step::Move),
        2 => select(NAMES).prop_map(Step::SetTimeout),
        1 => select(NAMES).prop_map(Step::AddOrRemoveByHand),
        1 => Just(Step::Shuffle),
        5 => any::<Index>().prop_map(Step::Revert),
    ]
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn hookman_agrees_with_the_model(steps in prop::collection::vec(step(), 1..36)) {
        let sandbox = project_with(json!({"shuffles": 0}).to_string());
        let mut world = World { sandbox, hooks: BTreeMap::new(), entries: Vec::new(), shuffles: 0 };
        world.assert_agrees();
        for step in &steps {
            world.take(step);
            world.assert_agrees();
        }
    }
}
