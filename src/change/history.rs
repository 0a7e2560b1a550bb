//! The numbered changes in the state folder.

use std::{
    collections::{HashMap, hash_map::Entry},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{Change, Record, log::Log, seen::Seen, summary};
use crate::{
    error::{During, Error, Result},
    settings::Target,
    sys::{lock, paths, write},
};

pub const MAX_CHANGES: usize = 10_000;
pub const MAX_BYTES: u64 = 256 << 20;

/// Holds the state folder's lock for as long as it lives.
pub struct History {
    pub(super) state: PathBuf,
    pub(super) next: u64,
    pub(super) seen: HashMap<PathBuf, Seen>,
    pub(super) log: Log,
    /// `None` if the folder can only be read.
    lock: Option<File>,
}

fn lock_file(state: &Path) -> io::Result<File> {
    write::create_private(&state.join("lock"))
}

impl History {
    fn new(state: &Path, lock: Option<File>) -> Self {
        let log = Log(state.join("log.jsonl"));
        Self { state: state.to_owned(), next: 1, seen: HashMap::new(), log, lock }
    }

    /// For a command that writes nothing itself. It records the outside edits to `targets`, if the folder allows.
    pub fn open_to_read(state: &Path, targets: &[Target]) -> Result<Self> {
        if lock_file(state).is_err() {
            let history = Self::new(state, None);
            return Ok(Self { next: history.log.last_number()?.map_or(1, |last| last + 1), ..history });
        }
        let mut history = Self::open(state)?;
        history.observe(targets)?;
        history.save_seen()?;
        Ok(history)
    }

    pub fn is_read_only(&self) -> bool {
        self.lock.is_none()
    }

    /// Waits for other hookman processes, and finishes the bookkeeping of one that was killed.
    pub fn open(state: &Path) -> Result<Self> {
        let unusable = |error: Error| {
            error.help("hookman changes nothing that it cannot undo: make that folder writable, or set HOOKMAN_STATE_DIR")
        };
        let lock = lock_file(state).during("keep history in", state).map_err(unusable)?;
        lock::exclusive(&lock).during("lock", state)?;
        let mut history = Self::new(state, Some(lock));
        match history.log.last_number()? {
            Some(last) => history.next = last + 1,
            None => history.stored_numbers().into_iter().try_for_each(|number| history.relist(number))?,
        }
        while history.entry_path(history.next).exists() {
            history.relist(history.next)?;
        }
        history.recover()?;
        Ok(history)
    }

    pub(super) fn entry_path(&self, number: u64) -> PathBuf {
        self.state.join("changes").join(number.to_string())
    }

    fn stored_numbers(&self) -> Vec<u64> {
        let entries = paths::entries(&self.state.join("changes"));
        let mut numbers: Vec<u64> =
            entries.iter().filter_map(|path| paths::file_name(path).parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Lists a stored change whose line in the log was lost.
    fn relist(&mut self, number: u64) -> Result<()> {
        self.next = number + 1;
        Change::read(&self.entry_path(number))?.map_or(Ok(()), |change| self.log.append(&change.record))
    }

    pub(super) fn seen(&mut self, settings: &Path) -> Result<&mut Seen> {
        Ok(match self.seen.entry(settings.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Seen::read(&self.state, settings)?),
        })
    }

    pub(super) fn save_seen(&mut self) -> Result<()> {
        self.seen.iter_mut().try_for_each(|(settings, seen)| seen.save(&self.state, settings))
    }

    /// Records what has been done to these files outside hookman since it last looked.
    pub fn observe(&mut self, targets: &[Target]) -> Result<()> {
        for target in targets {
            let edits = self.seen(&target.settings)?.observe(target);
            if !edits.is_empty() {
                let change = Change::new(self.next, summary::headline(&edits), None, None, edits);
                // Once `seen` has moved on, this is the only copy of what the edit replaced.
                change.write_synced(&self.pending_path())?;
                self.finish(&change)?;
            }
        }
        Ok(())
    }

    /// Puts a stored change in the log.
    pub(super) fn list(&mut self, record: &Record) -> Result<()> {
        self.log.append(record)?;
        self.next = record.number + 1;
        // Pruning reads the whole log, so it waits for a hundred changes or for some megabytes.
        let interval = ((16 << 20) / record.size.max(1)).clamp(1, 100);
        if record.number.is_multiple_of(interval) { self.prune() } else { Ok(()) }
    }

    fn prune(&self) -> Result<()> {
        let (mut kept, mut bytes, mut oldest, mut over) = (Vec::new(), 0, 0, false);
        self.log.visit(|line| {
            over = kept.len() >= MAX_CHANGES || bytes >= MAX_BYTES;
            if let Some(record) = self.log.parse(line)?.filter(|_| !over) {
                (bytes, oldest) = (bytes + record.size, record.number);
                kept.push(line.to_vec());
            }
            Ok(!over)
        })?;
        if over {
            self.log.rewrite(&kept)?;
            for number in self.stored_numbers().into_iter().take_while(|&number| number < oldest) {
                fs::remove_file(self.entry_path(number)).during("prune", &self.entry_path(number))?;
            }
        }
        Ok(())
    }

    /// A large entry is judged by its size alone, so that listing stays quick.
    pub fn looks_intact(&self, record: &Record) -> bool {
        let path = self.entry_path(record.number);
        match record.size {
            ..65_536 => matches!(Change::read(&path), Ok(Some(_))),
            size => fs::metadata(path).is_ok_and(|entry| entry.len() > size),
        }
    }

    pub fn change(&self, number: u64) -> Result<Change> {
        let path = self.entry_path(number);
        Change::read(&path)?.ok_or_else(|| match number {
            _ if path.exists() => {
                Error::new(format!("the record of change {number} is damaged")).help(format!(
                    "it cannot be shown or reverted, but other changes can; the file is {}",
                    path.display()
                ))
            }
            1.. if number < self.next => Error::new(format!("change {number} is no longer in the history"))
                .help(format!(
                    "history keeps the newest {MAX_CHANGES} changes, up to {} MiB",
                    MAX_BYTES >> 20
                )),
            _ => Error::new(format!("there is no change {number}")).help("`hookman log` lists the changes"),
        })
    }
}
