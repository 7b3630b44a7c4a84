#!/usr/bin/env bash
# Checks each format's dataset with the judges' own tools, which it installs under target/:
# Kattis's verifyproblem on the package, and online-judge-tools on the flat folder.
#
# Usage: check-packages.sh [--no-statement]
# The statement check installs about 700 MB of Debian packages, and needs root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

parts=(config data validators submissions)
if [ "${1:-}" != --no-statement ]; then
  parts+=(statement)
  need_packages pandoc tidy ghostscript dvisvgm texlive-fonts-recommended texlive-latex-extra \
    texlive-luatex texlive-plain-generic
fi

tools=$PWD/target/judge-tools
if [ ! -e "$tools/installed" ]; then
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" install --quiet problemtools==1.20260907 online-judge-tools==11.5.1 setuptools
  touch "$tools/installed"
fi

# oj looks online for a newer version of itself, and has no switch for that.
oj() {
  "$tools/bin/python" -c '
import sys
import onlinejudge_command.main
import onlinejudge_command.update_checking
onlinejudge_command.update_checking.run = lambda: True
onlinejudge_command.main.main(sys.argv[1:])' "$@"
}

# Shows a command's last line, or all of its output if it fails.
briefly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }
  tail -n 1 "$work/log"
}

cargo build --quiet
fieldsweep=$PWD/target/debug/fieldsweep
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for problem in uva noip 'noip --single-case' detector; do
  echo "== $problem"
  read -ra flags <<<"--format $problem"
  out=$(mktemp -d -p "$work")
  "$fieldsweep" dataset "${flags[@]}" -o "$out/kattis" --layout kattis \
    --name 'Mines & 100% {Luck} #1' --author 'The fieldsweep contributors' --license cc0 >/dev/null
  briefly "$tools/bin/verifyproblem" "$out"/kattis/* -p "${parts[@]}"

  "$fieldsweep" dataset "${flags[@]}" -o "$out/flat" >/dev/null
  cc -O2 -o "$out/solution" "$out"/kattis/*/submissions/accepted/sol.c
  briefly oj test --compare-mode exact-match -c "$out/solution" -d "$out/flat"
done
