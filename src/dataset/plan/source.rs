//! Taking over the tests of another dataset.

use std::path::Path;

use super::groups::PlannedTest;
use crate::corpus::{Entry, Globs, Test};
use crate::dataset::designs::Design;
use crate::dataset::grid::{input_text, read_fields};
use crate::dataset::open::{OpenDataset, Overrides};
use crate::jobs::check::{Compare, check};
use crate::jobs::tidy::tidy;
use crate::model::error::{Error, Warning, fault_of};
use crate::model::format::FormatSpec;
use crate::model::progress::Observer;
use crate::output::Ledger;
use crate::read::{Input, ReadOptions, Reader};

/// A test is held in memory several times over.
const MOST_CELLS: u64 = 1 << 28;

pub(super) struct KeptTests {
    pub dataset: OpenDataset,
    pub tests: Vec<PlannedTest>,
    /// What was wrong with them, in sentences.
    pub changes: Vec<String>,
}

impl KeptTests {
    /// Reads the tests at `path`, and rewrites them in the format `to` if one is given.
    pub fn open(
        path: &Path,
        to: Option<FormatSpec>,
        patterns: Option<Globs>,
        ledger: &Ledger,
        observer: &Observer,
    ) -> Result<Self, Error> {
        let mut dataset =
            OpenDataset::open(path, &Overrides { patterns, ..Overrides::default() }, observer)?;
        ledger.read_all(&dataset.files)?;
        let quiet = |format| ReadOptions { join: true, ..ReadOptions::of(format) };
        let skim = |test: &Test, format| {
            test.input.with_input(|input| Reader::open(input, &quiet(format))?.skim())
        };
        let reads_as = |format| dataset.set.tests.iter().all(|test| skim(test, format).is_ok());
        // Tests are converted only if they cannot be read as they are.
        let from = to
            .filter(|&to| reads_as(to) || !reads_as(dataset.shape.format))
            .unwrap_or(dataset.shape.format);
        let (to, mut tests, mut changes) = (to.unwrap_or(from), Vec::new(), Vec::new());
        if from != to {
            changes.push(format!("every test is converted from {from} to {to}"));
        }
        for (test, worth) in dataset.set.tests.iter().zip(&dataset.scheme.tests) {
            let cells = skim(test, from)?.cells;
            if cells > MOST_CELLS {
                let message = format!(
                    "found {cells} cells, and a test that is kept may have at most {MOST_CELLS}"
                );
                return Err(Error::usage(message).in_file(&*test.input.name()));
            }
            let mut text = Vec::new();
            let options = ReadOptions { observer: observer.warnings_only(), ..quiet(from) };
            test.input
                .with_input(|input| tidy([Ok(input)], &options, Some(to), None, &mut text))?;
            let (_, fields) = read_fields(Input::slice(&text), &quiet(to), MOST_CELLS)?;
            if fields.is_empty() || text == input_text(to, &[]) {
                changes.push(format!("{} has no field, and is left out", test.input.name()));
                continue;
            } else if from == to {
                changes.extend(changes_to(test, &text, to)?);
            }
            let design = Design {
                stream: None,
                name: test.name.clone(),
                purpose: format!("Kept from {}.", test.input.name()),
                fields,
            };
            tests.push(PlannedTest {
                kept_text: Some(text),
                subtask: worth.subtasks.first().copied(),
                ..PlannedTest::new(design)
            });
        }
        dataset.set.left_out().inspect(|note| observer.warn(&Warning(Error::usage(note))));
        dataset.shape =
            if dataset.shape.format == to { dataset.shape } else { crate::dataset::Shape::of(to) };
        Ok(Self { dataset, tests, changes })
    }
}

fn changes_to(test: &Test, tidied: &[u8], format: FormatSpec) -> Result<Vec<String>, Error> {
    let options = ReadOptions::of(format);
    let mut changes = Vec::from_iter(
        (test.input.text()? != tidied).then(|| format!("{} is tidied", test.input.name())),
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
