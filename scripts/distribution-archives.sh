#!/usr/bin/env bash
# Prints "URI SUITE COMPONENT" for each of this machine's apt sources that is Debian's or Ubuntu's
# own and may hold Lua. apt reads its own configuration, so every style of it works.
set -euo pipefail

# shellcheck disable=SC2016 # apt expands these.
readonly format='$(REPO_URI) $(RELEASE) $(COMPONENT)'

by_origin() {
  apt-get indextargets --format "$format" "Origin: Debian"
  apt-get indextargets --format "$format" "Origin: Ubuntu"
}

# Until `apt-get update` has run, no source has an origin. A third party that names its suite after
# this release gets through here, but not past the distribution's keys.
by_release_name() {
  local release
  # shellcheck source=/dev/null
  release=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-${VERSION_CODENAME:-}}")
  apt-get indextargets --no-release-info --format "$format" |
    awk -v suites="^$release(-updates|-security)?\$" '$2 ~ suites'
}

archives=$(by_origin)
[[ $archives ]] || archives=$(by_release_name)
awk '($3 == "main" || $3 == "universe") && !seen[$0]++' <<<"$archives"
