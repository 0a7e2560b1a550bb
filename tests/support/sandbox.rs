//! A throwaway home and git project that keeps a test away from the real ones.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::outcome::{FORKING, Outcome};
use super::snapshot::Snapshot;

/// Files are named relative to the project, or to the home folder with `~/`. The project's
/// neighbours are `../managed`, `../state` (history), `../tmp` and `../bin` (first on `PATH`).
pub struct Sandbox {
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    env: BTreeMap<String, OsString>,
    _cleanup: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("hookman-").unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (home, project, tmp) = (root.join("home"), root.join("my projéct"), root.join("tmp"));
        for folder in [&home, &project, &tmp] {
            fs::create_dir(folder).unwrap();
        }
        let search_path = format!("{}/bin:/usr/local/bin:/usr/bin:/bin", root.display());
        let env = [
            ("HOME", home.clone().into()),
            ("PATH", search_path.into()),
            ("TMPDIR", tmp.into()),
            ("HOOKMAN_MANAGED_DIR", root.join("managed").into()),
            ("HOOKMAN_STATE_DIR", root.join("state").into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ];
        let sandbox = Self {
            root,
            home,
            project,
            env: env.map(|(name, value)| (name.to_owned(), value)).into(),
            _cleanup: folder,
        };
        sandbox.git(&["init", "--quiet", "--initial-branch=main"]);
        sandbox
    }

    /// Sets a variable for every process started from now on.
    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.to_owned(), value.into());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        match (name.strip_prefix("~/"), name.strip_prefix("../")) {
            (Some(rest), _) => self.home.join(rest),
            (_, Some(rest)) => self.root.join(rest),
            _ => self.project.join(name),
        }
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path_with_parents(name);
        let _no_forking = FORKING.write();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn write_json(&self, name: &str, value: &Value) -> PathBuf {
        self.write(name, format!("{value:#}\n"))
    }

    /// Writes an executable `/bin/sh` script with this body.
    pub fn write_script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(name, format!("#!/bin/sh\n{body}\n"));
        self.chmod(name, 0o755);
        path
    }

    /// Makes `name` a symbolic link to `target`.
    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        symlink(target, self.path_with_parents(name)).unwrap();
    }

    pub fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        match fs::read(self.path(name)) {
            Ok(bytes) => bytes,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read_bytes(name)).unwrap()
    }

    /// True for a dangling link too.
    pub fn exists(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    #[track_caller]
    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o7777
    }

    /// The project and the home folder as they are now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::default().with_folder("", &self.project).with_folder("~/", &self.home)
    }

    pub fn snapshot_of(&self, folder: &str) -> Snapshot {
        Snapshot::default().with_folder(&format!("{folder}/"), &self.path(folder))
    }

    /// Any program, set to start in the project with nothing of the real environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env);
        command.current_dir(&self.project).stdin(Stdio::null());
        command
    }

    /// hookman, not yet started, for a test that needs a pty, a pipe or a signal.
    pub fn hookman(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_hookman"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.hookman(args))
    }

    pub fn run_in(&self, folder: &str, args: &[&str]) -> Outcome {
        Outcome::of(self.hookman(args).current_dir(self.path(folder)))
    }

    /// Runs hookman, which must exit 0.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Outcome {
        self.run(args).exits(0)
    }

    /// Runs hookman, which must refuse with exit 2.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> Outcome {
        self.run(args).exits(2)
    }

    /// Runs hookman with `--json`. It must give a report, so exit 0 or 1.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let outcome = Outcome::of(self.hookman(args).arg("--json"));
        assert!(matches!(outcome.status, Some(0 | 1)), "{outcome}");
        outcome.json()
    }

    /// Runs git in the project and returns its stdout. It must succeed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let outcome = Outcome::of(self.command("git").args(identity).args(args));
        outcome.exits(0).stdout
    }

    pub fn commit_all(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "-m", message]);
    }

    fn path_with_parents(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
