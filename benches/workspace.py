"""A scratch home and git project, in which programs run with nothing of the real environment."""

from __future__ import annotations

import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Union

import tools

Command = Sequence[Union[str, Path]]
HANG_SECONDS = 120


class CommandError(Exception):
    """A command failed, or did not do the work that it is timed for."""


class Workspace:
    def __init__(self, root: Path | None = None) -> None:
        if root:
            root.mkdir(mode=0o700)
        self.root = (root or Path(tempfile.mkdtemp(prefix="hookman-bench-"))).resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.env = {
            "HOME": str(self.home),
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "HOOKMAN_MANAGED_DIR": str(self.root / "managed"),
            "HOOKMAN_STATE_DIR": str(self.root / "state"),
        }
        self.home.mkdir()
        self.project.mkdir()
        self.run(["git", "init", "--quiet"])

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.root)

    def run(self, command: Command) -> str:
        """Run a command in the project, and return its stdout. It must succeed."""
        try:
            done = subprocess.run(
                command,
                cwd=self.project,
                env=self.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=HANG_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise CommandError(f"{quoted(command)} hung") from None
        if done.returncode:
            output = (done.stdout + done.stderr)[-1000:]
            raise CommandError(f"{quoted(command)} exited {done.returncode}:\n{output}")
        return done.stdout

    def add_repository(self, name: str) -> Path:
        self.run(["git", "init", "--quiet", self.root / name])
        return self.root / name

    def commit_all(self) -> None:
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
        self.run(["git", "add", "--all"])
        self.run(["git", *identity, "commit", "--quiet", "--message", "Add hooks"])


def hookman(arguments: str) -> Command:
    return [tools.hookman(), *shlex.split(arguments)]


def quoted(command: Command) -> str:
    return shlex.join(map(str, command))
