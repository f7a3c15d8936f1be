#!/usr/bin/env bash
# Runs Lua's own test suite once for each mode, which is a file in preludes/.
#
#   upstream_suite.sh DIR [INTERPRETER [MODE...]]
#
# DIR is testes/ of lua/lua at the tag of the interpreter's release, and is only read. INTERPRETER
# defaults to build/bin/moonscope-lua. SUITE_SEED seeds the modes that switch at random.
set -euo pipefail

here=$(dirname "$(realpath "$0")")

refuse() {
  echo "${0##*/}: $1" >&2
  exit 2
}

(($# >= 1)) || refuse "usage: ${0##*/} DIR [INTERPRETER [MODE...]]"
suite=$1
interpreter=$(realpath -m "${2:-$here/../../build/bin/moonscope-lua}")
modes=("${@:3}")
((${#modes[@]})) || mapfile -t modes < <(basename -s .lua "$here"/preludes/*.lua)

[[ -f $suite/all.lua ]] || refuse "$suite is not Lua's test suite: it has no all.lua"
[[ -x $interpreter ]] || refuse "$interpreter is not a program"
for mode in "${modes[@]}"; do
  [[ -f $here/preludes/$mode.lua ]] || refuse "there is no mode named $mode in $here/preludes"
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A prelude returns a function that checks, after the suite, that its mode was really in force.
# The suite erases the globals as it ends, so all that is needed later is held in locals.
run_suite() (
  mkdir "$scratch/$1" && cp -R "$suite/." "$scratch/$1" && cd "$scratch/$1" &&
    TESTS=$here/.. PRELUDE=$here/preludes/$1.lua "$interpreter" -E -e '
      local print, path = print, package.path
      package.path = os.getenv("TESTS") .. "/?.lua"
      local check = dofile(os.getenv("PRELUDE"))
      package.path = path
      _U = true
      dofile("all.lua")
      print(check() or "passed")'
)

status=0
for mode in "${modes[@]}"; do
  log=$scratch/$mode.log
  # The suite expects that its standard input cannot seek.
  if : | run_suite "$mode" >"$log" 2>&1 && grep -q '^final OK' "$log"; then
    echo "$mode: $(grep -o 'passed.*' "$log" | tail -n 1)"
  else
    tail -n 25 "$log"
    echo "$mode: FAILED"
    status=1
  fi
done
exit "$status"
