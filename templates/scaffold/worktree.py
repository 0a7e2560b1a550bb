#!/usr/bin/env python3
# __NAME__: create Claude's worktrees
#
# Runs on __EVENT__, in place of the client's own `git worktree add`.
# The last line of stdout must be an existing directory.

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    name: str = json.load(sys.stdin.buffer)["name"]
    if os.environ.get("HOOKMAN_TEST") == "1":
        print(tempfile.gettempdir())
        return
    project = Path(os.environ["CLAUDE_PROJECT_DIR"])
    folder = project / ".claude" / "worktrees" / name
    if not folder.is_dir():
        add = ["git", "worktree", "add", "-b", f"worktree-{name}", str(folder)]
        subprocess.run(add, cwd=project, stdout=sys.stderr, check=True)
    print(folder)


if __name__ == "__main__":
    main()
