//! The bytes, modes and links of a tree, to show that a command left it as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Keyed by the names that `Sandbox::path` takes.
#[derive(Debug, Default, PartialEq)]
pub struct Snapshot(BTreeMap<String, Entry>);

#[derive(PartialEq)]
pub struct Entry {
    mode: u32,
    content: Content,
}

#[derive(PartialEq)]
enum Content {
    File(Vec<u8>),
    Link(PathBuf),
    Folder,
    Special,
}

impl Snapshot {
    /// Records all that is in `folder`, with `prefix` before each name.
    pub(super) fn with_folder(mut self, prefix: &str, folder: &Path) -> Self {
        for child in fs::read_dir(folder).unwrap() {
            let child = child.unwrap();
            let name = format!("{prefix}{}", child.file_name().to_string_lossy());
            let path = child.path();
            // Git rewrites its own files at will; `info/exclude` is the one that hookman edits.
            if child.file_name() == ".git" {
                if path.join("info").is_dir() {
                    self = self.with_folder(&format!("{name}/info/"), &path.join("info"));
                }
                continue;
            }
            let entry = Entry::read(&path);
            if entry.content == Content::Folder {
                self = self.with_folder(&format!("{name}/"), &path);
            }
            self.0.insert(name, entry);
        }
        self
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)
    }

    /// The names, sorted, of all that was added, removed or changed between the two.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let names: BTreeSet<_> = self.0.keys().chain(other.0.keys()).collect();
        let differs = |name: &&String| self.get(name) != other.get(name);
        names.into_iter().filter(differs).cloned().collect()
    }

    #[track_caller]
    pub fn assert_same(&self, later: &Self) {
        let describe = |name: &String| {
            let (was, now) = (self.get(name), later.get(name));
            format!("{name}\n  was {was:?}\n  now {now:?}\n")
        };
        let changes: String = self.differences(later).iter().map(describe).collect();
        assert!(changes.is_empty(), "the files differ:\n{changes}");
    }
}

impl Entry {
    fn read(path: &Path) -> Self {
        let metadata = fs::symlink_metadata(path).unwrap();
        let content = match metadata.file_type() {
            kind if kind.is_file() => Content::File(fs::read(path).unwrap()),
            kind if kind.is_symlink() => Content::Link(fs::read_link(path).unwrap()),
            kind if kind.is_dir() => Content::Folder,
            _ => Content::Special,
        };
        let mode = metadata.permissions().mode() & 0o7777;
        Self { mode, content }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:o} ", self.mode)?;
        match &self.content {
            Content::File(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Content::Link(target) => write!(f, "link to {}", target.display()),
            Content::Folder => f.write_str("folder"),
            Content::Special => f.write_str("special file"),
        }
    }
}
