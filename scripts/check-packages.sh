#!/usr/bin/env bash
# Checks datasets with the judges' own code, which it installs under target/: Kattis's
# verifyproblem, DMOJ's judge, Hydro's case reader and online-judge-tools.
#
# Usage: check-packages.sh [--no-statement]
# The statement check installs about 700 MB of Debian packages. Installing needs root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

parts=(config data graders validators submissions)
if [ "${1:-}" != --no-statement ]; then
  parts+=(statement)
  need_packages pandoc tidy ghostscript dvisvgm texlive-fonts-recommended texlive-latex-extra \
    texlive-luatex texlive-plain-generic
fi

tools=$PWD/target/judge-tools
need_packages g++ libseccomp-dev
python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' || need_packages python3-dev
command -v npm >/dev/null || need_packages npm
need_venv "$tools" problemtools==1.20260907 online-judge-tools==11.5.1 setuptools
need_venv "$tools-dmoj" dmoj==4.1.0 setuptools
[ -x "$tools/node_modules/.bin/tsx" ] || npm install --silent --prefix "$tools" @hydrooj/utils@1.4.13 tsx@4
cp scripts/hydro-cases.ts "$tools"

# oj looks online for a newer version of itself, and has no switch for that.
oj() {
  "$tools/bin/python" -c '
import sys
import onlinejudge_command.main
import onlinejudge_command.update_checking
onlinejudge_command.update_checking.run = lambda: True
onlinejudge_command.main.main(sys.argv[1:])' "$@"
}

# expect COUNT PATTERN COMMAND... fails, and shows the command's output, unless COUNT lines match.
expect() {
  local count=$1 pattern=$2
  shift 2
  if ! "$@" >"$work/log" 2>&1 || [ "$(grep -cE -- "$pattern" "$work/log")" != "$count" ]; then
    cat "$work/log"
    echo "expected $count lines like: $pattern"
    return 1
  fi
  echo "ok: $count like: $pattern"
}

# This builds the command as the tests do, so that the two share one build.
cargo test --locked --quiet --no-run --test cli
fieldsweep=${CARGO_TARGET_DIR:-$PWD/target}/debug/fieldsweep
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for problem in uva 'noip --single-case' detector yandex-27472i; do
  echo "== $problem"
  read -ra flags <<<"--format $problem"
  out=$(mktemp -d -p "$work")
  mkdir "$out/dmoj"
  flags+=(--name 'Mines & 100% {Luck} #1' --author 'The fieldsweep contributors' --license cc0)
  scored=("${flags[@]}" --subtask 20:rows=1 --subtask 30:rows=10,cols=10 --subtask 50)
  make() { "$fieldsweep" dataset "$@" >/dev/null; }

  make "${flags[@]}" -o "$out/plain" --layout kattis
  expect 1 ': 0 errors' "$tools/bin/verifyproblem" "$out"/plain/* -p "${parts[@]}"
  make "${scored[@]}" -o "$out/kattis" --layout kattis
  expect 3 'subtask1.c .*AC \(20\)|subtask2.c .*AC \(30\)|sol.c .*AC \(100\)' \
    "$tools/bin/verifyproblem" "$out"/kattis/* -p "${parts[@]}"
  solution=$(echo "$out"/kattis/*/submissions/accepted/sol.c)

  make "${flags[@]}" -o "$out/flat"
  cc -O2 -o "$out/solution" "$solution"
  expect 1 'test success' oj test --compare-mode exact-match -c "$out/solution" -d "$out/flat"

  # dmoj-cli exits 0 whatever happens, so its lines are counted.
  make "${scored[@]}" -o "$out/dmoj/mines" --layout dmoj --tests 30
  printf 'problem_storage_root: [%s]\nruntime: {gcc: %s}\n' "$out/dmoj" "$(command -v gcc)" >"$out/judge.yml"
  expect 33 'Test case .* AC |Batch #' "$tools-dmoj/bin/dmoj-cli" -c "$out/judge.yml" --no-ansi -e C -- submit mines C "$solution"

  make "${scored[@]}" -o "$out/hydro" --layout hydro --tests 30
  expect 1 '^20 30 50 points, 30 cases, 2000 ms, 256 MiB$' "$tools/node_modules/.bin/tsx" "$tools/hydro-cases.ts" "$out/hydro/testdata"
done
