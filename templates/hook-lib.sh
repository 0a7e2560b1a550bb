#!/bin/sh
# Shared code for the hooks in this folder
#
# Source this file. It needs only POSIX sh and awk, and never evaluates payload text. Its parts:
#
#   1. Shell functions for any hook. Only these write files or run a command.
#   2. AWK_JSON and AWK_JSON_WRITER: JSON, in awk.
#   3. AWK_GUARD and AWK_SHELL: paths and shell words. Only the guards run these.
#
# In some awks substr, gsub and concatenation cost as much as the whole string, so long text is cut
# into pieces first. Most regular expressions are strings, which gawk compiles only when it needs them.
# By awk convention, the parameters after a wide gap are local variables.
# shellcheck disable=SC2016,SC2034

# ---- 1. Shell functions

project=${CLAUDE_PROJECT_DIR:-$PWD}

# Any awk will do, but guards run on every tool call and mawk starts fastest.
awk="awk"
command -v mawk >/dev/null && awk=mawk

# json_get PATH...: prints the first of these fields, such as tool_input.command, that stdin has.
json_get() {
  HOOK_PATHS=$* LC_ALL=C awk "$AWK_JSON"'
    BEGIN { read_json(ENVIRON["HOOK_PATHS"]); printf "%s", first_field(ENVIRON["HOOK_PATHS"]) }'
}

# json_string TEXT: prints TEXT as a JSON string, with its quotes.
json_string() {
  printf '%s.' "$1" | LC_ALL=C awk "$AWK_JSON$AWK_JSON_WRITER"'
    { append(lines, (NR > 1 ? "\n" : "") $0) }
    END { text = contents(lines); printf "%s", json_string(substr(text, 1, length(text) - 1)) }'
}

# add_context EVENT TEXT: answers with something for Claude to read.
add_context() {
  printf '{"hookSpecificOutput":{"hookEventName":"%s","additionalContext":%s}}\n' "$1" "$(json_string "$2")"
}

# block REASON: sends Claude back. Exit 2 would not do: on Stop, the client ignores it
# when the reason happens to say "No such file".
block() {
  printf '{"decision":"block","reason":%s}\n' "$(json_string "$1")"
}

require_command() {
  [ -n "$HOOK_COMMAND" ] && return
  echo "${0##*/} needs a command: wire it with --set command=..." >&2
  exit 1
}

