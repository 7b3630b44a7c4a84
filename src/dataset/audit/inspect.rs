//! Inspects one test: finds the faults in its input and answers, and has it rated.

use rayon::ThreadPool;

use super::rate::{InputRater, RatedInput, TestRating};
use super::report::{FaultKind, Rating, TestFault};
use crate::bugs::boundaries::{Survey, Surveyor};
use crate::bugs::wrong::WrongSolution;
use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::TextRecord;
use crate::corpus::{Entry, ScoredSet, Shape, Test, measure};
use crate::jobs::check::{Compare, check};
use crate::jobs::solve::Solver;
use crate::jobs::validate::validate;
use crate::model::bounds::Bounds;
use crate::model::error::{Error, catch_data_error};
use crate::model::progress::Observer;
use crate::read::{ReadOptions, Reader, Strictness};

/// What the inspections of all the tests in one audit share.
pub(super) struct Inspector<'a> {
    pub dataset: &'a ScoredSet,
    /// The wrong solutions to run.
    pub solutions: Vec<WrongSolution>,
    pub rating: Rating,
    /// It is `None` if the fields are too large for boundary tests.
    pub surveyor: Option<Surveyor>,
    /// The number of threads for one test.
    pub threads: usize,
    /// A pool of that many threads for the wrong solutions, if there is more than one.
    pub pool: Option<ThreadPool>,
}

/// What is found in one test.
pub(super) struct Inspection {
    pub faults: Vec<TestFault>,
    /// It is `None` if the test was not rated, or cannot be.
    pub rating: Option<TestRating>,
}

impl Inspector<'_> {
    /// Inspects the test with this index. `observer` receives progress in bytes of its input.
    pub fn inspect(&self, index: usize, observer: Observer) -> Result<Inspection, Error> {
        let rules = &self.dataset.rules[index];
        let mut test = TestInspector {
            shared: self,
            test: &self.dataset.set.tests[index],
            shape: rules.shape,
            compare: rules.compare,
            found: Inspection { faults: Vec::new(), rating: None },
        };

        let readability = test.check_input(observer)?;
        if readability == Readability::Readable {
            test.check_subtask_bounds(&self.dataset.scheme.subtasks_of_test(index))?;
        }
        test.check_that_answer_exists();
        if readability == Readability::Readable {
            test.check_answers()?;
            test.check_unstored_answer()?;
        }
        Ok(test.found)
    }
}

/// Whether a lenient read can make out the fields of an input, whatever its other faults.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readability {
    Readable,
    Unreadable,
}

/// The inspection of one test, while it is under way.
struct TestInspector<'a> {
    shared: &'a Inspector<'a>,
    test: &'a Test,
    shape: Shape,
    compare: Compare,
    found: Inspection,
}

