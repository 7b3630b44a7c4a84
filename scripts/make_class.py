#!/usr/bin/env python3
"""Usage: make_class.py STUDENTS FOLDER

Makes up a class that solves `uva` in seven languages, and packs it three ways: as folders, as Moodle
does and as Canvas does. FOLDER/expected.csv has the score and verdict that each student should get.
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


def solution(language: str) -> str:
    return subprocess.check_output(["fieldsweep", "solution", "--lang", language], text=True)


@dataclass
class Submission:
    files: Files
    # The score and the verdict that it should get, as two cells of the grade sheet.
    result: str


def kinds() -> list[Submission]:
    """One submission of each kind."""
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
    ]
    return [Submission(files, "100,accepted") for files in right] + [
        Submission({"main.c": "int main( {"}, "0,compile error"),
        Submission({"main.py": "print(1 / 0)"}, "0,runtime error"),
        Submission({"report.pdf": "%PDF"}, ",not run"),
        Submission({"a.c": "int a;", "b.c": "int b;"}, ",not run"),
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
    every_kind = kinds()
    submissions = [every_kind[number % len(every_kind)] for number in range(students)]
    top.mkdir()
    write_folders(submissions, top / "folders")
    write_moodle(submissions, top / "moodle.zip")
    write_canvas(submissions, top / "canvas.zip")
    (top / "expected.csv").write_text("".join(f"{each.result}\n" for each in submissions))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
