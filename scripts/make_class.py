#!/usr/bin/env python3
"""Usage: make_class.py STUDENTS FOLDER

Makes up a class that solves `uva` in seven languages, and packs it three ways: as folders, as Moodle
does and as Canvas does. Each line of FOLDER/expected.csv has the score, verdict and io that one
student should get, in the students' order.
"""

import io
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, str]

JAVASCRIPT = """module.exports = (grid) => grid.map((row, r) => [...row].map((cell, c) => cell === "*" ? cell
  : grid.slice(Math.max(r - 1, 0), r + 2).map((near) => near.slice(Math.max(c - 1, 0), c + 2))
    .join("").split("*").length - 1).join(""));"""
JAVASCRIPT_MAIN = """const hints = require("./hints"), answers = [];
const words = require("fs").readFileSync("/dev/stdin", "utf8").split(/\\s+/);
for (let at = 0; +words[at]; at += 2 + +words[at]) {
  const grid = words.slice(at + 2, at + 2 + +words[at]);
  answers.push([`Field #${answers.length + 1}:`, ...hints(grid), ""].join("\\n"));
}
process.stdout.write(answers.join("\\n"));"""
GO = """package main
func hint(g []string, r, c int) byte { n := byte('0')
  for y := r - 1; y <= r+1; y++ { for x := c - 1; x <= c+1; x++ {
    if y >= 0 && y < len(g) && x >= 0 && x < len(g[y]) && g[y][x] == '*' { n++ } } }
  if g[r][c] == '*' { return '*' }; return n }"""
GO_MAIN = """package main
import ("bufio"; "fmt"; "os")
func main() { in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout); defer out.Flush()
  for k := 1; ; k++ { var n, m int; fmt.Fscan(in, &n, &m); if n == 0 { return }
    g := make([]string, n); for r := range g { fmt.Fscan(in, &g[r]) }
    if k > 1 { out.WriteByte(10) }; fmt.Fprintf(out, "Field #%d:\\n", k)
    for r := range g { for c := range g[r] { out.WriteByte(hint(g, r, c)) }; out.WriteByte(10) } } }"""
RUST = """pub fn hint(g: &[&str], r: usize, c: usize) -> char {
    let near = |row: &&str| row[c.max(1) - 1..row.len().min(c + 2)].matches('*').count() as u8;
    let mines: u8 = g[r.max(1) - 1..g.len().min(r + 2)].iter().map(near).sum();
    if g[r].as_bytes()[c] == b'*' { '*' } else { (b'0' + mines) as char } }"""
RUST_MAIN = """mod grid;
fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_whitespace();
    for k in 1.. { let rows: usize = words.next().unwrap().parse().unwrap(); if rows == 0 { return }
        let g: Vec<&str> = words.by_ref().skip(1).take(rows).collect();
        println!("{}Field #{k}:", if k > 1 { "\\n" } else { "" });
        for r in 0..rows {
            println!("{}", String::from_iter((0..g[0].len()).map(|c| grid::hint(&g, r, c)))); } } }"""
GENERATOR = """import random
with open("mines.txt", "w") as made:
    rows = ["".join(random.choices("*..", k=8)) for _ in range(8)]
    print("8 8", *rows, "0 0", sep="\\n", file=made)
"""
JAVA_OPEN = """static java.io.InputStream open() {
    try { return new java.io.FileInputStream("minesweeper_input.txt"); }
    catch (java.io.IOException cause) { throw new RuntimeException(cause); } }
"""
USES_LIBRARY = """import shutil
open("a", "w").close()
shutil.copy2(shutil.copy("a", "b"), "c")
"""


def solution(language: str) -> str:
    return subprocess.check_output(["fieldsweep", "solution", "--lang", language], text=True)


@dataclass
class Submission:
    files: Files
    # These are the cells that it should get in the grade sheet.
    score: str = "100"
    verdict: str = "accepted"
    io: str = "stdin to stdout"


def right_projects() -> list[Submission]:
    """Right programs on the standard streams, in each language and in several shapes."""
    c = solution("c")
    cpp = solution("cpp")
    python = solution("python")
    java = solution("java")
    calls_solve = '#include "grid.h"\nint main() { return solve(); }'
    java_main = "package edu.app; public class App { public static void main(String[] a) throws Exception"
    right: list[Files] = [
        {"mines.c": c},
        {"main.cpp": calls_solve, "grid.h": "int solve();", "grid.cpp": cpp.replace("main(", "solve(")},
        {"run.py": "import solver\nsolver.main()", "solver.py": python.removesuffix("main()\n")},
        {"mines.py": python, "a_maker.py": "print(1, 1)", "test_mines.py": "import unittest, mines"},
        {
            "src/edu/app/App.java": java_main + " { edu.grid.Main.solve(a); } }",
            "src/edu/grid/Main.java": "package edu.grid;" + java.replace("void main", "void solve"),
            "test/AppTest.java": "import org.junit.Test; public class AppTest {}",
        },
        {"Main.java": java, "Maker.java": "class Maker { public static void main(String[] a) {} }"},
        {"index.js": JAVASCRIPT_MAIN, "hints.js": JAVASCRIPT},
        {"main.go": GO_MAIN, "hint.go": GO, "go.mod": "module mines\ngo 1.18"},
        {"src/main.rs": RUST_MAIN, "src/grid.rs": RUST},
        {"mines.py": python, ".DS_Store": "", "README.md": "It works."},
        {
            "main.py": "import grid\ndef test_small():\n    pass\ngrid.main()",
            "grid.py": "# An important part of main.\n" + python.removesuffix("main()\n"),
        },
        {"mines.py": USES_LIBRARY + python},
        {"mines.c": '// freopen("input.txt", "r", stdin);\n' + c},
    ]
    return [Submission(files) for files in right]


