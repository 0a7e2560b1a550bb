#!/bin/sh
# __NAME__: answer some permission prompts
#
# needs: hook-lib.sh
#
# Runs on __EVENT__, where only a JSON decision counts, not the exit status.
# Print nothing to leave the question to the user. {"behavior":"allow"} approves.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

command=$(json_get tool_input.command)

case $command in
  *'rm -rf'*)
    message=$(json_string "__NAME__ refuses rm -rf. Delete the files by name instead.")
    printf '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":%s}}}\n' "$message"
    ;;
esac
