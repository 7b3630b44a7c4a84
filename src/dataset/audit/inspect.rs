//! The audit of one test: its faults, its coverage, and the wrong solutions that it catches.

use std::ops::ControlFlow;

use super::coverage::CoverageCounter;
use super::report::{FaultKind, Rating, TestFault};
use super::sample::Sampler;
use crate::bugs::grid::Grid;
use crate::bugs::wrong::{Simulation, WrongSolution};
use crate::corpus::{Entry, ScoredSet, Shape, TestRules, measure};
use crate::jobs::check::check;
use crate::jobs::validate::validate;
use crate::model::batch::Batch;
use crate::model::bounds::Bounds;
use crate::model::error::{Error, fault_of};
use crate::model::progress::Observer;
use crate::model::summary::Summary;
use crate::read::{Delivery, ReadOptions, Reader, Strictness, Tuning};

/// Wrong solutions hold a whole field, so a test with a larger one is checked but not rated.
const LARGEST_RATED: usize = 16 << 20;

/// What all the tests of one audit share.
pub(super) struct Inspector<'a> {
    pub dataset: &'a ScoredSet,
    pub solutions: &'a [WrongSolution],
    pub rating: Rating,
    /// The threads for one test, and if there are several, a pool of them for the wrong solutions.
    pub threads: usize,
    pub pool: Option<rayon::ThreadPool>,
}

pub(super) struct Rated {
    pub coverage: CoverageCounter,
    /// Whether each wrong solution is caught.
    pub catches: Vec<bool>,
}

impl Inspector<'_> {
    /// The faults of the test with this index, and its rating if it can have one.
    pub fn inspect(
        &self,
        index: usize,
        observer: Observer,
    ) -> Result<(Vec<TestFault>, Option<Rated>), Error> {
        let test = &self.dataset.set.tests[index];
        let input = &test.input;
        let subtasks = &self.dataset.scheme.tests[index].subtasks;
        let TestRules { shape, compare, .. } = self.dataset.rules[index];
        let is_rated = self.rating != Rating::None && shape == self.dataset.overall.shape;
        let within_limits = shape.read_options(self.threads);
        let any_size = ReadOptions { bounds: Bounds::default(), ..within_limits.clone() };
        let canonical =
            ReadOptions { strictness: Strictness::Canonical, observer, ..within_limits.clone() };
        let first_read = match is_rated {
            true => self.rate(input, shape, &canonical),
            false => input.with_input(|input| validate(input, &canonical)).map(|read| (read, None)),
        };
        let mut faults = Vec::new();
        let mut note = |kind, message: String| faults.push(TestFault { kind, message });
        let (mut rated, mut is_readable) = (None, true);
        match fault_of(first_read)? {
            Ok((summary, rating)) => match shape.require_fields_fit(summary.fields) {
                Ok(()) => rated = rating,
                Err(error) => {
                    note(FaultKind::InvalidInput, error.in_file(&*input.name()).to_string())
                }
            },
            Err(first) => {
                note(FaultKind::InvalidInput, first.to_string());
                // The first fault may be only untidy text, so a lenient read looks for a worse one.
                let read = input.with_input(|input| Reader::open(input, &any_size)?.skim());
                if let Err(worse) = fault_of(read)? {
                    is_readable = false;
                    let place = |error: &Error| (error.line(), error.column());
                    if place(&worse) != place(&first) {
                        note(FaultKind::InvalidInput, worse.to_string());
                    }
                } else if is_rated {
                    rated = fault_of(self.rate(input, shape, &within_limits))?
                        .ok()
                        .and_then(|(_, rating)| rating);
                }
            }
        }
        if is_readable && !subtasks.is_empty() {
            let (found, all) = (measure(input, shape.format)?, &self.dataset.scheme.subtasks);
            let own = subtasks
                .iter()
                .filter_map(|&number| Some((number, all.get(number.checked_sub(1)?)?)));
            for (number, subtask) in own.filter(|(_, subtask)| !subtask.bounds.contain(found)) {
                note(
                    FaultKind::InvalidInput,
                    format!(
                        "{}: it is past the bounds of subtask {number} ({subtask})",
                        input.name()
                    ),
                );
            }
        }
        if test.answers.is_empty()
            && self.dataset.set.record_of(test).is_none_or(|record| record.output.is_some())
        {
            note(FaultKind::MissingAnswer, format!("found neither {0}.out nor {0}.ans", test.name));
        }
        for answer in test.answers.iter().filter(|_| is_readable) {
            let verdict = input.with_input(|input| {
                answer.with_input(|output| check(input, output, &any_size, compare))
            });
            match fault_of(verdict)?.as_ref().map(|verdict| verdict.finding()) {
                Ok(None) => {}
                Ok(Some(finding)) => note(
                    FaultKind::WrongAnswer,
                    format!("{}:{}: {finding}", answer.name(), finding.line),
                ),
                Err(error) => note(FaultKind::WrongAnswer, error.to_string()),
            }
        }
        Ok((faults, rated))
    }

    /// Reads an input once. Workers count the coverage of every field, and the ordered step gives the
    /// wrong solutions those that are chosen.
    fn rate(
        &self,
        input: &Entry,
        shape: Shape,
        options: &ReadOptions,
    ) -> Result<(Summary, Option<Rated>), Error> {
        let options = ReadOptions {
            tuning: Tuning { hold: LARGEST_RATED, ..Tuning::default() },
            ..options.clone()
        };
        let (mut simulation, mut coverage) =
            (Simulation::new(self.solutions, shape), CoverageCounter::new(shape));
        let mut sampler =
            (self.rating == Rating::Sample).then(|| Sampler::new(self.solutions, shape.limit));
        // The field before the batch, unless the solutions have had it.
        let (mut all_whole, mut passed_over) = (true, None);
        let count = |(): &mut (), batch: &Batch| {
            let mut counter = CoverageCounter::new(shape);
            let fields = batch.pieces().map(|piece| {
                let grid = piece
                    .extent
                    .is_whole()
                    .then(|| Grid::parse(&piece.text(), piece.extent.size, shape.format))?;
                Some((piece.extent.number, counter.add(&grid), grid))
            });
            fields.collect::<Option<Vec<_>>>().map(|fields| (fields, counter))
        };
        let summary = input.with_input(|input| {
            Reader::open(input, &options)?.run_while(Delivery::Rows, count, |_, counted| {
                let Some((fields, counter)) = counted else {
                    all_whole = false;
                    return Ok(ControlFlow::Break(()));
                };
                coverage.merge(&counter);
                let waiting =
                    sampler.as_ref().map_or_else(Vec::new, |sampler| sampler.waiting(&simulation));
                let mut chosen = Vec::new();
                for (number, traits, grid) in fields {
                    if sampler
                        .as_mut()
                        .is_none_or(|sampler| sampler.takes(number, traits, &waiting))
                    {
                        chosen.extend(passed_over.take().into_iter().chain([(number, grid)]));
                    } else {
                        passed_over = Some((number, grid));
                    }
                }
                let chosen: Vec<_> = chosen.iter().map(|(number, grid)| (*number, grid)).collect();
                // Most solutions are caught at once, so they are spared the right answers to the rest.
                chosen.chunks(32).for_each(|fields| simulation.feed(fields, self.pool.as_ref()));
                Ok(ControlFlow::Continue(()))
            })
        })?;
        coverage.end_test();
        let fits = all_whole && summary.fields > 0 && shape.allows_fields(summary.fields as usize);
        Ok((summary, fits.then(|| Rated { coverage, catches: simulation.finish() })))
    }
}
