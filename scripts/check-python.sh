#!/usr/bin/env bash
# Builds the wheel without optimisation, installs it under target/, and tests and lints the Python.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

tools=$PWD/target/python-tools
need_venv "$tools" 'maturin>=1.9,<2' mypy numpy pytest ruff
export PATH=$tools/bin:$PATH

ruff check
ruff format --check
mypy --cache-dir target/mypy
cargo clippy --locked --package fieldsweep-python -- -D warnings
CARGO_PROFILE_DEV_OPT_LEVEL=0 FIELDSWEEP_PROFILE=dev pip install --quiet --no-build-isolation --force-reinstall --no-deps .
pytest --quiet -p no:cacheprovider --import-mode=importlib bindings/python/tests
