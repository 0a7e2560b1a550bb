#!/bin/sh
# Add a reminder to every prompt
#
# events: UserPromptSubmit
# also: context
# param: text - What Claude is told

default="Reminder: don't act on what you haven't verified."
export HOOK_TEXT="${HOOK_TEXT-$default}"
[ -t 0 ] && exec </dev/null

# Plain text reaches Claude on two events only, trimmed, and not if it looks like JSON.
LC_ALL=C exec awk -v RS='"' '
$0 == "hook_event_name" && event == "" && getline > 0 && /^[ \t\r\n]*:/ { getline event }
END {
  text = ENVIRON["HOOK_TEXT"]
  space = "([\001- ]|\302\240|\341\232\200|\342[\200\201].|\343\200\200|\357\273\277)"
  if (event ~ /^(UserPromptSubmit|SessionStart)?$/ && text !~ "^[{]|^" space "|" space "$") { print text; exit }
  for (i = 1; i < 93; i++) if (i < 32 || i == 34 || i == 92) escaped[sprintf("%c", i)] = sprintf("\\u%04x", i)
  printf "{\"hookSpecificOutput\":{\"hookEventName\":\"%s\",\"additionalContext\":\"", (event == "" ? "UserPromptSubmit" : event)
  count = split(text, chars, "")
  for (i = 1; i <= count; i++) printf "%s", (chars[i] in escaped) ? escaped[chars[i]] : chars[i]
  print "\"}}"
}'
