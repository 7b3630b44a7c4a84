//! `dataset --from`, as it moves a whole problem from one judge to another.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{Folder, assert_holds};

/// A folder with the stored dataset `set.zip`, which has all that a problem file can give. It
/// stands for those that users hold, and must never be edited or made again.
fn with_whole_problem() -> Folder {
    let folder = Folder::new();
    folder.copy_stored("whole-problem-1", ".");
    folder
}

/// The purpose of each test, once for each of its subtasks.
fn purposes(folder: &Folder, dataset: &str) -> BTreeSet<String> {
    let mut purposes = BTreeSet::new();
    for test in folder.tests_of(dataset) {
        for subtask in test["subtasks"].as_array().unwrap() {
            purposes.insert(format!("{subtask} {} {}", test["input"]["sha256"], test["purpose"]));
        }
    }
    purposes
}

#[test]
fn a_problem_comes_back_whole_from_each_judge() {
    let folder = with_whole_problem();
    folder.write("own.pdf", "%PDF-1.0");
    let flags = "--files -,- --time-limit 1 --pdf own.pdf";
    folder.run(&format!("dataset --from set.zip {flags} --layout hydro -o first")).exits(0);

    for layout in
        ["flat", "luogu", "dmoj", "kattis", "domjudge", "cms", "uoj", "hustoj", "zerojudge"]
    {
        folder.run(&format!("dataset --from first --layout {layout} -o {layout}")).exits(0);
        let back = format!("back-from-{layout}");
        folder.run(&format!("dataset --from {layout} --layout hydro -o {back}")).exits(0);

        let statement_in = |dataset: &str| folder.text(&format!("{dataset}/problem.md"));
        let problem_of =
            |name: &str| folder.json(&format!("{name}.manifest.json"))["problem"].clone();
        assert_eq!(statement_in(&back), statement_in("first"), "{layout}");
        assert_eq!(problem_of(&back), problem_of("first"), "{layout}");
        assert_eq!(purposes(&folder, &back), purposes(&folder, "first"), "{layout}");
    }
}

#[test]
fn a_stored_manifest_gives_its_whole_problem_but_the_solutions() {
    let folder = with_whole_problem();

    let moved = folder.run("dataset --from set.zip --layout hydro -o new").ok();

    moved.shows("not kept: the solutions silent.c");
    let mut stored = folder.json("set.zip.manifest.json")["problem"].clone();
    stored["presentation"].as_object_mut().unwrap().remove("solutions").unwrap();
    assert_eq!(folder.json("new.manifest.json")["problem"], stored);
    assert!(purposes(&folder, "new").is_superset(&purposes(&folder, "set.zip")));
    // A later release may add a test for a wrong solution that it has learnt of, but no copy.
    let inputs: BTreeSet<String> =
        folder.tests_of("new").iter().map(|test| test["input"]["sha256"].to_string()).collect();
    assert_eq!(inputs.len(), folder.tests_of("new").len());
    assert_holds(&folder.text("new/problem.md"), "![The moves](file://moves.png)");
}

#[test]
fn dependencies_reach_each_judge_that_has_them_and_the_others_say_so() {
    let folder = Folder::new();
    let subtasks = "--subtask 20:rows=1 --subtask 30:cols=1,needs=1 --subtask 50:needs=1,needs=2";
    let make = |layout: &str| {
        let flags = "--max-rows 9 --max-cols 9 --max-bytes 900";
        folder.run(&format!("dataset {flags} {subtasks} --layout {layout} -o {layout}")).exits(0)
    };

    for layout in ["hydro", "dmoj", "uoj"] {
        make(layout).does_not_say("need another");
    }
    make("luogu").says("luogu cannot make one subtask need another");

    assert_holds(&folder.text("hydro/testdata/config.yaml"), "  if:\n  - 1\n  - 2\n");
    assert_holds(&folder.text("hydro/problem.md"), "only if subtasks 1 and 2 are passed too");
    assert_holds(&folder.text("dmoj/init.yml"), "  dependencies:\n  - 1\n  - 2\n");
    let uoj = folder.text("uoj/problem.conf");
    assert_holds(&uoj, "subtask_dependence_2 1\n");
    assert_holds(
        &uoj,
        "subtask_dependence_3 many\nsubtask_dependence_3_1 1\nsubtask_dependence_3_2 2\n",
    );
}

#[test]
#[cfg(unix)]
fn judge_follows_dependencies_only_where_the_layouts_judge_does() {
    let folder = Folder::new();
    let right = folder.run("solution --lang c").ok().out;
    // This fails only where a field has one row and several columns, so only in subtask 1.
    let condition = "read_field() && (rows > 1 || cols == 1); field++";
    folder.compile("program", &right.replacen("read_field(); field++", condition, 1));

    for (layout, score) in [("dmoj", "Score: 0 of 100"), ("luogu", "Score: 60 of 100")] {
        let subtasks = "--subtask 40:rows=1 --subtask 60:cols=1,needs=1";
        folder
            .run(&format!("dataset --max-bytes 20KB {subtasks} --layout {layout} -o {layout}"))
            .exits(0);

        folder.run(&format!("judge {layout} -- ./program")).exits(1).shows(score);
    }
}

