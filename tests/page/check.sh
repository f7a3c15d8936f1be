#!/usr/bin/env bash
# Usage: check.sh BUILD [--write]
# From the root: checks the page's files and tests it in Chromium, or with --write formats them.
set -euo pipefail

build=$(realpath -m "$1")
export PAGE_TOOLS=$build/check/page MOONSCOPE_BIN=$build/bin
readonly tools=$PAGE_TOOLS/node_modules/.bin
readonly files=(report/html/page/*.{js,ts,css} tests/page/*.mjs)

mkdir -p "$PAGE_TOOLS"
cp tests/page/package{,-lock}.json "$PAGE_TOOLS"
npm ci --prefix "$PAGE_TOOLS" --prefer-offline --ignore-scripts --no-audit --no-fund

"$tools/prettier" --print-width 100 --log-level warn "${2:---check}" "${files[@]}"
[[ ${2:-} == --write ]] && exit
"$tools/tsc" --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2022 \
  --module es2022 report/html/page/*.{js,ts}
"$tools/eslint" --config tests/page/eslint.config.mjs report/html/page tests/page
node --test --test-reporter=spec tests/page/views.test.mjs
