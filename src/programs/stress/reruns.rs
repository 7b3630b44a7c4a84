//! Running a program again after its first failure, within a budget, and keeping the smallest input
//! on which it fails.

use std::time::{Duration, Instant};

use super::failure::FirstFailure;
use super::subject::Subject;
use crate::bugs::sequence::FieldSequence;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::protocol::RunLimits;

/// How often a failure is run again to see whether it repeats.
const REPEATS: usize = 2;
/// A smaller input may make the program hang. So a run is given this many times the wall time of
/// the slowest one so far, but at least [`MIN_TIMEOUT`].
const TIMEOUT_FACTOR: u32 = 10;
const MIN_TIMEOUT: Duration = Duration::from_secs(1);

/// A callback that receives each smaller input that fails, with the program's run on it.
pub(crate) type OnSmaller<'a> = dyn FnMut(&FieldSequence, &Attempt) -> Result<(), Error> + 'a;

/// How long shrinking may go on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShrinkBudget {
    pub runs: u64,
    pub wall_time: Duration,
}

/// Why shrinking ends early.
#[derive(Debug)]
pub(super) enum Stop {
    BudgetIsSpent,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) struct Reruns<'a, 'callback> {
    subject: &'a Subject<'a>,
    first: &'a FirstFailure,
    budget: ShrinkBudget,
    start: Instant,
    observer: &'a Observer,
    on_smaller: &'a mut OnSmaller<'callback>,
    /// The verdicts that the first input has had. A program that reads stray memory may crash in
    /// one run, and give a wrong answer in the next.
    verdicts: Vec<RunVerdict>,
    /// The number of runs so far.
    pub count: u64,
    /// The smallest input that is known to fail.
    pub smallest: FieldSequence,
    /// The run on that input, unless it is still the first failure's.
    pub smallest_attempt: Option<Attempt>,
}

impl<'a, 'callback> Reruns<'a, 'callback> {
    pub fn new(
        subject: &'a Subject<'a>,
        first: &'a FirstFailure,
        budget: ShrinkBudget,
        observer: &'a Observer,
        on_smaller: &'a mut OnSmaller<'callback>,
    ) -> Self {
        Self {
            subject,
            first,
            budget,
            start: Instant::now(),
            observer,
            on_smaller,
            verdicts: vec![first.attempt.outcome.verdict()],
            count: 0,
            smallest: first.fields.clone(),
            smallest_attempt: None,
        }
    }

    /// The number of the first wrong field in the output for the smallest input, if there is one.
    pub fn wrong_field(&self) -> Option<u64> {
        match &self.smallest_attempt.as_ref().unwrap_or(&self.first.attempt).outcome {
            RunOutcome::Checked(verdict) => verdict.field(),
            _ => None,
        }
    }

    /// Whether the program fails on `fields`, in any way.
    pub fn fails(&mut self, fields: &FieldSequence) -> Result<bool, Stop> {
        Ok(!self.run(fields)?.outcome.is_accepted())
    }

    /// Runs the first input again, and returns whether it fails each time.
    pub fn check_that_failure_repeats(&mut self) -> Result<bool, Stop> {
        let first = self.first;
        for _ in 0..REPEATS {
            let attempt = self.run(&first.fields)?;
            if attempt.outcome.is_accepted() {
                return Ok(false);
            }
            if !attempt.outcome.is_too_slow() {
                self.verdicts.push(attempt.outcome.verdict());
            }
        }
        Ok(true)
    }

    /// Keeps `fields` as the smallest input if the program fails on it as it did at first. Returns
    /// whether it was kept.
    pub fn try_smaller(&mut self, fields: FieldSequence) -> Result<bool, Stop> {
        let attempt = self.run(&fields)?;
        if !self.is_alike(&attempt) {
            return Ok(false);
        }
        self.keep(fields, Some(attempt))?;
        Ok(true)
    }

    /// A time-out has been shrunk under a short limit, so this runs the result under the full one.
    /// If it then passes, the first input is taken back. Returns whether it failed.
    pub fn confirm_time_out(&mut self) -> Result<bool, Error> {
        self.count += 1;
        let attempt = (self.subject.run)(&self.smallest, self.first.limits)?;
        if self.is_alike(&attempt) {
            self.smallest_attempt = Some(attempt);
            return Ok(true);
        }
        self.keep(self.first.fields.clone(), None)?;
        Ok(false)
    }

    fn keep(&mut self, fields: FieldSequence, attempt: Option<Attempt>) -> Result<(), Error> {
        (self.on_smaller)(&fields, attempt.as_ref().unwrap_or(&self.first.attempt))?;
        self.smallest = fields;
        self.smallest_attempt = attempt;
        Ok(())
    }

    fn is_alike(&self, attempt: &Attempt) -> bool {
        self.verdicts.contains(&attempt.outcome.verdict()) && self.subject.is_to_blame_for(attempt)
    }

    fn run(&mut self, fields: &FieldSequence) -> Result<Attempt, Stop> {
        let time_left = self.budget.wall_time.saturating_sub(self.start.elapsed());
        if self.count >= self.budget.runs || time_left.is_zero() {
            return Err(Stop::BudgetIsSpent);
        }
        self.count += 1;
        self.observer.report_or_cancel(Progress { done: self.count, total: None })?;

        let timeout = self.timeout();
        let limits = RunLimits { wall_time: timeout.min(time_left), ..self.first.limits };
        let attempt = (self.subject.run)(fields, limits)?;
        if matches!(attempt.outcome, RunOutcome::TimedOut(_)) && time_left < timeout {
            return Err(Stop::BudgetIsSpent);
        }
        Ok(attempt)
    }

    fn timeout(&self) -> Duration {
        let FirstFailure { attempt, limits, slowest_pass, .. } = self.first;
        let mut slowest = *slowest_pass;
        if !attempt.outcome.is_too_slow() {
            slowest = slowest.max(attempt.wall_time);
        }
        slowest.saturating_mul(TIMEOUT_FACTOR).max(MIN_TIMEOUT).min(limits.wall_time)
    }
}
