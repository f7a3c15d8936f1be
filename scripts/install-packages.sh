#!/usr/bin/env bash
# Usage: install-packages.sh LIST...
# Installs the packages in the lists that this machine lacks. Without apt, it names them and fails.
set -euo pipefail

have() { command -v "$1" >/dev/null; }

is_installed() {
  [[ $(dpkg-query --show --showformat='${Status}\n' "$1" 2>/dev/null) == *"ok installed"* ]]
}

# Other systems name their packages differently, so there we look for what a package provides.
is_provided() {
  local kind=$1 name=$2
  case $kind in
    command) have "$name" ;;
    header) cc -E - <<<"#include <$name>" ;;
    library) pkg-config --exists "$name" ;;
    module) lua5.4 -l "$name" -e '' ;;
    apt-only) true ;;
    *) false ;;
  esac &>/dev/null
}

install_with_apt() {
  local as_root=()
  if [[ $(id -u) != 0 ]]; then
    if ! have sudo; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install $*" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing missing packages${as_root:+ with sudo}: $*"
  # One broken third-party repository fails the update, yet leaves the lists that matter fresh.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --yes --no-install-recommends "$@"
}

missing=()
for list in "$@"; do
  while read -r package kind name || [[ $package ]]; do
    if [[ -z $package || $package == "#"* ]]; then
      continue
    elif [[ $kind == any-command ]]; then
      have "$name" || missing+=("$package")
    elif have apt-get; then
      is_installed "$package" || missing+=("$package")
    elif [[ $kind ]]; then
      is_provided "$kind" "$name" </dev/null || missing+=("$package")
    else
      echo "Cannot tell whether this machine has what Debian calls $package." >&2
    fi
  done <"$list"
done

if ((${#missing[@]} == 0)); then
  exit 0
elif have apt-get; then
  install_with_apt "${missing[@]}"
else
  echo "Install these missing packages (as Debian names them): ${missing[*]}" >&2
  exit 1
fi
