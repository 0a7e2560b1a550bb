//! One change as history stores it: every file, before and after.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FileChange, Record, bundle};
use crate::error::{During, Result};

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub record: Record,
    pub files: Vec<FileChange>,
    /// The folders that it made, outermost first.
    pub folders: Vec<PathBuf>,
    /// Names its staging files, which must differ from those of a hookman with another state folder.
    pub tag: u32,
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
        Self { record, files, folders: Vec::new(), tag: std::process::id() }
    }

    pub(super) fn write(&self, path: &Path) -> Result<File> {
        bundle::write(
            path,
            self,
            &self.files.iter().flat_map(|file| [file.before.clone(), file.after.clone()]).collect::<Vec<_>>(),
        )
    }

    /// Writes it and waits for the disk, for a change that stages no files to be synced with.
    pub(super) fn write_synced(&self, path: &Path) -> Result<()> {
        self.write(path)?.sync_all().during("write history to", path)
    }

    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let Some((mut change, contents)) = bundle::read::<Self>(path)? else { return Ok(None) };
        for (file, sides) in change.files.iter_mut().zip(contents.chunks_exact(2)) {
            (file.before, file.after) = (sides[0].clone(), sides[1].clone());
        }
        Ok(Some(change))
    }
}
