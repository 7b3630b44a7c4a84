//! The program under test, and running it on one generated input.

use std::fs::File;
use std::time::Duration;

use crate::bugs::offsets::TestFile;
use crate::bugs::sequence::FieldSequence;
use crate::corpus::Entry;
use crate::model::error::Error;
use crate::output::cleanup;
use crate::pipeline::thread_count;
use crate::programs::build::built::Built;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::run::folder::temporary_folder;
use crate::programs::run::protocol::RunLimits;

/// A longer input is written to a temporary file, and is never whole in memory.
const MAX_HELD_LEN: u64 = 1 << 20;
/// Each run may take hundreds of MiB of memory and of disk, so no more than this go side by side.
const MAX_RUNS_AT_ONCE: usize = 4;

const INPUT_NAME: &str = "<generated>";

/// Runs a program on an input, within limits that include the program's allowance of time.
pub(super) type RunProgram<'a> =
    dyn Fn(&FieldSequence, RunLimits) -> Result<Attempt, Error> + Sync + 'a;

/// Which build of a program is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuildKind {
    /// The one that the user asked for.
    Usual,
    /// An extra one, with `-O0` and the sanitizers.
    Sanitized,
}

/// A program that a search can run.
pub(crate) struct Subject<'a> {
    pub(super) run: Box<RunProgram<'a>>,
    /// The limits that the user's options give it.
    pub(super) limits: RunLimits,
    pub(super) runs_at_once: usize,
    pub(super) build: BuildKind,
}

impl<'a> Subject<'a> {
    pub fn new(judge: &'a Judge, program: &'a Built, build: BuildKind) -> Self {
        let executable = &program.executable;
        // Runs that share the current folder could disturb each other there.
        let runs_at_once = if executable.has_own_folder {
            thread_count(judge.threads).min(thread_count(0)).min(MAX_RUNS_AT_ONCE)
        } else {
            1
        };
        Self {
            run: Box::new(move |fields, limits| attempt(judge, program, fields, limits)),
            limits: judge.runner.limits_for(executable),
            runs_at_once,
            build,
        }
    }

    /// Whether a failed `attempt` shows a fault in the program.
    ///
    /// A sanitized build is many times as slow and as large, and on some systems cannot start. So
    /// it shows a fault only by a wrong output, or by a sanitizer's report of a bad operation.
    pub(super) fn is_to_blame_for(&self, attempt: &Attempt) -> bool {
        match (self.build, &attempt.outcome) {
            (BuildKind::Usual, _) | (BuildKind::Sanitized, RunOutcome::Checked(_)) => true,
            (BuildKind::Sanitized, RunOutcome::Crashed(_)) => {
                reports_bad_operation(&attempt.stderr)
            }
            (BuildKind::Sanitized, _) => false,
        }
    }
}

fn reports_bad_operation(stderr: &[u8]) -> bool {
    const REPORTS: [&str; 2] = ["SUMMARY: ", ": runtime error: "];
    const LACKS_OF_ROOM: [&str; 3] = ["allocation-size-too-big", "out-of-memory", "stack-overflow"];

    let text = String::from_utf8_lossy(stderr);
    REPORTS.iter().any(|report| text.contains(report))
        && !LACKS_OF_ROOM.iter().any(|lack| text.contains(lack))
}

fn attempt(
    judge: &Judge,
    program: &Built,
    fields: &FieldSequence,
    limits: RunLimits,
) -> Result<Attempt, Error> {
    // The runner multiplies the times by this factor again.
    let factor = program.executable.allowance.time_factor;
    let without_allowance =
        |time: Duration| Duration::try_from_secs_f64(time.as_secs_f64() / factor).unwrap_or(time);
    let mut judge = judge.clone();
    judge.runner.limits.wall_time = without_allowance(limits.wall_time);
    judge.runner.limits.cpu_time = limits.cpu_time.map(without_allowance);

    if fields.len(TestFile::Input) <= MAX_HELD_LEN {
        return judge.attempt(program, &Entry::in_memory(INPUT_NAME, fields.text()));
    }
    let folder = temporary_folder()?;
    let path = folder.path().join("input");
    cleanup::uninterrupted(|| File::create(&path))
        .and_then(|mut file| fields.write(&mut file))
        .map_err(|cause| Error::io("write a temporary input", cause))?;
    judge.attempt(program, &Entry::on_disk(INPUT_NAME, &path))
}
