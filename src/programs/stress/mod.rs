//! Feeding a program generated input until it fails, and shrinking that input.
//!
//! A search runs its `subject` on the `small_inputs`, and then on the boundary tests, in a
//! `boundary_search`. After a `failure`, `shrinking` finds a smaller input and its `cause`.

pub(crate) mod boundary_search;
pub(crate) mod cause;
pub(crate) mod failure;
pub(crate) mod landmark;
mod pace;
mod reruns;
pub(crate) mod shrinking;
mod small_inputs;
pub(crate) mod subject;
#[cfg(test)]
mod tests;
mod trial;

use std::time::{Duration, Instant};

use self::boundary_search::{BoundaryResult, BoundarySearch, Reach, TestOrder};
use self::failure::FirstFailure;
use self::reruns::OnSmaller;
use self::shrinking::Counterexample;
use self::subject::Subject;
use crate::bugs::boundaries::Boundaries;
use crate::bugs::sequence::FieldSequence;
use crate::bugs::shrink::DEFAULT_MAX_RUNS;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::progress::Observer;

pub(crate) use self::reruns::ShrinkBudget;

pub(crate) const DEFAULT_RUNS: u64 = 500;
const SHRINK_BUDGET: ShrinkBudget =
    ShrinkBudget { runs: DEFAULT_MAX_RUNS as u64, wall_time: Duration::from_secs(30) };

/// A sanitized build is slow. So it gets the boundary tests only up to just past 1 MiB, and only
/// one of this many parts of the budget.
const MAX_SANITIZED_BYTES: u64 = 1100 << 10;
const PARTS_OF_BUDGET_FOR_SANITIZED: u32 = 20;

/// A search for a small input on which a program fails.
pub(crate) struct Stress {
    pub shape: Shape,
    pub seed: u64,
    /// The number of small inputs to try.
    pub runs: u64,
    /// The maximum length of a boundary test.
    pub max_bytes: u64,
    /// The wall time for the whole search, from `start`.
    pub budget: Duration,
    pub start: Instant,
    /// The only input to try, in place of generated ones.
    pub given: Option<GivenInput>,
    pub shrink_budget: ShrinkBudget,
    pub observer: Observer,
}

/// An input that was not generated here, such as a test that a program is known to fail.
#[derive(Clone)]
pub(crate) struct GivenInput {
    pub name: String,
    pub fields: FieldSequence,
}

pub(crate) enum SearchResult {
    Accepted(Acceptance),
    Failed(Box<FirstFailure>),
}

/// What a program has passed.
#[derive(Debug)]
pub(crate) struct Acceptance {
    pub sanitized: SanitizedResult,
    /// It is `None` if only a given input was tried.
    pub reach: Option<Reach>,
}

/// What came of the sanitized build, if it showed no fault.
#[derive(Debug)]
pub(crate) enum SanitizedResult {
    NotBuilt,
    Passed,
    /// It failed in a way that is not the program's fault, and was not run further.
    GivenUp(Box<FirstFailure>),
}

impl Stress {
    /// A search of the small inputs alone.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            seed: 0,
            runs: DEFAULT_RUNS,
            max_bytes: 0,
            budget: Duration::ZERO,
            start: Instant::now(),
            given: None,
            shrink_budget: SHRINK_BUDGET,
            observer: Observer::default(),
        }
    }

    /// Runs the `usual` build on the small inputs, then any `sanitized` one, and then the usual one
    /// on the boundary tests.
    pub fn search(
        &self,
        usual: &Subject,
        sanitized: Option<&Subject>,
    ) -> Result<SearchResult, Error> {
        if let Some(failure) = self.try_small_inputs(usual)? {
            return Ok(SearchResult::Failed(Box::new(failure)));
        }

        let mut acceptance = Acceptance { sanitized: SanitizedResult::NotBuilt, reach: None };
        if let Some(sanitized) = sanitized {
            acceptance.sanitized = match self.try_sanitized(sanitized)? {
                None => SanitizedResult::Passed,
                Some(failure) if sanitized.is_to_blame_for(&failure.attempt) => {
                    return Ok(SearchResult::Failed(failure));
                }
                Some(failure) => SanitizedResult::GivenUp(failure),
            };
        }

        if self.given.is_none() {
            match self.try_boundaries(usual, self.max_bytes, self.time_for_boundaries())? {
                BoundaryResult::Passed(reach) => acceptance.reach = Some(reach),
                BoundaryResult::Failed(failure) => return Ok(SearchResult::Failed(failure)),
            }
        }
        Ok(SearchResult::Accepted(acceptance))
    }

    /// Shrinks the `first` failure of `subject`. `on_smaller` is told of each smaller input.
    pub fn shrink(
        &self,
        subject: &Subject,
        first: FirstFailure,
        on_smaller: &mut OnSmaller,
    ) -> Result<Counterexample, Error> {
        shrinking::counterexample(subject, first, self.shrink_budget, &self.observer, on_smaller)
    }

    fn try_sanitized(&self, subject: &Subject) -> Result<Option<Box<FirstFailure>>, Error> {
        if let Some(failure) = self.try_small_inputs(subject)? {
            return Ok(Some(Box::new(failure)));
        }
        if self.given.is_some() {
            return Ok(None);
        }
        let max_bytes = self.max_bytes.min(MAX_SANITIZED_BYTES);
        let budget = self.budget / PARTS_OF_BUDGET_FOR_SANITIZED;
        match self.try_boundaries(subject, max_bytes, budget)? {
            BoundaryResult::Passed(_) => Ok(None),
            BoundaryResult::Failed(failure) => Ok(Some(failure)),
        }
    }

    fn try_boundaries(
        &self,
        subject: &Subject,
        max_bytes: u64,
        budget: Duration,
    ) -> Result<BoundaryResult, Error> {
        let Some(boundaries) = Boundaries::new(self.shape, self.seed, max_bytes) else {
            return Ok(BoundaryResult::Passed(Reach::default()));
        };
        let order = TestOrder::SmallestFirst;
        BoundarySearch { boundaries: &boundaries, budget, order, observer: &self.observer }
            .run(subject)
    }

    /// What is left of the budget. The small inputs are never cut short, so if they are slow to
    /// run, the boundary tests still get a quarter of it.
    fn time_for_boundaries(&self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed()).max(self.budget / 4)
    }
}
