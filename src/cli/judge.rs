//! `fieldsweep judge`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::args::{ReadFormat, Trial};
use super::console::{BAD, Console, GOOD, HEADING, Status};
use super::meter::Unit;
use crate::dataset::test_set::TestSet;
use crate::error::Error;
use crate::programs::Attempt;
use crate::progress::Progress;
use crate::text::{count, escape};

/// The most lines of a program's standard error that are shown.
const STDERR_LINES: usize = 12;

/// Run a program on every test of a dataset
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep judge tests -- ./my-solution
  fieldsweep judge p2670.zip --compare trailing --timeout 1 -- python3 sol.py")]
pub(super) struct Args {
    /// A folder or zip that holds files named X.in
    path: PathBuf,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    trial: Trial,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let test_set = TestSet::open(&self.path, None)?;
        let judge = self
            .trial
            .judge(self.format.get().unwrap_or_else(|| test_set.detect_format()), console.threads);
        let unused = [&test_set.answers_without_input[..], &test_set.unused_files].concat();
        super::audit::unused_note(&unused)
            .into_iter()
            .for_each(|note| console.say(note).unwrap_or_default());
        let meter = console.meter(Unit::Steps("tests"), false);
        let width = test_set.tests.iter().map(|test| test.name.chars().count()).max().unwrap_or(0);
        let (mut status, mut accepted, mut slowest) = (Status::Success, 0, Duration::ZERO);
        let (mut failures, mut first_failure) = (BTreeMap::<&str, usize>::new(), None);
        for (test, done) in test_set.tests.iter().zip(0..) {
            meter
                .observer()
                .advance(Progress { done, total: Some(test_set.tests.len() as u64) })?;
            let attempt = match judge.attempt(&test.input) {
                Err(error) if error.io_error().is_none() => {
                    status = status.max(console.report(&error));
                    *failures.entry("malformed input").or_default() += 1;
                    continue;
                }
                attempt => attempt?,
            };
            let (passed, verdict, seconds) =
                (attempt.outcome.is_accepted(), attempt.outcome.name(), attempt.time.as_secs_f64());
            let style = if passed { GOOD } else { BAD };
            console.say(format_args!(
                "{:width$}  {style}{verdict:21}{style:#} {seconds:6.3} s",
                test.name
            ))?;
            (status, slowest) = (status.max(Status::of_data(passed)), slowest.max(attempt.time));
            if passed {
                accepted += 1;
            } else {
                *failures.entry(verdict).or_default() += 1;
                first_failure.get_or_insert_with(|| {
                    format!(
                        "{HEADING}First failure: {}{HEADING:#}\n{}",
                        test.input.name(),
                        report(&attempt)
                    )
                });
            }
        }
        drop(meter);
        if let Some(report) = first_failure {
            console.say(format_args!("\n{report}"))?;
        }
        let failures: String =
            failures.iter().map(|(verdict, times)| format!(", {times} {verdict}")).collect();
        let tests = count(test_set.tests.len(), "test");
        console.say(format_args!(
            "\n{accepted} of {tests} accepted{failures}; the slowest took {:.3} s",
            slowest.as_secs_f64()
        ))?;
        Ok(status)
    }
}

/// Why a run failed, with the end of its standard error.
pub(super) fn report(attempt: &Attempt) -> String {
    let mut report = format!("{BAD}{}:{BAD:#} {}", attempt.outcome.name(), attempt.outcome);
    let stderr = attempt.stderr.trim_ascii_end();
    if !stderr.is_empty() {
        let lines: Vec<&[u8]> = stderr.split(|&byte| byte == b'\n').collect();
        report += "\n\nThe end of its standard error:";
        for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
            report += &format!("\n  {}", escape(line.trim_ascii_end()));
        }
    }
    report
}
