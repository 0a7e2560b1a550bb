//! Reads the part of the log that concerns one project.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{History, Record};
use crate::error::Result;

/// Part of the log, newest first.
#[derive(Default)]
pub struct Listing {
    /// Each record, and whether it has been reverted.
    pub records: Vec<(Record, bool)>,
    pub damaged_lines: usize,
    pub has_more: bool,
}

impl History {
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

    /// The changes to one settings file that came after change `number`, newest first.
    pub(super) fn since(&self, number: u64, settings: &Path) -> Result<Vec<Record>> {
        let mut later = Vec::new();
        self.walk(None, &[settings.to_owned()], |record, _| {
            let is_later = record.number > number;
            later.extend(is_later.then_some(record));
            is_later
        })?;
        Ok(later)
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
}
