//! Making a dataset that is ready to upload. It is verified before any of it is stored.

mod groups;
mod record;
mod select;
mod settings;
mod source;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use self::groups::PlannedTest;
use self::source::KeptTests;
use self::store::Destination;
use super::content::Content;
use super::layouts::{Container, DataFile, Package, PackedTest, Scoring};
use crate::bugs::designs::{self, default_max_bytes};
use crate::bugs::grid::input_text;
use crate::bugs::known_tests;
use crate::corpus::checksum::Checksum;
use crate::corpus::manifest::Manifest;
use crate::corpus::{Overrides, Shape};
use crate::engine::Engine;
use crate::jobs::solve::Solver;
use crate::jobs::validate::validate;
use crate::model::bounds::Subtask;
use crate::model::error::{Advice, Error, Setting, Warning};
use crate::model::format::Format;
use crate::model::progress::Progress;
use crate::output::Ledger;
use crate::read::{Input, ReadOptions};
use crate::statement::problem::Problem;
use crate::statement::{Statement, StatementStyle};

pub use settings::DatasetBuilder;

/// No judge takes more than these.
pub(crate) const MAX_TESTS: usize = 10_000;
const MAX_BYTES: u64 = 1 << 30;
pub(crate) const DEFAULT_MAX_FIELDS: u64 = 1000;
pub(crate) const DEFAULT_MEMORY: u64 = 256 << 20;
const DEFAULT_SECONDS: u64 = 2;
/// The default time limit allows a second for this many cells. A plain Python solution needs less
/// than half of that.
const CELLS_IN_SECOND: u64 = 500_000;

/// A dataset, from a [`DatasetBuilder`].
#[derive(Debug)]
pub struct Dataset {
    pub(crate) files: Vec<DataFile>,
    pub(crate) manifest: Manifest,
    /// The zip of `files`, if the dataset is to be stored as one.
    pub(super) zipped: Option<std::fs::File>,
    /// A file that the judge wants next to the zip.
    pub(super) beside: Option<DataFile>,
    pub(crate) format: Format,
    /// How many wrong solutions this judge could catch, and those of them that these tests do not.
    pub(crate) wrong_solutions: usize,
    survivors: Vec<&'static str>,
    /// No subtask allows all that the problem does, so more tests might not catch the survivors.
    pub(crate) stops_short_of_bounds: bool,
    upload: String,
    changes: Vec<String>,
}

impl Dataset {
    /// The path and bytes of each file. A large test is put in memory only when this reaches it.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|file| (&*file.path, &**file.content.bytes()))
    }

    /// The number of tests.
    pub fn tests(&self) -> usize {
        self.manifest.tests.len()
    }

    /// The names of the built-in wrong solutions that these tests let through.
    pub fn survivors(&self) -> &[&'static str] {
        &self.survivors
    }

    /// How to upload it, and what is left to set on the judge's site.
    pub fn upload_advice(&self) -> &str {
        &self.upload
    }

    /// What was changed in the tests kept from another dataset, and what was added.
    pub fn changes(&self) -> &[String] {
        &self.changes
    }
}

impl DatasetBuilder {
    /// Makes the dataset in memory, as the files of a folder.
    ///
    /// # Errors
    ///
    /// Fails if the settings contradict each other or the judge's rules, or leave too few tests to
    /// catch every wrong solution.
    pub fn build(&self) -> Result<Dataset, Error> {
        self.build_as(&Container::Folder, "", &Ledger::default())
    }

    /// Makes the dataset and stores it at `path`, with its manifest beside it, whole or not at all.
    ///
    /// A `path` that ends in `.zip` is a zip. Anything already there is replaced only with `force`,
    /// and only if its own manifest lists it.
    ///
    /// # Errors
    ///
    /// Fails wherever [`Self::build`] does, if `path` may not be replaced, or if writing fails.
    pub fn write(&self, path: impl AsRef<Path>, force: bool) -> Result<Dataset, Error> {
        self.write_with_command(path.as_ref(), force, "")
    }

