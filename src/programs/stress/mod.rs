//! Feeding a program generated input until it fails, and shrinking that input.
//!
//! A search runs its `subject` on the `small_inputs`, and then on the boundary tests, in a
//! `boundary_search`. After a `failure`, `shrinking` finds a smaller input and its `cause`.

pub(crate) mod boundary_search;
pub(crate) mod cause;
pub(crate) mod failure;
mod pace;
mod reruns;
pub(crate) mod shrinking;
mod small_inputs;
pub(crate) mod subject;
#[cfg(test)]
mod tests;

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
/// That of a program which had no time for some of the tests goes only to just past 64 KiB.
const MAX_SANITIZED_BYTES_IF_SLOW: u64 = 72 << 10;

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
    /// It passed the small inputs, and came this far in the boundary tests.
    Passed(Reach),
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

    /// Runs the `usual` build and any `sanitized` one on the small inputs, and then both on the
    /// boundary tests.
    pub fn search(
        &self,
        usual: &Subject,
        sanitized: Option<&Subject>,
    ) -> Result<SearchResult, Error> {
        if let Some(failure) = self.try_small_inputs(usual)? {
            return Ok(SearchResult::Failed(Box::new(failure)));
        }
        let mut sanitized_result = SanitizedResult::NotBuilt;
        if let Some(sanitized) = sanitized {
            sanitized_result = match self.try_small_inputs(sanitized)?.map(Box::new) {
                None => SanitizedResult::Passed(Reach::default()),
                Some(failure) if sanitized.is_to_blame_for(&failure.attempt) => {
                    return Ok(SearchResult::Failed(failure));
                }
                Some(failure) => SanitizedResult::GivenUp(failure),
            };
        }
        if self.given.is_some() {
            return Ok(SearchResult::Accepted(Acceptance {
                sanitized: sanitized_result,
                reach: None,
            }));
        }

        let reach = match self.try_boundaries(usual, self.max_bytes, self.time_for_boundaries())? {
            BoundaryResult::Passed(reach) => reach,
            BoundaryResult::Failed(failure) => return Ok(SearchResult::Failed(failure)),
        };
        if let Some(sanitized) = sanitized
            && matches!(sanitized_result, SanitizedResult::Passed(_))
        {
            sanitized_result = match self.try_sanitized_boundaries(sanitized, reach)? {
                BoundaryResult::Passed(reach) => SanitizedResult::Passed(reach),
                BoundaryResult::Failed(failure) if sanitized.is_to_blame_for(&failure.attempt) => {
                    return Ok(SearchResult::Failed(failure));
                }
                BoundaryResult::Failed(failure) => SanitizedResult::GivenUp(failure),
            };
        }
        Ok(SearchResult::Accepted(Acceptance { sanitized: sanitized_result, reach: Some(reach) }))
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

    /// `usual_reach` is how far the usual build has come.
    fn try_sanitized_boundaries(
        &self,
        subject: &Subject,
        usual_reach: Reach,
    ) -> Result<BoundaryResult, Error> {
        let is_slow = usual_reach.is_out_of_time || usual_reach.skipped_variants > 0;
        let max_bytes = if is_slow { MAX_SANITIZED_BYTES_IF_SLOW } else { MAX_SANITIZED_BYTES };
        let budget = || {
            let time_left = self.budget.saturating_sub(self.start.elapsed());
            time_left.min(self.budget / PARTS_OF_BUDGET_FOR_SANITIZED)
        };
        let reach = match self.try_boundaries(subject, max_bytes.min(self.max_bytes), budget())? {
            BoundaryResult::Passed(reach) if !is_slow => reach,
            result => return Ok(result),
        };

        // A label that outgrows a small array may do no harm that the usual build shows.
        let Some(all) = Boundaries::new(self.shape, self.seed, self.max_bytes) else {
            return Ok(BoundaryResult::Passed(reach));
        };
        let still_to_run = all.highest_count_test().filter(|test| test.weight > max_bytes);
        self.boundary_search(&all, budget()).run_only(still_to_run.as_slice(), subject, reach)
    }

    fn try_boundaries(
        &self,
        subject: &Subject,
        max_bytes: u64,
        budget: Duration,
    ) -> Result<BoundaryResult, Error> {
        match Boundaries::new(self.shape, self.seed, max_bytes) {
            Some(boundaries) => self.boundary_search(&boundaries, budget).run(subject),
            None => Ok(BoundaryResult::Passed(Reach::default())),
        }
    }

    fn boundary_search<'a>(
        &'a self,
        boundaries: &'a Boundaries,
        budget: Duration,
    ) -> BoundarySearch<'a> {
        BoundarySearch {
            boundaries,
            budget,
            order: TestOrder::SmallestFirst,
            observer: &self.observer,
        }
    }

    /// What is left of the budget. The small inputs are never cut short, so if they are slow to
    /// run, the boundary tests still get a quarter of it.
    fn time_for_boundaries(&self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed()).max(self.budget / 4)
    }
}
