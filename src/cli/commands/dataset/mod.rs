//! `fieldsweep dataset`, which makes the tests of a problem for a judge.

mod solutions;

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::builder::RangedU64ValueParser;

use self::solutions::Solutions;
use crate::cli::args::{GlobArgs, ProblemArgs};
use crate::cli::console::{Console, WIDTH, wrap};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::status::Status;
use crate::dataset::layouts::Observed;
use crate::dataset::plan::{Dataset, DatasetBuilder, MAX_TESTS};
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::text::{count, escape, escape_path};

/// Write designed tests, their answers and a statement, ready to upload to a judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep dataset -o tests
  fieldsweep dataset --problem problem.toml --layout hydro -o knights.zip
  fieldsweep dataset -o p2670.zip -f p2670 --layout luogu
  fieldsweep dataset -o mines.zip --layout hydro --subtask 30:rows=1 \\
    --subtask 70 --lang zh-CN
  fieldsweep dataset -o better --from my-tests

PATH.manifest.json lists each test's purpose, and the command that makes the same bytes again.")]
pub(in crate::cli) struct Args {
    /// Where to write the dataset: a folder, or a zip archive if PATH ends in .zip
    #[arg(long, short, value_name = "PATH", required_unless_present = "problem")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    /// The random seed [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write exactly N tests [default: as many as suit the judge]
    #[arg(
        long,
        value_name = "N",
        value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_TESTS as u64)
    )]
    tests: Option<usize>,
    /// Add your own input, or a folder of them, to the designed tests. It may be repeated
    #[arg(long, value_name = "PATH")]
    add: Vec<PathBuf>,
    /// Start from the problem and the tests of this dataset: correct their faults, and add tests
    /// only for what they miss
    #[arg(long, value_name = "DATASET")]
    from: Option<PathBuf>,
    /// The manifest of the --from dataset [default: the one beside it, or at its top level]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    patterns: GlobArgs,
    /// Replace an earlier dataset, if it holds only the files that its manifest lists
    #[arg(long)]
    force: bool,
    /// The problem's author
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// The problem's licence, for kattis and domjudge: cc0, "cc by", "cc by-sa" and so on
    #[arg(long, value_name = "ID")]
    license: Option<String>,
    /// Your own statement, for a judge that needs a PDF
    #[arg(long, value_name = "FILE.pdf")]
    pdf: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let format = self.problem.load_format(console)?;
        let file = self.problem.load(format, console)?;
        let Some(output) = self.output.clone().or(file.output) else {
            return Err(Error::usage("expected --output, or the key `output` in the problem file"));
        };
        let command = self.command_for_manifest(format, &output).to_string();
        let force = self.force || file.force;
        let builder = self.apply(file.settings)?.threads(threads);
        Job { builder, output, force, command, threads }.run(console)
    }

    /// Applies the flags that `statement` does not have. This reads any PDF.
    fn apply(&self, mut builder: DatasetBuilder) -> Result<DatasetBuilder, Error> {
        if let Some(seed) = self.seed {
            builder = builder.seed(seed);
        }
        for path in &self.add {
            builder = builder.add_tests(path);
        }
        if let Some(path) = &self.manifest {
            builder = builder.source_manifest(path);
        }
        if let Some(patterns) = self.patterns.parse()? {
            builder = builder.source_patterns(patterns);
        }
        if let Some(tests) = self.tests {
            builder = builder.tests(tests);
        }
        if let Some(path) = &self.from {
            builder = builder.source(path);
        }
        if let Some(author) = &self.author {
            builder = builder.author(author);
        }
        if let Some(license) = &self.license {
            builder = builder.license(license);
        }
        if let Some(path) = &self.pdf {
            builder = builder.pdf_file(path)?;
        }
        Ok(builder)
    }

    /// The command that makes the same dataset again.
    ///
    /// It names the dataset without its folder, so that the manifest does not depend on where the
    /// dataset is.
    fn command_for_manifest(&self, format: Option<Format>, output: &Path) -> CommandLine {
        let problem = &self.problem;
        let bounds = problem.shape.bounds();

        let mut command = CommandLine::fieldsweep("dataset");
        command.optional_flag("--problem", self.problem_argument());
        for subtask in &problem.subtasks.subtasks {
            command.flag("--subtask", subtask);
        }
        command.optional_flag("--format", format.map(format_argument));
        command.optional_flag("--layout", problem.layout);
        command.optional_flag("--seed", self.seed);
        command.optional_flag("--tests", self.tests);
        command.optional_flag("--max-bytes", problem.max_bytes);
        command.optional_flag("--max-rows", bounds.rows);
        command.optional_flag("--max-cols", bounds.cols);
        command.optional_flag("--max-fields", bounds.fields);
        command.optional_flag("--time-limit", problem.time_limit.map(|time| time.as_secs_f64()));
        command.optional_flag("--memory", problem.memory.map(|bytes| format!("{bytes}B")));
        command.optional_flag("--lang", problem.lang);
        command.optional_flag("--name", problem.name.as_ref());
        command.optional_flag("--story", problem.story.as_deref().map(Path::display));
        for path in &problem.samples {
            command.flag("--sample", path.display());
        }
        for path in &self.add {
            command.flag("--add", path.display());
        }
        command.optional_flag("--pdf", self.pdf.as_deref().map(Path::display));
        command.optional_flag("--files", problem.files.as_ref());
        command.optional_flag("--author", self.author.as_ref());
        command.optional_flag("--license", self.license.as_ref());
        command.optional_flag("--from", self.from.as_deref().map(Path::display));
        command.optional_flag("--manifest", self.manifest.as_deref().map(Path::display));
        command.optional_flag("--inputs", self.patterns.inputs.as_ref());
        command.optional_flag("--answers", self.patterns.answers.as_ref());
        command.optional_flag("-o", output.file_name().map(OsStr::display));
        command
    }

    /// The problem file, as the manifest's command names it. That command is for the file's own
    /// folder, unless another flag has a path from the current one.
    fn problem_argument(&self) -> Option<impl Display> {
        let path = self.problem.problem.as_deref()?;
        let single_paths = [&self.problem.story, &self.pdf, &self.from, &self.manifest];
        let has_other_path = single_paths.iter().any(|path| path.is_some())
            || !self.add.is_empty()
            || !self.problem.samples.is_empty();
        let shown = if has_other_path { path } else { Path::new(path.file_name()?) };
        Some(shown.display())
    }
}

