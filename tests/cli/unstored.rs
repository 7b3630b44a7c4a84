//! `judge` and `bench` on a recipe, and `judge --pipe`.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, Ran, UVA, program_in_shell, wait_until};

/// A recipe of one test of this size.
fn one_test(size: &str) -> Folder {
    let folder = Folder::new();
    folder.write("r.toml", format!("version = 1\n[[set]]\nname = 'a'\nsize = '{size}'\n"));
    folder
}

/// Runs the command with `args`, on a shell `script` as the program. In it, `solve` is a right
/// program.
fn on_script(folder: &Folder, args: &str, script: &str) -> Ran {
    let script = format!("solve() {{ {} solve -q \"$@\"; }}; {script}", program_in_shell());
    Ran::of(folder.command(args.split(' ').chain(["--", "sh", "-c", &script])), b"")
}

fn names_and_verdicts(ran: &Ran) -> Vec<String> {
    let json = ran.json();
    let results = json["programs"][0]["results"].as_array().unwrap();
    let text = |result: &serde_json::Value, key: &str| result[key].as_str().unwrap().to_owned();
    results.iter().map(|result| text(result, "name") + " " + &text(result, "verdict")).collect()
}

#[test]
fn a_program_gets_the_bytes_that_the_recipe_would_store_and_nothing_is_left() {
    let folder = Folder::new();
    folder.copy_stored("recipe-1", "r");
    folder.run("gen --recipe r/recipe.toml -o c").exits(0);
    let mut expected = Vec::new();
    for test in folder.json("c/fieldsweep.manifest.json")["tests"].as_array().unwrap() {
        let path = test["input"]["path"].as_str().unwrap();
        expected.extend(folder.run(&format!("tidy c/{path}")).ok().bytes);
    }
    let script = "cat >in; cat in >>seen; solve in || solve in -f r/marks.toml";

    for args in ["judge r/recipe.toml", "judge r/recipe.toml --pipe"] {
        folder.write("seen", "");
        on_script(&folder, args, script).ok().shows("6 of 6 tests accepted");
        assert!(folder.read("seen") == expected, "{args}");
        assert_eq!(folder.list("."), ["c", "in", "r", "seen"]);
    }
}

#[test]
fn a_short_test_gets_the_same_report_through_a_pipe_as_with_files() {
    let folder = Folder::new();
    folder.write("1.in", UVA);
    let cases = [
        ("solve | sed 's/2/1/'", "wrong answer"),
        ("solve | sed 's/$/ /'", "presentation error"),
        ("solve | sed 's/2/1/'; exit 3", "runtime error"),
        ("solve; echo oops >&2; exit 3", "runtime error"),
        ("echo 'Enter the size:'; solve", "wrong answer"),
        ("solve | head -n 3", "wrong answer"),
        ("true", "wrong answer"),
        ("yes", "output limit exceeded"),
        ("solve; yes ''", "output limit exceeded"),
        ("sleep 0.1; solve /dev/stdin", "accepted"),
        ("solve; sleep 300 &", "accepted"),
    ];

    for (script, verdict) in cases {
        let with_files = on_script(&folder, "judge . --json", script).json();
        let with_pipe = on_script(&folder, "judge . --json --pipe", script).json();

        assert_eq!(with_pipe["programs"][0]["verdict"], verdict, "{script}");
        let failure = |json: &serde_json::Value| json["programs"][0]["first_failure"].clone();
        assert_eq!(failure(&with_pipe), failure(&with_files), "{script}");
    }
}

