//! `fieldsweep dataset`

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::RangedU64ValueParser;

use crate::cli::args::{self, GlobArgs, ShapeArgs, SubtaskArgs, WriteFormat};
use crate::cli::console::{Console, Status, wrap};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::dataset::layouts::Layout;
use crate::dataset::plan::{DatasetBuilder, MAX_TESTS};
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::small_file::read_small_file;
use crate::model::text::{count, escape, escape_path};
use crate::statement::lang::Lang;

/// The flags that describe a problem, for both its statement and its dataset.
#[derive(clap::Args)]
pub(super) struct ProblemArgs {
    #[command(flatten)]
    format: WriteFormat,
    /// Which judge it is for
    #[arg(long, default_value = "flat", value_parser = args::one_of::<Layout>())]
    layout: Layout,
    /// The size of the largest input [default: 512KiB, or more for larger fields]
    #[arg(long, value_name = "BYTES", value_parser = args::bytes)]
    max_bytes: Option<u64>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    subtasks: SubtaskArgs,
    /// The CPU time that a solution has for each test [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    time_limit: Option<Duration>,
    /// The memory that a solution has [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = args::memory)]
    memory: Option<u64>,
    /// The language of the statement
    #[arg(long, default_value = "en", ignore_case = true, value_parser = args::one_of::<Lang>())]
    lang: Lang,
    /// The problem's name
    #[arg(long)]
    name: Option<String>,
    /// A Markdown file to open the statement with, in place of the usual story
    #[arg(long, value_name = "FILE.md")]
    story: Option<PathBuf>,
}

impl ProblemArgs {
    pub fn format(&self, console: &Console) -> Result<Option<Format>, Error> {
        self.format.given(console)
    }

    /// A builder with every setting of the problem but its format.
    pub fn builder(&self) -> Result<DatasetBuilder, Error> {
        let mut builder =
            DatasetBuilder::new().layout(self.layout).bounds(self.shape.bounds()).lang(self.lang);
        for &subtask in &self.subtasks.subtasks {
            builder = builder.subtask(subtask);
        }
        if let Some(bytes) = self.max_bytes {
            builder = builder.max_bytes(bytes);
        }
        if let Some(time) = self.time_limit {
            builder = builder.time_limit(time);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        if let Some(name) = &self.name {
            builder = builder.name(name);
        }
        if let Some(path) = &self.story {
            builder = builder.story(read_story(path)?);
        }
        Ok(builder)
    }
}

fn read_story(path: &Path) -> Result<String, Error> {
    const MAX_STORY_BYTES: u64 = 64 << 10;
    files::LEDGER.read_all([path])?;
    read_small_file(path, "a story", MAX_STORY_BYTES)
        .map_err(|error| error.in_file(&*escape_path(path)))
}

/// Write designed tests, their answers and a statement, ready to upload to a judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep dataset -o tests
  fieldsweep dataset -o p2670.zip -f p2670 --layout luogu
  fieldsweep dataset -o mines.zip --layout hydro --subtask 30:rows=1 \\
    --subtask 70 --lang zh-CN
  fieldsweep dataset -o better --from my-tests

PATH.manifest.json lists each test's purpose, and the command that makes the same bytes again.")]
pub(in crate::cli) struct Args {
    /// A folder, or a zip if it ends in .zip
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    problem: ProblemArgs,
    /// The random seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write exactly N tests [default: as many as suit the judge]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_TESTS as u64))]
    tests: Option<usize>,
    /// Keep the tests of this dataset, mended, and add only what they miss
    #[arg(long, value_name = "DATASET")]
    from: Option<PathBuf>,
    /// The manifest of that dataset [default: the one beside it, or at its top]
    #[arg(long, value_name = "FILE", requires = "from")]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    patterns: GlobArgs,
    /// Replace an earlier dataset, if it holds only what its manifest lists
    #[arg(long)]
    force: bool,
    /// The problem's author
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// The problem's licence, for kattis and domjudge: cc0, "cc by", "cc by-sa" and so on
    #[arg(long, value_name = "ID")]
    license: Option<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("steps"), false);
        let format = self.problem.format(console)?;
        let builder = self
            .builder()?
            .format(format)
            .threads(console.threads)
            .observer(console.observer(&meter));
        let dataset = builder.write_with_command(
            &self.output,
            self.force,
            &self.command(format).to_string(),
        )?;
        drop(meter);

