#!/bin/sh
# __NAME__: tell Claude something
#
# needs: hook-lib.sh
#
# Runs on __EVENT__. Most events drop plain text, so this answers in JSON.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

cwd=$(json_get cwd)

add_context __EVENT__ "The working directory is $cwd."
