#!/bin/sh
# Set variables and run a setup command
#
# events: SessionStart
# timeout: 300
# needs: hook-lib.sh
# param: env - Variables for Claude's shell commands, such as NODE_ENV=test,PORT=3000
# param: command - A command to run when a session starts

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"

started_by=$(json_get source)

# Values are literal. A comma starts another variable only if NAME= follows it.
exports=$(LC_ALL=C awk 'BEGIN {
  list = ENVIRON["HOOK_ENV"]
  if (list != "" && list !~ /^[A-Za-z_][A-Za-z0-9_]*=/) exit 1
  gsub("\047", "\047\"\047\"\047", list)
  while ((at = index(list, "="))) {
    name = substr(list, 1, at)
    value = substr(list, at + 1)
    list = ""
    if (match(value, /[,\n] *[A-Za-z_][A-Za-z0-9_]*=/)) {
      list = substr(value, RSTART + 1)
      value = substr(value, 1, RSTART - 1)
    }
    print "export " name "\047" value "\047"
  }
}') || {
  echo "session-setup: env must look like NAME=value,OTHER=value" >&2
  exit 1
}
if [ -n "$exports" ] && [ -n "$CLAUDE_ENV_FILE" ]; then
  printf '%s\n' "$exports" >>"$CLAUDE_ENV_FILE" || exit 1
fi

# Compaction starts no new session, so there is nothing to set up again.
[ -n "$HOOK_COMMAND" ] && [ "$started_by" != compact ] || exit 0
eval "$exports"
run_command "$HOOK_COMMAND" || add_context SessionStart "Session setup: $failure"
