//! Source files, limits and a class's sheet. `scripts/check-programs.sh` adds the other languages.

use crate::support::{Folder, UVA, UVA_ANSWER, program_in_shell};

const COLUMNS: &str = "student,id,late,program,entry,score,verdict,passed,tests,skipped,cpu_seconds,memory_mib,io,note";

/// A folder with a copy of the project's `data`, which holds `dataset` and `solutions`.
fn with_dataset() -> Folder {
    let folder = Folder::new();
    folder.copy_from_project("data", ".");
    folder
}

/// A C program that runs the statements `before`, the `right` solution, and then those `after`.
fn around(right: &str, before: &str, after: &str) -> String {
    let headers = "#include <stdlib.h>\n#include <string.h>";
    let solver = right.replace("int main(", "int solve(");
    format!("{headers}\n{solver}\nint main(void) {{ {before}; solve(); {after}; }}\n")
}

/// A student's file, and what should be said of it.
struct Submitted {
    name: &'static str,
    source: String,
    verdict: &'static str,
    /// A part of its feedback page.
    feedback: &'static str,
}

/// A program for each verdict that C can get quickly, in the order of their names.
fn class_of_every_verdict(right: &str) -> Vec<Submitted> {
    let fill_memory = "for (;;) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }";
    vec![
        Submitted {
            name: "=right.c",
            source: right.to_owned(),
            verdict: "accepted",
            feedback: "Score: 100 of 100",
        },
        Submitted {
            name: "broken.c",
            source: "int main( {".to_owned(),
            verdict: "compile error",
            // Only the compiler's own message has the place of the error.
            feedback: "  broken.c:1:11: error: expected ",
        },
        Submitted {
            name: "exit.c",
            source: around(right, "", "return 3"),
            verdict: "runtime error",
            feedback: "The output is right",
        },
        Submitted {
            name: "greedy.c",
            source: around(right, fill_memory, ""),
            verdict: "memory limit exceeded",
            feedback: "more than 64.0 MiB",
        },
        Submitted {
            name: "loop.c",
            source: around(right, "for (volatile int i = 0;; i = 1)", ""),
            verdict: "time limit exceeded",
            feedback: "more than 0.5 s of CPU time",
        },
        Submitted {
            name: "space.c",
            source: around(right, "", r#"puts("")"#),
            verdict: "presentation error",
            feedback: "Only whitespace differs",
        },
    ]
}

#[test]
fn a_class_gets_a_sheet_and_feedback_that_explain_each_failure() {
    let folder = with_dataset();
    let class = class_of_every_verdict(&folder.run("solution --lang c").ok().out);
    for submitted in &class {
        folder.write(&format!("class/{}", submitted.name), &submitted.source);
    }

    let limits = "--memory 64MiB --time-limit 0.5 --fail-fast";
    folder.run(&format!("judge dataset class --csv sheet --feedback pages {limits}")).exits(1);

    let sheet = folder.text("sheet");
    assert!(sheet.starts_with(COLUMNS), "{sheet}");
    assert!(!sheet.contains("\n=") && !sheet.contains(",="), "a cell is a formula: {sheet}");
    let rows: Vec<&str> = sheet.lines().skip(1).collect();
    assert_eq!(rows.len(), class.len(), "{sheet}");

    let verdict_column = COLUMNS.split(',').position(|name| name == "verdict").unwrap();
    for (submitted, row) in class.iter().zip(rows) {
        assert!(row.contains(submitted.name), "{sheet}");
        assert_eq!(row.split(',').nth(verdict_column), Some(submitted.verdict), "{sheet}");
        let page = folder.text(&format!("pages/{}.md", submitted.name.replace('=', "_")));
        assert!(page.contains(submitted.feedback), "{page}");
    }
}

#[test]
fn a_program_may_use_named_files_and_a_large_stack() {
    let folder = with_dataset();
    let right = folder.run("solution --lang c").ok().out;

    let reopen = r#"freopen("mine.in", "r", stdin); freopen("mine.out", "w", stdout)"#;
    folder.write("files.c", around(&right, reopen, ""));
    folder.run("judge dataset files.c --files mine").ok();

    folder.write("deep.c", around(&right, "volatile char stack[100 << 20]; stack[0] = 0", ""));
    folder.run("judge dataset deep.c").ok();
}

#[test]
#[ignore = "slow"]
fn stress_finds_a_bug_at_a_single_size_and_shrinks_a_given_input() {
    let folder = with_dataset();
    let program = program_in_shell();
    folder.write("one-size.sh", format!("cat >in; grep -qx '37 100' in || {program} solve in"));
    folder.run("stress -f p2670 --save bug -- sh one-size.sh").exits(1);
    assert!(folder.text("bug").starts_with("37 100\n"));

    folder.run("gen --rows 1..9 --cols 1..9 -o failing").ok();
    folder.run("stress solutions/buggy.c --from failing").exits(1).shows("in 2 fields");
}

#[test]
#[ignore = "slow"]
fn bench_times_only_programs_whose_output_is_right() {
    let folder = with_dataset();
    folder.write("a<b>.c", folder.run("solution --lang c").ok().out);
    folder
        .run("bench --against a<b>.c --sizes 20KB,40KB --runs 1 --csv sheet --plot plot.svg")
        .exits(0);
    assert_eq!(folder.text("sheet").matches("a<b>.c").count(), 2);
    assert!(folder.text("plot.svg").contains("a&lt;b&gt;.c"));

    folder.run("bench --against solutions/buggy.c --sizes 20KB").exits(1).shows("wrong answer");
}

#[test]
fn repeat_catches_a_program_that_fails_only_the_second_time() {
    let folder = Folder::new();
    let program = program_in_shell();
    folder.write("set/1.in", UVA).write("set/1.out", UVA_ANSWER);
    folder.write("once.sh", format!("mkdir ran && {program} solve"));
    folder.run("judge set --repeat 2 -- sh once.sh").exits(1).shows("runtime error");

    std::fs::remove_dir(folder.path("ran")).unwrap();
    folder.run("judge set -- sh once.sh").ok();
}

#[test]
fn fail_fast_counts_one_failure_however_many_tests_run_side_by_side() {
    let folder = with_dataset();
    folder.write("silent.c", "int main(void) { return 0; }");
    let report =
        folder.run("judge dataset silent.c --fail-fast --threads 4 --json").exits(1).json();
    let program = &report["programs"][0];
    assert_eq!(program["skipped"].as_u64().unwrap() + 1, program["tests"]);
}

#[test]
fn the_sheet_has_fixed_columns_and_then_one_for_each_subtask() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA);
    folder.write("class/leeann_LATE_7_101_main.c", folder.run("solution --lang c").ok().out);
    folder.run("judge set class --subtask 30 --subtask 70 --csv sheet").exits(0);

    let sheet = folder.text("sheet");
    let (heading, row) = sheet.split_once('\n').unwrap();
    assert_eq!(heading, format!("{COLUMNS},subtask_1,subtask_2"));
    assert!(row.starts_with("leeann,7,true,leeann_7,main.c,100,accepted,1,1,0,"), "{row}");
    assert!(row.ends_with(",stdin to stdout,,30,70\n"), "{row}");
}
