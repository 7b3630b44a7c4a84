//! `fieldsweep stress`: its flags, and its report.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use crate::bugs::designs::require_room;
use crate::bugs::grid::{Grid, read_fields};
use crate::bugs::sequence::FieldSequence;
use crate::cli::args::{self, ShapeArgs, WriteFormat};
use crate::cli::console::Console;
use crate::cli::meter::Unit;
use crate::cli::program_args::{FolderMeaning, list_programs};
use crate::cli::reports::failure::{self, Audience};
use crate::cli::reports::{counterexample, search};
use crate::cli::run_args::{RunArgs, RunDefaults};
use crate::cli::status::Status;
use crate::cli::{files, signals};
use crate::compress::Effort;
use crate::corpus::{Overrides, Shape};
use crate::dataset::plan::DEFAULT_MEMORY_BYTES;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::output::{Endpoint, Output};
use crate::programs::build::builder::Confinement;
use crate::programs::build::built::{BuildFailure, Built};
use crate::programs::build::language::Language;
use crate::programs::build::program::Program;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::Attempt;
use crate::programs::stress::failure::FirstFailure;
use crate::programs::stress::subject::{BuildKind, Subject};
use crate::programs::stress::{DEFAULT_RUNS, GivenInput, SearchResult, Stress};
use crate::read::ReadOptions;

/// Each step of shrinking copies the input, so `--from` refuses one with more cells than this.
const MAX_GIVEN_CELLS: u64 = 1 << 26;

/// Find a small input on which a program fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep stress sol.cpp
  fieldsweep stress 'fast.c -O3 -mavx2' --max-bytes 256MiB --budget 300
  fieldsweep stress sol.cpp --from failing.in
  fieldsweep stress -f noip --single-case --save bug.in -- python3 sol.py")]
pub(in crate::cli) struct Args {
    /// A source file, a folder or zip of sources, an executable, or a command line in one argument
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    program: Option<OsString>,
    /// Shrink this input, in place of looking for one that fails
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    format: WriteFormat,
    /// The random seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Try N small inputs: the designed tests, then random ones
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// The size of the largest boundary test. 0 leaves them out
    #[arg(long, value_name = "BYTES", value_parser = args::bytes, default_value = "32MiB")]
    max_bytes: u64,
    /// Stop the boundary tests once the search has taken this long
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, default_value = "60")]
    budget: Duration,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Write the failing input to FILE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// A program and its arguments, which run without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    run: RunArgs,
}

/// The builds of the program under test.
struct Builds {
    usual: Built,
    sanitized: Option<Built>,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("runs"));
        let stress = self.stress(threads, console, console.observer(&meter))?;
        let defaults = RunDefaults { memory: Some(DEFAULT_MEMORY_BYTES), ..RunDefaults::default() };
        let judge = self.run.judge(stress.shape.format, &defaults, threads)?;
        let program = self.program()?;

        // The output is opened first, so that a wrong path does not waste the runs.
        let saved = match &self.save {
            Some(path) => Some(SavedInput::create(path, threads)?),
            None => None,
        };

        let builds = match self.build(&program, &judge, stress.shape, console)? {
            Ok(builds) => builds,
            Err(BuildFailure { report, .. }) => {
                console.say(failure::attempt(&Attempt::compile_error(report), Audience::User))?;
                return Ok(Status::DataFault);
            }
        };
        let usual = Subject::new(&judge, &builds.usual, BuildKind::Usual);
        let sanitized = builds
            .sanitized
            .as_ref()
            .map(|built| Subject::new(&judge, built, BuildKind::Sanitized));

        match stress.search(&usual, sanitized.as_ref())? {
            SearchResult::Accepted(acceptance) => {
                console.say(search::acceptance(&stress, &acceptance))?;
                Ok(Status::Success)
            }
            SearchResult::Failed(first) => {
                let subject = match (first.build, &sanitized) {
                    (BuildKind::Sanitized, Some(sanitized)) => sanitized,
                    _ => &usual,
                };
                shrink_and_report(&stress, subject, *first, saved, console)?;
                Ok(Status::DataFault)
            }
        }
    }

    /// The search that the flags describe.
    fn stress(
        &self,
        threads: usize,
        console: &Console,
        observer: Observer,
    ) -> Result<Stress, Error> {
        let given_format = self.format.load_if_given(console)?;
        let mut format = given_format.unwrap_or(Format::Uva);
        let mut given_grids = Vec::new();
        if let Some(path) = &self.from {
            (format, given_grids) = read_input(path, given_format, threads, console, &observer)?;
        }

        let shape = Shape::of(format).with_bounds(self.shape.bounds())?;
        require_room(shape)?;
        let given = self.from.as_deref().map(|path| GivenInput {
            name: files::source(Some(path)).name(),
            fields: FieldSequence::of_grids(shape, &given_grids),
        });
        Ok(Stress {
            seed: self.seed,
            runs: self.runs,
            max_bytes: self.max_bytes,
            budget: self.budget,
            given,
            observer,
            ..Stress::new(shape)
        })
    }

    fn program(&self) -> Result<Program, Error> {
        let arguments = self.program.as_slice();
        let programs =
            list_programs(arguments, &self.command, FolderMeaning::OneSubmission)?.programs;
        match <[Program; 1]>::try_from(programs) {
            Ok([program]) => Ok(program),
            Err(_) => Err(Error::usage("expected one program")),
        }
    }

    /// Builds `program`, and tells the user which entry point is run if there was a choice.
    fn build(
        &self,
        program: &Program,
        judge: &Judge,
        shape: Shape,
        console: &Console,
    ) -> Result<Result<Builds, BuildFailure>, Error> {
        let confinement =
            self.run.confinement(Confinement::Submissions, slice::from_ref(program), console);
        let chosen = self
            .run
            .build_and_choose(program, judge, shape, confinement)?
            .require_any(&program.name)?;
        let notes = chosen.notes.clone();
        let entry = chosen.into_only(&program.name)?;
        for note in notes {
            console.warn(format_args!("{}: {} is run; {note}", program.name, entry.name));
        }
        let usual = match entry.compiled {
            Ok(built) => built,
            Err(failure) => return Ok(Err(failure)),
        };

        let mut sanitized = None;
        if usual.language.is_some_and(Language::has_sanitizers) {
            let builder = self.run.builder(judge, confinement, &usual.executable.io);
            sanitized = builder.build_sanitized(program, &entry.name, &usual)?;
            if sanitized.is_none() {
                console.warn("it does not build with -O0 and the sanitizers, so they are left out");
            }
        }
        Ok(Ok(Builds { usual, sanitized }))
    }
}

