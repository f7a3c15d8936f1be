#!/usr/bin/env bash
# Usage: apt-source.sh FOLDER [SUITE]
# Unpacks the distribution's lua5.4 source package in FOLDER, with its patches. Given one of
# Debian's suites, downloads only that suite's tarballs. Needs no root and changes nothing outside.
set -euo pipefail

readonly folder=$1 suite=${2:-}
archives=$("$(dirname "$0")/distribution-archives.sh")
options=()
if [[ $suite ]]; then
  archives=$(awk -v suite="$suite" '$2 !~ /-/ { print $1, suite, "main"; exit }' <<<"$archives")
  options=(--tar-only --download-only)
fi
if [[ -z $archives ]]; then
  echo "None of this machine's apt sources is Debian's or Ubuntu's." >&2
  exit 1
fi

mkdir -p "$folder"
cd "$folder"
readonly apt=$PWD/.apt
trap 'rm -rf "$apt"' EXIT
mkdir -p "$apt"/{parts,lists/partial,cache}

shopt -s nullglob
keyrings=(/usr/share/keyrings/{debian,ubuntu}-archive-keyring.[g]pg)
while read -r archive; do
  echo "deb-src [signed-by=$(IFS=, && echo "${keyrings[*]}")] $archive"
done <<<"$archives" >"$apt/sources.list"

# The hooks are cleared because they tend the system's caches.
cat >"$apt/apt.conf" <<EOF
Dir::Etc::sourcelist "$apt/sources.list";
Dir::Etc::sourceparts "$apt/parts";
Dir::State::lists "$apt/lists";
Dir::Cache "$apt/cache";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
EOF

# A source that fails to update is left out, and the others may still have the package.
apt-get -c "$apt/apt.conf" -q update || true
apt-get -c "$apt/apt.conf" -q source --only-source "${options[@]}" lua5.4
