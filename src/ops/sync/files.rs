//! Carries scripts, helpers and cases files into a target, and prunes them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{cargo::Parcel, destination::Destination, ledger::file_hash};
use crate::{
    error::Result,
    settings::companions,
    sys::{paths, platform},
};

/// How a target's file stands to the source's.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It is absent, or may be overwritten.
    Due,
    /// It is the same, and perhaps the target's own.
    Equal,
    /// The plan has dealt with it.
    Carried,
    /// The target's own text stays.
    InTheWay,
}

impl Destination<'_> {
    fn standing(&mut self, name: &Path) -> Result<Standing> {
        if let Some(&known) = self.standings.get(name) {
            return Ok(known);
        }
        let key = platform::shell_path(name);
        let present =
            self.plan.read(&self.target.root().join(name))?.map(|present| file_hash(&present.bytes));
        let standing = match (&present, self.record.files.get(&key)) {
            (Some(present), _) if *present == self.cargo.files[name].hash => Standing::Equal,
            (Some(present), recorded) if recorded != Some(present) && !self.plan.force => {
                let why =
                    if recorded.is_some() { "was edited there" } else { "differs, and no sync put it there" };
                self.row.conflict(format!("kept {key}, which {why} (--force overwrites it)"));
                Standing::InTheWay
            }
            _ => Standing::Due,
        };
        self.standings.insert(name.to_owned(), standing);
        Ok(standing)
    }

    /// Whether the hook would run the source's code here. A cases file has no part in that.
    pub fn has_room_for(&mut self, parcel: &Parcel) -> Result<bool> {
        let mut has_room = true;
        for name in &parcel.files {
            has_room &= self.standing(name)? != Standing::InTheWay || companions::is_cases_file(name);
        }
        Ok(has_room)
    }

    pub fn carry_files(&mut self, parcel: &Parcel) -> Result<()> {
        for name in &parcel.files {
            let (file, key) = (&self.cargo.files[name], platform::shell_path(name));
            let (path, executable) = (self.target.root().join(name), file.content.is_executable());
            match self.standing(name)? {
                Standing::Carried | Standing::InTheWay => continue,
                Standing::Due => {
                    self.plan.write_script(&self.target, &path, &file.content.bytes, executable)?;
                    self.record.files.insert(key, file.hash.clone());
                }
                Standing::Equal => {
                    if executable {
                        self.plan.make_executable(&self.target, &path)?;
                    }
                    // An identical file that no sync put there stays the target's own.
                    self.record.files.entry(key).and_modify(|recorded| recorded.clone_from(&file.hash));
                }
            }
            self.standings.insert(name.clone(), Standing::Carried);
        }
        Ok(())
    }

    /// Deletes the files that a sync put there, that are unedited, and that no hook needs any more.
    pub fn prune_files(&mut self) -> Result<()> {
        let root = self.target.root().to_owned();
        let recorded =
            self.record.files.iter().map(|(name, hash)| (name, paths::normalize(&root.join(name)), hash));
        // The record is a file in the repository, so its paths are checked like any other input.
        let recorded: Vec<_> = recorded.filter(|(_, path, _)| path.starts_with(&root)).collect();
        let dropped: Vec<_> =
            recorded.iter().filter(|(name, ..)| !self.cargo.files.contains_key(Path::new(name))).collect();
        if dropped.is_empty() {
            return Ok(());
        }
        let in_use = self.plan.in_use(&self.target)?;
        let scripts = recorded.iter().map(|(_, path, _)| path).filter(|path| in_use.contains(path));
        // The cases that the source has dropped for a script that it still has are not spared.
        let orphans = scripts.filter(|path| !self.cargo.files.contains_key(&paths::relative(path, &root)));
        let spared: HashSet<PathBuf> = orphans.map(|script| companions::cases_file(script)).collect();
        let mut unused = Vec::new();
        for (name, path, hash) in
            dropped.into_iter().filter(|(_, path, _)| !spared.contains(path) && !in_use.contains(path))
        {
            match self.plan.read(path)? {
                Some(content) if file_hash(&content.bytes) == **hash => unused.push(path.clone()),
                Some(_) => self.row.notes.push(format!("kept {name}, which was edited there")),
                None => {}
            }
        }
        self.plan.retire_exactly(&self.target, &unused)?;
        let disk = self.plan.disk();
        self.record.files.retain(|name, _| disk.is_file(&root.join(name)));
        Ok(())
    }
}
