"""What an installed guard adds to each tool call, and how fast hooks reach many repositories."""

from __future__ import annotations

import json
import shlex
from pathlib import Path

import fixtures
import tools
from markdown import cell, speedup, table
from timing import Job, Stopwatch
from workspace import Command, CommandError, Workspace, hookman

REPOSITORIES = 54
JQ_GUARD = """#!/bin/bash
command=$({jq} -r .tool_input.command)
if [[ $command == *"rm -rf"* ]]; then echo "Refused" >&2; exit 2; fi
"""


def compare_guards(stopwatch: Stopwatch) -> str:
    with Workspace() as workspace:
        workspace.env["CLAUDE_PROJECT_DIR"] = str(workspace.project)
        workspace.run(hookman("add guard-bash"))
        wired = json.loads(workspace.run(hookman("list --json")))["hooks"][0]["handler"]["command"]
        jq_guards = [
            (*_write_jq_guard(workspace, tools.installed("jq")), "4x on jq 1.6"),
            (*_write_jq_guard(workspace, tools.jq("1.8.2")), "1x"),
        ]
        guards = [wired, *(guard for _, guard, _ in jq_guards)]
        for guard in guards:
            _check_that_it_refuses(workspace, guard)

        rows = []
        # A guard may skip its parser for a command with no risky word, so time both kinds.
        for command in ["cargo test --workspace", "cd web && rm -r build && npm run build"]:
            calls = [Job(_call(workspace, guard, command)) for guard in guards]
            ours, *others = stopwatch.compare(workspace, calls)
            for (version, _, target), theirs in zip(jq_guards, others):
                rows.append(
                    [f"`{command}`", cell(ours), version, cell(theirs), speedup(ours, theirs), target]
                )
    header = ["Command allowed", "guard-bash", "Beside bash and", "Their cost", "Speed-up", "Target"]
    return table("One call of a guard", header, rows)


def sync_many(stopwatch: Stopwatch) -> str:
    with Workspace() as workspace:
        for template in ["guard-bash", "guard-git", "protect-paths", "session-context", "reminder"]:
            workspace.run(hookman(f"add {template}"))
        targets = [workspace.add_repository(f"repository-{number}") for number in range(REPOSITORIES)]
        for target in targets:
            fixtures.write_json(target / fixtures.SETTINGS, {"permissions": {"allow": ["Bash(ls)"]}})
        sync = [*hookman("sync"), *targets]
        jobs = {
            "First `sync`": Job(sync, prints=targets[-1].name, undo=hookman("revert")),
            "`revert` of it": Job(hookman("revert"), setup=sync),
            "`sync --check`, no drift": Job([*sync, "--check"], setup=sync),
        }
        rows = [[name, cell(stopwatch.measure(workspace, job, seconds=5))] for name, job in jobs.items()]
    return table(f"Five templates to {REPOSITORIES} repositories (target: under 1 s)", ["Work", "Cost"], rows)


def _write_jq_guard(workspace: Workspace, jq: Path) -> tuple[str, str]:
    """The version of this jq, and the command that runs a guard built on it."""
    version = workspace.run([jq, "--version"]).strip()
    script = JQ_GUARD.format(jq=shlex.quote(str(jq)))
    return version, shlex.quote(str(fixtures.write_script(workspace.root / f"guard-{version}.sh", script)))


def _call(workspace: Workspace, guard: str, command: str) -> Command:
    """Start the guard through `sh -c`, as the client does. `command` is only text in its payload."""
    payload = {
        "session_id": "00000000-0000-4000-8000-000000000000",
        "transcript_path": str(workspace.home / "transcript.jsonl"),
        "cwd": str(workspace.project),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command, "description": "Run a command"},
        "tool_use_id": "toolu_000000000000000000000001",
    }
    file = fixtures.write(workspace.root / "payload.json", json.dumps(payload, separators=(",", ":")) + "\n")
    return ["/bin/sh", "-c", f"{guard} <{shlex.quote(str(file))}"]


def _check_that_it_refuses(workspace: Workspace, guard: str) -> None:
    call = _call(workspace, guard, "rm -rf /nonexistent-hookman-sample")
    answer = workspace.run(["/bin/sh", "-c", '"$@"; echo "exit $?"', "sh", *call])
    if "exit 2" not in answer and '"deny"' not in answer:
        raise CommandError(f"{guard} let a recursive delete pass: {answer}")
