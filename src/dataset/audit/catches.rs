//! The table of which tests catch which wrong solutions, and the reports that follow from it.

use super::report::{SolutionReport, SolutionStatus, SubtaskReport};
use crate::bugs::designs::require_room;
use crate::bugs::known_tests::{self, Applicability};
use crate::bugs::wrong::{NotApplicable, WrongSolution};
use crate::corpus::score::ScoredSubtask;
use crate::corpus::{ScoredSet, Shape, TestRules};
use crate::dataset::plan::DEFAULT_MAX_FIELDS;
use crate::model::error::Error;

/// The default table has no wrong solutions, for an audit that looks only for faults.
#[derive(Default)]
pub(super) struct CatchTable {
    rows: Vec<SolutionRow>,
}

/// How one wrong solution fares.
struct SolutionRow {
    solution: WrongSolution,
    /// Why no test could catch it. Such a solution is not run.
    not_applicable: Option<NotApplicable>,
    /// Whether each test catches it.
    is_caught_by: Vec<bool>,
}

impl CatchTable {
    /// Returns a table with every wrong solution for the dataset's format, none of them caught yet.
    pub fn new(dataset: &ScoredSet) -> Result<Self, Error> {
        let TestRules { shape, compare, .. } = dataset.overall;
        require_room(shape)?;

        let mut rows = Vec::new();
        for Applicability { solution, not_applicable } in known_tests::applicability(shape, compare)
        {
            let is_caught_by = vec![false; dataset.set.tests.len()];
            rows.push(SolutionRow { solution, not_applicable, is_caught_by });
        }
        Ok(Self { rows })
    }

    /// The wrong solutions that some test could catch.
    pub fn applicable_solutions(&self) -> Vec<WrongSolution> {
        let applicable = self.rows.iter().filter(|row| row.not_applicable.is_none());
        applicable.map(|row| row.solution).collect()
    }

    /// Records whether the test with this index catches each of [`Self::applicable_solutions`].
    pub fn record(&mut self, test: usize, catches: &[bool]) {
        let applicable = self.rows.iter_mut().filter(|row| row.not_applicable.is_none());
        for (row, &is_caught) in applicable.zip(catches) {
            row.is_caught_by[test] = is_caught;
        }
    }

    pub fn solution_reports(&self, dataset: &ScoredSet) -> Vec<SolutionReport> {
        self.rows.iter().map(|row| row.report(dataset)).collect()
    }

    pub fn subtask_reports(&self, dataset: &ScoredSet) -> Vec<SubtaskReport> {
        dataset
            .scheme
            .subtasks
            .iter()
            .map(|subtask| self.subtask_report(dataset, subtask))
            .collect()
    }

    fn subtask_report(&self, dataset: &ScoredSet, scored: &ScoredSubtask) -> SubtaskReport {
        let subtask = scored.stated();
        let problem_shape = dataset.overall.shape;
        let shape = subtask.shape(problem_shape).unwrap_or(problem_shape);
        let tests: Vec<usize> = scored.tests().collect();

        let mut survivors = Vec::new();
        for wrong in known_tests::applicable(shape, dataset.overall.compare) {
            if is_out_of_scope(&wrong, shape)
                || wrong.needs_larger_fields_than(shape, problem_shape)
            {
                continue;
            }
            if !self.is_caught_by_any(&wrong, &tests) {
                survivors.push(wrong.name);
            }
        }
        SubtaskReport { subtask, tests: tests.len(), survivors }
    }

    fn is_caught_by_any(&self, wrong: &WrongSolution, tests: &[usize]) -> bool {
        let row = self.rows.iter().find(|row| row.solution.name == wrong.name);
        row.is_some_and(|row| tests.iter().any(|&test| row.is_caught_by[test]))
    }
}

impl SolutionRow {
    fn report(&self, dataset: &ScoredSet) -> SolutionReport {
        let mut caught_by = Vec::new();
        for (test, &is_caught) in dataset.set.tests.iter().zip(&self.is_caught_by) {
            if is_caught {
                caught_by.push(test.name.clone());
            }
        }

        let mut not_applicable_because = self.not_applicable;
        if caught_by.is_empty() && is_out_of_scope(&self.solution, dataset.overall.shape) {
            not_applicable_because.get_or_insert(NotApplicable::Limits);
        }
        let status = match not_applicable_because {
            Some(_) => SolutionStatus::NotApplicable,
            None if caught_by.is_empty() => SolutionStatus::Survived,
            None => SolutionStatus::Caught,
        };

        let score = dataset.scheme.score(|test| !self.is_caught_by[test]).ok();
        SolutionReport {
            name: self.solution.name,
            mistake: self.solution.mistake,
            would_be_caught_by: self.solution.would_be_caught_by,
            status,
            not_applicable_because,
            caught_by,
            score: score.as_ref().map(|score| score.out_of_100),
            subtasks: score.map(|score| score.subtasks).unwrap_or_default(),
        }
    }
}

/// Whether a dataset is not expected to catch `wrong`. Where the number of fields has no bound, a
/// dataset need not have more than the default number in one input.
fn is_out_of_scope(wrong: &WrongSolution, shape: Shape) -> bool {
    shape.max_fields.is_none() && wrong.min_fields > DEFAULT_MAX_FIELDS
}
