//! The messages between fieldsweep and a supervisor process, and the files that they share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::sandbox::Sandbox;

/// The name of the file that is the program's standard input, within the run's folder.
pub(super) const STDIN: &str = "stdin";
/// The name of the file that is its standard output.
pub(super) const STDOUT: &str = "stdout";
/// The name of the file that is its standard error.
pub(super) const STDERR: &str = "stderr";
/// The number of bytes that are kept of a very long standard error. The supervisor cuts the file
/// back to this length, and a report reads this much from its two ends.
pub(super) const KEPT_STDERR_BYTES: usize = 64 << 10;

/// What a program's standard input and output are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Streams {
    /// The files [`STDIN`] and [`STDOUT`].
    Files,
    /// The supervisor's own, which are pipes.
    Pipes,
}

/// The last argument of a supervisor whose program has [`Streams::Pipes`].
pub(crate) const PIPES_ARGUMENT: &str = "--pipes";

/// The limits on one run, for all of its processes together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub wall_time: Duration,
    pub cpu_time: Option<Duration>,
    /// The maximum resident set, in bytes.
    pub memory: Option<u64>,
}

/// What a supervisor is asked to run.
///
/// Paths are `OsString`s, because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RunRequest {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Variables to add to the program's environment, each as a name and a value.
    pub environment: Vec<(OsString, OsString)>,
    /// The run's folder, which holds the files of the three standard streams.
    pub folder: OsString,
    /// Where the program runs. `None` is the current folder.
    pub working_folder: Option<OsString>,
    /// The file that the output is expected in.
    pub output: OsString,
    pub max_output_bytes: u64,
    pub stack_bytes: u64,
    pub limits: RunLimits,
    pub sandbox: Option<Sandbox>,
}

impl RunRequest {
    /// The path of [`STDIN`], [`STDOUT`] or [`STDERR`].
    pub fn stream_path(&self, name: &str) -> PathBuf {
        Path::new(&self.folder).join(name)
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Success,
    /// The program exited with a code other than 0, which the text gives.
    Failure(String),
    /// The program was killed. The text gives the signal.
    Killed(String),
    PastWallTime,
    PastCpuTime,
    PastMemory,
    PastOutput,
    /// The program had more than this many processes and threads.
    PastThreads(u64),
}

impl Exit {
    /// Whether the program was stopped for a limit, or had passed one when it ended.
    pub fn is_past_limit(&self) -> bool {
        !matches!(self, Self::Success | Self::Failure(_) | Self::Killed(_))
    }
}

/// How a run ended, and what it used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub exit: Exit,
    pub wall_time: Duration,
    pub cpu_time: Duration,
    /// The part of the CPU time that the kernel spent for the program, and for the processes that
    /// it waited for.
    pub system_time: Duration,
    /// The peak resident set, in bytes.
    pub memory: u64,
    /// Whether it read from its standard input. Opening that again, as `/dev/stdin`, is not seen, and
    /// neither is reading a pipe.
    pub has_read_stdin: bool,
}

/// What a supervisor sends back: the usage, or why the program could not be started.
pub(super) type Reply = Result<Usage, String>;
