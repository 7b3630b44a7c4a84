//! Running the boundary tests on each entry, before any is timed.

use std::time::Duration;

use super::input::{BenchInput, InputText};
use super::report::BoundaryRecord;
use super::{Bench, FailedContestant};
use crate::bugs::boundaries::Boundaries;
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::format::Framing;
use crate::programs::judge::Judge;
use crate::programs::stress::boundary_search::{BoundaryResult, BoundarySearch, TestOrder};
use crate::programs::stress::subject::{BuildKind, Subject};

/// The wall time for all the tests of one entry.
const BUDGET: Duration = Duration::from_secs(10);
/// A boundary test may have hundreds of times the fields of a timed input. So unless the user sets
/// a limit, a run is stopped at this much memory.
const MAX_MEMORY: u64 = 1 << 30;

/// The boundary tests that suit some inputs. There may be none.
pub(crate) struct Screening(Option<Boundaries>);

/// What screening needs to know of one input.
struct InputFacts {
    bytes: u64,
    has_many_fields: bool,
    limits: Shape,
}

impl Screening {
    /// The tests for those of `inputs` that are in the format of `judge`. They go up to the size of
    /// the largest, and keep to the limits that its manifest states.
    pub fn for_inputs(inputs: &[BenchInput], judge: &Judge, seed: u64) -> Result<Self, Error> {
        let mut all = Vec::new();
        for input in inputs.iter().filter(|input| input.format == judge.format) {
            all.push(InputFacts::of(input, judge)?);
        }
        let Some(largest) = all.iter().max_by_key(|facts| facts.bytes) else {
            return Ok(Self(None));
        };

        let mut limits = largest.limits;
        let has_many_fields = all.iter().any(|facts| facts.has_many_fields);
        if has_many_fields && limits.is_single_case() {
            limits.max_fields = None;
        }
        // Nothing in such a format asks for more than one field, unless an input has more.
        if !has_many_fields && judge.format.description().framing == Framing::EndOfFile {
            limits.max_fields = Some(1);
        }
        Ok(Self(Boundaries::new(limits, seed, largest.bytes)))
    }
}

impl InputFacts {
    fn of(input: &BenchInput, judge: &Judge) -> Result<Self, Error> {
        let limits = input.stated_limits.unwrap_or(Shape::of(input.format));
        Ok(match &input.text {
            InputText::Generated { shape, bytes, .. } => {
                Self { bytes: *bytes, has_many_fields: shape.has_many_fields(input.format), limits }
            }
            InputText::Stored(entry) => {
                let summary = entry.check_all(&judge.read_options())?;
                Self { bytes: summary.bytes, has_many_fields: summary.fields > 1, limits }
            }
        })
    }
}

impl Bench {
    /// Excludes each entry that fails a boundary test, and returns a record for each of the others.
    pub fn screen(&mut self, screening: &Screening) -> Result<Vec<BoundaryRecord>, Error> {
        let Some(boundaries) = &screening.0 else { return Ok(Vec::new()) };
        let mut judge = self.judge.clone();
        judge.time_per_megabyte = Duration::ZERO;
        judge.runner.limits.memory.get_or_insert(MAX_MEMORY);

        let mut records = Vec::new();
        for index in 0..self.contestants.len() {
            let contestant = &self.contestants[index];
            if !contestant.is_entry {
                continue;
            }
            let Some(program) = contestant.solver() else { continue };
            let name = contestant.name.clone();

            let search = BoundarySearch {
                boundaries,
                budget: BUDGET,
                order: TestOrder::MostAimsFirst,
                observer: &self.observer,
            };
            let result = search.run(&Subject::new(&judge, program, BuildKind::Usual))?;
            match result {
                BoundaryResult::Passed(reach) => records.push(BoundaryRecord {
                    name,
                    passed: reach.passed_tests,
                    max_bytes: reach.longest_input,
                    is_complete: reach.is_complete(),
                }),
                // That says nothing about boundaries, so the timed runs decide.
                BoundaryResult::Failed(failure) if failure.is_past_limit_from_the_start() => {}
                BoundaryResult::Failed(failure) => {
                    let attempt = failure.attempt;
                    let test = failure.name;
                    let reason =
                        format!("{} on the boundary test {test}", attempt.outcome.verdict());
                    self.exclude(
                        index,
                        reason,
                        FailedContestant { name, attempt, boundary_test: Some(test) },
                    );
                }
            }
        }
        Ok(records)
    }
}
