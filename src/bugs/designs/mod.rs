//! Designed tests: what a problem setter would write to break wrong solutions.
//!
//! The designs of one dataset all draw from one random sequence. Adding, removing or reordering a
//! draw changes the bytes of every random field that is built after it.

mod budget;
mod builder;
mod detector;
mod generated;
mod hints;
mod random_tests;
mod sample;
mod sheets;

use self::generated::GeneratedFields;
use self::random_tests::Side;
use super::grid::Grid;
use super::offsets::TestFile;
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::Puzzle;

pub(crate) use budget::{default_max_bytes, input_bytes, require_room};
pub(super) use builder::{Density, MAX_SIDE, TestBuilder};
pub(crate) use detector::{Triple, triples};
pub(crate) use generated::GeneratedInput;
pub(crate) use sample::sample;

/// The name of the test that is the example in the statement.
pub(crate) const SAMPLE: &str = "sample";
pub(crate) const SAMPLE_PURPOSE: &str = "The example in the statement.";

/// The longest side that [`every_side`] tries.
const MAX_SWEPT_SIDE: u64 = 1000;

/// A designed test, called a *design*: one input, and the reason for testing it.
#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// Lower-case words and numbers, joined by hyphens.
    pub name: String,
    pub purpose: String,
    /// All the fields, or perhaps only the first few if `generated` is set.
    pub fields: Vec<Grid>,
    /// How to make all the fields, if they may be too many to hold in memory.
    pub generated: Option<GeneratedInput>,
}

impl Design {
    /// The number of cells in the whole input.
    pub fn cells(&self) -> usize {
        match &self.generated {
            Some(GeneratedInput::Random(random)) => (random.count * random.size.cells()) as usize,
            Some(GeneratedInput::BoundaryTest(fields)) => fields.cells() as usize,
            None => self.fields.iter().map(|grid| grid.cells.len()).sum(),
        }
    }

    /// The number of fields in the whole input.
    pub fn field_count(&self) -> u64 {
        match &self.generated {
            Some(GeneratedInput::Random(random)) => random.count,
            Some(GeneratedInput::BoundaryTest(fields)) => fields.field_count(),
            None => self.fields.len() as u64,
        }
    }

    /// An upper bound on the length of the input.
    pub fn max_bytes(&self, shape: Shape) -> u64 {
        match &self.generated {
            Some(GeneratedInput::Random(GeneratedFields { count, size, .. })) => {
                count * shape.max_field_bytes(*size) + shape.max_framing_bytes(*count)
            }
            Some(GeneratedInput::BoundaryTest(fields)) => fields.len(TestFile::Input),
            None => input_bytes(shape, &self.fields),
        }
    }

    /// Whether it is known to have a field of this `size`.
    pub fn has_field_of(&self, size: Size) -> bool {
        matches!(&self.generated, Some(GeneratedInput::Random(random)) if random.size == size)
            || self.fields.iter().any(|grid| grid.size() == size)
    }

    pub fn is_boundary_test(&self) -> bool {
        matches!(self.generated, Some(GeneratedInput::BoundaryTest(_)))
    }
}

/// Every design that `shape` has room for, all different, smallest first. None is larger than
/// `max_bytes`, and the last comes close to it where the shape allows.
pub(crate) fn all(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Vec<Design> {
    let mut builder = TestBuilder::new(shape, seed, max_bytes);
    if let Some(sample) = sample(shape, max_bytes) {
        builder.add(SAMPLE, &sample.purpose, sample.fields);
    }
    match shape.description().puzzle {
        Puzzle::Hints => hints::add_tests(&mut builder),
        Puzzle::Detector => detector::add_tests(&mut builder),
    }
    random_tests::add_tests(&mut builder);
    builder.finish()
}

/// Small inputs whose answers cannot be matched by chance, to tell a solver from any other program.
///
/// The first starts with a square, which even a program that swaps rows and columns gets right. The
/// second is for a program that handles only one row.
#[cfg(feature = "cli")]
pub(crate) fn probes(shape: Shape) -> Vec<Design> {
    let mut probes = Vec::new();
    let sizes: &[&[Size]] = match shape.description().puzzle {
        Puzzle::Hints => &[&[Size::new(8, 8), Size::new(7, 9)], &[Size::new(1, 16)]],
        Puzzle::Detector => &[&[Size::new(14, 14)]],
    };
    for (seed, sizes) in (0..).zip(sizes) {
        let mut builder = TestBuilder::new(shape, seed, None);
        let detectors = if shape.description().puzzle == Puzzle::Detector { 8 } else { 0 };
        let mut fields = Vec::new();
        for size in *sizes {
            let fitted = builder.fit(size.rows as usize, size.cols);
            fields.push(builder.scatter(fitted, Density { mines: 45, detectors }));
        }
        builder.add("probe", "A small input that shows whether a program answers.", fields);
        probes.extend(builder.into_first());
    }
    probes
}

/// An endless run of random tests, across densities. The test at `index` has no side longer than
/// `max_side(index)`.
pub(crate) fn random(
    shape: Shape,
    seed: u64,
    max_bytes: Option<u64>,
    max_side: impl Fn(u64) -> usize,
) -> impl Iterator<Item = Design> {
    // The seed is inverted so that these tests do not repeat the draws of the designs.
    let mut builder = TestBuilder::new(shape, !seed, max_bytes);
    (0..).map(move |index| random_tests::extra_test(&mut builder, index + 1, max_side(index)))
}

/// Every height at full width and every width at full height, for bugs that show at a single size.
pub(crate) fn every_side(shape: Shape, seed: u64) -> impl Iterator<Item = Design> {
    let mut builder = TestBuilder::new(shape, seed, None);
    let is_square = shape.description().header.is_square;
    let sides: &[Side] = if is_square { &[Side::Height] } else { &[Side::Height, Side::Width] };
    let longest_allowed = shape.max_size.rows.max(shape.max_size.cols as u64);
    let max_len = longest_allowed.min(MAX_SWEPT_SIDE) as usize;

    (1..=max_len)
        .flat_map(move |len| sides.iter().map(move |&side| (side, len)))
        .filter_map(move |(side, len)| random_tests::side_test(&mut builder, side, len))
}
