//! Designed tests: what a problem setter would write to break wrong solutions.

mod builder;
mod detector;
mod hints;
mod stream;

use self::builder::TestBuilder;
use self::stream::Stream;
use super::grid::Grid;
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::Puzzle;

pub(crate) use builder::{default_max_bytes, input_bytes, require_room};
pub(crate) use detector::{Triple, triples};

pub(crate) const SAMPLE: &str = "sample";

const LONGEST_SWEPT: u64 = 1000;

/// One input.
#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// Lower-case words and numbers, joined by hyphens.
    pub name: String,
    pub purpose: String,
    /// All its fields, or with a `stream` the first few.
    pub fields: Vec<Grid>,
    pub stream: Option<Stream>,
}

impl Design {
    pub fn cells(&self) -> usize {
        let held = || self.fields.iter().map(|grid| grid.cells.len()).sum();
        self.stream.map_or_else(held, |stream| (stream.fields * stream.size.cells()) as usize)
    }

    pub fn field_count(&self) -> u64 {
        self.stream.map_or(self.fields.len() as u64, |stream| stream.fields)
    }

    /// The most bytes that its input takes.
    pub fn bytes(&self, shape: Shape) -> u64 {
        let streamed = |stream: Stream| {
            stream.fields * shape.field_bytes(stream.size) + shape.framing_bytes(stream.fields)
        };
        self.stream.map_or_else(|| input_bytes(shape, &self.fields), streamed)
    }

    pub fn has_field_of(&self, size: Size) -> bool {
        self.stream.is_some_and(|stream| stream.size == size)
            || self.fields.iter().any(|grid| grid.size() == size)
    }
}

/// Every design that `shape` has room for, all different, small ones first. None is larger than
/// `max_bytes`, and the last comes close to it where the shape allows.
pub(crate) fn all(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Vec<Design> {
    let mut builder = TestBuilder::new(shape, seed, max_bytes);
    sample(shape, max_bytes)
        .into_iter()
        .for_each(|sample| builder.add(SAMPLE, &sample.purpose, sample.fields));
    match shape.description().puzzle {
        Puzzle::Hints => hints::design(&mut builder),
        Puzzle::Detector => detector::design(&mut builder),
    }
    builder.add_bound_tests();
    builder.add_random_tests();
    builder.finish()
}

/// The example in the statement: the designed one, or a small random field if that does not fit.
pub(crate) fn sample(shape: Shape, max_bytes: Option<u64>) -> Option<Design> {
    let mut builder = TestBuilder::new(shape, 0, max_bytes);
    let (pictures, detectors): (&[&str], _) = match shape.description().puzzle {
        Puzzle::Hints if shape.description().header.is_square() => {
            (&["..*./*.../...*/...*", ".*/.."], 0)
        }
        Puzzle::Hints => (&["..*../*..../...**", ".*/.."], 0),
        Puzzle::Detector => (&["*D..*/.*.../...DD/*..*."], 20),
    };
    let drawn: Vec<Grid> = pictures.iter().map(|picture| Grid::drawn(picture)).collect();
    let random = builder.scatter(builder.fit(3, 3), 25, detectors);
    let is_drawn =
        drawn[0].size().fits(builder.largest()) && shape.description().header.fixed_size.is_none();
    builder.add(
        SAMPLE,
        "The example in the statement.",
        if is_drawn { drawn } else { vec![random] },
    );
    builder.first().map(|design| Design { name: SAMPLE.to_owned(), ..design })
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

/// Every height at full width and every width at full height, for bugs that show at a single size.
pub(crate) fn every_side(shape: Shape, seed: u64) -> impl Iterator<Item = Design> {
    let (mut builder, ways) = (
        TestBuilder::new(shape, seed, None),
        if shape.description().header.is_square() { 1 } else { 2 },
    );
    let longest = shape.limit.rows.max(shape.limit.cols as u64).min(LONGEST_SWEPT) as usize;
    let sides =
        (1..=longest).flat_map(move |side| [(side, false), (side, true)].into_iter().take(ways));
    sides.filter_map(move |(side, is_width)| builder.side_test(side, is_width))
}