def other_ways_of_input() -> list[Submission]:
    """Right programs that take their input from a file, some of them beside a generator."""
    python = solution("python")
    solver = solution("c").replace("main(", "solve(")
    reads_mines = 'import sys\nsys.stdin = open("mines.txt")\n'
    two_files = 'freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout); return solve();'
    parses_arguments = (
        "import argparse, sys\nparser = argparse.ArgumentParser()\nparser.add_argument('path')\n"
        "sys.stdin = open(parser.parse_args().path)\n"
    )
    java = solution("java").replace("System.in", "open()").rstrip().removesuffix("}") + JAVA_OPEN + "}"
    reads_argument = JAVASCRIPT_MAIN.replace('"/dev/stdin"', "process.argv[2]")
    return [
        Submission({"mines.py": reads_mines + python}, io="mines.txt to stdout"),
        Submission({"mines.py": reads_mines + python, "gen.py": GENERATOR}, io="mines.txt to stdout"),
        Submission({"mines.c": f"{solver}int main() {{ {two_files} }}"}, io="input.txt to output.txt"),
        Submission({"solve.py": parses_arguments + python, "make.py": GENERATOR}, io="argument to stdout"),
        Submission({"Main.java": java}, io="minesweeper_input.txt to stdout"),
        Submission({"index.js": reads_argument, "hints.js": JAVASCRIPT}, io="argument to stdout"),
    ]


def others() -> list[Submission]:
    """Submissions that get 0, or no score."""
    python = solution("python")
    wrong = python.replace("Field #", "Case #")
    from_desktop = 'import sys\nsys.stdin = open("C:\\\\Users\\\\a\\\\mines.txt")\n' + python
    overwrites = GENERATOR + 'import sys\nsys.stdin = open("mines.txt")\n' + python
    not_run: list[Files] = [
        {"report.pdf": "%PDF"},
        {"a.c": "int a;", "b.c": "int b;"},
        {"mines.py": from_desktop},
        {"mines.py": overwrites},
        {"mines.py": "import a_library_that_is_not_here\n" + python},
    ]
    return [
        Submission({"main.c": "int main( {"}, "0", "compile error", io=""),
        Submission({"main.py": "print(1 / 0)"}, "0", "runtime error"),
        Submission({"main.py": wrong}, "0", "wrong answer"),
        Submission({"official.py": wrong, "teammate.py": python}, "", "review", io=""),
        *(Submission(files, "", "not run", io="") for files in not_run),
    ]


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(f"homework/{path}", text)
    return buffer.getvalue()


def write_folders(submissions: list[Submission], top: Path) -> None:
    for number, submission in enumerate(submissions):
        for name, text in submission.files.items():
            path = top / f"student{number}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def write_moodle(submissions: list[Submission], path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number, submission in enumerate(submissions):
            folder = f"Student {number}_{100 + number}_assignsubmission_file"
            for name, text in submission.files.items():
                archive.writestr(f"{folder}/{name}", text)


def canvas_uploads(number: int, files: Files) -> dict[str, bytes]:
    """Canvas has no folders, so a project comes as a zip, or as loose files that Canvas has renamed."""
    if number % 3 == 0:
        return {"work.zip": zipped(files)}
    return {Path(path).name.replace(".", "-1."): text.encode() for path, text in files.items()}


def write_canvas(submissions: list[Submission], path: Path) -> None:
    upload_id = 9000
    with zipfile.ZipFile(path, "w") as archive:
        for number, submission in enumerate(submissions):
            late = "LATE_" if number % 5 == 0 else ""
            for name, data in canvas_uploads(number, submission.files).items():
                upload_id += 1
                archive.writestr(f"student{number}_{late}{100 + number}_{upload_id}_{name}", data)


def main(students: int, top: Path) -> None:
    every_kind = right_projects() + other_ways_of_input() + others()
    submissions = [every_kind[number % len(every_kind)] for number in range(students)]
    top.mkdir()
    write_folders(submissions, top / "folders")
    write_moodle(submissions, top / "moodle.zip")
    write_canvas(submissions, top / "canvas.zip")
    rows = [f"{each.score},{each.verdict},{each.io}\n" for each in submissions]
    (top / "expected.csv").write_text("".join(rows))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
