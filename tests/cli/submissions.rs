//! A class as it is handed in.

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::Folder;

/// A `main` that needs [`HEADER`] and the solver, and draws a warning from the compiler.
const MAIN: &[u8] = b"#include \"grid.h\"\nint main(void) { int unused; return solve(); }";
const HEADER: &[u8] = b"int solve(void);";
pub const GENERATOR: &[u8] = b"#include <stdio.h>\nint main(void) { puts(\"1 1\"); }";
/// Turns the solver into a whole program.
pub const CALL_SOLVER: &str = "int main(void) { return solve(); }";

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A folder with a small dataset `d`, and the right solution with its `main` named `solve`.
pub fn with_solver() -> (Folder, String) {
    let folder = Folder::new();
    folder.run("dataset -o d --tests 2 --max-bytes 500 -q").ok();
    let solver = folder.run("solution --lang c").ok().out.replace("int main(", "int solve(");
    (folder, solver)
}

/// For each program of a JSON `report`, its name, score, verdict and `last_key`, joined by `|`.
pub fn rows(report: &Value, last_key: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for program in report["programs"].as_array().unwrap() {
        let keys = ["program", "score", "verdict", last_key];
        let values = keys.map(|key| program[key].to_string().replace('"', ""));
        rows.push(values.join("|"));
    }
    rows
}

/// Checks that there is one of `rows` for each of `parts`, and that it contains that part.
#[track_caller]
pub fn assert_rows_contain(rows: &[String], parts: &[&str]) {
    assert_eq!(rows.len(), parts.len(), "{rows:?}");
    for (row, part) in rows.iter().zip(parts) {
        assert!(row.contains(part), "{row} lacks {part}");
    }
}

/// A right program in several files and folders, beside a generator and a file of macOS.
fn project_zip(solver: &str) -> Vec<u8> {
    zip(&[
        ("p/a_tool.c", GENERATOR),
        ("p/src/run.c", MAIN),
        ("p/src/grid.c", solver.as_bytes()),
        ("p/include/grid.h", HEADER),
        ("__MACOSX/._run.c", b"\0"),
    ])
}

#[test]
fn moodle_gives_one_row_for_each_student() {
    let (folder, solver) = with_solver();
    let download = zip(&[
        ("Ann Lee_1_assignsubmission_file/work.zip", &project_zip(&solver)),
        ("Ann Lee_1_assignsubmission_onlinetext/onlinetext.html", b"Here it is."),
        ("Ann Lee_2_assignsubmission_file_report.pdf", b"%PDF"),
        ("=Bo_3_assignsubmission_file_/main.c", b"int main( {"),
    ]);
    folder.write("moodle.zip", download);

    let report =
        folder.run("judge d moodle.zip --json --csv sheet --feedback pages").exits(1).json();
    let expected = [
        "=Bo_3|0.0|compile error|main.c",
        "Ann Lee_1|100.0|accepted|work/p/src/run.c",
        "Ann Lee_2|null|not run|",
    ];
    assert_eq!(rows(&report, "entry"), expected);

    let sheet = folder.text("sheet");
    assert!(sheet.contains("memory_mib,io,note\n'=Bo,3,,'=Bo_3,main.c,0,"), "{sheet}");
    assert!(sheet.contains("\nAnn Lee,2,,Ann Lee_2,,,not run,,2,,,,,found no"), "{sheet}");
    assert!(folder.text("pages/Ann_Lee_1.md").contains("unused"));
}

#[test]
fn canvas_gives_one_row_for_each_student() {
    let (folder, solver) = with_solver();
    folder.write("canvas/leeann_LATE_7_101_main-1.c", MAIN);
    folder.write("canvas/leeann_LATE_7_102_grid-2.h", HEADER);
    folder.write("canvas/leeann_7_90_grid.c", solver);
    folder.write("canvas/bo_8_text.html", "");

    let report = folder.run("judge d canvas --json").exits(1).json();
    assert_eq!(rows(&report, "late"), ["bo_8|null|not run|false", "leeann_7|100.0|accepted|true"]);
}

