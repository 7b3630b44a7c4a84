//! No file is lost or left half written, whatever the error, signal, special file, pipe or limit.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, UVA, UVA_ANSWER, wait_until};

/// Starts the command with a pipe for each of its standard streams.
fn spawn(folder: &Folder, args: &str) -> Child {
    let mut command = folder.command(args.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn send_signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Whether `child` has begun an output in `folder`, which had `files_before` files when it started.
fn is_writing(child: &Child, folder: &Folder, files_before: usize) -> bool {
    if folder.list(".").len() > files_before {
        return true;
    }
    // On Linux an unfinished output has no name, so it shows only among the open descriptors.
    let Ok(descriptors) = fs::read_dir(format!("/proc/{}/fd", child.id())) else {
        return false;
    };
    let top = folder.path(".").canonicalize().unwrap();
    let mut open_files = descriptors.flatten().flat_map(|entry| fs::read_link(entry.path()));
    open_files.any(|file| file.starts_with(&top))
}

#[test]
fn an_error_leaves_the_old_output_and_no_litter() {
    let folder = Folder::new();
    for command in ["solve", "tidy"] {
        folder.write("out", "old");

        let ran = folder.pipe(&format!("{command} -o out"), "1 1\n.\n1 1\nx\n");

        ran.exits(1).says("field 2: found `x`");
        assert_eq!(folder.list("."), ["out"]);
        assert_eq!(folder.text("out"), "old");
    }
}

#[test]
fn a_signal_leaves_the_old_output() {
    for signal in [Signal::INT, Signal::TERM, Signal::QUIT, Signal::KILL] {
        let folder = Folder::new();
        folder.write("out", "old");
        let mut child = spawn(&folder, "solve -o out");
        // Standard input stays open, so that the command cannot finish.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"1 1\n.\n").unwrap();
        wait_until(|| is_writing(&child, &folder, 1));

        send_signal(&child, signal);

        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(folder.text("out"), "old");
        // SIGKILL allows no cleaning up, which only Linux's unnamed files can do without.
        if signal != Signal::KILL || cfg!(target_os = "linux") {
            assert_eq!(folder.list("."), ["out"]);
        }
    }
}

#[test]
fn permissions_are_kept_or_follow_the_umask() {
    let folder = Folder::new();
    folder.write("x.in", UVA).write("old", "");
    folder.shell("chmod 604 old").ok();

    folder.shell("umask 027; fieldsweep solve x.in -o old && fieldsweep solve x.in -o new").ok();

    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(folder.text("old"), UVA_ANSWER);
    assert_eq!(mode("old"), 0o604);
    assert_eq!(mode("new"), 0o640);
}

#[test]
fn symlinks_are_followed_even_when_they_dangle() {
    let folder = Folder::new();
    folder.write("d/real", "old");
    folder.shell("ln -s real d/link; ln -s d/link chain; ln -s d/new dangling").ok();

    folder.pipe("solve -o chain", UVA).ok();
    assert!(folder.path("chain").is_symlink());
    assert_eq!(folder.text("d/real"), UVA_ANSWER);

    folder.pipe("solve -o dangling", UVA).ok();
    assert!(folder.path("dangling").is_symlink());
    assert_eq!(folder.text("d/new"), UVA_ANSWER);
}

#[test]
fn a_symlink_to_itself_is_exit_2() {
    let folder = Folder::new();
    folder.shell("ln -s loop loop").ok();

    folder.pipe("solve -o loop", UVA).exits(2).says("loop: cannot write");
}

#[test]
fn fifos_are_read_and_written_not_replaced() {
    let folder = Folder::new();
    folder.write("x.in", UVA);

    let script = "mkfifo in out; cat x.in >in & cat out & fieldsweep solve in -o out; wait";
    folder.shell(script).ok().prints(UVA_ANSWER);

    assert!(fs::metadata(folder.path("out")).unwrap().file_type().is_fifo());
}

#[test]
fn an_output_that_is_the_input_is_refused() {
    let folder = Folder::new();
    folder.write("x.in", UVA);
    folder.shell("ln x.in hard; ln -s x.in soft").ok();

    for args in [
        "solve x.in -o x.in",
        "solve x.in -o hard",
        "tidy x.in -o soft",
        "solve x.in >>x.in",
        "solve -o x.in <x.in",
    ] {
        folder.shell(&format!("fieldsweep {args}")).exits(2).says("same file");
        assert_eq!(folder.text("x.in"), UVA);
    }
}

#[test]
fn a_full_disk_is_exit_2_and_leaves_nothing() {
    let folder = Folder::new();

    // A limit on the size of files stands in for a full disk.
    let to_files = folder.shell("ulimit -f 64; fieldsweep gen --size 1MB -o x.in --answer x.ans");
    to_files.exits(2).says("x.in: cannot write");
    assert!(folder.list(".").is_empty());

    let to_stdout =
        folder.shell("trap '' XFSZ; ulimit -f 1; fieldsweep gen | fieldsweep solve >out");
    to_stdout.exits(2).says("<stdout>: cannot write");
}

#[test]
fn an_input_that_shrinks_is_exit_2() {
    let folder = Folder::new();
    folder.run("gen --size 40MB -o x.in").ok();
    let mut child = spawn(&folder, "solve x.in");
    // One byte shows that the solver has started. It cannot get far until the rest is read.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();

    let input = fs::File::options().write(true).open(folder.path("x.in")).unwrap();
    input.set_len(30_000_000).unwrap();

    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(message.contains("x.in: cannot read: the file ends short"), "{message}");
}

#[test]
fn a_closed_pipe_stops_endless_work_quietly() {
    let script = "fieldsweep gen --size 100TB | fieldsweep tidy | fieldsweep solve | head -n 1";

    Folder::new().shell(script).ok().prints("Field #1:\n");
}

#[test]
fn a_closed_pipe_that_abandons_an_answer_is_exit_2() {
    let folder = Folder::new();

    let ran = folder.shell("fieldsweep gen --size 100TB --answer x.ans | head -n 1");

    ran.exits(2).says("abandoned");
    assert!(folder.list(".").is_empty());
}

#[test]
fn a_verdict_keeps_its_exit_code_on_a_closed_pipe() {
    let folder = Folder::new();
    folder.write("x.in", UVA);
    let mut child = spawn(&folder, "check x.in");

    drop(child.stdout.take());
    // The output to judge is empty, which is a wrong answer.
    drop(child.stdin.take());

    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_slow_stream_is_answered_field_by_field() {
    for line_end in ["\n", "\r"] {
        let folder = Folder::new();
        let mut child = spawn(&folder, "solve");
        let mut stdin = child.stdin.take().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        let field = "1 2\n*.\n".replace('\n', line_end);

        for number in 1..=6 {
            stdin.write_all(field.as_bytes()).unwrap();

            let separator = if number == 1 { "" } else { "\n" };
            let expected = format!("{separator}Field #{number}:\n*1\n");
            let mut answer = vec![0; expected.len()];
            stdout.read_exact(&mut answer).unwrap();
            assert_eq!(answer, expected.as_bytes());
        }

        write!(stdin, "0 0{line_end}").unwrap();
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn an_error_in_a_stream_is_reported_without_waiting_for_its_end() {
    let folder = Folder::new();
    let mut child = spawn(&folder, "solve -o out");
    let input = "1 1\n.\n".repeat(300_000) + "x\n";

    // Standard input stays open until the test ends.
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();

    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("<stdin>:600001:1"), "{message}");
}

#[test]
fn outputs_are_replaced_together_or_not_at_all() {
    struct Case {
        answer: &'static str,
        reason: &'static str,
    }
    let cases = [
        Case { answer: "missing/", reason: "cannot write: that is the name of a folder" },
        Case { answer: "missing/x", reason: "cannot write: No such file or directory" },
        Case { answer: "folder", reason: "cannot write: Is a directory" },
        Case { answer: "folder/.", reason: "cannot write: Is a directory" },
        Case { answer: "x.xz", reason: "the name promises a kind of file that is not written" },
    ];
    let folder = Folder::new();
    folder.write("g", "old").write("folder/x", "");

    for Case { answer, reason } in cases {
        let ran = folder.run(&format!("gen -o g --answer {answer}"));

        ran.exits(2).says(&format!("{answer}: {reason}"));
        assert_eq!(folder.text("g"), "old");
        assert_eq!(folder.list("."), ["folder", "g"]);
    }
}

#[test]
fn an_output_in_a_missing_folder_is_exit_2() {
    let folder = Folder::new();
    folder.run("gen -o missing/x").exits(2).says("No such file or directory");
    folder.run("dataset -o missing/x --tests 1").exits(2).says("No such file or directory");
}

#[test]
fn two_outputs_are_compared_by_identity() {
    let folder = Folder::new();
    folder.write("e.in", UVA).write("e.txt", "1 1\n.\n0 0\n");

    folder.run("solve e.in ./e.txt --out-ext ans --force").exits(2).says("share this output");

    assert_eq!(folder.text("e.ans"), UVA_ANSWER);
}

#[test]
fn outputs_are_compared_with_inputs_by_identity() {
    let folder = Folder::new();
    folder.write("a.in", UVA).write("a.ans", UVA);
    folder.shell("ln -s a.ans b.in").ok();

    folder.run("solve a.in b.in --out-ext ans --force").exits(2).says("same file");

    assert_eq!(folder.text("a.ans"), UVA);
}

#[test]
fn a_name_that_promises_another_kind_of_file_is_refused() {
    let folder = Folder::new();

    for name in ["x.in.xz", "x.bz2", "x.ZIP", "x.tgz", "x.tar.gz", "x.7z"] {
        folder.run(&format!("gen -o {name}")).exits(2).says("not written");
    }
    folder.run("dataset -o d.tar.gz").exits(2).says("a folder or a .zip");

    assert!(folder.list(".").is_empty());
}

#[test]
fn other_spellings_of_gz_and_zst_are_compressed() {
    let folder = Folder::new();

    folder.run("gen -o x.zstd --answer y.GZ").ok();

    assert!(folder.read("x.zstd").starts_with(b"\x28\xb5\x2f\xfd"));
    assert!(folder.read("y.GZ").starts_with(b"\x1f\x8b"));
}

/// These need Linux's `/proc`, its `/dev/full` or its limit on address space.
#[cfg(target_os = "linux")]
mod linux {
    use std::process::Command;

    use super::*;
    use crate::support::{Ran, program};

    /// Runs `script` with 1 GiB of address space, unless it runs under an emulator, which needs
    /// more than that for itself.
    fn shell_with_limited_memory(script: &str) -> Ran {
        let is_emulated = program().len() > 1;
        let limit = if is_emulated { "" } else { "ulimit -v 1048576;" };
        Folder::new().shell(&format!("{limit} {script}"))
    }

    /// Checks that a `solve -o out` that `command` starts outlives `signals`, and finishes its job.
    fn assert_solve_ignores(signals: &[Signal], mut command: Command) {
        let folder = Folder::new();
        command.args(program()).args(["solve", "-o", "out"]).current_dir(folder.path("."));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        wait_until(|| is_writing(&child, &folder, 0));

        for &signal in signals {
            send_signal(&child, signal);
        }
        child.stdin.take().unwrap().write_all(UVA.as_bytes()).unwrap();

        assert!(child.wait().unwrap().success());
        assert_eq!(folder.text("out"), UVA_ANSWER);
    }

    #[test]
    fn limits_are_refused_within_a_gibibyte_of_address_space() {
        let run = shell_with_limited_memory;
        run("echo 1000000000 1000000 | fieldsweep solve").exits(1).says("found 0 rows");
        run("echo 1000000000001 1 | fieldsweep solve").exits(1).says("expected 1 to 1000000000000");
        run("head -c 100000000 /dev/zero | fieldsweep solve -f uva").exits(1).says("64 MiB");
    }

    #[test]
    fn many_threads_fit_in_a_gibibyte_of_address_space() {
        let run = shell_with_limited_memory;
        let many_fields = "fieldsweep gen --size 20MB -j16";
        run(&format!("{many_fields} | fieldsweep solve -j16 | head -c 5")).ok().prints("Field");

        // These two need their memory after every thread has started.
        let wide_field = "fieldsweep gen -j20 -f f149 --fields 1 --rows 6 --cols 10000000";
        run(&format!("{wide_field} --density 0 | fieldsweep solve -j20")).ok().prints("0 0\n");

        let late_long_line = "(fieldsweep gen -f noip --size 9MB; head -c 99MB /dev/zero)";
        run(&format!("{late_long_line} | fieldsweep solve -j20 >out")).exits(1).says("64 MiB");
    }

    #[test]
    fn a_hangup_is_ignored_under_nohup() {
        assert_solve_ignores(&[Signal::HUP], Command::new("nohup"));
    }

    #[test]
    fn signals_that_the_parent_ignores_stay_ignored_as_under_nohup() {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' INT TERM QUIT; exec "$@""#, "sh"]);

        assert_solve_ignores(&[Signal::INT, Signal::TERM, Signal::QUIT], shell);
    }

    #[test]
    fn a_file_behind_a_descriptor_is_appended_to() {
        let folder = Folder::new();
        folder.write("s.in", UVA);
        folder.shell("ln -s /dev/fd/3 link").ok();

        for output in [
            "-o /dev/fd/3 3>>log",
            "-o /proc/self/fd/3 3>>log",
            "-o link 3>>log",
            "-o /dev/stderr 2>>log",
            "-o /dev/stdout 1>>log",
        ] {
            folder.write("log", "keep\n");
            folder.shell(&format!("fieldsweep solve s.in {output}")).ok();
            assert_eq!(folder.text("log"), format!("keep\n{UVA_ANSWER}"), "{output}");
        }
    }

    #[test]
    fn every_failed_write_is_exit_2() {
        let folder = Folder::new();
        folder.run("gen --size 1MB -o x.in").ok();

        for command in ["solve x.in >out", "bench --size 1MB", "gen --size 9MB -o x.zst"] {
            let ran = folder.shell(&format!("ulimit -f 8; fieldsweep {command}"));
            ran.exits(2).says("File too large");
        }
        folder.shell("fieldsweep --help >/dev/full").exits(2).says("<stdout>: cannot write");
    }
}
