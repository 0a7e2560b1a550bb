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

LC_ALL=C exec "$awk" "$AWK_SHELL"'
BEGIN {
  # Stand-ins for what curl prints, and for the files that find selects.
  DOWNLOAD = "\003"; SOME_FILES = "\004"; ALL_FILES = "\005"
  ASK = "If it is really needed, ask the user to run it."
  check_payload()
}

function check_command(name, words, first, count, input,    i) {
  if (runs_download(name, words, first, count, input))
    refuse("this would run a download unread", "Save it to a file, read it, and then run that file.")
  if (among(name, "curl wget fetch http https xh")) return DOWNLOAD
  if (name == "git" && join(words, first + 1, count, " ") == "rev-parse --show-toplevel" && within(cwd, project)) return project
  if (name == "find") return check_find(words, first, count)
  if (name == "ls" && (first == count || first + 1 == count && among(words[count], "-1 -a -A"))) return "*"

  if (name == "rm") {
    read_options(words, first + 1, count, "")
    for (i = 1; i <= operands; i++)
      if (given("-r -R --recursive") || found_by_find(words[operand[i]])) check_target("delete", words[operand[i]], words[-operand[i]])
  } else if (among(name, "chmod chown chgrp")) {
    read_options(words, first + 1, count, "--reference --from")
    for (i = given("--reference -r -w -x") ? 1 : 2; i <= operands; i++)
      if (given("-R --recursive") || found_by_find(words[operand[i]])) check_target(name, words[operand[i]], words[-operand[i]])
  } else check_disks(name, words, first, count)
  return index(input, DOWNLOAD) ? DOWNLOAD : ""
}
function runs_download(name, words, first, count, input) {
  if (index(name, DOWNLOAD)) return name == words[first]
  if (name !~ "^(python[0-9.]*|perl|ruby|node|php)$") return 0
  return index(first == count ? input : file_text(words[first + 1], input), DOWNLOAD)
}

function check_disks(name, words, first, count,    i) {
  if (name ~ "^(mkfs|mke2fs|mkdosfs|mkntfs|mkswap|newfs)([._]|$)" && !among(words[count], "--help -h --version -V") ||
      name == "diskutil" && tolower(words[first + 1]) ~ "erase|zerodisk|partitiondisk")
    refuse(name " would format a disk", ASK)
  if (name == ">") check_write(words[count])
  else if (name == "dd") {
    for (i = first + 1; i <= count; i++) if (index(words[i], "of=") == 1) check_write(substr(words[i], 4))
  } else if (among(name, "tee shred truncate blkdiscard wipefs cp mv install")) {
    read_options(words, first + 1, count, "")
    if (name == "wipefs" && !given("-a -o --all --offset")) return
    for (i = among(name, "cp mv install") ? operands : 1; i && i <= operands; i++) check_write(words[operand[i]])
  }
}
function check_write(file,    parts) {
  split(file = resolve(file), parts, "/")
  if (parts[2] != "dev" || parts[3] == "" || index(parts[3], UNKNOWN) == 1) return
  if (!among(parts[3], "null zero full random urandom stdin stdout stderr tty fd pts shm tcp udp"))
    refuse("this would write to the device " clip(file, 200), "Write to a regular file. " ASK)
}

function found_by_find(path) { return index(path, SOME_FILES) || index(path, ALL_FILES) }
# Returns what find prints. Tests that nearly everything passes, such as -type f, are no filter.
function check_find(words, first, count,    i, roots, total, word, filtered, type, shallow, names_git, selection, root, found, start) {
  for (i = first + 1; i <= count && among(words[i], "-H -L -P -E -X -x -s -d -O1 -O2 -O3 --"); ) i++
  while (i <= count && words[i] !~ "^[-(!]") { roots[++total] = words[i]; roots[-total] = words[-i]; i++ }
  if (!total) roots[++total] = "."
  for (; i <= count + 1; i++) {
    word = i > count ? "" : words[i]
    if (word == "" || among(word, "-delete -exec -execdir -ok -okdir")) {
      selection = names_git ? "/.git/" ALL_FILES : "/" (filtered || shallow && type == "f" ? SOME_FILES : ALL_FILES)
      spend(10 * total)
      found = ""
      for (root = 1; root <= total; root++) {
        if (word == "-delete") check_target("delete", roots[root] selection, roots[-root])
        if (length(found) < 2048) found = found roots[root] selection "\n"
      }
      if (word == "" || word == "-delete") continue
      for (start = ++i; i <= count && words[i] != ";" && words[i] != "+"; ) i++
      nesting++
      run_each(words, start, i - 1, found, "{}")
      nesting--
      filtered = 1
    } else if (among(word, "-name -iname -path -ipath -wholename -regex")) {
      if (!among(words[++i], "* ./* .*") || words[i] == ".*" && word != "-regex") filtered = 1
      if (among(words[i], ".git ./.git") && !among(words[i - 2], "! -not")) names_git = 1
    } else if (word == "-type") { if (!among(type = words[++i], "f d")) filtered = 1 }
    else if (among(word, "-mindepth -maxdepth")) { i++; if (word == "-maxdepth") shallow = 1 }
    else if (among(word, "-o -or")) { if (words[i - 1] == "-prune") names_git = 0 }
    else if (!among(word, "-depth -xdev -mount -follow -print -print0 -ls -true -a -and -not ! ( )")) filtered = 1
  }
  return found
}

# Expands braces and lines, then judges each path.
function check_target(action, target, is_pattern,    choices, i, before, after) {
  if (length(target) > 4096) return
  spend(length(target))
  if (index(target, "\n")) i = split(target, choices, "\n")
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
  path = resolve(within(target, "~") && is_pattern ? home substr(target, 2) : target)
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
  if (inner == ALL_FILES || is_pattern && inner ~ "^[?]?[*][*/]*(\005)?$") return "all that the project holds"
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
