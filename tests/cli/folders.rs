//! Every command finds the same tests in a folder, and names the files that it leaves out.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::{Folder, UVA, UVA_ANSWER};

/// Its subfolder `c` holds four tests, each named in another way, and two files of no test.
fn mixed_folder() -> Folder {
    let folder = Folder::new();
    let compressed = zstd::encode_all(UVA.as_bytes(), 1).unwrap();
    folder.write("c/1.in", UVA).write("c/1.ans", UVA_ANSWER);
    folder.write("c/2.inp", UVA).write("c/2.out", UVA_ANSWER);
    folder.write("c/input3.txt", UVA).write("c/output3.txt", UVA_ANSWER);
    folder.write("c/4.in.zstd", compressed).write("c/4.ans", UVA_ANSWER);

    folder.write("c/5.ans", UVA_ANSWER);
    folder.write("c/more.zip", "PK");
    folder
}

fn make_an_hour_old(path: &Path) {
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
}

#[test]
fn folder_commands_read_what_audit_reads_and_name_the_rest() {
    let folder = mixed_folder();

    let audit = folder.run("audit c --json").exits(0).json();
    assert_eq!(audit["tests"].as_array().unwrap().len(), 4);

    for command in ["check c c", "validate c", "stats c", "solve c --out-dir out"] {
        folder
            .run(command)
            .exits(0)
            .says("2 files are in no test: 5.ans, more.zip")
            .says("4 files: 4 ")
            .says("2 more left out");
    }
    folder.run("check c out").exits(0).says("4 accepted");

    let merged = folder.run("tidy c").exits(0).says("5.ans").out;
    let first_header = UVA.lines().next().unwrap();
    assert_eq!(merged.matches(first_header).count(), 4);
}

#[test]
fn an_input_that_cannot_be_decompressed_is_a_fault_and_is_not_left_out() {
    let folder = mixed_folder();
    folder.write("c/6.in.xz", b"\xfd7zXZ\0");

    folder.run("validate c").exits(1).says("an xz file");
}

#[test]
fn an_archive_is_read_like_a_folder() {
    let folder = Folder::new();
    folder.run("dataset -o d.zip --tests 3 --max-bytes 5000").exits(0);

    for command in [
        "validate d.zip",
        "stats d.zip",
        "check d.zip d.zip",
        "solve d.zip --out-dir out",
        "check d.zip out",
    ] {
        folder.run(command).exits(0).says("3 files: 3 ");
    }
}

#[test]
fn check_says_which_of_two_outputs_it_judges() {
    let folder = Folder::new();
    folder.write("in/1.in", UVA).write("in/1.ans", "not this");
    folder.write("out/1.out", UVA_ANSWER);
    folder.run("check in out").exits(0).says("1 accepted");

    folder.write("out/1.ans", "x");
    folder.run("check in out").exits(1).says("1.ans is judged, and not 1.out");
}

#[test]
fn an_answer_that_is_older_than_its_input_is_not_skipped_and_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write("k/1.in", UVA).write("k/1.ans", "");
    folder.write("k/2.in", UVA).write("k/2.ans", "old");
    folder.write("k/3.in", UVA).write("k/3.ans", "kept");
    make_an_hour_old(&folder.path("k/2.ans"));
    let resume = "solve k --out-ext ans --skip-existing";

    folder.run(resume).exits(2).says("2.ans").says("--force").says("1 solved, 1 failed, 1 skipped");
    assert_eq!(folder.text("k/2.ans"), "old");

    folder.run(&format!("{resume} --force")).exits(0).says("1 solved, 0 failed, 2 skipped");
    assert_eq!(folder.text("k/1.ans"), UVA_ANSWER);
    assert_eq!(folder.text("k/2.ans"), UVA_ANSWER);
    assert_eq!(folder.text("k/3.ans"), "kept");
}

#[cfg(unix)]
#[test]
fn a_named_pipe_in_a_folder_is_a_fault_and_is_not_waited_for() {
    let folder = mixed_folder();
    folder.shell("mkfifo c/7.in c.manifest.json; mkdir class; mkfifo class/a.c").ok();

    folder.run("stats c").exits(2).says("c.manifest.json: cannot read: it is not a regular file");
    std::fs::remove_file(folder.path("c.manifest.json")).unwrap();

    for command in ["validate c", "stats c", "solve c --out-dir out", "tidy c"] {
        folder.run(command).exits(1).says("7.in: it is not a regular file");
    }
    folder.run("check c c").exits(1).shows("7.in: missing output");
    folder.run("audit c").exits(1).shows("7.in: it is not a regular file");
    folder.run("judge c class").exits(2).says("a.c");
}
