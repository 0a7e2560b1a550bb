#!/usr/bin/env python3
# __NAME__: answer some permission prompts
#
# Runs on __EVENT__, where only a JSON decision counts, not the exit status.
# Print nothing to leave the question to the user. {"behavior": "allow"} approves.

import json
import sys


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    command: str = payload.get("tool_input", {}).get("command", "")
    if "rm -rf" in command:
        message = "__NAME__ refuses rm -rf. Delete the files by name instead."
        output = {
            "hookEventName": "PermissionRequest",
            "decision": {"behavior": "deny", "message": message},
        }
        print(json.dumps({"hookSpecificOutput": output}))


if __name__ == "__main__":
    main()
