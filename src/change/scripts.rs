//! Installing and deleting script files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{Plan, Role};
use crate::{
    catalog::stamp,
    error::Result,
    settings::{
        Scope, Target, View,
        companions::{self, InUse},
    },
    sys::{
        disk::{Content, Disk},
        paths,
    },
};

impl Plan {
    pub fn write_script(
        &mut self,
        target: &Target,
        path: &Path,
        bytes: &[u8],
        executable: bool,
    ) -> Result<()> {
        self.write(target, path, Role::Script, bytes, 0o666)?;
        if executable {
            self.make_executable(target, path)?;
        }
        match target.scope {
            Scope::Project => self.keep_line_ends(target, path),
            _ => Ok(()),
        }
    }

    /// The same for a script that exists elsewhere, or once did, and keeps its mode.
    pub fn copy_script(&mut self, target: &Target, path: &Path, content: Content) -> Result<()> {
        self.write_script(target, path, &content.bytes, false)?;
        self.put(target, path, Role::Script, Some(content))
    }

    pub fn make_executable(&mut self, target: &Target, path: &Path) -> Result<()> {
        match self.read(path)?.filter(|content| !content.is_executable()) {
            Some(content) => self.put(target, path, Role::Script, Some(content.executable())),
            None => Ok(()),
        }
    }

    /// What the hooks that remain after this plan run or source.
    pub fn in_use(&self, target: &Target) -> Result<InUse> {
        let disk = self.disk();
        Ok(InUse::by(&View::load(&target.workspace, &disk)?, &disk))
    }

    /// Deletes those of `files` that no hook uses any more, and the installed helpers that only they used.
    /// Returns the ones that stay. Call it after the wiring has been changed.
    pub fn retire(&mut self, target: &Target, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut candidates = companions::with_helpers(
            files.iter().map(PathBuf::as_path),
            &target.workspace.project,
            &Disk::default(),
        );
        let files: HashSet<&PathBuf> = files.iter().collect();
        candidates.retain(|path| files.contains(path) || self.is_installed_and_unedited(path));
        let kept = self.retire_exactly(target, &Vec::from_iter(candidates))?;
        Ok(kept.into_iter().filter(|path| files.contains(path)).collect())
    }

    /// The same, but it leaves helpers alone unless they are among `files`.
    pub fn retire_exactly(&mut self, target: &Target, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let in_use = self.in_use(target)?;
        let (kept, unused): (Vec<PathBuf>, Vec<PathBuf>) =
            files.iter().cloned().partition(|path| in_use.contains(path) || path.is_symlink());
        unused.iter().try_for_each(|path| self.put(target, path, Role::Script, None))?;
        let mut folders: Vec<&Path> = unused.iter().map(|path| paths::folder(path)).collect();
        folders.dedup();
        folders.into_iter().try_for_each(|folder| self.drop_lone_attributes(target, folder))?;
        Ok(kept)
    }

    pub fn is_installed_and_unedited(&self, path: &Path) -> bool {
        Disk::default()
            .head(path, companions::SCRIPT_LIMIT)
            .is_some_and(|content| stamp::is_unedited(&content.text()))
    }
}
