//! A class as it is handed in, and the packages that it is graded on.

use std::io::{Cursor, Write};

use crate::support::Folder;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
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

/// The name, score, verdict and one more key of each row.
pub fn rows(report: &serde_json::Value, key: &str) -> Vec<String> {
    let row = |row: &serde_json::Value| {
        ["program", "score", "verdict", key]
            .map(|key| row[key].to_string().replace('"', ""))
            .join("|")
    };
    report["programs"].as_array().unwrap().iter().map(row).collect()
}

const MAIN: &[u8] = b"#include \"grid.h\"\nint main(void) { int unused; return solve(); }";
const HEADER: &[u8] = b"int solve(void);";
const GENERATOR: &[u8] = b"#include <stdio.h>\nint main(void) { puts(\"1 1\"); }";

#[test]
fn moodle_and_canvas_give_one_row_for_each_student() {
    let (folder, solver) = with_solver();
    let project = zip(&[
        ("p/a_tool.c", GENERATOR),
        ("p/src/run.c", MAIN),
        ("p/src/grid.c", solver.as_bytes()),
        ("p/include/grid.h", HEADER),
        ("__MACOSX/._run.c", b"\0"),
    ]);
    let moodle = zip(&[
        ("Ann Lee_1_assignsubmission_file/work.zip", &project),
        ("Ann Lee_1_assignsubmission_onlinetext/onlinetext.html", b"Here it is."),
        ("Ann Lee_2_assignsubmission_file_report.pdf", b"%PDF"),
        ("=Bo_3_assignsubmission_file_/main.c", b"int main( {"),
    ]);
    let report = folder
        .write("moodle.zip", moodle)
        .run("judge d moodle.zip --json --csv sheet --feedback pages")
        .exits(1)
        .json();
    assert_eq!(
        rows(&report, "entry"),
        [
            "=Bo_3|0.0|compile error|main.c",
            "Ann Lee_1|100.0|accepted|work/p/src/run.c",
            "Ann Lee_2|null|not run|"
        ]
    );
    let sheet = folder.text("sheet");
    assert!(
        sheet.contains("memory_mib,note\n'=Bo,3,,'=Bo_3,main.c,0,")
            && sheet.contains("\nAnn Lee,2,,Ann Lee_2,,,not run,"),
        "{sheet}"
    );
    assert!(folder.text("pages/Ann_Lee_1.md").contains("unused"));

    for (name, bytes) in [
        ("leeann_LATE_7_101_main-1.c", MAIN),
        ("leeann_LATE_7_102_grid-2.h", HEADER),
        ("leeann_7_90_grid.c", solver.as_bytes()),
        ("bo_8_text.html", b""),
    ] {
        folder.write(&format!("canvas/{name}"), bytes);
    }
    assert_eq!(
        rows(&folder.run("judge d canvas --json").exits(1).json(), "late"),
        ["bo_8|null|not run|false", "leeann_7|100.0|accepted|true"]
    );
    folder.write("one.zip", project).run("stress one.zip --runs 3").exits(0).says("run.c is run");
}

#[test]
fn an_archive_past_a_limit_is_not_run_and_none_writes_outside() {
    let (folder, solver) = with_solver();
    let right = solver + "int main(void) { return solve(); }";
    let nested =
        (0..4).fold(zip(&[("a.c", right.as_bytes())]), |inner, _| zip(&[("a.zip", &inner)]));
    let outside = folder.path("escaped.c").display().to_string();
    folder
        .write("class/broken.zip", "PK but no more")
        .write("class/deep.zip", nested)
        .write("class/large.zip", zip(&[("a.c", &vec![b' '; 17 << 20])]));
    folder.write(
        "class/up.zip",
        zip(&[("a.c", right.as_bytes()), (&format!("{}{outside}", "../".repeat(9)), b"")]),
    );
    folder.write("class/other.kt", "fun main() {}");
    let report = folder.run("judge d class --json").exits(1).json();
    for (row, expected) in rows(&report, "note").iter().zip([
        "null|not run|broken.zip cannot be",
        "null|not run|it has zips",
        "null|not run|large/a.c has more",
        "null|not run|found no source",
        "100.0|accepted",
    ]) {
        assert!(row.contains(expected), "{row}");
    }
    assert!(!folder.path("escaped.c").exists());
}

