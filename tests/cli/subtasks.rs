//! Scored datasets, statements and `dataset --from`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::formats::built_in;
use crate::support::{Folder, UVA, UVA_ANSWER};

const LAYOUTS: [&str; 10] =
    ["flat", "luogu", "hydro", "dmoj", "zerojudge", "kattis", "domjudge", "cms", "uoj", "hustoj"];

#[test]
#[ignore = "slow"]
fn every_layout_keeps_its_subtasks_for_audit_and_judge() {
    let folder = Folder::new();
    let flags = "--max-rows 12 --max-cols 12 --max-bytes 9000 --subtask 30:rows=1 --subtask 70";
    for layout in LAYOUTS {
        folder.run(&format!("dataset -o {layout} --layout {layout} {flags}")).ok();

        let manifest = folder.json(&format!("{layout}.manifest.json"));
        let last_test = manifest["tests"].as_array().unwrap().last().unwrap();
        assert_eq!(last_test["subtasks"], json!([2]), "{layout}");

        let audit = folder.run(&format!("audit {layout} --strict --json")).ok().json();
        let subtasks = audit["subtasks"].as_array().unwrap();
        assert_eq!(subtasks.len(), 2, "{layout}");
        for subtask in subtasks {
            assert_eq!(subtask["survivors"], json!([]), "{layout}");
        }
    }

    // The kattis package has a solution that passes only the first subtask.
    #[cfg(unix)]
    {
        let partial_solutions = "kattis/minesweeper/submissions/partially_accepted";
        folder.run(&format!("judge hydro {partial_solutions} --csv sheet")).exits(1);

        let first_row = folder.first_csv_row("sheet");
        assert_eq!(first_row["program"], "subtask1.c");
        assert_eq!(first_row["score"], "30");
    }
}

#[test]
fn a_solution_that_misses_one_neighbour_passes_at_most_five_of_ten_tests() {
    let folder = Folder::new();
    folder.run("dataset -o set -f p2670 --layout luogu --tests 10").ok();

    let audit = folder.run("audit set --strict --json").ok().json();

    let solutions = audit["models"].as_array().unwrap();
    let missing_a_neighbour: Vec<_> = solutions
        .iter()
        .filter(|solution| solution["name"].as_str().unwrap().starts_with("misses-"))
        .collect();
    assert!(missing_a_neighbour.len() >= 8, "{missing_a_neighbour:?}");
    for solution in missing_a_neighbour {
        assert!(solution["caught_by"].as_array().unwrap().len() >= 5, "{solution}");
    }
}

#[test]
fn what_a_judge_cannot_hold_is_refused_before_anything_is_written() {
    struct Case {
        flags: &'static str,
        message: &'static str,
    }
    let cases = [
        Case {
            flags: "--layout uoj --subtask 40 --subtask 40",
            message: "--subtask: uoj takes points that total 100, not 80",
        },
        Case {
            flags: "--layout hydro --subtask 0 --subtask 100",
            message: "--subtask: hydro takes no subtask of 0 points",
        },
        Case {
            flags: "--layout zerojudge --time-limit 9",
            message: "--time-limit: zerojudge takes at most 3 s",
        },
        Case {
            flags: "--subtask 50:rows=1 --subtask 50 --tests 2",
            message: "--tests: this dataset needs at least 7 tests, not 2",
        },
        Case {
            flags: "--subtask 100:rows=101",
            message: "--subtask: 100:rows=101: a bound is past that of the whole problem",
        },
    ];
    let folder = Folder::new();
    for Case { flags, message } in cases {
        folder.run(&format!("dataset -o set --max-bytes 20000 {flags}")).exits(2).says(message);
        assert!(folder.list(".").is_empty(), "{flags}");
    }
}

/// The contents of each fenced `text` block in `markdown`.
fn text_blocks(markdown: &str) -> Vec<&str> {
    let after_openings = markdown.split("```text\n").skip(1);
    after_openings.map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
fn a_statement_shows_a_true_sample_and_its_bounds_in_every_format_and_language() {
    let folder = Folder::new();
    for format in built_in() {
        for lang in ["en", "zh-CN", "zh-TW"] {
            let ran = folder.run(&format!("statement -f {format} --lang {lang} --memory 77MiB"));

            let statement = ran.ok().shows("77 MiB").out;
            let [sample_input, sample_output, ..] = text_blocks(&statement)[..] else {
                panic!("no sample in:\n{statement}");
            };
            folder.pipe(&format!("solve -f {format}"), sample_input).ok().prints(sample_output);
        }
    }
}

#[test]
fn a_teachers_set_is_mended_and_strengthened_and_left_alone() {
    let folder = Folder::new();
    folder.write("own/input1.txt", UVA.replace('\n', "\r\n"));
    folder.write("own/output1.txt", "wrong\n");
    let original_files = folder.tree("own");
    let mend = "dataset --from own -o better --max-rows 9 --max-cols 9";

    // The wrong answer casts doubt on the detected format, so the format must be named.
    folder.run(mend).exits(2).says("`--format` or `--manifest`");
    folder.run(&format!("{mend} --format uva")).exits(0).shows("added");

    folder.run("audit better --strict").ok();
    assert_eq!(folder.text("better/1.in"), UVA);
    assert_eq!(folder.tree("own"), original_files);
}

#[test]
fn a_small_set_keeps_its_sample() {
    let folder = Folder::new();

    folder.run("dataset -o three --layout domjudge --tests 3 -q").ok();

    assert!(folder.path("three/data/sample/1.in").exists());
}

#[test]
fn many_tests_within_tight_bounds_have_no_duplicates() {
    let folder = Folder::new();
    let bounds = "--max-bytes 13 --max-rows 3 --max-cols 2";

    folder.run(&format!("dataset -o d -f noip --seed 352 {bounds} --tests 30 -q")).ok();

    let mut distinct_inputs = BTreeSet::new();
    for (name, bytes) in folder.tree("d") {
        if name.ends_with(".in") {
            distinct_inputs.insert(bytes);
        }
    }
    assert_eq!(distinct_inputs.len(), 30);
}

#[test]
fn force_is_not_suggested_for_a_folder_that_fieldsweep_did_not_write() {
    let folder = Folder::new();
    folder.write("handmade/1.in", UVA);

    let ran = folder.run("dataset -o handmade/ --tests 1");

    ran.exits(2).says("it holds 1.in, which fieldsweep did not write").does_not_say("--force");
}

#[test]
fn patterns_pair_unusual_names_and_max_fields_bounds_a_test() {
    let folder = Folder::new();
    folder.write("set/q1.txt", UVA).write("set/a1.txt", UVA_ANSWER);
    let audit = "audit set --inputs q*.txt --answers a*.txt";

    folder.run(&format!("{audit} --max-fields 2")).ok().shows("0 faults");
    folder
        .run(&format!("{audit} --max-fields 1"))
        .exits(1)
        .shows("q1.txt: found 2 fields, expected at most 1");
}

#[test]
fn a_zjson_file_holds_the_same_tests_as_zerojudges_folder() {
    let folder = Folder::new();
    let bounds = "--max-rows 6 --max-cols 6";
    for name in ["set", "set.zjson"] {
        folder.run(&format!("dataset -o {name} --layout zerojudge --name p {bounds} -q")).ok();
    }

    folder.run(&format!("audit set.zjson --strict {bounds}")).exits(0);
    let problem = folder.json("set.zjson");
    assert_eq!(problem["testinfiles"][0], folder.text("set/p_00.in"));
    assert_eq!(problem["testoutfiles"][1], folder.text("set/p_01.out"));
}
