//! What history last saw of one settings file, its `hookman.json` and its scripts.
//! A difference from it is an outside edit.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Change, FileChange, Role, bundle, delta, vacancies::Vacancies};
use crate::{
    catalog::stamp,
    error::{During, Result},
    settings::{Target, companions::SCRIPT_LIMIT, sidecar::Sidecar},
    sys::{
        disk::{self, Content, Disk},
        paths,
    },
    text::digest,
};

#[derive(Default, Serialize, Deserialize)]
struct About {
    vacancies: Vacancies,
    folders: BTreeSet<PathBuf>,
    files: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Seen {
    pub vacancies: Vacancies,
    /// The folders that hookman made, and may remove once they are empty.
    pub folders: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, Option<Content>>,
    unsaved: bool,
}

fn path(state: &Path, settings: &Path) -> PathBuf {
    state.join("seen").join(&digest([settings.as_os_str().as_encoded_bytes()])[..32])
}

/// Where hookman installs scripts by default, and where `hookman.json` says it does.
fn script_folders(target: &Target) -> Vec<PathBuf> {
    let chosen =
        Sidecar::read(&target.sidecar(), &Disk::default()).ok().and_then(|(sidecar, _)| sidecar.scripts_dir);
    let chosen = chosen.map(|folder| paths::normalize(&target.root().join(folder)));
    chosen.into_iter().chain([target.default_scripts()]).collect()
}

fn role_of(path: &Path, settings: &Path, sidecar: &Path) -> Role {
    if path == settings {
        Role::Settings
    } else if path.file_name() == sidecar.file_name() {
        // By name, because its folder changes when the settings file is linked elsewhere.
        Role::Sidecar
    } else {
        Role::Script
    }
}

fn concerns_hooks(role: Role, before: &Option<Content>, now: &Option<Content>) -> bool {
    match role {
        Role::Settings => delta::wiring_differs(before, now),
        Role::Sidecar => delta::disabled_differ(before, now),
        Role::Script | Role::Git => true,
    }
}

impl Seen {
    /// A missing or damaged record is an empty one: watching starts afresh.
    pub fn read(state: &Path, settings: &Path) -> Result<Self> {
        let (About { vacancies, folders, files }, contents) =
            bundle::read(&path(state, settings))?.unwrap_or_default();
        Ok(Self { vacancies, folders, files: files.into_iter().zip(contents).collect(), unsaved: false })
    }

    pub fn save(&mut self, state: &Path, settings: &Path) -> Result<()> {
        if !std::mem::take(&mut self.unsaved) {
            return Ok(());
        }
        let about = About {
            vacancies: self.vacancies.clone(),
            folders: self.folders.clone(),
            files: self.files.keys().cloned().collect(),
        };
        let path = path(state, settings);
        let staging = path.with_extension("new");
        bundle::write(&staging, &about, &self.files.values().cloned().collect::<Vec<_>>())?;
        fs::rename(&staging, &path).during("write history to", &path)
    }

    /// Catches up with the disk. Returns the edits that concern hooks.
    pub fn observe(&mut self, target: &Target) -> Vec<FileChange> {
        let mut edits = Vec::new();
        let first_sight = !self.files.contains_key(&target.settings);
        let sidecar = target.sidecar();
        let wiring = [target.settings.clone(), sidecar.clone()];
        let watched: BTreeSet<PathBuf> = self.files.keys().cloned().chain(wiring).collect();
        for path in watched {
            // What cannot be read now is compared when it can.
            let Ok(now) = disk::read(&path) else { continue };
            let role = role_of(&path, &target.settings, &sidecar);
            match self.files.insert(path.clone(), now.clone()) {
                Some(before) if before == now => continue,
                Some(before) if concerns_hooks(role, &before, &now) => {
                    edits.push(FileChange::new(target, &path, paths::real(&path), role, before, now));
                }
                _ => {}
            }
            self.unsaved = true;
        }
        if first_sight || !edits.is_empty() {
            script_folders(target).iter().for_each(|folder| self.watch_installed(folder));
        }
        edits
    }

    /// Starts watching the scripts that a teammate's hookman installed.
    fn watch_installed(&mut self, folder: &Path) {
        for path in paths::entries(folder) {
            let content = disk::read_at_most(&path, SCRIPT_LIMIT).ok().flatten();
            if content.as_ref().is_some_and(|content| stamp::read(&content.text()).is_some()) {
                self.files.entry(path).or_insert(content);
            }
        }
    }

    /// Takes note of a recorded change, as the record of `settings`.
    pub fn learn(&mut self, change: &Change, settings: &Path) {
        for file in &change.files {
            if file.settings != settings && !self.files.contains_key(&file.path) {
                continue;
            }
            match file.role {
                Role::Settings => {
                    self.learn_vacancies(file, change);
                    self.files.insert(file.path.clone(), file.after.clone());
                }
                // A script that someone else deleted may come back, so it stays watched.
                Role::Script if file.after.is_none() && !change.record.is_outside() => {
                    self.files.remove(&file.path);
                }
                Role::Script | Role::Sidecar => {
                    self.files.insert(file.path.clone(), file.after.clone());
                }
                Role::Git => {}
            }
            let is_new =
                |folder: &&Path| change.folders.binary_search_by(|new| new.as_path().cmp(folder)).is_ok();
            self.folders.extend(file.real.ancestors().filter(is_new).map(Path::to_owned));
            self.unsaved = true;
        }
    }

    fn learn_vacancies(&mut self, file: &FileChange, change: &Change) {
        let had_no_file = self.vacancies.no_file;
        match &file.parsed_before {
            Some(document) if file.before.is_some() => self.vacancies.learn(Some(document)),
            _ => self.vacancies.learn_from_bytes(file.before.as_ref()),
        }
        // The `{}` that `enable` finds is the one that `disable` left, in a file that is still hookman's own.
        let is_toggle = |other: &FileChange| {
            other.role == Role::Sidecar && other.settings == file.settings && other.before.is_some()
        };
        self.vacancies.no_file |= had_no_file && change.files.iter().any(is_toggle);
    }

    /// Removes the folders that hookman made above a deleted file, as far as they are empty.
    pub fn prune_above(&mut self, deleted: &Path) {
        for folder in deleted.ancestors().skip(1) {
            // One that is gone already may have been removed just before a crash.
            if !self.folders.contains(folder) || fs::remove_dir(folder).is_err() && folder.exists() {
                return;
            }
            self.folders.remove(folder);
            self.unsaved = true;
        }
    }
}
