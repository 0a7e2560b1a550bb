# shellcheck shell=bash
# Sourced by every step: moves to the repository root, and installs tools on first use.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/hookman/ci

need_apt() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# need conda|pip|npm NAME PACKAGE...: installs into $cache/NAME, unless these packages are there.
need() {
    local installer=$1 prefix=$cache/$2
    shift 2
    [[ $(cat "$prefix/.installed" 2>/dev/null) == "$*" ]] && return
    rm -rf "$prefix"
    mkdir -p "$cache"
    case $installer in
    conda) micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" ;;
    npm) npm install --loglevel=error --no-audit --no-fund --prefix "$prefix" "$@" ;;
    pip)
        python3 -m venv "$prefix"
        "$prefix/bin/pip" install --quiet "$@"
        ;;
    esac
    echo "$*" >"$prefix/.installed"
}

# Sets $scratch to a folder that is deleted when the step ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
