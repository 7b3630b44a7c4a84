#!/usr/bin/env bash
# Checks that the library's API still holds all that a release had. The default is the first release.
#
# Usage: check-semver.sh [COMMIT]
set -euo pipefail
cd "$(dirname "$0")/.."

cargo semver-checks --version >/dev/null 2>&1 || cargo install --locked cargo-semver-checks
cargo semver-checks --package fieldsweep --baseline-rev "${1:-603fbe8}" --release-type minor
