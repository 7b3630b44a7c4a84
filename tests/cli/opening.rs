//! Every command opens a set of tests in the same way, and so treats its manifest alike.
//!
//! Most tests here use a knight's problem whose input looks like `uva`. A command that misses the
//! manifest takes the input for `uva`, and so gets other answers.

use std::fs;

use crate::support::{Folder, Ran, UVA, UVA_ANSWER, program_in_shell};

/// Every command that takes a set. `SET` stands for its path.
const COMMANDS: [&str; 9] = [
    "solve SET --out-dir out",
    "validate SET",
    "stats SET",
    "tidy SET",
    "check SET",
    "audit SET --faults-only",
    "judge SET ./knight.sh --csv grades.csv",
    "bench SET --runs 1",
    "dataset --from SET -o new --max-bytes 3000",
];

/// A format that is read and printed like `uva`, but has a knight's neighbours.
const KNIGHT: &str = "neighbours = 'knight'\n[input]\nfields = 'zeros'\n\
                      [output]\nlabel = 'Field #{k}:'\nblank = 'between'\n";

/// Makes the corpus `c`.
const MAKE: &str = "gen --recipe recipe.toml -o c -q";
pub(crate) const MANIFEST: &str = "c/fieldsweep.manifest.json";

/// What `dataset --from` prints about an answer that it found to be wrong.
pub(crate) const CORRECTED: &str = "corrected";

/// A folder with `knight.toml`, its solution `knight.sh`, and `usual.sh`, which solves `uva`.
pub(crate) fn with_programs() -> Folder {
    let folder = Folder::new();
    folder.write("knight.toml", KNIGHT);

    let solver_for =
        |format: &str| format!("#!/bin/sh\nexec {} solve -f '{format}'\n", program_in_shell());
    folder.write("knight.sh", solver_for(folder.path("knight.toml").to_str().unwrap()));
    folder.write("usual.sh", solver_for("uva"));
    folder.shell("chmod +x knight.sh usual.sh").ok();
    folder
}

/// As [`with_programs`], with a corpus `c`. Each of `sets` has the keys of one set in its recipe.
pub(crate) fn with_recipe(sets: &[&str]) -> Folder {
    let mut recipe = "version = 1\n".to_owned();
    for keys in sets {
        recipe += &format!("[[set]]\nfields = 3\n{keys}\n");
    }

    let folder = with_programs();
    folder.write("recipe.toml", recipe);
    folder.run(MAKE).ok();
    folder
}

/// A corpus `c` of two knight's tests, `k/1` and `k/2`. They are wider than `uva` allows.
fn with_knights() -> Folder {
    with_recipe(&["name = 'k'\nfiles = 2\nformat = 'knight.toml'\nrows = 5\ncols = 120"])
}

/// Writes a `uva` test as `{stem}.in` and `{stem}.out`.
pub(crate) fn write_uva_test(folder: &Folder, stem: &str) {
    folder.write(&format!("{stem}.in"), UVA);
    folder.write(&format!("{stem}.out"), UVA_ANSWER);
}

/// Runs `command` with `set` in place of `SET`, after removing what earlier commands wrote.
pub(crate) fn run_on(folder: &Folder, command: &str, set: &str) -> Ran {
    folder.shell("rm -rf out new new.manifest.json grades.csv").ok();
    // The test harness shows this if the test fails.
    println!("{command}, on {set}");
    folder.run(&command.replace("SET", set))
}

/// Every command must take `set` for the knight's problem. `answer` belongs to one of its tests.
fn assert_is_taken_for_knights(folder: &Folder, set: &str, answer: &[u8]) {
    for command in COMMANDS {
        let ran = run_on(folder, command, set).exits(0);
        assert!(!ran.out.contains(CORRECTED), "{}", ran.out);
        if command.starts_with("solve") {
            assert!(folder.tree("out").values().any(|written| written == answer));
        }
    }
}

/// A place where the corpus of [`with_knights`] and its manifest may be.
struct Arrangement {
    /// The shell commands that move them there.
    script: &'static str,
    /// The arguments that then name the set.
    set: &'static str,
}

