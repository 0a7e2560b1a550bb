use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use super::{disk, git_index, paths, platform};

const SUBMODULE: u32 = 0o160000;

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

    fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut git = Command::new("git");
        // A file system monitor is a program that the repository's configuration names.
        git.arg("-C").arg(&self.root).args(["-c", "core.fsmonitor=false"]).args(args);
        git.stdin(Stdio::null()).stderr(Stdio::null());
        git
    }

    /// What a read-only git command prints, if it succeeds.
    fn ask<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Option<Vec<u8>> {
        let output = self.command(args).output().ok()?;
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

    /// The tracked files, as they are in the working tree, that hold `text` as a whole word.
    pub fn files_holding(&self, text: &str) -> Vec<PathBuf> {
        let listing = self.ask(["grep", "-I", "-l", "-z", "-F", "-w", "-e", text]).unwrap_or_default();
        String::from_utf8_lossy(&listing).split_terminator('\0').map(|name| self.root.join(name)).collect()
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

    /// The tracked files that may differ between a commit and the working tree, as the commit has them.
    /// `None` for one that it lacks.
    pub fn changed_since(&self, commit: &str) -> HashMap<PathBuf, Option<Blob>> {
        let listing =
            self.ask(["diff-index", "--raw", "-z", "--no-renames", commit, "--"]).unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let fields: Vec<&str> = listing.split('\0').collect();
        fields.chunks_exact(2).map(|row| (self.root.join(row[1]), Blob::before(row[0]))).collect()
    }

    /// The bytes of each blob, by its id, from one git process.
    pub fn contents<'a>(&self, blobs: &[&'a Blob]) -> Option<HashMap<&'a str, Vec<u8>>> {
        if blobs.is_empty() {
            return Some(HashMap::new());
        }
        let ids: String = blobs.iter().map(|blob| format!("{}\n", blob.id)).collect();
        let mut git = self.command(["cat-file", "--batch"]);
        let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let mut input = git.stdin.take()?;
        let output = thread::scope(|scope| {
            // Git answers as it reads, so either pipe could fill up while the other waits.
            scope.spawn(move || input.write_all(ids.as_bytes()));
            git.wait_with_output().ok()
        })?;
        let mut rest = output.stdout.as_slice();
        blobs.iter().map(|blob| Some((blob.id.as_str(), take_object(&mut rest)?.to_vec()))).collect()
    }
}

/// A file in a commit.
pub struct Blob {
    pub id: String,
    pub mode: u32,
}

impl Blob {
    /// The old side of ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS".
    fn before(row: &str) -> Option<Self> {
        let mut fields = row.trim_start_matches(':').split(' ');
        let mode =
            u32::from_str_radix(fields.next()?, 8).ok().filter(|&mode| ![0, SUBMODULE].contains(&mode))?;
        Some(Self { id: fields.nth(1)?.to_owned(), mode })
    }
}

/// Takes "ID TYPE SIZE\nBYTES\n" off the front of `rest`.
fn take_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
    let size: usize = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
    Some(&rest.split_off(..=size)?[..size])
}
