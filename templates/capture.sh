#!/bin/sh
# Save real payloads to test hooks with
#
# events: SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop
# also: any
# timeout: 10
# needs: hook-lib.sh
#
# The newest 20 of each event and tool are kept in .claude/hook-data/payloads/.
# Replay one with `hookman test --payload FILE`.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

payload=$(cat)
[ "$HOOKMAN_TEST" != 1 ] && [ -n "$payload" ] || exit 0

kind=$(printf '%s' "$payload" | LC_ALL=C awk "$AWK_JSON"'
BEGIN {
  read_json("hook_event_name tool_name")
  kind = substr(json["hook_event_name"] (("tool_name" in json) ? "-" json["tool_name"] : ""), 1, 150)
  gsub(/[^A-Za-z0-9_-]/, "_", kind)
  print (kind == "" ? "unknown" : kind)
}')

enter_private_folder payloads
printf '%s\n' "$payload" >"./$kind.$(date -u +%Y%m%dT%H%M%SZ)-$$.json" || exit 1
keep_last 20 "./$kind".*.json