const ARRANGEMENTS: [Arrangement; 14] = [
    // The manifest is in the set, or above it.
    Arrangement { script: "true", set: "c" },
    Arrangement { script: "true", set: "c/k" },
    // The set is made of links into the corpus.
    Arrangement { script: "mkdir links; ln -s ../c/k/1.in ../c/k/1.ans links", set: "links" },
    Arrangement { script: "mkdir links; ln -s ../c/k links/k", set: "links" },
    Arrangement {
        script: "mkdir p; ln -s ../c/k/1.in ../c/k/1.ans p; echo 'time: 9s' >p/config.yaml",
        set: "p",
    },
    // The manifest is beside the corpus.
    Arrangement { script: "mv c/fieldsweep.manifest.json c.manifest.json", set: "c" },
    Arrangement { script: "mv c/fieldsweep.manifest.json c.manifest.json", set: "c/k/" },
    // The corpus is within the set.
    Arrangement { script: "mkdir all; mv c all", set: "all" },
    Arrangement {
        script: "mkdir all; mv c/fieldsweep.manifest.json all/c.manifest.json; mv c all",
        set: "all",
    },
    // The corpus is in an archive.
    Arrangement { script: "tar czf c.tgz c; rm -r c", set: "c.tgz" },
    Arrangement {
        script: "mv c/fieldsweep.manifest.json c.tar.manifest.json; tar cf c.tar c",
        set: "c.tar",
    },
    Arrangement {
        script: "mv c/fieldsweep.manifest.json c.tar.manifest.json; tar cf c.tar c; \
                 ln -s c.tar l.tar",
        set: "l.tar",
    },
    // A flag names the manifest.
    Arrangement { script: "mv c/fieldsweep.manifest.json m.json", set: "c --manifest m.json" },
    Arrangement { script: "mv c/fieldsweep.manifest.json m.json", set: "c/k --manifest m.json" },
];

#[test]
#[ignore = "slow"]
fn every_command_finds_the_manifest_wherever_it_lies() {
    for Arrangement { script, set } in ARRANGEMENTS {
        let folder = with_knights();
        let answer = folder.read("c/k/1.ans");
        folder.shell(script).ok();

        assert_is_taken_for_knights(&folder, set, &answer);
    }
}

#[test]
fn one_file_of_a_set_has_the_format_and_bounds_of_that_set() {
    let folder = with_knights();
    let answer = folder.text("c/k/1.ans");

    folder.run("solve c/k/1.in").ok().prints(&answer);
    folder.shell("cd c/k; fieldsweep solve 1.in").ok().prints(&answer);
    folder.shell("ln -s c/k/1.in link; fieldsweep solve link").ok().prints(&answer);
    folder.run("validate c/k/1.in").ok();
    folder.run("check c/k/1.in c/k/1.ans").ok();
    folder.run("judge c/k/1.in ./knight.sh").ok();
    folder.run("stress ./knight.sh --from c/k/1.in").ok();

    // So does a file that the manifest does not list, and one that has been compressed since.
    folder.shell("cp c/k/1.in c/k/added.in; gzip c/k/1.in").ok();
    folder.run("solve c/k/added.in").ok().prints(&answer);
    folder.run("solve c/k/1.in.gz").ok().prints(&answer);
    folder.run("stats c -q").ok();
}

#[test]
fn a_link_among_other_tests_has_the_format_of_the_test_that_it_leads_to() {
    let folder = with_knights();
    let answer = folder.text("c/k/1.ans");
    fs::create_dir(folder.path("all")).unwrap();
    folder.run("dataset -o all/d --tests 3 --max-bytes 2000 -q").ok();
    folder.shell("ln -s ../c/k/1.in all/beside.in; ln -s ../../c/k/1.in all/d/within.in").ok();

    folder.run("solve all --out-dir out -q").ok();

    assert_eq!(folder.text("out/beside.ans"), answer);
    assert_eq!(folder.text("out/d/within.ans"), answer);
    folder.run("solve all/d/within.in").ok().prints(&answer);
}

#[test]
#[ignore = "slow"]
fn a_damaged_manifest_stops_every_command_unless_the_format_is_given() {
    let folder = with_recipe(&["name = 'k'\nformat = 'knight.toml'"]);
    let sound = folder.text(MANIFEST);
    let truncated = &sound[..sound.len() / 2];
    let misspelt = sound.replace("neighbours", "neighbors");

    for damaged in [truncated, "", &misspelt] {
        folder.write(MANIFEST, damaged);
        for command in COMMANDS {
            run_on(&folder, command, "c").exits(2).says("fieldsweep.manifest.json").prints("");
            run_on(&folder, command, "c --format knight.toml").exits(0).says("it is ignored");
        }
        folder.run("solve c/k/1.in").exits(2).says("--format");
        folder.run("split c/k/1.in --parts 1 -o part{}").exits(2).says("--format");
    }
}