#[test]
fn a_missing_toolchain_is_said_once_and_gives_no_zero() {
    let (folder, _) = with_solver();
    folder.write("class/a.go", "package main").write("class/b.go", "package main");
    let ran = folder.shell("GO=no-such-go fieldsweep judge d class --json").exits(2);
    assert_eq!(ran.err.matches("cannot build").count(), 1);
    assert!(
        rows(&ran.json(), "note")
            .iter()
            .all(|row| row.contains("null|not run|cannot build with `no-such-go`"))
    );
}

#[test]
fn each_way_to_run_a_program_is_suggested_and_then_works() {
    let (folder, solver) = with_solver();
    for (body, flags) in [
        (
            r#"if (!freopen("input.txt", "r", stdin)) return 1; freopen("output.txt", "w", stdout); return solve();"#,
            "--files input.txt,output.txt",
        ),
        (
            r#"if (!freopen("mines.txt", "r", stdin)) return 1; return solve();"#,
            "--files mines.txt,-",
        ),
        (
            r#"if (argc < 2) return puts("usage"); freopen(argv[1], "r", stdin); return solve();"#,
            "--input-argument",
        ),
        ("solve(); return 7;", "--ignore-exit-code"),
    ] {
        folder.write("class/a.c", format!("{solver}int main(int argc, char **argv) {{ {body} }}"));
        assert!(
            rows(&folder.run("judge d class --json").exits(1).json(), "note")[0].contains(flags),
            "{flags}"
        );
        folder.run(&format!("judge d class {flags}")).ok().shows("Suggested time limit");
    }
    folder
        .write("a.c", format!("{solver}int main(void) {{ printf(\"Size? \"); return solve(); }}"));
    folder.run("judge d a.c").exits(1).shows("The right answer is there");
    folder.write("loop.c", "int main(void) { for (volatile int i = 0;; i = 1); }");
    folder
        .run("judge d loop.c --time-limit 0.1 --time-factor python=9,c=2 --fail-fast")
        .exits(1)
        .shows("more than 0.2 s");
}

#[test]
fn a_downloaded_package_is_scored_by_its_own_config() {
    let (folder, solver) = with_solver();
    folder.write(
        "flat.c",
        solver.replace("print_answer();", "if (rows == 1) print_answer();")
            + "int main(void) { return solve(); }",
    );
    for layout in ["hydro", "luogu", "dmoj"] {
        let flags = "--subtask 30:rows=1 --subtask 70 --max-rows 4 --max-cols 4 --max-bytes 900 --max-fields 9 --tests 8";
        folder.run(&format!("dataset -o {layout}.zip --layout {layout} {flags} -q")).ok();
        std::fs::remove_file(folder.path(&format!("{layout}.zip.manifest.json"))).unwrap();
        assert_eq!(
            rows(
                &folder.run(&format!("judge {layout}.zip flat.c --json")).exits(1).json(),
                "subtasks"
            ),
            ["flat.c|30.0|wrong answer|[30,0]"]
        );
    }
    folder
        .run("dataset --from hydro.zip -o again --max-rows 4 --max-cols 4 --max-bytes 900 -q")
        .ok();
    assert_eq!(
        folder.json("again.manifest.json")["problem"]["subtasks"][0],
        serde_json::json!({ "points": 30, "rows": 1 })
    );

    for (name, input) in [("1", "1 1\n*\n0 0\n"), ("2", "2 1\n*\n*\n0 0\n")] {
        folder.write(&format!("p/{name}.in"), input).write(
            &format!("k/data/{}/{name}.in", if name == "1" { "sample" } else { "secret" }),
            input,
        );
    }
    folder.write("p/config.yaml", "time: 1s\nsubtasks:\n- {score: 40, cases: [{input: 2.in}]}\n- {if: [1], cases: [{input: 1.in}]}");
    assert_eq!(
        rows(&folder.run("judge p flat.c --json").json(), "subtasks"),
        ["flat.c|0.0|wrong answer|[0,0]"]
    );
    let ran = folder
        .write("k/problem.yaml", "name: x")
        .run("judge k flat.c --json")
        .says("config was not read");
    assert_eq!(rows(&ran.json(), "passed"), ["flat.c|0.0|wrong answer|1"]);
}