# run_command COMMAND [ARG...]: runs a shell command at the top of the project, or of the
# worktree that Claude is in. If it fails, so does this, with a report in $failure.
run_command() {
  top=$project
  case $PWD in "$project"/.claude/worktrees/*)
    worktree=${PWD#"$project"/.claude/worktrees/}
    top=$project/.claude/worktrees/${worktree%%/*}
  esac
  script=$1
  shift
  # A file, because a pipe would wait for any server that the command leaves running.
  output_file=$(mktemp) || exit 1
  (cd "$top" && exec /bin/sh -c "$script${1+ \"\$@\"}" sh "$@") </dev/null >"$output_file" 2>&1
  status=$?
  [ "$status" -eq 0 ] || failure="\`$script\` failed with exit status $status. Its output ends:
$(tail -c 8000 "$output_file" | LC_ALL=C awk 'NR == 1 { sub("^[\200-\277]+", "") } { print }')"
  rm -f "$output_file"
  return "$status"
}

# enter_private_folder NAME: goes to .claude/hook-data/NAME, hidden from git and other users.
enter_private_folder() {
  mkdir -p "$project/.claude" || exit 1
  umask 077
  for folder in "$project/.claude/hook-data" "$project/.claude/hook-data/$1"; do
    [ -L "$folder" ] && echo "$folder is a link, so nothing was saved." >&2 && exit 1
    [ -d "$folder" ] || mkdir -p "$folder" || exit 1
  done
  cd "$folder" || exit 1
  [ -e ../.gitignore ] || echo '*' >../.gitignore
}

# keep_last COUNT FILE...: deletes all but the last COUNT files.
keep_last() {
  keep=$1
  shift
  while [ "$#" -gt "$keep" ]; do
    rm -f -- "$1"
    shift
  done
}

# ---- 2. JSON

AWK_JSON='
# A buffer builds a long string in linear time.
function append(buffer, text) {
  if (length(buffer["tail"] = buffer["tail"] text) < 512) return
  buffer[++buffer["blocks"]] = buffer["tail"]
  buffer["tail"] = ""
}
function contents(buffer) { return join(buffer, 1, buffer["blocks"] + 0, "") buffer["tail"] }
function join(list, from, to, separator,    middle) {
  if (from >= to) return from == to ? list[from] "" : ""
  middle = int((from + to) / 2)
  return join(list, from, middle, separator) separator join(list, middle + 1, to, separator)
}

# Reads stdin into json[PATH] for each of the space-separated paths; null counts as absent.
# Returns false if the input is cut short or is not JSON at all.
function read_json(paths,    names, i, text) {
  for (i = split(paths, names, " "); i; i--) json_wanted[names[i]] = 1
  # With a quote as the line end, records take turns: what stands between two strings, then a string.
  RS = "\""
  while ((getline text) > 0) {
    if (!read_structure(text)) return 0
    if (!json_depth) continue
    if (json_at_key) json_path = json_prefix[json_depth] read_string(1)
    else if (json_path in json_wanted) json[json_path] = read_string(1)
    else read_string(0)
  }
  return !json_depth
}
# Follows brackets and commas to keep json_path current, and stores numbers, true and false.
function read_structure(text,    chars, count, i, c, literal) {
  count = split(text, chars, "")
  for (i = 1; i <= count; i++) {
    if (index(" \t\r\n", c = chars[i])) continue
    if (!json_depth && c != "{") return 0
    if (!index("{}[],:", c)) { if (json_path in json_wanted) literal = literal c; continue }
    if (literal != "" && literal != "null") json[json_path] = literal
    literal = ""
    if (c == "{" || c == "[") {
      json_depth++
      json_prefix[json_depth] = json_depth > 1 ? substr(json_path, 1, 200) "." : ""
      json_index[json_depth] = c == "[" ? 0 : -1  # An object has no index.
    } else if (c == "}" || c == "]") json_depth--
    json_at_key = c != ":" && json_index[json_depth] < 0
    if (c == "[" || c == "," && !json_at_key) json_path = json_prefix[json_depth] "" json_index[json_depth]++
  }
  return 1
}
function first_field(paths,    names, count, i) {
  count = split(paths, names, " ")
  for (i = 1; i <= count; i++) if (names[i] in json) return json[names[i]]
  return ""
}
# Each record ends at a quote, so a string goes on for as long as that quote is escaped.
function read_string(keep,    value, text, parts, count, i, c, goes_on) {
  for (goes_on = 1; goes_on && (getline text) > 0; ) {
    if (!keep && substr(text, length(text)) != "\\") break
    goes_on = 0
    count = split(text, parts, "\\")
    text = parts[1]
    for (i = 2; i <= count; i++) {
      c = substr(parts[i], 1, 1)  # What follows a backslash: nothing, if that is a quote or another backslash.
      if (c == "" && i == count) { text = text "\""; goes_on = 1 }
      else if (c == "") text = text "\\" parts[++i]
      else if (!keep) continue
      else if (c != "u") text = text substr("/\b\f\n\r\t", index("bfnrt", c) + 1, 1) substr(parts[i], 2)
      else {
        c = hex(substr(parts[i], 2, 4))
        # The first half of a surrogate pair, with the second after it.
        if (int(c / 1024) == 54 && length(parts[i]) == 5 && parts[i + 1] ~ /^u[dD][c-fC-F]/)
          c = 65536 + c % 1024 * 1024 + hex(substr(parts[++i], 2, 4)) % 1024
        text = text utf8(c) substr(parts[i], 6)
      }
      if (length(text) > 256) { if (keep) append(value, text); text = "" }
    }
    if (keep) append(value, text)
  }
  return contents(value)
}
function hex(digits,    i, value) {
  for (i = 1; i <= length(digits); i++) value = value * 16 + index("123456789abcdef", tolower(substr(digits, i, 1)))
  return value
}
# NUL and half a surrogate pair, which awk and UTF-8 cannot hold, become U+FFFD.
function utf8(code,    tail, room) {
  if (!code || int(code / 2048) == 27) code = 65533
  if (code < 128) return sprintf("%c", code)
  for (room = 64; code >= room; room /= 2) {
    tail = sprintf("%c", 128 + code % 64) tail
    code = int(code / 64)
  }
  return sprintf("%c", 256 - 2 * room + code) tail
}

# At most size bytes of text, in whole characters.
function clip(text, size) {
  if (length(text) <= size) return text
  text = substr(text, 1, size)
  sub("[\300-\377][\200-\277]*$", "", text)
  return text "..."
}
'

AWK_JSON_WRITER='
function json_string(text,    code) {
  for (code = 1; code < 32; code++) escaped[sprintf("%c", code)] = sprintf("\\u%04x", code)
  escaped["\""] = "\\\""; escaped["\\"] = "\\\\"; escaped["\n"] = "\\n"
  return "\"" escape(text) "\""
}
function escape(text,    size, half, i, c, result) {
  half = int((size = length(text)) / 2)
  if (size > 256) return escape(substr(text, 1, half)) escape(substr(text, half + 1))
  for (i = 1; i <= size; i++) { c = substr(text, i, 1); result = result "" ((c in escaped) ? escaped[c] : c) }
  return result
}
'

# ---- 3. For the guards

AWK_GUARD='
# Reads the payload, and sets cwd, project and home.
function start_guard(paths) {
  if (!read_json("cwd " paths)) refuse("the hook could not read its payload", "Tell the user.")
  cwd = absolute(("cwd" in json) ? json["cwd"] : ENVIRON["PWD"])
  project = ENVIRON["CLAUDE_PROJECT_DIR"] == "" ? cwd : absolute(ENVIRON["CLAUDE_PROJECT_DIR"])
  home = ENVIRON["HOME"] == "" ? "/nonexistent" : absolute(ENVIRON["HOME"])
}
# The caller redirects this to stderr, which is a socket that awk cannot open by name.
function refuse(what, instead) {
  gsub("[\001-\010]", "*", what)
  print "Refused: " what ". " instead
  exit 2
}
function among(word, list) { return index(" " list " ", " " word " ") && !index(word, " ") }
function within(path, folder) { return index(path "/", folder "/") == 1 }
function expand_home(path) { return within(path, "~") ? home substr(path, 2) : path }
# Resolves . and .. without looking at the disk. The root is the empty string.
function absolute(path,    parts, count, kept, depth, i) {
  if (substr(path, 1, 1) != "/") path = cwd "/" path
  count = split(path, parts, "[/]")
  for (i = 1; i <= count; i++) {
    if (parts[i] == "..") { if (depth && !index(kept[depth], "\001")) depth-- }
    else if (parts[i] != "" && parts[i] != ".") kept[++depth] = "/" parts[i]
  }
  path = join(kept, 1, depth + 0, "")
  # On macOS, /tmp and /var are links into /private.
  return within(path, "/private/tmp") || within(path, "/private/var") ? substr(path, 9) : path
}
function glob_regex(glob,    chars, count, i, c, set, regex) {
  count = split(substr(glob, 1, 1024), chars, "")
  for (i = 1; i <= count; i++) {
    c = chars[i]
    if (c == "*" && chars[i + 1] == "*") { i++; c = chars[i + 1] == "/" && i++ ? "(.*/)?" : ".*" }
    else if (c == "*" || c == "?") c = c == "*" ? "[^/]*" : "[^/]"
    else if (c == "[" && match(set = substr(glob, i, 64), "^.[!^]?(a-z|A-Z|0-9|[A-Za-z0-9._])+-?]")) {
      c = "[" (index("!^", chars[i + 1]) ? "^" : chars[i + 1]) substr(set, 3, RLENGTH - 2)
      i += RLENGTH - 1
    } else if (index("\\^$.[|()+{", c)) c = index("\\^", c) ? "\\" c : "[" c "]"
    regex = regex c
  }
  return regex
}
# Splits a parameter at commas. Without any, it may be one name with spaces or several names.
function split_list(text, items,    count, i) {
  if (text ~ "[,\n]") count = split(text, items, "[,\n]")
  else if ((count = split(text, items, " ")) > 1) items[++count] = text
  for (i = 1; i <= count; i++) gsub("^ +| +$", "", items[i])
  return count
}
'

