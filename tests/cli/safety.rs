//! Nothing is lost: files under errors and signals, special files, pipes and limits.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, UVA, UVA_ANSWER, program, wait_until};

fn spawn(folder: &Folder, args: &str) -> Child {
    let mut command = folder.command(args.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Whether `child` has begun an output, with or without a name, in a folder that had `files`.
fn is_writing(child: &Child, folder: &Folder, files: usize) -> bool {
    let open = fs::read_dir(format!("/proc/{}/fd", child.id())).into_iter().flatten().flatten();
    let top = folder.path(".").canonicalize().unwrap();
    folder.list(".").len() > files
        || open.flat_map(|fd| fs::read_link(fd.path())).any(|file| file.starts_with(&top))
}

#[test]
fn an_error_leaves_the_old_output_and_no_litter() {
    let folder = Folder::new();
    for command in ["solve", "tidy"] {
        folder.write("out", "old").pipe(&format!("{command} -o out"), "1 1\n.\n1 1\nx\n").exits(1);
        assert_eq!(
            (folder.list("."), folder.text("out")),
            (vec!["out".to_owned()], "old".to_owned())
        );
    }
}

#[test]
fn a_signal_leaves_the_old_output() {
    for signal in [Signal::INT, Signal::TERM, Signal::QUIT, Signal::KILL] {
        let folder = Folder::new();
        let mut child = spawn(folder.write("out", "old"), "solve -o out");
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"1 1\n.\n").unwrap();
        wait_until(|| is_writing(&child, &folder, 1));
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(folder.text("out"), "old");
        assert!(
            folder.list(".") == ["out"] || (signal == Signal::KILL && !cfg!(target_os = "linux"))
        );
    }
}

#[test]
fn permissions_are_kept_or_follow_the_umask() {
    let folder = Folder::new();
    folder
        .write("x.in", UVA)
        .write("old", "")
        .shell(
            "chmod 604 old; umask 027; fieldsweep solve x.in -o old; fieldsweep solve x.in -o new",
        )
        .ok();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old"), mode("new")], [0o604, 0o640]);
}

#[test]
fn symlinks_are_followed_even_when_they_dangle() {
    let folder = Folder::new();
    folder
        .write("d/real", "old")
        .shell("ln -s real d/link; ln -s d/link first; ln -s d/new dangling; ln -s loop loop")
        .ok();
    for (link, target) in [("first", "d/real"), ("dangling", "d/new")] {
        folder.pipe(&format!("solve -o {link}"), UVA).ok();
        assert!(folder.path(link).is_symlink());
        assert_eq!(folder.text(target), UVA_ANSWER);
    }
    folder.pipe("solve -o loop", UVA).exits(2).says("loop: cannot write");
}

#[test]
fn fifos_are_read_and_written_not_replaced() {
    let folder = Folder::new();
    let script = "mkfifo in out; cat x.in >in & cat out & fieldsweep solve in -o out; wait";
    folder.write("x.in", UVA).shell(script).ok().prints(UVA_ANSWER);
    assert!(fs::metadata(folder.path("out")).unwrap().file_type().is_fifo());
}

#[test]
fn an_output_that_is_the_input_is_refused() {
    let folder = Folder::new();
    folder.write("x.in", UVA).shell("ln x.in hard; ln -s x.in soft").ok();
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
fn a_full_disk_is_trouble_and_leaves_nothing() {
    let folder = Folder::new();
    folder
        .shell("ulimit -f 64; fieldsweep gen --size 1MB -o x.in --answer x.ans")
        .exits(2)
        .says("x.in: cannot write");
    assert!(folder.list(".").is_empty());
    folder
        .shell("trap '' XFSZ; ulimit -f 1; fieldsweep gen | fieldsweep solve >out")
        .exits(2)
        .says("<stdout>: cannot write");
}

#[test]
fn an_input_that_shrinks_is_trouble() {
    let folder = Folder::new();
    folder.run("gen --size 40MB -o x.in").ok();
    let mut child = spawn(&folder, "solve x.in");
    // Until its output is read, the solver cannot get far.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    fs::File::options().write(true).open(folder.path("x.in")).unwrap().set_len(30_000_000).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("x.in: cannot read: the file ends short")
    );
}

#[test]
fn a_closed_pipe_stops_endless_work_quietly() {
    let folder = Folder::new();
    folder
        .shell("fieldsweep gen --size 100TB | fieldsweep tidy | fieldsweep solve | head -n 1")
        .ok()
        .prints("Field #1:\n");
    folder
        .shell("fieldsweep gen --size 100TB --answer x.ans | head -n 1")
        .exits(2)
        .says("abandoned");
    assert!(folder.list(".").is_empty());
}

#[test]
fn a_verdict_keeps_its_exit_code_on_a_closed_pipe() {
    let folder = Folder::new();
    let mut child = spawn(folder.write("x.in", UVA), "check x.in");
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_slow_stream_is_answered_field_by_field() {
    for line_end in ["\n", "\r"] {
        let folder = Folder::new();
        let mut child = spawn(&folder, "solve");
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        for field in 1..=6 {
            stdin.write_all("1 2\n*.\n".replace('\n', line_end).as_bytes()).unwrap();
            let expected = format!("{}Field #{field}:\n*1\n", if field > 1 { "\n" } else { "" });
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
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(("1 1\n.\n".repeat(300_000) + "x\n").as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn limits_are_refused_within_a_gibibyte_of_address_space() {
    // An emulator needs more than that for itself.
    let limit = if program().len() == 1 { "ulimit -v 1048576" } else { ":" };
    let run = |script: &str| Folder::new().shell(&format!("{limit}; {script}"));
    run("echo 1000000000 1000000 | fieldsweep solve").exits(1).says("found 0 rows");
    run("echo 1000000000001 1 | fieldsweep solve").exits(1).says("expected 1 to 1000000000000");
    run("head -c 100000000 /dev/zero | fieldsweep solve -f uva").exits(1).says("64 MiB");
    run("fieldsweep gen --size 20MB -j16 | fieldsweep solve -j16 | head -c 5").ok().prints("Field");
    // These need their memory after every thread has started.
    let wide = "fieldsweep gen -j20 -f f149 --fields 1 --rows 6 --cols 10000000 --density 0";
    run(&format!("{wide} | fieldsweep solve -j20")).ok().prints("0 0\n");
    run("(fieldsweep gen -f noip --size 9MB; head -c 99MB /dev/zero) | fieldsweep solve -j20 >out")
        .exits(1)
        .says("64 MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn a_hangup_is_ignored_under_nohup() {
    let folder = Folder::new();
    let mut command = std::process::Command::new("nohup");
    command.args(program()).args(["solve", "-o", "out"]).current_dir(folder.path("."));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| is_writing(&child, &folder, 0));
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    child.stdin.take().unwrap().write_all(UVA.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.text("out"), UVA_ANSWER);
}

#[test]
fn outputs_are_replaced_together_or_not_at_all() {
    let folder = Folder::new();
    folder.write("g", "old").write("folder/x", "");
    for answer in ["missing/", "missing/x", "folder", "folder/.", "x.xz"] {
        folder.run(&format!("gen -o g --answer {answer}")).exits(2).says(answer);
        assert_eq!((folder.text("g"), folder.list(".").len()), ("old".to_owned(), 2));
    }
    folder.run("gen -o missing/x").exits(2).says("No such file or directory");
    folder.run("dataset -o missing/x --tests 1").exits(2).says("No such file or directory");
}

#[test]
fn outputs_are_compared_with_inputs_by_identity() {
    let folder = Folder::new();
    folder.write("e.in", UVA).write("e.txt", "1 1\n.\n0 0\n");
    folder.run("solve e.in ./e.txt --out-ext ans --force").exits(2).says("share this output");
    assert_eq!(folder.text("e.ans"), UVA_ANSWER);
    folder.write("a.in", UVA).write("a.ans", UVA).shell("ln -s a.ans b.in").ok();
    folder.run("solve a.in b.in --out-ext ans --force").exits(2).says("same file");
    assert_eq!(folder.text("a.ans"), UVA);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_behind_a_descriptor_is_appended_to() {
    let folder = Folder::new();
    folder.write("s.in", UVA).shell("ln -s /dev/fd/3 link").ok();
    for target in ["/dev/fd/3 3", "/proc/self/fd/3 3", "link 3", "/dev/stderr 2", "/dev/stdout 1"] {
        folder
            .write("log", "keep\n")
            .shell(&format!("fieldsweep solve s.in -o {target}>>log"))
            .ok();
        assert_eq!(folder.text("log"), format!("keep\n{UVA_ANSWER}"), "{target}");
    }
}

#[test]
fn a_name_that_promises_another_kind_of_file_is_refused() {
    let folder = Folder::new();
    for name in ["x.in.xz", "x.bz2", "x.ZIP", "x.tgz", "x.tar.gz", "x.7z"] {
        folder.run(&format!("gen -o {name}")).exits(2).says("not written");
    }
    folder.run("dataset -o d.tar.gz").exits(2).says("a folder or a .zip");
    assert!(folder.list(".").is_empty());
    folder.run("gen -o x.zstd --answer y.GZ").ok();
    assert_eq!([folder.read("x.zstd")[0], folder.read("y.GZ")[0]], [0x28, 0x1f]);
}

#[test]
#[cfg(target_os = "linux")]
fn every_failed_write_is_exit_2() {
    let folder = Folder::new();
    folder.run("gen --size 1MB -o x.in").ok();
    for command in ["solve x.in >out", "bench --size 1MB", "gen --size 9MB -o x.zst"] {
        folder.shell(&format!("ulimit -f 8; fieldsweep {command}")).exits(2).says("File too large");
    }
    folder.shell("fieldsweep --help >/dev/full").exits(2).says("<stdout>: cannot write");
}

#[test]
#[cfg(target_os = "linux")]
fn signals_that_the_parent_ignores_stay_ignored_as_under_nohup() {
    let (folder, mut command) = (Folder::new(), std::process::Command::new("sh"));
    command.args(["-c", r#"trap '' INT TERM QUIT; exec "$@" solve -o out"#, "sh"]).args(program());
    let mut child = command.current_dir(folder.path(".")).stdin(Stdio::piped()).spawn().unwrap();
    wait_until(|| is_writing(&child, &folder, 0));
    for signal in [Signal::INT, Signal::TERM, Signal::QUIT] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    child.stdin.take().unwrap().write_all(UVA.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.text("out"), UVA_ANSWER);
}
