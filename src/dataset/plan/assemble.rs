//! Takes a builder's settings through every step to a finished dataset.

use std::fs::File;

use bytesize::ByteSize;

use super::archive::write_temporary_zip;
use super::dataset::Dataset;
use super::defaults::single_line;
use super::draft::Draft;
use super::planned::{Origin, PlannedTest};
use super::planner::plan;
use super::record;
use super::settings::{BoundaryRoom, DatasetBuilder};
use crate::bugs::designs::GeneratedInput;
use crate::bugs::grid::input_text;
use crate::bugs::known_tests;
use crate::corpus::Shape;
use crate::corpus::manifest::Manifest;
use crate::dataset::content::TestContent;
use crate::dataset::layouts::{Container, DataFile, JudgeFiles, OnlineJudge, Package, SolvedTest};
use crate::model::bounds::Subtask;
use crate::model::error::{Advice, Error, Warning};
use crate::model::progress::Progress;
use crate::output::Ledger;
use crate::statement::lang::Lang;
use crate::statement::problem::Problem;

/// Maximum length of a problem's short name, in characters.
const MAX_SHORT_NAME_LEN: usize = 64;

/// Makes the dataset that `settings` describe. `command` is recorded in its manifest.
pub(super) fn assemble(
    settings: &DatasetBuilder,
    container: &Container,
    command: &str,
    ledger: &Ledger,
) -> Result<Dataset, Error> {
    let mut draft = Draft::new(settings, ledger)?;
    loop {
        let planned = plan(&draft.settings, &draft.problem, &draft.given)?;
        let error = match pack(&draft, &planned, container, command) {
            Ok(dataset) => {
                warn_of_shorter_boundary_tests(&draft.settings);
                return Ok(dataset);
            }
            Err(error) => error,
        };

        let longest = longest_boundary_test(&planned, draft.problem.shape);
        let is_too_large = error.advice().contains(&Advice::ShrinkDataset);
        match BoundaryRoom::less_than(longest) {
            Some(room) if is_too_large => draft.settings.boundary_room = room,
            _ => return Err(error),
        }
    }
}

fn warn_of_shorter_boundary_tests(settings: &DatasetBuilder) {
    let change = match settings.boundary_room {
        BoundaryRoom::Full => return,
        BoundaryRoom::Reduced => format!("stop at {}", ByteSize(BoundaryRoom::REDUCED_BYTES)),
        BoundaryRoom::None => "are left out".to_owned(),
    };
    let note = format!("the boundary tests {change}, to keep within the judge's limit on size");
    settings.observer.warn(&Warning(Error::usage(note)));
}

/// The length of the longest boundary test among `tests`, or 0 if there is none.
fn longest_boundary_test(tests: &[PlannedTest], shape: Shape) -> u64 {
    let designs = tests.iter().map(|test| &test.design);
    let boundary_tests = designs.filter(|design| design.is_boundary_test());
    boundary_tests.map(|design| design.max_bytes(shape)).max().unwrap_or(0)
}

/// Solves the `planned` tests, and lays them out for the judge.
fn pack(
    draft: &Draft,
    planned: &[PlannedTest],
    container: &Container,
    command: &str,
) -> Result<Dataset, Error> {
    let Draft { settings, problem, .. } = draft;
    let judge = settings.layout.judge();

    let tests = solve_tests(settings, problem.shape, planned)?;
    // The tests alone may be too large, which is known long before they are packed and zipped.
    judge.check_test_sizes(&tests)?;

    let statement = draft.statement()?;
    let author = settings.author.as_deref().map(single_line);
    let license = settings.license.as_deref().map(single_line);
    let package = Package {
        problem,
        statement: &statement,
        tests: &tests,
        name: &short_name(problem),
        author: author.as_deref(),
        license: license.as_deref(),
        solutions: &settings.solutions,
        pdf: settings.pdf.as_ref(),
        container,
    };
    let mut judge_files = (judge.pack)(&package)?;
    let mut warnings = std::mem::take(&mut judge_files.warnings);
    if problem.has_dependencies() && !judge.has_dependencies {
        warnings.push(format!(
            "{} cannot make one subtask need another, so each is scored by itself",
            judge.name
        ));
    }

    let manifest = record::manifest(command, draft, &package, &judge_files);
    let dataset = finish(judge, &package, judge_files, manifest)?;
    for warning in warnings {
        settings.observer.warn(&Warning(Error::usage(warning)));
    }
    Ok(Dataset { changes: changes(draft, planned), ..dataset })
}

/// What was changed in the given tests, and what was added to any that were kept.
fn changes(draft: &Draft, planned: &[PlannedTest]) -> Vec<String> {
    let mut changes = draft.changes.clone();
    for test in draft.given.iter().filter(|test| test.origin == Origin::Added) {
        let copies = planned.iter().filter(|other| other.is_copy_of(test));
        let subtasks: Vec<String> =
            copies.flat_map(|copy| &copy.subtasks).map(usize::to_string).collect();
        changes.push(match &subtasks[..] {
            [] => format!("added {}", test.file_name()),
            [only] => format!("added {} to subtask {only}", test.file_name()),
            several => format!("added {} to subtasks {}", test.file_name(), several.join(", ")),
        });
    }

    if draft.given.iter().any(|test| test.origin == Origin::Kept) {
        let is_new = |test: &&PlannedTest| {
            test.origin == Origin::Designed
                && !draft.given.iter().any(|given| given.design.fields == test.design.fields)
        };
        for test in planned.iter().filter(is_new) {
            changes.push(format!("added {}: {}", test.design.name, test.design.purpose));
        }
    }
    changes
}

