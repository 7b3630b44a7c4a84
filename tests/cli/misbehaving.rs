//! `judge` and `stress`, on programs that misbehave.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::{Folder, Ran, UVA, program_in_shell, project, wait_until};

/// Runs the command with `args`, on a shell `script` as the program.
fn on_script(folder: &Folder, args: &str, script: &str) -> Ran {
    Ran::of(folder.command(args.split(' ').chain(["--", "sh", "-c", script])), b"")
}

/// A shell command that is a right program.
fn solver() -> String {
    program_in_shell() + " solve -q"
}

/// Whether the process named in the file `pid` is gone, or only waits to be reaped.
fn has_stopped(folder: &Folder) -> bool {
    let pid = folder.text("pid").trim().to_owned();
    let is_zombie =
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    let is_gone = test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err();
    is_zombie || is_gone
}

#[test]
fn every_layout_is_judged() {
    let folder = Folder::new();
    let flags = "--tests 5 --max-bytes 2000 -f detector -q";
    let script = solver() + " -f detector";
    for path in ["flat", "luogu.zip", "hydro", "dmoj.zip", "zerojudge", "kattis.zip", "domjudge"] {
        let layout = path.trim_end_matches(".zip");
        folder.run(&format!("dataset -o {path} --layout {layout} {flags}")).ok();
        on_script(&folder, &format!("judge {path}"), &script).ok().shows("5 of 5 tests accepted");
    }
}

#[test]
fn verdicts_come_in_natural_order_with_the_first_failure_explained() {
    let folder = Folder::new();
    folder.write("10.in", "1 2\n**\n0 0\n").write("2.in", UVA).write("1.in", "1 1\n.\n0 0\n");

    let ran = on_script(&folder, "judge .", &format!("{} | tr '*' x", solver())).exits(1);
    let lines: Vec<_> = ran.out.lines().take(3).map(|line| line[..16].trim_end()).collect();
    assert_eq!(lines, ["1   accepted", "2   wrong answer", "10  wrong answer"]);
    ran.shows("First failure: 2.in\nwrong answer: field 1, row 1, column 1")
        .shows("1 of 3 tests accepted, 2 wrong answer");
}

#[test]
fn compare_decides_whether_trailing_spaces_fail() {
    let folder = Folder::new();
    folder.write("1.in", UVA);
    let padded = format!("{} | sed 's/$/ /'", solver());

    for command in ["judge .", "stress --runs 5 --max-bytes 0"] {
        on_script(&folder, command, &padded).exits(1).shows("presentation error");
        on_script(&folder, &format!("{command} --compare trailing"), &padded).ok();
    }
}

#[test]
fn a_crash_is_a_verdict_with_the_end_of_standard_error_escaped() {
    let folder = Folder::new();
    folder.write("1.in", UVA);

    let crash = r"seq 100000 >&2; printf '\033[2Jlast' >&2; kill -SEGV $$";
    let ran = on_script(&folder, "judge .", crash).exits(1);
    let ran = ran.shows("runtime error: ").shows("SIGSEGV").shows("  100000\n  \\x1b[2Jlast");
    assert!(ran.out.lines().count() < 30);

    let exit_with_3 = format!("{}; exit 3", solver());
    on_script(&folder, "judge .", &exit_with_3).exits(1).shows("exit status: 3");
}

#[test]
fn large_input_never_deadlocks() {
    let folder = Folder::new();
    folder.run("gen --size 12MB -o 1.in").ok();
    on_script(&folder, "judge . --timeout 250", &solver()).ok();
    on_script(&folder, "judge . --timeout 250", "head -c 1000000 /dev/zero")
        .exits(1)
        .shows("wrong answer");
}

#[test]
fn a_program_is_not_accepted_for_printing_a_compressed_answer() {
    let folder = Folder::new();
    folder.write("1.in", UVA);
    let script = format!("{} -o x.gz; cat x.gz", solver());
    on_script(&folder, "judge .", &script).exits(1).shows("wrong answer");
}

#[test]
fn the_whole_process_group_is_stopped() {
    for (ending, timeout, verdict) in [
        ("wait", 2, "time limit exceeded"),
        ("yes", 250, "output limit exceeded"),
        ("true", 250, "wrong answer"),
    ] {
        let folder = Folder::new();
        folder.write("1.in", UVA);
        let script = format!("sleep 999 & echo $! >pid; {ending}");

        on_script(&folder, &format!("judge . --timeout {timeout}"), &script)
            .exits(1)
            .shows(verdict);
        wait_until(|| has_stopped(&folder));
    }
}

