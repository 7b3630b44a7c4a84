//! Feeding a program through a pipe, and checking its output as it comes.
//!
//! The input is read twice, side by side: once for the program, and once for the right answer. So
//! the program may read any distance ahead of what it writes, and nothing has to be held for it.
//!
//! At the time limit at the latest, the supervisor kills the program and ends, which closes both
//! pipes. So no thread here waits for longer, unless the supervisor itself has been killed.

use std::fs::File;
use std::io::{self, Read};
use std::thread;

use super::attempt::{Attempt, RunOutcome};
use super::likely_cause::Printed;
use super::test_size::TestSize;
use super::{Judge, MAX_KEPT_OUTPUT};
use crate::corpus::Entry;
use crate::jobs::check::{Compare, Verdict};
use crate::model::error::Error;
use crate::programs::build::built::Built;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::runner::Runner;
use crate::programs::run::supervision::{PipedRun, Supervision};
use crate::read::Input;

/// After its first wrong line, a program may print this much more before it is stopped. If it ends
/// within that, it gets the verdict that it would get with files, such as a runtime error.
const MAX_BYTES_AFTER_FAULT: u64 = 16 << 20;

/// The output of a running program. It seems to end once it is past its limit.
struct WatchedOutput {
    pipe: File,
    /// Its first bytes, for the report on a failure.
    start: Vec<u8>,
    len: u64,
    max_len: u64,
    has_ended: bool,
}

impl WatchedOutput {
    fn new(pipe: File, max_len: u64) -> Self {
        Self { pipe, start: Vec::new(), len: 0, max_len, has_ended: false }
    }

    fn is_past_limit(&self) -> bool {
        self.len > self.max_len
    }

    /// Whether reading gave up before its end, so that the program has to be stopped.
    fn is_abandoned(&self) -> bool {
        !self.has_ended
    }

    fn is_kept_whole(&self) -> bool {
        self.has_ended && self.len == self.start.len() as u64
    }
}

impl Read for WatchedOutput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_past_limit() || buffer.is_empty() {
            return Ok(0);
        }
        let len = self.pipe.read(buffer)?;
        let kept_len = len.min(MAX_KEPT_OUTPUT as usize - self.start.len());
        self.start.extend_from_slice(&buffer[..kept_len]);
        self.len += len as u64;
        self.has_ended = len == 0;
        Ok(len)
    }
}

impl Judge {
    pub(super) fn attempt_through_pipes(
        &self,
        runner: &Runner,
        program: &Built,
        input: &Entry,
        size: TestSize,
    ) -> Result<Attempt, Error> {
        let PipedRun { input: input_pipe, output: output_pipe, supervision } =
            runner.start_piped(&program.executable)?;
        let mut output = WatchedOutput::new(output_pipe, size.max_output_bytes());
        let (verdict, run) = self.feed_and_check(input, input_pipe, &mut output, supervision)?;

        let failure = if output.is_past_limit() {
            Some(RunOutcome::TooMuchOutput(output.max_len))
        } else if output.is_abandoned() {
            // It was stopped for its wrong output, so how it ended says nothing.
            None
        } else {
            self.failure_of(&run, runner.limits_for(&program.executable), size)
        };
        let has_only_trailing_faults = || {
            // A long output has gone, and cannot be checked again.
            if !output.is_kept_whole() {
                return Ok(false);
            }
            Ok(self.check(input, Input::slice(&output.start), Compare::Trailing)?.is_accepted())
        };
        let printed = Printed {
            start: &output.start,
            verdict,
            has_only_trailing_faults: &has_only_trailing_faults,
        };
        self.conclude(program, input, size, &run, failure, printed)
    }

    /// Feeds the program on a thread of its own, checks its `output`, and waits for it to end.
    fn feed_and_check(
        &self,
        input: &Entry,
        input_pipe: File,
        output: &mut WatchedOutput,
        mut supervision: Supervision,
    ) -> Result<(Verdict, FinishedRun), Error> {
        thread::scope(|scope| {
            let feeder = thread::Builder::new()
                .spawn_scoped(scope, || self.feed(input, input_pipe))
                .map_err(|cause| Error::io("start a thread", cause))?;

            let verdict = self.check_as_it_comes(input, output);
            if output.is_abandoned() {
                supervision.stop_program();
            }
            let run = supervision.wait_for_program();
            feeder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok((verdict?, run?))
        })
    }

    /// Writes the input to the program, for as long as that is there to read it.
    fn feed(&self, input: &Entry, mut pipe: File) -> Result<(), Error> {
        match self.write_input(input, &mut pipe) {
            Err(error) if error.is_closed_pipe() => Ok(()),
            result => result,
        }
    }

    /// Checks `output`, and reads on for a while if it is wrong.
    fn check_as_it_comes(
        &self,
        input: &Entry,
        output: &mut WatchedOutput,
    ) -> Result<Verdict, Error> {
        let verdict = self.check(input, Input::reader(&mut *output), self.compare)?;
        io::copy(&mut output.take(MAX_BYTES_AFTER_FAULT), &mut io::sink())
            .map_err(|cause| Error::io("read the program's output", cause))?;
        Ok(verdict)
    }
}