    /// `command` is the command line that makes the same dataset, for the manifest.
    pub(crate) fn write_with_command(
        &self,
        path: &Path,
        force: bool,
        command: &str,
    ) -> Result<Dataset, Error> {
        let ledger = self.ledger.clone().unwrap_or_default();
        let destination =
            Destination::new(path, force, self.layout, self.source.as_deref(), &ledger)?;
        let dataset = self.build_as(&destination.container, command, &ledger)?;
        // This is the last step, so that a signal during the slow ones leaves any old dataset.
        destination.write(&dataset, &ledger).map(|()| dataset)
    }

    /// The statement of the problem in Markdown, with a sample and its explanation.
    ///
    /// # Errors
    ///
    /// Fails if the limits or subtasks contradict each other or the format.
    pub fn statement(&self) -> Result<String, Error> {
        self.statement_alone().map(|statement| statement.markdown())
    }

    pub(crate) fn statement_alone(&self) -> Result<Statement, Error> {
        self.statement_of(&self.problem(Shape::of(self.format.unwrap_or(Format::Uva)), &[])?)
    }

    fn statement_of(&self, problem: &Problem) -> Result<Statement, Error> {
        let judge = self.layout.judge();
        let sample = designs::sample(problem.shape, self.max_bytes).ok_or_else(|| {
            Error::bad_setting(Setting::MaxBytes, "not even the smallest field fits")
        })?;
        let style = StatementStyle {
            points_are_shared: judge.scoring == Scoring::Shared,
            states_time: !judge.derives_time,
        };
        Statement::new(problem, &sample.fields, style)
    }

    /// Fills in every default, with bounds that are wide enough for the tests that are `kept`.
    fn problem(&self, usual: Shape, kept: &[PlannedTest]) -> Result<Problem, Error> {
        if self.max_bytes.is_some_and(|bytes| bytes > MAX_BYTES) {
            return Err(Error::bad_setting(Setting::MaxBytes, "expected at most 1 GiB")
                .with_advice(Advice::UseGenerator));
        } else if self.tests.is_some_and(|tests| !(1..=MAX_TESTS).contains(&tests)) {
            return Err(Error::bad_setting(
                Setting::Tests,
                format_args!("expected 1 to {MAX_TESTS}"),
            ));
        }
        let mut shape = usual.with(self.bounds)?;
        designs::require_room(shape)?;
        let for_bytes = self.max_bytes.map(|bytes| bytes.div_ceil(shape.field_bytes(shape.limit)));
        let wanted = kept
            .iter()
            .map(|test| test.design.fields.len() as u64)
            .chain(for_bytes)
            .chain(self.subtasks.iter().filter_map(|subtask| subtask.bounds.fields));
        shape.max_fields = shape.max_fields.or(Some(wanted.fold(DEFAULT_MAX_FIELDS, u64::max)));
        let bytes = self.max_bytes.unwrap_or_else(|| default_max_bytes(shape));
        // The most fields must fit within the byte limit, or no test could reach that bound.
        let smallest =
            shape.description().header.fixed_size.unwrap_or(crate::model::field::Size::new(1, 1));
        let room =
            (bytes.saturating_sub(shape.framing_bytes(bytes)) / shape.field_bytes(smallest)).max(1);
        if self.bounds.fields.is_none() && kept.is_empty() {
            shape.max_fields = shape.max_fields.map(|most| most.min(room));
        }
        let most_cells = shape
            .limit
            .cells()
            .saturating_mul(shape.max_fields.unwrap_or(1))
            .min(bytes / shape.description().rows.pitch() as u64);
        let max_cells =
            kept.iter().map(|test| test.design.cells() as u64).fold(most_cells, u64::max);

        let (judge, puzzle) = (self.layout.judge(), shape.description().puzzle);
        let usual_time =
            Duration::from_secs(max_cells.div_ceil(CELLS_IN_SECOND).max(DEFAULT_SECONDS));
        let problem = Problem {
            title: one_line(self.name.as_deref().unwrap_or(self.lang.default_title(puzzle))),
            lang: self.lang,
            story: self.story.clone(),
            shape,
            max_cells,
            time_limit: self
                .time_limit
                .unwrap_or_else(|| judge.caps.fitting_time(usual_time, self.tests)),
            memory: self.memory.unwrap_or(DEFAULT_MEMORY),
            subtasks: self.subtasks.clone(),
        };
        for subtask in &problem.subtasks {
            let own = subtask.shape(shape)?;
            if subtask.bounds.fields.is_some_and(|fields| fields > room)
                || own.field_bytes(own.limit) + own.framing_bytes(1) > bytes
            {
                return Err(Error::bad_setting(
                    Setting::Subtask,
                    format_args!("{subtask}: no input of up to {bytes} bytes reaches its bounds"),
                ));
            }
        }
        judge.check(&problem, self.tests).map(|()| problem)
    }

