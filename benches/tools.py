"""The programs that are timed. Each is built or installed on first use."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hookman/bench"


@cache
def hookman() -> Path:
    if chosen := os.environ.get("HOOKMAN_BIN"):
        return Path(chosen).resolve(strict=True)
    _run("cargo", "build", "--release", "--locked", "--target-dir", "target")
    return REPOSITORY / "target/release/hookman"


def claco(version: str) -> Path:
    prefix = CACHE / f"claco-{version}"
    program = prefix / "bin/claco"
    if not program.exists():
        _run("cargo", "install", "claco", "--version", version, "--locked", "--root", prefix)
    return program


def from_pypi(name: str, version: str) -> Path:
    prefix = CACHE / f"{name}-{version}"
    program = prefix / "bin" / name
    if not program.exists():
        _run(sys.executable, "-m", "venv", prefix)
        _run(prefix / "bin/pip", "install", "--quiet", f"{name}=={version}")
    return program


def jq(version: str) -> Path:
    prefix = CACHE / f"jq-{version}"
    program = prefix / "bin/jq"
    if not program.exists():
        _run("micromamba", "create", "-qy", "--prefix", prefix, "--channel", "conda-forge", f"jq={version}")
    return program


def installed(name: str) -> Path:
    return Path(shutil.which(name) or sys.exit(f"Install `{name}` first; Debian's package has that name."))


def _run(*command: str | Path) -> None:
    subprocess.run(command, cwd=REPOSITORY, stdout=sys.stderr, check=True)
