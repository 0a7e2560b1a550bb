//! Locks. Each is released when dropped.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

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

/// The `settings.json.lock` folder that the client makes while it rewrites the user file.
pub struct ClientLock(PathBuf);

impl ClientLock {
    pub fn path_for(settings: &Path) -> PathBuf {
        settings.with_added_extension("lock")
    }

    pub fn take(settings: &Path) -> io::Result<Self> {
        let folder = Self::path_for(settings);
        wait_for(|| match fs::create_dir(&folder) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let age = fs::metadata(&folder).and_then(|lock| lock.modified()).map(|time| time.elapsed());
                if matches!(age, Ok(Ok(age)) if age > STALE) {
                    fs::remove_dir(&folder)?;
                }
                Ok(false)
            }
            Err(error) => Err(error),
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
