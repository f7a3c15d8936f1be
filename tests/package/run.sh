#!/usr/bin/env bash
# Usage: run.sh LUA_SOURCE
# Builds, installs and packages a clone of the project, deletes it, and tests what is left.
set -euo pipefail
cd "$(dirname "$0")/.."

export JOBS=${JOBS:-$(nproc)}
unset MAKEFLAGS DESTDIR LD_LIBRARY_PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly gone=$scratch/gone

quietly() { "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" && false; }; }

../scripts/snapshot.sh "$scratch/origin.git"
git clone --quiet "file://$scratch/origin.git" "$gone/clone"
cp -R "$1" "$gone/lua"
make=(quietly make -C "$gone/clone" JOBS="$JOBS")
"${make[@]}" install PREFIX="$gone/first prefix" MOONSCOPE_LUA_SOURCE="$gone/lua"
"${make[@]}" install PREFIX=/opt/moonscope DESTDIR="$scratch/staged"
"${make[@]}" package
mv "$gone/first prefix" "$scratch/moved"
mv "$gone"/clone/build/moonscope*.deb "$scratch/package.deb"
mv "$gone"/clone/build/moonscope*.tar.gz "$scratch/package.tar.gz"
rm -rf "$gone"

export SCRATCH=$scratch LUA_SOURCE=$1 MOONSCOPE_BIN=$scratch/moved/bin
for topic in trees manuals hosts; do
  lua5.4 "package/${topic}_test.lua"
done
