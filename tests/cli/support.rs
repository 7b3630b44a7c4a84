//! Running the command in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Only ends a test that would otherwise hang.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub const UVA: &str = "2 3\n*..\n..*\n1 1\n.\n0 0\n";
pub const UVA_ANSWER: &str = "Field #1:\n*21\n12*\n\nField #2:\n0\n";
pub const FORMATS: [&str; 3] = ["uva", "noip", "detector"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The command, behind the emulator in `FIELDSWEEP_TEST_RUNNER` if there is one.
pub fn program() -> Vec<String> {
    let runner = std::env::var("FIELDSWEEP_TEST_RUNNER").unwrap_or_default();
    runner.split_whitespace().chain([env!("CARGO_BIN_EXE_fieldsweep")]).map(str::to_owned).collect()
}

pub fn tree(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(top)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(top).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The sorted names in a folder within this one.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Every file under a folder within this one, by its path from there.
    pub fn tree(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path(name))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Compiles C `source` into the program `name`.
    #[cfg(unix)]
    pub fn compile(&self, name: &str, source: &str) -> &Self {
        let mut compiler = Command::new("cc");
        compiler.args(["-O1", "-w", "-x", "c", "-", "-o"]).arg(self.path(name));
        Ran::of(compiler, source.as_bytes()).ok();
        self
    }

    pub fn command<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Command {
        #[cfg(unix)]
        heed_signals();
        let program = program();
        let mut command = Command::new(&program[0]);
        command
            .args(&program[1..])
            .args(args)
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// `args` are split at spaces.
    pub fn run(&self, args: &str) -> Ran {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(args.split_whitespace()), input.as_ref())
    }

    /// Runs a bash script in which `fieldsweep` is the command.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let mut command = Command::new("bash");
        let script =
            format!("set -o pipefail; fieldsweep() {{ {} \"$@\"; }}; {script}", program_in_shell());
        command.args(["-c", &script]).current_dir(self.0.path());
        Ran::of(command, b"")
    }
}

#[cfg(unix)]
pub fn program_in_shell() -> String {
    shlex::try_join(program().iter().map(String::as_str)).unwrap()
}

impl Ran {
    pub fn of(command: Command, input: &[u8]) -> Self {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .timeout(PATIENCE)
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
            bytes: output.stdout,
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn fits_a_terminal(self) -> Self {
        assert_eq!(self.out.lines().find(|line| line.chars().count() > 80), None);
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{:.2000}{}", self.out, self.err);
        self
    }

    /// Exits 0 with nothing on standard error.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.err, "");
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        assert_eq!(self.out, expected, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn shows(self, part: &str) -> Self {
        assert!(self.out.contains(part), "no {part:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        self
    }
}

#[cfg(unix)]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Tests that run in the background or under `nohup` start with signals ignored, and so would the
/// commands that they send those signals to. A signal that is caught is not passed on as ignored.
#[cfg(unix)]
fn heed_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGHUP, SIGINT, SIGQUIT] {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}
