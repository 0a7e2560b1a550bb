#!/bin/sh
# Refuse git commands that lose work
#
# events: PreToolUse
# also: PreSkillShellCommand
# matcher: Bash
# on-failure: block
# needs: hook-lib.sh
# param: protected - Branches that Claude may not push to or delete, such as main,release/*
#
# It catches accidents, and is not a sandbox.

# shellcheck source=/dev/null disable=SC2016,SC2154
. "${0%/*}/hook-lib.sh"

set -f # Spares the shell a search for wildcards in the long argument below.
LC_ALL=C exec "$awk" "$AWK_JSON$AWK_GUARD$AWK_SHELL"'
BEGIN {
  # The options that take a value, so that a message is never read as a flag.
  takes_value["commit"] = "-m -F -C -c -t -u= -S= --message --file --author --date --template --trailer --fixup --squash"
  takes_value["merge"] = takes_value["pull"] = takes_value["rebase"] = "-m -F -s -X -x -S= --message --strategy --exec --onto"
  takes_value["push"] = "-o --push-option --repo --receive-pack --exec"
  takes_value["clean"] = "-e --exclude"
  takes_value["checkout"] = "-b -B --orphan"
  takes_value["switch"] = "-c -C --create --orphan"
  takes_value["restore"] = "-s --source"
  takes_value["branch"] = "-u --format --sort"
  takes_value["stash"] = "-m --message"
  STASH = "Save the changes with `git stash`, or restore only the files that you name."
  FIX = "Fix what the hooks report, or ask the user."
  check_payload()
}

function check_command(name, words, first, count,    i, folder) {
  if (name == "xargs") return run_within(words, read_options(words, first + 1, count, XARGS_OPTIONS, 1), count)
  if (name == "find") for (i = first; i < count; i++) if (index(words[i], "-exec") == 1) return run_within(words, i + 1, count)
  if (name != "git") return ""
  folder = cwd
  for (i = first + 1; i <= count && index(words[i], "-") == 1; i++) {
    if (words[i] == "-C") folder = resolve(words[i + 1] ~ /^[\/\001]/ ? words[i + 1] : folder "/" words[i + 1])
    if (among(words[i], "-C -c --git-dir --work-tree --namespace --config-env")) i++
  }
  if (i > count) return ""
  read_options(words, i + 1, count, takes_value[words[i]])
  if ("--help" in option) return ""
  if (words[i] == "rev-parse" && given("--show-toplevel")) return project
  if (words[i] == "submodule" && words[operand[1]] == "foreach" && operands > 1)
    return subshell(join(words, operand[2], count, " "), UNKNOWN)
  check_action(words[i], words, " " tolower(join(words, 1, i - 1, " ")) " ", folder)
  return ""
}
# Follows the command that xargs or find starts.
function run_within(words, first, count) {
  nesting++; spend(0)
  run(words, first, count, UNKNOWN)
  nesting--
  return ""
}

# The settings are the words before the action.
function check_action(action, words, settings, folder,    i) {
  if (among(action, "commit push merge pull rebase am cherry-pick revert")) check_hooks(action, settings)
  if (action == "push") check_push(words, folder)
  else if (among(action, "checkout switch restore rm")) check_checkout(action, words, folder)
  else if (action == "reset" && given("--hard"))
    refuse("`git reset --hard` discards uncommitted work", "Use `git stash` first, or `git reset --keep`.")
  else if (action == "read-tree" && given("--reset") && given("-u") ||
      action == "checkout-index" && given("-a --all") && given("-f --force") && !given("--prefix"))
    refuse("this discards every uncommitted change", STASH)
  else if (action == "clean" && (given("-f --force") || index(settings, "clean.requireforce=")) && !given("-n --dry-run"))
    refuse("`git clean -f` deletes untracked files for good", "List them with `git clean -n`, and delete only those that you made.")
  else if (action == "branch" && given("-d -D --delete")) {
    if (given("-D -f --force")) refuse("`git branch -D` can lose unmerged commits", "Use `git branch -d`, or ask the user.")
    for (i = 1; i <= operands; i++) check_protected(words[operand[i]])
  } else if (action == "stash" && operands && among(words[operand[1]], "drop clear"))
    refuse("dropping a stash loses the work in it", "Leave it, use `git stash pop`, or ask the user.")
  else if (action == "config" && operands > 1 && tolower(words[operand[operands - 1]]) == "core.hookspath")
    if (words[operand[operands]] ~ /^(\/dev\/null)?$/) refuse("this turns git hooks off", FIX)
}