        let path = escape_path(&self.output.components().collect::<PathBuf>());
        let (bytes, all) =
            (dataset.files.iter().map(|file| file.content.len()).sum(), dataset.wrong_solutions);
        let mut lines: Vec<String> =
            dataset.changes().iter().map(|change| wrap(&format!("- {change}"), 0)).collect();
        lines.push(format!(
            "{path}: {} for {}, {} layout, {}",
            count(dataset.tests(), "test"),
            dataset.format,
            self.problem.layout,
            ByteSize(bytes)
        ));
        lines.push(format!(
            "They catch {} of {all} wrong solutions. {path}.manifest.json describes each.",
            all - dataset.survivors().len()
        ));
        lines.push(textwrap::fill(
            &escape(dataset.upload_advice().as_bytes()),
            crate::cli::console::WIDTH,
        ));
        console.say(lines.join("\n")).map_err(files::only_report_is_lost)?;
        if let Some(first) = dataset.survivors().first() {
            let survivors = count(dataset.survivors().len(), "wrong solution");
            let advice = if dataset.stops_short_of_bounds {
                "no subtask reaches the problem's bounds, so add one without bounds, or lower --max-rows, --max-cols or --max-fields"
            } else {
                "raise --tests or --max-bytes"
            };
            console.warn(format_args!("{survivors} would pass, such as {first}; {advice}"));
        }
        Ok(Status::Success)
    }

    fn builder(&self) -> Result<DatasetBuilder, Error> {
        let mut builder = self
            .problem
            .builder()?
            .seed(self.seed)
            .source_manifest(self.manifest.clone())
            .source_patterns(self.patterns.get()?)
            .ledger(files::LEDGER.clone());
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
        Ok(builder)
    }

    /// The command that makes the same dataset again, for its manifest.
    ///
    /// It names the dataset without its folder, so that the manifest does not depend on where it is.
    fn command(&self, format: Option<Format>) -> CommandLine {
        let problem = &self.problem;
        let bounds = problem.shape.bounds();
        let mut command = CommandLine::fieldsweep("dataset");
        for subtask in &problem.subtasks.subtasks {
            command.flag("--subtask", subtask);
        }
        command.optional_flag("--format", format.map(format_argument));
        command.flag("--layout", problem.layout);
        command.flag("--seed", self.seed);
        command.optional_flag("--tests", self.tests);
        command.optional_flag("--max-bytes", problem.max_bytes);
        command.optional_flag("--max-rows", bounds.rows);
        command.optional_flag("--max-cols", bounds.cols);
        command.optional_flag("--max-fields", bounds.fields);
        command.optional_flag("--time-limit", problem.time_limit.map(|time| time.as_secs_f64()));
        command.optional_flag("--memory", problem.memory.map(|bytes| format!("{bytes}B")));
        if problem.lang != Lang::En {
            command.flag("--lang", problem.lang);
        }
        command.optional_flag("--name", problem.name.as_ref());
        command.optional_flag("--story", problem.story.as_deref().map(Path::display));
        command.optional_flag("--author", self.author.as_ref());
        command.optional_flag("--license", self.license.as_ref());
        command.optional_flag("--from", self.from.as_deref().map(Path::display));
        command.optional_flag("--manifest", self.manifest.as_deref().map(Path::display));
        command.optional_flag("--inputs", self.patterns.inputs.as_ref());
        command.optional_flag("--answers", self.patterns.answers.as_ref());
        command.optional_flag("-o", self.output.file_name().map(OsStr::display));
        command
    }
}

/// What `--format` takes for `format`: its built-in name, or the name of its file.
fn format_argument(format: Format) -> String {
    if format.is_built_in() { format.to_string() } else { format!("{format}.toml") }
}
