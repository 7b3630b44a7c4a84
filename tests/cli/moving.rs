//! `dataset --from`, as it moves a whole problem from one judge to another.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{Folder, assert_holds};

/// A folder with the stored dataset `set.zip`, which has all that a problem file can give. It stands
/// for those that users hold, and must never be edited or made again.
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
    folder
        .run("dataset --from set.zip --files -,- --time-limit 1 --layout hydro -o first")
        .exits(0);

    for layout in ["flat", "luogu", "dmoj", "kattis", "domjudge", "cms", "uoj", "hustoj"] {
        folder.run(&format!("dataset --from first --layout {layout} -o {layout}")).exits(0);
        let back = format!("back-from-{layout}");
        folder.run(&format!("dataset --from {layout} --layout hydro -o {back}")).exits(0);

        let statement_in = |dataset: &str| folder.text(&format!("{dataset}/problem.md"));
        let problem_of =
            |name: &str| folder.json(&format!("{name}.manifest.json"))["problem"].clone();
        assert_eq!(statement_in(&back), statement_in("first"), "{layout}");
        assert_eq!(problem_of(&back), problem_of("first"), "{layout}");
        assert!(purposes(&folder, &back).is_superset(&purposes(&folder, "first")), "{layout}");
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
        .shows("not kept: the statement in problem.md");
    let problem = &folder.json("new.manifest.json")["problem"];
    assert_eq!(problem["presentation"]["name"], "Old Mines");
    assert_eq!(problem["files"], "old.in,old.out");
    assert_eq!(problem["subtasks"][1]["needs"], json!([1]));
}

#[test]
fn the_samples_of_a_kattis_package_without_a_manifest_stay_its_samples() {
    let folder = Folder::new();
    folder.write("own.in", "1 7\n*..**.*\n0 0\n");
    folder.run("dataset --layout kattis --sample own.in --name Old --tests 6 -o old").exits(0);
    fs::remove_file(folder.path("old.manifest.json")).unwrap();

    folder.run("dataset --from old --layout hydro -o new").exits(0);

    assert_holds(&folder.text("new/problem.md"), "```text\n1 7\n*..**.*\n0 0\n```");
    assert_eq!(folder.text("new/problem.yaml"), "title: Old\n");
}
