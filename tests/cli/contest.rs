//! `bench` on users' programs: screening them, ranking a folder of them, and their flags. No test
//! here depends on how fast the machine is.

use crate::fast_solvers::{right_source, source_that_loses_a_full_buffer};
use crate::support::{Folder, UVA, program_in_shell};

#[track_caller]
fn edited(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "no {old}");
    source.replace(old, new)
}

/// A solver that builds only if `WANTED` is defined.
fn source_that_needs_a_flag() -> String {
    format!("#ifndef WANTED\n#error no flag\n#endif\n{}", right_source())
}

#[test]
fn a_program_that_fails_a_boundary_test_is_not_timed() {
    let folder = Folder::new();
    // Its answer is lost when it has a multiple of 16 bytes, so a small input shows that.
    folder.compile("wrong", &source_that_loses_a_full_buffer().replace("65536", "16"));
    folder.write("x.in", "1 1\n.\n".repeat(150) + "0 0\n");

    let ran =
        folder.run("bench x.in --against ./wrong --runs 1").exits(1).says("the boundary test");
    assert!(!ran.shows("./wrong is dropped: wrong answer on the").out.contains("  ./wrong  "));
    folder.run("bench x.in --against ./wrong --runs 1 --no-stress").ok().shows("  ./wrong  ");
}

#[test]
fn the_boundary_tests_keep_to_what_the_timed_inputs_ask_of_a_program() {
    let folder = Folder::new();
    let usual = folder.run("solution -f noip --lang c").ok().out;
    let only_one_field = edited(&usual, "print_answer();", "print_answer(); break;");
    folder.compile("one", &only_one_field);
    let field = format!("20 20\n{}", "?????????*??????????\n".repeat(20));
    folder.write("one.in", &field).write("two.in", "1 1\n?\n".repeat(9));
    folder.run("bench one.in --against ./one --runs 1").ok();
    folder.run("bench two.in --against ./one --runs 1").exits(1).says("the boundary test");

    // The manifest promises fields of at most 3 by 3.
    let only_small = edited(&usual, "print_answer();", "if (cols > 3) return 1; print_answer();");
    folder.compile("small", &only_small);
    folder
        .run("dataset -o set -f noip --max-rows 3 --max-cols 3 --tests 1 --max-bytes 5000")
        .exits(0);
    folder.run("bench set --against ./small --runs 1").ok().shows("boundary");
    folder.write("bare.in", folder.read("set/1.in"));
    folder.run("bench bare.in --against ./small --runs 1").exits(1).says("the boundary test");
}

#[test]
fn a_program_that_has_failed_is_left_out_of_later_formats() {
    let folder = Folder::new();
    folder.write("a.in", UVA).write("b.in", "1 1\n?\n");
    let ran = folder.run("bench a.in b.in --against false --runs 1 --no-stress").exits(1);
    assert_eq!(ran.err.matches("runtime error").count(), 1, "{}", ran.err);
}

#[test]
fn a_slow_program_is_dropped_and_not_blamed_for_a_boundary_test() {
    let folder = Folder::new();
    folder.write("a.in", UVA.replace("0 0\n", "").repeat(9) + "0 0\n");
    let ran = folder.shell("fieldsweep bench a.in --against 'sleep 99' --timeout 0.1 --runs 1");
    ran.ok().shows("is dropped: too slow");
}

#[test]
#[ignore = "slow"]
fn a_program_gets_only_the_boundary_tests_that_fit_into_ten_seconds() {
    let folder = Folder::new();
    folder.write("waits.sh", format!("sleep 1; exec {} solve", program_in_shell()));
    let command = "fieldsweep bench --against 'sh waits.sh' --size 1MB --runs 1 --json";
    let record = &folder.shell(command).ok().json()["boundary_tests"][0];

    assert!((1..10).contains(&record["passed"].as_u64().unwrap()), "{record}");
    assert_eq!(record["is_complete"], false);
}

#[cfg(target_os = "linux")]
#[test]
fn an_entry_cannot_read_the_others() {
    let folder = Folder::new();
    let rival = folder.path("c/ann.c");
    let peek = format!("if (fopen(\"{}\", \"r\")) return 1; size_t kept = 0;", rival.display());
    folder
        .write("c/ann.c", right_source())
        .write("c/spy.c", edited(&right_source(), "size_t kept = 0;", &peek));

    let command = "bench --entries c --size 200B --runs 1 --no-stress";
    let ran = folder.run(command);
    let has_sandbox = !ran.err.contains("there is no sandbox");
    ran.exits(if has_sandbox { 0 } else { 1 });
    folder.run(&format!("{command} --no-sandbox")).exits(1);
}

