//! What is different about running programs on Windows.

use crate::support::{Folder, Ran, program};

/// Its subfolder `set` holds one test, whose answer is `0`.
fn folder_with_one_test() -> Folder {
    let folder = Folder::new();
    folder.write("set/1.in", "1 1\n?\n").write("set/1.ans", "0\n");
    folder
}

#[test]
fn the_line_ends_that_windows_adds_are_not_the_programs_fault() {
    let folder = folder_with_one_test();
    folder.write("right", "0\r\n").write("wrong", "0\r\r\n");

    folder.run("judge set -- cmd /c type right").ok().shows("1 of 1 test accepted");
    folder.run("judge set -- cmd /c type wrong").exits(1).shows("presentation error");
}

#[test]
fn a_command_line_keeps_its_backslashes() {
    let folder = folder_with_one_test();
    let command_line = format!("\"{}\" solve set\\1.in", program()[0]);
    let judge = folder.command(["judge", "set", &command_line]);

    Ran::of(judge, b"").ok().shows("1 of 1 test accepted");
}

#[test]
fn an_endless_program_is_stopped() {
    let folder = folder_with_one_test();
    let mut judge = folder.command("judge set --timeout 1 --".split(' '));
    // The program on trial is fieldsweep itself, with a job that it cannot finish.
    judge.args(program()).args(["gen", "--size", "1000TB", "-j1", "-o", "NUL"]);

    Ran::of(judge, b"").exits(1).shows("time limit exceeded");
}
