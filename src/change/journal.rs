//! Writes a change so that a crash at any moment loses nothing.
//!
//! The change is stored as `pending` first. Each file is then staged beside its place, synced, and renamed.
//! Whoever finds `pending` later records the files that did land, and clears away the rest.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{Change, FileChange, History, Role};
use crate::{
    error::{During, Result},
    settings::Scope,
    sys::{
        disk::{self, Content},
        lock::{self, ClientLock},
        paths, platform, write,
    },
};

fn holds(path: &Path, content: &Option<Content>) -> bool {
    disk::read(path).is_ok_and(|now| now == *content)
}

/// Locks by real path, which also keeps out a hookman with another state folder, and leaves no file behind.
fn lock_folders(files: &[FileChange]) -> Vec<File> {
    let wiring = files.iter().filter(|file| matches!(file.role, Role::Settings | Role::Sidecar));
    let mut folders: Vec<&Path> = wiring.map(|file| paths::folder(&file.real)).collect();
    folders.sort();
    folders.dedup();
    let handles: Vec<File> = folders.iter().filter_map(|folder| platform::open_folder(folder)).collect();
    for handle in &handles {
        // Some network file systems cannot lock a folder. The comparison before the rename still guards those.
        let _ = lock::exclusive(handle);
    }
    handles
}

impl History {
    fn pending_path(&self) -> PathBuf {
        self.state.join("changes").join("pending")
    }

    /// Writes the files and records the change. False means that a file has changed since it was planned.
    pub(super) fn commit(&mut self, change: &mut Change) -> Result<bool> {
        for folder in change
            .files
            .iter()
            .filter(|file| file.after.is_some())
            .flat_map(|file| write::missing_folders(&file.real))
        {
            if !change.folders.contains(&folder) {
                change.folders.push(folder);
            }
        }
        let outcome = self.write_files(change);
        match outcome {
            Ok(true) => self.finish(change)?,
            _ if change.files.iter().any(|file| holds(&file.real, &file.after)) && outcome.is_err() => {
                self.recover()?
            }
            _ => self.discard(change),
        }
        outcome
    }

    fn write_files(&self, change: &Change) -> Result<bool> {
        let number = change.record.number;
        let mut unsynced = vec![change.write(&self.pending_path())?];
        change.folders.iter().try_for_each(|folder| fs::create_dir_all(folder).during("create", folder))?;
        for file in &change.files {
            if let Some(content) = &file.after {
                unsynced.push(
                    write::stage(&file.real, &write::staging_path(&file.real, number), content)
                        .during("write", &file.path)?,
                );
            }
            // A sync of many repositories must not run out of file handles.
            if unsynced.len() >= 64 {
                write::sync_all(&std::mem::take(&mut unsynced)).during("write", &file.path)?;
            }
        }
        write::sync_all(&unsynced).during("write", &change.files[0].path)?;
        drop(unsynced);

        let _folder_locks = lock_folders(&change.files);
        let user_file =
            change.files.iter().find(|file| file.role == Role::Settings && file.scope == Scope::User);
        let _client_lock =
            user_file.map(|file| ClientLock::take(&file.path).during("lock", &file.path)).transpose()?;
        if !change.files.iter().all(|file| holds(&file.real, &file.before)) {
            return Ok(false);
        }
        for (done, file) in change.files.iter().enumerate() {
            let landed = match file.after {
                Some(_) => fs::rename(write::staging_path(&file.real, number), &file.real),
                None => fs::remove_file(&file.real),
            };
            if landed.is_err() {
                // What cannot be taken back is recorded as an interrupted change.
                let _ = change.files[..done].iter().rev().try_for_each(|file| take_back(file, number));
                landed.during("write", &file.path)?;
            }
        }
        Ok(true)
    }

    /// Removes what was staged and did not land. There is no one to tell if that fails.
    fn clear_staging(change: &Change) {
        for file in &change.files {
            let _ = fs::remove_file(write::staging_path(&file.real, change.record.number));
        }
        for folder in change.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }

    fn discard(&self, change: &Change) {
        Self::clear_staging(change);
        let _ = fs::remove_file(self.pending_path());
    }

    /// The bookkeeping after the files have landed. Doing it twice does no harm.
    fn finish(&mut self, change: &Change) -> Result<()> {
        change.record.settings.iter().try_for_each(|settings| self.seen(settings).map(drop))?;
        for (settings, seen) in &mut self.seen {
            change
                .files
                .iter()
                .for_each(|file| seen.learn(file, file.settings == *settings, &change.folders));
        }
        // Twice, because two scopes may each have made one of the folders.
        for file in change.files.iter().chain(&change.files).filter(|file| file.after.is_none()) {
            self.seen.values_mut().for_each(|seen| seen.prune_above(&file.real));
        }
        self.save_seen()?;
        let entry = self.entry_path(change.record.number);
        fs::rename(self.pending_path(), &entry).during("write history to", &entry)?;
        self.list(&change.record)
    }

    pub(super) fn recover(&mut self) -> Result<()> {
        let pending = self.pending_path();
        if !pending.exists() {
            return Ok(());
        }
        // It is synced before any file lands, so if it is incomplete then none did.
        let Some(mut change) = Change::read(&pending)? else {
            return fs::remove_file(&pending).during("remove", &pending);
        };
        Self::clear_staging(&change);
        let planned = change.files.len();
        change.files.retain(|file| holds(&file.real, &file.after));
        if change.files.is_empty() {
            return fs::remove_file(&pending).during("remove", &pending);
        }
        if change.files.len() < planned || change.record.number != self.next {
            let (record, whole) = (change.record, change.files.len() == planned);
            let command = if whole { record.command } else { format!("{} (interrupted)", record.command) };
            let landed = Change::new(
                self.next,
                command,
                record.project.as_deref(),
                record.reverts.filter(|_| whole),
                change.files,
            );
            change = Change { folders: change.folders, ..landed };
            let staging = pending.with_extension("new");
            change.write(&staging)?;
            fs::rename(&staging, &pending).during("write history to", &pending)?;
        }
        self.finish(&change)
    }
}

fn take_back(file: &FileChange, number: u64) -> io::Result<()> {
    let Some(content) = &file.before else { return fs::remove_file(&file.real) };
    let staging = write::staging_path(&file.real, number);
    write::stage(&file.real, &staging, content)?.sync_all()?;
    fs::rename(staging, &file.real)
}
