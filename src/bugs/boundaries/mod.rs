//! Boundary tests: valid inputs that are aimed at how a fast program reads, divides and writes its
//! work.
//!
//! Such a program goes wrong where a buffer ends, where its threads divide the input, or where a
//! count outgrows its room. So a boundary test puts a chosen kind of byte at such an offset, or has
//! such a length or such a number of fields.
//!
//! `suite` lists all the tests, and `joined` the few that a dataset holds. Each test is a
//! `blueprint`, and is built only when it is needed: `padding` arranges the fields of a `pool` so
//! that they meet its `aim`s. `survey` goes the other way, and finds the boundaries of any input.

mod aim;
mod blueprint;
mod joined;
mod one_field;
mod padding;
mod pool;
mod round;
mod suite;
mod survey;
#[cfg(test)]
mod tests;

use self::blueprint::Blueprint;
use self::suite::MAX_CHEAP_WEIGHT;
use super::designs::default_max_bytes;
use super::offsets::TestFile;
use super::sequence::FieldSequence;
use crate::corpus::Shape;

pub(crate) use one_field::{OneFieldPair, Wanted};
pub(crate) use padding::Filler;
pub(crate) use pool::FieldPool;
pub(crate) use round::{DIVISIONS, Division, MAX_THREADS, PAGE, round_offsets};
pub(crate) use survey::{BoundaryKinds, Survey, Surveyor};

/// No test is longer than this, which keeps the arithmetic on offsets from overflowing.
const MAX_BYTES: u64 = 1 << 40;

/// The generator of the boundary tests for one shape. Their bytes depend only on its settings.
pub(crate) struct Boundaries {
    pool: FieldPool,
    /// No input is longer than this.
    max_bytes: u64,
}

/// A boundary test that has not been built yet.
#[derive(Clone, Debug)]
pub(crate) struct BoundaryTest {
    /// Lower-case words and numbers, joined by hyphens.
    pub name: String,
    /// About how many bytes its input has. It is more if the answer is many times as long.
    pub weight: u64,
    blueprint: Blueprint,
    /// Whether only fast programs get it.
    is_further_variant: bool,
}

impl BoundaryTest {
    fn new(name: String, weight: u64, blueprint: Blueprint) -> Self {
        Self { name, weight, blueprint, is_further_variant: false }
    }

    /// Whether its input is short enough for even a slow program.
    pub fn is_cheap(&self) -> bool {
        self.weight <= MAX_CHEAP_WEIGHT
    }

    /// The same test, kept for fast programs unless it is cheap.
    fn variant_if_costly(self) -> Self {
        Self { is_further_variant: !self.is_cheap(), ..self }
    }

    /// Whether it aims at every round offset that it reaches, and not at one length or count.
    pub fn has_many_aims(&self) -> bool {
        matches!(self.blueprint, Blueprint::Aimed { .. })
    }
}

impl Boundaries {
    /// It is `None` if `max_bytes` leaves no room for a few fields.
    pub fn new(shape: Shape, seed: u64, max_bytes: u64) -> Option<Self> {
        let max_bytes = max_bytes.min(MAX_BYTES);
        // The largest field leaves room for others in the same input.
        let pool = FieldPool::new(shape, seed, max_bytes / 3)?;
        Some(Self { pool, max_bytes })
    }

    /// The generator for a dataset with the default bound on the length of an input.
    pub fn for_default_dataset(shape: Shape, seed: u64) -> Option<Self> {
        Self::new(shape, seed, default_max_bytes(shape))
    }

    /// The fields of `test`. It is `None` if the format cannot give them within the limits.
    pub fn build(&self, test: &BoundaryTest) -> Option<FieldSequence> {
        // Each test mixes its fields in an order of its own.
        let seed = test
            .name
            .bytes()
            .fold(self.pool.seed, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
        let fields = test.blueprint.build(&self.pool, seed)?;
        if self.allows(&fields) { Some(fields) } else { None }
    }

    fn allows(&self, fields: &FieldSequence) -> bool {
        let shape = self.pool.shape;
        // Where mines are given by position, a short input could otherwise ask for a vast answer.
        let len_as_rows = fields.cells() * shape.description().rows.pitch() as u64;
        fields.has_allowed_count() && fields.len(TestFile::Input).max(len_as_rows) <= self.max_bytes
    }

    /// The length of the longest input that the limits on bytes and on fields allow.
    fn capacity(&self) -> u64 {
        let shape = self.pool.shape;
        let Some(max_fields) = shape.max_fields else { return self.max_bytes };
        let longest_field = if shape.is_single_case() {
            shape.max_field_bytes(shape.max_size)
        } else {
            self.pool.largest.lengths.input
        };
        max_fields.saturating_mul(longest_field).min(self.max_bytes)
    }
}
