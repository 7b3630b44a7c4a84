//! Taking over the tests of another dataset.

use std::path::Path;

use super::groups::PlannedTest;
use crate::bugs::designs::Design;
use crate::bugs::grid::{input_text, read_fields};
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, ScoredSet, Shape, Test, left_out_note,
};
use crate::jobs::check::{Compare, check};
use crate::jobs::tidy::tidy;
use crate::model::error::{Advice, Error, Warning, fault_of};
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::summary::Summary;
use crate::model::text::escape_path;
use crate::output::Ledger;
use crate::read::{Input, ReadOptions, Reader};

/// A test is held in memory several times over.
const MAX_CELLS: u64 = 1 << 28;
const MAX_TEXT_BYTES: usize = 1 << 30;

pub(super) struct KeptTests {
    pub dataset: ScoredSet,
    /// What the other dataset allows, in the format of the new one.
    pub shape: Shape,
    pub tests: Vec<PlannedTest>,
    /// What was wrong with them, in sentences.
    pub changes: Vec<String>,
}

impl KeptTests {
    /// Reads the tests at `path`, and rewrites them in the format of `overrides` if it has one.
    pub fn open(
        path: &Path,
        overrides: Overrides,
        ledger: &Ledger,
        observer: &Observer,
    ) -> Result<Self, Error> {
        let named_format = overrides.format;
        let dataset = open_source(path, overrides, ledger, observer)?;
        let to = named_format.unwrap_or(dataset.overall.shape.format);
        if named_format.is_none() && dataset.rules.iter().any(|rules| rules.shape.format != to) {
            let error = Error::usage("its tests have several formats, and a dataset has one");
            return Err(error.in_file(&*escape_path(path)).with_advice(Advice::NameFormat));
        }
        let mut tests = Vec::new();
        let mut changes = Vec::new();
        for (index, test) in dataset.set.tests.iter().enumerate() {
            let from = dataset.rules[index].shape.format;
            let conversion = format!("every test is converted from {from} to {to}");
            if from != to && !changes.contains(&conversion) {
                changes.push(conversion);
            }
            let text = tidied(&test.input, from, to, observer)?;
            if text == input_text(to, &[]) {
                changes.push(format!("{} has no field, and is left out", test.input.name()));
                continue;
            }
            if from == to {
                changes.extend(changes_to(test, &text, to)?);
            }
            let (_, fields) = read_fields(Input::slice(&text), &joining(to), MAX_CELLS)?;
            let purpose = format!("Kept from {}.", test.input.name());
            let design = Design { stream: None, name: test.name.clone(), purpose, fields };
            tests.push(PlannedTest {
                kept_text: Some(text),
                subtask: dataset.scheme.tests[index].subtasks.first().copied(),
                ..PlannedTest::new(design)
            });
        }
        if let Some(note) = left_out_note(&dataset.set.left_out()) {
            observer.warn(&Warning(Error::usage(note)));
        }
        let own_shape = dataset.overall.shape;
        let shape = if own_shape.format == to { own_shape } else { Shape::of(to) };
        Ok(Self { dataset, shape, tests, changes })
    }
}

/// A format that the user names is that of the new dataset. It is that of the old tests too if they
/// can all be read in it. Otherwise they are read in their own, to be converted.
fn open_source(
    path: &Path,
    overrides: Overrides,
    ledger: &Ledger,
    observer: &Observer,
) -> Result<ScoredSet, Error> {
    let open =
        |overrides| Opener::new(overrides, Purpose::UseTests, ledger, observer)?.open(path, None);
    let mut set = open(overrides.clone())?;
    match overrides.format {
        None => set.require_answers_to_agree(Contradiction::AnyDifference)?,
        Some(named) if set.tests.iter().all(|test| skim(&test.input, named).is_ok()) => {}
        Some(_) => {
            let reads_as_it_is = |test: &Test| {
                let options = ReadOptions { join: true, ..ReadOptions::default() };
                test.input.with_input(|input| Reader::open(input, &options)?.skim()).is_ok()
            };
            if let Ok(as_it_is) = open(Overrides { format: None, ..overrides })
                && as_it_is.tests.iter().all(reads_as_it_is)
            {
                set = as_it_is;
            }
        }
    }
    let dataset = ScoredSet::new(set, observer)?;
    dataset.require_configured_tests()?;
    Ok(dataset)
}

fn joining(format: Format) -> ReadOptions {
    ReadOptions { join: true, ..ReadOptions::of(format) }
}

fn skim(input: &Entry, format: Format) -> Result<Summary, Error> {
    input.with_input(|input| Reader::open(input, &joining(format))?.skim())
}

fn tidied(input: &Entry, from: Format, to: Format, observer: &Observer) -> Result<Vec<u8>, Error> {
    let cells = skim(input, from)?.cells;
    if cells > MAX_CELLS {
        let message =
            format!("found {cells} cells, and a test that is kept may have at most {MAX_CELLS}");
        return Err(Error::usage(message).in_file(&*input.name()));
    }
    let options = ReadOptions { observer: observer.warnings_only(), ..joining(from) };
    let mut text = Vec::new();
    input.with_input(|input| tidy(input, &options, Some(to), &mut text))?;
    Ok(text)
}

fn changes_to(test: &Test, tidied: &[u8], format: Format) -> Result<Vec<String>, Error> {
    let options = ReadOptions::of(format);
    let mut changes = Vec::from_iter(
        (test.input.text(MAX_TEXT_BYTES)? != tidied)
            .then(|| format!("{} is tidied", test.input.name())),
    );
    changes.extend(
        test.answers
            .is_empty()
            .then(|| format!("{} had no answer, and now has one", test.input.name())),
    );
    let judge = |answer: &Entry| {
        answer.with_input(|output| check(Input::slice(tidied), output, &options, Compare::Exact))
    };
    for answer in &test.answers {
        let fault = fault_of(judge(answer))?.map_or_else(
            |error| Some(error.message().to_owned()),
            |verdict| verdict.finding().map(ToString::to_string),
        );
        changes.extend(fault.map(|fault| format!("{} is corrected: {fault}", answer.name())));
    }
    Ok(changes)
}
