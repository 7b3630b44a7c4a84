//! Reads the tests of another dataset, so that a new dataset can keep them.

use std::path::Path;
use std::time::Duration;

use super::groups::PlannedTest;
use super::settings::DatasetBuilder;
use crate::bugs::designs::Design;
use crate::bugs::grid::{input_text, read_fields};
use crate::corpus::score::{Rule, ScoredSubtask};
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, ScoredSet, Shape, Test, TestSet,
    left_out_note,
};
use crate::jobs::check::{Compare, check};
use crate::jobs::tidy::tidy;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, Warning, catch_data_error};
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::Ledger;
use crate::read::{Input, ReadOptions};

/// Maximum number of cells in a kept test, which is held in memory several times over.
const MAX_CELLS: u64 = 1 << 28;
/// Maximum size of the input of a kept test before it is tidied, in bytes.
const MAX_TEXT_BYTES: usize = 1 << 30;

/// What a new dataset takes over from its source.
pub(super) struct KeptTests {
    /// What the source allows, in the format of the new dataset.
    pub shape: Shape,
    pub tests: Vec<PlannedTest>,
    /// A sentence for each thing that was changed in the tests.
    pub changes: Vec<String>,
    /// The user's subtasks, or else those of the source.
    pub subtasks: Vec<Subtask>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
}

impl KeptTests {
    /// Reads the tests at `path`, and converts them to the format of `settings` if it names one.
    pub fn open(path: &Path, settings: &DatasetBuilder, ledger: &Ledger) -> Result<Self, Error> {
        let observer = &settings.observer;
        let source = ScoredSet::new(open_set(path, settings, ledger)?, observer)?;
        source.require_configured_tests()?;
        let format = match settings.format {
            Some(format) => format,
            None => only_format(&source, path)?,
        };

        let source_shape = source.overall.shape;
        let mut kept = Self {
            shape: if source_shape.format == format { source_shape } else { Shape::of(format) },
            tests: Vec::new(),
            changes: Vec::new(),
            subtasks: source.scheme.subtasks.iter().map(ScoredSubtask::stated).collect(),
            time_limit: source.overall.time_limit,
            memory_limit: source.overall.memory_limit,
        };
        for index in 0..source.set.tests.len() {
            kept.add_test(&source, index, observer)?;
        }
        if let Some(note) = left_out_note(&source.set.left_out()) {
            observer.warn(&Warning(Error::usage(note)));
        }

        if !settings.subtasks.is_empty() || has_only_nominal_subtask(&source) {
            kept.replace_subtasks(&settings.subtasks);
        }
        Ok(kept)
    }

    /// Tidies or converts the test of `source` with this index, and keeps it unless it is empty.
    fn add_test(
        &mut self,
        source: &ScoredSet,
        index: usize,
        observer: &Observer,
    ) -> Result<(), Error> {
        let test = &source.set.tests[index];
        let from = source.rules[index].shape.format;
        let to = self.shape.format;
        let conversion = format!("every test is converted from {from} to {to}");
        if from != to && !self.changes.contains(&conversion) {
            self.changes.push(conversion);
        }

        let text = tidied_text(&test.input, from, to, observer)?;
        if text == input_text(to, &[]) {
            self.changes.push(format!("{} has no field, and is left out", test.input.name()));
            return Ok(());
        }
        if from == to {
            self.changes.extend(describe_repairs(test, &text, to)?);
        }

        let (_, fields) = read_fields(Input::slice(&text), &joining_options(to), MAX_CELLS)?;
        let purpose = format!("Kept from {}.", test.input.name());
        let design = Design { name: test.name.clone(), purpose, fields, generated: None };
        self.tests.push(PlannedTest {
            kept_text: Some(text),
            subtask: source.scheme.subtasks_of_test(index).first().copied(),
            ..PlannedTest::new(design)
        });
        Ok(())
    }

    /// Forgets the source's subtasks, and which of them each test was in.
    fn replace_subtasks(&mut self, subtasks: &[Subtask]) {
        self.subtasks = subtasks.to_vec();
        for test in &mut self.tests {
            test.subtask = None;
        }
    }
}

