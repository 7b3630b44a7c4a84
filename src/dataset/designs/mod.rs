//! Designed tests: what a problem setter would write to break wrong solutions.

mod builder;
mod detection;
mod hints;

use self::builder::TestBuilder;
use super::grid::Grid;
use super::shape::Shape;
use crate::format::Puzzle;

pub(crate) use builder::{default_max_bytes, input_bytes};
pub(crate) use detection::{Triple, triples};

pub(crate) const SAMPLE: &str = "sample";

/// One input.
#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// Lower-case words and numbers, joined by hyphens.
    pub name: String,
    pub purpose: String,
    pub fields: Vec<Grid>,
}

impl Design {
    pub fn cells(&self) -> usize {
        self.fields.iter().map(|grid| grid.cells.len()).sum()
    }
}

/// Every design that `shape` has room for, all different, small ones first. None is larger than
/// `max_bytes`, and the last comes close to it where the shape allows.
pub(crate) fn all(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Vec<Design> {
    let mut builder = TestBuilder::new(shape, seed, max_bytes);
    match shape.format.puzzle() {
        Puzzle::Hints { .. } => hints::design(&mut builder),
        Puzzle::Detection => detection::design(&mut builder),
    }
    builder.add_random_tests();
    builder.finish()
}

/// An endless run of random tests, across densities. The `n`th has no side longer than `side(n)`.
pub(crate) fn random(
    shape: Shape,
    seed: u64,
    max_bytes: Option<u64>,
    side: impl Fn(u64) -> usize,
) -> impl Iterator<Item = Design> {
    // The designs draw from `seed` itself.
    let mut builder = TestBuilder::new(shape, !seed, max_bytes);
    (0..).map(move |index| builder.random_test(index + 1, side(index)))
}