# Splits tool_input.command as a shell would, and calls the guard's
#     check_command(name, words, first, count, input)
# for each simple command. words[first] is the program that runs once wrappers such as sudo are
# removed, and words[i, "glob"] says that a word has unquoted wildcards or braces. A redirection
# to a file is the command ">". The guard returns what the command prints, or "" if it has no idea.
# "Running" a command here only means following it. What only a real run would reveal is UNKNOWN.
AWK_SHELL='
function check_payload() {
  UNKNOWN = "\001"; QUOTE = "\047"
  PIPE = "\002"  # Starts the word that <(...) becomes. What it prints follows.
  GAP = "\003"   # A space in an unquoted variable, which splits the word.
  XARGS_OPTIONS = "-a -d -E -I -J -L -n -P -s -i= --arg-file --delimiter --max-args --max-procs --max-chars"
  # Each wrapper, and its options that take a value.
  wrapper["sudo"] = wrapper["doas"] = "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir"
  wrapper["env"] = "-u -C -S -P --unset --chdir --split-string"
  wrapper["timeout"] = wrapper["gtimeout"] = "-s -k --signal --kill-after"
  wrapper["nice"] = wrapper["ionice"] = wrapper["watch"] = "-n -c --adjustment --class --interval"
  wrapper["time"] = wrapper["stdbuf"] = "-o -f -i -e --output --format --input --error"
  wrapper["exec"] = wrapper["caffeinate"] = wrapper["flock"] = "-a -t -w -E --timeout"
  wrapper["command"] = wrapper["builtin"] = wrapper["nohup"] = wrapper["setsid"] = wrapper["busybox"] = ""
  wrapper["taskset"] = wrapper["chrt"] = wrapper["noglob"] = ""

  start_guard("tool_input.command")
  variable["HOME"] = home; variable["CLAUDE_PROJECT_DIR"] = project
  if (ENVIRON["TMPDIR"] != "") variable["TMPDIR"] = ENVIRON["TMPDIR"]
  if (ENVIRON["USER"] != "") variable["USER"] = ENVIRON["USER"]
  budget = 1000000 + 6 * length(json["tool_input.command"])
  read_script(json["tool_input.command"], UNKNOWN)
}
# Bounds the work that eval, variables and braces multiply, and the depth, as mawk has a small stack.
function spend(amount) {
  if ((budget -= amount) < 0 || nesting > 16) refuse("this command is too intricate to check", "Split it up.")
}

