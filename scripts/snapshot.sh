#!/usr/bin/env bash
# Usage: snapshot.sh REPOSITORY
# Makes a new git repository whose one commit is the project's files as they are now.
set -euo pipefail

readonly repository=$1
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
git init --quiet --bare --initial-branch main "$repository"
git=(git --git-dir "$repository" --work-tree "$(dirname "$0")/..")
"${git[@]}" add --all
"${git[@]}" -c user.name=snapshot -c user.email= commit --quiet --message Snapshot
