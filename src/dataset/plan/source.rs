//! Reads the tests of another dataset, so that a new dataset can keep them.

use std::path::Path;

use super::planned::{GivenInput, Origin, PlannedTest, joining_options, push_or_merge};
use super::settings::DatasetBuilder;
use crate::bugs::designs;
use crate::bugs::grid::input_text;
use crate::corpus::score::Rule;
use crate::corpus::{
    Contradiction, Opener, Overrides, Purpose, ScoredSet, Shape, Test, TestSet, left_out_note,
};
use crate::jobs::check::Compare;
use crate::model::error::{Error, Warning};
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::output::Ledger;
use crate::read::ReadOptions;

/// Maximum size of the input of a kept test before it is tidied, in bytes.
const MAX_TEXT_BYTES: usize = 1 << 30;

/// The dataset that a new one starts from.
pub(super) struct Source {
    pub scored: ScoredSet,
    /// What it allows, in the format of the new dataset.
    pub shape: Shape,
    /// The user has given other subtasks, which its tests must be placed in anew.
    has_new_subtasks: bool,
}

impl Source {
    /// Opens the tests at `path`, for a dataset in the format of `settings` if they name one.
    pub fn open(path: &Path, settings: &DatasetBuilder, ledger: &Ledger) -> Result<Self, Error> {
        let scored = ScoredSet::new(open_set(path, settings, ledger)?, &settings.observer)?;
        scored.require_configured_tests()?;
        let format = match settings.format {
            Some(format) => format,
            None => only_format(&scored, path)?,
        };

        let own_shape = scored.overall.shape;
        let shape = if own_shape.format == format { own_shape } else { Shape::of(format) };
        Ok(Self { scored, shape, has_new_subtasks: !settings.subtasks.is_empty() })
    }

    /// Whether the new dataset has another format.
    pub fn is_converted(&self) -> bool {
        self.shape.format != self.scored.overall.shape.format
    }

    /// A judge's config says that there are no subtasks by having a single one, in which each test
    /// has its own points.
    pub fn has_subtasks(&self) -> bool {
        match &self.scored.scheme.subtasks[..] {
            [] => false,
            [only] => only.rule != Rule::Sum || self.scored.set.has_own_manifest(),
            _ => true,
        }
    }

    /// Reads all its tests. A sentence is added to `changes` for each thing that is changed.
    pub fn kept_tests(
        &self,
        settings: &DatasetBuilder,
        changes: &mut Vec<String>,
    ) -> Result<Vec<PlannedTest>, Error> {
        let mut tests = Vec::new();
        for index in 0..self.scored.set.tests.len() {
            if let Some(test) = self.kept_test(index, settings, changes)? {
                push_or_merge(&mut tests, test);
            }
        }
        if let Some(note) = left_out_note(&self.scored.set.left_out()) {
            settings.observer.warn(&Warning(Error::usage(note)));
        }
        Ok(tests)
    }

    /// Tidies or converts the test with this index. Returns `None` if it is empty.
    fn kept_test(
        &self,
        index: usize,
        settings: &DatasetBuilder,
        changes: &mut Vec<String>,
    ) -> Result<Option<PlannedTest>, Error> {
        let set = &self.scored.set;
        let test = &set.tests[index];
        let from = self.scored.rules[index].shape.format;
        let to = self.shape.format;
        let conversion = format!("every test is converted from {from} to {to}");
        if from != to && !changes.contains(&conversion) {
            changes.push(conversion);
        }

        let observer = settings.observer.warnings_only();
        let options = ReadOptions { observer, ..joining_options(from) };
        let input = GivenInput::read(&test.input, test.input.name(), &options, to)?;
        if input.text == input_text(to, &[]) {
            changes.push(format!("{} has no field, and is left out", test.input.name()));
            return Ok(None);
        }
        if from == to {
            changes.extend(describe_repairs(test, &input)?);
        }

        // The record of a test that was edited since may no longer describe it.
        let (name, purpose) = match set.record_of(test) {
            Some(record) if set.is_as_recorded(test) => {
                (record.name.clone(), record.purpose.clone())
            }
            _ => (test.name.clone(), format!("Kept from {}.", test.input.name())),
        };
        let mut kept = PlannedTest::given(input, Origin::Kept, name, purpose)?;
        if self.has_subtasks() && !self.has_new_subtasks {
            kept.subtasks = self.scored.scheme.subtasks_of_test(index);
            // The designed sample was only shown, and must not come to earn points.
            if kept.subtasks.is_empty() && self.is_designed_sample(&kept, settings) {
                return Ok(None);
            }
        }
        Ok(Some(kept))
    }

    fn is_designed_sample(&self, test: &PlannedTest, settings: &DatasetBuilder) -> bool {
        let sample = designs::sample(self.shape, settings.max_bytes);
        sample.is_some_and(|sample| sample.fields == test.design.fields)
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

/// Returns a sentence for each file of `test` that differs from the one in the new dataset, where
/// its input is `tidied`.
fn describe_repairs(test: &Test, tidied: &GivenInput) -> Result<Vec<String>, Error> {
    let mut repairs = Vec::new();
    if test.input.text(MAX_TEXT_BYTES)? != tidied.text {
        repairs.push(format!("{} is tidied", test.input.name()));
    }
    if test.answers.is_empty() {
        repairs.push(format!("{} had no answer, and now has one", test.input.name()));
    }
    for answer in &test.answers {
        if let Some(fault) = tidied.fault_in(answer, Compare::Exact)? {
            repairs.push(format!("{} is corrected: {fault}", answer.name()));
        }
    }
    Ok(repairs)
}