# The text to read is `ahead`, then the stack `pending` down to its `bottom`.
function push_text(text,    half) {
  if (length(text) <= 128) { spend(length(text)); if (text != "") pending[++top] = text; return }
  half = int(length(text) / 2)
  push_text(substr(text, half + 1))
  push_text(substr(text, 1, half))
}
function peek(offset) { return substr(ahead, offset + 1, 1) }
function take(size,    taken) {
  taken = substr(ahead, 1, size)
  ahead = substr(ahead, size + 1)
  while (length(ahead) < 64 && top > bottom) ahead = ahead pending[top--]
  return taken
}
function take_until(end,    text, at) {
  while (ahead != "" && !(at = index(ahead, end))) append(text, take(length(ahead)))
  return contents(text) take(at ? at - 1 : 0)
}
# Reads text in place of the current input: as commands, or else as a here-document.
function read_script(text, input, as_document,    outer_ahead, outer_bottom) {
  outer_ahead = ahead; outer_bottom = bottom
  ahead = ""; bottom = top + 0
  push_text(text)
  take(0)
  text = as_document ? read_quoted("") : read_commands("", input)
  ahead = outer_ahead; bottom = outer_bottom
  return text
}
# Runs text, or else what is ahead up to its ")", without moving this shell. Returns its output.
function subshell(text, input, mode,    outer_cwd) {
  outer_cwd = cwd
  text = mode == "" ? read_script(text, input) : read_commands(mode, input)
  cwd = outer_cwd
  return substr(text, length(text)) == "\n" ? substr(text, 1, length(text) - 1) : text
}

