#!/usr/bin/env bash
# Checks datasets with the judges' own code, which it installs under target/: Kattis's
# verifyproblem, DMOJ's judge, Hydro's case reader and online-judge-tools.
#
# Usage: check-packages.sh [--no-statement]
# The statement check installs about 800 MB of Debian packages. Installing needs root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

parts=(config data graders validators submissions)
if [ "${1:-}" != --no-statement ]; then
  parts+=(statement)
  need_packages pandoc tidy ghostscript dvisvgm texlive-fonts-recommended texlive-latex-extra \
    texlive-luatex texlive-plain-generic fonts-noto-cjk poppler-utils
fi

tools=$PWD/target/judge-tools
need_packages g++ libseccomp-dev pypy3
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

make() { "$fieldsweep" dataset "$@" >/dev/null; }
hydro_cases() { "$tools/node_modules/.bin/tsx" "$tools/hydro-cases.ts" "$1"; }

# submit_to_dmoj FOLDER PROBLEM SOURCE exits 0 whatever happens, so its lines must be counted.
submit_to_dmoj() {
  printf 'problem_storage_root: [%s]\nruntime: {gcc: %s}\n' "$1" "$(command -v gcc)" >"$work/judge.yml"
  "$tools-dmoj/bin/dmoj-cli" -c "$work/judge.yml" --no-ansi -e C -- submit "$2" C "$3"
}

for problem in uva 'noip --single-case' detector yandex-27472i; do
  echo "== $problem"
  read -ra flags <<<"--format $problem"
  out=$(mktemp -d -p "$work")
  mkdir "$out/dmoj"
  flags+=(--name 'Mines & 100% {Luck} #1' --author 'The fieldsweep contributors' --license cc0)
  scored=("${flags[@]}" --subtask 20:rows=1 --subtask 30:rows=10,cols=10 --subtask 50)

  make "${flags[@]}" -o "$out/plain" --layout kattis
  expect 1 ': 0 errors' "$tools/bin/verifyproblem" "$out"/plain/* -p "${parts[@]}"
  make "${scored[@]}" -o "$out/kattis" --layout kattis
  expect 3 'subtask1.c .*AC \(20\)|subtask2.c .*AC \(30\)|sol.c .*AC \(100\)' \
    "$tools/bin/verifyproblem" "$out"/kattis/* -p "${parts[@]}"
  solution=$(echo "$out"/kattis/*/submissions/accepted/sol.c)

  make "${flags[@]}" -o "$out/flat"
  cc -O2 -o "$out/solution" "$solution"
  expect 1 'test success' oj test --compare-mode exact-match -c "$out/solution" -d "$out/flat"

  make "${scored[@]}" -o "$out/dmoj/mines" --layout dmoj --tests 30
  expect 33 'Test case .* AC |Batch #' submit_to_dmoj "$out/dmoj" mines "$solution"

  make "${scored[@]}" -o "$out/hydro" --layout hydro --tests 30
  expect 1 '^20 30 50 points, 30 cases, 2000 ms, 256 MiB$' hydro_cases "$out/hydro/testdata"
done

echo "== a problem file"
out=$(mktemp -d -p "$work")
mkdir "$out/dmoj"
# The stored story has Polish, Chinese, maths, a table and a picture.
flags=(--problem data/knights/problem.toml --story tests/stored/problem-1/story.md)
dependent=("${flags[@]}" --subtask 30:rows=3,fields=5 --subtask 70:needs=1)

make "${flags[@]}" -o "$out/kattis" --layout kattis
expect 3 'slow.py .*AC \(30\)|sol.c .*AC \(100\)|: 0 errors' \
  "$tools/bin/verifyproblem" "$out/kattis/knightwatch" -p "${parts[@]}"
if [ "${1:-}" != --no-statement ]; then
  "$tools/bin/problem2pdf" --quiet "$out/kattis/knightwatch" -o "$out/statement.pdf"
  expect 1 'Zażółć gęślą jaźń. 骑士守卫着院子' pdftotext "$out/statement.pdf" -
  "$tools/bin/problem2html" --quiet "$out/kattis/knightwatch" -d "$out/html"
  expect 2 'Zażółć gęślą jaźń. 骑士守卫着院子|<img ' cat "$out/html/index.html"
fi

# Without subtasks, the slow solution must be in the folder of its verdict.
cp -r data/knights "$out/pass-fail"
sed -i '/^\[\[subtask/,/^$/d; s/^score = 30/score = "0..99"/' "$out/pass-fail/problem.toml"
make --problem "$out/pass-fail/problem.toml" -o "$out/plain" --layout kattis --tests 6
expect 2 'time_limit_exceeded/slow.py .*OK|: 0 errors' \
  "$tools/bin/verifyproblem" "$out/plain/knightwatch" -p submissions

# Two tests are in both subtasks, so the judges run 24 of the 22.
make "${dependent[@]}" -o "$out/dmoj/knights" --layout dmoj
expect 26 'Test case .* AC |Batch #' \
  submit_to_dmoj "$out/dmoj" knights "$out/kattis/knightwatch/submissions/accepted/sol.c"

make "${dependent[@]}" -o "$out/hydro" --layout hydro
expect 1 '^30 70 points, 24 cases, 1000 ms, 256 MiB$' hydro_cases "$out/hydro/testdata"
