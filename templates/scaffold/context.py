#!/usr/bin/env python3
# __NAME__: tell Claude something
#
# Runs on __EVENT__. Most events drop plain text, so this answers in JSON.

import json
import sys


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    output = {
        "hookEventName": payload["hook_event_name"],
        "additionalContext": f"The working directory is {payload['cwd']}.",
    }
    print(json.dumps({"hookSpecificOutput": output}))


if __name__ == "__main__":
    main()
