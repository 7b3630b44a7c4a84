#!/usr/bin/env bash
# Fuzzes the reader for SECONDS (default 600), starting from the test cases.
# Needs a nightly toolchain. Turn each finding into a case in tests/cases.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz
mkdir -p fuzz/corpus/reader
for case in tests/cases/*/*.in; do
  # The last two bytes choose the batch size and the way of reading.
  { cat "$case"; printf '\x07\x37'; } >"fuzz/corpus/reader/$(basename "$case")"
done
# The crate has no unsafe code, so a sanitizer would only slow it down.
cargo +nightly fuzz run --sanitizer none --debug-assertions reader -- \
  -max_total_time="${1:-600}" -max_len=1500 -timeout=20
