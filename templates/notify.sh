#!/bin/sh
# Tell you when Claude is waiting or done
#
# events: Notification, Stop
# matcher Notification: permission_prompt|idle_prompt|elicitation_dialog
# timeout: 10
# needs: hook-lib.sh

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"

# A control character could end the terminal's escape sequence early.
printable() {
  LC_ALL=C awk "$AWK_JSON"'NR == 1 { text = clip($0, 200); gsub("[\001-\037\177]|\302[\200-\237]", " ", text); print text }'
}
message=$(json_get message | printable)
message=${message:-Claude is done}
title=$(printf 'Claude Code: %s\n' "${project##*/}" | printable)

[ "$HOOKMAN_TEST" = 1 ] && exit 0

# Over ssh, the desktop of this machine is not the one that the user is looking at.
if [ -z "$SSH_CONNECTION" ]; then
  notify-send -- "$title" "$message" && exit 0
  osascript -e 'on run texts' -e 'display notification (item 2 of texts) with title (item 1 of texts)' \
    -e 'end run' "$title" "$message" && exit 0
fi >/dev/null 2>&1

# Hooks have no terminal, so the client writes this for them: a notification, then a bell.
printf '{"terminalSequence":%s}\n' "$(json_string "$(printf '\033]9;%s: %s\007\007' "$title" "$message")")"
