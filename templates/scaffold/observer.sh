#!/bin/sh
# __NAME__: react to __EVENT__
#
# needs: hook-lib.sh
#
# Keep stdout empty and exit 0, and Claude Code carries on as usual.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

session=$(json_get session_id)

# `hookman test` sets this, so put side effects below it.
[ "$HOOKMAN_TEST" = 1 ] && exit 0

echo "__NAME__ saw __EVENT__ in session $session" >&2
