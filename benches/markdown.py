"""Results as Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from timing import Cost


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join([f"### {title}", "", *lines])


def cell(cost: Cost | None) -> str:
    return f"{cost.ms:,.1f} ms, {cost.peak_mb:.0f} MB" if cost else "failed"


def speedup(ours: Cost | None, theirs: Cost | None) -> str:
    """How many times faster hookman is. Below 1, it is slower."""
    return f"{theirs.ms / ours.ms:.2f}x" if ours and theirs and ours.ms > 0 else "-"
