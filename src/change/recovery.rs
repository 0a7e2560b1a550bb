//! Settles the change that a killed hookman left pending, so that it is either whole or not there at all.

use std::fs;

use super::{Change, FileChange, History, Role};
use crate::{
    error::{During, Result},
    sys::lock::{ClientLock, FolderLocks},
};

impl History {
    pub(super) fn recover(&mut self) -> Result<()> {
        let pending = self.pending_path();
        if !pending.exists() {
            return Ok(());
        }
        let forget = || fs::remove_file(&pending).during("remove", &pending);
        // It is synced before any file lands, so if it is incomplete then none did.
        let Some(mut change) = Change::read(&pending)? else { return forget() };
        let planned = change.files.len();
        if !change.record.is_outside() {
            settle(&change);
            change.files.retain(|file| file.holds(&file.after));
        }
        if change.files.is_empty() {
            return forget();
        }
        if change.files.len() < planned {
            change = interrupted(change);
        }
        change.record.number = self.next;
        let staging = pending.with_extension("new");
        change.write_synced(&staging)?;
        fs::rename(&staging, &pending).during("write history to", &pending)?;
        self.finish(&change)
    }
}

/// A change counts as made once its first settings file has landed, since the client then acts on it. The rest
/// follows it, one way or the other. A file that has been edited since, or cannot be written, stays as it is.
fn settle(change: &Change) {
    let mut locks = FolderLocks::default();
    locks.hold(change.wiring_folders());
    change.user_file().into_iter().for_each(ClientLock::clear_abandoned);
    change.clear_staging();
    let settings = change.files.iter().find(|file| file.role == Role::Settings);
    let Some(decisive) = settings.or(change.files.last()) else { return };
    let has_landed = |file: &&FileChange| file.holds(&file.after);
    let is_waiting = |file: &&FileChange| file.holds(&file.before);
    if has_landed(&decisive) {
        let mut rest = change.files.iter().filter(is_waiting);
        let _ = rest.try_for_each(|file| file.overwrite(&file.after, change.tag));
    } else if is_waiting(&decisive) {
        let mut landed = change.files.iter().rev().filter(has_landed);
        let _ = landed.try_for_each(|file| file.overwrite(&file.before, change.tag));
    }
    change.clear_staging();
    change.clear_folders();
}

/// The part of a change that landed, as a change of its own.
fn interrupted(Change { record, files, folders, .. }: Change) -> Change {
    let command = format!("{} (interrupted)", record.command);
    Change { folders, ..Change::new(record.number, command, record.project.as_deref(), None, files) }
}
