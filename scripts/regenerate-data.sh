#!/usr/bin/env bash
# Makes everything in data/ that is generated: the samples' answers and the small dataset.
set -euo pipefail
cd "$(dirname "$0")/.."

fieldsweep() { cargo run --quiet -- "$@"; }

fieldsweep solve data/samples/*.in --engine naive --out-ext ans --force
fieldsweep dataset -o data/dataset --force --tests 12 --max-rows 10 --max-cols 10 --max-bytes 16KiB
