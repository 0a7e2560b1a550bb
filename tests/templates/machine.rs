//! A scratch home and project, with one awk, one shell and few other programs.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::{fs::symlink, net::UnixStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

const AWKS: [&str; 4] = ["gawk", "mawk", "busybox", "original-awk"];
const SHELLS: [&str; 2] = ["dash", "bash"];
const TOOLS: [&str; 14] =
    ["cat", "date", "git", "grep", "head", "ls", "mkdir", "mktemp", "mv", "rm", "sed", "tail", "tr", "wc"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Those of the programs that are installed. CI must have them all.
pub fn installed(names: &[&str]) -> Vec<PathBuf> {
    let found: Vec<_> = names.iter().filter_map(|name| find_program(name)).collect();
    assert!(found.len() == names.len() || env::var_os("CI").is_none(), "CI needs all of {names:?}");
    found
}

fn installed_or(names: &[&str], fallback: &str) -> Vec<PathBuf> {
    let found = installed(names);
    if found.is_empty() { installed(&[fallback]) } else { found }
}

/// One machine for each pair of awk and shell.
pub fn machines() -> Vec<Machine> {
    let shells = installed_or(&SHELLS, "sh");
    let awks = installed_or(&AWKS, "awk");
    awks.iter().flat_map(|awk| shells.iter().map(|shell| Machine::new(awk, shell, "my projéct"))).collect()
}

/// One machine for each awk, with the shells taking turns: for costly tests of awk code.
pub fn machine_per_awk(project_name: &str) -> Vec<Machine> {
    let shells = installed_or(&SHELLS, "sh");
    let awks = installed_or(&AWKS, "awk");
    awks.iter()
        .zip(shells.iter().cycle())
        .map(|(awk, shell)| Machine::new(awk, shell, project_name))
        .collect()
}

pub struct Machine {
    pub label: String,
    pub home: PathBuf,
    pub project: PathBuf,
    pub bin: PathBuf,
    shell: PathBuf,
    _root: TempDir,
}

impl Machine {
    fn new(awk: &Path, shell: &Path, project_name: &str) -> Self {
        // Under /tmp on purpose: the guards must not take this home and project for temporary files.
        let scratch = TempDir::new_in("/tmp").unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let (home, project, bin) =
            (root.join("home"), root.join("work").join(project_name), root.join("bin"));
        for folder in [&home, &project, &bin] {
            fs::create_dir_all(folder).unwrap();
        }
        symlink(awk, bin.join("awk")).unwrap();
        for tool in installed(&TOOLS) {
            symlink(&tool, bin.join(tool.file_name().unwrap())).unwrap();
        }
        let label = format!("{} under {}", awk.display(), shell.display());
        Self { label, home, project, bin, shell: shell.to_owned(), _root: scratch }
    }

    pub fn program(&self, program: &Path) -> Call {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear();
        command.env("PATH", &self.bin).env("HOME", &self.home).env("CLAUDE_PROJECT_DIR", &self.project);
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        Call { command, label: self.label.clone() }
    }

    pub fn shell(&self) -> Call {
        self.program(&self.shell)
    }

    pub fn hook(&self, name: &str) -> Call {
        self.shell().arg(repository().join(format!("templates/{name}.sh")))
    }

    pub fn git(&self, arguments: &str) -> String {
        let identity = "-c user.name=Test -c user.email=test@example.com";
        let git = self.program(&self.bin.join("git"));
        let outcome = identity.split(' ').chain(arguments.split(' ')).fold(git, Call::arg).send("");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        outcome.stdout
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.project.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Installs a program that only records its name and arguments, for `calls`.
    pub fn fake(&self, path: &Path) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(repository().join("tests/templates/fake-tool.sh"), path).unwrap();
    }

    /// What fakes have recorded since this was last asked.
    pub fn calls(&self) -> Vec<String> {
        let file = self.home.join("calls");
        let text = fs::read_to_string(&file).unwrap_or_default();
        fs::write(file, "").unwrap();
        text.lines().map(String::from).collect()
    }

    pub fn tool_payload(&self, event: &str, tool: &str, input: Value) -> Value {
        json!({"session_id": "s1", "cwd": self.project, "hook_event_name": event, "tool_name": tool, "tool_input": input})
    }
}

pub struct Call {
    command: Command,
    label: String,
}

impl Call {
    pub fn arg(mut self, argument: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn cwd(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Runs with sockets for stdio, as the client does.
    pub fn send(self, payload: impl ToString) -> Outcome {
        let Self { mut command, label } = self;
        let [(mut stdin, their_in), (stdout, their_out), (stderr, their_err)] =
            [(); 3].map(|()| UnixStream::pair().unwrap());
        command
            .stdin(OwnedFd::from(their_in))
            .stdout(OwnedFd::from(their_out))
            .stderr(OwnedFd::from(their_err));
        let mut child = command.spawn().unwrap();
        drop(command);
        let payload = payload.to_string();
        let (stdout, stderr) = thread::scope(|scope| {
            // A hook need not read its payload, so this write may fail.
            scope.spawn(move || stdin.write_all(payload.as_bytes()).is_ok());
            let stderr = scope.spawn(|| read_all(stderr));
            (read_all(stdout), stderr.join().unwrap())
        });
        Outcome { code: child.wait().unwrap().code().unwrap(), stdout, stderr, label }
    }
}

fn read_all(mut stream: UnixStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub label: String,
}

impl Outcome {
    /// The output of a run that must have gone without complaint.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(self.code == 0 && self.stderr.is_empty(), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub fn assert_silent(&self) {
        assert_eq!(self.text(), "", "{}", self.label);
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn context(&self, event: &str) -> String {
        let output = &self.json()["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], event, "{self:?}");
        output["additionalContext"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn block_reason(&self) -> String {
        let output = self.json();
        assert_eq!(output["decision"], "block", "{self:?}");
        output["reason"].as_str().unwrap().to_owned()
    }

    /// "block" or "allow" for a guard that worked, so that a crash passes for neither.
    pub fn verdict(&self) -> &str {
        match (self.code, self.stdout.as_str(), self.stderr.as_str()) {
            (0, "", "") => "allow",
            (2, "", reason) if reason.starts_with("Refused: ") => "block",
            _ => "fault",
        }
    }
}

/// The folder's entries, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}