#[test]
fn no_way_of_reading_and_writing_a_long_test_is_a_deadlock() {
    let folder = one_test("5MB");
    let finishing = [
        ("cat >all; solve all", "accepted"),
        ("head -c 100 >/dev/null", "wrong answer"),
        ("cat >/dev/null", "wrong answer"),
        ("exec <&-; yes", "wrong answer"),
        ("exec >&-; cat >/dev/null", "wrong answer"),
        ("solve | head -c 3000000; kill -SEGV $$", "runtime error"),
    ];
    for (script, verdict) in finishing {
        let ran = on_script(&folder, "judge r.toml --pipe --json", script);
        assert_eq!(names_and_verdicts(&ran), [format!("a/1 {verdict}")], "{script}");
    }

    for script in ["sleep 300", "exec <&- >&-; sleep 300", "cat >/dev/null; sleep 300"] {
        let ran = on_script(&folder, "judge r.toml --pipe --timeout 0.2", script);
        ran.exits(1).shows("time limit exceeded").shows("This prints field 1, the first");
    }
    let failing = on_script(&folder, "judge r.toml --pipe", "solve; exit 3");
    failing.exits(1).shows("The output is right").shows("This prints the test:\n  fieldsweep gen");
}

#[test]
fn a_pipe_needs_no_disk_and_a_test_that_does_not_fit_there_gets_no_verdict() {
    let folder = one_test("3MB");
    folder.run("gen --recipe r.toml -o c").exits(0);
    let solver = format!("-- {} solve", program_in_shell());

    for set in ["r.toml", "c"] {
        let judge = format!("ulimit -f 0; fieldsweep judge {set}");
        folder.shell(&format!("{judge} --pipe {solver}")).ok().shows("1 of 1 test accepted");
        folder.shell(&format!("{judge} {solver}")).exits(2).says("`judge --pipe` needs no disk");
    }
    // Here the input fits, and only its answer is too long.
    folder.write("tiny/1.in", "1 1\n.\n".repeat(300) + "0 0\n");
    folder.shell(&format!("ulimit -f 2; fieldsweep judge tiny {solver}")).exits(2).prints("");
}

#[test]
fn a_wrong_program_is_stopped_early_and_the_printed_command_gives_its_field() {
    let folder = Folder::new();
    folder.write(
        "my set/r.toml",
        "version = 1\n[[set]]\nname = 'a'\nsize = '20GB'\nformat = 'f.toml'",
    );
    folder.write("my set/f.toml", "[input]\nfields = 'count'\n[output]\nlabel = 'Case {k}'");
    let program =
        format!("{} solve -f 'my set/f.toml' | sed 's/Case 77$/Case 7/'", program_in_shell());
    let args = ["judge", "my set/r.toml", "--pipe", "--", "sh", "-c", &program];

    let report = Ran::of(folder.command(args), b"").exits(1).shows("field 77: the label").out;

    let command = report.split("This prints field 77:\n").nth(1).unwrap().lines().next().unwrap();
    let field = "fieldsweep gen -f 'my set/f.toml' --fields 77 --part 77/77 2>/dev/null";
    folder.shell(command).ok().prints(&folder.shell(field).ok().out);
}

#[test]
fn a_stored_test_names_the_command_for_its_wrong_field_too() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA);

    let ran = on_script(&folder, "judge set --pipe", "solve | tr 0 1").exits(1);

    ran.shows("\n  fieldsweep tidy set/1.in --format uva --fields 2\n");
}

#[test]
fn a_part_of_a_recipe_has_every_nth_test_and_no_score() {
    let folder = Folder::new();
    folder.write(
        "r.toml",
        "version = 1\n[[set]]\nname = 'z'\nfiles = 3\n[[set]]\nname = 'a'\nfiles = 2",
    );
    folder.run("gen --recipe r.toml -o c --part 2/2").exits(0);

    let of_recipe = on_script(&folder, "judge r.toml --part 2/2 --json", "solve").ok();
    let of_folder = on_script(&folder, "judge c --part 2/2 --json", "solve").ok();

    assert_eq!(names_and_verdicts(&of_recipe), ["z/2 accepted", "a/1 accepted"]);
    assert_eq!(names_and_verdicts(&of_folder), ["a/1 accepted", "z/2 accepted"]);
    assert_eq!(of_recipe.json()["programs"][0]["score"], serde_json::Value::Null);
    on_script(&folder, "judge c", "solve").exits(1).says("only `--part 2/2`");
}

