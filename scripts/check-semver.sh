#!/usr/bin/env bash
# Checks that the library's API still holds all that each release had.
#
# Usage: check-semver.sh [COMMIT...]
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- 603fbe8 a2ed416
cargo semver-checks --version >/dev/null 2>&1 || cargo install --locked cargo-semver-checks
for release in "$@"; do
  cargo semver-checks --package fieldsweep --baseline-rev "$release" --release-type minor
done
