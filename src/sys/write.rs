//! The steps of an atomic write.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
};

use super::{disk::Content, paths, platform};

/// The temporary file beside `path`. Its name follows from `tag`, so that a later run can clear it after a crash.
pub fn staging_path(path: &Path, tag: u32) -> PathBuf {
    path.with_file_name(format!(".{}.hookman-{tag}.tmp", paths::file_name(path)))
}

/// Writes at the end of a file. Passing `ulimit -f` is an error here, and not the signal that ends the process.
pub fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Fsize).current
        && file.metadata()?.len() + bytes.len() as u64 > limit
    {
        return Err(io::Error::new(ErrorKind::FileTooLarge, "it would pass the file size limit"));
    }
    file.write_all(bytes)
}

/// Writes the future content of `path` to `staging`, with the owner of the file that it replaces.
pub fn stage(path: &Path, staging: &Path, content: &Content) -> io::Result<File> {
    let mut file = platform::creating(0o600).create_new(true).open(staging)?;
    append(&mut file, &content.bytes)?;
    if let Ok(old) = fs::metadata(path) {
        platform::copy_owner(&file, &old)?;
    }
    platform::set_mode(&file, content.mode)?;
    Ok(file)
}

/// A further name for a hard-linked file, which keeps hold of it while `staging` takes its place.
fn spare_name(staging: &Path) -> PathBuf {
    staging.with_extension("link")
}

fn has_hard_links(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| platform::link_count(&file) > 1)
}

/// Renames `staging` to `path`. Hard links to `path` get the new content too, and stay linked to it.
pub fn put_in_place(staging: &Path, path: &Path) -> io::Result<()> {
    let is_held = has_hard_links(path) && fs::hard_link(path, spare_name(staging)).is_ok();
    fs::rename(staging, path)?;
    if is_held { relink(&spare_name(staging), path) } else { Ok(()) }
}

/// Gives the file at `spare` the content of `path`, and then its place. So `path` is never half written.
fn relink(spare: &Path, path: &Path) -> io::Result<()> {
    let mut linked = File::options().write(true).open(spare)?;
    let bytes = fs::read(path)?;
    linked.write_all(&bytes)?;
    linked.set_len(bytes.len() as u64)?;
    linked.set_permissions(fs::metadata(path)?.permissions())?;
    linked.sync_all()?;
    fs::rename(spare, path)
}

/// Removes what an unfinished write of `path` left beside it. There is no one to tell if that fails.
pub fn clear_staging(staging: &Path, path: &Path) {
    let spare = spare_name(staging);
    if !staging.exists() && fs::symlink_metadata(&spare).is_ok_and(|file| file.is_file()) {
        let _ = relink(&spare, path);
    }
    let _ = fs::remove_file(spare);
    let _ = fs::remove_file(staging);
}

/// Syncs the files together: the file system then serves them with one journal commit.
pub fn sync_all(files: &[File]) -> io::Result<()> {
    let sync = |share: &[File]| share.iter().try_for_each(File::sync_all);
    let mut shares = files.chunks(files.len().div_ceil(16).max(1));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let others: Vec<_> = shares.map(|share| scope.spawn(move || sync(share))).collect();
        let finish =
            |other: thread::ScopedJoinHandle<_>| other.join().unwrap_or(Err(ErrorKind::Other.into()));
        others.into_iter().map(finish).fold(sync(own), Result::and)
    })
}

/// Refuses a file that is marked read-only, which a rename would replace all the same, or a closed folder.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    match path.ancestors().skip(1).find(|folder| folder.exists()) {
        Some(file) if !file.is_dir() => Err(io::Error::other(format!("{} is not a folder", file.display()))),
        Some(folder) => platform::check_writable(folder),
        None => Ok(()),
    }
}

/// The folders above `path` that do not exist yet, outermost first.
pub fn missing_folders(path: &Path) -> Vec<PathBuf> {
    let mut missing: Vec<_> =
        path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
    missing.reverse();
    missing
}

/// Creates or empties a file that only its owner can read, in a folder that only its owner can enter.
pub fn create_private(path: &Path) -> io::Result<File> {
    let create = || platform::creating(0o600).create(true).truncate(true).open(path);
    create().or_else(|_| platform::create_private_dirs(paths::folder(path)).and_then(|()| create()))
}
