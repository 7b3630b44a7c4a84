#!/usr/bin/env bash
# The checks of `judge` that need more compilers than C's: the printed solution to every built-in
# format in each language, and classes in seven languages. On Linux, a class runs in the sandbox.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/debian.sh

need_packages g++
command -v javac >/dev/null || need_packages default-jdk-headless
command -v node >/dev/null || need_packages nodejs
command -v go >/dev/null || need_packages golang-go
# This builds the command as the tests do, so that the two share one build.
cargo test --locked --quiet --no-run --test cli
PATH=${CARGO_TARGET_DIR:-$PWD/target}/debug:$PATH
class_maker=$PWD/scripts/make_class.py
buggy=$PWD/data/solutions/buggy.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# These two use the keys that no built-in format has.
printf '%s\n' 'neighbours = [[0, 0], [-2, 1], [1, 2]]' '[input]' 'fields = "count"' 'safe = " "' \
  '[output]' 'mine = "{count}"' 'zero = "·"' '[limits]' 'rows = 9' 'cols = 9' >offsets.toml
printf '%s\n' '[input]' 'header = "{size} "' 'one_line = true' 'fields = "zeros"' 'separator = " "' 'mine = "1"' \
  'safe = "0"' '[output]' 'mine = "-1"' 'separator = " "' 'one_line = true' '[limits]' 'rows = 9' >line.toml
for name in $(fieldsweep formats | cut -d' ' -f1) offsets.toml line.toml; do
  format=${name%.toml}
  mkdir "$format"
  for file in c:sol.c cpp:sol.cpp java:Main.java python:sol.py; do
    fieldsweep solution --format "$name" --lang "${file%:*}" >"$format/${file#*:}"
  done
  fieldsweep dataset --format "$name" --layout luogu -o "$format.zip" >/dev/null
  fieldsweep audit "$format.zip" --strict >/dev/null
  fieldsweep judge "$format.zip" "$format" --compare exact >log || { cat log; exit 1; }
  echo "$format: 4 solutions accepted; Python took $(awk '/sol.py/ { print $6; exit }' log) s"
done

mkdir -p class/right-java
cp uva/sol.c class/right.c
cp uva/sol.cpp class/right.cpp
cp uva/sol.py class/right.py
cp uva/Main.java class/right-java
cp "$buggy" class/leftovers.c
echo 'int main() { cout << 1; }' >class/broken.cpp
echo 'print(int(input()))' >class/crash.py
echo 'rows = [bytearray(b"x" * 2**20) for _ in range(2000)]' >class/greedy.py
{ echo 'print("Enter the size: ", end="")'; cat uva/sol.py; } >class/prompt.py
{ echo 'import sys; sys.stdout = open("mine.out", "w")'; cat uva/sol.py; } >class/files.py

fieldsweep judge uva.zip class --csv sheet.csv || [ $? = 1 ]
diff <(cut -d, -f4,7 sheet.csv) - <<'END'
program,verdict
broken.cpp,compile error
crash.py,runtime error
files.py,accepted
greedy.py,memory limit exceeded
leftovers.c,wrong answer
prompt.py,wrong answer
right-java,accepted
right.c,accepted
right.cpp,accepted
right.py,accepted
END

# The overrun is too small to crash this program, so only the sanitizer sees it.
{ sed 's/int main(/int solve(/' uva/sol.c; echo 'int main(int n) { volatile char row[1]; row[n] = 1; return solve(); }'; } >overrun.c
fieldsweep judge uva.zip overrun.c --sanitize --sandbox --fail-fast >log || [ $? = 1 ]
grep -E 'overrun.c.*(out of bounds|stack-buffer-overflow)' log

# `stress` makes a sanitized build of C++ without being asked.
{ sed 's/int main(/int solve(/' uva/sol.cpp; echo 'int main(int n, char **) { int *row = new int[1]; row[n] = 1; return solve(); }'; } >overrun.cpp
fieldsweep stress overrun.cpp --runs 1 --max-bytes 0 >log || [ $? = 1 ]
grep 'That is the build with -O0 and the sanitizers' log
grep -E 'insufficient space|heap-buffer-overflow' log