#[test]
fn a_contest_ranks_the_right_entries_and_lists_the_others_with_their_reasons() {
    let folder = Folder::new();
    folder
        .write("contest/ann.c", right_source())
        .write("contest/=bob|<b>.c", right_source())
        .write("contest/broken.c", "int main( {")
        .write("contest/empty/notes.pdf", "")
        .write("contest/wrong.c", right_source().replace("Field #", "Field  "));
    let outputs = "--json --csv t.csv --markdown t.md --plot t.svg";
    let ran = folder.run(&format!("bench --entries contest --size 200B --runs 2 {outputs}"));
    let report = ran.exits(1).says("5 students").json();

    let ranking = report["ranking"].as_array().unwrap();
    assert_eq!(ranking[0]["rank"], 1);
    assert!(ranking[1]["rank"].is_number() && ranking[1]["speedup"].is_number(), "{report}");
    for (standing, reason) in
        ranking[2..].iter().zip(["compile error", "not run: ", "wrong answer on"])
    {
        assert!(standing["rank"].is_null(), "{standing}");
        assert!(standing["reason"].as_str().unwrap().starts_with(reason), "{standing}");
    }
    assert_eq!(ranking.len(), 5);
    for timing in report["workloads"][0]["results"].as_array().unwrap() {
        let is_entry = timing["name"].as_str().unwrap().ends_with(".c");
        assert_eq!(timing["threads"].is_null(), is_entry, "{timing}");
    }

    let sheet = folder.text("t.csv");
    assert!(
        sheet.contains("\"rank\"") && sheet.contains("'=bob") && sheet.contains("compile error"),
        "{sheet}"
    );
    let page = folder.text("t.md");
    assert!(page.starts_with("# Leaderboard\n\n| rank | program |"), "{page}");
    assert!(page.contains("`=bob\\|<b>.c`") && page.contains("| compile error |"), "{page}");
    let chart = folder.text("t.svg");
    assert!(chart.contains("=bob|&lt;b&gt;.c") && chart.contains("compile error"), "{chart}");
}

#[test]
fn a_download_is_ranked_without_its_ids_and_the_report_ends_with_the_ranking() {
    let folder = Folder::new();
    folder
        .write("c/ann_101_9001_main.c", right_source())
        .write("c/bob_102_9002_main.c", right_source());
    let ran = folder
        .run("bench --entries c --class canvas --size 200B --runs 1 --no-stress --quiet")
        .ok();

    let (_, ranking) = ran.out.split_once("\nRanking\n").unwrap();
    assert!(ranking.contains(" ann ") && ranking.contains(" bob "), "{ranking}");
    assert!(!ran.out.contains("_101"), "{}", ran.out);
}

#[test]
fn the_page_and_the_chart_do_not_name_the_home_folder() {
    let folder = Folder::new();
    folder.write("me/a.c", right_source()).write("me/b.c", right_source());
    folder.write("me/1.in", UVA).write("me/2.in", "1 1\n.\n0 0\n");
    let inputs = "$PWD/me/1.in $PWD/me/2.in";
    let programs = r#"--against "$PWD/me/a.c -Wl,-rpath,$PWD/me/lib" --against=$PWD/me/b.c"#;
    let flags = "--runs 1 --no-stress --markdown t.md --plot t.svg";
    folder.shell(&format!("HOME=$PWD/me/ fieldsweep bench {inputs} {programs} {flags}")).ok();

    for file in ["t.md", "t.svg"] {
        let text = folder.text(file);
        assert!(text.contains("~/a.c") && !text.contains("/me"), "{text}");
    }
    assert!(folder.text("t.md").contains("in place of each `~`"));
}

#[test]
fn entries_must_be_a_folder_or_a_zip() {
    let folder = Folder::new();
    folder.write("a.c", right_source());
    folder.run("bench --entries a.c").exits(2).says("expected a folder or a zip");
}

#[test]
fn a_source_takes_its_own_flags_in_every_command() {
    let folder = Folder::new();
    folder.write("a.c", source_that_needs_a_flag()).write("set/1.in", UVA);
    folder.run("judge set a.c").exits(1).shows("compile error");
    for command in ["judge set", "stress --runs 1 --max-bytes 0", "bench set --runs 1 --against"] {
        folder.shell(&format!("fieldsweep {command} 'a.c -O1 -DWANTED -lpthread'")).ok();
    }
    folder.shell("fieldsweep judge set 'missing.c -O3'").exits(2).says("cannot open");
}

#[test]
fn cflags_reach_a_program_and_not_the_printed_solution() {
    let folder = Folder::new();
    folder.write("a.c", source_that_needs_a_flag()).write("x.in", UVA);
    let command =
        "CFLAGS=-DWANTED fieldsweep bench x.in --baseline solution --against a.c --runs 1 --json";
    let report = folder.shell(command).ok().json();

    assert_eq!(report["builds"][0]["name"], "solution");
    assert!(!report["builds"][0]["command"].as_str().unwrap().contains("WANTED"), "{report}");
}

#[test]
fn a_command_runs_a_file_in_the_current_folder_and_is_told_that_there_is_no_shell() {
    let folder = Folder::new();
    folder.compile("sol", &right_source()).write("set/1.in", UVA);
    folder.shell("fieldsweep judge set 'sol --fast'").ok();
    folder.shell(r#"fieldsweep judge set "sh -c 'cat | ./sol'""#).ok();
    folder.shell(r#"fieldsweep judge set "sol '|' '~' A=1""#).ok();

    for line in ["cat | ./sol", "cat|./sol", "~/sol --fast", "THREADS=2 ./sol", "./sol < 1.in"] {
        folder.shell(&format!("fieldsweep judge set '{line}'")).exits(2).says("there is no shell");
    }
}
