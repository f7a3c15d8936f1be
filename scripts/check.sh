#!/usr/bin/env bash
# Usage: check.sh [STAGE...]
# Runs the stages of `make test-all`, or all of them, on the configured build folder $BUILD.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly build=${BUILD:-build} jobs=${JOBS:-$(nproc)}
readonly default_stages=(format luacheck shellcheck layers tidy page package sanitize threads releases)
readonly other_stages=(clang unprivileged arm64)
readonly tested_releases=(5.4.4 5.4.7 5.4.9)

# Leaves out every build folder and copy of Lua, and so all generated and upstream code.
our_files() {
  find . -type d \( -name .git -o -exec test -e {}/CMakeCache.txt -o -e {}/lvm.c \; \) -prune -o \
    -type f \( "$@" \) -print0 | sort -z
}

cached() { sed -n "s/^$1:INTERNAL=//p" "$build/CMakeCache.txt"; }

clang_format() { our_files -name '*.[ch]' | xargs -0 clang-format "$@"; }

clang_tidy() {
  cmake --build "$build" --parallel "$jobs"
  # clang refuses some of gcc's code generation flags, and none of them matters to analysis.
  mkdir -p "$build/check/tidy"
  sed -E 's/ (-f|--param=)[a-z][a-z0-9=-]*//g' "$build/compile_commands.json" \
    >"$build/check/tidy/compile_commands.json"
  our_files -name '*.c' | xargs -0 -n 1 -P "$jobs" clang-tidy --quiet -p "$build/check/tidy" \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
}

run_tests() {
  ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error --timeout 600 \
    "${@:2}"
}

configure_strictly() {
  cmake -S . -B "$1" -DMOONSCOPE_TESTS=ON -DMOONSCOPE_STRICT=ON \
    -DNPM_FOLDER="$(cached NPM_FOLDER)" "${@:2}"
}

test_strict_build() {
  local folder=$build/check/$1
  configure_strictly "$folder" "${@:2}"
  cmake --build "$folder" --parallel "$jobs"
  run_tests "$folder"
}

# The tests labelled "threads" are C programs, and the target of each is test-NAME.
test_threads() {
  local folder=$build/check/threads targets
  configure_strictly "$folder" -DMOONSCOPE_SANITIZE=thread \
    -DMOONSCOPE_LUA_SOURCE="$(cached LUA_SOURCE_DIR)"
  mapfile -t targets < <(ctest --test-dir "$folder" --show-only --label-regex threads |
    sed -n 's/^ *Test *#[0-9]*: /test-/p')
  cmake --build "$folder" --parallel "$jobs" --target "${targets[@]}"
  TSAN_OPTIONS=halt_on_error=1 run_tests "$folder" --label-regex threads
}

# The C tests only, which are the targets named test-NAME.
test_arm64() {
  local folder=$build/check/arm64 sysroot names
  sysroot=$(realpath -m "$folder-sysroot")
  scripts/install-packages.sh scripts/packages/arm64.txt
  scripts/sysroot.sh arm64 "$sysroot"
  configure_strictly "$folder" --toolchain "$PWD/cmake/Arm64Toolchain.cmake" \
    -DCMAKE_SYSROOT="$sysroot" -DMOONSCOPE_LUA_SOURCE="$(cached LUA_SOURCE_DIR)"
  cmake --build "$folder" --parallel "$jobs"
  names=$(cmake --build "$folder" --target help | sed -n 's/^\.\.\. test-//p' | paste -sd '|')
  # These two need what qemu-user lacks: seccomp, the last real-time signals, fork among threads.
  run_tests "$folder" --tests-regex "^($names)\$" --exclude-regex '^profiler-(signals|processes)$'
}

test_other_releases() {
  local release
  for release in "${tested_releases[@]}"; do
    [[ $release == "$(cached LUA_RELEASE)" ]] || run_stage "lua-$release"
  done
}

run_stage() {
  local started=$SECONDS
  echo "== $1"
  case $1 in
    reformat)
      clang_format -i
      tests/page/check.sh "$build" --write
      ;;
    tests) run_tests "$build" ;;
    format) clang_format --dry-run --Werror ;;
    luacheck) our_files -name '*.lua' | xargs -0 luacheck --quiet --codes --no-color ;;
    shellcheck) our_files -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck ;;
    tidy) clang_tidy ;;
    sanitize)
      test_strict_build "$1" -DMOONSCOPE_SANITIZE=ON \
        -DMOONSCOPE_LUA_SOURCE="$(cached LUA_SOURCE_DIR)"
      ;;
    page)
      cmake --build "$build" --parallel "$jobs"
      tests/page/check.sh "$build"
      ;;
    threads) test_threads ;;
    layers) scripts/check-layers.sh "$(cached LUA_SOURCE_DIR)" ;;
    package) JOBS=$jobs tests/package/run.sh "$(cached LUA_SOURCE_DIR)" ;;
    clang)
      test_strict_build "$1" -DCMAKE_C_COMPILER=clang \
        -DMOONSCOPE_LUA_SOURCE="$(cached LUA_SOURCE_DIR)"
      ;;
    unprivileged) JOBS=$jobs scripts/test-unprivileged.sh ;;
    arm64) test_arm64 ;;
    releases) test_other_releases ;;
    lua-*) test_strict_build "$1" -DMOONSCOPE_LUA_RELEASE="${1#lua-}" ;;
    *)
      echo "There is no stage '$1'. The stages: ${default_stages[*]} ${other_stages[*]}" \
        "${tested_releases[*]/#/lua-}" >&2
      exit 2
      ;;
  esac
  echo "== $1: done in $((SECONDS - started)) s"
}

(($# > 0)) || set -- "${default_stages[@]}"
for stage in "$@"; do
  run_stage "$stage"
done