/// Opens the tests at `path` in the format that they are in.
///
/// A format that the user names is that of the new dataset. It is taken for the old tests too if
/// they can all be read in it. Otherwise they are read in their own format, to be converted.
fn open_set(path: &Path, settings: &DatasetBuilder, ledger: &Ledger) -> Result<TestSet, Error> {
    let set = open_in_format(path, settings.format, settings, ledger)?;
    let Some(named) = settings.format else {
        set.require_answers_to_agree(Contradiction::AnyDifference)?;
        return Ok(set);
    };
    if can_read_all(&set, &joining_options(named)) {
        return Ok(set);
    }

    let any_format = ReadOptions { join: true, ..ReadOptions::default() };
    if let Ok(in_own_format) = open_in_format(path, None, settings, ledger)
        && can_read_all(&in_own_format, &any_format)
    {
        return Ok(in_own_format);
    }
    // No format reads every test, so the fault will be reported in terms of the named one.
    Ok(set)
}

fn open_in_format(
    path: &Path,
    format: Option<Format>,
    settings: &DatasetBuilder,
    ledger: &Ledger,
) -> Result<TestSet, Error> {
    let overrides = Overrides {
        format,
        subtasks: settings.subtasks.clone(),
        patterns: settings.patterns.clone(),
        manifest: settings.source_manifest.clone(),
        ..Overrides::default()
    };
    Opener::new(overrides, Purpose::UseTests, ledger, &settings.observer)?.open(path, None)
}

fn can_read_all(set: &TestSet, options: &ReadOptions) -> bool {
    set.tests.iter().all(|test| test.input.check_all(options).is_ok())
}

/// The format of all the tests of `source`, which is at `path`. Fails if they have several.
fn only_format(source: &ScoredSet, path: &Path) -> Result<Format, Error> {
    let format = source.overall.shape.format;
    if source.rules.iter().any(|rules| rules.shape.format != format) {
        let error = Error::usage("its tests have several formats, and a dataset has one");
        return Err(error
            .in_file(&*escape_path(path))
            .with_help("name a folder that holds the tests of only one format"));
    }
    Ok(format)
}

/// Whether a judge's config has a single subtask in which each test has its own points. That is how
/// a config says that there are no subtasks.
fn has_only_nominal_subtask(source: &ScoredSet) -> bool {
    !source.set.has_own_manifest()
        && matches!(&source.scheme.subtasks[..], [only] if only.rule == Rule::Sum)
}

/// Options that also accept several inputs that have been joined into one file.
fn joining_options(format: Format) -> ReadOptions {
    ReadOptions { join: true, ..ReadOptions::for_format(format) }
}

/// Reads `input` in the format `from`, and returns it as canonical text in the format `to`.
fn tidied_text(
    input: &Entry,
    from: Format,
    to: Format,
    observer: &Observer,
) -> Result<Vec<u8>, Error> {
    let cells = input.check_all(&joining_options(from))?.cells;
    if cells > MAX_CELLS {
        let message =
            format!("found {cells} cells, and a test that is kept may have at most {MAX_CELLS}");
        return Err(Error::usage(message).in_file(&*input.name()));
    }

    let options = ReadOptions { observer: observer.warnings_only(), ..joining_options(from) };
    let mut text = Vec::new();
    input.with_input(|input| tidy(input, &options, Some(to), &mut text))?;
    Ok(text)
}

/// Returns a sentence for each file of `test` that differs from the one in the new dataset, where
/// its input is `tidied`.
fn describe_repairs(test: &Test, tidied: &[u8], format: Format) -> Result<Vec<String>, Error> {
    let mut repairs = Vec::new();
    if test.input.text(MAX_TEXT_BYTES)? != tidied {
        repairs.push(format!("{} is tidied", test.input.name()));
    }
    if test.answers.is_empty() {
        repairs.push(format!("{} had no answer, and now has one", test.input.name()));
    }
    for answer in &test.answers {
        if let Some(fault) = fault_in_answer(answer, tidied, format)? {
            repairs.push(format!("{} is corrected: {fault}", answer.name()));
        }
    }
    Ok(repairs)
}

/// Describes the first way in which `answer` is not exactly the answer to `input`.
fn fault_in_answer(answer: &Entry, input: &[u8], format: Format) -> Result<Option<String>, Error> {
    let options = ReadOptions::for_format(format);
    let checked =
        answer.with_input(|output| check(Input::slice(input), output, &options, Compare::Exact));
    match catch_data_error(checked)? {
        Ok(verdict) => Ok(verdict.finding().map(ToString::to_string)),
        Err(error) => Ok(Some(error.message().to_owned())),
    }
}