#[test]
fn what_cannot_be_kept_of_another_judges_package_is_named() {
    let folder = Folder::new();
    folder.write("old/problem.yaml", "title: Old Mines\n").write("old/problem.md", "A story.");
    for (name, input) in
        [("1", "1 2\n*.\n0 0\n"), ("2", "1 1\n*\n0 0\n"), ("3", "2 1\n*\n.\n0 0\n")]
    {
        let answer = folder.pipe("solve", input).ok().out;
        folder.write(&format!("old/testdata/{name}.in"), input);
        folder.write(&format!("old/testdata/{name}.out"), answer);
    }
    folder.write(
        "old/testdata/config.yaml",
        "filename: old\nsubtasks:\n\
         - {id: 1, score: 30, type: sum, time: 2s, cases: [{input: 1.in}, {input: 2.in}]}\n\
         - {id: 2, score: 70, if: [1], cases: [{input: 3.in}]}\n",
    );

    let moved = folder.run("dataset --from old --layout hydro -o new").exits(0);

    moved
        .shows("not kept: each test's own time limit")
        .shows("not kept: the points that each test of subtask 1 earns")
        .shows("not kept: whatever else these files hold")
        .shows("problem.md");
    let problem = &folder.json("new.manifest.json")["problem"];
    assert_eq!(problem["presentation"]["name"], "Old Mines");
    assert_eq!(problem["files"], "old.in,old.out");
    assert_eq!(problem["subtasks"][1]["needs"], json!([1]));
}

#[test]
fn the_samples_of_a_kattis_package_without_a_manifest_stay_its_samples() {
    let folder = Folder::new();
    folder.write("own.in", "1 7\n*..**.*\n0 0\n");
    folder
        .run("dataset --layout kattis --sample own.in --name Old --author Us --tests 6 -o old")
        .exits(0);
    fs::remove_file(folder.path("old.manifest.json")).unwrap();

    folder.run("dataset --from old --layout hydro -o new").exits(0);

    assert_holds(&folder.text("new/problem.md"), "```text\n1 7\n*..**.*\n0 0\n```");
    assert_eq!(folder.text("new/problem.yaml"), "title: Old\n");
    assert_eq!(folder.json("new.manifest.json")["problem"]["presentation"]["author"], "Us");
}

#[test]
fn the_named_files_of_a_cms_task_without_a_manifest_are_kept() {
    let folder = Folder::new();
    folder.run("dataset --layout cms --files a.txt,- --tests 6 -o old").exits(0);
    fs::remove_file(folder.path("old.manifest.json")).unwrap();

    folder.run("dataset --from old -o new").exits(0).shows("statement/statement.pdf");

    assert_eq!(folder.json("new.manifest.json")["problem"]["files"], "a.txt,-");
}

#[test]
fn the_designed_sample_neither_comes_to_earn_points_nor_is_repeated() {
    let folder = Folder::new();
    let flags = "--max-rows 9 --max-cols 9 --max-bytes 900 --subtask 30:rows=3 --subtask 70";
    folder.run(&format!("dataset {flags} --layout kattis -o first")).exits(0);

    folder.run("dataset --from first --layout hydro -o second").exits(0);
    folder.run("dataset --from second --layout kattis -o third").exits(0);

    assert_eq!(purposes(&folder, "second"), purposes(&folder, "first"));
    assert!(folder.tree("third") == folder.tree("first"));
}

#[test]
fn a_pdf_or_nouns_that_the_flags_outdate_are_named_and_not_kept() {
    let folder = with_whole_problem();
    folder.copy_stored("problem-1", "p");
    let presentation = |name: &str| {
        folder.json(&format!("{name}.manifest.json"))["problem"]["presentation"].clone()
    };

    let translated = folder.run("dataset --from set.zip --lang zh-CN -o translated").exits(0);
    let refused = folder
        .run("dataset --problem p/problem.toml --time-limit 2 --layout cms --tests 20 -o cms");

    translated.shows("not kept: your PDF").shows("not kept: the statement's nouns");
    assert_eq!(presentation("translated").get("pdf"), None);
    assert_eq!(presentation("translated").get("words"), None);
    refused.exits(2).says("the built-in PDF cannot show").says("your PDF");
}

#[test]
fn own_tests_that_the_source_has_too_join_every_subtask_and_old_samples_stay_as_tests() {
    let folder = with_whole_problem();
    folder.copy_stored("problem-1", "p");
    folder.write("new.in", "1 3\n*.*\n");
    let flags = "--subtask 30:rows=3 --subtask 70 --add p/hand --sample new.in";

    folder.run(&format!("dataset --from set.zip {flags} -o new")).exits(0);

    let subtasks_of = |name: &str| -> Vec<serde_json::Value> {
        let named = folder.tests_of("new").into_iter().filter(|test| test["name"] == name);
        named.map(|test| test["subtasks"].clone()).collect()
    };
    assert_eq!(subtasks_of("ring"), [json!([1, 2])]);
    assert_eq!(subtasks_of("sample"), [json!([1, 2])]);
    assert_eq!(subtasks_of("former-sample"), [json!([1])]);
}
