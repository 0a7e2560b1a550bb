#!/bin/sh
# Run a check after each edit
#
# events: PostToolUse
# matcher: Edit|Write|NotebookEdit
# timeout: 120
# needs: hook-lib.sh
# param: command (required) - The check, such as cargo check; $HOOK_FILE is the edited file

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"
require_command

HOOK_FILE=$(json_get tool_input.file_path tool_input.notebook_path)
export HOOK_FILE

run_command "$HOOK_COMMAND" || block "The edit was made, but $failure"
