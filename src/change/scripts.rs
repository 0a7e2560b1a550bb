//! Installing and deleting script files, and the git files that look after them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{FileChange, Plan, Role};
use crate::{
    catalog::stamp,
    error::Result,
    settings::{
        Scope, Target, View,
        companions::{self, InUse},
    },
    sys::{disk::Disk, paths, platform},
};

const ATTRIBUTES_COMMENT: &str = "# Hooks do not run with CRLF line ends.";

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

    pub fn make_executable(&mut self, target: &Target, path: &Path) -> Result<()> {
        match self.read(path)?.filter(|content| !content.is_executable()) {
            Some(content) => self.put(target, path, Role::Script, Some(content.executable())),
            None => Ok(()),
        }
    }

    fn append_lines(&mut self, target: &Target, path: &Path, wanted: &[String]) -> Result<()> {
        let mut bytes = FileChange::bytes(&self.read(path)?).to_vec();
        for line in wanted {
            if String::from_utf8_lossy(&bytes).lines().all(|present| present.trim() != line) {
                let lead = if bytes.is_empty() || bytes.ends_with(b"\n") { "" } else { "\n" };
                bytes.extend(format!("{lead}{line}\n").bytes());
            }
        }
        self.write(target, path, Role::Git, bytes, 0o666)
    }

    /// Keeps a checkout on Windows from giving the script CRLF line ends.
    fn keep_line_ends(&mut self, target: &Target, script: &Path) -> Result<()> {
        let Some(repository) = &target.workspace.repository else { return Ok(()) };
        let pattern = match paths::extension(script) {
            "toml" => return Ok(()),
            "" => paths::file_name(script).replace(' ', "[[:space:]]"),
            extension => format!("*.{extension}"),
        };
        let covers = |line: &str| {
            line.contains("eol=lf")
                && line.split_whitespace().next().is_some_and(|first| first == "*" || first == pattern)
        };
        let folders = script.ancestors().skip(1).take_while(|folder| folder.starts_with(&repository.root));
        let mut files = folders.filter_map(|folder| self.read(&folder.join(".gitattributes")).ok()?);
        if files.any(|file| file.text().lines().any(covers)) {
            return Ok(());
        }
        self.append_lines(
            target,
            &script.with_file_name(".gitattributes"),
            &[ATTRIBUTES_COMMENT.into(), format!("{pattern} text eol=lf")],
        )
    }

    /// Lists the local files that this plan writes in `.git/info/exclude`.
    pub fn keep_local_files_out_of_git(&mut self) -> Result<()> {
        for target in self.targets.clone().iter().filter(|target| target.scope == Scope::Local) {
            let Some(repository) = &target.workspace.repository else { continue };
            let pattern = |file: &&FileChange| {
                let own_folder = target.default_scripts();
                let (path, slash) =
                    if file.path.starts_with(&own_folder) { (&own_folder, "/") } else { (&file.path, "") };
                let name = platform::shell_path(
                    [&repository.root, &repository.main_root]
                        .iter()
                        .find_map(|root| path.strip_prefix(root).ok())?,
                );
                let escaped: String = name
                    .chars()
                    .flat_map(|c| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]))
                    .collect();
                Some(format!("/{escaped}{slash}"))
            };
            let is_local = |file: &&FileChange| match file.role {
                _ if file.settings != target.settings || file.after.is_none() => false,
                Role::Settings | Role::Sidecar => true,
                Role::Script => file.before.is_none(),
                Role::Git => false,
            };
            let patterns: Vec<String> =
                self.changes().iter().filter(|file| is_local(file)).filter_map(pattern).collect();
            if !patterns.is_empty() {
                self.append_lines(target, &repository.exclude_file(), &patterns)?;
            }
        }
        Ok(())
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

    fn drop_lone_attributes(&mut self, target: &Target, folder: &Path) -> Result<()> {
        let path = folder.join(".gitattributes");
        let is_ours = |text: &str| {
            text.lines().next() == Some(ATTRIBUTES_COMMENT)
                && text.lines().skip(1).all(|line| line.ends_with(" text eol=lf"))
        };
        let disk = self.disk();
        let arriving = self
            .changes()
            .iter()
            .any(|file| file.role == Role::Script && file.after.is_some() && file.path.starts_with(folder));
        let emptied =
            !arriving && paths::entries(folder).iter().all(|entry| !entry.is_dir() && !disk.is_file(entry));
        if emptied && self.read(&path)?.is_some_and(|content| is_ours(&content.text())) {
            self.put(target, &path, Role::Git, None)?;
        }
        Ok(())
    }
}
