//! Scored datasets, statements and `dataset --from`.

use crate::support::{Folder, UVA};

const LAYOUTS: [&str; 10] =
    ["flat", "luogu", "hydro", "dmoj", "zerojudge", "kattis", "domjudge", "cms", "uoj", "hustoj"];

#[test]
fn every_layout_keeps_its_subtasks_for_audit_and_judge() {
    let folder = Folder::new();
    for layout in LAYOUTS.into_iter().filter(|&layout| layout != "domjudge") {
        let shape = "--max-rows 12 --max-cols 12 --max-bytes 9000 --subtask 30:rows=1 --subtask 70";
        folder.run(&format!("dataset -o {layout} --layout {layout} {shape}")).ok();
        let manifest = folder.json(&format!("{layout}.manifest.json"));
        assert_eq!(
            manifest["tests"].as_array().unwrap().last().unwrap()["subtasks"],
            serde_json::json!([2])
        );
        let audit = folder.run(&format!("audit {layout} --strict --json")).ok().json();
        let subtasks = audit["subtasks"].as_array().unwrap();
        assert!(
            subtasks.len() == 2
                && subtasks.iter().all(|subtask| subtask["survivors"] == serde_json::json!([])),
            "{layout}"
        );
    }
    #[cfg(unix)]
    {
        folder
            .run("judge hydro kattis/minesweeper/submissions/partially_accepted --csv sheet")
            .exits(1);
        assert!(folder.text("sheet").lines().nth(1).unwrap().starts_with("subtask1.c,30,"));
    }
}

#[test]
fn a_solution_that_misses_one_neighbour_passes_at_most_five_of_ten_tests() {
    let folder = Folder::new();
    folder.run("dataset -o set -f p2670 --layout luogu --tests 10").ok();
    let audit = folder.run("audit set --strict --json").ok().json();
    let solutions = audit["models"].as_array().unwrap().iter();
    let missing = solutions.filter(|wrong| wrong["name"].as_str().unwrap().starts_with("misses-"));
    let caught: Vec<usize> =
        missing.map(|wrong| wrong["caught_by"].as_array().unwrap().len()).collect();
    assert!(caught.len() >= 8 && caught.iter().all(|&tests| tests >= 5), "{caught:?}");
}

#[test]
fn what_a_judge_cannot_hold_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    for flags in [
        "--layout uoj --subtask 40 --subtask 40",
        "--layout hydro --subtask 0 --subtask 100",
        "--layout zerojudge --time-limit 9",
        "--subtask 50:rows=1 --subtask 50 --tests 2",
        "--subtask 100:rows=101",
    ] {
        folder.run(&format!("dataset -o set --max-bytes 20000 {flags}")).exits(2);
    }
    assert!(folder.list(".").is_empty());
}

#[test]
fn a_statement_shows_a_true_sample_and_its_bounds_in_every_format_and_language() {
    let folder = Folder::new();
    for (format, lang) in crate::formats::built_in()
        .iter()
        .flat_map(|format| ["en", "zh-CN", "zh-TW"].map(|lang| (format, lang)))
    {
        let text = folder
            .run(&format!("statement -f {format} --lang {lang} --memory 77MiB"))
            .ok()
            .shows("77")
            .out;
        let blocks: Vec<&str> =
            text.split("```text\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        folder.pipe(&format!("solve -f {format}"), blocks[0]).ok().prints(blocks[1]);
    }
}

#[test]
fn a_teachers_set_is_mended_and_strengthened_and_left_alone() {
    let folder = Folder::new();
    folder.write("own/input1.txt", UVA.replace('\n', "\r\n")).write("own/output1.txt", "wrong\n");
    let before = folder.tree("own");
    let mend = "dataset --from own -o better --max-rows 9 --max-cols 9";
    folder.run(mend).exits(2).says("`--format` or `--manifest`");
    folder.run(&format!("{mend} --format uva")).exits(0).shows("added");
    folder.run("audit better --strict").ok();
    assert_eq!((folder.text("better/1.in"), folder.tree("own")), (UVA.to_owned(), before));
}

#[test]
fn a_small_set_keeps_its_sample_and_a_crowded_one_has_no_duplicates() {
    let folder = Folder::new();
    folder.run("dataset -o three --layout domjudge --tests 3 -q").ok();
    assert!(folder.path("three/data/sample/1.in").exists());
    folder.run("dataset -o d -f noip --seed 352 --max-bytes 13 --max-rows 3 --max-cols 2 --tests 30 -q").ok();
    let inputs = folder.tree("d").into_iter().filter(|(name, _)| name.ends_with(".in"));
    assert_eq!(std::collections::BTreeSet::from_iter(inputs.map(|(_, text)| text)).len(), 30);
    folder.write("handmade/1.in", UVA);
    assert!(!folder.run("dataset -o handmade/ --tests 1").exits(2).err.contains("--force"));
}

#[test]
fn patterns_pair_unusual_names_and_max_fields_bounds_a_test() {
    let folder = Folder::new();
    folder.write("set/q1.txt", UVA).write("set/a1.txt", crate::support::UVA_ANSWER);
    let audit = "audit set --inputs q*.txt --answers a*.txt";
    folder.run(&format!("{audit} --max-fields 2")).ok().shows("0 faults");
    folder.run(&format!("{audit} --max-fields 1")).exits(1);
}

#[test]
fn a_zjson_file_holds_the_same_tests_as_zerojudges_folder() {
    let folder = Folder::new();
    for name in ["set", "set.zjson"] {
        folder
            .run(&format!(
                "dataset -o {name} --layout zerojudge --name p --max-rows 6 --max-cols 6 -q"
            ))
            .ok();
    }
    folder.run("audit set.zjson --strict --max-rows 6 --max-cols 6").exits(0);
    let problem = folder.json("set.zjson");
    assert_eq!(problem["testinfiles"][0], folder.text("set/p_00.in"));
    assert_eq!(problem["testoutfiles"][1], folder.text("set/p_01.out"));
}