# Runs a list of commands, and returns what they print.
# The mode is "" for a script, and inside parentheses "commands", "arithmetic" or "array".
function read_commands(mode, outer_input,    state, words, count, end, printed) {
  nesting++; spend(0)
  state["input"] = outer_input
  do {
    count = read_simple_command(words, mode, state)
    end = take(match(ahead, /^(&&|[|][|&])/) ? 2 : 1)
    if (end == ")" && state["open cases"] > 0) continue  # That was a pattern.
    if (count && mode != "array") state["output"] = run(words, 1, count, state["input"])
    else if (end == "\n" && state["output"] == "") continue  # A pipe may go on in the next line.
    if (end == "|" || end == "|&") { state["input"] = state["output"]; state["output"] = ""; continue }
    if (length(printed) < 4096) printed = printed state["output"]
    state["input"] = outer_input
    if (substr(ahead, 1, 2) != " }") state["output"] = ""  # A group may yet pipe it on.
    if (end == ")" && mode != "") break
  } while (end != "")
  nesting--
  return printed
}
# Fills words up to the next operator, without keywords and redirections. Returns their number.
function read_simple_command(words, mode, state,    count, c) {
  split("", words)
  while ((c = peek(0)) != "") {
    if (c == " " || c == "\t") take(1)
    else if (c == "\\" && peek(1) == "\n") take(2)
    else if (c == "#" && mode != "arithmetic") take_until("\n")
    else if (index("<>&0123456789", c) && peek(1) != "(" && match(ahead, "^([0-9]*[<>]|&>)[<>&|]*")) {
      c = take(RLENGTH)
      if (mode != "arithmetic") state["input"] = redirect(c, state["input"])
    } else if (index(";&|)\n", c)) break
    else if (c != "(") count = add_word(words, count, read_word(), state)
    else if (take(1) && count && words[count] ~ "=$") words[count] = words[count] UNKNOWN subshell("", "", "array")
    else if (peek(0) == ")") { take(1); count = 0 }  # A function definition.
    else state["output"] = subshell("", state["input"], mode == "arithmetic" ? mode : paren_mode())
  }
  return count
}
function paren_mode() { return peek(0) == "(" ? "arithmetic" : "commands" }
function add_word(words, count, word, state,    fields, total, i) {
  if (!count && among(word, "case esac")) state["open cases"] += word == "case" ? 1 : -1
  if (!count && among(word, "if then elif else fi while until do done esac { } ! coproc")) return 0
  if (word == "{" && words[1] == "function") return 0
  if (index(word, GAP)) total = split(word, fields, GAP); else fields[total = 1] = word
  for (i = 1; i <= total; i++) { words[++count] = fields[i] ""; if (is_glob) words[count, "glob"] = 1 }
  return count
}

