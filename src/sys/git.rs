use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{disk, git_index, paths, platform};

/// A checkout, found without starting git.
#[derive(Debug, Clone, PartialEq)]
pub struct Repository {
    pub root: PathBuf,
    /// The main checkout. It differs from `root` in a linked worktree.
    pub main_root: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
}

/// The path that a one-line git file points to.
fn pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let content = disk::read_at_most(file, 1 << 20).ok()??;
    Some(paths::real(&paths::folder(file).join(content.text().strip_prefix(prefix)?.trim())))
}

impl Repository {
    pub fn containing(path: &Path) -> Option<Self> {
        path.ancestors().find_map(|root| {
            let dot_git = root.join(".git");
            let (git_dir, shared) = if fs::metadata(&dot_git).ok()?.is_dir() {
                (dot_git, None)
            } else {
                let git_dir = pointer(&dot_git, "gitdir:")?;
                let shared = pointer(&git_dir.join("commondir"), "");
                (git_dir, shared)
            };
            let main_root =
                shared.as_deref().filter(|shared| shared.ends_with(".git")).map_or(root, paths::folder);
            let main_root = main_root.to_owned();
            Some(Self {
                root: root.to_owned(),
                main_root,
                common_dir: shared.unwrap_or(git_dir.clone()),
                git_dir,
            })
        })
    }

    pub fn exclude_file(&self) -> PathBuf {
        self.common_dir.join("info").join("exclude")
    }

    /// False until something has been added.
    pub fn has_index(&self) -> bool {
        self.git_dir.join("index").exists()
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.root).ok().map(platform::shell_path)
    }

    /// What a read-only git command prints, if it succeeds.
    fn ask<S: AsRef<std::ffi::OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Option<Vec<u8>> {
        let mut git = Command::new("git");
        // A file system monitor is a program that the repository's configuration names.
        git.arg("-C").arg(&self.root).args(["-c", "core.fsmonitor=false"]).args(args);
        let output = git.stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Reads rows of "MODE …\tPATH\0".
    fn modes(&self, listing: &[u8]) -> HashMap<PathBuf, u32> {
        let row = |row: &str| {
            let (details, name) = row.split_once('\t')?;
            Some((self.root.join(name), u32::from_str_radix(details.split(' ').next()?, 8).ok()?))
        };
        String::from_utf8_lossy(listing).split('\0').filter_map(row).collect()
    }

    /// The index's mode for each tracked file that is among `files` or below one, and perhaps for others.
    pub fn tracked(&self, files: &[PathBuf]) -> HashMap<PathBuf, u32> {
        let mut names: Vec<String> = files.iter().filter_map(|file| self.name_of(file)).collect();
        if names.is_empty() {
            return HashMap::new();
        }
        let has_own_index = std::env::var_os("GIT_INDEX_FILE").is_none();
        if let Some(modes) = git_index::modes(&self.git_dir.join("index"), &names).filter(|_| has_own_index) {
            return modes.into_iter().map(|(name, mode)| (self.root.join(name), mode)).collect();
        }
        // Git compares every name with every entry, so for many the whole index is quicker.
        if names.len() > 100 || names.iter().any(String::is_empty) {
            names.clear();
        }
        let command = ["--literal-pathspecs", "ls-files", "--stage", "-z", "--"];
        self.modes(&self.ask(command.into_iter().chain(names.iter().map(String::as_str))).unwrap_or_default())
    }

    /// Those of `files` that an ignore rule covers.
    pub fn ignored(&self, files: &[PathBuf]) -> HashSet<PathBuf> {
        self.check_ignore("--index", files)
    }

    /// The same, tracked or not: `git add` fails even on a tracked file if its folder is ignored.
    pub fn ignored_even_if_tracked(&self, files: &[PathBuf]) -> HashSet<PathBuf> {
        self.check_ignore("--no-index", files)
    }

    fn check_ignore(&self, flag: &str, files: &[PathBuf]) -> HashSet<PathBuf> {
        let names: Vec<String> = files.iter().filter_map(|file| self.name_of(file)).collect();
        let command = ["-c", "core.quotePath=false", "check-ignore", flag, "--"];
        let ask = |names: &[String]| self.ask(command.into_iter().chain(names.iter().map(String::as_str)));
        let listing = names.chunks(200).filter_map(ask).collect::<Vec<_>>().concat();
        String::from_utf8_lossy(&listing).lines().map(|name| self.root.join(name)).collect()
    }

    /// The commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let id =
            self.ask(["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
        Some(String::from_utf8_lossy(&id).trim().to_owned())
    }

    /// The address of the remote `origin`.
    pub fn origin_url(&self) -> Option<String> {
        let url = self.ask(["config", "--local", "--get", "remote.origin.url"])?;
        Some(String::from_utf8_lossy(&url).trim().to_owned())
    }

    /// The oldest commit of the current branch.
    pub fn first_commit(&self) -> Option<String> {
        let id = self.ask(["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"])?;
        Some(String::from_utf8_lossy(&id).trim().to_owned())
    }

    /// The tracked files that differ between a commit and the working tree, with their modes in the commit.
    pub fn changed_since(&self, commit: &str) -> HashMap<PathBuf, u32> {
        let listing =
            self.ask(["diff-index", "--raw", "-z", "--no-renames", commit, "--"]).unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let fields: Vec<&str> = listing.split('\0').collect();
        let rows =
            fields.chunks_exact(2).map(|row| format!("{}\t{}\0", row[0].trim_start_matches(':'), row[1]));
        self.modes(rows.collect::<String>().as_bytes())
    }

    pub fn file_at(&self, commit: &str, file: &Path) -> Option<Vec<u8>> {
        self.ask(["cat-file", "blob", &format!("{commit}:{}", self.name_of(file)?)])
    }
}
