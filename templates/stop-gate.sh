#!/bin/sh
# Send Claude back if a command fails
#
# events: Stop
# also: SubagentStop
# timeout: 600
# needs: hook-lib.sh
# param: command (required) - What must pass before Claude stops, such as npm test

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"
require_command

# Claude has been sent back once already. Doing so again could go on for ever.
[ "$(json_get stop_hook_active)" = true ] && exit 0

run_command "$HOOK_COMMAND" || block "Fix this before you stop. $failure"
