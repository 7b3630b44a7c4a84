//! A score depends on the program and the dataset alone, and a report says only what is true.

use crate::support::{Folder, program_in_shell};

/// A folder with a small dataset named `d`, made with these further flags.
fn folder_with_dataset(flags: &str) -> Folder {
    let folder = Folder::new();
    let small = "--max-rows 5 --max-cols 5 --max-bytes 1000";
    folder.run(&format!("dataset -o d {small} {flags}")).exits(0);
    folder
}

/// The printed C solution to `uva`.
fn c_solution(folder: &Folder) -> String {
    folder.run("solution --lang c").ok().out
}

/// `source` with `from`, which it must contain, replaced by `to`.
#[track_caller]
fn edited(source: &str, from: &str, to: &str) -> String {
    assert!(source.contains(from), "no {from:?} in:\n{source}");
    source.replace(from, to)
}

#[test]
#[ignore = "slow"]
fn a_program_that_loops_keeps_the_subtasks_that_it_passes() {
    for subtasks in ["--subtask 70 --subtask 30:rows=1", "--subtask 30:rows=1 --subtask 70"] {
        let folder = folder_with_dataset(subtasks);
        let loops_on_tall_fields =
            edited(&c_solution(&folder), "print_answer();", "while (rows > 1) {} print_answer();");
        folder.write("class/a.c", loops_on_tall_fields);
        // Files in the current folder that are named like words of a command must change nothing.
        folder.write("program", "").write("c", "");

        for program in ["class -j1", "class/a.c -j2"] {
            let ran = folder.run(&format!("judge d {program} --time-limit 0.1 --json")).exits(1);
            assert_eq!(ran.json()["programs"][0]["score"], 30.0, "{subtasks} {program}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn every_descendants_time_and_memory_count_and_shared_pages_count_once() {
    /// `hold` touches 50 MiB. `spawn` is a thread that forks a process which spins.
    const C_HELPERS: &str = "\
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <stdlib.h>
static char *volatile held;
static void hold(void) { held = memset(malloc(50 << 20), 1, 50 << 20); }
static void *spawn(void *none) { if (!fork()) for (;;) {} pause(); return none; }
";
    struct Case {
        start_of_main: &'static str,
        time_limit: f64,
        exit_code: i32,
        verdict: &'static str,
    }
    let cases = [
        Case {
            start_of_main: "pthread_t thread; pthread_create(&thread, 0, spawn, 0); pause();",
            time_limit: 0.2,
            exit_code: 1,
            verdict: "s of CPU time",
        },
        Case {
            start_of_main: "for (int i = 0; i < 3; i++) if (!fork()) { hold(); pause(); } pause();",
            time_limit: 30.0,
            exit_code: 1,
            verdict: "memory limit exceeded",
        },
        Case {
            start_of_main: "hold(); for (int i = 0; i < 3; i++) if (!fork()) pause(); \
                            usleep(100000);",
            time_limit: 30.0,
            exit_code: 0,
            verdict: "1 of 1 test accepted",
        },
    ];
    let folder = folder_with_dataset("--tests 1");
    let solution = c_solution(&folder);

    for Case { start_of_main, time_limit, exit_code, verdict } in cases {
        let main = "int main(void) {";
        let source = edited(&solution, main, &format!("{main} {start_of_main}"));
        folder.write("a.c", format!("{C_HELPERS}{source}"));

        let limits = format!("--memory 80MiB --time-limit {time_limit} --timeout 60");
        folder.run(&format!("judge d a.c {limits}")).exits(exit_code).shows(verdict);
    }
}

#[test]
fn a_zip_is_never_executed() {
    let folder = folder_with_dataset("--tests 1");
    // The file starts as a zip archive does, and a shell would run its second line.
    folder.shell("printf 'PK\\3\\4\\ntouch ran\\n' >a.zip; chmod +x a.zip; cp a.zip b").ok();

    folder.run("judge d a.zip").exits(2).says("a.zip: cannot read");
    folder.run("judge d b").exits(2).says("found a zip archive, expected a program");
    folder.run("judge d -- ./a.zip").exits(2).says("found a zip archive, expected a program");
    folder.run("stress a.zip").exits(2).says("cannot be unpacked");

    assert!(!folder.path("ran").exists());
}

#[test]
#[ignore = "slow"]
fn bench_checks_every_run() {
    let folder = Folder::new();
    let right_only_once = format!("[ -e done ] || {} solve; touch done\n", program_in_shell());
    folder.write("once.sh", right_only_once);

    let ran = folder.shell("fieldsweep bench --against 'sh once.sh' --sizes 10KB");

    ran.exits(1).shows("sh once.sh is dropped").says("wrong answer");
}

#[test]
fn a_name_with_a_separator_is_quoted_in_the_sheet() {
    let folder = folder_with_dataset("--tests 1");
    folder.write("class/a;=1+1;.c", c_solution(&folder));

    folder.run("judge d class --csv sheet").exits(0);

    let sheet = folder.text("sheet");
    assert!(sheet.contains("\"a;=1+1;.c\","), "{sheet}");
    let row = folder.first_csv_row("sheet");
    assert_eq!(row["program"], "a;=1+1;.c");
    assert_eq!(row["score"], "100");
}

#[test]
fn a_feedback_page_has_the_whole_input_and_no_flags() {
    let folder = Folder::new();
    folder.write("f.toml", "[input]\nfields = 'eof'\n[output]\nblank = 'after'");
    folder.run("dataset -o d -f f.toml --tests 6 --max-bytes 30000").exits(0);
    let solution = folder.run("solution --lang c -f f.toml").ok().out;
    let omits_last_blank_line = edited(
        &solution,
        "print_answer();\n        putchar('\\n');",
        "if (field > 1) putchar('\\n'); print_answer();",
    );
    let skips_tall_fields = edited(&solution, "print_answer();", "if (rows < 60) print_answer();");
    folder.write("class/blank.c", omits_last_blank_line);
    folder.write("class/tall.c", skips_tall_fields);

    folder.run("judge d class --feedback pages").exits(1);

    let blank_page = folder.text("pages/blank.c.md");
    assert!(blank_page.contains("no blank line after the last"), "{blank_page}");
    assert!(!blank_page.contains("unended"), "{blank_page}");
    assert!(!blank_page.contains("--"), "{blank_page}");

    let tall_page = folder.text("pages/tall.c.md");
    let smallest_tall_field = format!("60 1\n{}", ".\n".repeat(60));
    assert!(tall_page.contains(&smallest_tall_field), "{tall_page}");
    assert!(!tall_page.contains("--"), "{tall_page}");
}
