//! Turns a builder's settings into a problem: checks them, and fills in the defaults.

use std::time::Duration;

use super::planned::PlannedTest;
use super::settings::{DatasetBuilder, StorySetting};
use crate::bugs::designs::{self, default_max_bytes};
use crate::corpus::Shape;
use crate::model::bounds::Subtask;
use crate::model::error::{Advice, Error, Setting};
use crate::model::field::Size;
use crate::statement::lang::Lang;
use crate::statement::problem::Problem;

/// No judge takes more tests than this.
pub(crate) const MAX_TESTS: usize = 10_000;
/// No judge takes a larger input than this.
const MAX_INPUT_BYTES: u64 = 1 << 30;

/// The default bound on the fields in one input, for a format that has none of its own.
pub(crate) const DEFAULT_MAX_FIELDS: u64 = 1000;
/// The default memory limit, in bytes.
pub(crate) const DEFAULT_MEMORY_BYTES: u64 = 256 << 20;
const MIN_DEFAULT_SECONDS: u64 = 2;
/// The default time limit allows a second for this many cells. A plain Python solution needs less
/// than half of that time.
const CELLS_PER_SECOND: u64 = 500_000;
/// Where a judge bounds the time of all tests together, the default time limit leaves room for this
/// many in each subtask: the sample, the joined designs, the largest inputs and a boundary test.
const MIN_TESTS_IN_DEFAULT_TIME: usize = 6;

/// How much one input can hold.
struct InputCapacity {
    bytes: u64,
    /// How many of the smallest fields fit in `bytes`. It is at least 1.
    fields: u64,
}

impl InputCapacity {
    fn new(shape: Shape, max_bytes: Option<u64>) -> Self {
        let bytes = max_bytes.unwrap_or_else(|| default_max_bytes(shape));
        let smallest_field = shape.description().header.fixed_size.unwrap_or(Size::new(1, 1));
        let bytes_for_fields = bytes.saturating_sub(shape.max_framing_bytes(bytes));
        let fields = bytes_for_fields / shape.max_field_bytes(smallest_field);
        Self { bytes, fields: fields.max(1) }
    }

    /// Maximum number of cells in one input, which is at least that of each `kept` test.
    fn max_cells(&self, shape: Shape, kept: &[PlannedTest]) -> u64 {
        let by_bounds = shape.max_size.cells().saturating_mul(shape.max_fields.unwrap_or(1));
        let by_bytes = self.bytes / shape.description().rows.pitch() as u64;
        let kept_cells = kept.iter().map(|test| test.design.cells() as u64);
        kept_cells.fold(by_bounds.min(by_bytes), u64::max)
    }

    /// Fails if `subtask` is past the bounds of the problem, or if no input can reach its bounds.
    fn check_subtask(&self, subtask: &Subtask, problem: Shape) -> Result<(), Error> {
        let shape = subtask.shape(problem)?;
        let has_too_many_fields = subtask.bounds.fields.is_some_and(|fields| fields > self.fields);
        if has_too_many_fields
            || shape.max_field_bytes(shape.max_size) + shape.max_framing_bytes(1) > self.bytes
        {
            let message =
                format!("{subtask}: no input of up to {} bytes reaches its bounds", self.bytes);
            return Err(Error::bad_setting(Setting::Subtask, message));
        }
        Ok(())
    }
}

