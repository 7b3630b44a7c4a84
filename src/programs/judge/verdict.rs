//! The verdicts that reports show for a test or for a whole program.

use serde::Serialize;
use strum::{Display, IntoStaticStr};

/// The variants are in the alphabetical order of their names, in which summaries list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, Serialize)]
#[serde(into = "&'static str")]
pub(crate) enum RunVerdict {
    #[strum(to_string = "accepted")]
    Accepted,
    #[strum(to_string = "compile error")]
    CompileError,
    /// The test itself is at fault.
    #[strum(to_string = "malformed input")]
    MalformedInput,
    #[strum(to_string = "memory limit exceeded")]
    MemoryLimitExceeded,
    /// It is not known what to run or how, or this machine cannot run it.
    #[strum(to_string = "not run")]
    NotRun,
    #[strum(to_string = "output limit exceeded")]
    OutputLimitExceeded,
    #[strum(to_string = "presentation error")]
    PresentationError,
    /// The submission has several entry points, which do not give one score.
    #[strum(to_string = "review")]
    Review,
    #[strum(to_string = "runtime error")]
    RuntimeError,
    #[strum(to_string = "skipped")]
    Skipped,
    #[strum(to_string = "time limit exceeded")]
    TimeLimitExceeded,
    #[strum(to_string = "wrong answer")]
    WrongAnswer,
}

impl RunVerdict {
    /// The length of the longest name.
    pub const MAX_WIDTH: usize = 21;
}
