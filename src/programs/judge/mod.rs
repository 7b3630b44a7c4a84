//! Running a program on one input, and judging what it prints.

pub(crate) mod attempt;
mod likely_cause;
pub(super) mod likeness;
mod piped;
mod test_size;
pub(crate) mod verdict;

use std::fs::File;
use std::time::Duration;

use self::attempt::{Attempt, Clue, RunOutcome};
use self::likely_cause::{FailedRun, Printed};
use self::test_size::TestSize;
use super::build::built::Built;
use super::run::executable::Executable;
use super::run::folder::FinishedRun;
use super::run::io::Io;
use super::run::protocol::{Exit, RunLimits, Streams};
use super::run::room::TEMPORARY_DISK;
use super::run::runner::Runner;
use crate::corpus::{Entry, TestText};
use crate::jobs::check::{Compare, Verdict, check};
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::read::{Input, ReadOptions};

const BYTES_PER_MEGABYTE: u64 = 1_000_000;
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
    /// What the standard streams are, for a program that takes its test through them.
    pub streams: Streams,
    /// What is added to the runner's limit on wall time, for each whole MB of an input.
    pub time_per_megabyte: Duration,
    /// Receives the progress of checking an output, in bytes of its input.
    pub observer: Observer,
}

impl Judge {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { threads: self.threads, ..ReadOptions::for_format(self.format) }
    }

    /// The maximum bytes that a program may print for `input`. A malformed input is an error of
    /// usage.
    pub(super) fn max_output_bytes(&self, input: &Entry) -> Result<u64, Error> {
        Ok(self.measure(input)?.max_output_bytes())
    }

    fn measure(&self, input: &Entry) -> Result<TestSize, Error> {
        TestSize::of(input, self.format, &self.read_options()).map_err(Error::into_usage)
    }

    /// The runner, with the limits for an input of this many bytes.
    pub(super) fn runner_for(&self, input_bytes: u64) -> Runner {
        let megabytes = u32::try_from(input_bytes / BYTES_PER_MEGABYTE).unwrap_or(u32::MAX);
        let added_time = self.time_per_megabyte.saturating_mul(megabytes);
        let mut runner = self.runner.clone();
        runner.limits.wall_time = runner.limits.wall_time.saturating_add(added_time);
        runner
    }

    /// Runs `program` on `input`, checks its output, and explains any failure.
    pub fn attempt(&self, program: &Built, input: &Entry) -> Result<Attempt, Error> {
        let size = self.measure(input)?;
        let runner = self.runner_for(size.input_bytes);
        if self.streams == Streams::Pipes && program.executable.io == Io::default() {
            self.attempt_through_pipes(&runner, program, input, size)
        } else {
            self.attempt_with_files(&runner, program, input, size)
        }
    }

    fn attempt_with_files(
        &self,
        runner: &Runner,
        program: &Built,
        input: &Entry,
        size: TestSize,
    ) -> Result<Attempt, Error> {
        let in_test = |error: Error| error.in_file(&*input.name());
        let _room = TEMPORARY_DISK.reserve(size.input_bytes, size.answer_bytes).map_err(in_test)?;
        let write_input = |file: &mut File| self.write_input(input, file);
        let mut run =
            runner.run_program(&program.executable, write_input, size.max_output_bytes())?;
        if cfg!(windows) {
            // Here every language prints `\n` as CR LF, which it would not do on a judge.
            run.unify_line_ends()?;
        }

        let verdict = self.check_output_file(input, &run, self.compare)?;
        if !verdict.is_accepted() && !run.usage.exit.is_past_limit() {
            TEMPORARY_DISK.require_not_full().map_err(in_test)?;
        }
        let printed = Printed {
            start: &run.output_start(MAX_KEPT_OUTPUT),
            verdict,
            has_only_trailing_faults: &|| {
                Ok(self.check_output_file(input, &run, Compare::Trailing)?.is_accepted())
            },
        };
        let failure = self.failure_of(&run, runner.limits_for(&program.executable), size);
        self.conclude(program, input, size, &run, failure, printed)
    }

    /// Runs a program that only copies its `input` of `len` bytes, so its output is not checked.
    pub fn attempt_copy(&self, program: &Built, input: &Entry, len: u64) -> Result<Attempt, Error> {
        let size = TestSize { input_bytes: len, answer_bytes: len };
        let run = self.run(&program.executable, input, size.max_output_bytes())?;

        let limits = self.runner.limits_for(&program.executable);
        let failure = failure_of_exit(&run.usage.exit, limits, size.max_output_bytes());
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
        self.runner.run_program(program, |file| self.write_input(input, file), max_output)
    }

    /// Writes the text that a program gets of `input`.
    fn write_input(&self, input: &Entry, file: &mut File) -> Result<(), Error> {
        // Generated text is canonical, so nothing has to be done to it.
        if let Some(generated) = input.as_generated() {
            let generator = generated.generator()?.clone().threads(self.threads);
            return generator.write(file).map(|_summary| ());
        }
        input.with_input(|input| self.test_text.write(input, &self.read_options(), file))
    }

    /// Why `run` fails whatever it printed. `None` means that its output decides.
    fn failure_of(
        &self,
        run: &FinishedRun,
        limits: RunLimits,
        size: TestSize,
    ) -> Option<RunOutcome> {
        if self.ignores_exit_code && matches!(run.usage.exit, Exit::Failure(_)) {
            return None;
        }
        failure_of_exit(&run.usage.exit, limits, size.max_output_bytes())
    }

    /// Compares the output of `run` with the right answer. A missing output is an empty one.
    fn check_output_file(
        &self,
        input: &Entry,
        run: &FinishedRun,
        compare: Compare,
    ) -> Result<Verdict, Error> {
        let output =
            if run.output.is_file() { Input::path(&run.output)? } else { Input::slice(b"") };
        self.check(input, output, compare)
    }

    /// Compares `output` with the right answer to an `input` that has been measured, and so is
    /// valid.
    fn check(&self, input: &Entry, output: Input, compare: Compare) -> Result<Verdict, Error> {
        let observer = self.observer.clone();
        let options = ReadOptions { is_known_valid: true, observer, ..self.read_options() };
        input.with_input(|input| check(input, output.printed(), &options, compare))
    }

    /// The record of a `run`. Its outcome is any `failure` in how it ended, or else the verdict on
    /// what it has `printed`. If it is not accepted, the record has what explains that.
    fn conclude(
        &self,
        program: &Built,
        input: &Entry,
        size: TestSize,
        run: &FinishedRun,
        failure: Option<RunOutcome>,
        printed: Printed,
    ) -> Result<Attempt, Error> {
        let Printed { start, verdict, has_only_trailing_faults } = printed;
        let is_output_right = verdict.is_accepted();
        let first_wrong_field = verdict.field();
        let mut attempt =
            Attempt::measured(failure.unwrap_or(RunOutcome::Checked(verdict)), &run.usage);
        if attempt.outcome.is_accepted() {
            return Ok(attempt);
        }

        let failed = FailedRun {
            format: self.format,
            program,
            run,
            outcome: &attempt.outcome,
            output_start: start,
            is_output_right,
            has_only_trailing_faults,
        };
        attempt.clues = failed.clues()?;
        attempt.stderr = run.stderr();
        attempt.first_wrong_field = first_wrong_field;

        let is_whole = (start.len() as u64) < MAX_KEPT_OUTPUT;
        if is_whole && matches!(attempt.outcome, RunOutcome::Checked(_)) {
            attempt.wrong_output = Some(start.to_vec());
        }
        if size.answer_bytes <= MAX_KEPT_OUTPUT {
            self.look_for_answer_among_prompts(&mut attempt, input, start)?;
        }
        Ok(attempt)
    }

    /// If a wrong `output` holds the whole right answer, that clue replaces the guess at a prompt.
    fn look_for_answer_among_prompts(
        &self,
        attempt: &mut Attempt,
        input: &Entry,
        output: &[u8],
    ) -> Result<(), Error> {
        // A program crashes if it prompts for a key once its input has ended.
        if !matches!(attempt.outcome, RunOutcome::Checked(_) | RunOutcome::Crashed(_)) {
            return Ok(());
        }
        let solver = Solver { options: self.read_options(), ..Solver::new() };
        let mut right = Vec::new();
        input.with_input(|input| solver.solve(input, &mut right))?;

        if likely_cause::is_among_prompts(&right, output, self.format) {
            attempt.clues.retain(|clue| !matches!(clue, Clue::Prompts));
            attempt.clues.push(Clue::RightAmongPrompts);
        }
        Ok(())
    }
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
