//! Source files, limits and a class's sheet. `scripts/check-programs.sh` adds the other languages.

use crate::support::{Folder, project, tree};

const COLUMNS: &str =
    "student,id,late,program,entry,score,verdict,passed,tests,skipped,cpu_seconds,memory_mib,note";

fn with_dataset() -> Folder {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("data")) {
        folder.write(&path, bytes);
    }
    folder
}

#[test]
fn a_class_gets_a_sheet_and_feedback_that_explain_each_failure() {
    let folder = with_dataset();
    let right = folder.run("solution --lang c").ok().out;
    let wrapped = |before: &str, after: &str| {
        let solver = right.replace("int main(", "int solve(");
        format!(
            "#include <stdlib.h>\n#include <string.h>\n{solver}\nint main(void) {{ {before}; solve(); {after}; }}\n"
        )
    };
    let programs = [
        ("=right.c", right.clone(), "accepted", "100"),
        ("broken.c", "int main( {".to_owned(), "compile error", "error"),
        ("exit.c", wrapped("", "return 3"), "runtime error", "The output is right"),
        (
            "files.c",
            wrapped("freopen(\"mine.out\", \"w\", stdout)", ""),
            "wrong answer",
            "use mine.in and mine.out",
        ),
        (
            "greedy.c",
            wrapped("for (;;) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }", ""),
            "memory limit exceeded",
            "MiB",
        ),
        ("loop.c", wrapped("for (volatile int i = 0;; i = 1)", ""), "time limit exceeded", "CPU"),
        ("space.c", wrapped("", "puts(\"\")"), "presentation error", "Only whitespace differs"),
    ];
    for (name, source, ..) in &programs {
        folder.write(&format!("class/{name}"), source);
    }
    folder.run("judge dataset class --csv sheet --feedback pages --memory 64MiB --time-limit 0.5 --fail-fast").exits(1);
    let sheet = folder.text("sheet");
    assert!(sheet.starts_with(COLUMNS) && !sheet.contains("\n="), "{sheet}");
    for ((name, _, verdict, clue), row) in programs.iter().zip(sheet.lines().skip(1)) {
        assert!(row.contains(name) && row.split(',').nth(6) == Some(verdict), "{sheet}");
        let page = folder.text(&format!("pages/{}.md", name.replace('=', "_")));
        assert!(page.contains(clue), "{page}");
    }

    folder.write(
        "files.c",
        wrapped("freopen(\"mine.in\", \"r\", stdin); freopen(\"mine.out\", \"w\", stdout)", ""),
    );
    folder.run("judge dataset files.c --files mine").ok();
    folder.write("deep.c", wrapped("volatile char stack[100 << 20]; stack[0] = 0", ""));
    folder.run("judge dataset deep.c").ok();
}

#[test]
fn stress_finds_a_bug_at_a_single_size_and_shrinks_a_given_input() {
    let folder = with_dataset();
    let program = crate::support::program_in_shell();
    folder.write("one-size.sh", format!("cat >in; grep -qx '37 100' in || {program} solve in"));
    folder.run("stress -f p2670 --save bug -- sh one-size.sh").exits(1);
    assert!(folder.text("bug").starts_with("37 100\n"));
    folder.run("gen --rows 1..9 --cols 1..9 -o failing").ok();
    folder.run("stress solutions/buggy.c --from failing").exits(1).shows("in 2 fields");
}

#[test]
fn bench_times_only_programs_whose_output_is_right() {
    let folder = with_dataset();
    folder.write("a<b>.c", folder.run("solution --lang c").ok().out);
    folder.run("bench --against a<b>.c --sizes 20KB,40KB --csv sheet --plot plot.svg").exits(0);
    assert_eq!(folder.text("sheet").matches("a<b>.c").count(), 2);
    assert!(folder.text("plot.svg").contains("a&lt;b&gt;.c"));
    folder.run("bench --against solutions/buggy.c --sizes 20KB").exits(1).shows("wrong answer");
}

#[test]
fn repeat_catches_a_program_that_fails_only_the_second_time() {
    let (folder, program) = (Folder::new(), crate::support::program_in_shell());
    folder.write("set/1.in", crate::support::UVA).write("set/1.out", crate::support::UVA_ANSWER);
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
    folder.write("set/1.in", crate::support::UVA);
    folder.write("class/leeann_LATE_7_101_main.c", folder.run("solution --lang c").ok().out);
    folder.run("judge set class --subtask 30 --subtask 70 --csv sheet").exits(0);

    let sheet = folder.text("sheet");
    let (heading, row) = sheet.split_once('\n').unwrap();
    assert_eq!(heading, format!("{COLUMNS},subtask_1,subtask_2"));
    assert!(row.starts_with("leeann,7,true,leeann_7,main.c,100,accepted,1,1,0,"), "{row}");
    assert!(row.ends_with(",,30,70\n"), "{row}");
}
