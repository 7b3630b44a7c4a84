//! A score depends on the program and the dataset alone, and a report says only what is true.

use crate::support::Folder;

const SMALL: &str = "--max-rows 5 --max-cols 5 --max-bytes 1000";

fn with_solution(dataset: &str) -> (Folder, String) {
    let folder = Folder::new();
    folder.run(&format!("dataset -o d {SMALL} {dataset}")).exits(0);
    let solution = folder.run("solution --lang c").ok().out;
    (folder, solution)
}

#[test]
fn a_program_that_loops_keeps_the_subtasks_that_it_passes() {
    for subtasks in ["--subtask 70 --subtask 30:rows=1", "--subtask 30:rows=1 --subtask 70"] {
        let (folder, solution) = with_solution(subtasks);
        folder.write(
            "class/a.c",
            solution.replace("print_answer();", "while (rows > 1) {} print_answer();"),
        );
        // Files in the current folder that are named like words of a command change nothing.
        folder.write("program", "").write("c", "");
        for program in ["class -j1", "class/a.c -j2"] {
            let report =
                folder.run(&format!("judge d {program} --time-limit 0.1 --json")).exits(1).json();
            assert_eq!(report["programs"][0]["score"], 30.0, "{subtasks} {program}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn every_descendants_time_and_memory_count_and_shared_pages_count_once() {
    let (folder, solution) = with_solution("--tests 1");
    let start = "#include <pthread.h>\n#include <string.h>\n#include <unistd.h>\n#include <stdlib.h>\n\
        static char *volatile held; static void hold(void) { held = memset(malloc(50 << 20), 1, 50 << 20); }\n\
        static void *spawn(void *none) { if (!fork()) for (;;) {} pause(); return none; }\n";
    let cases = [
        ("pthread_t thread; pthread_create(&thread, 0, spawn, 0); pause();", "s of CPU time"),
        (
            "for (int i = 0; i < 3; i++) if (!fork()) { hold(); pause(); } pause();",
            "memory limit exceeded",
        ),
        (
            "hold(); for (int i = 0; i < 3; i++) if (!fork()) pause(); usleep(100000);",
            "1 of 1 test accepted",
        ),
    ];
    for (first, verdict) in cases {
        folder.write(
            "a.c",
            start.to_owned()
                + &solution.replace("int main(void) {", &format!("int main(void) {{ {first}")),
        );
        let time_limit = if verdict.contains("CPU") { 0.2 } else { 30.0 };
        folder
            .run(&format!("judge d a.c --memory 80MiB --time-limit {time_limit} --timeout 60"))
            .shows(verdict);
    }
}

#[test]
fn a_zip_is_never_executed() {
    let (folder, _) = with_solution("--tests 1");
    folder.shell("printf 'PK\\3\\4\\ntouch ran\\n' >a.zip; chmod +x a.zip; cp a.zip b").ok();
    for command in ["judge d a.zip", "judge d b", "judge d -- ./a.zip", "stress a.zip"] {
        assert_ne!(folder.run(command).code, Some(0));
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn bench_checks_every_run() {
    let folder = Folder::new();
    let solver = crate::support::program_in_shell();
    folder.write("once.sh", format!("[ -e done ] || {solver} solve; touch done\n"));
    let ran = folder.shell("fieldsweep bench --against 'sh once.sh' --sizes 10KB").exits(1);
    ran.shows("sh once.sh is dropped").says("wrong answer");
}

#[test]
fn a_name_with_a_separator_is_quoted_in_the_sheet() {
    let (folder, solution) = with_solution("--tests 1");
    folder.write("class/a;=1+1;.c", solution).run("judge d class --csv sheet").exits(0);
    assert!(folder.text("sheet").contains("\n\"a;=1+1;.c\",100,"));
}

#[test]
fn a_feedback_page_has_the_whole_input_and_no_flags() {
    let folder = Folder::new();
    folder.write("f.toml", "[input]\nfields = 'eof'\n[output]\nblank = 'after'");
    folder.run("dataset -o d -f f.toml --tests 6 --max-bytes 30000").exits(0);
    let solution = folder.run("solution --lang c -f f.toml").ok().out;
    let no_last_blank = solution.replace(
        "print_answer();\n        putchar('\\n');",
        "if (field > 1) putchar('\\n'); print_answer();",
    );
    folder.write("class/blank.c", no_last_blank);
    folder.write(
        "class/tall.c",
        solution.replace("print_answer();", "if (rows < 60) print_answer();"),
    );
    folder.run("judge d class --feedback pages").exits(1);
    let [blank, tall] = ["blank", "tall"].map(|name| folder.text(&format!("pages/{name}.c.md")));
    assert!(
        blank.contains("no blank line after the last") && !blank.contains("unended"),
        "{blank}"
    );
    assert!(tall.contains(&format!("60 1\n{}", ".\n".repeat(60))), "{tall}");
    assert!(!blank.contains("--") && !tall.contains("--"));
}
