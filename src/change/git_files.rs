//! The git files that look after scripts and local settings: `.gitattributes` and `.git/info/exclude`.

use std::{collections::HashSet, path::Path};

use super::{FileChange, Plan, Role};
use crate::{
    error::Result,
    settings::{Scope, Target},
    sys::{git::Repository, paths, platform},
    text::decode,
};

const ATTRIBUTES_COMMENT: &str = "# Hooks do not run with CRLF line ends.";
const LF_ONLY: &str = " text eol=lf";

/// Whether a line of `.gitattributes` keeps the line ends of files that fit `pattern`.
fn keeps_lf(line: &str, pattern: &str) -> bool {
    line.contains("eol=lf")
        && line.split_whitespace().next().is_some_and(|first| first == "*" || first == pattern)
}

fn is_own_attributes(text: &str) -> bool {
    text.lines().next() == Some(ATTRIBUTES_COMMENT)
        && text.lines().skip(1).all(|line| line.ends_with(LF_ONLY))
}

/// A file of this scope that git should not see. A script that was there before may be the project's.
fn is_private(file: &FileChange, target: &Target) -> bool {
    match file.role {
        _ if file.settings != target.settings || file.after.is_none() => false,
        Role::Settings | Role::Sidecar => true,
        Role::Script => file.before.is_none(),
        Role::Git => false,
    }
}

/// The line that excludes the file, or the whole local script folder if it is in that.
fn exclusion(file: &Path, target: &Target, repository: &Repository) -> Option<String> {
    let own_folder = target.default_scripts();
    let (path, slash) = if file.starts_with(&own_folder) { (own_folder.as_path(), "/") } else { (file, "") };
    let name =
        [&repository.root, &repository.main_root].iter().find_map(|root| path.strip_prefix(root).ok())?;
    let escape = |c: char| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]);
    Some(format!("/{}{slash}", platform::shell_path(name).chars().flat_map(escape).collect::<String>()))
}

impl Plan {
    /// Adds those of the lines that the file lacks.
    fn append_lines(&mut self, target: &Target, path: &Path, wanted: &[String]) -> Result<()> {
        let old = self.claim(target, path, Role::Git)?.after.clone();
        let (text, mut bytes) =
            (String::from_utf8_lossy(FileChange::bytes(&old)), FileChange::bytes(&old).to_vec());
        let mut present: HashSet<&str> = text.lines().map(str::trim).collect();
        for line in wanted.iter().filter(|line| present.insert(line)) {
            let lead = if bytes.is_empty() || bytes.ends_with(b"\n") { "" } else { "\n" };
            bytes.extend(format!("{lead}{line}\n").bytes());
        }
        self.write(target, path, Role::Git, bytes, 0o666)
    }

    /// Brings back the lines that a change took out of a git file.
    pub(super) fn restore_lines(&mut self, target: &Target, file: &FileChange) -> Result<()> {
        let [before, after] = [&file.before, &file.after].map(|side| decode(FileChange::bytes(side)));
        let kept: HashSet<&str> = after.lines().collect();
        let lost: Vec<String> =
            before.lines().filter(|line| !kept.contains(line)).map(str::to_owned).collect();
        if lost.is_empty() { Ok(()) } else { self.append_lines(target, &file.path, &lost) }
    }

    /// Keeps a checkout on Windows from giving the script CRLF line ends.
    pub(super) fn keep_line_ends(&mut self, target: &Target, script: &Path) -> Result<()> {
        let Some(repository) = &target.workspace.repository else { return Ok(()) };
        let pattern = match paths::extension(script) {
            "toml" => return Ok(()),
            "" => paths::file_name(script).replace(' ', "[[:space:]]"),
            extension => format!("*.{extension}"),
        };
        let folders = script.ancestors().skip(1).take_while(|folder| folder.starts_with(&repository.root));
        let mut files = folders.filter_map(|folder| self.read(&folder.join(".gitattributes")).ok()?);
        if files.any(|file| file.text().lines().any(|line| keeps_lf(line, &pattern))) {
            return Ok(());
        }
        let lines = [ATTRIBUTES_COMMENT.into(), pattern + LF_ONLY];
        self.append_lines(target, &script.with_file_name(".gitattributes"), &lines)
    }

    /// Lists the local files that this plan writes in `.git/info/exclude`.
    pub fn keep_local_files_out_of_git(&mut self) -> Result<()> {
        for target in self.targets.clone().iter().filter(|target| target.scope == Scope::Local) {
            let Some(repository) = &target.workspace.repository else { continue };
            let private = self.changes().into_iter().filter(|file| is_private(file, target));
            let lines: Vec<String> =
                private.filter_map(|file| exclusion(&file.path, target, repository)).collect();
            if !lines.is_empty() {
                self.append_lines(target, &repository.exclude_file(), &lines)?;
            }
        }
        Ok(())
    }

    /// Deletes hookman's own `.gitattributes` from a folder that this plan leaves without scripts.
    pub(super) fn drop_lone_attributes(&mut self, target: &Target, folder: &Path) -> Result<()> {
        let path = folder.join(".gitattributes");
        if !self.read(&path)?.is_some_and(|content| is_own_attributes(&content.text())) {
            return Ok(());
        }
        let disk = self.disk();
        let arrives = |file: &&FileChange| {
            file.role == Role::Script && file.after.is_some() && file.path.starts_with(folder)
        };
        let is_emptied = !self.changes().iter().any(arrives)
            && paths::entries(folder).iter().all(|entry| !entry.is_dir() && !disk.is_file(entry));
        if is_emptied { self.put(target, &path, Role::Git, None) } else { Ok(()) }
    }
}
