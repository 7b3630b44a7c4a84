//! Running a program on one input, and judging what it prints.

mod answer_size;
pub(crate) mod attempt;
mod likely_cause;
pub(super) mod likeness;
pub(crate) mod verdict;

use std::fs::File;

use self::attempt::{Attempt, Clue, RunOutcome};
use self::likely_cause::FailedRun;
use super::build::built::Built;
use super::run::executable::Executable;
use super::run::folder::FinishedRun;
use super::run::protocol::{Exit, RunLimits};
use super::run::runner::Runner;
use crate::corpus::{Entry, TestText};
use crate::jobs::check::{Compare, Verdict, check};
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::read::{Input, ReadOptions};

/// An output counts as endless once it is this many times the right answer, plus [`OUTPUT_SLACK`].
const OUTPUT_FACTOR: u64 = 4;
const OUTPUT_SLACK: u64 = 8 << 20;
/// A wrong output is kept below this size, to be compared with those of the wrong solutions.
const MAX_KEPT_OUTPUT: u64 = 128 << 10;

/// The rules by which programs are run, and their outputs are checked.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub runner: Runner,
    pub format: Format,
    pub compare: Compare,
    pub test_text: TestText,
    /// The threads for reading an input and checking an output.
    pub threads: usize,
    /// Whether the output is judged even after an exit code other than 0.
    pub ignores_exit_code: bool,
}

