//! What only a terminal gets: colour, the progress bar, and an input that ends at `0 0`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Stdio};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::support::{Folder, PATIENCE, UVA, UVA_ANSWER, wait_until};

/// The two ends of a pseudo-terminal.
struct Terminal {
    /// Reading it gives what is on the screen, and writing it types.
    user_end: File,
    command_end: File,
}

impl Terminal {
    fn open() -> Self {
        let user_end = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&user_end).unwrap();
        pty::unlockpt(&user_end).unwrap();

        let name = pty::ptsname(&user_end, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let command_end = rustix::fs::open(&name, flags, Mode::empty()).unwrap();
        Self { user_end: user_end.into(), command_end: command_end.into() }
    }
}

/// A running command whose standard error is a terminal, and whose other streams are pipes.
struct OnTerminal {
    child: Child,
    /// Holding both ends keeps the terminal readable after the command has ended.
    terminal: Terminal,
}

impl OnTerminal {
    /// `no_color` is the value of the variable `NO_COLOR`, which has no effect if it is empty.
    fn start(folder: &Folder, args: &str, no_color: &str) -> Self {
        let terminal = Terminal::open();
        let child = folder
            .command(args.split(' '))
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color)
            .env_remove("CLICOLOR")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(terminal.command_end.try_clone().unwrap())
            .spawn()
            .unwrap();
        Self { child, terminal }
    }

    /// Writes `text` to the command's standard input, and leaves that open.
    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Reads the screen up to and including `end`.
    fn read_until(&mut self, end: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(end.as_bytes()) {
            let Some(byte) = self.read_byte() else {
                panic!("no {end:?} after {:?}", String::from_utf8_lossy(&seen));
            };
            seen.push(byte);
        }
        String::from_utf8(seen).unwrap()
    }

    /// Reads the next byte on the screen. It is `None` if none comes within [`PATIENCE`].
    fn read_byte(&mut self) -> Option<u8> {
        let mut screen = [PollFd::new(&self.terminal.user_end, PollFlags::IN)];
        let timeout = PATIENCE.try_into().unwrap();
        let ready = rustix::io::retry_on_intr(|| poll(&mut screen, Some(&timeout))).unwrap();
        if ready == 0 {
            return None;
        }
        let mut byte = [0];
        self.terminal.user_end.read_exact(&mut byte).unwrap();
        Some(byte[0])
    }
}

#[test]
fn long_work_shows_progress_and_errors_are_coloured_unless_no_color_is_set() {
    struct Case {
        no_color: &'static str,
        error_start: &'static str,
    }
    let cases = [
        Case { no_color: "", error_start: "error:\x1b[0m <stdin>" },
        Case { no_color: "1", error_start: "error: <stdin>" },
    ];
    for Case { no_color, error_start } in cases {
        let folder = Folder::new();
        let mut solve = OnTerminal::start(&folder, "solve", no_color);

        solve.send("1 1\n.\n");
        let screen = solve.read_until("so far");
        assert!(screen.contains("B/s"), "{screen:?}");

        solve.send("x\n");
        let screen = solve.read_until("<stdin>");
        assert!(screen.ends_with(error_start), "{screen:?}");
        assert_eq!(solve.child.wait().unwrap().code(), Some(1));
    }
}

#[test]
#[ignore = "slow"]
fn every_long_command_shows_progress() {
    struct Case {
        args: &'static str,
        bar_contains: &'static str,
        bar_ends_with: &'static str,
    }
    // Each command waits for the rest of its input, for a reader of its output, or for its program.
    let cases = [
        Case { args: "tidy", bar_contains: "B/s", bar_ends_with: "so far" },
        Case { args: "validate", bar_contains: "B/s", bar_ends_with: "so far" },
        Case { args: "check - answer", bar_contains: "B/s", bar_ends_with: "so far" },
        Case { args: "gen --size 1GB", bar_contains: "B/s", bar_ends_with: " left" },
        Case {
            args: "judge set --timeout 300 -- sleep 300",
            bar_contains: "0 of 1 tests",
            bar_ends_with: " left",
        },
        Case {
            args: "judge recipe.toml --pipe -- sleep 300",
            bar_contains: "of 1.00 GiB",
            bar_ends_with: " left",
        },
        Case {
            args: "stress --timeout 300 -- sleep 300",
            bar_contains: "0 of 500 runs",
            bar_ends_with: " left",
        },
    ];
    let folder = Folder::new();
    folder.write("set/1.in", UVA).write("answer", UVA_ANSWER);
    folder.write("recipe.toml", "version = 1\n[[set]]\nname = 'a'\nsize = '1GiB'\n");

    for Case { args, bar_contains, bar_ends_with } in cases {
        let mut command = OnTerminal::start(&folder, args, "");
        command.send("2 3\n*..\n");

        let screen = command.read_until(bar_ends_with);
        assert!(screen.contains(bar_contains), "{args}: {screen:?}");

        kill_process(Pid::from_child(&command.child), Signal::TERM).unwrap();
        assert!(!command.child.wait().unwrap().success(), "{args}");
    }
}

#[test]
fn typed_input_ends_at_its_terminator() {
    let folder = Folder::new();
    let Terminal { user_end: mut keyboard, command_end } = Terminal::open();
    let mut solve =
        folder.command(["solve"]).stdin(command_end).stdout(Stdio::piped()).spawn().unwrap();

    // The keyboard stays open, so the command sees no end of file.
    keyboard.write_all(UVA.as_bytes()).unwrap();
    wait_until(|| solve.try_wait().unwrap().is_some());

    let output = solve.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stdout, UVA_ANSWER.as_bytes());
}
