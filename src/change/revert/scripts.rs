//! A hook that a revert brings back needs its scripts, even if a later change deleted them as unused.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
};

use crate::{
    change::{History, Plan, Role},
    error::Result,
    settings::{Hook, Target, View, Wired},
    sys::{
        disk::{Content, Disk},
        paths,
    },
};

/// The last content of each of the scope's scripts that has been deleted since change `number`.
fn deleted_since(history: &History, number: u64, target: &Target) -> Result<BTreeMap<PathBuf, Content>> {
    let mut deleted = BTreeMap::new();
    for record in history.since(number, &target.settings)? {
        if record.files.iter().all(|file| deleted.contains_key(file) || file.exists()) {
            continue;
        }
        // A damaged entry is reported by `log`, and must not block this revert.
        let files = history.change(record.number).map(|change| change.files).unwrap_or_default();
        for file in files.into_iter().filter(|file| file.role == Role::Script && !file.path.exists()) {
            if let (Some(content), None) = (file.before, file.after) {
                deleted.entry(file.path).or_insert(content);
            }
        }
    }
    Ok(deleted)
}

pub fn restore_needed(plan: &mut Plan, history: &History, number: u64, target: &Target) -> Result<()> {
    let mut disk = plan.disk();
    let mut deleted = deleted_since(history, number, target)?;
    deleted.retain(|path, _| !disk.is_file(path));
    if deleted.is_empty() {
        return Ok(());
    }
    for (path, content) in &deleted {
        disk.set(paths::real(path), Some(content.clone()));
    }
    let before = View::load_despite_damage(&target.workspace, &Disk::default())?;
    let after = View::load_despite_damage(&target.workspace, &disk)?;
    let present: HashSet<Wired> = before.hooks_of(&target.settings).map(Hook::wired).collect();
    let returning = after.hooks_of(&target.settings).filter(|hook| !present.contains(&hook.wired()));
    let needed: BTreeSet<PathBuf> = returning.flat_map(|hook| hook.files(&disk)).collect();
    for (path, content) in deleted.into_iter().filter(|(path, _)| needed.contains(path)) {
        plan.copy_script(target, &path, content)?;
    }
    Ok(())
}
