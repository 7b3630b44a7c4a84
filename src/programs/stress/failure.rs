//! The first failure of a search, as it was found.

use std::time::Duration;

use super::subject::BuildKind;
use crate::bugs::sequence::FieldSequence;
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::run::protocol::RunLimits;

/// Where a failing input came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Given,
    /// It is the small input with this number, from 1.
    Run(u64),
    BoundaryTest,
}

#[derive(Debug)]
pub(crate) struct FirstFailure {
    pub origin: Origin,
    /// The name of the input.
    pub name: String,
    pub fields: FieldSequence,
    pub attempt: Attempt,
    pub build: BuildKind,
    /// The limits that the run had.
    pub(super) limits: RunLimits,
    /// The greatest wall time of the runs that passed before it.
    pub(super) slowest_pass: Duration,
}

impl FirstFailure {
    /// Whether the program ran out of time or memory before it had passed any test.
    pub fn is_past_limit_from_the_start(&self) -> bool {
        let outcome = &self.attempt.outcome;
        let is_past_limit = outcome.is_too_slow() || matches!(outcome, RunOutcome::OutOfMemory(_));
        is_past_limit && self.slowest_pass.is_zero()
    }
}
