//! The two things that can be run: a user's program, and a compiler that builds one.

use std::ffi::OsString;
use std::path::PathBuf;

use super::io::{Io, Paths};
use crate::model::text::escape;

/// A command line, with its environment and what it may read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Variables to add to the environment, each as a name and a value.
    pub environment: Vec<(OsString, OsString)>,
    /// Whether it runs in the sandbox.
    pub is_confined: bool,
    /// The folders of its toolchain. The sandbox lets it read them, except for any secrets in them.
    pub toolchain: Vec<PathBuf>,
    /// Its own files and folders, which the sandbox always lets it read.
    pub own_files: Vec<PathBuf>,
}

impl Invocation {
    /// The first word of the command, escaped for messages.
    pub fn name(&self) -> String {
        match self.command.first() {
            Some(word) => escape(word.as_encoded_bytes()),
            None => String::new(),
        }
    }

    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.environment.push((name.into(), value.into()));
    }
}

/// A program that is ready to be run on an input.
#[derive(Clone, Debug)]
pub(crate) struct Executable {
    pub invocation: Invocation,
    /// Whether it always runs in an empty folder of its own. Otherwise it runs in the current
    /// folder, unless it is confined or uses named files.
    pub has_own_folder: bool,
    /// Files to copy into its own folder before each run, by their relative paths.
    pub copied_files: Vec<PathBuf>,
    /// Folders to create there, by their relative paths.
    pub created_folders: Vec<PathBuf>,
    pub io: Io,
    /// Whether Enter is pressed for it once, if its standard input is free for that.
    pub presses_enter: bool,
    /// Whether it runs without limits on time and memory, as fieldsweep's own engines do.
    pub is_unlimited: bool,
    pub allowance: Allowance,
}

impl Executable {
    /// A program that runs in the current folder, within the stated limits.
    pub fn new(invocation: Invocation) -> Self {
        Self {
            invocation,
            has_own_folder: false,
            copied_files: Vec::new(),
            created_folders: Vec::new(),
            io: Io::default(),
            presses_enter: false,
            is_unlimited: false,
            allowance: Allowance { time_factor: 1.0, memory_factor: 1, runtime_memory: 0 },
        }
    }

    /// The lines of its standard input, if its input is in a named file.
    pub(super) fn typed_lines(&self) -> Vec<&str> {
        let mut lines = Vec::new();
        if self.io.paths == Paths::Typed {
            lines.extend(self.io.files.names());
        }
        if self.presses_enter {
            lines.push("");
        }
        lines
    }
}

/// How far one program may go beyond the stated limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Multiplies the limits on wall time and CPU time.
    pub time_factor: f64,
    /// Multiplies the memory limit.
    pub memory_factor: u64,
    /// The bytes that are added to the memory limit for the language's runtime.
    pub runtime_memory: u64,
}

impl Allowance {
    /// The bytes that the program may really use under a `stated` memory limit.
    pub fn memory_limit(self, stated: u64) -> u64 {
        stated.saturating_mul(self.memory_factor).saturating_add(self.runtime_memory)
    }
}

/// One call of a compiler.
#[derive(Clone, Debug)]
pub(crate) struct CompilerCall {
    pub invocation: Invocation,
    /// Where the compiler runs. `None` is the current folder.
    pub working_folder: Option<PathBuf>,
    /// The folder that the compiler builds into.
    pub output_folder: PathBuf,
}
