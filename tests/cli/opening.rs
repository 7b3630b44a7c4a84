//! Every command opens a set of tests in the same way, and so treats its manifest alike.

use std::fs;

use crate::support::{Folder, Ran, UVA, UVA_ANSWER, program_in_shell, project, tree};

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

const KNIGHT: &str = "neighbours = 'knight'\n[input]\nfields = 'zeros'\n\
                      [output]\nlabel = 'Field #{k}:'\nblank = 'between'\n";
const MAKE: &str = "gen --recipe recipe.toml -o c -q";

/// A folder with a format that reads like `uva` and has a knight's neighbours, and a right program for
/// each of the two.
fn with_programs() -> Folder {
    let folder = Folder::new();
    folder.write("knight.toml", KNIGHT);
    let format = folder.path("knight.toml");
    for (name, format) in [("knight.sh", format.to_str().unwrap()), ("usual.sh", "uva")] {
        folder.write(name, format!("#!/bin/sh\nexec {} solve -f '{format}'\n", program_in_shell()));
    }
    folder.shell("chmod +x knight.sh usual.sh").ok();
    folder
}

fn with_recipe(sets: &[&str]) -> Folder {
    let folder = with_programs();
    let sets: String = sets.iter().map(|set| format!("[[set]]\nfields = 3\n{set}\n")).collect();
    folder.write("recipe.toml", format!("version = 1\n{sets}")).run(MAKE).ok();
    folder
}

/// The corpus `c`, whose tests are `k/1` and `k/2`.
fn with_knights() -> Folder {
    with_recipe(&["name = 'k'\nfiles = 2\nformat = 'knight.toml'\nrows = 5\ncols = 120"])
}

fn run_on(folder: &Folder, command: &str, set: &str) -> Ran {
    folder.shell("rm -rf out new new.manifest.json grades.csv").ok();
    println!("{command}, on {set}");
    folder.run(&command.replace("SET", set))
}

/// Every command must take the tests of `set` for the knight's problem. `right.ans` is the answer to one.
fn assert_is_of_knights(folder: &Folder, set: &str) {
    for command in COMMANDS {
        let ran = run_on(folder, command, set).exits(0);
        assert!(!ran.out.contains("corrected"), "{}", ran.out);
        if command.starts_with("solve") {
            assert!(folder.tree("out").values().any(|answer| *answer == folder.read("right.ans")));
        }
    }
}

