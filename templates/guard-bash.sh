#!/bin/sh
# Refuse destructive shell commands
#
# events: PreToolUse
# also: PreSkillShellCommand
# matcher: Bash
# on-failure: block
# needs: hook-lib.sh
#
# It catches accidents, and is not a sandbox.

# shellcheck source=/dev/null disable=SC2016,SC2154
. "${0%/*}/hook-lib.sh"

set -f # Spares the shell a search for wildcards in the long argument below.
LC_ALL=C exec "$awk" "$AWK_JSON$AWK_GUARD$AWK_SHELL"'
BEGIN {
  # Stand-ins for what curl prints, and for the files that find selects.
  DOWNLOAD = "\004"; SOME_FILES = "\005"; ALL_FILES = "\006"
  # A loop variable is UNKNOWN, then its values between two of LIST, with OR between each pair.
  LIST = "\007"; OR = "\010"
  ASK = "If it is really needed, ask the user to run it."
  check_payload()
}

function check_command(name, words, first, count, input) {
  if (runs_download(name, words, first, count, input))
    refuse("this would run a download unread", "Save it to a file, read it, and then run that file.")
  if (name == "find") return check_find(words, first, count)
  if (name == "xargs") run_xargs(words, first, count, input)
  else if (name == "for") start_loop(words, first, count)
  else if (among(name, "rm chmod chown chgrp")) check_recursion(name, words, first, count)
  else check_disks(name, words, first, count)
  return index(input, DOWNLOAD) ? DOWNLOAD : output_of(name, words, first, count)
}
# What a command prints, if that is a download or a path that can be worked out.
function output_of(name, words, first, count,    last) {
  last = words[count]
  if (among(name, "curl wget fetch http https xh")) return DOWNLOAD
  if (name == "git" && last == "--show-toplevel" && count == first + 2 && within(cwd, project)) return project
  if (!among(name, "ls dirname basename realpath readlink") || length(last) > 4096) return ""
  read_options(words, first + 1, count, "")
  if (name == "ls" && !operands) return first == count || first + 1 == count && among(last, "-1 -a -A") ? "*" : ""
  if (operands != 1 || index(last, UNKNOWN)) return ""
  if (name == "ls") return given("-d") ? last : ""
  if (name == "realpath" || name == "readlink" && given("-f -e -m")) return resolve(last) "/"
  sub("/+$", "", last)
  if (name == "dirname") return index(last, "/") ? parent(last) "/" : "."
  return name == "basename" && sub("^(.*/)?", "", last) ? last : ""
}
function start_loop(words, first, count,    values) {
  if (words[first + 2] != "in" || length(values = join(words, first + 3, count, OR)) > 4096) return
  # Such a loop usually tests each file that a wildcard finds, so which of them it acts on is unknown.
  gsub("[*?[" LIST "]", UNKNOWN, values)
  gsub(ALL_FILES, SOME_FILES, values); gsub("\n", OR, values)
  variable[words[first + 1]] = UNKNOWN LIST values LIST
}

function runs_download(name, words, first, count, input,    i) {
  if (index(name, DOWNLOAD)) return name == words[first]
  if (name !~ "^(python[0-9.]*|perl|ruby|node|php)$") return 0
  i = read_options(words, first + 1, count, "-c -e -E -m -r -W -X -I= -M= --eval", 1)
  if (given(name == "php" ? "-r" : "-c -e -E -m --eval")) return option_value == DOWNLOAD
  # After a lone "-", or "--" for php, the words are arguments for the script on stdin.
  if (i > count || operands || name == "php" && given("--")) return index(input, DOWNLOAD)
  return index(file_text(words[i], input), DOWNLOAD)
}

function check_recursion(name, words, first, count,    i, path) {
  read_options(words, first + 1, count, "--reference --from")
  # For chmod and chown, the mode or owner comes first, unless it looks like an option.
  for (i = name == "rm" || given("--reference -r -w -x") ? 1 : 2; i <= operands; i++) {
    path = words[operand[i]]
    if (given("-R --recursive") || name == "rm" && given("-r") || found_by_find(path))
      check_target(name == "rm" ? "delete" : name, path, words[operand[i], "glob"])
  }
}

