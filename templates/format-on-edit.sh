#!/bin/sh
# Format each file that Claude edits
#
# events: PostToolUse
# matcher: Edit|Write|NotebookEdit
# timeout: 60
# needs: hook-lib.sh
# param: command - The formatter, to which the file is appended; by default the project's own

# shellcheck source=/dev/null disable=SC2154
. "${0%/*}/hook-lib.sh"

file=$(json_get tool_input.file_path tool_input.notebook_path)
case $file in /*) ;; *) file=$PWD/$file ;; esac
[ -f "$file" ] || exit 0

format_with() {
  run_command "$1" "$file" || add_context PostToolUse "The file was not formatted: $failure"
  exit 0
}
[ -n "$HOOK_COMMAND" ] && format_with "$HOOK_COMMAND"

[ "$HOOKMAN_TEST" = 1 ] && exit 0
case $file in "$project"/*) ;; *) exit 0 ;; esac

# Offers a formatter the file, if it is installed.
try() {
  command -v "${1%% *}" >/dev/null && format_with "$1"
}
# Whether a file that matches one of these globs is in the folder being searched.
has() {
  for glob; do
    for found in "$folder"/$glob; do [ -e "$found" ] && return; done
  done
  return 1
}
mentions() {
  grep -qs "$2" "$folder/$1"
}

# The project's own copy of a tool comes first, and the nearest one before the others.
folder=$file
while folder=${folder%/*} && [ "${#folder}" -ge "${#project}" ]; do
  tools=$tools$folder/node_modules/.bin:$folder/.venv/bin:$folder/venv/bin:
done
PATH=$tools$PATH

# Where a language has rival formatters, use only one that the project has chosen.
folder=$file
while folder=${folder%/*} && [ "${#folder}" -ge "${#project}" ]; do
  case $file in
    *.go) try 'gofmt -w' ;;
    *.zig) try 'zig fmt' ;;
    *.dart) try 'dart format' ;;
    *.tf | *.tfvars) try 'terraform fmt' || try 'tofu fmt' ;;
    *.rs)
      edition=$(sed -n 's/^edition *= *"\([0-9]*\)".*/\1/p' "$folder/Cargo.toml" 2>/dev/null | head -n 1)
      if [ -n "$edition" ] || [ "$folder" = "$project" ]; then try "rustfmt --edition ${edition:-2021}"; fi ;;
    *.py | *.pyi | *.ipynb)
      mentions pyproject.toml '^\[tool\.black' && try 'black -q'
      { has ruff.toml .ruff.toml || mentions pyproject.toml ruff; } && try 'ruff format --force-exclude'
      has .venv/bin/ruff venv/bin/ruff && try 'ruff format --force-exclude'
      has .venv/bin/black venv/bin/black && try 'black -q' ;;
    *.c | *.h | *.cc | *.cpp | *.cxx | *.hpp) has .clang-format && try 'clang-format -i' ;;
    *.lua) has stylua.toml .stylua.toml && try stylua ;;
    *.ex | *.exs) has .formatter.exs && try 'mix format' ;;
    *.sh | *.bash) mentions .editorconfig 'shell_variant\|switch_case_indent' && try 'shfmt -w' ;;
    *.js | *.[cm][jt]s | *.ts | *.[jt]sx | *.json | *.jsonc | *.css | *.scss | *.less | *.html | *.vue | *.md | *.mdx | *.yaml | *.yml)
      has biome.json biome.jsonc && try 'biome format --write --no-errors-on-unmatched'
      { has '.prettierrc*' 'prettier.config.*' node_modules/.bin/prettier || mentions package.json '"prettier"'; } &&
        try 'prettier --write --ignore-unknown' ;;
  esac
done
exit 0