#[test]
fn every_command_finds_the_manifest_wherever_it_lies() {
    for (arrange, set) in [
        ("true", "c"),
        ("true", "c/k"),
        ("mkdir links; ln -s ../c/k/1.in ../c/k/1.ans links", "links"),
        ("mkdir links; ln -s ../c/k links/k", "links"),
        ("mkdir p; ln -s ../c/k/1.in ../c/k/1.ans p; echo 'time: 9s' >p/config.yaml", "p"),
        ("mv c/fieldsweep.manifest.json c.manifest.json", "c"),
        ("mv c/fieldsweep.manifest.json c.manifest.json", "c/k/"),
        ("mkdir all; mv c all", "all"),
        ("mkdir all; mv c/fieldsweep.manifest.json all/c.manifest.json; mv c all", "all"),
        ("tar czf c.tgz c; rm -r c", "c.tgz"),
        ("mv c/fieldsweep.manifest.json c.tar.manifest.json; tar cf c.tar c", "c.tar"),
        (
            "mv c/fieldsweep.manifest.json c.tar.manifest.json; tar cf c.tar c; ln -s c.tar l.tar",
            "l.tar",
        ),
        ("mv c/fieldsweep.manifest.json m.json", "c --manifest m.json"),
        ("mv c/fieldsweep.manifest.json m.json", "c/k --manifest m.json"),
    ] {
        let folder = with_knights();
        folder.shell(&format!("cp c/k/1.ans right.ans; {arrange}")).ok();
        assert_is_of_knights(&folder, set);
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
    folder.shell("cp c/k/1.in c/k/added.in; gzip c/k/1.in").ok();
    folder.run("solve c/k/added.in").ok().prints(&answer);
    folder.run("solve c/k/1.in.gz").ok().prints(&answer);
    folder.run("stats c -q").ok();
}

#[test]
fn a_link_among_other_tests_has_the_format_of_the_test_that_it_leads_to() {
    let folder = with_knights();
    let answer = folder.text("c/k/1.ans");
    folder.shell("mkdir all").ok();
    folder.run("dataset -o all/d --tests 3 --max-bytes 2000 -q").ok();
    folder.shell("ln -s ../c/k/1.in all/beside.in; ln -s ../../c/k/1.in all/d/within.in").ok();
    folder.run("solve all --out-dir out -q").ok();
    assert_eq!(folder.text("out/beside.ans"), answer);
    assert_eq!(folder.text("out/d/within.ans"), answer);
    folder.run("solve all/d/within.in").ok().prints(&answer);
}

#[test]
fn a_damaged_manifest_stops_every_command_unless_the_format_is_given() {
    let folder = with_recipe(&["name = 'k'\nformat = 'knight.toml'"]);
    let sound = folder.text("c/fieldsweep.manifest.json");
    for damaged in [&sound[..sound.len() / 2], "", &sound.replace("neighbours", "neighbors")] {
        folder.write("c/fieldsweep.manifest.json", damaged);
        for command in COMMANDS {
            run_on(&folder, command, "c").exits(2).says("fieldsweep.manifest.json").prints("");
            run_on(&folder, command, "c --format knight.toml").exits(0).says("it is ignored");
        }
        folder.run("solve c/k/1.in").exits(2).says("--format");
        folder.run("split c/k/1.in --parts 1 -o part{}").exits(2).says("--format");
    }
}

fn assert_is_incomplete(folder: &Folder, set: &str, missing: &str, remedy: &str) {
    for command in COMMANDS {
        let ran = run_on(folder, command, set).exits(1);
        if command.starts_with("audit") {
            ran.shows(missing);
        } else {
            ran.says(missing).says(remedy).prints("");
        }
        assert!(!folder.path("grades.csv").exists() && !folder.path("new").exists());
    }
}

#[test]
fn a_missing_input_stops_every_command() {
    let folder = with_knights();
    fs::remove_file(folder.path("c/k/2.in")).unwrap();
    assert_is_incomplete(&folder, "c", "k/2.in", "gen --recipe");
    assert_is_incomplete(&folder, "c/k --format knight.toml", "2.in", "gen --recipe");
    folder.run("solve c/k/1.in").ok();

    folder.run("dataset -o d --tests 3 --max-bytes 2000 -q").ok();
    fs::remove_file(folder.path("d/2.in")).unwrap();
    assert_is_incomplete(&folder, "d", "2.in", "restore");
}

#[test]
fn a_recipe_that_stopped_early_stops_every_command() {
    let folder = with_knights();
    folder.write("recipe.toml", folder.text("recipe.toml") + "[[set]]\nname = 'big'\nsize = '3MB'");
    folder.shell(&format!("trap '' XFSZ; ulimit -f 1000; fieldsweep {MAKE}")).exits(2);
    assert_is_incomplete(&folder, "c", "big/1.in", "gen --recipe");
    folder.run("stats c/big").exits(1).says("its recipe was stopped");
}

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
        run_on(&folder, command, "week3.zip")
            .exits(2)
            .says("`--format` or `--manifest`")
            .prints("");
    }
    folder.run("audit week3.zip").exits(1).shows("wrong answer").shows("may be another");
    folder.run("check week3.zip").exits(1).says("may be another problem");
    for remedy in ["--format knight.toml", "--manifest k.zip.manifest.json"] {
        folder.run(&format!("judge week3.zip ./knight.sh {remedy}")).ok().shows("12 of 12");
        let kept = run_on(&folder, "dataset --from SET -o new", &format!("week3.zip {remedy}"));
        assert!(!kept.exits(0).out.contains("corrected"));
    }

    // The manifest of another set, which once had this name, does not describe this one.
    folder.run("dataset -o usual.zip --max-rows 8 --max-cols 7 --tests 12 -q").ok();
    fs::rename(folder.path("week3.zip"), folder.path("usual.zip")).unwrap();
    folder.run("judge usual.zip ./usual.sh").exits(2).says("`--format` or `--manifest`");
}

#[test]
fn a_few_wrong_answers_do_not_put_the_format_in_doubt() {
    let folder = with_programs();
    for (number, answer) in [(1, UVA_ANSWER), (2, "wrong\n"), (3, ""), (4, "")] {
        folder.write(&format!("d/{number}.in"), UVA).write(&format!("d/{number}.out"), answer);
    }
    folder.run("judge d ./usual.sh").ok().shows("4 of 4");
}

