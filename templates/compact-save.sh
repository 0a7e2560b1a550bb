#!/bin/sh
# Save the transcript before compaction
#
# events: PreCompact
# also: SessionEnd
# timeout: 30
# needs: hook-lib.sh
#
# The newest 20 copies are kept in .claude/hook-data/transcripts/.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

transcript=$(json_get transcript_path)
[ "$HOOKMAN_TEST" != 1 ] && [ -f "$transcript" ] || exit 0

exec <"$transcript"
enter_private_folder transcripts
cat >"$(date -u +%Y%m%dT%H%M%SZ)-$$-${transcript##*/}" || exit 1
keep_last 20 ./*
