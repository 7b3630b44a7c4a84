//! The verdict on one run of a program.

use std::fmt;
use std::time::Duration;

use super::runner::{Executable, Runner};
use super::supervisor::Exit;
use crate::dataset::test_set::Entry;
use crate::error::Error;
use crate::format::Format;
use crate::jobs::check::{Compare, Verdict, check};
use crate::jobs::solve::Solver;
use crate::read::{Input, ReadOptions, Reader};

/// Output is endless once it is this many times the right answer, plus [`OUTPUT_SLACK`].
const OUTPUT_FACTOR: u64 = 4;
const OUTPUT_SLACK: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub program: Executable,
    pub runner: Runner,
    pub format: Format,
    pub compare: Compare,
    pub threads: usize,
}

#[derive(Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub time: Duration,
    /// The end of what the program wrote there.
    pub stderr: Vec<u8>,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Checked(Verdict),
    Crashed(String),
    TimedOut(Duration),
    /// Past this many bytes.
    OutputLimit(u64),
}

impl Judge {
    /// A malformed input is trouble, not a verdict.
    pub fn attempt(&self, input: &Entry) -> Result<Attempt, Error> {
        let options = ReadOptions {
            format: Some(self.format),
            threads: self.threads,
            ..ReadOptions::default()
        };
        let mut answer_len = 0;
        let mut measure = |_: &_, answer: &[u8]| {
            answer_len += answer.len() as u64;
            Ok(())
        };
        let measured = input
            .with_input(|input| Solver::new().answer(Reader::open(input, &options)?, &mut measure));
        measured.map_err(Error::into_usage)?;

        let most_output = answer_len * OUTPUT_FACTOR + OUTPUT_SLACK;
        let write_input =
            |file: &mut std::fs::File| input.with_input(|input| input.into_stream()?.copy_to(file));
        let run = self.runner.run(&self.program, write_input, most_output)?;
        let outcome = match &run.usage.exit {
            Exit::PastWallTime | Exit::PastCpuTime | Exit::PastMemory => {
                Outcome::TimedOut(self.runner.limits.wall_time)
            }
            Exit::PastOutput => Outcome::OutputLimit(most_output),
            Exit::Failure(status) => Outcome::Crashed(status.clone()),
            Exit::Success => {
                let output = Input::path(&run.output)?.printed();
                Outcome::Checked(
                    input.with_input(|input| check(input, output, &options, self.compare))?,
                )
            }
        };
        Ok(Attempt { outcome, time: run.usage.wall_time, stderr: run.stderr() })
    }
}

impl Outcome {
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Checked(Verdict::Accepted))
    }

    /// Outcomes of one name are one kind of failure.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Checked(verdict) => verdict.name(),
            Self::Crashed(_) => "runtime error",
            Self::TimedOut(_) => "time limit exceeded",
            Self::OutputLimit(_) => "output limit exceeded",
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
            Self::Crashed(status) => write!(f, "the program ended with {status}"),
            Self::TimedOut(limit) => {
                write!(f, "the program was stopped after {} s", limit.as_secs_f64())
            }
            Self::OutputLimit(bytes) => {
                write!(f, "the program was stopped after {} of output", bytesize::ByteSize(*bytes))
            }
        }
    }
}