#[test]
fn each_test_of_a_recipe_is_in_its_own_format() {
    let folder = with_recipe(&["name = 'a'", "name = 'x/a'\nformat = 'noip'"]);
    folder.write("any.sh", format!("exec {} solve", program_in_shell()));
    folder.run("judge c -- sh any.sh").ok().shows("2 of 2 tests accepted");
    folder.run("dataset --from c -o new").exits(2).says("several formats");

    let folder = with_recipe(&["name = 'a'", "name = 'x/a'\nformat = 'knight.toml'"]);
    fs::rename(folder.path("c/fieldsweep.manifest.json"), folder.path("m.json")).unwrap();
    for test in ["c/a/1", "c/x/a/1"] {
        let answer = folder.text(&format!("{test}.ans"));
        folder.run(&format!("solve {test}.in --manifest m.json")).ok().prints(&answer);
    }
    folder.pipe("solve --manifest m.json", UVA).exits(2).says("several formats");
    folder.run("tidy c --manifest m.json -o all").exits(2).says("other neighbours").says("--to");
    folder.run("tidy c --manifest m.json -o all --to uva").ok();
}

#[test]
fn a_test_that_has_left_the_recipe_keeps_its_format() {
    let folder = with_recipe(&["name = 'a'", "name = 'k'\nformat = 'knight.toml'"]);
    folder.write("recipe.toml", "version = 1\n[[set]]\nname = 'a'");
    for _ in 0..2 {
        folder.run(MAKE).ok();
        folder.run("check c").exits(0).says("2 accepted");
    }
}

#[test]
fn check_compares_as_the_manifest_or_the_config_says() {
    let folder = Folder::new();
    folder.run("dataset -o d --layout luogu --tests 2 --max-bytes 2000 -q").ok();
    for name in ["1.out", "2.out"] {
        folder
            .write(&format!("out/{name}"), folder.text(&format!("d/{name}")).replace('\n', " \n"));
    }
    folder.run("check d out").exits(0);
    folder.run("check d/1.in out/1.out").ok();
    folder.run("check d out --compare exact").exits(1).shows("presentation error");
    fs::remove_file(folder.path("d.manifest.json")).unwrap();
    folder.run("check d out").exits(0);
    // Neither a config among the outputs nor that of some other program has a say.
    fs::rename(folder.path("d/config.yml"), folder.path("out/config.yml")).unwrap();
    folder.run("check d out").exits(1);
    folder.write("d/config.yml", "theme: dark\n").run("check d out").exits(1);
}

#[test]
fn validate_holds_to_the_bounds_of_the_manifest() {
    let folder = with_recipe(&["name = 'wide'\nrows = 2\ncols = 5000"]);
    folder.run("validate c").exits(0).says("1 valid");
    folder.run("validate c --max-cols 100").exits(1).says("expected 1 to 100");

    folder.run("dataset -o d --tests 2 --max-rows 3 --max-cols 3 --max-fields 2 -q").ok();
    folder
        .write("d/1.in", "4 1\n.\n.\n.\n.\n0 0\n")
        .write("d/2.in", "1 1\n.\n".repeat(3) + "0 0\n");
    let ran = folder.run("validate d").exits(1);
    ran.says("expected 1 to 3").says("found 3 fields, expected at most 2");
}

#[test]
fn the_other_tests_of_a_set_settle_a_format_that_one_does_not_show() {
    let folder = Folder::new();
    folder.write("d/1.in", "1 2\n0 1\n").write("d/1.ans", "0 1\n");
    folder.write("d/2.in", "1 2\n1 1\n").write("d/2.ans", "0 2\n");
    let commands = COMMANDS.map(|command| command.replace("./knight.sh", "true"));
    for command in &commands {
        run_on(&folder, command, "d").exits(2).says("--format detector");
    }
    folder.write("d/3.in", "1 2\n5 1\n").write("d/3.ans", "1 0\n");
    for command in commands.iter().filter(|command| !command.starts_with("judge")) {
        run_on(&folder, command, "d").exits(0);
    }

    folder.write("u/1.in", UVA).write("u/2.in", "1 1\n*\n").run("solve u --out-ext ans").exits(0);
    assert_eq!(folder.text("u/2.ans"), "Field #1:\n*\n");
}