# Returns what the command now has on its stdin.
function redirect(operator, input,    words, quoted, strip_tabs) {
  if ((strip_tabs = operator == "<<" && peek(0) == "-")) take(1)
  while (peek(0) == " " || peek(0) == "\t") take(1)
  if (operator ~ "^[0-9]*<<$") {
    quoted = ahead ~ "^[^ \t\n;&|<>()]*[\"\047\\\\]"
    return read_here_document(read_word(), quoted, strip_tabs)
  }
  words[1] = ">"; words[2] = read_word()
  if (index(operator, "<<<")) return words[2] "\n"
  if (!index(operator, ">")) return file_text(words[2], input)
  if (!index(operator, ">&") || index(words[2], "/")) check_command(">", words, 1, 2, input)
  return input
}
function file_text(file, input) {
  return index(file, PIPE) == 1 ? substr(file, 2) : among(file, "- /dev/stdin") ? input : UNKNOWN
}
# Lifts the body out from below the current line, so that its command can be given it.
function read_here_document(delimiter, quoted, strip_tabs,    rest, line, body) {
  do { append(rest, line = take_until("\n")); append(rest, take(1)) } while (line ~ "\\\\$")
  while (ahead != "") {
    line = take_until("\n")
    take(1)
    if (strip_tabs) sub("^\t+", "", line)
    if (line == delimiter) break
    if (nesting > 1 && index(line, delimiter ")") == 1) { append(rest, substr(line, length(delimiter) + 1) "\n"); break }
    append(body, line "\n")
  }
  if (ahead != "") pending[++top] = ahead
  ahead = ""
  push_text(contents(rest))
  take(0)
  return quoted ? contents(body) : read_script(contents(body), "", 1)
}

