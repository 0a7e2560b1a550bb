#!/bin/sh
# __NAME__: check before Claude stops
#
# needs: hook-lib.sh
#
# Runs on __EVENT__. A block sends Claude back to work, with the reason.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

payload=$(cat)
field() { printf '%s' "$payload" | json_get "$1"; }

# Claude has been sent back once already. Doing so again could go on for ever.
[ "$(field stop_hook_active)" = true ] && exit 0

case $(field last_assistant_message) in
  *TODO*) block "Finish the TODO items before you stop." ;;
esac
