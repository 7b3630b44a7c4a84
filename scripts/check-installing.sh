#!/usr/bin/env bash
# Installs the committed project from source in three ways, outside the checkout, and solves a sample
# with each. scripts/release.sh tries the wheel and the archives.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

root=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
profile=${FIELDSWEEP_PROFILE:-release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

solves() {
  "$2" solve "$root/data/samples/uva.in" | cmp - "$root/data/samples/uva.ans"
  echo "ok: $1"
}

cargo package --quiet --locked --no-verify --package fieldsweep
cd "$work"
tar -xzf "$CARGO_TARGET_DIR"/package/fieldsweep-*.crate
cargo install --quiet --locked --profile "$profile" --root crate --path fieldsweep-*
solves 'cargo install of the packaged crate' crate/bin/fieldsweep
cargo install --quiet --locked --profile "$profile" --root git --git "file://$root"
solves 'cargo install of a git URL' git/bin/fieldsweep
need_venv "$work/python" "git+file://$root"
python/bin/python -c 'import fieldsweep; assert fieldsweep.solve("1 2\n*?\n") == "*1\n"'
solves 'pip install of a git URL' python/bin/fieldsweep
