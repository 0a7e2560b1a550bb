//! Locks. Each is released when dropped.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use super::platform;

const PATIENCE: Duration = Duration::from_secs(60);
/// The age at which the client, too, takes over a lock folder.
const STALE: Duration = Duration::from_secs(10);

fn wait_for(mut attempt: impl FnMut() -> io::Result<bool>) -> io::Result<()> {
    let (start, mut pause) = (Instant::now(), Duration::from_micros(500));
    while !attempt()? {
        if start.elapsed() > PATIENCE {
            return Err(io::Error::new(
                ErrorKind::TimedOut,
                "another program has held the lock for a minute",
            ));
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(20));
    }
    Ok(())
}

/// Takes the advisory lock of an open file or folder. It ends with the process, so a crash leaves none behind.
pub fn exclusive(file: &File) -> io::Result<()> {
    wait_for(|| match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    })
}

/// Advisory locks on folders, which leave no file behind.
#[derive(Default)]
pub struct FolderLocks {
    folders: Vec<PathBuf>,
    handles: Vec<File>,
}

impl FolderLocks {
    /// Holds just these. They are always taken in one order, so two holders cannot wait for each other.
    pub fn hold(&mut self, mut folders: Vec<&Path>) {
        folders.sort();
        folders.dedup();
        if self.folders == folders {
            return;
        }
        self.handles = folders.iter().filter_map(|folder| platform::open_folder(folder)).collect();
        self.folders = folders.into_iter().map(Path::to_owned).collect();
        for handle in &self.handles {
            // Some network file systems cannot lock a folder. The comparison before the rename still guards those.
            let _ = exclusive(handle);
        }
    }
}

/// The `settings.json.lock` folder that the client makes while it rewrites the user file.
/// Hold the lock of the file's folder while using it.
pub struct ClientLock(PathBuf);

/// The mode that tells hookman's lock folder from the client's.
#[cfg(unix)]
const OWN_MODE: u32 = 0o500;

fn create_marked(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), OWN_MODE).create(folder);
    #[cfg(not(unix))]
    fs::create_dir(folder)
}

/// A live hookman would hold the lock of the file's folder, so one's mark means that it was killed.
fn is_abandoned(lock: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if platform::mode(lock) & 0o777 == OWN_MODE {
        return true;
    }
    lock.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE))
}

impl ClientLock {
    pub fn path_for(settings: &Path) -> PathBuf {
        settings.with_added_extension("lock")
    }

    pub fn clear_abandoned(settings: &Path) {
        let folder = Self::path_for(settings);
        if fs::metadata(&folder).is_ok_and(|lock| is_abandoned(&lock)) {
            // Someone else may have been quicker. One that cannot be removed ends in a timeout.
            let _ = fs::remove_dir(&folder);
        }
    }

    pub fn take(settings: &Path) -> io::Result<Self> {
        let folder = Self::path_for(settings);
        wait_for(|| match create_marked(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Self::clear_abandoned(settings);
                Ok(false)
            }
            made => made.map(|()| true),
        })?;
        Ok(Self(folder))
    }
}

impl Drop for ClientLock {
    fn drop(&mut self) {
        // One left behind goes stale by itself.
        let _ = fs::remove_dir(&self.0);
    }
}
