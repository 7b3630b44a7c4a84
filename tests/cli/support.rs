//! Running the command in a temporary folder, and checking what it did.
//!
//! A test makes a [`Folder`], writes files into it, and runs the command there. That returns a
//! [`Ran`], whose checks can be chained: `folder.run("solve x.in").exits(1).says("x.in:2:1")`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The maximum time that a test waits for anything. It only ends a test that would otherwise hang.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// A small canonical `uva` input, with two fields.
pub const UVA: &str = "2 3\n*..\n..*\n1 1\n.\n0 0\n";
/// The answer to [`UVA`].
pub const UVA_ANSWER: &str = "Field #1:\n*21\n12*\n\nField #2:\n0\n";
/// The formats that the command detects without being told.
pub const FORMATS: [&str; 3] = ["uva", "noip", "detector"];

const TERMINAL_COLUMNS: usize = 80;

/// The absolute path of a file in this repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The words that start the command: any emulator in `FIELDSWEEP_TEST_RUNNER`, and then its path.
pub fn program() -> Vec<String> {
    let emulator = std::env::var("FIELDSWEEP_TEST_RUNNER").unwrap_or_default();
    let mut words: Vec<String> = emulator.split_whitespace().map(str::to_owned).collect();
    words.push(env!("CARGO_BIN_EXE_fieldsweep").to_owned());
    words
}

/// [`program`], quoted for a shell script.
#[cfg(unix)]
pub fn program_in_shell() -> String {
    shlex::try_join(program().iter().map(String::as_str)).unwrap()
}

/// The bytes of every regular file under `top`, by its path from there, with `/` as the separator.
pub fn tree(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(top) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(top).unwrap();
            let name = relative.to_str().unwrap().replace('\\', "/");
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// Checks that `text` contains `part`.
#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text:.3000}");
}

/// `text` as little-endian UTF-16. It has a byte-order mark only if `text` starts with one.
pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A temporary folder, which is the current folder of the commands that it runs. Its methods take
/// names that are relative to it.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The absolute path of `name`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and creates its parent folders if they are missing.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Reads a file as bytes.
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Reads a file as UTF-8.
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The sorted paths of all the files under a folder within this one.
    pub fn paths(&self, name: &str) -> Vec<String> {
        self.tree(name).into_keys().collect()
    }

    /// Copies a folder of `tests/stored` to `destination`. The stored files stand for those that
    /// users hold, and must never be edited.
    pub fn copy_stored(&self, name: &str, destination: &str) {
        self.copy_from_project(&format!("tests/stored/{name}"), destination);
    }

    /// Copies the files under `source`, a folder of this repository, to `destination`.
    pub fn copy_from_project(&self, source: &str, destination: &str) {
        let files = tree(&project(source));
        assert!(!files.is_empty(), "{source} is empty");
        for (path, bytes) in files {
            self.write(&format!("{destination}/{path}"), bytes);
        }
    }

    /// Reads a file as JSON.
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The records of the tests in the manifest beside `dataset`.
    pub fn tests_of(&self, dataset: &str) -> Vec<serde_json::Value> {
        self.json(&format!("{dataset}.manifest.json"))["tests"].as_array().unwrap().clone()
    }

    /// Reads the first row after the headings of a CSV file, with each cell under its heading.
    #[cfg(unix)]
    pub fn first_csv_row(&self, name: &str) -> BTreeMap<String, String> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().next().unwrap().unwrap()
    }

    /// The sorted names of the entries in the subfolder `name`, which may be `.`.
    pub fn list(&self, name: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.path(name)).unwrap() {
            names.push(entry.unwrap().file_name().into_string().unwrap());
        }
        names.sort();
        names
    }

    /// The bytes of every file under the subfolder `name`, by its path from there.
    pub fn tree(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path(name))
    }

    /// Compiles C `source` into the program `name`.
    #[cfg(unix)]
    pub fn compile(&self, name: &str, source: &str) -> &Self {
        let mut compiler = Command::new("cc");
        compiler.args(["-O1", "-w", "-x", "c", "-", "-o"]).arg(self.path(name));
        Ran::of(compiler, source.as_bytes()).ok();
        self
    }

    /// The command with `args`, not yet started, for a test that sets its environment or streams.
    pub fn command<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Command {
        #[cfg(unix)]
        stop_ignoring_signals();

        let program = program();
        let mut command = Command::new(&program[0]);
        command
            .args(&program[1..])
            .args(args)
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the command with an empty standard input. `args` are split at whitespace.
    pub fn run(&self, args: &str) -> Ran {
        self.pipe(args, "")
    }

    /// Runs the command with `input` on standard input. `args` are split at whitespace.
    pub fn pipe(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(args.split_whitespace()), input.as_ref())
    }

    /// Runs a bash script in which `fieldsweep` is the command. A pipeline fails if any part does.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let program = program_in_shell();
        let script = format!("set -o pipefail; fieldsweep() {{ {program} \"$@\"; }}; {script}");

        // With the command on the `PATH` too, it can be the program that another copy judges.
        let own_folder = Path::new(env!("CARGO_BIN_EXE_fieldsweep")).parent().unwrap();
        let path = format!("{}:{}", own_folder.display(), std::env::var("PATH").unwrap());

        let mut command = Command::new("bash");
        command.env("PATH", path);
        command.args(["-c", &script]).current_dir(self.0.path());
        Ran::of(command, b"")
    }
}

