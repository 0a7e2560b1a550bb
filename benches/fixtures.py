"""Generated settings, scripts, plugins and skills. All of them are healthy."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from workspace import Workspace

SETTINGS = ".claude/settings.json"
SCRIPTS = "tooling/claude-hooks"
MOST_SCRIPTS = 100
# Indented, more hooks than this would near the 2 MiB at which the client ignores the file.
MOST_INDENTED_HOOKS = 5000

# An event and its matcher. claco cannot read a group that has no matcher.
Trigger = tuple[str, str]
MIXED_TRIGGERS = [
    ("PreToolUse", "Bash"),
    ("PreToolUse", "mcp__.*__write"),
    ("PostToolUse", "Edit|Write"),
    ("Notification", "idle_prompt"),
    ("SessionStart", "startup"),
]


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_json(path: Path, value: object, indent: int | None = 2) -> Path:
    return write(path, json.dumps(value, indent=indent) + "\n")


def write_script(path: Path, text: str) -> Path:
    write(path, text).chmod(0o755)
    return path


def indent_for(hook_count: int) -> int | None:
    return 2 if hook_count <= MOST_INDENTED_HOOKS else None


def wire_hooks(workspace: Workspace, count: int, triggers: Sequence[Trigger] = MIXED_TRIGGERS) -> None:
    """Commit `count` distinct shell hooks to the project."""
    for number in range(min(count, MOST_SCRIPTS)):
        script = f"#!/bin/sh\n# Hook {number} reads its payload\nread -r _payload\n"
        write_script(workspace.project / SCRIPTS / f"hook-{number}.sh", script)
    events: dict[str, list[object]] = {}
    for number in range(count):
        event, matcher = triggers[number % len(triggers)]
        command = f'"$CLAUDE_PROJECT_DIR"/{SCRIPTS}/hook-{number % MOST_SCRIPTS}.sh {number}'
        events.setdefault(event, []).append(_group(matcher, command))
    write_json(workspace.project / SETTINGS, {"hooks": events}, indent_for(count))
    workspace.commit_all()


def install_plugins(workspace: Workspace, count: int) -> None:
    plugins = workspace.home / ".claude/plugins"
    names = [f"plugin-{number}" for number in range(count)]
    installs = {}
    for name in names:
        root = plugins / "cache/market" / name / "1.0.0"
        write_json(root / ".claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
        write_script(root / "hooks/guard.sh", "#!/bin/sh\nread -r _payload\n")
        group = _group("Bash", '"${CLAUDE_PLUGIN_ROOT}"/hooks/guard.sh')
        write_json(root / "hooks/hooks.json", {"hooks": {"PreToolUse": [group]}})
        installs[f"{name}@market"] = [{"scope": "user", "installPath": str(root), "version": "1.0.0"}]
    write_json(plugins / "installed_plugins.json", {"version": 2, "plugins": installs})
    marketplace = plugins / "marketplaces/market"
    entries = [{"name": name, "source": f"./{name}"} for name in names]
    catalogue = {"name": "market", "owner": {"name": "Bench"}, "plugins": entries}
    write_json(marketplace / ".claude-plugin/marketplace.json", catalogue)
    source = {"source": "git", "url": "https://example.invalid/market.git"}
    known = {"source": source, "installLocation": str(marketplace), "lastUpdated": "2026-01-01T00:00:00Z"}
    write_json(plugins / "known_marketplaces.json", {"market": known})
    write_json(workspace.home / SETTINGS, {"enabledPlugins": dict.fromkeys(installs, True)})


def install_skills(workspace: Workspace, count: int) -> None:
    """Every skill has a hook, which is the costly case."""
    for number in range(count):
        front_matter = [
            f"name: skill-{number}",
            "description: Reviews a change",
            "hooks:",
            "  PreToolUse:",
            "    - matcher: Bash",
            "      hooks:",
            "        - type: command",
            f"          command: echo {number}",
        ]
        lines = ["---", *front_matter, "---", *["Read the change, and say what is wrong with it."] * 100]
        write(workspace.home / f".claude/skills/skill-{number}/SKILL.md", "\n".join(lines))


def write_client_state(workspace: Workspace, megabytes: int) -> None:
    """A `.claude.json` in which this project comes last."""
    entry = {"hasTrustDialogAccepted": True, "history": [{"display": "Fix the failing test"}] * 25}
    count = megabytes * 2**20 // len(json.dumps(entry))
    folders = [*(f"/projects/{number}" for number in range(count)), str(workspace.project)]
    write_json(workspace.home / ".claude.json", {"projects": dict.fromkeys(folders, entry)}, indent=None)


def _group(matcher: str, command: str) -> object:
    handlers = [{"type": "command", "command": command, "timeout": 10}]
    return {"matcher": matcher, "hooks": handlers}
