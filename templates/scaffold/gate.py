#!/usr/bin/env python3
# __NAME__: check before Claude stops
#
# Runs on __EVENT__. A block sends Claude back to work, with the reason.

import json
import sys


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    # Claude has been sent back once already. Doing so again could go on for ever.
    if payload.get("stop_hook_active"):
        return
    if "TODO" in (payload.get("last_assistant_message") or ""):
        reason = "Finish the TODO items before you stop."
        print(json.dumps({"decision": "block", "reason": reason}))


if __name__ == "__main__":
    main()