# A source's own flags reach its compiler, in each language that has one.
mkdir flags one-field
printf '1 1\n*\n0 0\n' >one-field/1.in
echo '#include <cstdio>
int main() { std::printf("Field #%d:\n*\n", NUMBER); }' >flags/a.cpp
echo '#[cfg(wanted)] fn main() { println!("Field #1:\n*"); }' >flags/a.rs
echo 'package main; import "fmt"; var number string; func main() { fmt.Printf("Field #%s:\n*\n", number) }' >flags/a.go
echo 'class A { public static void main(String[] a) { var label = "Field #1:"; System.out.println(label + "\n*"); } }' >flags/A.java
verdict_with() {
  fieldsweep judge one-field "flags/$1" --csv sheet.csv >/dev/null || [ $? = 1 ]
  tail -n 1 sheet.csv | cut -d, -f7
}
[ "$(verdict_with 'a.cpp -DNUMBER=1')" = accepted ]
[ "$(verdict_with 'a.rs --cfg wanted')" = accepted ]
[ "$(verdict_with 'a.go -ldflags=-X=main.number=1')" = accepted ]
[ "$(verdict_with A.java)" = accepted ]
[ "$(verdict_with 'A.java --release 8')" = 'compile error' ]
echo "ok: flags for C++, Rust, Go and Java"

# These two would run up to a limit on every test, so they get only one.
fieldsweep dataset -o small --tests 1 --max-bytes 1000 >/dev/null
mkdir unending
echo 'fn main() { loop { println!("Field #1:"); } }' >unending/endless.rs
echo 'while True: pass' >unending/loop.py
fieldsweep judge small unending --csv sheet.csv || [ $? = 1 ]
diff <(cut -d, -f4,7 sheet.csv) - <<'END'
program,verdict
endless.rs,output limit exceeded
loop.py,time limit exceeded
END

# Right programs that only a careful judge accepts, beside files named like words of their commands.
mkdir careful
touch Main
echo 'class InputStream {}' >StandardCharsets.java
holding() {
  local hold="static Object junk; static byte[][] held = new byte[$1][1 << 20];"
  hold+=" static { for (int i = 0; i < 2000; i++) junk = new byte[1 << 19]; }"
  sed "s/^public class Main {/& $hold/" uva/Main.java
}
holding 120 >careful/holds-120.java
holding 220 >careful/holds-220.java
holding 270 >careful/holds-270.java
{ echo '// A comment'; sed 's/class Main/class Sweep/' uva/Main.java; } | tr '\n' '\r' >careful/Sweep.java
{ echo '#include <ranges>'; echo 'auto digits = std::views::iota(0, 9);'; cat uva/sol.cpp; } >careful/new.cpp
{ cat uva/sol.cpp; echo 'void old() throw(int) { int requires; }'; } >careful/old.cpp
cp careful/new.cpp careful/capital.C
mkdir careful/second-class
sed 's/^public class Main/class Solver/; s/void main/void solve/' uva/Main.java >careful/second-class/Parts.java
echo 'class App { public static void main(String[] a) throws Exception { Solver.solve(a); } }' >careful/second-class/App.java
echo 'import org.junit.Test; class AppTest {}' >careful/second-class/AppTest.java
fieldsweep judge small careful --csv sheet.csv || [ $? = 1 ]
diff <(cut -d, -f4,7 sheet.csv) - <<'END'
program,verdict
Sweep.java,accepted
capital.C,accepted
holds-120.java,accepted
holds-220.java,accepted
holds-270.java,memory limit exceeded
new.cpp,accepted
old.cpp,accepted
second-class,accepted
END

# A spare copy of a Java file never stands in for the real one, and no draft for a solver that crashes.
mkdir -p spares/{copy/Backup,imported,no-main,two-copies,two-marks,two-names}
sed 's/class Main/class Board/; s/void main/void solve/' uva/Main.java >Board.java
echo 'public class Board { static void solve(String[] a) {} }' >Stub.java
echo 'class App { public static void main(String[] a) throws Exception { Board.solve(a); } }' >App.java
cp App.java Board.java spares/copy
cp Stub.java 'spares/copy/Board - Copy.java'
cp Stub.java spares/copy/Backup/Board.java
cp Board.java uva/Main.java spares/no-main
cp App.java spares/two-copies
cp Stub.java 'spares/two-copies/Board (1).java'
cp Board.java 'spares/two-copies/Board (2).java'
cp App.java spares/two-marks
cp Stub.java 'spares/two-marks/Board (1).java'
cp Board.java 'spares/two-marks/Board - Copy.java'
cp App.java 'spares/two-marks/Board (1).java' spares/two-names
cp Board.java spares/two-names/Board_final.java
{ echo 'import official'; cat uva/sol.py; } >spares/imported/draft.py
echo 'if __name__ == "__main__": int(input())' >spares/imported/official.py
fieldsweep judge small spares --csv sheet.csv || [ $? = 1 ]
diff <(cut -d, -f4,6,7 sheet.csv) - <<'END'
program,score,verdict
copy,100,accepted
imported,,review
no-main,,review
two-copies,,not run
two-marks,,not run
two-names,,not run
END