    fn build_as(
        &self,
        container: &Container,
        command: &str,
        ledger: &Ledger,
    ) -> Result<Dataset, Error> {
        let overrides = Overrides {
            format: self.format,
            subtasks: self.subtasks.clone(),
            patterns: self.patterns.clone(),
            manifest: self.source_manifest.clone(),
            ..Overrides::default()
        };
        let source = match &self.source {
            Some(path) => Some(KeptTests::open(path, overrides, ledger, &self.observer)?),
            None => None,
        };
        let (usual, kept, mut changes, this) = match source {
            // What the other dataset's manifest states holds here too, unless the user says otherwise.
            Some(KeptTests { dataset, shape, mut tests, changes }) => {
                // A config's one subtask, in which each test has its own points, is the same as none.
                let is_plain = dataset.set.has_config()
                    && dataset.scheme.subtasks.len() == 1
                    && dataset.scheme.tests.iter().all(|test| test.points.is_some());
                let subtasks = if self.subtasks.is_empty() && !is_plain {
                    dataset.scheme.subtasks
                } else {
                    tests.iter_mut().for_each(|test| test.subtask = None);
                    self.subtasks.clone()
                };
                let this = Self {
                    subtasks,
                    time_limit: self.time_limit.or(dataset.overall.time_limit),
                    memory: self.memory.or(dataset.overall.memory),
                    ..self.clone()
                };
                (shape, tests, changes, this)
            }
            None => (
                Shape::of(self.format.unwrap_or(Format::Uva)),
                Vec::new(),
                Vec::new(),
                self.clone(),
            ),
        };
        let (problem, is_mending) = (this.problem(usual, &kept)?, !kept.is_empty());
        let planned = Self { time_limit: Some(problem.time_limit), ..this }.plan(&problem, kept)?;
        self.layout.judge().check(&problem, Some(planned.len()))?;
        let added = planned.iter().filter(|test| is_mending && test.kept_text.is_none());
        changes.extend(
            added.map(|test| format!("added {}: {}", test.design.name, test.design.purpose)),
        );
        let (judge, tests) = (self.layout.judge(), self.answered(&problem, &planned)?);
        // The tests alone may be past a cap, which is known long before they are packed and zipped.
        judge.check_sizes(
            &tests,
            tests.iter().map(|test| test.input.len() + test.output.len()).sum(),
            None,
        )?;

        let (name, statement) = (short_name(&problem), self.statement_of(&problem)?);
        let (author, license) =
            (self.author.as_deref().map(one_line), self.license.as_deref().map(one_line));
        let package = Package {
            problem: &problem,
            statement: &statement,
            tests: &tests,
            name: &name,
            author: author.as_deref(),
            license: license.as_deref(),
            container,
        };
        let packed = (judge.pack)(&package)?;
        packed
            .warnings
            .iter()
            .for_each(|warning| self.observer.warn(&Warning(Error::usage(warning))));
        let manifest = record::manifest(command, &package, judge, &packed);
        let mut files = Vec::new();
        for (test, [input, output]) in
            tests.iter().zip(&packed.test_paths).filter(|_| !packed.tests_are_embedded)
        {
            files.extend([
                DataFile { path: input.clone(), content: test.input.clone() },
                DataFile { path: output.clone(), content: test.output.clone() },
            ]);
        }
        files.extend(packed.files);

        let bytes = files.iter().map(|file| file.content.len()).sum();
        let is_zip = matches!(container, Container::Zip { .. });
        let zipped = (is_zip || judge.caps.zipped.is_some_and(|most| bytes > most))
            .then(|| store::zip(&files))
            .transpose()
            .map_err(Error::write)?;
        let zipped_len =
            zipped.as_ref().map(|zip| zip.metadata().map_err(Error::write)).transpose()?;
        judge.check_sizes(&tests, bytes, zipped_len.map(|found| found.len()))?;
        let solutions = known_tests::applicable(problem.shape, judge.compare);
        let survivors = known_tests::survivors(
            solutions.clone(),
            problem.shape,
            planned.iter().map(|test| &test.design),
        );
        let reaches_bounds =
            |subtask: &Subtask| subtask.shape(problem.shape).is_ok_and(|own| own == problem.shape);
        Ok(Dataset {
            stops_short_of_bounds: !problem.subtasks.is_empty()
                && !problem.subtasks.iter().any(reaches_bounds),
            files,
            manifest,
            zipped: zipped.filter(|_| is_zip),
            beside: packed.beside,
            format: problem.shape.format,
            wrong_solutions: solutions.len(),
            survivors: survivors.iter().map(|wrong| wrong.name).collect(),
            upload: packed.upload,
            changes,
        })
    }