function check_disks(name, words, first, count,    i) {
  if (formats_disk(name, words, first, count)) refuse(name " would format a disk", ASK)
  if (name == ">") check_write(words[count])
  else if (name == "dd") {
    for (i = first + 1; i <= count; i++) if (index(words[i], "of=") == 1) check_write(substr(words[i], 4))
  } else if (name == "curl" || name == "wget") {
    for (i = first + 1; i < count; i++) if (words[i] ~ "^(-[a-zA-Z]*[oO]|--output.*)$") check_write(words[i + 1])
  } else if (among(name, "tee shred truncate blkdiscard wipefs sgdisk cp mv install")) {
    read_options(words, first + 1, count, "")
    if (among(name, "wipefs sgdisk") && !given("-a -o -d -n -z -Z --all --offset --zap-all --clear")) return
    for (i = among(name, "cp mv install") ? operands : 1; i && i <= operands; i++) check_write(words[operand[i]])
  }
}
function formats_disk(name, words, first, count) {
  if (name == "diskutil") return tolower(words[first + 1]) ~ "erase|zerodisk|partitiondisk"
  if (name == "parted") return join(words, first, count, " ") ~ " /dev/.* (mklabel|mktable|mkpart|rm) "
  return name ~ "^(mkfs|mke2fs|mkdosfs|mkntfs|mkswap|newfs)([._]|$)" && !among(words[count], "--help -h --version -V")
}
function check_write(file,    parts) {
  split(file = resolve(file), parts, "/")
  if (parts[2] != "dev" || parts[3] == "" || index(parts[3], UNKNOWN) == 1) return
  if (!among(parts[3], "null zero full random urandom stdin stdout stderr tty fd pts shm tcp udp"))
    refuse("this would write to the device " clip(file, 200), "Write to a regular file. " ASK)
}

function run_xargs(words, first, count, input,    placeholder) {
  first = read_options(words, first + 1, count, XARGS_OPTIONS, 1)
  if (given("-I -J -i --replace")) placeholder = option_value == "" ? "{}" : option_value
  run_each(words, first, count, input, placeholder)
}
# Runs a command for each item of a list, put in place of the placeholder or else at the end.
function run_each(words, first, count, list, placeholder,    items, total, item, i, at, copy, size) {
  if (length(list) > 4096 || list == "") list = UNKNOWN
  total = split(list, items, placeholder != "" || list ~ "[\001-\010]" ? "\n" : " ")
  nesting++
  for (item = 1; item <= total; item++) {
    if (items[item] == "") continue
    spend(10 * (count - first))
    size = 0
    for (i = first; i <= count; i++) {
      at = placeholder == "" ? 0 : index(words[i], placeholder)
      copy[++size] = at ? substr(words[i], 1, at - 1) items[item] substr(words[i], at + length(placeholder)) : words[i]
      copy[size, "glob"] = at || words[i, "glob"]
    }
    if (placeholder == "") { copy[++size] = items[item]; copy[size, "glob"] = 1 }
    run(copy, 1, size, UNKNOWN)
  }
  nesting--
}

function found_by_find(path) { return index(path, SOME_FILES) || index(path, ALL_FILES) }
# Returns what find prints.
function check_find(words, i, count,    first_root, last_root, tests, start) {
  for (i++; i <= count && among(words[i], "-H -L -P -E -X -x -s -d -O1 -O2 -O3 --"); ) i++
  for (first_root = i; i <= count && words[i] !~ "^[-(!]"; ) i++
  for (last_root = i - 1; i <= count; i++) {
    if (words[i] == "-delete") check_target("delete", found(words, first_root, last_root, tests), 1)
    else if (among(words[i], "-exec -execdir -ok -okdir")) {
      for (start = ++i; i <= count && words[i] != ";" && words[i] != "+"; ) i++
      run_each(words, start, i - 1, found(words, first_root, last_root, tests), "{}")
    } else { i = read_find_test(words, i, tests); continue }
    tests["filter"] = 1
  }
  return found(words, first_root, last_root, tests)
}
# Returns the position of its last word. A test that nearly everything passes, such as -type f, is no filter.
function read_find_test(words, i, tests,    test, value) {
  test = words[i]; value = words[i + 1]
  if (among(test, "-name -iname -path -ipath -wholename -regex")) {
    if (!among(value, test == "-regex" ? ".* ./*" : "* ./*")) tests["filter"] = 1
    if (among(value, ".git ./.git") && !among(words[i - 1], "! -not")) tests["git"] = 1
  } else if (among(test, "-type -mindepth -maxdepth")) {
    tests[test] = value
    if (test == "-type" && !among(value, "f d") || tests["-maxdepth"] && tests["-type"] == "f") tests["filter"] = 1
  } else {
    if (among(test, "-o -or") && words[i - 1] == "-prune") tests["git"] = 0
    if (!among(test, "-depth -xdev -mount -follow -print -print0 -ls -true -a -and -o -or -not ! ( )")) tests["filter"] = 1
    return i
  }
  return i + 1
}
# A line for each of the roots of a find.
function found(words, first, last, tests,    below, lines) {
  below = tests["git"] ? "/.git/" ALL_FILES : "/" (tests["filter"] ? SOME_FILES : ALL_FILES)
  if (first > last) return "." below "\n"
  spend(10 * (last - first))
  while (first <= last && length(lines) < 2048) lines = lines words[first++] below "\n"
  return lines
}

