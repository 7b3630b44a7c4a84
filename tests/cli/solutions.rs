//! The solutions of a problem file: their scores, and their places in a package.

use crate::support::{Folder, assert_holds};

/// A problem with a right solution, and one that gives up on a field of more than three rows.
fn with_solutions(stated_score: &str) -> Folder {
    let folder = Folder::new();
    let right = folder.run("solution --lang c").ok().out;
    let partial = right.replacen("read_field(); field++", "read_field() && rows < 4; field++", 1);
    assert_ne!(partial, right);
    folder.write("sol.c", right).write("short.c", partial);
    folder.write(
        "p.toml",
        format!(
            "version = 1\nname = 'P'\nmax_bytes = 2000\nmax_rows = 9\nmax_cols = 9\n\
             [[subtask]]\npoints = 30\nrows = 3\n[[subtask]]\npoints = 70\n\
             [[solution]]\npath = 'sol.c'\n[[solution]]\npath = 'short.c'\nscore = {stated_score}"
        ),
    );
    folder
}

#[test]
fn solutions_with_their_stated_scores_go_into_each_layout_that_holds_them() {
    let folder = with_solutions("30");

    for layout in ["kattis", "hydro", "hustoj"] {
        let made = folder.run(&format!("dataset --problem p.toml --layout {layout} -o {layout}"));
        made.ok().shows("sol.c scores 100, as stated.\nshort.c scores 30, as stated.");
    }

    let short = folder.text("short.c");
    assert_eq!(folder.list("kattis/p/submissions/accepted"), ["sol-2.c", "sol.c"]);
    assert_eq!(folder.text("kattis/p/submissions/partially_accepted/short.c"), short);
    assert_eq!(folder.text("hydro/std/short.c"), short);
    assert_holds(&folder.text("hustoj/problem.xml"), "&amp;&amp; rows &lt; 4;");
    assert!(!folder.text("hydro.manifest.json").contains("read_field"));
}

#[test]
fn another_score_is_exit_1_and_leaves_the_earlier_dataset() {
    let folder = with_solutions("100");
    folder.run("dataset --tests 4 --max-bytes 900 -o set").exits(0);
    let before = folder.tree(".");

    let refused = folder.run("dataset --problem p.toml -o set --force").exits(1);

    refused.says("p.toml:14: short.c scores 30, expected 100").says("Subtask 2: 0 of 70");
    assert!(folder.tree(".") == before);
}

#[test]
fn a_score_above_the_stated_one_is_refused_too() {
    let refused = with_solutions("'0..20'").run("dataset --problem p.toml -o set");

    refused.exits(1).says("short.c scores 30, expected 0 to 20");
}

#[test]
fn a_solution_that_does_not_compile_does_not_pass_for_one_that_scores_0() {
    let folder = with_solutions("0");
    folder.write("short.c", "int main( {");

    folder.run("dataset --problem p.toml -o set").exits(1).says("short.c does not compile");
}

#[test]
fn a_solution_without_points_goes_into_the_folder_of_its_verdict() {
    let folder = Folder::new();
    folder
        .write("silent.c", "int main(void) { return 0; }")
        .write("fails.c", "int main(void) { return 3; }");
    let solutions =
        "[[solution]]\npath = 'silent.c'\nscore = 0\n[[solution]]\npath = 'fails.c'\nscore = 0";
    folder.write(
        "p.toml",
        format!("version = 1\nname = 'P'\nlayout = 'kattis'\ntests = 4\n{solutions}"),
    );

    folder.run("dataset --problem p.toml -o set").exits(0).does_not_say("left out");

    assert!(folder.path("set/p/submissions/wrong_answer/silent.c").exists());
    assert_eq!(folder.list("set/p/submissions/run_time_error"), ["fails.c"]);
    folder.run("audit set --faults-only").exits(0);
}

#[test]
fn solutions_are_held_to_the_named_files() {
    let folder = with_solutions("0");
    let reopen = r#"int main(void) { freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);"#;
    folder.write("sol.c", folder.text("sol.c").replacen("int main(void) {", reopen, 1));

    let made = folder.run("dataset --problem p.toml --files a -o set");

    made.ok().shows("sol.c scores 100, as stated.\nshort.c scores 0, as stated.");
}

#[test]
fn the_library_packs_solutions_without_running_them() {
    let folder = with_solutions("99");

    let builder = fieldsweep::DatasetBuilder::from_problem(folder.path("p.toml")).unwrap();
    let dataset = builder.layout(fieldsweep::Layout::Hydro).build().unwrap();

    assert!(dataset.files().any(|(path, _)| path == "std/short.c"));
}