impl Judge {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { threads: self.threads, ..ReadOptions::for_format(self.format) }
    }

    /// The maximum bytes that a program may print for `input`. A malformed input is an error of
    /// usage.
    pub(super) fn max_output_bytes(&self, input: &Entry) -> Result<u64, Error> {
        let answer_len = answer_size::max_answer_len(input, self.format, &self.read_options())
            .map_err(Error::into_usage)?;
        Ok(output_limit(answer_len))
    }

    /// Runs `program` on `input`, checks its output, and explains any failure.
    pub fn attempt(&self, program: &Built, input: &Entry) -> Result<Attempt, Error> {
        let max_output_bytes = self.max_output_bytes(input)?;
        let mut run = self.run(&program.executable, input, max_output_bytes)?;
        if cfg!(windows) {
            // Here every language prints `\n` as CR LF, which it would not do on a judge.
            run.unify_line_ends()?;
        }

        let limits = self.runner.limits_for(&program.executable);
        let outcome = match self.failure_of(&run, limits, max_output_bytes) {
            Some(failure) => failure,
            None => RunOutcome::Checked(self.check_output(input, &run, self.compare)?),
        };
        let mut attempt = Attempt::measured(outcome, &run.usage);

        if !attempt.outcome.is_accepted() {
            self.explain_failure(&mut attempt, program, input, &run)?;
            let is_answer_short = max_output_bytes <= output_limit(MAX_KEPT_OUTPUT);
            if is_answer_short {
                self.look_for_answer_among_prompts(&mut attempt, input, &run)?;
            }
        }
        Ok(attempt)
    }

    /// Runs a program that only copies its `input` of `len` bytes, so its output is not checked.
    pub fn attempt_copy(&self, program: &Built, input: &Entry, len: u64) -> Result<Attempt, Error> {
        let max_output_bytes = output_limit(len);
        let run = self.run(&program.executable, input, max_output_bytes)?;

        let limits = self.runner.limits_for(&program.executable);
        let failure = failure_of_exit(&run.usage.exit, limits, max_output_bytes);
        let outcome = failure.unwrap_or(RunOutcome::Checked(Verdict::ACCEPTED));
        Ok(Attempt::measured(outcome, &run.usage))
    }

    /// Runs `program` on `input`, without looking at its output.
    pub(super) fn run(
        &self,
        program: &Executable,
        input: &Entry,
        max_output: u64,
    ) -> Result<FinishedRun, Error> {
        let options = self.read_options();
        let write_input =
            |file: &mut File| input.with_input(|input| self.test_text.write(input, &options, file));
        self.runner.run_program(program, write_input, max_output)
    }

    /// Why `run` fails whatever it printed. `None` means that its output decides.
    fn failure_of(
        &self,
        run: &FinishedRun,
        limits: RunLimits,
        max_output_bytes: u64,
    ) -> Option<RunOutcome> {
        if self.ignores_exit_code && matches!(run.usage.exit, Exit::Failure(_)) {
            return None;
        }
        failure_of_exit(&run.usage.exit, limits, max_output_bytes)
    }

    /// Compares the output of `run` with the right answer. A missing output is an empty one.
    fn check_output(
        &self,
        input: &Entry,
        run: &FinishedRun,
        compare: Compare,
    ) -> Result<Verdict, Error> {
        let output =
            if run.output.is_file() { Input::path(&run.output)? } else { Input::slice(b"") };
        input.with_input(|input| check(input, output.printed(), &self.read_options(), compare))
    }

    /// Adds the clues, the standard error and any short output of `run` to a failed `attempt`.
    fn explain_failure(
        &self,
        attempt: &mut Attempt,
        program: &Built,
        input: &Entry,
        run: &FinishedRun,
    ) -> Result<(), Error> {
        let failed = FailedRun {
            format: self.format,
            compare: self.compare,
            program,
            run,
            outcome: &attempt.outcome,
            check_output: &|compare| self.check_output(input, run, compare),
        };
        attempt.clues = failed.clues()?;
        attempt.stderr = run.stderr();

        if matches!(attempt.outcome, RunOutcome::Checked(_)) {
            let output = run.output_start(MAX_KEPT_OUTPUT);
            let is_whole = (output.len() as u64) < MAX_KEPT_OUTPUT;
            if is_whole {
                attempt.wrong_output = Some(output);
            }
        }
        Ok(())
    }

    /// If a wrong output holds the whole right answer, that clue replaces the guess at a prompt.
    fn look_for_answer_among_prompts(
        &self,
        attempt: &mut Attempt,
        input: &Entry,
        run: &FinishedRun,
    ) -> Result<(), Error> {
        // A program crashes if it prompts for a key once its input has ended.
        if !matches!(attempt.outcome, RunOutcome::Checked(_) | RunOutcome::Crashed(_)) {
            return Ok(());
        }
        let solver = Solver { options: self.read_options(), ..Solver::new() };
        let mut right = Vec::new();
        input.with_input(|input| solver.solve(input, &mut right))?;

        if likely_cause::is_among_prompts(&right, &run.output_start(MAX_KEPT_OUTPUT), self.format) {
            attempt.clues.retain(|clue| !matches!(clue, Clue::Prompts));
            attempt.clues.push(Clue::RightAmongPrompts);
        }
        Ok(())
    }
}

/// The maximum bytes of output, where the right one has `expected_len`.
fn output_limit(expected_len: u64) -> u64 {
    expected_len.saturating_mul(OUTPUT_FACTOR).saturating_add(OUTPUT_SLACK)
}

/// The outcome that `exit` stands for, unless it is a success.
fn failure_of_exit(exit: &Exit, limits: RunLimits, max_output_bytes: u64) -> Option<RunOutcome> {
    Some(match exit {
        Exit::Success => return None,
        Exit::Failure(status) | Exit::Killed(status) => RunOutcome::Crashed(status.clone()),
        Exit::PastWallTime => RunOutcome::TimedOut(limits.wall_time),
        Exit::PastCpuTime => RunOutcome::OutOfCpuTime(limits.cpu_time.unwrap_or_default()),
        Exit::PastMemory => RunOutcome::OutOfMemory(limits.memory.unwrap_or_default()),
        Exit::PastOutput => RunOutcome::TooMuchOutput(max_output_bytes),
        Exit::PastThreads(limit) => {
            RunOutcome::Crashed(format!("more than {limit} processes and threads"))
        }
    })
}
