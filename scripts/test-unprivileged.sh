#!/usr/bin/env bash
# Runs `make test` and `make install` in a copy of the project: as nobody, if started by root.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "$0")/snapshot.sh" "$scratch/origin.git"
git clone --quiet "$scratch/origin.git" "$scratch/project"

as_user=()
if [[ $(id -u) == 0 ]]; then
  chown -R nobody: "$scratch"
  as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
cd "$scratch/project"
"${as_user[@]}" env -u MAKEFLAGS HOME="$scratch" PATH=/usr/local/bin:/usr/bin:/bin \
  make test install JOBS="${JOBS:-$(nproc)}" PREFIX="$scratch/.local"
