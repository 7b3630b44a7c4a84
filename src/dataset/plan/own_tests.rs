//! Reads the setter's own samples and tests, and holds them to the problem's bounds.

use std::path::Path;

use super::planned::{GivenInput, Origin, PlannedTest};
use super::settings::{DatasetBuilder, SampleSetting};
use crate::bugs::designs::SAMPLE;
use crate::corpus::{Entry, OwnInput, own_inputs};
use crate::jobs::check::Compare;
use crate::model::error::{Advice, Error, Warning};
use crate::model::text::escape_path;
use crate::output::Ledger;
use crate::read::ReadOptions;
use crate::statement::problem::Problem;

/// Maximum size of a sample's input, which the statement shows in full.
pub(super) const MAX_SAMPLE_BYTES: usize = 64 << 10;
pub(super) const OWN_SAMPLE_PURPOSE: &str = "The setter's own example in the statement.";

pub(super) struct OwnTestReader<'a> {
    pub settings: &'a DatasetBuilder,
    pub problem: &'a Problem,
    pub ledger: &'a Ledger,
}

impl OwnTestReader<'_> {
    pub fn samples(&self) -> Result<Vec<PlannedTest>, Error> {
        let mut samples = Vec::new();
        for (setting, number) in self.settings.samples.iter().zip(1..) {
            let input = match setting {
                SampleSetting::File(path) => self.read_sample_file(path)?,
                SampleSetting::Text(text) => {
                    let name = format!("sample {number} of the source");
                    self.read(&Entry::in_memory(&name, text.clone()), name)?
                }
            };
            let len = input.text.len();
            let name = if number == 1 { SAMPLE.to_owned() } else { format!("{SAMPLE}-{number}") };
            let sample = self.test(input, Origin::Sample, name, OWN_SAMPLE_PURPOSE.to_owned())?;
            if len > MAX_SAMPLE_BYTES {
                let message =
                    format!("found {len} bytes, and a sample may have at most {MAX_SAMPLE_BYTES}");
                return Err(Error::usage(message).in_file(sample.file_name()));
            }
            samples.push(sample);
        }
        Ok(samples)
    }

    fn read_sample_file(&self, path: &Path) -> Result<GivenInput, Error> {
        self.ledger.record_reads([path])?;
        self.read(&Entry::on_disk(&escape_path(path), path), escape_path(path))
    }

    /// The tests of all the paths that are to be added, in order.
    pub fn added_tests(&self) -> Result<Vec<PlannedTest>, Error> {
        let mut tests = Vec::new();
        for path in &self.settings.added_paths {
            for own in own_inputs(path, self.ledger)? {
                tests.push(self.added_test(own)?);
            }
        }
        Ok(tests)
    }

    fn added_test(&self, own: OwnInput) -> Result<PlannedTest, Error> {
        let input = self.read(&own.input, own.input.full_name())?;
        for answer in &own.answers {
            if let Some(fault) = input.fault_in(answer, Compare::Trailing)? {
                let note = format!("the test gets its answer from the rule, not this: {fault}");
                let warning = Error::usage(note).in_file(&*answer.full_name());
                self.settings.observer.warn(&Warning(warning));
            }
        }
        // The manifest must not depend on where the setter's files are.
        let purpose = format!("The setter's own test {}.", own.input.name());
        self.test(input, Origin::Added, own.name, purpose)
    }

    /// Tidies an input. Fails at any field that is larger than the problem allows.
    fn read(&self, entry: &Entry, file_name: String) -> Result<GivenInput, Error> {
        let shape = self.problem.shape;
        let options = ReadOptions {
            join: true,
            observer: self.settings.observer.warnings_only(),
            ..shape.read_options(self.settings.threads)
        };
        GivenInput::read(entry, file_name, &options, shape.format).map_err(Error::into_usage)
    }

    fn test(
        &self,
        input: GivenInput,
        origin: Origin,
        name: String,
        purpose: String,
    ) -> Result<PlannedTest, Error> {
        let len = input.text.len() as u64;
        let test = PlannedTest::given(input, origin, name, purpose)?;
        self.require_within_bounds(&test, len).map_err(|error| error.in_file(test.file_name()))?;
        Ok(test)
    }

    /// Checks the bounds that apply to an input as a whole, which has `len` bytes.
    fn require_within_bounds(&self, test: &PlannedTest, len: u64) -> Result<(), Error> {
        let fields = test.design.field_count();
        if fields == 0 {
            return Err(Error::usage("found no field, expected a test"));
        }
        let too_many_fields = |error: Error| error.into_usage().with_advice(Advice::RaiseMaxFields);
        self.problem.shape.require_fields_fit(fields).map_err(too_many_fields)?;

        let too_large = |found: u64, unit: &str, max: u64| {
            let error = Error::usage(format!("found {found} {unit}, expected at most {max}"));
            Err(error.with_advice(Advice::RaiseMaxBytes))
        };
        if let Some(max_bytes) = self.settings.max_bytes
            && len > max_bytes
        {
            return too_large(len, "bytes", max_bytes);
        }
        let cells = test.design.cells() as u64;
        if cells > self.problem.max_cells {
            return too_large(cells, "cells in all", self.problem.max_cells);
        }
        Ok(())
    }
}
