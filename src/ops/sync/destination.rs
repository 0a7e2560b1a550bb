//! Plans a sync into one repository.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Cargo, Row, Status};
use crate::{
    change::{Plan, WiringEdit},
    error::{Error, Result},
    lint,
    ops::rewire::{describe, place_of},
    settings::{Hook, Scope, Target, View, Wired, Workspace, sidecar::Synced},
    sys::{disk::Disk, paths, platform},
    text::digest,
};

struct Destination<'a> {
    cargo: &'a Cargo<'a>,
    target: Target,
    plan: Plan,
    record: Synced,
    row: &'a mut Row,
}

/// How a hook of the source stands to the target's.
enum Standing<'t> {
    Absent,
    /// An earlier sync put it there, and nobody has changed it.
    Synced(&'t Hook),
    /// The target has its own copy of the wiring, which runs the same file.
    Own(&'t Hook),
    /// The target has a copy of the script somewhere else.
    Elsewhere(&'t Hook),
}

fn fingerprint(wired: &Wired) -> String {
    let mut group = wired.to_group();
    group.sort_all_objects();
    digest([wired.event.clone(), group.to_string()])[..16].to_owned()
}

/// Line ends are left out, because a checkout may change them.
fn file_hash(bytes: &[u8]) -> String {
    digest(String::from_utf8_lossy(bytes).lines())[..16].to_owned()
}

pub fn plan(
    cargo: &Cargo,
    workspace: &Arc<Workspace>,
    prune: bool,
    force: bool,
    row: &mut Row,
) -> Result<Plan> {
    if workspace.repository.is_none() && !workspace.project.join(".claude").exists() && !force {
        return Err(Error::new("it is neither a git repository nor a Claude Code project")
            .help("add --force to sync there all the same"));
    }
    let (target, plan) = (Target::of(workspace, Scope::Project)?, Plan::new(force));
    let record = plan.sidecar(&target)?.synced.remove(&cargo.origin).unwrap_or_default();
    let mut destination = Destination { cargo, target, plan, record, row };
    destination.carry(prune)?;
    let Destination { target, mut plan, record, row, .. } = destination;
    plan.edit_sidecar(&target, |sidecar| {
        match record == Synced::default() {
            true => sidecar.synced.remove(&cargo.origin),
            false => sidecar.synced.insert(cargo.origin.clone(), record),
        };
        Ok(())
    })?;
    row.files = plan.changes().iter().filter(|file| file.role == crate::change::Role::Script).count();
    if row.status == Status::InSync && !plan.is_empty() {
        row.status = Status::Changed;
    }
    Ok(plan)
}

impl Destination<'_> {
    fn is_as_synced(&self, hook: &Hook) -> bool {
        let wired = hook.wired();
        self.record.hooks.get(&wired.id(Scope::Project)) == Some(&fingerprint(&wired))
    }

    fn conflict(&mut self, note: String) {
        self.row.status = Status::Conflict;
        if !self.row.notes.contains(&note) {
            self.row.notes.push(note);
        }
    }

    /// `incoming` is the source's hook as it would be here, and `alike` the unclaimed hooks of its event and name.
    fn standing<'t>(
        &self,
        incoming: &Hook,
        original: &Hook,
        alike: &[&'t Hook],
        same_event: &[&'t Hook],
    ) -> Standing<'t> {
        let action = incoming.action();
        let is_stale = |hook: &&&Hook| {
            self.is_as_synced(hook) && !self.cargo.ids.contains(&hook.wired().id(Scope::Project))
        };
        let same_action = || alike.iter().filter(|hook| hook.action() == action);
        let found = same_action()
            .find(|hook| hook.has_matcher_of(incoming))
            // The source has changed its matcher or parameters since.
            .or_else(|| {
                alike.iter().filter(is_stale).find(|hook| {
                    hook.action() == action || hook.script().is_some() && hook.script() == incoming.script()
                })
            })
            .or_else(|| {
                same_action().find(|hook| !self.cargo.ids.contains(&hook.wired().id(Scope::Project)))
            });
        if let Some(hook) = found {
            return if self.is_as_synced(hook) { Standing::Synced(hook) } else { Standing::Own(hook) };
        }
        let text_of =
            |script: &Path| Disk::default().head(script, 1 << 20).map(|content| file_hash(&content.bytes));
        let Some((script, arguments)) = original.command().sole_call() else { return Standing::Absent };
        let is_copy = |hook: &&&Hook| {
            let calls = hook.command().sole_call().filter(|(path, own)| {
                *own == arguments
                    && Some(*path) != incoming.script()
                    && hook.handler.condition() == incoming.handler.condition()
            });
            calls.is_some_and(|(path, _)| {
                paths::file_name(path) == paths::file_name(script) || text_of(path) == text_of(script)
            })
        };
        same_event
            .iter()
            .filter(|hook| !self.record.hooks.contains_key(&hook.id))
            .find(is_copy)
            .map_or(Standing::Absent, |hook| Standing::Elsewhere(hook))
    }

    /// Returns whether the file is now the source's.
    fn carry_file(&mut self, name: &Path) -> Result<bool> {
        let (content, key) = (&self.cargo.files[name], platform::shell_path(name));
        let (path, hash) = (self.target.root().join(name), file_hash(&content.bytes));
        let present = self.plan.read(&path)?.map(|present| file_hash(&present.bytes));
        match (&present, self.record.files.get(&key)) {
            (Some(present), _) if *present == hash => {
                // An identical file that no sync put there stays the target's own.
                self.record.files.entry(key).and_modify(|recorded| *recorded = hash);
                return if content.is_executable() {
                    self.plan.make_executable(&self.target, &path).map(|()| true)
                } else {
                    Ok(true)
                };
            }
            (Some(present), recorded) if recorded != Some(present) && !self.plan.force => {
                let why =
                    if recorded.is_some() { "was edited there" } else { "differs, and no sync put it there" };
                self.conflict(format!("kept {key}, which {why} (--force overwrites it)"));
                return Ok(false);
            }
            _ => {}
        }
        self.plan.write_script(&self.target, &path, &content.bytes, content.is_executable())?;
        self.record.files.insert(key, hash);
        Ok(true)
    }

    fn carry(&mut self, prune: bool) -> Result<()> {
        let mut edit = WiringEdit::open(&mut self.plan, &self.target)?.restoring_vacancies()?;
        let view = View::of_settings(&self.target.workspace, &Disk::default())?;
        let source = view.source(&self.target.settings).ok_or_else(Error::stale)?;
        self.plan.require_unchanged(source)?;
        let own: Vec<&Hook> =
            view.hooks.iter().filter(|hook| hook.scope() == Scope::Project && hook.fault.is_none()).collect();
        let mut by_name: HashMap<(&str, &str), Vec<&Hook>> = HashMap::new();
        let mut by_event: HashMap<&str, Vec<&Hook>> = HashMap::new();
        for &hook in &own {
            by_name.entry((&hook.event_name, hook.name())).or_default().push(hook);
            by_event.entry(&hook.event_name).or_default().extend(
                Some(hook)
                    .filter(|hook| hook.script().is_some() && !self.record.hooks.contains_key(&hook.id)),
            );
        }
        let (mut edits, mut additions, mut claimed) = (Vec::new(), Vec::new(), HashSet::new());
        for (original, files) in &self.cargo.hooks {
            let (wired, name) = (original.wired(), original.name());
            let alike: Vec<&Hook> = by_name
                .get(&(wired.event.as_str(), name))
                .into_iter()
                .flatten()
                .copied()
                .filter(|hook| !claimed.contains(&hook.id))
                .collect();
            let standing = self.standing(
                &Hook::proposed(source, &wired),
                original,
                &alike,
                by_event.get(wired.event.as_str()).map_or(&[], Vec::as_slice),
            );
            if let Standing::Elsewhere(copy) = standing {
                self.row.notes.push(format!(
                    "kept its own copy of {name}, {}",
                    copy.script().map(|script| view.workspace.show(script)).unwrap_or_default()
                ));
                continue;
            }
            if matches!(standing, Standing::Absent | Standing::Synced(_))
                && lint::holds_secret(&original.handler)
                && !self.plan.force
                && !alike.iter().any(|hook| hook.wired() == wired)
            {
                self.conflict(format!("left out {name}, which holds a secret (--force carries it)"));
                continue;
            }
            let is_whole =
                files.iter().try_fold(true, |whole, file| Ok::<_, Error>(self.carry_file(file)? && whole))?;
            match standing {
                Standing::Synced(hook) | Standing::Own(hook) if hook.parked_in.is_some() => {
                    claimed.insert(&hook.id);
                    self.row.notes.push(format!("{name} stays disabled"));
                    continue;
                }
                Standing::Own(hook) => {
                    claimed.insert(&hook.id);
                    continue;
                }
                Standing::Synced(hook) => {
                    claimed.insert(&hook.id);
                    if hook.wired() != wired {
                        self.record.hooks.remove(&hook.wired().id(Scope::Project));
                        edits.push((place_of(hook)?, hook.wired(), Some(wired.clone())));
                        self.row.updated += 1;
                    }
                }
                // Wiring it would run the target's file under the source's name.
                Standing::Absent if is_whole => {
                    additions.push(wired.clone());
                    self.row.added += 1;
                }
                Standing::Absent | Standing::Elsewhere(_) => continue,
            }
            self.record.hooks.insert(wired.id(Scope::Project), fingerprint(&wired));
            describe(&mut self.plan, &self.target, &wired, original.noted.as_deref())?;
        }
        let stale: Vec<&Hook> = own
            .iter()
            .copied()
            .filter(|hook| {
                !claimed.contains(&hook.id)
                    && hook.place.is_some()
                    && self.is_as_synced(hook)
                    && !self.cargo.ids.contains(&hook.wired().id(Scope::Project))
            })
            .collect();
        for hook in stale {
            if prune {
                self.record.hooks.remove(&hook.wired().id(Scope::Project));
                describe(&mut self.plan, &self.target, &hook.wired(), Some(""))?;
                edits.push((place_of(hook)?, hook.wired(), None));
                self.row.removed += 1;
            } else {
                self.row.notes.push(format!("{} is gone from the source (--prune removes it)", hook.name()));
            }
        }
        edit.rewrite(edits)?;
        additions.iter().try_for_each(|wired| edit.insert(wired, None))?;
        edit.save(&mut self.plan)?;
        if prune { self.prune_files() } else { Ok(()) }
    }

    /// Deletes the files that a sync put there, that are unedited, and that no hook needs any more.
    fn prune_files(&mut self) -> Result<()> {
        let root = self.target.root().to_owned();
        let in_use = self.plan.in_use(&self.target)?;
        let has_user = |cases: &str| {
            self.record.files.keys().any(|script| {
                script != cases
                    && crate::settings::companions::cases_file(script.as_ref()) == Path::new(cases)
                    && in_use.contains(&root.join(script))
            })
        };
        let mut unused: Vec<PathBuf> = Vec::new();
        // The record is a file in the repository, so its paths are checked like any other input.
        for (name, hash) in self.record.files.iter().filter(|(name, _)| {
            paths::normalize(&root.join(name)).starts_with(&root)
                && !self.cargo.files.contains_key(Path::new(name))
                && !has_user(name)
        }) {
            if self.plan.read(&root.join(name))?.is_some_and(|content| file_hash(&content.bytes) == *hash) {
                unused.push(root.join(name));
            }
        }
        self.plan.retire_exactly(&self.target, &unused)?;
        let disk = self.plan.disk();
        self.record.files.retain(|name, _| disk.is_file(&root.join(name)));
        Ok(())
    }
}
