//! What only a terminal gets: colour, the progress bar, and an input that ends at `0 0`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::support::{Folder, PATIENCE, UVA, UVA_ANSWER, wait_until};

struct OnTerminal {
    child: Child,
    screen: File,
    /// Keeps the terminal open after the command has ended.
    _terminal: File,
}

/// The user's side of a new terminal, and the command's side.
fn open_terminal() -> (File, File) {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
    let terminal = rustix::fs::open(&name, flags, rustix::fs::Mode::empty()).unwrap();
    (screen.into(), terminal.into())
}

impl OnTerminal {
    /// Starts the command with its standard error on a terminal.
    fn start(folder: &Folder, args: &str, no_color: &str) -> Self {
        let (screen, terminal) = open_terminal();
        let mut command = folder.command(args.split(' '));
        command.env("TERM", "xterm").env("NO_COLOR", no_color).env_remove("CLICOLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(terminal.try_clone().unwrap());
        Self { child: command.spawn().unwrap(), screen, _terminal: terminal }
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn read_until(&mut self, end: &str) -> String {
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(end.as_bytes()) {
            let mut screen = [PollFd::new(&self.screen, PollFlags::IN)];
            let patience = PATIENCE.try_into().unwrap();
            let ready = rustix::io::retry_on_intr(|| poll(&mut screen, Some(&patience))).unwrap();
            assert_eq!(ready, 1, "no {end:?} after {:?}", String::from_utf8_lossy(&seen));
            self.screen.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        String::from_utf8(seen).unwrap()
    }
}

#[test]
fn long_work_shows_progress_and_errors_are_coloured_unless_no_color_is_set() {
    for (no_color, error) in [("", "error:\x1b[0m <stdin>"), ("1", "error: <stdin>")] {
        let folder = Folder::new();
        let mut solve = OnTerminal::start(&folder, "solve", no_color);
        solve.send("1 1\n.\n");
        assert!(solve.read_until("so far").contains("B/s"));
        solve.send("x\n");
        assert!(solve.read_until("<stdin>").ends_with(error));
        assert_eq!(solve.child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn every_long_command_shows_progress() {
    let folder = Folder::new();
    folder.write("set/1.in", UVA).write("answer", UVA_ANSWER);
    // Each waits for the rest of its input, for a reader of its output, or for its program.
    let runs = [
        ("tidy", "B/s", "so far"),
        ("validate", "B/s", "so far"),
        ("check - answer", "B/s", "so far"),
        ("gen --size 1GB", "B/s", " left"),
        ("judge set --timeout 300 -- sleep 300", "0 of 1 tests", " left"),
        ("stress --timeout 300 -- sleep 300", "0 of 500 runs", " left"),
    ];
    for (args, part, end) in runs {
        let mut command = OnTerminal::start(&folder, args, "");
        command.send("2 3\n*..\n");
        assert!(command.read_until(end).contains(part), "{args}");
        kill_process(Pid::from_child(&command.child), Signal::TERM).unwrap();
        assert!(!command.child.wait().unwrap().success());
    }
}

#[test]
fn typed_input_ends_at_its_terminator() {
    let folder = Folder::new();
    let (mut keyboard, terminal) = open_terminal();
    let mut solve =
        folder.command(["solve"]).stdin(terminal).stdout(Stdio::piped()).spawn().unwrap();
    keyboard.write_all(UVA.as_bytes()).unwrap();
    wait_until(|| solve.try_wait().unwrap().is_some());
    let output = solve.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stdout, UVA_ANSWER.as_bytes());
}
