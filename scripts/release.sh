#!/usr/bin/env bash
# Builds the release files for this machine into dist/: a wheel, and an archive of the command with
# its man pages and completions. With --check, it then installs the committed project in each of the
# four ways, outside the checkout, and solves a sample with each.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

root=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
need_venv "$work/python" pip

rm -rf dist
"$work/python/bin/pip" wheel --quiet --no-deps --wheel-dir dist .
fieldsweep=target/wheel-data/scripts/fieldsweep
version=$("$fieldsweep" --version | cut -d' ' -f2)
name=fieldsweep-$version-$(rustc -vV | sed -n 's/^host: //p')
mkdir -p "$work/$name"/{man,completions}
cp -r "$fieldsweep" README.md LICENSE docs "$work/$name"
"$fieldsweep" man "$work/$name/man"
for shell in bash elvish fish powershell zsh; do
  "$fieldsweep" completions $shell >"$work/$name/completions/fieldsweep.$shell"
done
tar -C "$work" -czf "dist/$name.tar.gz" "$name"
ls dist

[ "${1:-}" = --check ] || exit 0
solves() {
  "$2" solve "$root/data/samples/uva.in" | cmp - "$root/data/samples/uva.ans"
  echo "ok: $1"
}
module_solves() { "$work/python/bin/python" -c 'import fieldsweep; assert fieldsweep.solve("1 2\n*?\n") == "*1\n"'; }
cargo package --quiet --locked --no-verify --package fieldsweep
cd "$work"
# No Rust is on this PATH.
PATH=/usr/bin:/bin python/bin/pip install --quiet "$root"/dist/*.whl
module_solves
solves 'the wheel' python/bin/fieldsweep
python/bin/pip uninstall --quiet --yes fieldsweep
python/bin/pip install --quiet "git+file://$root"
module_solves
solves 'pip install of a git URL' python/bin/fieldsweep
tar -xzf "$CARGO_TARGET_DIR/package/fieldsweep-$version.crate"
cargo install --quiet --locked --profile "${FIELDSWEEP_PROFILE:-release}" --root crate --path "fieldsweep-$version"
solves 'cargo install of the packaged crate' crate/bin/fieldsweep
cargo install --quiet --locked --profile "${FIELDSWEEP_PROFILE:-release}" --root git --git "file://$root"
solves 'cargo install of a git URL' git/bin/fieldsweep
