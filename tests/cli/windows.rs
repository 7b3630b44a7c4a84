//! What is different about running programs on Windows.

use crate::support::{Folder, Ran, program};

fn with_one_test() -> Folder {
    let folder = Folder::new();
    folder.write("set/1.in", "1 1\n?\n").write("set/1.ans", "0\n");
    folder
}

#[test]
fn the_line_ends_that_windows_adds_are_not_the_programs_fault() {
    let folder = with_one_test();
    folder.write("right", "0\r\n").write("wrong", "0\r\r\n");
    folder.run("judge set -- cmd /c type right").ok().shows("1 of 1 test accepted");
    folder.run("judge set -- cmd /c type wrong").exits(1).shows("presentation error");
}

#[test]
fn a_command_line_keeps_its_backslashes() {
    let folder = with_one_test();
    let line = format!("\"{}\" solve set\\1.in", program()[0]);
    Ran::of(folder.command(["judge", "set", &line]), b"").ok().shows("1 of 1 test accepted");
}

#[test]
fn an_endless_program_is_stopped() {
    let (folder, endless) = (with_one_test(), program());
    let mut judge = folder.command("judge set --timeout 1 --".split(' '));
    judge.args(endless).args(["gen", "--size", "1000TB", "-j1", "-o", "NUL"]);
    Ran::of(judge, b"").exits(1).shows("time limit exceeded");
}
