#!/bin/sh
# __NAME__: create Claude's worktrees
#
# needs: hook-lib.sh
#
# Runs on __EVENT__, in place of the client's own `git worktree add`.
# The last line of stdout must be an existing directory.

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"

name=$(json_get name)

if [ "$HOOKMAN_TEST" = 1 ]; then
  printf '%s\n' "${TMPDIR:-/tmp}"
  exit 0
fi

folder=$project/.claude/worktrees/$name
[ -d "$folder" ] || git -C "$project" worktree add -b "worktree-$name" "$folder" >&2 || exit 1
printf '%s\n' "$folder"