/// What a finished process did. Each check panics if it fails, and otherwise returns `self`.
#[derive(Debug)]
pub struct Ran {
    /// The exit code. It is `None` if a signal ended the process.
    pub code: Option<i32>,
    /// Standard output, exactly.
    pub bytes: Vec<u8>,
    /// Standard output, with any invalid UTF-8 replaced.
    pub out: String,
    /// Standard error, with any invalid UTF-8 replaced.
    pub err: String,
}

impl Ran {
    /// Runs `command` to its end, with `input` on standard input.
    pub fn of(command: Command, input: &[u8]) -> Self {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .timeout(PATIENCE)
            .output()
            .unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
            bytes: output.stdout,
        }
    }

    /// Parses standard output as one JSON value.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Checks the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{:.2000}{}", self.out, self.err);
        self
    }

    /// Checks that the exit code is 0, and that standard error is empty.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.err, "");
        self.exits(0)
    }

    /// Checks that standard output is exactly `expected`.
    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        assert_eq!(self.out, expected, "{}", self.err);
        self
    }

    /// Checks that standard output contains `part`.
    #[track_caller]
    pub fn shows(self, part: &str) -> Self {
        assert!(self.out.contains(part), "no {part:?} in:\n{}", self.out);
        self
    }

    /// Checks that standard error contains `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        self
    }

    /// Checks that standard error does not contain `part`.
    #[track_caller]
    pub fn does_not_say(self, part: &str) -> Self {
        assert!(!self.err.contains(part), "unwanted {part:?} in:\n{}", self.err);
        self
    }

    /// Checks that no line of standard output is wider than 80 characters.
    #[track_caller]
    pub fn fits_a_terminal(self) -> Self {
        let too_wide = self.out.lines().find(|line| line.chars().count() > TERMINAL_COLUMNS);
        assert_eq!(too_wide, None);
        self
    }
}

/// Polls `condition` until it holds, and panics if that takes longer than [`PATIENCE`].
#[cfg(unix)]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    const POLL_INTERVAL: Duration = Duration::from_millis(5);

    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Makes the commands that the tests start respond to signals.
///
/// Tests that run in the background or under `nohup` start with some signals ignored, and a child
/// inherits that. A signal that is caught is reset to its default in a child, so this catches them
/// with a handler that does what the default would.
#[cfg(unix)]
fn stop_ignoring_signals() {
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, Once};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT};

    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [SIGHUP, SIGINT, SIGQUIT] {
            let always = Arc::new(AtomicBool::new(true));
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}
