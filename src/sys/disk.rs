//! Reading files safely, as they are or as a plan would leave them.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{paths, platform};

/// The most that hookman reads of any one script or data file.
pub const FILE_LIMIT: u64 = 64 << 20;

#[derive(Debug, Clone, Eq)]
pub struct Content {
    pub bytes: Arc<Vec<u8>>,
    pub mode: u32,
}

impl Content {
    pub fn new(bytes: impl Into<Vec<u8>>, mode: u32) -> Self {
        Self { bytes: Arc::new(bytes.into()), mode }
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        crate::text::decode(&self.bytes)
    }

    pub fn is_executable(&self) -> bool {
        self.mode & 0o111 != 0
    }

    /// The same bytes, executable by whoever may read them.
    pub fn executable(&self) -> Self {
        Self { bytes: self.bytes.clone(), mode: self.mode | (self.mode & 0o444) >> 2 }
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && (self.mode == other.mode || !platform::HAS_MODES)
    }
}

/// Opens a regular file, with its size and mode. `None` means that nothing is there.
fn open(path: &Path) -> io::Result<Option<(File, u64, u32)>> {
    let file = match platform::open_without_blocking(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return match fs::read_link(path) {
                Ok(target) => Err(io::Error::other(format!("it is a dangling link to {}", target.display()))),
                Err(_) => Ok(None),
            };
        }
        other => other?,
    };
    match file.metadata()? {
        metadata if metadata.is_file() => Ok(Some((file, metadata.len(), platform::mode(&metadata)))),
        metadata if metadata.is_dir() => Err(io::Error::other("it is a folder, not a file")),
        _ => Err(io::Error::other("it is a FIFO or a device, not a regular file")),
    }
}

fn read_start(file: File, length: u64, mode: u32) -> io::Result<Option<Content>> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(Some(Content::new(bytes, mode)))
}

/// A whole file, or `FileTooLarge` at once if it has more than `limit` bytes.
pub fn read_at_most(path: &Path, limit: u64) -> io::Result<Option<Content>> {
    match open(path)? {
        None => Ok(None),
        Some((_, size, _)) if size > limit => {
            Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MiB", limit >> 20)))
        }
        Some((file, size, mode)) => read_start(file, size, mode),
    }
}

pub fn read(path: &Path) -> io::Result<Option<Content>> {
    read_at_most(path, FILE_LIMIT)
}

/// The file system with some files replaced or deleted. The default is the disk as it is.
#[derive(Debug, Default, Clone)]
pub struct Disk {
    overlay: HashMap<PathBuf, Option<Content>>,
    names: HashSet<OsString>,
}

impl Disk {
    pub fn set(&mut self, real_path: PathBuf, content: Option<Content>) {
        self.names.extend(real_path.file_name().map(ToOwned::to_owned));
        self.overlay.insert(real_path, content);
    }

    fn overlaid(&self, path: &Path) -> Option<&Option<Content>> {
        if self.overlay.is_empty() {
            return None;
        }
        // Following every link in a path is costly, and can only matter if the name is one of ours or a link.
        let may_lead_here =
            || path.file_name().is_some_and(|name| self.names.contains(name)) || path.is_symlink();
        self.overlay.get(path).or_else(|| may_lead_here().then(|| self.overlay.get(&paths::real(path)))?)
    }

    pub fn read_at_most(&self, path: &Path, limit: u64) -> io::Result<Option<Content>> {
        self.overlaid(path).map_or_else(|| read_at_most(path, limit), |content| Ok(content.clone()))
    }

    /// The first `length` bytes, or more, of a file that can be read.
    pub fn head(&self, path: &Path, length: u64) -> Option<Content> {
        if let Some(content) = self.overlaid(path) {
            return content.clone();
        }
        let (file, size, mode) = open(path).ok()??;
        read_start(file, size.min(length), mode).ok()?
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.overlaid(path).map_or_else(|| path.is_file(), Option::is_some)
    }
}
