//! What came of one run of a program, as data.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;

use crate::bugs::wrong::WrongSolution;
use crate::jobs::check::{Compare, Verdict};
use crate::model::error::Error;
use crate::programs::build::language::Language;
use crate::programs::run::runner::NamedFiles;

#[derive(Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub wall_time: Duration,
    pub cpu_time: Duration,
    pub memory: u64,
    /// These three are kept only for a failure. For a compile error, `stderr` is the compiler's.
    pub stderr: Vec<u8>,
    pub output: Option<Vec<u8>>,
    pub clues: Vec<Clue>,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Checked(Verdict),
    CompileError,
    /// With the exit code or signal, in words.
    Crashed(String),
    TimedOut(Duration),
    OutOfCpuTime(Duration),
    /// Past this many bytes.
    OutOfMemory(u64),
    TooMuchOutput(u64),
}

#[derive(Debug)]
pub(crate) enum Clue {
    /// The output is right, but the program crashed or ran out of time.
    OutputIsRight {
        has_exit_code: bool,
    },
    /// The start of an output that did not end.
    OutputStart(Vec<u8>),
    /// It printed next to nothing, and seems to use these files, or to want the input's path as an argument.
    UsesFiles(NamedFiles),
    WantsArgument,
    /// It ran out of time, in a language that judges often give more.
    SlowLanguage(Language),
    /// It printed its answer, which was expected in this file.
    NeedsFile(String),
    /// This comparison would accept it.
    OnlyWhitespace(Compare),
    Prompts,
    /// All the lines of the right answer are there, among other text.
    RightAmongPrompts,
    /// The same input has also passed.
    Flaky,
    /// Its outputs are those of a built-in wrong solution.
    BehavesLike(WrongSolution),
}

impl Attempt {
    pub fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            wall_time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            memory: 0,
            stderr: Vec::new(),
            output: None,
            clues: Vec::new(),
        }
    }

    pub fn compile_error(report: Vec<u8>) -> Self {
        Self { stderr: report, ..Self::of(Outcome::CompileError) }
    }
}

impl Outcome {
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Checked(verdict) if verdict.is_accepted())
    }

    pub fn is_too_slow(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::OutOfCpuTime(_))
    }

    /// The verdict. While an input is shrunk, outcomes with the same verdict count as the same
    /// failure.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Checked(verdict) => verdict.name(),
            Self::CompileError => "compile error",
            Self::Crashed(_) => "runtime error",
            Self::TimedOut(_) | Self::OutOfCpuTime(_) => "time limit exceeded",
            Self::OutOfMemory(_) => "memory limit exceeded",
            Self::TooMuchOutput(_) => "output limit exceeded",
        }
    }
}

/// What follows the name in a report.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checked(verdict) => {
                verdict.finding().map_or(Ok(()), |finding| write!(f, "{finding:#}"))
            }
            Self::CompileError => f.write_str("the program could not be built"),
            Self::Crashed(status) => write!(f, "the program ended with {status}"),
            Self::TimedOut(limit) => {
                write!(f, "the program was stopped after {} s", limit.as_secs_f64())
            }
            Self::OutOfCpuTime(limit) => {
                write!(f, "the program used more than {} s of CPU time", limit.as_secs_f64())
            }
            Self::OutOfMemory(bytes) => {
                write!(f, "the program needed more than {}", ByteSize(*bytes))
            }
            Self::TooMuchOutput(bytes) => {
                write!(f, "the program was stopped after {} of output", ByteSize(*bytes))
            }
        }
    }
}

#[derive(Debug)]
pub(crate) enum TestResult {
    Ran(Attempt),
    Skipped,
    /// The test itself is at fault.
    Malformed(Error),
}

impl TestResult {
    pub fn attempt(&self) -> Option<&Attempt> {
        if let Self::Ran(attempt) = self { Some(attempt) } else { None }
    }

    pub fn is_accepted(&self) -> bool {
        self.attempt().is_some_and(|attempt| attempt.outcome.is_accepted())
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Ran(attempt) => attempt.outcome.name(),
            Self::Skipped => "skipped",
            Self::Malformed(_) => "malformed input",
        }
    }
}