/// Makes the input and the answer of each test.
fn solve_tests<'a>(
    settings: &DatasetBuilder,
    shape: Shape,
    planned: &'a [PlannedTest],
) -> Result<Vec<SolvedTest<'a>>, Error> {
    let total = Some(planned.len() as u64);
    let mut tests = Vec::new();
    for test in planned {
        settings.observer.report_or_cancel(Progress { done: tests.len() as u64, total })?;
        let content = content_of(test, shape, settings.threads)
            .map_err(|error| error.in_file(&*test.design.name))?;
        tests.push(SolvedTest {
            design: &test.design,
            input: content.input,
            answer: content.answer,
            subtasks: &test.subtasks,
            points: test.points,
            is_sample: test.is_sample,
        });
    }
    Ok(tests)
}

fn content_of(test: &PlannedTest, shape: Shape, threads: usize) -> Result<TestContent, Error> {
    let options = shape.read_options(threads);
    match (&test.design.generated, &test.given) {
        (Some(GeneratedInput::Random(random)), _) => {
            TestContent::from_generator(&random.generator(shape).threads(threads))
        }
        (Some(GeneratedInput::BoundaryTest(fields)), _) => {
            TestContent::from_sequence(fields, &options)
        }
        (None, Some(input)) => TestContent::from_input(input.text.clone(), &options),
        (None, None) => {
            TestContent::from_input(input_text(shape.format, &test.design.fields).into(), &options)
        }
    }
}

/// The ASCII letters and digits of the title in lower case, which are safe in any file name. If
/// the title has none, they are those of the default English title.
fn short_name(problem: &Problem) -> String {
    let name = shorten(&problem.title);
    if name.is_empty() {
        return shorten(Lang::En.default_title(problem.shape.description().puzzle));
    }
    name
}

fn shorten(title: &str) -> String {
    let characters = title.chars().filter(char::is_ascii_alphanumeric).take(MAX_SHORT_NAME_LEN);
    characters.map(|character| character.to_ascii_lowercase()).collect()
}

/// Gathers all the files, checks their size, and finds the wrong solutions that survive.
fn finish(
    judge: &OnlineJudge,
    package: &Package,
    judge_files: JudgeFiles,
    manifest: Manifest,
) -> Result<Dataset, Error> {
    let mut files = test_files(package, &judge_files);
    files.extend(judge_files.files);
    let zip = zip_and_check_size(judge, &files, package.container)?;

    let shape = package.problem.shape;
    let wrong_solutions = known_tests::applicable(shape, judge.compare);
    let designs = package.tests.iter().map(|test| test.design);
    let survivors = known_tests::survivors(wrong_solutions.clone(), shape, designs);

    Ok(Dataset {
        files,
        manifest,
        zip,
        file_beside: judge_files.file_beside,
        format: shape.format,
        wrong_solution_count: wrong_solutions.len(),
        survivors: survivors.iter().map(|wrong| wrong.name).collect(),
        stops_short_of_bounds: stops_short_of_bounds(package.problem),
        depends_on_runs: judge_files.depends_on_runs,
        upload_advice: judge_files.upload_advice,
        changes: Vec::new(),
    })
}

/// The input and the answer of each test as files, unless the layout has embedded them.
fn test_files(package: &Package, judge_files: &JudgeFiles) -> Vec<DataFile> {
    if judge_files.tests_are_embedded {
        return Vec::new();
    }
    let mut files = Vec::new();
    for (test, paths) in package.tests.iter().zip(&judge_files.test_paths) {
        files.push(DataFile { path: paths.input.clone(), content: test.input.clone() });
        files.push(DataFile { path: paths.answer.clone(), content: test.answer.clone() });
    }
    files
}

/// Returns the zip of `files` if the container is a zip. Fails if they are too large for the judge.
fn zip_and_check_size(
    judge: &OnlineJudge,
    files: &[DataFile],
    container: &Container,
) -> Result<Option<File>, Error> {
    let bytes = files.iter().map(|file| file.content.len()).sum();
    judge.check_unzipped_size(bytes)?;

    // The user zips a folder before uploading it, so a large one is zipped here to measure that.
    let is_zip = matches!(container, Container::Zip { .. });
    let zip_may_be_too_large = judge.limits.max_zipped_bytes.is_some_and(|max| bytes > max);
    if !is_zip && !zip_may_be_too_large {
        return Ok(None);
    }

    let zip = write_temporary_zip(files).map_err(Error::write)?;
    judge.check_zipped_size(zip.metadata().map_err(Error::write)?.len())?;
    Ok(if is_zip { Some(zip) } else { None })
}

/// Whether the problem has subtasks, and each of them is narrower than the problem.
fn stops_short_of_bounds(problem: &Problem) -> bool {
    let reaches_bounds =
        |subtask: &Subtask| subtask.shape(problem.shape).is_ok_and(|shape| shape == problem.shape);
    problem.has_subtasks() && !problem.subtasks.iter().any(reaches_bounds)
}
