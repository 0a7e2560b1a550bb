//! Windows, where the client runs hooks through Git Bash. `unix.rs` explains each name.

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io::{self, PipeReader, PipeWriter},
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
};

use process_wrap::std::{CommandWrap, JobObject};

pub const HAS_MODES: bool = false;
pub const PROGRAM_SUFFIXES: &[&str] = &["", ".exe", ".cmd", ".bat"];
pub const MANAGED_DIR: &str = r"C:\Program Files\ClaudeCode";

/// Git's bash. The `bash` on PATH is often WSL's, so look beside git.
pub fn shell() -> PathBuf {
    let beside_git = || {
        let git = super::paths::find_program("git", &std::env::var_os("PATH")?)?;
        git.ancestors().map(|folder| folder.join(r"bin\bash.exe")).find(|bash| bash.is_file())
    };
    let configured = std::env::var_os("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
    configured.or_else(beside_git).unwrap_or_else(|| "bash".into())
}

pub fn shell_is_bash() -> bool {
    true
}

pub fn shell_path(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Every file counts as executable.
pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o555 } else { 0o755 }
}

/// Stable Rust cannot ask Windows.
pub fn link_count(_: &Metadata) -> u64 {
    1
}

pub fn shares_local_settings(_root: &Path) -> bool {
    false
}

pub fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn creating(_mode: u32) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    options
}

pub fn set_mode(_file: &File, _mode: u32) -> io::Result<()> {
    Ok(())
}

/// A new file inherits its folder's access list.
pub fn copy_owner(_file: &File, _from: &Metadata) -> io::Result<()> {
    Ok(())
}

pub fn umask() -> u32 {
    0o022
}

/// A folder's read-only flag means something else here, so only the write itself can tell.
pub fn check_writable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn create_private_dirs(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn open_folder(_path: &Path) -> Option<File> {
    None
}

pub fn stdin_channel() -> io::Result<(PipeWriter, Stdio)> {
    io::pipe().map(|(theirs, ours)| (ours, theirs.into()))
}

pub fn output_channel() -> io::Result<(PipeReader, Stdio)> {
    io::pipe().map(|(ours, theirs)| (ours, theirs.into()))
}

/// Killing the job ends every descendant, so the functions that hunt for them have nothing to do.
pub fn isolate(command: &mut CommandWrap) {
    command.wrap(JobObject);
}

pub fn signal_of(_status: ExitStatus) -> Option<i32> {
    None
}

pub fn adopt_orphans() {}

pub fn descendants(_root: u32) -> Vec<u32> {
    Vec::new()
}

pub fn ask_to_end(_pids: &[u32]) {}

pub fn kill(_pids: &[u32]) {}

pub fn reap(_pids: &[u32]) {}
