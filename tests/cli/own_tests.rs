//! The setter's own tests and samples in a dataset.

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds};

const SUBTASKS: &str = "--max-bytes 20KB --subtask 30:rows=3 --subtask 70";
/// An input that fits both subtasks, and one that fits only the second.
const FLAT: &str = "1 7\n*..**.*\n0 0\n";
const TALL: &str = "5 1\n*\n.\n*\n*\n.\n0 0\n";

fn with_own_tests() -> Folder {
    let folder = Folder::new();
    folder.write("hand/flat.in", FLAT.replace('\n', " \r\n"));
    folder.write("hand/tall case", TALL);
    folder.write("hand/README.md", "These are no tests.").write("hand/.gitignore", "*.out");
    folder
}

fn is_own(test: &Value) -> bool {
    test["purpose"].as_str().unwrap().starts_with("The setter's own")
}

/// The checksum of each designed input, in order.
fn designed_inputs(folder: &Folder, dataset: &str) -> Vec<Value> {
    let designed = folder.tests_of(dataset).into_iter().filter(|test| !is_own(test));
    designed.map(|test| test["input"]["sha256"].clone()).collect()
}

/// The name and the subtasks of each of the setter's tests, in order.
fn own_tests(folder: &Folder, dataset: &str) -> Value {
    let own = folder.tests_of(dataset).into_iter().filter(is_own);
    own.map(|test| json!([test["name"], test["subtasks"]])).collect()
}

#[test]
fn adding_tests_changes_no_designed_test() {
    for flags in ["--max-bytes 3000", SUBTASKS] {
        for layout in ["flat", "luogu", "kattis"] {
            let folder = with_own_tests();

            folder.run(&format!("dataset -o without --layout {layout} {flags}")).exits(0);
            let added =
                folder.run(&format!("dataset -o with --layout {layout} {flags} --add hand"));

            added.exits(0).shows("flat.in").does_not_say("take the place");
            assert_eq!(designed_inputs(&folder, "with"), designed_inputs(&folder, "without"));
            folder.run("audit with --faults-only").exits(0);
        }
    }
}

#[test]
fn an_added_test_is_tidied_and_joins_each_subtask_that_it_fits() {
    let folder = with_own_tests();

    folder.run(&format!("dataset -o shared --layout dmoj {SUBTASKS} --add hand")).ok();
    folder.run(&format!("dataset -o copied --layout luogu {SUBTASKS} --add hand")).ok();

    assert_eq!(own_tests(&folder, "shared"), json!([["flat", [1, 2]], ["tall case", [2]]]));
    assert_eq!(folder.text("shared/1.in"), FLAT);
    assert_eq!(folder.text("shared/1.out"), "Field #1:\n*11**2*\n");
    assert_eq!(folder.text("shared/init.yml").matches("in: 1.in").count(), 2);
    let copies = json!([["flat", [1]], ["flat", [2]], ["tall case", [2]]]);
    assert_eq!(own_tests(&folder, "copied"), copies);
}

#[test]
fn a_designed_test_gives_way_only_to_a_limit_and_with_a_warning() {
    let folder = with_own_tests();

    let exact = folder.run(&format!("dataset -o exact --tests 14 {SUBTASKS} --add hand"));
    let capped = folder.run("dataset -o capped --layout zerojudge --max-bytes 3000 --add hand");

    exact.exits(0).says("take the place of some designed ones, since you asked for 14 tests");
    capped.exits(0).says("since zerojudge has room for only 20 tests");
    let few_points = "--max-bytes 20KB --subtask 6:rows=3 --subtask 94 --layout hustoj";
    let shared = folder.run(&format!("dataset -o points {few_points} --add hand"));
    shared.exits(0).says("since hustoj gives each test at least one point");
    assert_eq!(folder.tests_of("exact").len(), 14);
    assert_eq!(folder.tests_of("capped").len(), 20);
}

#[test]
fn samples_replace_the_designed_one_in_the_statement_and_the_package() {
    let folder = Folder::new();
    folder.write("a.in", FLAT).write("b.in", TALL);
    let flags = "--max-bytes 3000 --sample a.in --sample b.in";

    let statement = folder.run(&format!("statement {flags}")).ok().out;
    for layout in ["domjudge", "uoj", "flat"] {
        folder.run(&format!("dataset -o {layout} --layout {layout} {flags}")).exits(0);
        assert_eq!(own_tests(&folder, layout), json!([["sample", []], ["sample-2", []]]));
    }
    folder.run(&format!("dataset -o set.zjson --layout zerojudge {flags}")).exits(0);

    assert_holds(&statement, &format!("## Sample input 1\n\n```text\n{FLAT}```"));
    assert_holds(&statement, "## Sample output 2\n\n```text\nField #1:\n*\n2\n*\n*\n1\n```");
    assert_eq!(folder.list("domjudge/data/sample"), ["1.ans", "1.in", "2.ans", "2.in"]);
    assert_holds(&folder.text("uoj/problem.conf"), "n_ex_tests 2\nn_sample_tests 2\n");
    let zerojudge = folder.json("set.zjson");
    assert_eq!(zerojudge["sampleinput"], FLAT);
    assert_holds(zerojudge["hint"].as_str().unwrap(), TALL);
}

#[test]
fn an_own_test_that_breaks_the_bounds_is_refused_with_its_place() {
    for (flags, input, expected) in [
        ("--max-rows 4", "1 1\n*\n5 1\n*\n.\n*\n*\n.\n0 0\n", "own.in:3"),
        ("", "1 2\n*x\n0 0\n", "own.in:2:2"),
        ("--single-case", "1 1\n*\n1 1\n.\n0 0\n", "own.in: found 2 fields"),
        ("--max-bytes 15 --max-rows 1 --max-cols 7", FLAT, "own.in: found 16 bytes"),
        ("--subtask 100:mines=3", FLAT, "own.in: it has rows=1, cols=7, fields=1, mines=4"),
        ("", "0 0\n", "own.in: found no field"),
    ] {
        for flag in ["--add", "--sample"] {
            let folder = Folder::new();
            folder.write("own.in", input);

            folder.run(&format!("dataset -o set {flags} {flag} own.in")).exits(2).says(expected);

            assert_eq!(folder.list("."), ["own.in"]);
        }
    }
}

#[test]
fn no_file_of_an_added_folder_is_passed_over_in_silence() {
    let folder = with_own_tests();
    folder.write("hand/flat.out", "Field #1:\n*11**1*\n").write("hand/twin.in", FLAT);

    let added = folder.run("dataset -o set --max-bytes 3000 --add hand").exits(0);

    added.says("flat.out: the test gets its answer from the rule").shows("twin.in is left out");
    folder.write("hand/notes.txt", "Remember the milk.");
    folder.run("dataset -o other --add hand").exits(2).says("notes.txt");
}
