//! Designed tests: what a problem setter would write to break wrong solutions.

mod detection;
mod hints;
mod studio;

use self::studio::Studio;
use super::grid::Grid;
use super::shape::Shape;
use crate::format::Puzzle;

pub(super) use detection::{Triple, triples};
pub(super) use studio::{default_max_bytes, input_bytes};

pub(super) const SAMPLE: &str = "sample";

/// One input.
#[derive(Clone, Debug)]
pub(super) struct Design {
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
pub(super) fn all(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Vec<Design> {
    let mut studio = Studio::new(shape, seed, max_bytes);
    match shape.format.puzzle() {
        Puzzle::Hints { .. } => hints::design(&mut studio),
        Puzzle::Detection => detection::design(&mut studio),
    }
    studio.add_random_tests();
    studio.finish()
}

/// An endless run of random tests, across densities. The `n`th has no side longer than `side(n)`.
pub(super) fn random(
    shape: Shape,
    seed: u64,
    max_bytes: Option<u64>,
    side: impl Fn(u64) -> usize,
) -> impl Iterator<Item = Design> {
    // The designs draw from `seed` itself.
    let mut studio = Studio::new(shape, !seed, max_bytes);
    (0..).map(move |index| studio.random_test(index + 1, side(index)))
}
