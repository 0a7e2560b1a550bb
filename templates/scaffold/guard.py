#!/usr/bin/env python3
# __NAME__: refuse some shell commands
#
# Runs on __EVENT__. Exit 2 refuses the command, and Claude reads stderr.
# Exit 1 does not refuse: the client reports an error and runs the command.

import json
import sys


def main() -> int:
    payload = json.load(sys.stdin.buffer)
    command: str = payload.get("tool_input", {}).get("command", "")
    if "rm -rf" in command:
        reason = "__NAME__ refuses rm -rf. Delete the files by name instead."
        print(reason, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