/// Every command must refuse `set`, name its `missing` input, and write nothing. All but `audit`
/// must suggest the `remedy`.
fn assert_is_incomplete(folder: &Folder, set: &str, missing: &str, remedy: &str) {
    for command in COMMANDS {
        let ran = run_on(folder, command, set).exits(1);
        if command.starts_with("audit") {
            ran.shows(missing);
        } else {
            ran.says(missing).says(remedy).prints("");
        }
        assert!(!folder.path("grades.csv").exists());
        assert!(!folder.path("new").exists());
    }
}

#[test]
fn an_input_that_is_missing_from_a_corpus_stops_every_command() {
    let folder = with_knights();
    fs::remove_file(folder.path("c/k/2.in")).unwrap();

    assert_is_incomplete(&folder, "c", "k/2.in", "gen --recipe");
    assert_is_incomplete(&folder, "c/k --format knight.toml", "2.in", "gen --recipe");
    folder.run("solve c/k/1.in").ok().prints(&folder.text("c/k/1.ans"));
}

#[test]
fn an_input_that_is_missing_from_a_dataset_stops_every_command() {
    let folder = with_programs();
    folder.run("dataset -o d --tests 3 --max-bytes 2000 -q").ok();
    fs::remove_file(folder.path("d/2.in")).unwrap();

    assert_is_incomplete(&folder, "d", "2.in", "restore");
}

#[test]
fn a_recipe_that_stopped_early_stops_every_command() {
    let folder = with_knights();
    folder.write("recipe.toml", folder.text("recipe.toml") + "[[set]]\nname = 'big'\nsize = '3MB'");
    // The limit on the size of a file is about 1 MB, so the new test breaks it.
    let stopped = folder.shell(&format!("trap '' XFSZ; ulimit -f 1000; fieldsweep {MAKE}"));
    stopped.exits(2).says("big/1.in: cannot write");

    assert_is_incomplete(&folder, "c", "big/1.in", "gen --recipe");
    folder.run("stats c/big").exits(1).says("its recipe was stopped");
}

#[test]
fn each_test_of_a_recipe_is_in_its_own_format() {
    let folder = with_recipe(&["name = 'a'", "name = 'x/a'\nformat = 'noip'"]);
    folder.write("any.sh", format!("exec {} solve", program_in_shell()));

    folder.run("judge c -- sh any.sh").ok().shows("2 of 2 tests accepted");
    folder.run("dataset --from c -o new").exits(2).says("several formats").says("name a folder");
    folder.run("dataset --from c/x -o new").exits(0).shows("for noip");
}

#[test]
fn a_named_manifest_of_several_formats_gives_each_test_its_own() {
    let folder = with_recipe(&["name = 'a'", "name = 'x/a'\nformat = 'knight.toml'"]);
    fs::rename(folder.path(MANIFEST), folder.path("m.json")).unwrap();

    for test in ["c/a/1", "c/x/a/1"] {
        let answer = folder.text(&format!("{test}.ans"));
        for flags in ["--manifest m.json", "-f m.json", "-f m.json --manifest ./m.json"] {
            folder.run(&format!("solve {test}.in {flags}")).ok().prints(&answer);
        }
    }
    folder.pipe("solve --manifest m.json", UVA).exits(2).says("several formats");
    folder.run("tidy c --manifest m.json -o all").exits(2).says("other neighbours").says("--to");
    folder.run("tidy c --manifest m.json -o all --to uva").ok();
}

#[test]
fn a_test_that_has_left_the_recipe_keeps_its_format() {
    let folder = with_recipe(&["name = 'a'", "name = 'k'\nformat = 'knight.toml'"]);
    folder.write("recipe.toml", "version = 1\n[[set]]\nname = 'a'");

    // The second run starts from the manifest that the first one wrote.
    for _ in 0..2 {
        folder.run(MAKE).ok();
        folder.run("check c").exits(0).says("2 accepted");
    }
}

#[test]
fn check_compares_as_the_manifest_or_the_config_says() {
    let folder = Folder::new();
    // Luogu forgives the trailing spaces in these outputs.
    folder.run("dataset -o d --layout luogu --tests 2 --max-bytes 2000 -q").ok();
    for name in ["1.out", "2.out"] {
        let with_spaces = folder.text(&format!("d/{name}")).replace('\n', " \n");
        folder.write(&format!("out/{name}"), with_spaces);
    }

    folder.run("check d out").exits(0).says("2 accepted");
    folder.run("check d/1.in out/1.out").ok();
    folder.run("check d out --compare exact").exits(1).shows("presentation error");

    fs::remove_file(folder.path("d.manifest.json")).unwrap();
    folder.run("check d out").exits(0).says("2 accepted");

    // Neither a config among the outputs nor that of some other program has a say.
    fs::rename(folder.path("d/config.yml"), folder.path("out/config.yml")).unwrap();
    folder.run("check d out").exits(1).shows("presentation error");
    folder.write("d/config.yml", "theme: dark\n");
    folder.run("check d out").exits(1).shows("presentation error");
}