#[test]
fn the_report_starts_with_how_the_class_was_read_and_asks_where_that_is_open() {
    let (folder, solver) = with_solver();
    folder.write("class/all/lab_1_1001_main.c", solver + CALL_SOLVER);
    folder.write("class/all/lab_1_1002_main.c", "int main(void) {}");
    folder.run("judge d class").exits(2).says("`--class canvas` or `--class files`").prints("");

    // The outputs of the first run lie in the class, and are no students in the second.
    for _ in 0..2 {
        let outputs = "--csv class/all/sheet.csv --feedback class/all/pages";
        let ran = folder.run(&format!("judge d class/all --class files {outputs}")).exits(1);
        assert!(ran.out.starts_with("class/all has 2 students, read as files"), "{}", ran.out);
    }
}

#[test]
fn stress_takes_a_zip_for_one_submission_and_names_its_entry_point() {
    let (folder, solver) = with_solver();
    folder.write("one.zip", project_zip(&solver));
    folder.run("stress one.zip --runs 3 --max-bytes 0").exits(0).says("run.c is run");
}

#[test]
fn an_archive_past_a_limit_is_not_run_and_none_writes_outside() {
    let (folder, solver) = with_solver();
    let right = solver + CALL_SOLVER;
    let mut nested = zip(&[("a.c", right.as_bytes())]);
    for _ in 0..4 {
        nested = zip(&[("a.zip", &nested)]);
    }
    let outside = folder.path("escaped.c");
    let path_to_outside = format!("{}{}", "../".repeat(9), outside.display());

    folder.write("class/broken.zip", "PK but no more");
    folder.write("class/deep.zip", nested);
    folder.write("class/large.zip", zip(&[("a.c", &vec![b' '; 17 << 20])]));
    folder.write("class/other.kt", "fun main() {}");
    folder.write("class/up.zip", zip(&[("a.c", right.as_bytes()), (&path_to_outside, b"")]));

    let rows = rows(&folder.run("judge d class --json").exits(1).json(), "note");
    let expected_parts = [
        "null|not run|broken.zip cannot be",
        "null|not run|it has zips",
        "null|not run|large/a.c has more",
        "null|not run|found no source",
        "100.0|accepted",
    ];
    assert_rows_contain(&rows, &expected_parts);
    assert!(!outside.exists());
}

#[test]
fn a_missing_toolchain_is_said_once_and_gives_no_zero() {
    let (folder, _) = with_solver();
    folder.write("class/a.go", "package main");
    folder.write("class/b.go", "package main");

    let ran = folder.shell("GO=no-such-go fieldsweep judge d class --json").exits(2);
    assert_eq!(ran.err.matches("cannot build").count(), 1);
    let rows = rows(&ran.json(), "note");
    assert_eq!(rows.len(), 2);
    for row in rows {
        assert!(row.contains("null|not run|cannot build with `no-such-go`"), "{row}");
    }
}

#[test]
fn a_right_answer_after_a_prompt_is_pointed_out() {
    let (folder, solver) = with_solver();
    folder.write("a.c", solver.clone() + r#"int main(void) { printf("Size? "); return solve(); }"#);
    folder.run("judge d a.c").exits(1).shows("The right answer is there");

    folder.write("b.c", solver + r#"int main(void) { solve(); puts("Press Enter"); return 1; }"#);
    folder.run("judge d b.c").exits(1).shows("The right answer is there");
}

#[test]
fn the_time_factor_of_the_programs_own_language_applies() {
    let (folder, _) = with_solver();
    folder.write("loop.c", "int main(void) { for (volatile int i = 0;; i = 1); }");

    let ran = folder.run("judge d loop.c --time-limit 0.1 --time-factor python=9,c=2 --fail-fast");
    ran.exits(1).shows("more than 0.2 s");
}
