//! The first failure of a search, as it was found.

use std::time::Duration;

use super::subject::BuildKind;
use crate::bugs::sequence::FieldSequence;
use crate::programs::judge::attempt::Attempt;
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
    /// Whether the program ran out of time before it had passed anything. It may be only slow.
    pub fn is_too_slow_from_the_start(&self) -> bool {
        self.attempt.outcome.is_too_slow() && self.slowest_pass.is_zero()
    }
}
