use std::{
    cell::RefCell,
    collections::HashMap,
    env,
    ffi::OsStr,
    fs,
    path::{Component, Path, PathBuf},
};

use super::platform;

/// Most paths are, and this is much quicker than taking one apart.
fn is_clean(path: &[u8]) -> bool {
    let mut after_slashes = memchr::memchr_iter(b'/', path).map(|at| &path[at + 1..]);
    path.starts_with(b"/")
        && !after_slashes.any(|rest| matches!(rest, [] | [b'/', ..] | [b'.'] | [b'.', b'.' | b'/', ..]))
}

/// Resolves `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    if is_clean(path.as_os_str().as_encoded_bytes()) {
        return path.to_owned();
    }
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            Component::ParentDir if clean.has_root() => {}
            other => clean.push(other),
        }
    }
    clean
}

/// Where a write to `path` would land, with links followed, even if the file does not exist yet.
pub fn real(path: &Path) -> PathBuf {
    fn follow(path: &Path, links_left: u32) -> PathBuf {
        if let Ok(resolved) = dunce::canonicalize(path) {
            return resolved;
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return normalize(path) };
        let parent = follow(parent, links_left);
        match fs::read_link(parent.join(name)) {
            Ok(target) if links_left > 0 => follow(&parent.join(target), links_left - 1),
            _ => parent.join(name),
        }
    }
    follow(path, 8)
}

/// `real`, for many files in few folders. It remembers each folder, so it suits one look at the disk.
#[derive(Default, Clone)]
pub struct Resolver(RefCell<HashMap<PathBuf, PathBuf>>);

impl Resolver {
    pub fn real(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !path.is_symlink() => {
                self.0.borrow_mut().entry(parent.to_owned()).or_insert_with(|| real(parent)).join(name)
            }
            _ => real(path),
        }
    }
}

/// `path` as seen from the folder `base`. Both are absolute.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    let common =
        base.ancestors().enumerate().find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)));
    match common {
        Some((up, rest)) => std::iter::repeat_n(Path::new(".."), up).chain([rest]).collect(),
        None => path.to_owned(),
    }
}

/// The folder that holds `path`.
pub fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(OsStr::to_str).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// A folder's entries in name order, without dotfiles. None if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

pub fn find_program(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    env::split_paths(search_path)
        .flat_map(|folder| {
            platform::PROGRAM_SUFFIXES.iter().map(move |suffix| folder.join(format!("{name}{suffix}")))
        })
        .find(|path| {
            fs::metadata(path).is_ok_and(|file| file.is_file() && platform::mode(&file) & 0o111 != 0)
        })
}

/// A folder named by an environment variable. Empty means unset.
pub fn from_env(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}