#[test]
fn a_part_of_a_package_keeps_the_limits_of_its_own_tests() {
    let folder = Folder::new();
    let config = "subtasks:\n- {score: 40, time: 100s, cases: [{input: 1.in, output: 1.ans}]}\n\
                  - {score: 60, time: 1ms, cases: [{input: 2.in, output: 2.ans}]}\n";
    folder.write("p/config.yaml", config).write("p/1.in", UVA).write("p/2.in", UVA);
    folder.run("solve p --out-ext ans").exits(0);
    let slow = "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; solve";

    on_script(&folder, "judge p --part 1/2", slow).ok().shows("there is no score");
    on_script(&folder, "judge p --part 2/2", slow).exits(1).shows("more than 0.001 s");
}

#[test]
fn a_class_is_judged_on_a_recipe_through_pipes() {
    let folder = one_test("2MB");
    folder.write("class/right.c", folder.run("solution --lang c").ok().out);
    folder.copy_from_project("data/solutions", "all");
    folder.write("class/buggy.c", folder.read("all/buggy.c"));

    let json = folder.run("judge r.toml class --pipe --json").exits(1).json();

    assert_eq!(json["programs"][0]["verdict"], "wrong answer");
    assert_eq!(json["programs"][1]["score"], 100.0);
}

#[test]
#[ignore = "slow"]
fn without_a_stated_limit_a_test_has_one_more_second_for_each_megabyte() {
    let ran = on_script(&one_test("2MB"), "judge r.toml --pipe", "sleep 300");

    ran.exits(1).shows("stopped after 12 s");
}

#[test]
fn a_mistake_is_refused_before_any_program_runs() {
    let folder = one_test("1KB");
    folder.write("bad.toml", folder.text("r.toml") + "[[set]]\nname = 'b'\nrows = 0\n");
    let crowded = "format = 'list.toml'\nfields = 1\nrows = 3200\ncols = 3200\ndensity = 1";
    folder.write("crowded.toml", folder.text("r.toml") + "[[set]]\nname = 'b'\n" + crowded);
    folder
        .write("list.toml", "[input]\nheader = '{rows} {cols} {mines}'\nposition = '{row} {col}'");

    for (args, message) in [
        ("bad.toml", "bad.toml:7: rows"),
        ("crowded.toml", "b/1.in: density: field 1 would have more than"),
        ("r.toml --part 2/1", "expected K/N"),
        ("r.toml --part 2/2", "part 2/2 has no test"),
        ("r.toml --format noip", "a/1 is in the format uva, not noip"),
        ("r.toml --pipe --files mine", "but here they go from mine.in to mine.out"),
        ("r.toml --csv r.toml", "r.toml"),
        ("crowded.toml --part 1/2 --csv list.toml", "list.toml"),
    ] {
        on_script(&folder, &format!("judge {args}"), "touch ran").exits(2).says(message);
        assert!(!folder.path("ran").exists(), "{args}");
    }
    folder.run("audit r.toml").exits(2).says("`fieldsweep gen --recipe` makes");
}

#[test]
fn ctrl_c_leaves_no_temporary_test() {
    for flags in [&[][..], &["--pipe"]] {
        let folder = one_test("3MB");
        std::fs::create_dir(folder.path("tmp")).unwrap();
        let mut command = folder.command(["judge", "r.toml"]);
        command.args(flags).args(["--", "sh", "-c", "touch started; sleep 300"]);
        let mut child =
            command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| folder.path("started").exists());
        assert!(!folder.list("tmp").is_empty());

        kill_process(Pid::from_child(&child), Signal::INT).unwrap();

        assert!(!child.wait().unwrap().success());
        assert_eq!(folder.list("tmp"), [""; 0]);
    }
}

#[test]
fn bench_times_each_test_of_a_recipe_and_names_its_command() {
    let folder = one_test("50KB");

    let report = folder.run("bench r.toml --runs 1 --json").ok().json();

    let workload = &report["workloads"][0];
    assert_eq!(workload["name"], "r.toml/a/1.in");
    let generated = folder.shell(workload["input"].as_str().unwrap()).ok().bytes;
    assert_eq!(workload["bytes"], generated.len());
}