/// One dataset to make, with all its flags resolved.
struct Job {
    builder: DatasetBuilder,
    output: PathBuf,
    force: bool,
    /// The command line for its manifest.
    command: String,
    threads: usize,
}

impl Job {
    /// Makes the dataset, judges its solutions, and only then writes it.
    fn run(self, console: &Console) -> Result<Status, Error> {
        let Self { builder, output, force, command, threads } = self;
        let solutions = Solutions {
            all: &builder.solutions,
            problem_file: builder.problem_file_name(),
            console,
            threads,
        };
        solutions.require_known_languages()?;

        let settings_for = |runs: &[Observed], observer: Observer| {
            builder.clone().observed_runs(runs).observer(observer)
        };
        let provisional_runs = solutions.provisional_runs();
        let meter = console.meter(Unit::Steps("steps"));
        let mut pending = settings_for(&provisional_runs, console.observer(&meter))
            .prepare(&output, force, &command)?;
        drop(meter);

        let outcome = solutions.judge(&pending.dataset)?;
        if outcome.status != Status::Success {
            console.inform("Nothing was written.");
            return Ok(outcome.status);
        }
        if pending.dataset.depends_on_runs && outcome.runs != provisional_runs {
            // The tests come out the same, and so would the warnings.
            let meter = console.meter(Unit::Steps("steps"));
            pending.remake(&settings_for(&outcome.runs, meter.observer()))?;
        }
        let dataset = pending.write()?;

        let report = report(&dataset, &output, &outcome.lines);
        console.say(report).map_err(files::note_that_only_report_is_lost)?;
        warn_of_survivors(&dataset, console);
        Ok(Status::Success)
    }
}

/// Says what was changed in the given tests, what was written to `output`, what the solutions
/// scored, and how to upload the dataset.
fn report(dataset: &Dataset, output: &Path, scores: &[String]) -> String {
    let mut lines = Vec::new();
    for change in dataset.changes() {
        lines.push(wrap(&format!("- {}", escape(change.as_bytes())), 0));
    }

    // Rebuilding the path drops a trailing slash, so that the manifest's suffix can follow it.
    let path = escape_path(&output.components().collect::<PathBuf>());
    let tests = count(dataset.tests(), "test");
    let format = dataset.format;
    let layout = &dataset.manifest.layout;
    let size = ByteSize(dataset.files.iter().map(|file| file.content.len()).sum());
    lines.push(format!("{path}: {tests} for {format}, {layout} layout, {size}"));

    let total = dataset.wrong_solution_count;
    let caught = total - dataset.survivors().len();
    lines.push(format!(
        "They catch {caught} of {total} wrong solutions. {path}.manifest.json describes each."
    ));
    lines.extend_from_slice(scores);

    let upload_advice = escape(dataset.upload_advice().as_bytes());
    lines.push(textwrap::fill(&upload_advice, WIDTH));
    lines.join("\n")
}

/// What `--format` takes for `format`: its built-in name, or the name of its file.
fn format_argument(format: Format) -> String {
    if format.is_built_in() { format.to_string() } else { format!("{format}.toml") }
}

/// Warns if any wrong solution passes the tests, and says which flags might catch it.
fn warn_of_survivors(dataset: &Dataset, console: &Console) {
    let Some(example) = dataset.survivors().first() else {
        return;
    };
    let survivors = count(dataset.survivors().len(), "wrong solution");
    let advice = if dataset.stops_short_of_bounds {
        "no subtask reaches the problem's bounds, so add one without bounds, or lower --max-rows, \
         --max-cols or --max-fields"
    } else {
        "raise --tests or --max-bytes"
    };
    console.warn(format_args!("{survivors} would pass, such as {example}; {advice}"));
}