    /// Each test with its text, which is validated, and the answer that both engines give.
    fn answered<'a>(
        &self,
        problem: &Problem,
        planned: &'a [PlannedTest],
    ) -> Result<Vec<PackedTest<'a>>, Error> {
        let (options, mut tests) = (problem.shape.read_options(self.threads), Vec::new());
        for PlannedTest { design, kept_text, subtask, points, is_sample } in planned {
            self.observer.advance(Progress {
                done: tests.len() as u64,
                total: Some(planned.len() as u64),
            })?;
            let contents = match &design.stream {
                Some(stream) => {
                    Content::generated(&stream.generator(problem.shape).threads(self.threads))
                }
                None => with_answer(
                    kept_text
                        .clone()
                        .unwrap_or_else(|| input_text(problem.shape.format, &design.fields)),
                    &options,
                ),
            };
            let [input, output] = contents.map_err(|error| error.in_file(&*design.name))?;
            tests.push(PackedTest {
                design,
                input,
                output,
                subtask: *subtask,
                points: *points,
                is_sample: *is_sample,
            });
        }
        Ok(tests)
    }
}

/// A text, once it is validated, and the answer that both engines give to it.
fn with_answer(text: Vec<u8>, options: &ReadOptions) -> Result<[Content; 2], Error> {
    validate(Input::slice(&text), options)?;
    let (solver, mut answer, mut naive) =
        (Solver { options: options.clone(), ..Solver::new() }, Vec::new(), Checksum::default());
    solver.solve(Input::slice(&text), &mut answer)?;
    solver.engine(Engine::Naive).solve(Input::slice(&text), &mut naive)?;
    if naive.hex() != Checksum::of(&answer) {
        return Err(Error::engines_disagree());
    }
    Ok([text, answer].map(|bytes| Content::Held(bytes.into())))
}

/// Control characters, and the two that XML forbids, have no place in a name.
fn one_line(text: &str) -> String {
    text.replace(
        |character: char| {
            character.is_control()
                || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
        },
        " ",
    )
}

/// The title's lower-case letters and digits, which are safe in any file name.
fn short_name(problem: &Problem) -> String {
    let short = |title: &str| {
        title
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(64)
            .collect::<String>()
            .to_lowercase()
    };
    let usual = crate::statement::lang::Lang::En.default_title(problem.shape.description().puzzle);
    Some(short(&problem.title)).filter(|name| !name.is_empty()).unwrap_or_else(|| short(usual))
}
