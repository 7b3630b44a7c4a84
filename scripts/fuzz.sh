#!/usr/bin/env bash
# Fuzzes the reader and `check` for SECONDS (default 600), starting from the test cases.
# It needs a C++ compiler, for libFuzzer. Turn each finding into a case in tests/cases.
set -euo pipefail
cd "$(dirname "$0")/../fuzz"

mkdir -p corpus artifacts
for case in ../tests/cases/*/*.in; do
  # The last four bytes choose the format, the chunk size and the way of reading.
  { cat "$case"; printf '\x00\x00\x07\x37'; } >"corpus/$(basename "$case")"
done
# The crate has no unsafe code, so a sanitizer would only slow it down.
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  cargo run --release --target "$(rustc -vV | sed -n 's/^host: //p')" --example reader -- \
  corpus -artifact_prefix=artifacts/ -max_total_time="${1:-600}" -max_len=1500 -timeout=20
