#!/bin/sh
# Log every tool call as a line of JSON
#
# events: PreToolUse
# also: PostToolUse, PostToolUseFailure, PermissionRequest, PermissionDenied, PreSkillShellCommand
# timeout: 10
# needs: hook-lib.sh
# param: max-kb - The size at which the log is set aside, replacing the last one; 5120 by default
#
# The log is .claude/hook-data/audit/log.jsonl. It holds no file contents and no tool output.

# shellcheck source=/dev/null
. "${0%/*}/hook-lib.sh"

line=$(LC_ALL=C awk -v time="$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$AWK_JSON$AWK_JSON_WRITER"'
BEGIN {
  fields = "session_id agent_id hook_event_name tool_name tool_use_id cwd tool_input.command tool_input.file_path" \
    " tool_input.notebook_path tool_input.pattern tool_input.url tool_input.query tool_input.skill tool_input.description"
  read_json(fields)
  line = "{\"time\":\"" time "\""
  count = split(fields, paths, " ")
  for (i = 1; i <= count; i++) {
    if (!(paths[i] in json)) continue
    line = line "," json_string(substr(paths[i], index(paths[i], ".") + 1)) ":" json_string(clip(json[paths[i]], 2000))
  }
  print line "}"
}') || exit 1

[ "$HOOKMAN_TEST" = 1 ] && exit 0
enter_private_folder audit

[ -L log.jsonl ] && rm -f log.jsonl
case $HOOK_MAX_KB in '' | 0* | *[!0-9]*) HOOK_MAX_KB=5120 ;; esac
if [ -f log.jsonl ] && [ "$(($(wc -c <log.jsonl) / 1024))" -ge "$HOOK_MAX_KB" ]; then
  mv -f log.jsonl log.1.jsonl
fi 2>/dev/null
printf '%s\n' "$line" >>log.jsonl || exit 1
