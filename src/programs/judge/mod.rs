//! The verdict on one run of a program.

pub(crate) mod attempt;
pub(crate) mod likely_cause;

use std::fs::File;

use self::attempt::{Attempt, Clue, Outcome};
use super::build::built::Built;
use super::run::folder::FinishedRun;
use super::run::protocol::Exit;
use super::run::runner::Runner;
use crate::corpus::Entry;
use crate::jobs::check::{Compare, Verdict, check};
use crate::jobs::solve::Solver;
use crate::model::batch::{Batch, Extent};
use crate::model::error::Error;
use crate::model::field::decimal_len;
use crate::model::format::{Format, Puzzle};

use crate::read::{Delivery, Input, ReadOptions, Reader};

/// Output is endless once it is this many times the right answer, plus [`OUTPUT_SLACK`].
const OUTPUT_FACTOR: u64 = 4;
const OUTPUT_SLACK: u64 = 8 << 20;
/// A wrong output up to this size is kept, to be compared with those of the wrong solutions.
const OUTPUT_KEPT: u64 = 128 << 10;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub runner: Runner,
    pub format: Format,
    pub compare: Compare,
    pub threads: usize,
    /// The output is judged even if the program ends with an exit code other than 0.
    pub ignores_exit_code: bool,
}

impl Judge {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { threads: self.threads, ..ReadOptions::of(self.format) }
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
                let row = size.cols * (answer.widest_glyph() + usize::from(answer.spaced))
                    + usize::from(!answer.spaced);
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

    fn run(&self, program: &Built, input: &Entry, most_output: u64) -> Result<FinishedRun, Error> {
        let write_input =
            |file: &mut File| input.with_input(|input| input.into_stream()?.copy_to(file));
        self.runner.run_program(&program.executable, write_input, most_output)
    }

    /// Runs a program that copies its `input` of `len` bytes. Its output is not checked.
    pub fn attempt_copy(&self, program: &Built, input: &Entry, len: u64) -> Result<Attempt, Error> {
        let usage = self.run(program, input, len.saturating_add(OUTPUT_SLACK))?.usage;
        let limits = self.runner.limits_for(&program.executable);
        let outcome = match usage.exit {
            Exit::Success => Outcome::Checked(Verdict::ACCEPTED),
            Exit::Failure(status) | Exit::Killed(status) => Outcome::Crashed(status),
            Exit::PastWallTime => Outcome::TimedOut(limits.wall_time),
            Exit::PastCpuTime => Outcome::OutOfCpuTime(limits.cpu_time.unwrap_or_default()),
            Exit::PastMemory => Outcome::OutOfMemory(limits.memory.unwrap_or_default()),
            Exit::PastOutput => Outcome::TooMuchOutput(len),
        };
        Ok(Attempt {
            wall_time: usage.wall_time,
            cpu_time: usage.cpu_time,
            memory: usage.memory,
            ..Attempt::of(outcome)
        })
    }

    pub fn attempt(&self, program: &Built, input: &Entry) -> Result<Attempt, Error> {
        let most_output = self.most_output(input)?;
        let (mut run, limits) =
            (self.run(program, input, most_output)?, self.runner.limits_for(&program.executable));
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
            Exit::Failure(_) if self.ignores_exit_code => Outcome::Checked(verdict(self.compare)?),
            Exit::Failure(status) | Exit::Killed(status) => Outcome::Crashed(status.clone()),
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
            attempt.clues = likely_cause::of_run(
                &self.runner,
                self.format,
                self.compare,
                program,
                &run,
                &attempt.outcome,
                verdict,
            )?;
            attempt.stderr = run.stderr();
            let is_whole = |output: &Vec<u8>| {
                matches!(attempt.outcome, Outcome::Checked(_))
                    && (output.len() as u64) < OUTPUT_KEPT
            };
            attempt.output = Some(run.output_start(OUTPUT_KEPT)).filter(is_whole);
            if let Some(output) = &attempt.output
                && most_output <= OUTPUT_SLACK + OUTPUT_FACTOR * OUTPUT_KEPT
            {
                let (solver, mut right) =
                    (Solver { options: self.options(), ..Solver::new() }, Vec::new());
                input.with_input(|input| solver.solve(input, &mut right))?;
                if likely_cause::is_among_prompts(&right, output) {
                    attempt.clues.retain(|clue| !matches!(clue, Clue::Prompts));
                    attempt.clues.push(Clue::RightAmongPrompts);
                }
            }
        }
        Ok(attempt)
    }
}
