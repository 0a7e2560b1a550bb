#!/usr/bin/env python3
# __NAME__: react to __EVENT__
#
# Keep stdout empty and exit 0, and Claude Code carries on as usual.

import json
import os
import sys


def main() -> None:
    payload = json.load(sys.stdin.buffer)
    # `hookman test` sets this, so put side effects below it.
    if os.environ.get("HOOKMAN_TEST") == "1":
        return
    session: str = payload["session_id"]
    print(f"__NAME__ saw __EVENT__ in session {session}", file=sys.stderr)


if __name__ == "__main__":
    main()
