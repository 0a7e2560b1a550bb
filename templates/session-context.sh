#!/bin/sh
# Tell Claude the state of the repository
#
# events: SessionStart
# timeout: 10
# param: files - Files for Claude to read at the start, such as TODO.md,docs/plan.md

cd "${CLAUDE_PROJECT_DIR:-.}" || exit 1

# first COUNT HEADING: prints the heading and the first lines of stdin, if there are any.
first() {
  awk -v most="$1" -v heading="$2" '
    NR == 1 { print heading }
    NR <= most { print }
    END { if (NR > most) print "... and " NR - most " more" }'
}

print_file() {
  [ -f "$1" ] || return
  printf '\nContents of %s:\n' "$1"
  cat <"$1"
}

report() {
  export GIT_OPTIONAL_LOCKS=0
  if git rev-parse --git-dir >/dev/null; then
    echo "Git branch: $(git symbolic-ref --short -q HEAD || echo "none, detached at $(git rev-parse --short HEAD)")"
    git -c color.status=false -c core.quotePath=false status --short --no-branch | first 30 'Uncommitted changes:'
    git log -5 --no-color --no-show-signature --format='%h %s' | first 5 'Recent commits:'
  fi
  printf '%s\n' "$HOOK_FILES" | tr , '\n' | while read -r name; do
    print_file "$name" || for file in $name; do print_file "$file"; done
  done
}

# Past 10,000 characters, the client would show Claude only a short preview.
report 2>/dev/null | LC_ALL=C awk '
  (size += length($0) + 1) <= 9500 { print; next }
  { print "... cut short here."; exit }'