#[test]
fn no_signal_leaves_the_program_running_or_its_files_behind() {
    // The file `pid` appears only once it is complete.
    let script = "sleep 999 & echo $! >new; mv new pid; wait";
    for signal in [Signal::INT, Signal::QUIT, Signal::KILL, Signal::STOP] {
        // While the command is only suspended, it is the timeout that stops the program.
        let is_suspended = signal == Signal::STOP;
        let timeout = if is_suspended { "2" } else { "999" };

        let folder = Folder::new();
        fs::create_dir(folder.path("tmp")).unwrap();
        let mut command =
            folder.command(["stress", "--timeout", timeout, "--", "sh", "-c", script]);
        command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        wait_until(|| folder.path("pid").exists());

        kill_process(Pid::from_child(&child), signal).unwrap();
        wait_until(|| has_stopped(&folder));

        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        if !is_suspended {
            wait_until(|| folder.list("tmp").is_empty());
        }
    }
}

#[test]
fn a_program_gets_its_input_decompressed() {
    let folder = Folder::new();
    folder.pipe("tidy -o 1.in.gz", UVA).ok();
    folder.write("2.in", folder.read("1.in.gz"));
    on_script(&folder, "judge .", &format!("tr -d x | {}", solver())).ok().shows("2 of 2");
    on_script(&folder, "judge .", "head -c 3 >&2; exit 1").exits(1).shows("\n  2 3");
}

#[test]
fn a_program_that_cannot_start_or_a_malformed_test_is_exit_2() {
    let folder = Folder::new();
    folder.write("1.in", UVA);
    folder.run("judge . -- ./missing").exits(2).says("./missing: cannot start it");
    folder.run("stress -- ./missing").exits(2).prints("");

    folder.write("0.in", "1 1\nx\n");
    let ran = on_script(&folder, "judge .", &solver());
    ran.exits(2).says("0.in:2:1").shows("1 of 2 tests accepted");
}

#[test]
#[ignore = "slow"]
fn stress_accepts_a_right_program_in_every_shape() {
    for (format, shape) in
        [("uva", " --max-rows 3"), ("noip", " --single-case --max-cols 7"), ("detector", "")]
    {
        let solver = format!("{} -f {format}", solver());
        on_script(
            &Folder::new(),
            &format!("stress --runs 60 --max-bytes 5000 -f {format}{shape}"),
            &solver,
        )
        .ok()
        .shows("accepted on all 60 runs");
    }
}

#[test]
fn stress_saves_the_same_small_input_each_time() {
    let folder = Folder::new();
    folder.compile("buggy", &fs::read_to_string(project("data/solutions/buggy.c")).unwrap());

    let command = "stress --seed 5 --save bug.in -- ./buggy";
    let first = folder.run(command).exits(1).fits_a_terminal();
    let second = folder.run(command).exits(1).fits_a_terminal();
    assert_eq!(first.out, second.out);
    assert_eq!(folder.text("bug.in"), "2 1\n.\n*\n1 1\n.\n0 0\n");

    // The bug needs a second field to show.
    folder.run("stress --single-case --runs 80 -- ./buggy").ok();
}

#[test]
fn stress_says_when_a_failure_does_not_repeat() {
    let script = format!("if [ -e ran ]; then {}; else : >ran; exit 1; fi", solver());
    on_script(&Folder::new(), "stress", &script)
        .exits(1)
        .shows("does not repeat")
        .shows("runtime error");
}

#[test]
fn a_command_has_the_default_memory_limit_of_a_program() {
    const HOLDS_300_MIB: &str = "#include <stdlib.h>
        int main(void) {
            volatile char *held = malloc(300 << 20);
            for (int at = 0; at < 300 << 20; at += 4096) held[at] = 1;
        }";
    let folder = Folder::new();
    folder.write("1.in", UVA);
    folder.compile("greedy", HOLDS_300_MIB);

    for command in ["judge . ./greedy", "judge . -- ./greedy", "stress -- ./greedy"] {
        folder.run(command).exits(1).shows("needed more than 256.0 MiB");
    }
}

#[test]
fn a_command_that_loops_skips_the_rest_of_a_lost_subtask() {
    let folder = Folder::new();
    for test in 1..=5 {
        folder.write(&format!("{test}.in"), UVA);
    }

    let ran = on_script(&folder, "judge . --subtask 100 --timeout 0.1 --json", "sleep 99");
    assert_eq!(ran.exits(1).json()["programs"][0]["skipped"], 2);
}
