//! The exit code of each command on success, on a fault in the data, and on wrong usage.

use crate::support::{Folder, Ran, UVA, UVA_ANSWER};

const SHAPE: &str = "--single-case --max-rows 3 --max-cols 3";

/// A folder with the one test `t/1.in` and `t/1.out`, and the malformed input `bad`.
fn folder_with_a_test() -> Folder {
    let folder = Folder::new();
    folder.write("t/1.in", UVA).write("t/1.out", UVA_ANSWER).write("bad", "1 1\nx\n");
    folder
}

/// Runs the command through a shell, so that `arguments` may redirect its input.
fn run(folder: &Folder, arguments: &str) -> Ran {
    folder.shell(&format!("fieldsweep {arguments}"))
}

#[test]
fn help_version_and_completions_succeed() {
    let folder = Folder::new();
    run(&folder, "--version").ok().shows(env!("CARGO_PKG_VERSION"));
    run(&folder, "solve a.gz --help").ok().shows("Usage:");
    run(&folder, "completions zsh").ok().shows("#compdef fieldsweep");
}

#[test]
fn solve() {
    let folder = folder_with_a_test();
    run(&folder, "--threads 1 --quiet solve t/1.in --output a --format auto --strict").exits(0);
    run(&folder, "solve - -j 0 -q -o a.gz -f e605 --engine naive --stats <t/1.in").exits(0);
    run(&folder, "solve t/1.in --out-ext x --force --engine packed").exits(0);
    run(&folder, "solve bad").exits(1).says("found `x`");
    run(&folder, "solve missing").exits(2).says("missing");
    run(&folder, "solve t/1.in bad").exits(2).says("--out-dir");
}

#[test]
fn tidy() {
    let folder = folder_with_a_test();
    run(&folder, "tidy t/1.in -o b.zst --format uva --strict").exits(0);
    run(&folder, "tidy bad").exits(1).says("found `x`");
}

#[test]
fn gen_and_validate() {
    let folder = folder_with_a_test();
    run(&folder, "gen -f f149 --fields 2 --rows 2..3 --cols 4 --density 0.1..0.2 --detectors 0.1")
        .exits(0);
    run(&folder, "gen --size 1KiB --pattern mixed --seed 1 --output g --answer h").exits(0);
    run(&folder, "gen --rows 0").exits(2).says("--rows");
    run(&folder, "validate t/1.in g --format 10189 --max-rows 100 --max-cols 100").exits(0);
    run(&folder, "validate t/1.in --max-rows 1").exits(1).says("rows");
}

#[test]
fn check() {
    let folder = folder_with_a_test();
    run(&folder, "check t/1.in t/1.out --format uva --compare exact").exits(0);
    run(&folder, "check t/1.in --compare trailing <t/1.out").exits(0);
    run(&folder, "check t/1.in bad --compare lines").exits(1).shows("wrong answer");
    run(&folder, "check bad t/1.out").exits(2).says("found `x`");
}

#[test]
fn dataset_and_audit() {
    let folder = folder_with_a_test();
    let small = "--seed 1 --tests 3 --max-bytes 99";
    run(&folder, &format!("dataset -o d -f noip --layout kattis {small} {SHAPE}")).exits(0);
    run(&folder, "dataset -o d").exits(2).says("--force");

    let credits = "--name N --author A --license cc0";
    run(&folder, &format!("dataset --output d --force {credits} {SHAPE}")).exits(0);
    run(&folder, &format!("audit d --format uva --compare exact {SHAPE} --strict --json")).exits(0);
    run(&folder, "audit t --strict").exits(1).shows("0 faults");
}

#[test]
fn judge_stress_and_bench() {
    let folder = folder_with_a_test();
    run(&folder, "judge t --format uva --compare exact --timeout 99 -- cat t/1.out").exits(0);
    run(&folder, "judge t -- true").exits(1).shows("wrong answer");
    run(&folder, "judge t -- ./missing").exits(2).says("missing");

    let flags = "-f uva --compare lines --timeout 9 --seed 1 --runs 2 --save s";
    run(&folder, &format!("stress {flags} {SHAPE} -- true")).exits(1).shows("wrong answer");
    run(&folder, "bench --format p2670 --size 1KB --runs 1 --json").exits(0);
}
