//! The operating system: files, locks, git, processes, HTTP and deadlines. All platform code is here.

pub mod capture;
pub mod deadline;
pub mod disk;
pub mod git;
mod git_index;
pub mod http;
pub mod interrupt;
pub mod lock;
pub mod parallel;
pub mod paths;
pub mod process;
pub mod write;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub mod platform;
