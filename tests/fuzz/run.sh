#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh options|recording SECONDS [SEED_FOLDER...]
# Builds one libFuzzer target under ASan and UBSan, and runs it. It needs clang and its runtime
# (Debian 12: libclang-rt-14-dev). The corpus, and any input that fails, stay in $BUILD/fuzz.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
readonly root target=$1 seconds=$2 folder=${BUILD:-$root/build}/fuzz
readonly corpus=$folder/corpus-$target

# The arena gives each allocation a block of its own under this macro, which only gcc defines.
cmake -S "$root" -B "$folder" -DCMAKE_C_COMPILER=clang -DMOONSCOPE_SANITIZE=ON -DMOONSCOPE_TESTS=ON \
  -DCMAKE_C_FLAGS="-fsanitize=fuzzer-no-link -D__SANITIZE_ADDRESS__"
cmake --build "$folder" --parallel "${JOBS:-$(nproc)}" --target "fuzz-$target"

mkdir -p "$corpus"
if [[ $target == recording ]]; then
  cp "$root"/tests/faults/recordings/*.mscope "$corpus"
else
  # Every option that the commands define, with a few values, for each command.
  for command in 0 1 2 3 4 5 6; do
    grep -ohE '\{?"[a-z-]+", (0|.[a-z].),' "$root"/cli/*.c | cut -d '"' -f 2 | while read -r name; do
      for value in 5 2.5% 5ms p99 json 'src/*/[!a-c]?.lua'; do
        printf '%s--%s\n%s\nsrc/x/yz.lua' "$command" "$name" "$value" \
          >"$corpus/$command-$name-${value//\//_}"
      done
    done
  done
fi

LC_ALL=C.UTF-8 "$folder/tests/fuzz-$target" -max_total_time="$seconds" -timeout=20 \
  -close_fd_mask=3 -print_final_stats=1 -artifact_prefix="$folder/" "$corpus" "${@:3}"
