//! The numbered changes in the state folder.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FileChange, Record, bundle, log::Log, seen::Seen, summary};
use crate::{
    error::{During, Error, Result},
    settings::Target,
    sys::{lock, paths, write},
};

pub const MAX_CHANGES: usize = 10_000;
pub const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub record: Record,
    pub files: Vec<FileChange>,
    /// The folders that it made, outermost first.
    pub folders: Vec<PathBuf>,
}

/// Holds the state folder's lock for as long as it lives.
pub struct History {
    pub(super) state: PathBuf,
    pub(super) next: u64,
    pub(super) seen: HashMap<PathBuf, Seen>,
    log: Log,
    _lock: File,
}

/// Part of the log, newest first.
#[derive(Default)]
pub struct Listing {
    /// Each record, and whether it has been reverted.
    pub records: Vec<(Record, bool)>,
    pub damaged_lines: usize,
    pub has_more: bool,
}

impl Change {
    pub(super) fn new(
        number: u64,
        command: String,
        project: Option<&Path>,
        reverts: Option<u64>,
        files: Vec<FileChange>,
    ) -> Self {
        let mut settings: Vec<PathBuf> = files.iter().map(|file| file.settings.clone()).collect();
        settings.sort();
        settings.dedup();
        let size = files
            .iter()
            .map(|file| (FileChange::bytes(&file.before).len() + FileChange::bytes(&file.after).len()) as u64)
            .sum();
        let (project, paths) =
            (project.map(Path::to_owned), files.iter().map(|file| file.path.clone()).collect());
        let time = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        let record = Record {
            version: bundle::VERSION,
            number,
            time,
            command,
            project,
            settings,
            files: paths,
            reverts,
            size,
        };
        Self { record, files, folders: Vec::new() }
    }

    pub(super) fn write(&self, path: &Path) -> Result<File> {
        bundle::write(
            path,
            self,
            &self.files.iter().flat_map(|file| [file.before.clone(), file.after.clone()]).collect::<Vec<_>>(),
        )
    }

    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let Some((mut change, contents)) = bundle::read::<Self>(path)? else { return Ok(None) };
        for (file, sides) in change.files.iter_mut().zip(contents.chunks_exact(2)) {
            (file.before, file.after) = (sides[0].clone(), sides[1].clone());
        }
        Ok(Some(change))
    }
}

impl History {
    /// Waits for other hookman processes, and finishes the bookkeeping of one that was killed.
    pub fn open(state: &Path) -> Result<Self> {
        let unusable = |error: Error| {
            error.help("hookman changes nothing that it cannot undo: make that folder writable, or set HOOKMAN_STATE_DIR")
        };
        let lock =
            write::create_private(&state.join("lock")).during("keep history in", state).map_err(unusable)?;
        lock::exclusive(&lock).during("lock", state)?;
        let log = Log(state.join("log.jsonl"));
        let mut history = Self { state: state.to_owned(), next: 1, seen: HashMap::new(), log, _lock: lock };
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
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(unknown) => {
                unknown.insert(Seen::read(&self.state, settings)?)
            }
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
                change.write(&self.entry_path(self.next))?;
                self.save_seen()?;
                self.list(&change.record)?;
            }
        }
        Ok(())
    }

    /// Observes for a command that writes nothing itself.
    pub fn catch_up(&mut self, targets: &[Target]) -> Result<()> {
        self.observe(targets).and_then(|()| self.save_seen())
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

    /// Visits the changes that were made from `project` or that concern one of `settings`, newest first.
    fn walk(
        &self,
        project: Option<&Path>,
        settings: &[PathBuf],
        mut visit: impl FnMut(Record, bool) -> bool,
    ) -> Result<usize> {
        let quoted: Vec<String> = settings
            .iter()
            .map(PathBuf::as_path)
            .chain(project)
            .filter_map(|path| serde_json::to_string(path).ok())
            .collect();
        let finders: Vec<_> = quoted.iter().map(memchr::memmem::Finder::new).collect();
        let (mut reverted, mut damaged) = (HashSet::new(), 0);
        self.log.visit(|line| {
            // Other projects' lines are passed over unparsed.
            if line.starts_with(b"{\"version\":")
                && line.ends_with(b"}")
                && finders.iter().all(|finder| finder.find(line).is_none())
            {
                return Ok(true);
            }
            let Some(record) = self.log.parse(line)? else {
                damaged += 1;
                return Ok(true);
            };
            let is_reverted = reverted.contains(&record.number);
            reverted.extend(record.reverts.filter(|_| !is_reverted));
            let ours = project.is_some() && record.project.as_deref() == project
                || record.settings.iter().any(|file| settings.contains(file));
            Ok(!ours || visit(record, is_reverted))
        })?;
        Ok(damaged)
    }

    /// Up to `limit` of those changes that pass `keep`.
    pub fn listing(
        &self,
        project: Option<&Path>,
        settings: &[PathBuf],
        limit: usize,
        keep: impl Fn(&Record, bool) -> bool,
    ) -> Result<Listing> {
        let mut listing = Listing::default();
        listing.damaged_lines = self.walk(project, settings, |record, reverted| {
            if keep(&record, reverted) {
                listing.records.push((record, reverted));
            }
            listing.records.len() <= limit
        })?;
        listing.has_more = listing.records.len() > limit;
        listing.records.truncate(limit);
        Ok(listing)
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
