#!/usr/bin/env bash
# Usage: sysroot.sh ARCHITECTURE FOLDER
# Unpacks Debian's builds of the libraries that Moonscope and its tests need, for another
# architecture, in FOLDER. Needs no root and changes nothing outside.
set -euo pipefail

readonly architecture=$1 folder=$2
mapfile -t packages < <(awk '$2 == "header" || $2 == "library" { print $1 }' \
  "$(dirname "$0")"/packages/{build,test}.txt)
[[ ! -e $folder/packages || $(<"$folder/packages") != "${packages[*]}" ]] || exit 0
rm -rf "$folder"

readonly apt=$folder.partial
trap 'rm -rf "$apt"' EXIT
mkdir -p "$apt"/{lists/partial,cache/archives/partial,root}
touch "$apt/status"
cat >"$apt/apt.conf" <<END
APT::Architecture "$architecture";
#clear APT::Architectures;
APT::Architectures { "$architecture"; };
Dir::State "$apt";
Dir::State::status "$apt/status";
Dir::Cache "$apt/cache";
#clear APT::Update;
END
apt-get -c "$apt/apt.conf" -qq update
apt-get -c "$apt/apt.conf" -qq install --download-only --no-install-recommends \
  "${packages[@]}" "libgcc-$(gcc -dumpversion)-dev"
for package in "$apt"/cache/archives/*.deb; do
  dpkg-deb --extract "$package" "$apt/root"
done

# An absolute link would lead out of the folder.
find "$apt/root" -lname '/*' -print0 | while IFS= read -r -d '' link; do
  ln --symbolic --force --no-dereference --relative "$apt/root$(readlink "$link")" "$link"
done
echo "${packages[*]}" >"$apt/root/packages"
mv "$apt/root" "$folder"
