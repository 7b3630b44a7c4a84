#!/usr/bin/env bash
# The checks of `judge` that need more compilers than C's: the printed solution to every built-in
# format in each language, and a class of a dozen. With --sandbox, the class runs under bubblewrap.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

need_packages g++
command -v javac >/dev/null || need_packages default-jdk-headless
cargo build --locked --quiet
PATH=${CARGO_TARGET_DIR:-$PWD/target}/debug:$PATH
buggy=$PWD/data/solutions/buggy.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for format in $(fieldsweep formats | cut -d' ' -f1); do
  mkdir "$format"
  for file in c:sol.c cpp:sol.cpp java:Main.java python:sol.py; do
    fieldsweep solution --format "$format" --lang "${file%:*}" >"$format/${file#*:}"
  done
  fieldsweep dataset --format "$format" --layout luogu -o "$format.zip" >/dev/null
  fieldsweep audit "$format.zip" --strict >/dev/null
  fieldsweep judge "$format.zip" "$format" --compare exact >log || { cat log; exit 1; }
  echo "$format: 4 solutions accepted; Python took $(awk '/sol.py/ { print $6 }' log) s"
done

mkdir -p class/right-java
cp uva/sol.c class/right.c
cp uva/sol.cpp class/right.cpp
cp uva/sol.py class/right.py
cp uva/Main.java class/right-java
cp "$buggy" class/leftovers.c
echo 'int main() { cout << 1; }' >class/broken.cpp
echo 'while True: pass' >class/loop.py
echo 'print(int(input()))' >class/crash.py
echo 'rows = [bytearray(b"x" * 2**20) for _ in range(2000)]' >class/greedy.py
{ echo 'print("Enter the size: ", end="")'; cat uva/sol.py; } >class/prompt.py
{ echo 'import sys; sys.stdout = open("mine.out", "w")'; cat uva/sol.py; } >class/files.py
echo 'fn main() { loop { println!("Field #1:"); } }' >class/endless.rs

sandbox=()
if [ "${1:-}" = --sandbox ]; then
  need_packages bubblewrap
  sandbox=(bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --bind "$PWD" "$PWD" --unshare-all --die-with-parent --new-session)
fi
"${sandbox[@]}" fieldsweep judge uva.zip class --csv sheet.csv || [ $? = 1 ]
diff <(cut -d, -f1,3 sheet.csv) - <<'END'
program,verdict
broken.cpp,compile error
crash.py,runtime error
endless.rs,output limit exceeded
files.py,wrong answer
greedy.py,memory limit exceeded
leftovers.c,wrong answer
loop.py,time limit exceeded
prompt.py,wrong answer
right-java,accepted
right.c,accepted
right.cpp,accepted
right.py,accepted
END

# The overrun is too small to crash this program, so only the sanitizer sees it.
{ sed 's/int main(/int solve(/' uva/sol.c; echo 'int main(int n) { volatile char row[1]; row[n] = 1; return solve(); }'; } >overrun.c
fieldsweep judge uva.zip overrun.c --sanitize --fail-fast >log || [ $? = 1 ]
grep -E 'overrun.c.*(out of bounds|stack-buffer-overflow)' log
