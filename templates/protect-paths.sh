#!/bin/sh
# Keep Claude out of secrets and .git
#
# events: PreToolUse
# matcher: Read|Edit|Write|NotebookEdit
# on-failure: block
# needs: hook-lib.sh
# param: patterns - More paths to protect, such as secrets/,*.sqlite
# param: allow - Paths to let through although a pattern fits them
#
# It catches accidents, and is not a sandbox: a shell command can still reach these files.

# shellcheck source=/dev/null disable=SC2016,SC2154
. "${0%/*}/hook-lib.sh"

set -f # Spares the shell a search for wildcards in the long argument below.
LC_ALL=C exec "$awk" "$AWK_JSON$AWK_GUARD"'
BEGIN {
  start_guard(fields = "tool_input.file_path tool_input.notebook_path")
  if ((file = first_field(fields)) == "") exit
  path = tolower(absolute(expand_home(file)))
  # The folders above the project say nothing about the files in it.
  inner = within(path, tolower(project)) ? substr(path, length(project) + 1) : path
  if (first_match(ENVIRON["HOOK_ALLOW"]) != "") exit

  count = split(path, names, "/")
  name = names[count]
  if (name ~ /^[.]env/ && name !~ /[._-](example|sample|template|tmpl|dist)s?([._-]|$)/) pattern = ".env*"
  else if (name ~ /[.](pem|key)$/) pattern = "*." substr(name, length(name) - 2)
  else if (index(path "/", "/.ssh/")) pattern = ".ssh/"
  else pattern = first_match(".git/")
  if (pattern == "") pattern = first_match(ENVIRON["HOOK_PATTERNS"])
  if (pattern != "")
    refuse(clip(file, 200) " is protected (" pattern ")",
      pattern == ".git/" ? "Use git commands instead." : "Work from an example file, or ask the user for what you need.")
}

# A pattern fits at any depth unless it starts with /, ./ or ~/, and covers all below a folder.
function first_match(list,    patterns, count, i, glob, regex) {
  count = split_list(list, patterns)
  for (i = 1; i <= count; i++) {
    glob = expand_home(patterns[i])
    if (within(glob, ".")) glob = project substr(glob, 2)
    sub(/\/+$/, "", glob)
    if (glob == "") continue
    regex = glob_regex(tolower(glob)) "(/|$)"
    if (index(glob, "/") == 1 ? (path ~ "^" regex || inner ~ "^" regex) : (inner ~ "/" regex)) return patterns[i]
  }
  return ""
}
' >&2
