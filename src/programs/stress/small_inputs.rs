//! The first stage of a search: many small inputs, which find the mistakes in the rule itself.

use std::time::Duration;

use super::failure::{FirstFailure, Origin};
use super::subject::Subject;
use super::{DEFAULT_RUNS, GivenInput, Stress};
use crate::bugs::designs;
use crate::bugs::sequence::FieldSequence;
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::pipeline::find_map_in_order;

struct SmallInput {
    /// The inputs count from 1.
    number: u64,
    name: String,
    fields: FieldSequence,
}

impl Stress {
    /// Runs `subject` on the given input, or else on the small ones, until it fails.
    pub(super) fn try_small_inputs(
        &self,
        subject: &Subject,
    ) -> Result<Option<FirstFailure>, Error> {
        let run = |input: SmallInput| ((subject.run)(&input.fields, subject.limits), input);

        let mut slowest_pass = Duration::ZERO;
        self.observer.report_or_cancel(Progress { done: 0, total: Some(self.runs) })?;
        find_map_in_order(self.small_inputs(), subject.runs_at_once, run, |(attempt, input)| {
            let SmallInput { number, name, fields } = input;
            let attempt = attempt?;
            if attempt.outcome.is_accepted() {
                slowest_pass = slowest_pass.max(attempt.wall_time);
                self.observer
                    .report_or_cancel(Progress { done: number, total: Some(self.runs) })?;
                return Ok(None);
            }
            Ok(Some(FirstFailure {
                origin: if self.given.is_some() { Origin::Given } else { Origin::Run(number) },
                name,
                fields,
                attempt,
                build: subject.build,
                limits: subject.limits,
                slowest_pass,
            }))
        })
    }

    /// The given input, or else the designed tests, then each height and width, and then random
    /// inputs.
    fn small_inputs(&self) -> Box<dyn Iterator<Item = SmallInput> + Send> {
        if let Some(GivenInput { name, fields }) = self.given.clone() {
            return Box::new(std::iter::once(SmallInput { number: 1, name, fields }));
        }

        let shape = self.shape;
        let designed = designs::all(shape, self.seed, None);
        // With large limits there are more heights and widths than runs, so they may use only half
        // of the runs.
        let max_sides = self.runs.max(DEFAULT_RUNS) as usize / 2;
        let sides = designs::every_side(shape, self.seed).take(max_sides);
        let random = designs::random(shape, self.seed, None, max_random_side);

        let numbered = (1..=self.runs).zip(designed.into_iter().chain(sides).chain(random));
        Box::new(numbered.map(move |(number, design)| SmallInput {
            number,
            fields: FieldSequence::of_grids(shape, &design.fields),
            name: design.name,
        }))
    }
}

/// The maximum height and width in the random input with this `index`.
///
/// Small inputs show most bugs, so the sides grow slowly from 2 to 20. Every tenth input grows
/// faster, and without that bound.
fn max_random_side(index: u64) -> usize {
    let index = index as usize;
    let is_large = index % 10 == 9;
    if is_large { 2 + index / 5 } else { (2 + index / 40).min(20) }
}