/// Reports and saves the `first` failure at once, and then each smaller input that shows it.
fn shrink_and_report(
    stress: &Stress,
    subject: &Subject,
    first: FirstFailure,
    mut saved: Option<SavedInput>,
    console: &Console,
) -> Result<(), Error> {
    let ending = saved.as_ref().map(SavedInput::notice).unwrap_or_default();
    let mut keep = |fields: &FieldSequence, attempt: &Attempt| {
        let mut report = counterexample::interrupted(fields, attempt);
        if let Some(saved) = &mut saved
            && saved.update(fields)?
        {
            report += &ending;
        }
        signals::set_parting_report(Some(report));
        Ok(())
    };
    keep(&first.fields, &first.attempt)?;
    console.say(search::first_failure(stress, &first))?;

    let found = stress.shrink(subject, first, &mut keep)?;
    if let Some(saved) = saved {
        saved.finish(&found.fields)?;
    }

    signals::set_parting_report(None);
    let report = counterexample::report(&found, Audience::User);
    console.say(format_args!("{report}{ending}")).map_err(files::note_that_only_report_is_lost)
}

/// Reads the input of `--from`, and returns it with the format that it turns out to have.
fn read_input(
    path: &Path,
    given_format: Option<Format>,
    threads: usize,
    console: &Console,
    observer: &Observer,
) -> Result<(Format, Vec<Grid>), Error> {
    let overrides = Overrides { format: given_format, ..Overrides::default() };
    let options = ReadOptions {
        format: files::look_up_stated_format(Some(path), overrides, console)?,
        threads,
        observer: observer.clone(),
        ..ReadOptions::default()
    };

    let input = files::open(files::source(Some(path)))?;
    read_fields(input, &options, MAX_GIVEN_CELLS).map_err(Error::into_usage)
}

/// The file of `--save`.
struct SavedInput<'a> {
    target: Endpoint<'a>,
    threads: usize,
    /// A pipe or a device can take only one input, so it stays open until the last.
    stream: Option<Output>,
}

impl<'a> SavedInput<'a> {
    fn create(path: &'a Path, threads: usize) -> Result<Self, Error> {
        let target = files::target(Some(path));
        let output = files::create_beside_report(target, threads)?;
        let stream = if output.is_staged() { None } else { Some(output) };
        Ok(Self { target, threads, stream })
    }

    /// Replaces the file by the input that has `fields`. Returns false if it cannot be replaced.
    fn update(&mut self, fields: &FieldSequence) -> Result<bool, Error> {
        if self.stream.is_some() {
            return Ok(false);
        }
        let effort = Effort { level: None, threads: self.threads };
        write_whole(fields, Output::create(self.target, effort)?)?;
        Ok(true)
    }

    /// Writes the last `fields` to a stream. A file has them already.
    fn finish(self, fields: &FieldSequence) -> Result<(), Error> {
        match self.stream {
            Some(stream) => write_whole(fields, stream),
            None => Ok(()),
        }
    }

    /// The last paragraph of a report.
    fn notice(&self) -> String {
        format!("\n\nThe input is saved in {}.", self.target.name())
    }
}

fn write_whole(fields: &FieldSequence, mut output: Output) -> Result<(), Error> {
    fields.write(&mut output).map_err(Error::write)?;
    output.finish()
}
