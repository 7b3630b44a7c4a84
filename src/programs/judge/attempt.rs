//! What came of one run of a program, as data.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;

use super::verdict::RunVerdict;
use crate::bugs::wrong::WrongSolution;
use crate::jobs::check::{Compare, Verdict};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::programs::build::language::Language;
use crate::programs::run::io::Io;
use crate::programs::run::protocol::Usage;

/// One run of a program on one input.
#[derive(Debug)]
pub(crate) struct Attempt {
    pub outcome: RunOutcome,
    pub wall_time: Duration,
    pub cpu_time: Duration,
    /// The part of the CPU time that the kernel spent.
    pub system_time: Duration,
    /// The peak resident set, in bytes.
    pub memory: u64,
    /// The standard error of a run that failed. For a compile error it is the compiler's.
    pub stderr: Vec<u8>,
    /// The whole output, if it was checked, is wrong, and is short.
    pub wrong_output: Option<Vec<u8>>,
    /// The first field that the output lacks or has wrong, whatever the outcome.
    pub first_wrong_field: Option<u64>,
    /// The likely causes of a failure.
    pub clues: Vec<Clue>,
}

impl Attempt {
    /// An attempt that used no time or memory.
    pub fn of(outcome: RunOutcome) -> Self {
        Self {
            outcome,
            wall_time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            system_time: Duration::ZERO,
            memory: 0,
            stderr: Vec::new(),
            wrong_output: None,
            first_wrong_field: None,
            clues: Vec::new(),
        }
    }

    pub(super) fn measured(outcome: RunOutcome, usage: &Usage) -> Self {
        Self {
            wall_time: usage.wall_time,
            cpu_time: usage.cpu_time,
            system_time: usage.system_time,
            memory: usage.memory,
            ..Self::of(outcome)
        }
    }

    pub fn compile_error(report: Vec<u8>) -> Self {
        Self { stderr: report, ..Self::of(RunOutcome::CompileError) }
    }
}

/// How an attempt ended. A variant for a limit holds the limit that was passed.
#[derive(Debug)]
pub(crate) enum RunOutcome {
    /// The program ended properly, and its output was compared with the right answer.
    Checked(Verdict),
    CompileError,
    /// The text gives the exit code or the signal.
    Crashed(String),
    TimedOut(Duration),
    OutOfCpuTime(Duration),
    OutOfMemory(u64),
    TooMuchOutput(u64),
}

impl RunOutcome {
    pub fn verdict(&self) -> RunVerdict {
        match self {
            Self::Checked(checked) if checked.is_accepted() => RunVerdict::Accepted,
            Self::Checked(checked) if checked.is_presentation_error() => {
                RunVerdict::PresentationError
            }
            Self::Checked(_) => RunVerdict::WrongAnswer,
            Self::CompileError => RunVerdict::CompileError,
            Self::Crashed(_) => RunVerdict::RuntimeError,
            Self::TimedOut(_) | Self::OutOfCpuTime(_) => RunVerdict::TimeLimitExceeded,
            Self::OutOfMemory(_) => RunVerdict::MemoryLimitExceeded,
            Self::TooMuchOutput(_) => RunVerdict::OutputLimitExceeded,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict() == RunVerdict::Accepted
    }

    pub fn is_too_slow(&self) -> bool {
        self.verdict() == RunVerdict::TimeLimitExceeded
    }
}

/// The details that follow the verdict in a report.
impl fmt::Display for RunOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checked(checked) => match checked.finding() {
                Some(finding) => write!(f, "{finding:#}"),
                None => Ok(()),
            },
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

/// A likely cause of a failure.
#[derive(Debug)]
pub(crate) enum Clue {
    /// The output is right, but the program crashed or ran out of time.
    OutputIsRight {
        /// Whether the only fault is an exit code other than 0.
        has_exit_code: bool,
    },
    /// The output did not end, and it starts with these bytes.
    OutputStart(Vec<u8>),
    /// The program answers if it takes its input, or leaves its output, in this other way.
    OtherIo(Io),
    /// The program answers only the first field of an input in this format.
    StopsAfterOneField(Format),
    /// The program ran out of time, in a language that judges often give more.
    SlowLanguage(Language),
    /// The program printed its answer, which was expected in this file.
    NeedsFile(String),
    /// This comparison would accept the output.
    OnlyWhitespace(Compare),
    /// The output starts with something like a prompt.
    Prompts,
    /// All the lines of the right answer are there, among other text.
    RightAmongPrompts,
    /// The input is not in canonical form, and the program passes once it is.
    PassesIfTidied,
    /// The same input has also passed.
    Flaky,
    /// The outputs are those of a built-in wrong solution.
    BehavesLike(WrongSolution),
}

/// What came of one test of a dataset.
#[derive(Debug)]
pub(crate) enum TestResult {
    Ran(Attempt),
    Skipped,
    /// The test itself is at fault.
    Malformed(Error),
}

impl TestResult {
    pub fn attempt(&self) -> Option<&Attempt> {
        match self {
            Self::Ran(attempt) => Some(attempt),
            Self::Skipped | Self::Malformed(_) => None,
        }
    }

    pub fn verdict(&self) -> RunVerdict {
        match self {
            Self::Ran(attempt) => attempt.outcome.verdict(),
            Self::Skipped => RunVerdict::Skipped,
            Self::Malformed(_) => RunVerdict::MalformedInput,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict() == RunVerdict::Accepted
    }

    pub fn is_accepted_if_tidied(&self) -> bool {
        let clues = self.attempt().map_or(&[][..], |attempt| &attempt.clues);
        self.is_accepted() || clues.iter().any(|clue| matches!(clue, Clue::PassesIfTidied))
    }
}
