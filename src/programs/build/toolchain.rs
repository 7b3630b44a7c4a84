//! Finding a compiler or an interpreter on this machine, with the folders that it reads.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::shell_words::words_of_variable;

/// A compiler or an interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tool {
    /// The environment variable in which the user can name it.
    pub variable: &'static str,
    pub default_command: &'static str,
    /// Arguments that make it print where it is really installed, since its command may be only a
    /// version manager's shim. The first line printed is the executable or its home, and the others
    /// are folders that it reads. Without any arguments, the tool is not asked.
    pub query: &'static [&'static str],
}

/// A tool as this machine has it.
#[derive(Clone, Debug)]
pub(super) struct Toolchain {
    /// The executable and its first arguments. It is never empty.
    pub command: Vec<OsString>,
    /// The folders that a sandbox must let the tool read.
    pub folders: Vec<PathBuf>,
}

impl Tool {
    /// Finds the tool, and remembers the result. Only the tool itself runs for that, and never a
    /// user's source.
    pub fn find(self) -> Toolchain {
        static FOUND: LazyLock<Mutex<HashMap<Tool, Toolchain>>> = LazyLock::new(Mutex::default);
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        found.entry(self).or_insert_with(|| self.search()).clone()
    }

    /// What the tool prints for `arguments` and an empty input, if it succeeds. It is asked only
    /// once.
    pub fn ask(self, arguments: &[&str]) -> Option<String> {
        type Answers = HashMap<(Tool, String), Option<String>>;
        static ANSWERS: LazyLock<Mutex<Answers>> = LazyLock::new(Mutex::default);

        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        let call = || output_of(&self.find().command, arguments);
        answers.entry((self, arguments.join(" "))).or_insert_with(call).clone()
    }

    pub fn accepts(self, arguments: &[&str]) -> bool {
        self.ask(arguments).is_some()
    }

    /// Whether the user has named the tool.
    pub fn is_named(self) -> bool {
        !words_of_variable(self.variable).is_empty()
    }

    fn search(self) -> Toolchain {
        let mut command = words_of_variable(self.variable);
        if command.is_empty() {
            command.push(self.default_command.into());
        }
        let mut folders = self.queried_paths(&command);

        let typed = Path::new(&command[0]);
        if command.len() == 1
            && let Some(real) = self.real_executable(&folders)
        {
            command[0] = real.into();
        } else if is_path(typed)
            && let Ok(absolute) = std::path::absolute(typed)
        {
            // A relative path would not be found from a run's own folder.
            command[0] = absolute.into();
        }

        folders.extend(command.iter().flat_map(|word| installation_of(word.as_ref())));
        Toolchain { command, folders }
    }

    /// The absolute paths that `command` prints when it is given the arguments of the query.
    fn queried_paths(self, command: &[OsString]) -> Vec<PathBuf> {
        if self.query.is_empty() {
            return Vec::new();
        }
        let printed = output_of(command, self.query).unwrap_or_default();
        printed.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect()
    }

    /// The executable behind a shim: the first of the queried paths, or a file in its `bin`.
    fn real_executable(self, queried_paths: &[PathBuf]) -> Option<PathBuf> {
        let first = queried_paths.first()?;
        let in_bin = first.join("bin").join(self.default_command);
        [first.clone(), in_bin].into_iter().find(|path| path.is_file())
    }
}

/// What `command` prints when it is given `arguments`, if it succeeds.
fn output_of(command: &[OsString], arguments: &[&str]) -> Option<String> {
    let mut call = Command::new(&command[0]);
    call.args(&command[1..]).args(arguments).stdin(Stdio::null());
    let output = call.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether a word of a command is a path, and not a bare name to look for on the `PATH`.
pub(super) fn is_path(word: &Path) -> bool {
    word.components().count() > 1
}

/// What a sandbox must allow so that the file which `word` names can be used.
///
/// That is the file itself. For a file in a `bin` folder it is also the whole installation above
/// it, unless that may hold the user's own files.
pub(super) fn installation_of(word: &Path) -> Vec<PathBuf> {
    let found = if is_path(word) { Ok(word.to_owned()) } else { which::which(word) };
    let Some(file) = found.ok().and_then(|found| found.canonicalize().ok()) else {
        return Vec::new();
    };

    let mut paths = vec![file.clone()];
    if let Some(bin) = file.parent()
        && bin.ends_with("bin")
        && let Some(installation) = bin.parent()
        && !may_hold_users_files(installation)
    {
        paths.push(installation.to_owned());
    }
    paths
}

/// Whether `folder` is `~/.local`, the user's home, a folder above the home, or one that has been
/// made a virtual environment of Python.
fn may_hold_users_files(folder: &Path) -> bool {
    let home = std::env::home_dir().unwrap_or_default();
    home.starts_with(folder) || folder == home.join(".local") || folder.join("pyvenv.cfg").exists()
}