#[test]
fn a_config_that_would_exhaust_the_stack_or_the_memory_is_refused() {
    let folder = with_programs();
    folder.write("p/1.in", UVA).write("p/1.out", UVA_ANSWER);
    let mut aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..10 {
        let items = vec![format!("*a{}", level - 1); 9].join(", ");
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    let limit = if cfg!(target_os = "linux") { "ulimit -v 1500000" } else { ":" };
    for config in ["- ".repeat(200_000), "[".repeat(200_000), aliases] {
        folder.write("p/config.yaml", config);
        for command in ["audit p", "judge p ./usual.sh", "check p", "dataset --from p -o new"] {
            let ran = folder.shell(&format!("{limit}; fieldsweep {command}"));
            ran.exits(2).says("config.yaml: this YAML cannot be read");
        }
    }
}

#[test]
fn each_test_of_a_package_has_its_own_limits_and_none_may_be_missing() {
    let folder = with_programs();
    for number in [1, 2] {
        folder.write(&format!("p/{number}.in"), UVA).write(&format!("p/{number}.out"), UVA_ANSWER);
    }
    // No program fits in one MiB.
    let config = "1.in: {memoryLimit: 1024, score: 50}\n2.in: {memoryLimit: 4000000, score: 50}\n";
    folder.write("p/config.yml", config);
    folder.run("judge p ./usual.sh").exits(1).shows("memory limit exceeded").shows("Score: 50");
    fs::remove_file(folder.path("p/1.in")).unwrap();
    fs::remove_file(folder.path("p/1.out")).unwrap();
    folder.run("judge p ./usual.sh").exits(1).says("lacks 1 test that its config names").prints("");
}

#[test]
fn a_test_of_a_config_that_has_no_input_file_is_not_left_out_in_silence() {
    let folder = with_programs();
    folder.write("p/1.in", UVA).write("p/1.out", UVA_ANSWER);
    folder.write("p/init.yml", "test_cases:\n- {in: 1.in, out: 1.out}\n- {generator_args: [1]}\n");
    folder.run("judge p ./usual.sh").says("a test without an input file");
}

#[test]
fn a_dataset_of_the_first_release_opens_whole() {
    let folder = Folder::new();
    for (path, bytes) in tree(&project("tests/stored/dataset-1")) {
        folder.write(&path, bytes);
    }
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
fn the_answers_of_one_folder_are_not_outvoted_by_the_rest() {
    let folder =
        with_recipe(&["name = 'a'\nfiles = 5", "name = 'k'\nfiles = 2\nformat = 'knight.toml'"]);
    fs::remove_file(folder.path("c/fieldsweep.manifest.json")).unwrap();
    folder.run("judge c ./usual.sh").exits(2).says("`--format` or `--manifest`");
    folder.run("judge c/a ./usual.sh").ok();
}

#[test]
fn a_small_folder_has_its_vote_in_a_large_set() {
    let folder = with_recipe(&[
        "name = 'a'\nfiles = 400\nrows = 3\ncols = 3",
        "name = 'k'\nfiles = 2\nformat = 'knight.toml'",
    ]);
    fs::remove_file(folder.path("c/fieldsweep.manifest.json")).unwrap();
    folder.run("solve c --out-dir out").exits(2).says("`--format` or `--manifest`");
}

#[test]
fn a_manifest_gives_its_format_to_other_tests_only_if_it_is_named() {
    let folder = with_programs();
    folder.run("dataset -f knight.toml -o d --tests 3 --max-bytes 2000 -q").ok();
    folder.shell(r"sed -i.bak $'s/$/\r/' d/*.in; rm d/*.bak; fieldsweep check d -q").ok();
    for number in 1..=3 {
        folder.write(&format!("d/{number}.in"), UVA);
    }
    folder.run("solve d --out-dir out").exits(2).says("d.manifest.json").says("--format");

    folder.write("mine/1.in", UVA).write("mine/2.in", UVA);
    folder.run("judge mine ./knight.sh -f d.manifest.json").exits(0).shows("2 of 2");
}

#[test]
fn another_programs_manifest_further_up_is_passed_over() {
    let folder = Folder::new();
    folder.write("app.manifest.json", r#"{"name": "app"}"#).write("app/tests/1.in", UVA);
    folder.run("solve app/tests/1.in").ok().prints(UVA_ANSWER);
}
