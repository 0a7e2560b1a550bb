"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path

import tools
from workspace import Workspace


def describe() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    with Workspace() as workspace:
        version = workspace.run([tools.hookman(), "--version"]).splitlines()[0]
        # It decides what an fsync costs.
        file_system = workspace.run(["df", "--output=fstype", "."]).split()[-1]
    return f"{version}, on {os.cpu_count()} cores of {processor}, Linux {platform.release()}, {file_system}."
