//! Every command finds the same tests in a folder, and names the files that it leaves out.

use std::time::{Duration, SystemTime};

use crate::support::{Folder, UVA, UVA_ANSWER};

fn mixed_folder() -> Folder {
    let folder = Folder::new();
    for (input, answer) in [("1.in", "1.ans"), ("2.inp", "2.out"), ("input3.txt", "output3.txt")] {
        folder.write(&format!("c/{input}"), UVA).write(&format!("c/{answer}"), UVA_ANSWER);
    }
    folder
        .write("c/4.in.zstd", zstd::encode_all(UVA.as_bytes(), 1).unwrap())
        .write("c/4.ans", UVA_ANSWER);
    folder.write("c/5.ans", UVA_ANSWER).write("c/more.zip", "PK");
    folder
}

#[test]
fn folder_commands_read_what_audit_reads_and_name_the_rest() {
    let folder = mixed_folder();
    assert_eq!(folder.run("audit c --json").exits(0).json()["tests"].as_array().unwrap().len(), 4);
    for command in ["check c c", "validate c", "stats c", "solve c --out-dir out"] {
        folder
            .run(command)
            .exits(0)
            .says("2 files are in no test: 5.ans, more.zip")
            .says("4 files: 4 ")
            .says("2 more left out");
    }
    folder.run("check c out").exits(0).says("4 accepted");
    assert_eq!(folder.run("tidy c").exits(0).says("5.ans").out.matches("2 3").count(), 4);
    folder.write("c/6.in.xz", b"\xfd7zXZ\0").run("validate c").exits(1).says("an xz file");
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
    folder.write("in/1.in", UVA).write("in/1.ans", "not this").write("out/1.out", UVA_ANSWER);
    folder.run("check in out").exits(0);
    folder
        .write("out/1.ans", "x")
        .run("check in out")
        .exits(1)
        .says("1.ans is judged, and not 1.out");
}

#[test]
fn an_answer_that_is_older_than_its_input_is_not_skipped_and_is_replaced_only_by_force() {
    let folder = Folder::new();
    for (name, answer) in [("1", ""), ("2", "old"), ("3", "kept")] {
        folder.write(&format!("k/{name}.in"), UVA).write(&format!("k/{name}.ans"), answer);
    }
    let old = std::fs::File::options().write(true).open(folder.path("k/2.ans")).unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    drop(old);
    let resume = "solve k --out-ext ans --skip-existing";
    folder.run(resume).exits(2).says("2.ans").says("--force").says("1 solved, 1 failed, 1 skipped");
    assert_eq!(folder.text("k/2.ans"), "old");
    folder.run(&format!("{resume} --force")).exits(0).says("1 solved, 0 failed, 2 skipped");
    assert_eq!(
        ["k/1.ans", "k/2.ans", "k/3.ans"].map(|name| folder.text(name)),
        [UVA_ANSWER, UVA_ANSWER, "kept"]
    );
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
