//! A score is the one that the tests' own judge would give, or there is none.

use serde_json::json;

use crate::submissions::{CALL_SOLVER, rows, with_solver};
use crate::support::Folder;

/// A folder with `flat.c`, a program that answers only the fields of one row.
fn with_one_row_solver() -> Folder {
    let (folder, solver) = with_solver();
    let one_row_solver = solver.replace("print_answer();", "if (rows == 1) print_answer();");
    folder.write("flat.c", one_row_solver + CALL_SOLVER);
    folder
}

#[test]
fn a_downloaded_package_is_scored_by_its_own_config() {
    let folder = with_one_row_solver();
    let bounds = "--max-rows 4 --max-cols 4 --max-bytes 900";
    let tests = "--subtask 30:rows=1 --subtask 70 --max-fields 9 --tests 8";
    for layout in ["hydro", "luogu", "dmoj"] {
        folder.run(&format!("dataset -o {layout}.zip --layout {layout} {bounds} {tests} -q")).ok();
        std::fs::remove_file(folder.path(&format!("{layout}.zip.manifest.json"))).unwrap();

        let report = folder.run(&format!("judge {layout}.zip flat.c --json")).exits(1).json();
        assert_eq!(rows(&report, "subtasks"), ["flat.c|30.0|wrong answer|[30,0]"], "{layout}");
    }

    folder.run(&format!("dataset --from hydro.zip -o again {bounds} -q")).ok();
    let manifest = folder.json("again.manifest.json");
    assert_eq!(manifest["problem"]["subtasks"][0], json!({ "points": 30, "rows": 1 }));
}

const ONE_ROW: &str = "1 1\n*\n0 0\n";
const TWO_ROWS: &str = "2 1\n*\n*\n0 0\n";

#[test]
fn a_subtask_earns_nothing_if_one_that_it_depends_on_fails() {
    let folder = with_one_row_solver();
    folder.write("p/1.in", ONE_ROW);
    folder.write("p/2.in", TWO_ROWS);
    let config = [
        "time: 1s",
        "subtasks:",
        "- {score: 40, cases: [{input: 2.in}]}",
        "- {if: [1], cases: [{input: 1.in}]}",
    ];
    folder.write("p/config.yaml", config.join("\n"));

    let report = folder.run("judge p flat.c --json").json();
    assert_eq!(rows(&report, "subtasks"), ["flat.c|0.0|wrong answer|[0,0]"]);
}

#[test]
fn another_judges_package_has_verdicts_and_no_score_until_it_is_given_subtasks() {
    let folder = with_one_row_solver();
    folder.write("k/data/sample/1.in", ONE_ROW);
    folder.write("k/data/secret/2.in", TWO_ROWS);
    folder.write("k/problem.yaml", "name: x");

    let report = folder.run("judge k flat.c --json").says("scoring is not followed").json();
    assert_eq!(rows(&report, "passed"), ["flat.c|null|wrong answer|1"]);
    assert!(rows(&report, "note")[0].contains("`--subtask`"));
    folder.run("audit k --json").shows("\"score\": null");

    // The sample is the only test of one row, and earns nothing.
    let report = folder.run("judge k flat.c --json --subtask 30:rows=1 --subtask 70").json();
    assert!(rows(&report, "note")[0].contains("no test is in subtask 1"), "{report}");
    let report = folder.run("judge k flat.c --json --subtask 100").json();
    assert_eq!(rows(&report, "passed"), ["flat.c|0.0|wrong answer|1"]);
}

#[test]
fn a_problem_from_hydro_needs_no_config_and_other_judges_configs_are_known_in_any_case() {
    let folder = with_one_row_solver();
    for (name, input) in [("1-1", ONE_ROW), ("2-1", ONE_ROW), ("2-2", TWO_ROWS)] {
        folder.write(&format!("p/testdata/{name}.in"), input);
        folder.write(&format!("p/testdata/{name}.out"), "");
    }
    let score = || folder.run("judge p flat.c --json").json()["programs"][0]["score"].as_f64();
    assert_eq!(score(), Some(66.67));

    folder.write("p/Config.ini", "3");
    assert_eq!(score(), None);

    folder.write("p/problem.yaml", "title: Mines");
    assert_eq!(score(), Some(50.0));
}

#[test]
fn a_package_with_a_checker_of_its_own_has_no_score_until_it_is_given_a_comparison() {
    let folder = with_one_row_solver();
    for (name, config) in [
        ("hydro/config.yaml", "checker_type: testlib\ncases: [{input: 1.in}]"),
        ("dmoj/init.yml", "checker: {name: floats}\ntest_cases: [{in: 1.in}]"),
    ] {
        let (package, _) = name.split_once('/').unwrap();
        folder.write(name, config).write(&format!("{package}/1.in"), ONE_ROW);
        let judge = |flags: &str| folder.run(&format!("judge {package} flat.c --json {flags}"));

        assert_eq!(rows(&judge("").json(), "passed"), ["flat.c|null|accepted|1"]);
        let report = judge("--compare lines").ok().json();
        assert_eq!(rows(&report, "passed"), ["flat.c|100.0|accepted|1"]);
    }
}

#[test]
fn hydro_names_the_files_and_its_strict_checker_forgives_only_line_ends() {
    let (folder, _) = with_solver();
    folder.write("p/1.in", ONE_ROW);
    folder.write("p/config.yaml", "filename: mine\nchecker_type: strict\ncases: [{input: 1.in}]");

    for (printed, exit_code) in [
        (r"Field #1:\r\n*\r\n", 0),
        (r"Field #1:\r\r\n*", 0),
        (r"Field #1:\n*\r", 0),
        (r"Field #1:\r*\n", 1),
        (r"Field #1: \n*\n", 1),
        (r"Field #1:\n*\n\n", 1),
    ] {
        folder.write("a.sh", format!("[ -s mine.in ] && printf '{printed}' >mine.out"));
        folder.run("judge p -- sh a.sh").exits(exit_code);
    }
}

#[test]
fn a_malformed_test_leaves_every_row_without_a_score() {
    let folder = with_one_row_solver();
    folder.write("p/1.in", TWO_ROWS).write("p/2.in", "2 2\n*.\n");
    folder.write("broken.c", "int main( {");

    let report = folder.run("judge p flat.c broken.c --json --fail-fast").json();
    for row in rows(&report, "note") {
        assert!(row.contains("|null|") && row.contains("2.in is malformed"), "{row}");
    }
}

#[test]
fn a_program_that_fails_only_on_untidy_text_is_scored_once_the_text_is_chosen() {
    let (folder, _) = with_solver();
    folder.write("p/1.in", format!("\u{feff}{ONE_ROW}"));
    folder.write("p/2.in", ONE_ROW.replace('\n', "\r\n"));
    folder.write("a.sh", r#"[ "$(head -n 1)" = "1 1" ] && printf 'Field #1:\n*\n'"#);
    let score = |flags: &str| {
        let report = folder.run(&format!("judge p --json {flags} -- sh a.sh")).json();
        report["programs"][0]["score"].as_f64()
    };

    assert_eq!(score(""), None);
    assert_eq!(score("--test-text stored"), Some(50.0));
    assert_eq!(score("--test-text tidied"), Some(100.0));

    folder.write("p/config.yaml", "cases: [{input: 1.in}, {input: 2.in}]");
    assert_eq!(score(""), Some(50.0));
    std::fs::remove_file(folder.path("p/config.yaml")).unwrap();
    folder.write("p/init.yml", "test_cases: [{in: 1.in}, {in: 2.in}]");
    assert_eq!(score(""), Some(100.0));
}
