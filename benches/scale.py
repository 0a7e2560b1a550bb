"""Every command, as the things that hookman reads grow."""

from __future__ import annotations

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import fixtures
import tools
from markdown import cell, table
from timing import Job, Stopwatch
from workspace import CommandError, Workspace, hookman

USUAL_HOOKS = 52
HISTORY_ENTRIES = 10_000
SECONDS_PER_JOB = 0.5
Column = dict[str, str]


def by_hook_count(stopwatch: Stopwatch) -> str:
    columns = {}
    for count in (USUAL_HOOKS, 1000, 10_000):
        with Workspace() as workspace:
            _populate(workspace, count)
            columns[f"{count:,} hooks"] = _time_every_command(stopwatch, workspace)
    return _table("Every command, by the number of hooks", columns)


def by_other_sources(stopwatch: Stopwatch) -> str:
    columns = {}
    with Workspace() as workspace:
        fixtures.install_plugins(workspace, 50)
        fixtures.install_skills(workspace, 200)
        _populate(workspace, USUAL_HOOKS, wired_elsewhere=50 + 200)
        columns["50 plugins and 200 skills"] = _time_every_command(stopwatch, workspace)
    with Workspace() as workspace:
        fixtures.write_client_state(workspace, megabytes=5)
        _populate(workspace, USUAL_HOOKS)
        columns["5 MB `.claude.json`"] = _time_every_command(stopwatch, workspace)
    return _table(f"Every command, with {USUAL_HOOKS} hooks and more to read", columns)


def by_history(stopwatch: Stopwatch) -> str:
    # History holds absolute paths, so the saved fixture only fits the folder that it was made in.
    key = hashlib.sha256(f"{tools.CACHE} {tempfile.gettempdir()}".encode()).hexdigest()[:12]
    saved = tools.CACHE / f"history-{key}.tar"
    with Workspace(Path(tempfile.gettempdir()) / f"hookman-bench-history-{key}") as workspace:
        if saved.exists():
            workspace.run(["tar", "-xf", saved, "-C", workspace.root])
            # Refreshes git's index, to which every unpacked file looks changed.
            workspace.run(["git", "status"])
        else:
            _make_history(workspace, saved)
        columns = {f"After {HISTORY_ENTRIES:,} changes": _time_every_command(stopwatch, workspace)}
    return _table(f"Every command, with {USUAL_HOOKS} hooks and a long history", columns)


def _make_history(workspace: Workspace, saved: Path) -> None:
    print(f"Making {HISTORY_ENTRIES:,} changes. Delete {saved} to make them again.", file=sys.stderr)
    _populate(workspace, USUAL_HOOKS)
    for number in range(HISTORY_ENTRIES):
        workspace.run(hookman(f"edit reminder --timeout {10 + number % 2}"))
    saved.parent.mkdir(parents=True, exist_ok=True)
    partial = saved.with_suffix(".partial")
    workspace.run(["tar", "-cf", partial, "-C", workspace.root, "."])
    partial.rename(saved)


def _populate(workspace: Workspace, hook_count: int, wired_elsewhere: int = 0) -> None:
    """The last hook is the reminder, which the commands that take a hook work on."""
    fixtures.wire_hooks(workspace, hook_count - 1)
    workspace.run(hookman("add UserPromptSubmit reminder"))
    # A void file or an unread plugin would make every command look fast.
    hooks = json.loads(workspace.run(hookman("list --json")))["hooks"]
    live = sum(hook["state"] in ("active", "conditional") for hook in hooks)
    if live != hook_count + wired_elsewhere:
        raise CommandError(f"only {live} of the fixture's {hook_count + wired_elsewhere} hooks can run")
    other = workspace.add_repository("other")
    fixtures.write_json(other / fixtures.SETTINGS, {"model": "opus"}, fixtures.indent_for(hook_count))


def _every_command() -> dict[str, Job]:
    def reads(arguments: str, prints: str = "") -> Job:
        return Job(hookman(arguments), prints)

    def writes(arguments: str) -> Job:
        return Job(hookman(arguments), undo=hookman("revert"))

    break_reminder = ["chmod", "-x", f"{fixtures.SCRIPTS}/reminder.sh"]
    return {
        "list": reads("list", prints="reminder"),
        "list --json": reads("list --json", prints="reminder"),
        "explain": reads("""explain PreToolUse --tool Bash --input '{"command":"ls"}'""", prints="hook-0"),
        "check": reads("check"),
        "test HOOK": reads("test reminder", prints="Reminder:"),
        "test --dry-run": reads("test --dry-run --trust", prints="hook-0"),
        "log": reads("log", prints="reminder"),
        "diff": reads("diff", prints="reminder"),
        "diff --git": reads("diff --git", prints="reminder"),
        "templates": reads("templates", prints="guard-bash"),
        "update": reads("update"),
        "completions": reads("completions bash", prints="hookman"),
        "add": writes("add guard-bash"),
        "new": writes("new PreToolUse fresh"),
        "edit": writes("edit reminder --timeout 7"),
        "move": writes("move reminder --to local"),
        "disable": writes("disable reminder"),
        "enable": Job(hookman("enable reminder"), setup=hookman("disable reminder")),
        "remove": writes("remove reminder"),
        "revert": Job(hookman("revert"), setup=hookman("edit reminder --timeout 7")),
        "sync": writes("sync ../other"),
        "check --fix": Job(hookman("check --fix"), setup=break_reminder),
    }


def _time_every_command(stopwatch: Stopwatch, workspace: Workspace) -> Column:
    jobs = _every_command().items()
    return {name: cell(stopwatch.measure(workspace, job, SECONDS_PER_JOB)) for name, job in jobs}


def _table(title: str, columns: dict[str, Column]) -> str:
    rows = [[f"`{name}`", *(column[name] for column in columns.values())] for name in _every_command()]
    return table(title, ["Command", *columns], rows)
