//! Linux and macOS. `windows.rs` offers the same names.

use std::{
    collections::HashMap,
    fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions},
    io,
    os::{
        fd::OwnedFd,
        unix::{
            fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt},
            net::UnixStream,
            process::ExitStatusExt,
        },
    },
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
};

use process_wrap::std::{CommandWrap, ProcessSession};
use rustix::process::{Pid, Signal, WaitOptions};

pub const HAS_MODES: bool = true;
pub const PROGRAM_SUFFIXES: &[&str] = &[""];
pub const MANAGED_DIR: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };

/// The shell that the client gives a hook's command to.
pub fn shell() -> PathBuf {
    "/bin/sh".into()
}

pub fn shell_is_bash() -> bool {
    cfg!(target_os = "macos") || fs::canonicalize(shell()).is_ok_and(|real| real.ends_with("bash"))
}

/// A path as a shell command spells it.
pub fn shell_path(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

pub fn link_count(metadata: &Metadata) -> u64 {
    metadata.nlink()
}

/// Whether the client reads the local settings of this repository root from elsewhere in the repository.
pub fn shares_local_settings(root: &Path) -> bool {
    fs::metadata(root).is_ok_and(|metadata| metadata.uid() == rustix::process::geteuid().as_raw())
}

/// Opens without waiting, which a FIFO would make us do.
pub fn open_without_blocking(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32).open(path)
}

/// Options that create a file with this mode, less the umask.
pub fn creating(mode: u32) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).mode(mode);
    options
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(mode))
}

pub fn copy_owner(file: &File, from: &Metadata) -> io::Result<()> {
    let now = file.metadata()?;
    if (now.uid(), now.gid()) == (from.uid(), from.gid()) {
        return Ok(());
    }
    std::os::unix::fs::fchown(file, Some(from.uid()), Some(from.gid()))
}

pub fn umask() -> u32 {
    static UMASK: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
        // Reading it means setting it.
        let mask = rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
        rustix::process::umask(mask);
        Permissions::from_mode(mask.bits() as _).mode()
    });
    *UMASK
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

pub fn create_private_dirs(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A handle to lock or sync a folder by.
pub fn open_folder(path: &Path) -> Option<File> {
    File::open(path).ok()
}

/// The client connects a hook's stdio to sockets, which is why `/dev/stdin` does not open there.
pub fn stdin_channel() -> io::Result<(UnixStream, Stdio)> {
    let (ours, theirs) = UnixStream::pair()?;
    Ok((ours, OwnedFd::from(theirs).into()))
}

pub use stdin_channel as output_channel;

pub fn isolate(command: &mut CommandWrap) {
    command.wrap(ProcessSession);
}

pub fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Makes the orphans of hooks our children, so that they can be found after their parents are gone.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Each process with its parent.
fn process_table() -> Vec<(u32, u32)> {
    if cfg!(target_os = "linux") {
        let row = |entry: fs::DirEntry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            Some((pid, String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?))
        };
        return fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(row).collect();
    }
    let row = |line: &str| {
        let (pid, parent) = line.trim().split_once(' ')?;
        Some((pid.parse().ok()?, parent.trim().parse().ok()?))
    };
    let listing = std::process::Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    listing
        .map(|out| String::from_utf8_lossy(&out.stdout).lines().filter_map(row).collect())
        .unwrap_or_default()
}

/// Every process below `root`, those in sessions of their own included.
pub fn descendants(root: u32) -> Vec<u32> {
    let mut children: HashMap<u32, Vec<u32>> = HashMap::new();
    for (pid, parent) in process_table() {
        children.entry(parent).or_default().push(pid);
    }
    let mut found = children.remove(&root).unwrap_or_default();
    let mut next = 0;
    while let Some(pid) = found.get(next).copied() {
        found.extend(children.remove(&pid).unwrap_or_default());
        next += 1;
    }
    found
}

fn signal_all(pids: &[u32], signal: Signal) {
    for pid in pids.iter().filter_map(|&pid| Pid::from_raw(pid as i32)) {
        // It may have ended since it was listed.
        let _ = rustix::process::kill_process(pid, signal);
    }
}

pub fn ask_to_end(pids: &[u32]) {
    signal_all(pids, Signal::TERM);
}

pub fn kill(pids: &[u32]) {
    signal_all(pids, Signal::KILL);
}

/// Collects those that have ended and are our children, which would otherwise stay in the process table.
pub fn reap(pids: &[u32]) {
    for pid in pids.iter().filter_map(|&pid| Pid::from_raw(pid as i32)) {
        let _ = rustix::process::waitpid(Some(pid), WaitOptions::NOHANG);
    }
}
