#!/usr/bin/env bash
# Usage: check-layers.sh LUA_SOURCE [ROOT]
# Fails if a folder includes what the table in docs/architecture.md does not allow it.
set -euo pipefail

lua_source=$(realpath "$1")
cd "${2:-$(dirname "$0")/..}"

declare -A allowed
# shellcheck disable=SC2016 # The backquotes are Markdown's.
while IFS='|' read -r folder rule; do
  allowed[$folder]=$rule
done < <(sed -nE 's/^\| `([a-z_]+)\/` \|.*\| (.*) \|$/\1|\2/p' docs/architecture.md)
if ((${#allowed[@]} == 0)); then
  echo "docs/architecture.md has no table of folders" >&2
  exit 1
fi

# Lua's public headers come with its private ones, and with moonscope.h.
may_see_lua() { [[ $1 == *"Lua's p"* || $1 == *"\`include/\`"* ]]; }

may_include() {
  local file=$1 name=$2 folder=${1%%/*} path
  local rule=${allowed[$folder]}
  for path in "${file%/*}/$name" "$name" "include/$name"; do
    [[ -f $path ]] || continue
    [[ $path != *./* ]] || path=$(realpath --relative-to . "$path")
    [[ $path == "$folder"/* || $rule == *"\`${path%%/*}/\`"* ]]
    return
  done
  case $name in
    lua.h | luaconf.h | lauxlib.h | lualib.h | lua.hpp) may_see_lua "$rule" ;;
    lua.c | lprefix.h) [[ $file == cli/lua/* || $rule == *"Lua's private"* ]] ;;
    lua5.*/*) false ;;
    */*) [[ ! -d ${name%%/*} || $name == "$folder"/* || $rule == *"\`${name%%/*}/\`"* ]] ;;
    *) [[ ! -f $lua_source/$name || $rule == *"Lua's private"* ]] ;;
  esac
}

status=0
while IFS=: read -r file line text; do
  name=${text#*[<\"]}
  name=${name%%[>\"]*}
  if ! may_include "$file" "$name"; then
    echo "$file:$line: ${file%%/*}/ may not include $name; see docs/architecture.md" >&2
    status=1
  fi
done < <(grep -rnE --include='*.[ch]' '^\s*#\s*include\s*[<"]' "${!allowed[@]}" | sort)
exit "$status"
