//! `bench` on users' programs: screening them, ranking a folder of them, and their flags. No test
//! here looks at how long anything took.

use crate::fast_solvers::{right_source, source_that_loses_a_full_buffer};
use crate::support::{Folder, UVA};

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
    folder.compile(
        "one",
        &folder
            .run("solution -f p2670 --lang c")
            .ok()
            .out
            .replace("while (read_field())", "if (read_field())"),
    );
    folder.write("one.in", format!("20 20\n{}", "?????????*??????????\n".repeat(20)));
    folder.run("bench one.in --against ./one --runs 1").ok();

    folder.write("r.toml", "version = 1\n[[set]]\nname = 'a'\nrows = 3\ncols = 3\nfields = 60");
    folder.run("gen --recipe r.toml -o c").exits(0);
    let report = folder.run("bench c --against cat --runs 1 --json").exits(1).json();
    assert_eq!(report["workloads"][0]["dropped"][0]["name"], "cat");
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