# These need something of the machine. Without it they have no score, and never a zero.
mkdir -p needs/new-go
{ echo 'import multiprocessing'; echo 'multiprocessing.Pool(2).map(abs, [-1])'; cat uva/sol.py; } >needs/pool.py
sed 's/^public class Main/class Solver/; s/void main/void solve/' uva/Main.java >needs/compact.java
echo 'void main() throws Exception { Solver.solve(null); }' >>needs/compact.java
{ echo 'type Grid = list[str]'; cat uva/sol.py; } >needs/alias.py
mkdir needs/record
sed '$i record Cell(int row, int column) {}' needs/compact.java >needs/record/Main.java
printf 'module mines\ngo 1.999\n' >needs/new-go/go.mod
echo 'package main; func main() { aFunctionOfThatVersion() }' >needs/new-go/main.go
fieldsweep judge small needs --csv sheet.csv || [ $? = 1 ]
[ "$(cut -d, -f6,7 sheet.csv | grep -cE '^(100,accepted|,not run)$')" = 5 ]
if unshare -Urm true 2>/dev/null; then
  grep -q 'pool\.py,100,accepted,' sheet.csv
fi
if "${JAVAC:-javac}" --release 25 --version >/dev/null 2>&1; then
  [ "$(grep -cE '\.java,100,accepted,' sheet.csv)" = 2 ]
  echo "ok: Java 25"
fi

# A course's folder stays hidden even if it is itself a virtual environment.
if fieldsweep judge small uva/sol.py --sandbox >/dev/null 2>&1; then
  python3 -m venv --without-pip --copies course
  cp uva/sol.py course/model.py
  mkdir course/class
  cp uva/sol.py course/class/honest.py
  echo "exec(open('$PWD/course/model.py').read())" >course/class/thief.py
  for from in . course; do
    (cd $from && PATH=$work/course/bin:$PATH fieldsweep judge "$work"/{small,course/class} --csv "$work/sheet.csv") || [ $? = 1 ]
    diff <(cut -d, -f1,6,7 sheet.csv | tail -n +2) <(printf '%s\n' honest,100,accepted thief,,'not run')
  done
fi

# A course may lie among the system's files. This one does so only within a mount namespace.
if fieldsweep judge small uva/sol.py --sandbox >/dev/null 2>&1 && unshare -Urm true 2>/dev/null; then
  mkdir share settings readers
  cp uva/sol.py share/model.py
  install -m 600 uva/sol.py settings/private.py
  install -m 644 uva/sol.py settings/public.py
  echo "exec(open('/usr/local/share/model.py').read())" >readers/model.py
  for name in private public; do
    echo "exec(open('/etc/ld.so.conf.d/$name.py').read())" >readers/$name.py
  done
  unshare -Urm sh -c 'mount --bind share /usr/local/share && mount --bind settings /etc/ld.so.conf.d &&
    fieldsweep judge small readers --csv sheet.csv' || [ $? = 1 ]
  diff <(cut -d, -f1,6,7 sheet.csv | tail -n +2) <(printf '%s\n' {model,private},,'not run' public,100,accepted)
  echo "ok: a course in /usr/local/share, and a private file in /etc"
fi

python3 "$class_maker" 28 packed
for packing in packed/{folders,moodle.zip,canvas.zip}; do
  fieldsweep judge small "$packing" --csv sheet.csv >log || [ $? = 1 ]
  diff <(cut -d, -f6,7,13 sheet.csv | tail -n +2) packed/expected.csv || { cat log; exit 1; }
  echo "ok: $packing"
done
