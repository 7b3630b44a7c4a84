//! Reads all that a builder's settings name, and arrives at the problem and its given tests.

use super::defaults::no_field_fits;
use super::inherit::inherit;
use super::own_tests::{OWN_SAMPLE_PURPOSE, OwnTestReader};
use super::planned::{Origin, PlannedTest};
use super::settings::DatasetBuilder;
use super::source::Source;
use crate::bugs::designs;
use crate::bugs::grid::Grid;
use crate::corpus::Shape;
use crate::dataset::layouts::Scoring;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::output::Ledger;
use crate::statement::problem::Problem;
use crate::statement::{Statement, StatementStyle};

/// A problem whose designed tests are still to be chosen.
pub(super) struct Draft {
    /// The builder's settings, with what they leave open taken from the source.
    pub settings: DatasetBuilder,
    pub problem: Problem,
    /// The setter's samples, then the kept tests, and then the setter's other tests.
    pub given: Vec<PlannedTest>,
    /// A sentence for each thing that was changed or left out.
    pub changes: Vec<String>,
}

impl Draft {
    pub fn new(settings: &DatasetBuilder, ledger: &Ledger) -> Result<Self, Error> {
        ledger.record_reads(&settings.input_paths)?;
        let mut settings = settings.clone();
        let mut base = Shape::of(settings.format.unwrap_or(Format::Uva));
        let mut kept = Vec::new();
        let mut changes = Vec::new();

        if let Some(file) = settings.problem_file.clone() {
            changes.extend(settings.take_pdf_from(&file.settings));
        }
        if let Some(path) = settings.source.clone() {
            let source = Source::open(&path, &settings, ledger)?;
            base = source.shape;
            let not_kept = inherit(&mut settings, &source)?;
            kept = source.kept_tests(&settings, &mut changes)?;
            changes.extend(not_kept);
        } else if settings.source_manifest.is_some() {
            return Err(Error::usage("--manifest has a meaning only with --from"));
        }

        let problem = settings.problem(base, &kept)?;
        let reader = OwnTestReader { settings: &settings, problem: &problem, ledger };
        let samples = reader.samples()?;
        let added = reader.added_tests()?;

        // The setter's own test takes the place of the same kept one, so as to join every subtask.
        kept.retain(|test| !samples.iter().chain(&added).any(|own| own.has_input_of(test)));
        if !samples.is_empty() {
            rename_former_samples(&mut kept);
        }

        let mut draft = Self { settings, problem, given: Vec::new(), changes };
        draft.add_unless_present(samples);
        draft.given.extend(kept);
        draft.add_unless_present(added);
        Ok(draft)
    }

    fn add_unless_present(&mut self, tests: Vec<PlannedTest>) {
        for test in tests {
            match self.given.iter().find(|earlier| earlier.has_input_of(&test)) {
                Some(earlier) => self.changes.push(format!(
                    "{} is left out, since {} has the same input and is there already",
                    test.file_name(),
                    earlier.file_name()
                )),
                None => self.given.push(test),
            }
        }
    }

    /// The setter's own samples. If there are none, the statement shows the designed one.
    pub fn samples(&self) -> impl Iterator<Item = &PlannedTest> {
        self.given.iter().filter(|test| test.origin == Origin::Sample)
    }

    /// Makes the statement, worded for the judge of the layout.
    pub fn statement(&self) -> Result<Statement, Error> {
        let judge = self.settings.layout.judge();
        let style = StatementStyle {
            points_are_shared: judge.scoring == Scoring::Shared,
            states_time: !judge.derives_time_limit,
            has_dependencies: judge.has_dependencies,
        };

        let own: Vec<&[Grid]> = self.samples().map(|test| &test.design.fields[..]).collect();
        if !own.is_empty() {
            return Statement::new(&self.problem, &own, style);
        }
        let designed = designs::sample(self.problem.shape, self.settings.max_bytes);
        Statement::new(&self.problem, &[&designed.ok_or_else(no_field_fits)?.fields], style)
    }
}

/// The samples that the setter's have replaced stay as tests, but are in no statement.
fn rename_former_samples(kept: &mut [PlannedTest]) {
    for test in kept {
        if [designs::SAMPLE_PURPOSE, OWN_SAMPLE_PURPOSE].contains(&test.design.purpose.as_str()) {
            test.design.name.insert_str(0, "former-");
            test.design.purpose = "An example of an earlier statement.".to_owned();
        }
    }
}