# Expands loop variables, braces and lines, then judges each path.
function check_target(action, target, is_pattern,    choices, i, before, after) {
  if (length(target) > 4096) return
  spend(length(target))
  if (index(target, LIST) && match(target, UNKNOWN LIST "[^" LIST "]*" LIST)) {
    before = substr(target, 1, RSTART - 1); after = substr(target, RSTART + RLENGTH)
    i = split(substr(target, RSTART + 2, RLENGTH - 3), choices, OR)
  } else if (index(target, "\n")) i = split(target, choices, "\n")
  else if (is_pattern && match(target, "[{][^{}]*,[^{}]*[}]")) {
    before = substr(target, 1, RSTART - 1); after = substr(target, RSTART + RLENGTH)
    i = split(substr(target, RSTART + 1, RLENGTH - 2), choices, ",")
  } else if (target != "") check_path(action, target, is_pattern)
  nesting++
  for (; i; i--) check_target(action, before choices[i] after, is_pattern)
  nesting--
}
function check_path(action, target, is_pattern,    path, problem, at) {
  if (index(target, DOWNLOAD)) return
  path = resolve(is_pattern ? expand_home(target) : target)
  if (index(path, UNKNOWN)) {
    # Only a known folder above the unknown part can settle it.
    at = parent(substr(path, 1, index(path, UNKNOWN)))
    if (within(project, at) || within("/tmp", at) || within(temp_folder(), at)) return
    path = at "/" UNKNOWN
  }
  if (within(path, project)) problem = action == "delete" ? project_loss(path, is_pattern) : ""
  else if (action == "delete" && within(project, path) && path != "") problem = "which holds the project"
  else if (!is_temporary(path, is_pattern)) problem = "which is outside the project"
  if (problem == "") return
  path = path == "" ? "/" : clip(path, 200)
  if (action == "delete") refuse("this would delete " path ", " problem, "Delete only specific paths inside the project. " ASK)
  refuse("recursive " action " of " path ", " problem, "Keep to paths inside the project. " ASK)
}
function project_loss(path, is_pattern,    inner, parts) {
  inner = substr(path, length(project) + 2)
  if (inner == "") return "the project itself"
  if (inner == ALL_FILES || is_pattern && inner ~ "^[?]?[*][*/]*" ALL_FILES "?$") return "all that the project holds"
  if (within(home, path)) return "the home folder"
  split(inner, parts, "/")
  if (parts[1] != ".git" && !(is_pattern && index(inner, ".") == 1 && ".git" ~ "^" glob_regex(parts[1]) "$")) return ""
  # Git itself tells people to remove stale locks and rebases.
  if (inner ~ "[.]lock$" || among(parts[2], "rebase-merge rebase-apply") || index(inner, SOME_FILES)) return ""
  return "the history of the project"
}
function parent(path) { sub("/[^/]*$", "", path); return path }
function temp_folder() { return ENVIRON["TMPDIR"] ~ "^/+[^/]" ? absolute(ENVIRON["TMPDIR"]) : "/tmp" }
function is_temporary(path, is_pattern) {
  return is_scratch(path, is_pattern, "/tmp") || is_scratch(path, is_pattern, temp_folder())
}
function is_scratch(path, is_pattern, temp) {
  if (path == temp || !within(path, temp)) return 0
  return !endangers(path, is_pattern, home, temp) && !endangers(path, is_pattern, parent(project), temp)
}
# Whether path may be the folder, in it or above it. A temp folder kept inside it is still temporary.
function endangers(path, is_pattern, folder, temp,    ours, theirs, count, i) {
  if (folder != temp && within(temp, folder) && !within(project, temp)) return 0
  count = split(folder, theirs, "/")
  if ((i = split(path, ours, "/")) < count) count = i
  for (i = 2; i <= count; i++)
    if (ours[i] "" != theirs[i] "" && !found_by_find(ours[i]) && !(is_pattern && theirs[i] ~ "^" glob_regex(ours[i]) "$")) return 0
  return 1
}
' >&2
