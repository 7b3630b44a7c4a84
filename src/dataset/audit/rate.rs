//! Rates one input: counts its coverage, and finds the wrong solutions that it catches.
//!
//! An input can have gigabytes, so it is rated in one pass. Workers count the coverage of every field
//! in parallel. The ordered step then gives the wrong solutions the fields that are chosen.

use std::ops::ControlFlow;

use rayon::ThreadPool;

use super::coverage::CoverageCounter;
use super::extremes::FieldTraits;
use super::report::Rating;
use super::sampler::Sampler;
use crate::bugs::boundaries::Survey;
use crate::bugs::grid::Grid;
use crate::bugs::offsets::FieldLengths;
use crate::bugs::wrong::{Simulation, WrongSolution};
use crate::corpus::{Entry, Shape};
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::read::{Delivery, ReadOptions, Reader, Tuning};

/// Maximum size of a field's text, in bytes. A wrong solution holds a whole field, so a test with a
/// larger one is checked but not rated.
const MAX_FIELD_BYTES: usize = 16 << 20;

/// The wrong solutions get this many fields at a time. Once every solution is caught, the right
/// answers to the later fields need not be worked out.
const FIELDS_PER_FEED: usize = 32;

/// How good one test is.
pub(super) struct TestRating {
    pub coverage: CoverageCounter,
    /// Whether it catches each wrong solution.
    pub catches: Vec<bool>,
}

/// The result of reading a valid input.
pub(super) struct RatedInput {
    pub summary: Summary,
    /// It is `None` if the input has no field, too many fields, or one that is too large.
    pub rating: Option<TestRating>,
}

struct CountedField {
    /// The fields of an input count from 1.
    number: u64,
    traits: FieldTraits,
    grid: Grid,
}

/// A worker's result for one batch.
struct CountedBatch {
    fields: Vec<CountedField>,
    /// The lengths of those fields. It is empty unless the input is surveyed.
    lengths: Vec<FieldLengths>,
    coverage: CoverageCounter,
}

impl CountedBatch {
    /// Returns `None` if the batch holds only a part of some field.
    fn of(batch: &Batch, shape: Shape) -> Option<Self> {
        let mut coverage = CoverageCounter::new(shape);
        let mut fields = Vec::new();
        for piece in batch.pieces() {
            if !piece.extent.is_whole() {
                return None;
            }
            let grid = Grid::parse(&piece.text(), piece.extent.size, shape.format);
            let traits = coverage.add_field(&grid);
            fields.push(CountedField { number: piece.extent.number, traits, grid });
        }
        Some(Self { fields, lengths: Vec::new(), coverage })
    }

    fn with_lengths(mut self, shape: Shape) -> Self {
        self.lengths =
            self.fields.iter().map(|field| FieldLengths::of(&field.grid, shape)).collect();
        self
    }
}

/// The state of the ordered step.
pub(super) struct InputRater<'a> {
    shape: Shape,
    simulation: Simulation,
    pool: Option<&'a ThreadPool>,
    coverage: CoverageCounter,
    survey: Option<Survey>,
    /// Without a sampler, the wrong solutions get every field.
    sampler: Option<Sampler<'a>>,
    /// The previous field, if the wrong solutions have not had it.
    skipped: Option<CountedField>,
}

impl<'a> InputRater<'a> {
    pub fn new(
        shape: Shape,
        solutions: &'a [WrongSolution],
        rating: Rating,
        survey: Option<Survey>,
        pool: Option<&'a ThreadPool>,
    ) -> Self {
        let sampler = match rating {
            Rating::Sample => Some(Sampler::new(solutions, shape.max_size)),
            Rating::Exact | Rating::None => None,
        };
        Self {
            shape,
            simulation: Simulation::new(solutions, shape),
            pool,
            coverage: CoverageCounter::new(shape),
            survey,
            sampler,
            skipped: None,
        }
    }

    /// Reads all of `input`. Fails if `options` do not accept it.
    pub fn rate(mut self, input: &Entry, options: &ReadOptions) -> Result<RatedInput, Error> {
        let shape = self.shape;
        let tuning = Tuning { max_held_len: MAX_FIELD_BYTES, ..Tuning::default() };
        let options = ReadOptions { tuning, ..options.clone() };

        let mut has_oversized_field = false;
        let is_surveyed = self.survey.is_some();
        let count = |(): &mut (), batch: &Batch| {
            let counted = CountedBatch::of(batch, shape)?;
            Some(if is_surveyed { counted.with_lengths(shape) } else { counted })
        };
        let add = |_: &Batch, counted: Option<CountedBatch>| {
            let Some(counted) = counted else {
                has_oversized_field = true;
                return Ok(ControlFlow::Break(()));
            };
            self.add_batch(counted);
            Ok(ControlFlow::Continue(()))
        };
        let summary = input.with_input(|input| {
            Reader::open(input, &options)?.run_while(Delivery::Rows, count, add)
        })?;

        let fields = summary.fields as usize;
        if has_oversized_field || fields == 0 || !shape.allows_fields(fields) {
            return Ok(RatedInput { summary, rating: None });
        }
        self.coverage.end_test(self.survey.map(Survey::finish).unwrap_or_default());
        let rating = TestRating { coverage: self.coverage, catches: self.simulation.finish() };
        Ok(RatedInput { summary, rating: Some(rating) })
    }

    fn add_batch(&mut self, batch: CountedBatch) {
        self.coverage.merge(&batch.coverage);
        if let Some(survey) = &mut self.survey {
            for &lengths in &batch.lengths {
                survey.add_field(lengths);
            }
        }

        let chosen = self.choose(batch.fields);
        let numbered: Vec<(u64, &Grid)> =
            chosen.iter().map(|field| (field.number, &field.grid)).collect();
        for fields in numbered.chunks(FIELDS_PER_FEED) {
            self.simulation.feed(fields, self.pool);
        }
    }

    /// Returns the fields that the wrong solutions are to get. Each field of a sample comes with
    /// the one before it, because some mistakes carry over from one field to the next.
    fn choose(&mut self, fields: Vec<CountedField>) -> Vec<CountedField> {
        let Some(sampler) = &mut self.sampler else {
            return fields;
        };

        let waiting = sampler.waiting_solutions(&self.simulation);
        let mut chosen = Vec::new();
        for field in fields {
            if sampler.consider(field.number, field.traits, &waiting) {
                chosen.extend(self.skipped.take());
                chosen.push(field);
            } else {
                self.skipped = Some(field);
            }
        }
        chosen
    }
}
