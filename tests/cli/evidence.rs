//! A set's own answers can show that its detected format is the wrong one.

use std::fs;

use crate::opening::{CORRECTED, MANIFEST, run_on, with_programs, with_recipe, write_uva_test};
use crate::support::Folder;

/// The advice for a set whose answers contradict the format that it seems to have.
const NAME_THE_PROBLEM: &str = "`--format` or `--manifest`";

#[test]
fn a_set_that_has_lost_its_manifest_is_not_taken_for_the_usual_problem() {
    let folder = with_programs();
    folder.run("dataset -f knight.toml -o k.zip --max-rows 9 --max-cols 9 --tests 12 -q").ok();
    folder.run("solve k.zip --out-dir right -q").ok();
    fs::rename(folder.path("k.zip"), folder.path("week3.zip")).unwrap();

    for command in [
        "judge SET ./usual.sh --csv grades.csv",
        "dataset --from SET -o new",
        "bench SET",
        "check SET right",
        "solve SET --out-dir out",
    ] {
        run_on(&folder, command, "week3.zip").exits(2).says(NAME_THE_PROBLEM).prints("");
    }
    folder.run("audit week3.zip").exits(1).shows("wrong answer").shows("may be another");
    folder.run("check week3.zip").exits(1).says("may be another problem");

    for remedy in ["--format knight.toml", "--manifest k.zip.manifest.json"] {
        let set = format!("week3.zip {remedy}");
        folder.run(&format!("judge {set} ./knight.sh")).ok().shows("12 of 12");
        let rebuilt = run_on(&folder, "dataset --from SET -o new", &set).exits(0);
        assert!(!rebuilt.out.contains(CORRECTED), "{}", rebuilt.out);
    }

    // Told that the set is `uva`, the command does correct its answers, and says so.
    let misread = run_on(&folder, "dataset --from SET -o new", "week3.zip --format uva");
    misread.exits(0).shows(CORRECTED);

    // The manifest of another set, which once had this name, does not describe this one.
    folder.run("dataset -o usual.zip --max-rows 8 --max-cols 7 --tests 12 -q").ok();
    fs::rename(folder.path("week3.zip"), folder.path("usual.zip")).unwrap();
    folder.run("judge usual.zip ./usual.sh").exits(2).says(NAME_THE_PROBLEM);
}

#[test]
fn a_set_without_a_manifest_or_the_labels_of_uva_is_not_solved_as_uva() {
    let other_label = "neighbours = 'knight'\n[output]\nlabel = 'Case #{k}:'";
    let label_without_number = "neighbours = 'knight'\n[output]\nlabel = 'Result:'";
    for rule in ["neighbours = 'knight'", "neighbours = 8", other_label, label_without_number] {
        let folder = Folder::new();
        folder.write("own.toml", rule);
        folder.run("dataset -f own.toml -o set --max-rows 9 --max-cols 9 --tests 12 -q").ok();
        fs::remove_file(folder.path("set.manifest.json")).unwrap();

        folder.run("solve set --out-dir out").exits(2).says(NAME_THE_PROBLEM);
        assert!(!folder.path("out").exists());

        folder.run("solve set --out-dir out -f own.toml -q").ok();
        assert_eq!(folder.text("out/12.ans"), folder.text("set/12.out"));
    }
}

#[test]
fn unfinished_answers_do_not_keep_a_set_from_being_solved() {
    // Each starts with a line as long as the row, which must not be taken for wrong hints.
    for (row, unfinished) in [("*********", "Field #1:\n"), ("****", "TODO\n")] {
        let folder = Folder::new();
        for number in 1..=3 {
            folder.write(&format!("set/{number}.in"), format!("1 {}\n{row}\n0 0\n", row.len()));
            folder.write(&format!("set/{number}.out"), unfinished);
        }

        folder.run("solve set --out-dir out -q").ok();

        assert_eq!(folder.text("out/3.ans"), format!("Field #1:\n{row}\n"));
    }
}

#[test]
fn a_few_wrong_answers_do_not_put_the_format_in_doubt() {
    let folder = with_programs();
    for number in 1..=4 {
        write_uva_test(&folder, &format!("d/{number}"));
    }
    folder.write("d/2.out", "wrong\n").write("d/3.out", "").write("d/4.out", "");

    folder.run("judge d ./usual.sh").ok().shows("4 of 4");
}

#[test]
fn the_answers_of_one_folder_are_not_outvoted_by_the_rest() {
    let folder =
        with_recipe(&["name = 'a'\nfiles = 5", "name = 'k'\nfiles = 2\nformat = 'knight.toml'"]);
    fs::remove_file(folder.path(MANIFEST)).unwrap();

    folder.run("judge c ./usual.sh").exits(2).says(NAME_THE_PROBLEM);
    folder.run("judge c/a ./usual.sh").ok().shows("5 of 5");
}

#[test]
fn a_small_folder_has_its_vote_in_a_large_set() {
    let folder = with_recipe(&[
        "name = 'a'\nfiles = 400\nrows = 3\ncols = 3",
        "name = 'k'\nfiles = 2\nformat = 'knight.toml'",
    ]);
    fs::remove_file(folder.path(MANIFEST)).unwrap();

    folder.run("solve c --out-dir out").exits(2).says(NAME_THE_PROBLEM);
}
