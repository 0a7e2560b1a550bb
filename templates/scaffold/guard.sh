#!/bin/sh
# __NAME__: refuse some shell commands
#
# needs: hook-lib.sh
#
# Runs on __EVENT__. Exit 2 refuses the command, and Claude reads stderr.
# Exit 1 does not refuse: the client reports an error and runs the command.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

command=$(json_get tool_input.command)

case $command in
  *'rm -rf'*)
    echo "__NAME__ refuses rm -rf. Delete the files by name instead." >&2
    exit 2
    ;;
esac
