//! A test that has been chosen for a dataset, or that was given for it.

use bytes::Bytes;

use crate::bugs::designs::Design;
use crate::bugs::grid::{Cell, Grid, read_fields};
use crate::corpus::Entry;
use crate::jobs::check::{Compare, check};
use crate::jobs::tidy::tidy;
use crate::model::bounds::Bounds;
use crate::model::error::{Error, catch_data_error};
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::read::{Input, ReadOptions, Reader};

/// Maximum number of cells in a given test, which is held in memory several times over.
const MAX_CELLS: u64 = 1 << 28;

/// Where a test comes from. One that is not designed is called a *given* test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Designed,
    /// It comes from another dataset.
    Kept,
    /// It is one of the setter's own tests, and is no sample.
    Added,
    /// It is one of the setter's own samples.
    Sample,
}

/// A test that has no answer yet.
#[derive(Clone)]
pub(super) struct PlannedTest {
    pub design: Design,
    pub origin: Origin,
    /// The input of a given test.
    pub given: Option<GivenInput>,
    /// The numbers of its subtasks, from 1.
    pub subtasks: Vec<usize>,
    /// Its share of its subtask's points, on a judge that gives points to tests.
    pub points: Option<u32>,
    /// The judge shows it as a sample, apart from the other tests.
    pub is_sample: bool,
}

impl PlannedTest {
    pub fn designed(design: Design) -> Self {
        let origin = Origin::Designed;
        Self { design, origin, given: None, subtasks: Vec::new(), points: None, is_sample: false }
    }

    pub fn given(
        input: GivenInput,
        origin: Origin,
        name: String,
        purpose: String,
    ) -> Result<Self, Error> {
        let options = joining_options(input.format);
        let (_, fields) = read_fields(Input::slice(&input.text), &options, MAX_CELLS)?;
        let design = Design { name, purpose, fields, generated: None };
        Ok(Self { origin, given: Some(input), ..Self::designed(design) })
    }

    /// The file that a given test was read from, escaped for messages.
    pub fn file_name(&self) -> &str {
        self.given.as_ref().map_or(&self.design.name, |input| &input.file_name)
    }

    /// Whether both are given tests, and have the same input.
    pub fn has_input_of(&self, other: &Self) -> bool {
        matches!((&self.given, &other.given), (Some(own), Some(other)) if own.text == other.text)
    }

    /// Whether both are one given test, which is in several subtasks.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.design.name == other.design.name && self.has_input_of(other)
    }

    /// The tightest bounds that allow this test.
    pub fn bounds(&self) -> Bounds {
        Bounds {
            rows: self.max_over_fields(|grid| grid.rows),
            cols: self.max_over_fields(|grid| grid.cols),
            fields: Some(self.design.fields.len() as u64),
            mines: self.max_over_fields(|grid| grid.count(Cell::Mine)),
        }
    }

    fn max_over_fields(&self, measure: fn(&Grid) -> usize) -> Option<u64> {
        self.design.fields.iter().map(|grid| measure(grid) as u64).max()
    }
}

/// Adds `test` to `tests`. If an earlier copy of it is there, that joins its subtasks instead.
pub(super) fn push_or_merge(tests: &mut Vec<PlannedTest>, test: PlannedTest) {
    match tests.iter_mut().find(|earlier| earlier.is_copy_of(&test)) {
        Some(earlier) => earlier.subtasks.extend(test.subtasks),
        None => tests.push(test),
    }
}

/// The input of a given test, as canonical text.
#[derive(Clone)]
pub(super) struct GivenInput {
    pub text: Bytes,
    format: Format,
    /// What messages call the file that it was read from.
    file_name: String,
}

impl GivenInput {
    /// Reads `entry` with `options`, and tidies it in the format `to`.
    pub fn read(
        entry: &Entry,
        file_name: String,
        options: &ReadOptions,
        to: Format,
    ) -> Result<Self, Error> {
        // Only the second reading is to warn.
        let silent = ReadOptions { observer: Observer::default(), ..options.clone() };
        let check_all = |input: Input| Reader::open(input, &silent)?.check_all();
        let cells = entry.with_input_named(&file_name, check_all)?.cells;
        if cells > MAX_CELLS {
            let message = format!("found {cells} cells, and a test may have at most {MAX_CELLS}");
            return Err(Error::usage(message).in_file(&*file_name));
        }

        let mut text = Vec::new();
        entry.with_input_named(&file_name, |input| tidy(input, options, Some(to), &mut text))?;
        Ok(Self { text: text.into(), format: to, file_name })
    }

    /// Describes the first way in which `answer` is not the answer to this input.
    pub fn fault_in(&self, answer: &Entry, compare: Compare) -> Result<Option<String>, Error> {
        let options = ReadOptions::for_format(self.format);
        let checked =
            answer.with_input(|output| check(Input::slice(&self.text), output, &options, compare));
        match catch_data_error(checked)? {
            Ok(verdict) => Ok(verdict.finding().map(ToString::to_string)),
            Err(error) => Ok(Some(error.message().to_owned())),
        }
    }
}

/// Options that also accept several inputs that have been joined into one file.
pub(super) fn joining_options(format: Format) -> ReadOptions {
    ReadOptions { join: true, ..ReadOptions::for_format(format) }
}
