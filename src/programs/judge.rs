//! The verdict on one run of a program.

use std::fmt;
use std::fs::File;
use std::time::Duration;

use bytesize::ByteSize;

use super::clues::{self, Clue};
use super::compile::Built;
use super::runner::{Run, Runner};
use super::supervisor::Exit;
use crate::dataset::test_set::Entry;
use crate::error::Error;
use crate::field::decimal_len;
use crate::format::{FormatSpec, Puzzle};
use crate::io::batch::{Batch, Extent};
use crate::jobs::check::{Compare, Verdict, check};

use crate::read::{Delivery, Input, ReadOptions, Reader};

/// Output is endless once it is this many times the right answer, plus [`OUTPUT_SLACK`].
const OUTPUT_FACTOR: u64 = 4;
const OUTPUT_SLACK: u64 = 8 << 20;
/// A wrong output up to this size is kept, to be compared with those of the wrong solutions.
const OUTPUT_KEPT: u64 = 128 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub runner: Runner,
    pub format: FormatSpec,
    pub compare: Compare,
    pub threads: usize,
}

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

impl Judge {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            format: Some(self.format.into()),
            threads: self.threads,
            ..ReadOptions::default()
        }
    }

    /// The most that a program may print for `input`. A malformed input is an error of usage.
    pub(super) fn most_output(&self, input: &Entry) -> Result<u64, Error> {
        let (options, answer, mut len) = (self.options(), &self.format.description().answer, 0u64);
        let (is_hints, mut heading) =
            (self.format.description().puzzle == Puzzle::Hints, Vec::new());
        // The length follows from the sizes, so no field is solved, however large.
        let add = |batch: &Batch, ()| {
            for Extent { number, size, .. } in
                batch.pieces().map(|piece| piece.extent).filter(Extent::starts_field)
            {
                heading.clear();
                answer.write_heading(number, &mut heading);
                let row = if answer.spaced { 2 * size.cols } else { size.cols + 1 };
                let rows = if is_hints {
                    size.rows.saturating_mul(row as u64)
                } else {
                    2 * decimal_len(size.cells()) as u64 + 2
                };
                len = len
                    .saturating_add(rows)
                    .saturating_add((heading.len() + answer.footing().len()) as u64);
            }
            Ok(())
        };
        input
            .with_input(|input| {
                Reader::open(input, &options)?.run(Delivery::AsGiven, |(): &mut (), _| (), add)
            })
            .map_err(Error::into_usage)?;
        Ok(len.saturating_mul(OUTPUT_FACTOR).saturating_add(OUTPUT_SLACK))
    }

    fn run(&self, program: &Built, input: &Entry, most_output: u64) -> Result<Run, Error> {
        let write_input =
            |file: &mut File| input.with_input(|input| input.into_stream()?.copy_to(file));
        self.runner.run(&program.executable, write_input, most_output)
    }

    pub fn attempt(&self, program: &Built, input: &Entry) -> Result<Attempt, Error> {
        let most_output = self.most_output(input)?;
        let (mut run, limits) = (self.run(program, input, most_output)?, self.runner.limits);
        if cfg!(windows) {
            // Here every language prints `\n` as CR LF, which the same program would not on a judge.
            run.unify_line_ends()?;
        }
        let verdict = |compare| {
            let output =
                if run.output.is_file() { Input::path(&run.output)? } else { Input::slice(b"") };
            input.with_input(|input| check(input, output.printed(), &self.options(), compare))
        };
        let outcome = match &run.usage.exit {
            Exit::Success => Outcome::Checked(verdict(self.compare)?),
            // Java is held to the limit by the size of its heap.
            Exit::Failure(_)
                if limits.memory.is_some()
                    && memchr::memmem::find(&run.stderr(), b"OutOfMemoryError").is_some() =>
            {
                Outcome::OutOfMemory(limits.memory.unwrap_or_default())
            }
            Exit::Failure(status) => Outcome::Crashed(status.clone()),
            Exit::PastWallTime => Outcome::TimedOut(limits.wall_time),
            Exit::PastCpuTime => Outcome::OutOfCpuTime(limits.cpu_time.unwrap_or_default()),
            Exit::PastMemory => Outcome::OutOfMemory(limits.memory.unwrap_or_default()),
            Exit::PastOutput => Outcome::TooMuchOutput(most_output),
        };
        let mut attempt = Attempt {
            wall_time: run.usage.wall_time,
            cpu_time: run.usage.cpu_time,
            memory: run.usage.memory,
            ..Attempt::of(outcome)
        };
        if !attempt.outcome.is_accepted() {
            attempt.clues = clues::of_run(self, program, &run, &attempt.outcome, verdict)?;
            attempt.stderr = run.stderr();
            let is_whole = |output: &Vec<u8>| {
                matches!(attempt.outcome, Outcome::Checked(_))
                    && (output.len() as u64) < OUTPUT_KEPT
            };
            attempt.output = Some(run.output_start(OUTPUT_KEPT)).filter(is_whole);
        }
        Ok(attempt)
    }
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

    /// Outcomes of one name are one kind of failure.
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