# Also sets is_glob.
function read_word(    word, text, c, glob) {
  if (peek(0) == "~") text = read_tilde()
  else if (ahead ~ /^[<>][(]/) { take(2); text = PIPE subshell("", UNKNOWN, "commands") }
  while ((c = peek(0)) != "" && !index(" \t\n;&|()<>", c)) {
    if (length(text) > 256) { append(word, text); text = "" }
    if (c == "\\") { c = substr(take(2), 2); if (c != "\n") text = text c }
    else if (c == QUOTE) { take(1); text = text take_until(QUOTE); take(1) }
    else if (c == "\"") { take(1); text = text read_quoted("\"") }
    else if (c == "$" && peek(1) == QUOTE) { take(2); text = text read_escaped(QUOTE) }
    else if (c == "$" && peek(1) == "\"") take(1)
    else if (c == "$" || c == "`") {
      c = read_expansion()
      if (index(c, "*")) glob = 1
      if (length(c) < 4096 && !is_assignment(text)) gsub(" ", GAP, c)
      text = text c
    } else {
      c = take(match(ahead, /[ \t\n;&|()<>"\047\\$`]/) ? RSTART - 1 : length(ahead))
      if (c ~ /[*?[{]/) glob = 1
      text = text c
    }
  }
  is_glob = glob
  return ("blocks" in word) ? contents(word) text : text ""
}
function read_tilde(    user) {
  match(ahead, "^~[A-Za-z0-9_.+-]*")
  if (RLENGTH < length(ahead) && !index("/ \t\n;&|()<>", peek(RLENGTH))) return ""
  user = substr(take(RLENGTH), 2)
  if (user == "" || user == ENVIRON["USER"]) return value_of("HOME")
  return user == "+" ? value_of("PWD") : user == "-" ? value_of("OLDPWD") : "/home/" user
}
function read_quoted(end,    text, c) {
  while ((c = peek(0)) != end && c != "") {
    if (c == "$" || c == "`") append(text, read_expansion())
    else if (c != "\\") append(text, take(match(substr(ahead, 2), /["\\$`]/) ? RSTART : length(ahead)))
    else if ((c = take(2)) != "\\\n") append(text, index("$`\\" end, substr(c, 2)) ? substr(c, 2) : c)
  }
  take(1)
  return contents(text)
}
# The inside of backticks, or of dollar-quotes.
function read_escaped(end,    text, c) {
  while ((c = take(1)) != end && c != "") {
    if (c == "\\" && !index("\\$" end, c = take(1))) c = end == QUOTE && c == "n" ? "\n" : "\\" c
    append(text, c)
  }
  return contents(text)
}
function read_expansion() {
  if (take(1) == "`") return subshell(read_escaped("`"), UNKNOWN)
  if (peek(0) == "(") { take(1); return subshell("", UNKNOWN, paren_mode()) }
  if (peek(0) == "{") return read_braced_variable()
  return match(ahead, /^([A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-])/) ? value_of(take(RLENGTH)) : "$"
}
# ${name:-x}, ${name:?} and ${name%/} are taken for $name. Any other operator makes it unknown.
function read_braced_variable(    name, rest, c) {
  match(ahead, "^.[A-Za-z0-9_]*")
  name = substr(take(RLENGTH), 2)
  nesting++; spend(0)
  while ((c = peek(0)) != "}" && c != "") {
    if (c == "$" || c == "`") append(rest, read_expansion())
    else if (c == "\"") { take(1); append(rest, read_quoted(c)) }
    else append(rest, take(c == "\\" ? 2 : 1))
  }
  nesting--
  take(1)
  c = contents(rest)
  if (name == "TMPDIR" && !(name in variable) && sub("^:?-", "", c)) return c
  return c ~ "^(:?[-=?]|%/$|$)" ? value_of(name) : UNKNOWN
}
function value_of(name) {
  if (name == "PWD") variable[name] = cwd == "" ? "/" : cwd
  if (!(name in variable)) return UNKNOWN
  spend(length(variable[name]))
  return variable[name]
}
# Keeps what it replaces in `before`.
function assign(word, before,    name, value) {
  if (!is_assignment(word)) return
  name = substr(word, 1, index(word, "=") - 1)
  value = expand_home(substr(word, length(name) + 2))
  if (sub("[+]$", "", name) || value == "" || length(value) > 4096) value = UNKNOWN
  before[name] = value_of(name)
  variable[name] = value
}
function is_assignment(word) { return word ~ /^[A-Za-z_][A-Za-z0-9_]*[+]?=/ }
function resolve(path) {
  spend(length(cwd) / 8)
  return index(path, UNKNOWN) == 1 ? "/" UNKNOWN : absolute(substr(path, 1, 4096))
}

# Sorts words[i..count] into option[NAME] and operand[1..operands], which holds their positions.
# Options in `valued` take a value; written as "-x=", only an attached one.
# With `stop`, returns the position of the first operand and leaves the rest alone.
function read_options(words, i, count, valued, stop,    word, at, name) {
  split("", option); operands = 0; valued = " " valued " "
  for (; i <= count; i++) {
    word = words[i]
    if (("--" in option) || substr(word, 1, 1) != "-" || word == "-") {
      if (stop && word != "-") break
      operand[++operands] = i
    } else if (word == "--") option[word] = operands
    else if (substr(word, 2, 1) == "-") {
      if ((at = index(word, "="))) option[substr(word, 1, at - 1)] = substr(word, at + 1)
      else option[word] = index(valued, " " word) ? words[++i] : ""
    } else for (at = 2; at <= length(word) && at < 40; at++) {
      option[name = "-" substr(word, at, 1)] = ""
      if (!index(valued, " " name)) continue
      option[name] = at < length(word) || index(valued, " " name "=") ? substr(word, at + 1) : words[++i]
      break
    }
  }
  return i
}
# Whether any of these options, or an abbreviation of one, was given. Sets option_value.
function given(list,    names, i, size) {
  for (i = split(list, names, " "); i; i--)
    for (size = length(names[i]); size > 2 || size == length(names[i]); size--)
      if (substr(names[i], 1, size) in option) { option_value = option[substr(names[i], 1, size)]; return 1 }
  return 0
}

# Follows one simple command, and returns its output. Assignments before a program last only for that.
function run(words, first, count, input,    before, parts, name) {
  while (first <= count && (is_assignment(words[first]) || words[first] == "{")) assign(words[first++], before)
  if (first > count) return ""
  name = index(words[first], "/") ? parts[split(words[first], parts, "/")] : words[first]
  input = run_program(name, words, first, count, input)
  for (name in before) variable[name] = before[name]
  return input
}
function run_program(name, words, i, count, input,    n) {
  if (among(name, "export local declare readonly typeset")) { while (i < count) assign(words[++i]); return "" }
  if (among(name, "for read unset")) for (n = i + 1; n <= count && words[n] != "in"; n++) delete variable[words[n]]
  if (among(name, "cd pushd popd")) return change_folder(name, words, i, count)
  if (name == "pwd") return value_of("PWD") "\n"
  if (name == "echo" || name == "printf") return printed_text(name, words, i, count)
  if (name == "cat" && count <= i + 1) return i == count ? input : file_text(words[count], input)
  if (name == "eval") return read_script(join(words, i + 1, count, " "), input)
  if (name == "trap" && i < count) return subshell(words[i + 1], UNKNOWN)
  if (among(name, "source .") && i < count) return read_script(file_text(words[i + 1], input), UNKNOWN)
  if (among(name, "sh bash dash zsh ksh ash fish csh tcsh su")) return run_shell(name, words, i, count, input)
  if (name in wrapper) return run_wrapper(name, words, i, count, input)
  input = check_command(name, words, i, count, input)
  return input == "" ? UNKNOWN : input
}
function change_folder(name, words, i, count,    target) {
  i = read_options(words, i + 1, count, "", 1)
  if (name == "popd") target = pushed ? folder_stack[pushed--] : UNKNOWN
  else target = i <= count ? words[i] : value_of(operands ? "OLDPWD" : "HOME")
  variable["OLDPWD"] = value_of("PWD")
  if (name == "pushd") folder_stack[++pushed] = value_of("PWD")
  cwd = resolve(target)
  return ""
}
function printed_text(name, words, i, count,    text) {
  if (i < count && among(words[i + 1], "-n -e -ne -en -- %s %s\\n %s\\0")) i++
  text = join(words, i + 1, count, " ")
  if (name == "printf" && index(text, "%")) return UNKNOWN
  if (length(text) < 4096) gsub("\\\\n", "\n", text)
  return text "\n"
}
function run_shell(name, words, i, count, input,    n) {
  if (name == "su") {
    read_options(words, i + 1, count, "-c -s --command --shell")
    return subshell(given("-c --command") ? option_value : input, UNKNOWN)
  }
  i = read_options(words, i + 1, count, "-o -O --rcfile --init-file", 1)
  while (i < count && index(words[i], "+") == 1) i += words[i] == "+o" ? 2 : 1
  if (given("-n")) return ""
  if (!given("-c")) return subshell(i > count || given("-s") ? input : file_text(words[i], input), UNKNOWN) UNKNOWN
  # The words after the script are its $0, $1 and so on.
  for (n = 0; i + 1 + n <= count && n < 10; n++) variable[n] = words[i + 1 + n]
  if (n > 1) variable["@"] = variable[1]
  input = subshell(words[i] "", input)
  while (n--) delete variable[n]
  delete variable["@"]
  return input
}
function run_wrapper(name, words, i, count, input,    outer_cwd, output) {
  i = read_options(words, i + 1, count, wrapper[name], 1)
  if (among(name, "timeout gtimeout flock taskset chrt")) i++  # These take an operand of their own first.
  if (name == "command" && given("-v -V")) return UNKNOWN
  nesting++; spend(0)
  outer_cwd = cwd
  if (name == "env" && given("-C --chdir") || name == "sudo" && given("-D --chdir")) cwd = resolve(option_value)
  if (name == "env" && given("-S --split-string")) output = subshell(option_value " " join(words, i, count, " "), input)
  else if (name == "flock" && words[i] == "-c") output = subshell(words[i + 1], input)
  else if (name == "watch") output = subshell(join(words, i, count, " "), input)
  else if (i > count && among(name, "sudo doas") && given("-s -i --shell --login")) output = subshell(input, UNKNOWN)
  else output = run(words, i, count, input)
  if (!among(name, "command builtin time")) cwd = outer_cwd
  nesting--
  return output == "" ? UNKNOWN : output
}
'