impl DatasetBuilder {
    /// Applies the settings to the shape `base`, and fills in every default. The defaults are wide
    /// enough for the tests that are `kept` from another dataset.
    pub(super) fn problem(&self, base: Shape, kept: &[PlannedTest]) -> Result<Problem, Error> {
        self.check_ranges()?;
        self.check_words()?;
        let mut shape = base.with_bounds(self.bounds)?;
        designs::require_room(shape)?;

        let max_fields = shape.max_fields.unwrap_or(self.default_max_fields(shape, kept));
        shape.max_fields = Some(max_fields);
        let capacity = InputCapacity::new(shape, self.max_bytes);
        if self.bounds.fields.is_none() && kept.is_empty() {
            // No test could reach a bound on the fields that is more than an input holds.
            shape.max_fields = Some(max_fields.min(capacity.fields));
        }
        for (subtask, number) in self.subtasks.iter().zip(1..) {
            let of_this_subtask = |error: Error| error.of_subtask(number);
            subtask.require_earlier_dependencies(number).map_err(of_this_subtask)?;
            capacity.check_subtask(subtask, shape).map_err(of_this_subtask)?;
        }

        let lang = self.lang.unwrap_or_default();
        let max_cells = capacity.max_cells(shape, kept);
        let default_title = lang.default_title(shape.description().puzzle);
        let problem = Problem {
            title: single_line(self.name.as_deref().unwrap_or(default_title)),
            lang,
            story: self.story.as_ref().map(StorySetting::checked).transpose()?,
            words: self.words.clone(),
            files: self.named_files.clone().unwrap_or_default(),
            shape,
            max_cells,
            time_limit: self.time_limit.unwrap_or_else(|| self.default_time_limit(max_cells)),
            memory_limit: self.memory_limit.unwrap_or(DEFAULT_MEMORY_BYTES),
            subtasks: self.subtasks.clone(),
        };
        self.layout.judge().check_problem(&problem, self.tests)?;
        Ok(problem)
    }

    fn check_ranges(&self) -> Result<(), Error> {
        if self.max_bytes.is_some_and(|bytes| bytes > MAX_INPUT_BYTES) {
            let error = Error::bad_setting(Setting::MaxBytes, "expected at most 1 GiB");
            return Err(error.with_advice(Advice::UseGenerator));
        }
        if self.tests.is_some_and(|tests| !(1..=MAX_TESTS).contains(&tests)) {
            return Err(Error::bad_setting(Setting::Tests, format!("expected 1 to {MAX_TESTS}")));
        }
        Ok(())
    }

    fn check_words(&self) -> Result<(), Error> {
        self.words.require_whole_nouns()?;
        // Chinese nouns have no plural.
        if self.lang.unwrap_or_default() == Lang::En {
            self.words.require_plurals()?;
        }
        Ok(())
    }

    /// Raises [`DEFAULT_MAX_FIELDS`] as far as the kept tests, the subtasks and `max_bytes` need.
    fn default_max_fields(&self, shape: Shape, kept: &[PlannedTest]) -> u64 {
        let mut max_fields = DEFAULT_MAX_FIELDS;
        for test in kept {
            max_fields = max_fields.max(test.design.fields.len() as u64);
        }
        for subtask in &self.subtasks {
            max_fields = max_fields.max(subtask.bounds.fields.unwrap_or(0));
        }
        if let Some(bytes) = self.max_bytes {
            let fields_to_fill_input = bytes.div_ceil(shape.max_field_bytes(shape.max_size));
            max_fields = max_fields.max(fields_to_fill_input);
        }
        max_fields
    }

    fn default_time_limit(&self, max_cells: u64) -> Duration {
        let seconds = max_cells.div_ceil(CELLS_PER_SECOND).max(MIN_DEFAULT_SECONDS);
        let wanted = Duration::from_secs(seconds);
        let limits = &self.layout.judge().limits;
        if let Some(tests) = self.tests {
            return limits.fit_time_limit(wanted, tests);
        }

        let tests = MIN_TESTS_IN_DEFAULT_TIME * self.subtasks.len().max(1);
        limits.fit_time_limit(wanted, tests).max(Duration::from_secs(MIN_DEFAULT_SECONDS))
    }
}

/// The error for a `max_bytes` that is too small for any input.
pub(super) fn no_field_fits() -> Error {
    Error::bad_setting(Setting::MaxBytes, "not even the smallest field fits")
}

/// Replaces each character that must not be in a name with a space.
pub(super) fn single_line(name: &str) -> String {
    const LINE_SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];
    const FORBIDDEN_IN_XML: [char; 2] = ['\u{fffe}', '\u{ffff}'];
    name.replace(char::is_control, " ").replace(LINE_SEPARATORS, " ").replace(FORBIDDEN_IN_XML, " ")
}