#[test]
fn validate_holds_a_corpus_to_the_bounds_of_its_manifest() {
    let folder = with_recipe(&["name = 'wide'\nrows = 2\ncols = 5000"]);

    folder.run("validate c").exits(0).says("1 valid");
    folder.run("validate c --max-cols 100").exits(1).says("expected 1 to 100");
}

#[test]
fn validate_holds_a_dataset_to_the_bounds_of_its_manifest() {
    let folder = Folder::new();
    folder.run("dataset -o d --tests 2 --max-rows 3 --max-cols 3 --max-fields 2 -q").ok();
    let four_rows = "4 1\n.\n.\n.\n.\n0 0\n";
    let three_fields = "1 1\n.\n1 1\n.\n1 1\n.\n0 0\n";
    folder.write("d/1.in", four_rows).write("d/2.in", three_fields);

    let validated = folder.run("validate d").exits(1);

    validated.says("expected 1 to 3").says("found 3 fields, expected at most 2");
}

#[test]
fn the_other_tests_of_a_set_settle_a_format_that_one_does_not_show() {
    let folder = Folder::new();
    // Without a detector, which is `5`, these inputs could be in other formats too.
    folder.write("d/1.in", "1 2\n0 1\n").write("d/1.ans", "0 1\n");
    folder.write("d/2.in", "1 2\n1 1\n").write("d/2.ans", "0 2\n");
    for command in COMMANDS {
        let command = command.replace("./knight.sh", "true");
        run_on(&folder, &command, "d").exits(2).says("--format detector");
    }

    folder.write("d/3.in", "1 2\n5 1\n").write("d/3.ans", "1 0\n");
    // `judge` is left out, since there is no right program for this format here.
    for command in COMMANDS.iter().filter(|command| !command.starts_with("judge")) {
        run_on(&folder, command, "d").exits(0);
    }
}

#[test]
fn a_test_without_a_terminator_has_the_format_of_the_others() {
    let folder = Folder::new();
    folder.write("u/1.in", UVA).write("u/2.in", "1 1\n*\n");

    folder.run("solve u --out-ext ans").exits(0);

    assert_eq!(folder.text("u/2.ans"), "Field #1:\n*\n");
}

#[test]
fn a_dataset_of_the_first_release_opens_whole() {
    let folder = Folder::new();
    folder.copy_stored("dataset-1", ".");

    let audit = folder.run("audit set.zip --strict --json").ok().json();

    assert_eq!(audit["compare"], "luogu");
    assert_eq!(audit["single_case"], true);
    assert_eq!(audit["max_rows"], 4);
    assert_eq!(audit["subtasks"].as_array().unwrap().len(), 2);
    folder.run("validate set.zip").exits(0).says("10 valid");
}

#[test]
fn a_copy_of_a_folder_within_a_corpus_is_not_left_to_detection() {
    let folder = with_knights();
    folder.shell("cp -r c/k c/copy").ok();

    for command in COMMANDS {
        run_on(&folder, command, "c").exits(2).says("does not list it").says("--format");
    }
    folder.run("check c --format knight.toml").exits(0).says("4 accepted");
}

#[test]
fn a_manifest_gives_its_format_to_other_tests_only_if_it_is_named() {
    let folder = with_programs();
    folder.run("dataset -f knight.toml -o d --tests 3 --max-bytes 2000 -q").ok();
    let inputs = ["d/1.in", "d/2.in", "d/3.in"];

    // Other line ends do not make these other tests.
    for input in inputs {
        folder.write(input, folder.text(input).replace('\n', "\r\n"));
    }
    folder.run("check d -q").ok();

    for input in inputs {
        folder.write(input, UVA);
    }
    folder.run("solve d --out-dir out").exits(2).says("d.manifest.json").says("--format");

    folder.write("mine/1.in", UVA).write("mine/2.in", UVA);
    folder.run("judge mine ./knight.sh -f d.manifest.json").exits(0).shows("2 of 2");
}

#[test]
fn another_programs_manifest_further_up_is_passed_over() {
    let folder = Folder::new();
    folder.write("app.manifest.json", r#"{"name": "app"}"#);
    folder.write("app/tests/1.in", UVA);

    folder.run("solve app/tests/1.in").ok().prints(UVA_ANSWER);
}