function check_hooks(action, settings) {
  if (given("--no-verify") || among(action, "commit am") && given("-n") || settings ~ /[ =]core[.]hookspath[ =]/ ||
      value_of("HUSKY") == "0" || among(value_of("LEFTHOOK"), "0 false") ||
      value_of("SKIP") != UNKNOWN || value_of("HUSKY_SKIP_HOOKS") != UNKNOWN)
    refuse("this skips git hooks", FIX)
}

function check_push(words, folder,    i, forced, refspec) {
  if (given("-n --dry-run")) return
  for (i = 1; i <= operands; i++) if (index(words[operand[i]], "+") == 1) forced = 1
  if (forced || given("-f --force --mirror"))
    refuse("a force push can overwrite the work of others", "Use `git push --force-with-lease`, with no + before the branch.")
  if (ENVIRON["HOOK_PROTECTED"] == "") return
  if (given("--all --branches")) refuse("this pushes protected branches too", "Push one branch by name.")
  if (operands < 2 && !given("--tags")) check_protected(current_branch(folder))
  for (i = 2; i <= operands; i++) {
    refspec = words[operand[i]]
    refspec = substr(refspec, index(refspec, ":") + 1)
    check_protected(among(refspec, "HEAD @") ? current_branch(folder) : refspec)
  }
}

function check_checkout(action, words, folder,    i, path, names_files) {
  if (given("-p --patch")) return
  if (action == "restore" && given("-S --staged") && !given("-W --worktree")) return
  if (action == "rm" && (!given("-f --force") || given("--cached -n --dry-run"))) return
  for (i = 1; i <= operands; i++) {
    path = words[operand[i]]
    if ((path "/") ~ /^(:\/|:[(]top[)])?[.*\/]+$/ && path != "" && path !~ /[.][*]|[*][.]/ || index(path, "/") == 1 && within(project, absolute(path)))
      refuse("this discards every uncommitted change", STASH)
  }
  if (!among(action, "checkout switch")) return
  names_files = operands > (("--" in option) ? option["--"] : 1)
  if (names_files) return
  if (given("-f --force --discard-changes")) refuse("a forced " action " discards every uncommitted change", STASH)
  if (given("-b -B -c -C --create --orphan")) switched_to[folder] = option_value
  else if (operands) switched_to[folder] = words[operand[1]]
}

function check_protected(branch,    patterns, i) {
  sub(/^(refs\/)?heads\//, "", branch)
  for (i = split_list(ENVIRON["HOOK_PROTECTED"], patterns); i; i--)
    if (patterns[i] != "" && branch ~ "^" glob_regex(patterns[i]) "(/|$)")
      refuse("the branch " clip(branch, 200) " is protected", "Push to another branch, and open a pull request.")
}
function current_branch(folder,    quoted, ask_git, branch) {
  if (folder in switched_to) return switched_to[folder]
  quoted = folder
  gsub(QUOTE, QUOTE "\"" QUOTE "\"" QUOTE, quoted)
  ask_git = "git -C " QUOTE quoted "/" QUOTE " symbolic-ref -q HEAD 2>/dev/null"
  RS = "\n"
  ask_git | getline branch
  close(ask_git)
  return switched_to[folder] = branch
}
' >&2
