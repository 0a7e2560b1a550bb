"""Times one command with hyperfine, after checking that it does its work."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import tools
from workspace import Command, CommandError, Workspace, quoted

FEWEST_RUNS, MOST_RUNS = 3, 500
EMPTY_RUNS = 30
ROUNDS, SECONDS_PER_TURN = 25, 0.1


@dataclass(frozen=True)
class Job:
    """A command that changes files needs `setup` or `undo`, so that every run does the same work."""

    command: Command
    prints: str = ""
    setup: Command = ()
    undo: Command = ()


@dataclass(frozen=True)
class Cost:
    ms: float
    peak_mb: float


class Stopwatch:
    def __init__(self) -> None:
        self.failures = 0

    def compare(self, workspace: Workspace, jobs: Sequence[Job]) -> list[Cost | None]:
        """The jobs take short turns, so that a slow spell of the machine hits them all."""
        rounds = [[self.measure(workspace, job, SECONDS_PER_TURN) for job in jobs] for _ in range(ROUNDS)]
        return [_middle(turns) for turns in zip(*rounds)]

    def measure(self, workspace: Workspace, job: Job, seconds: float) -> Cost | None:
        """Spend about `seconds` on the job. A failure is reported, and gives None."""
        try:
            started = time.monotonic()
            peak_mb = _rehearse(workspace, job)
            runs = min(max(int(seconds / (time.monotonic() - started)), FEWEST_RUNS), MOST_RUNS)
            median_ms = _median_ms(workspace, job, runs)
            if job.undo:
                workspace.run(job.undo)
        except CommandError as error:
            print(error, file=sys.stderr)
            self.failures += 1
            return None
        return Cost(median_ms - _median_ms(workspace, Job(["true"]), EMPTY_RUNS), peak_mb)


def _middle(turns: Sequence[Cost | None]) -> Cost | None:
    costs = [cost for cost in turns if cost]
    if len(costs) < len(turns):
        return None
    return Cost(median(cost.ms for cost in costs), max(cost.peak_mb for cost in costs))


def _rehearse(workspace: Workspace, job: Job) -> float:
    """Run the job once, which also warms the caches, and return its peak memory in MB."""
    if job.setup:
        workspace.run(job.setup)
    report = workspace.root / "peak-kb"
    output = workspace.run([tools.installed("time"), "--format=%M", "--output", report, *job.command])
    if job.prints not in output:
        raise CommandError(f"{quoted(job.command)} did not print {job.prints!r}:\n{output[-1000:]}")
    return int(report.read_text()) / 1024


def _median_ms(workspace: Workspace, job: Job, runs: int) -> float:
    report = workspace.root / "hyperfine.json"
    # Through a pipe, since a program may skip work when its output is /dev/null.
    options = ["--shell=none", "--output=pipe", f"--runs={runs}", f"--export-json={report}"]
    if reset := job.setup or job.undo:
        options += ["--prepare", quoted(reset)]
    workspace.run([tools.installed("hyperfine"), *options, quoted(job.command)])
    return 1000 * float(json.loads(report.read_text())["results"][0]["median"])
