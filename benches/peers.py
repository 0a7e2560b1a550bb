"""hookman beside the tools that do a part of its job."""

from __future__ import annotations

from collections.abc import Iterator

import fixtures
import tools
from fixtures import SETTINGS
from markdown import cell, speedup, table
from timing import Job, Stopwatch
from workspace import Workspace, hookman

CLACO, AGNIX, HOOK_GYM = "2.0.0", "0.59.3", "0.1.0"
Rows = Iterator[list[str]]


def compare(stopwatch: Stopwatch) -> str:
    rows = [
        *_list_and_check(stopwatch, 10, target="2x"),
        *_list_and_check(stopwatch, 1000, target="1x"),
        *_test(stopwatch),
        *_add(stopwatch),
    ]
    return table("Beside its peers", ["Work", "hookman", "Peer", "Peer's cost", "Speed-up", "Target"], rows)


def _list_and_check(stopwatch: Stopwatch, count: int, target: str) -> Rows:
    with Workspace() as workspace:
        fixtures.wire_hooks(workspace, count)
        last = f"hook-{(count - 1) % fixtures.MOST_SCRIPTS}"
        claco = Job([tools.claco(CLACO), "hooks", "list"], prints=last)
        ours = Job(hookman("list"), prints=last)
        yield from _race(stopwatch, workspace, count, ours, f"claco {CLACO}", claco, target)

        # The wheel's `agnix` is the native binary. Without `./` it reports false errors, slowly.
        agnix = Job([tools.from_pypi("agnix", AGNIX), f"./{SETTINGS}"], prints="No issues found")
        yield from _race(stopwatch, workspace, count, Job(hookman("check")), f"agnix {AGNIX}", agnix, target)


def _test(stopwatch: Stopwatch) -> Rows:
    with Workspace() as workspace:
        # On this event hookman sends one sample, so that both tools start ten processes.
        fixtures.wire_hooks(workspace, 10, [("PostToolUse", "Bash")])
        payload = {"tool_name": "Bash", "tool_input": {"command": "echo hello"}}
        case = {"name": "hello", "hook_event": "PostToolUse", "event_json": payload, "expect": "allowed"}
        cases = fixtures.write_json(workspace.root / "cases/one.yaml", {"cases": [case]}).parent
        # hook-gym does not set it, and would count ten missing scripts as a pass.
        workspace.env["CLAUDE_PROJECT_DIR"] = str(workspace.project)
        program = tools.from_pypi("hook-gym", HOOK_GYM)
        gym = Job([program, "--hooks", SETTINGS, "--cases", cases, "run"], prints="10 hooks, 1 cases")
        ours = Job(hookman("test --trust"), prints="hook-9")
        yield from _race(stopwatch, workspace, 10, ours, f"hook-gym {HOOK_GYM}", gym, "4x")


def _add(stopwatch: Stopwatch) -> Rows:
    with Workspace() as workspace:
        fixtures.wire_hooks(workspace, 10)
        handler = ["--matcher", "Bash", "--command", "echo added"]
        claco = Job(
            [tools.claco(CLACO), "hooks", "add", "--event", "PreToolUse", *handler],
            prints="Added",
            undo=["git", "checkout", "--quiet", SETTINGS],
        )
        ours = Job([*hookman("add PreToolUse"), *handler], prints="echo added", undo=hookman("revert"))
        yield from _race(stopwatch, workspace, 10, ours, f"claco {CLACO}", claco, "0.5x")


def _race(
    stopwatch: Stopwatch, workspace: Workspace, count: int, ours: Job, peer: str, theirs: Job, target: str
) -> Rows:
    """One row for hookman's text and one for its JSON, both against the peer's usual output."""
    as_json = Job([*ours.command, "--json"], prints="{", undo=ours.undo)
    their_cost, *costs = stopwatch.compare(workspace, [theirs, ours, as_json])
    for flag, cost in zip(["", " --json"], costs):
        work = f"`{ours.command[1]}{flag}`, {count:,} hooks"
        yield [work, cell(cost), peer, cell(their_cost), speedup(cost, their_cost), target]