impl TestInspector<'_> {
    fn add_fault(&mut self, kind: FaultKind, message: String) {
        self.found.faults.push(TestFault { kind, message });
    }

    /// A test whose shape differs from the dataset's is checked for faults, but is not rated.
    fn is_to_be_rated(&self) -> bool {
        self.shared.rating != Rating::None && self.shape == self.shared.dataset.overall.shape
    }

    /// Options that accept untidy text, but no field that is past the limits.
    fn lenient_options(&self) -> ReadOptions {
        self.shape.read_options(self.shared.threads)
    }

    /// Options that accept untidy text, and fields of any size.
    fn unbounded_options(&self) -> ReadOptions {
        ReadOptions { bounds: Bounds::default(), ..self.lenient_options() }
    }

    /// Validates the input, and rates it in the same pass if it is to be rated.
    fn read_input(&self, options: &ReadOptions) -> Result<RatedInput, Error> {
        let input = &self.test.input;
        if !self.is_to_be_rated() {
            let summary = input.with_input(|input| validate(input, options))?;
            return Ok(RatedInput { summary, rating: None });
        }
        let Inspector { solutions, rating, pool, .. } = self.shared;
        let survey = self.start_survey(options)?;
        InputRater::new(self.shape, solutions, *rating, survey, pool.as_ref()).rate(input, options)
    }

    /// Offsets are worked out from the fields, so only a canonical input is surveyed. Finding its
    /// middle takes a quick read beforehand.
    fn start_survey(&self, options: &ReadOptions) -> Result<Option<Survey>, Error> {
        let Some(surveyor) = self.shared.surveyor else { return Ok(None) };
        if options.strictness != Strictness::Canonical {
            return Ok(None);
        }
        let unobserved = ReadOptions { observer: Observer::default(), ..options.clone() };
        let summary = self.test.input.check_all(&unobserved)?;
        Ok(Some(surveyor.start(summary.bytes, summary.fields)))
    }

    /// Checks that the input is canonical and within the limits, and rates it.
    fn check_input(&mut self, observer: Observer) -> Result<Readability, Error> {
        let strictness = Strictness::Canonical;
        let canonical = ReadOptions { strictness, observer, ..self.lenient_options() };
        let read = match catch_data_error(self.read_input(&canonical))? {
            Ok(read) => read,
            Err(fault) => return self.check_invalid_input(&fault),
        };

        match self.shape.require_fields_fit(read.summary.fields) {
            Ok(()) => self.found.rating = read.rating,
            Err(error) => {
                let error = error.in_file(&*self.test.input.name());
                self.add_fault(FaultKind::InvalidInput, error.to_string());
            }
        }
        Ok(Readability::Readable)
    }

    /// Reports the `first` fault of an input. That may be only untidy text, so a lenient read then
    /// looks for a worse one. An input that has none is still rated, if it is within the limits.
    fn check_invalid_input(&mut self, first: &Error) -> Result<Readability, Error> {
        self.add_fault(FaultKind::InvalidInput, first.to_string());

        let options = self.unbounded_options();
        let skimmed =
            self.test.input.with_input(|input| Reader::open(input, &options)?.check_all());
        if let Err(worse) = catch_data_error(skimmed)? {
            let is_same_place = worse.line() == first.line() && worse.column() == first.column();
            if !is_same_place {
                self.add_fault(FaultKind::InvalidInput, worse.to_string());
            }
            return Ok(Readability::Unreadable);
        }

        if self.is_to_be_rated()
            && let Ok(read) = catch_data_error(self.read_input(&self.lenient_options()))?
        {
            self.found.rating = read.rating;
        }
        Ok(Readability::Readable)
    }

    /// Checks that the input is within the bounds of the subtasks with these `numbers`.
    fn check_subtask_bounds(&mut self, numbers: &[usize]) -> Result<(), Error> {
        if numbers.is_empty() {
            return Ok(());
        }
        let input = &self.test.input;
        let measured = measure(input, self.shape.format)?;

        let subtasks = &self.shared.dataset.scheme.subtasks;
        for &number in numbers {
            let subtask = subtasks[number - 1].stated();
            if !subtask.bounds.contains(measured) {
                let name = input.name();
                let message =
                    format!("{name}: it is past the bounds of subtask {number} ({subtask})");
                self.add_fault(FaultKind::InvalidInput, message);
            }
        }
        Ok(())
    }

    /// A test needs an answer, unless its manifest says that it was made without one.
    fn check_that_answer_exists(&mut self) {
        if !self.test.answers.is_empty() {
            return;
        }
        let record = self.shared.dataset.set.record_of(self.test);
        if record.is_none_or(|record| record.output.is_some()) {
            let name = &self.test.name;
            let message = format!("found neither {name}.out nor {name}.ans");
            self.add_fault(FaultKind::MissingAnswer, message);
        }
    }

    fn check_answers(&mut self) -> Result<(), Error> {
        for answer in &self.test.answers {
            if let Some(message) = self.fault_in_answer(answer)? {
                self.add_fault(FaultKind::WrongAnswer, message);
            }
        }
        Ok(())
    }

    /// Checks what a manifest records of an answer that is not stored.
    fn check_unstored_answer(&mut self) -> Result<(), Error> {
        let record = self.shared.dataset.set.record_of(self.test);
        let Some(recorded) = record.and_then(|record| record.unstored_output.as_ref()) else {
            return Ok(());
        };
        let solver = Solver { options: self.unbounded_options(), ..Solver::new() };
        let mut answer = Checksum::default();
        self.test.input.with_input(|input| solver.solve(input, &mut answer))?;

        if TextRecord::from(answer) != *recorded {
            let name = self.test.input.name();
            let message = format!("{name}: its answer does not have the checksum in the manifest");
            self.add_fault(FaultKind::WrongAnswer, message);
        }
        Ok(())
    }

    fn fault_in_answer(&self, answer: &Entry) -> Result<Option<String>, Error> {
        let options = self.unbounded_options();
        let checked = self.test.input.with_input(|input| {
            answer.with_input(|output| check(input, output, &options, self.compare))
        });
        let verdict = match catch_data_error(checked)? {
            Ok(verdict) => verdict,
            Err(error) => return Ok(Some(error.to_string())),
        };
        let Some(finding) = verdict.finding() else {
            return Ok(None);
        };
        Ok(Some(format!("{}:{}: {finding}", answer.name(), finding.line)))
    }
}
