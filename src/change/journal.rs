//! Writes a change so that a crash at any moment loses nothing.
//!
//! The change is stored as `pending` first. Each file is then staged beside its place, synced, and renamed.
//! Whoever finds `pending` later completes the change or takes it back: see `recovery.rs`.
//!
//! Folders are not synced. A rename that a power cut loses leaves the old file whole, and journalling file
//! systems keep renames in order, so a second wait for the disk would buy nothing that is promised.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{Change, FileChange, History, Role};
use crate::{
    error::{During, Error, Result},
    settings::Scope,
    sys::{
        disk::{self, Content},
        lock::{ClientLock, FolderLocks},
        paths, write,
    },
};

/// A sync of many repositories must not run out of file handles.
const MOST_OPEN_FILES: usize = 64;

impl FileChange {
    pub(super) fn holds(&self, content: &Option<Content>) -> bool {
        disk::read(&self.real).is_ok_and(|now| now == *content)
    }

    /// Makes the file hold `content`, by itself and at once.
    pub(super) fn overwrite(&self, content: &Option<Content>, tag: u32) -> io::Result<()> {
        let Some(content) = content else { return fs::remove_file(&self.real) };
        let staging = write::staging_path(&self.real, tag);
        write::stage(&self.real, &staging, content)?.sync_all()?;
        write::put_in_place(&staging, &self.real)
    }
}

impl Change {
    fn wiring(&self) -> impl Iterator<Item = &FileChange> {
        self.files.iter().filter(|file| matches!(file.role, Role::Settings | Role::Sidecar))
    }

    /// The real folders of its wiring. Locking them keeps out a hookman with another state folder.
    pub(super) fn wiring_folders(&self) -> Vec<&Path> {
        self.wiring().map(|file| paths::folder(&file.real)).collect()
    }

    /// The user's settings file, which the client locks too.
    pub(super) fn user_file(&self) -> Option<&Path> {
        let file = self.files.iter().find(|file| file.role == Role::Settings && file.scope == Scope::User)?;
        Some(&file.path)
    }

    fn note_missing_folders(&mut self) {
        let written = self.files.iter().filter(|file| file.after.is_some());
        self.folders = written.flat_map(|file| write::missing_folders(&file.real)).collect();
        self.folders.sort();
        self.folders.dedup();
    }

    /// Writes each new content beside its place, and syncs them all along with `pending`.
    fn stage(&self, pending: File) -> Result<()> {
        self.folders.iter().try_for_each(|folder| fs::create_dir_all(folder).during("create", folder))?;
        let mut unsynced = vec![pending];
        for (index, file) in self.files.iter().enumerate() {
            if let Some(content) = &file.after {
                match write::stage(&file.real, &write::staging_path(&file.real, self.tag), content) {
                    // Another hookman has just removed the empty folder.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Error::stale()),
                    staged => unsynced.push(staged.during("write", &file.path)?),
                }
            }
            if unsynced.len() >= MOST_OPEN_FILES || index + 1 == self.files.len() {
                write::sync_all(&std::mem::take(&mut unsynced)).during("write", &file.path)?;
            }
        }
        Ok(())
    }

    /// Puts the staged files in their places, unless one of those has changed since it was planned.
    fn land(&self, locks: &mut FolderLocks) -> Result<()> {
        locks.hold(self.wiring_folders());
        let lock = |file| ClientLock::take(file).during("lock", file);
        let _client_lock = self.user_file().map(lock).transpose()?;
        if !self.files.iter().all(|file| file.holds(&file.before)) {
            return Err(Error::stale());
        }
        for (done, file) in self.files.iter().enumerate() {
            let landed = match file.after {
                Some(_) => write::put_in_place(&write::staging_path(&file.real, self.tag), &file.real),
                None => fs::remove_file(&file.real),
            };
            if landed.is_err() {
                // What cannot be taken back now is left to recovery.
                let _ = self.files[..done]
                    .iter()
                    .rev()
                    .try_for_each(|file| file.overwrite(&file.before, self.tag));
                return landed.during("write", &file.path);
            }
        }
        Ok(())
    }

    /// Removes what was staged and did not land.
    pub(super) fn clear_staging(&self) {
        for file in &self.files {
            write::clear_staging(&write::staging_path(&file.real, self.tag), &file.real);
        }
    }

    /// Removes the folders that it made, as far as they are empty.
    pub(super) fn clear_folders(&self) {
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

impl History {
    pub(super) fn pending_path(&self) -> PathBuf {
        self.state.join("changes").join("pending")
    }

    /// Writes the files and records the change. The error is a stale one if a file has changed since the plan.
    pub(super) fn commit(&mut self, change: &mut Change, locks: &mut FolderLocks) -> Result<()> {
        change.note_missing_folders();
        let staged = change.write(&self.pending_path()).and_then(|pending| change.stage(pending));
        let was_staged = staged.is_ok();
        let Err(error) = staged.and_then(|()| change.land(locks)) else {
            // The change is whole and stored. If the disk is too full to list it, the next command does.
            let _ = self.finish(change);
            return Ok(());
        };
        change.clear_staging();
        change.clear_folders();
        // An empty folder may be removed and made again, and a lock on the old one would then guard nothing.
        if change.wiring().any(|file| !file.real.exists()) {
            *locks = FolderLocks::default();
        }
        let is_half_done =
            was_staged && !error.is_stale() && change.files.iter().any(|file| file.holds(&file.after));
        if !is_half_done {
            let _ = fs::remove_file(self.pending_path());
        }
        Err(error)
    }

    /// The bookkeeping after the files have landed. Doing it twice does no harm.
    pub(super) fn finish(&mut self, change: &Change) -> Result<()> {
        change.record.settings.iter().try_for_each(|settings| self.seen(settings).map(drop))?;
        self.seen.iter_mut().for_each(|(settings, seen)| seen.learn(change, settings));
        if !change.record.is_outside() {
            // Twice, because two scopes may each have made one of the folders.
            for file in change.files.iter().chain(&change.files).filter(|file| file.after.is_none()) {
                self.seen.values_mut().for_each(|seen| seen.prune_above(&file.real));
            }
        }
        self.save_seen()?;
        let entry = self.entry_path(change.record.number);
        fs::rename(self.pending_path(), &entry).during("write history to", &entry)?;
        self.list(&change.record)
    }
}
