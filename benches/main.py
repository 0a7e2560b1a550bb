"""Time hookman beside its peers and at scale, and print the results as Markdown.

Needs hyperfine, GNU time, cargo and micromamba. Peers and the slowest fixture are kept in
~/.cache/hookman/bench. HOOKMAN_BIN names a binary to time instead of a fresh release build.
"""

import argparse
import sys

import installed
import machine
import peers
import scale
from timing import Stopwatch

SECTIONS = {
    "peers": peers.compare,
    "hooks": scale.by_hook_count,
    "sources": scale.by_other_sources,
    "history": scale.by_history,
    "guard": installed.compare_guards,
    "sync": installed.sync_many,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")

    stopwatch = Stopwatch()
    print(machine.describe())
    print("Times are medians above `true`. Memory is the peak resident size of the largest process.")
    for name in chosen:
        print(f"\n{SECTIONS[name](stopwatch)}", flush=True)
    return 1 if stopwatch.failures else 0


if __name__ == "__main__":
    sys.exit(main())
