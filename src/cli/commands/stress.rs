//! `fieldsweep stress`: its flags, and its report.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;

use crate::bugs::designs::require_room;
use crate::bugs::grid::read_fields;
use crate::cli::args::{ShapeArgs, WriteFormat};
use crate::cli::console::{Console, GOOD};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::program_args::{FolderMeaning, list_programs};
use crate::cli::reports::failure::{self, Audience};
use crate::cli::run_args::{RunArgs, RunDefaults};
use crate::cli::status::Status;
use crate::corpus::{Overrides, Shape};
use crate::dataset::plan::DEFAULT_MEMORY_BYTES;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::text::count;
use crate::output::Output;
use crate::programs::build::builder::Confinement;
use crate::programs::build::built::{BuildFailure, Compiled};
use crate::programs::build::program::Program;
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::Attempt;
use crate::programs::stress::{Counterexample, DEFAULT_RUNS, GivenInput, Stress};
use crate::read::ReadOptions;

/// Each step of shrinking copies the input, so `--from` refuses one with more cells than this.
const MAX_GIVEN_CELLS: u64 = 1 << 26;

/// Find a small input on which a program fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep stress sol.cpp --sanitize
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
    /// Try up to N inputs: the designed tests, then random ones
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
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

        let built = match self.build(&program, &judge, stress.shape, console)? {
            Ok(built) => built,
            Err(BuildFailure { report, .. }) => {
                console.say(failure::attempt(&Attempt::compile_error(report), Audience::User))?;
                return Ok(Status::DataFault);
            }
        };
        let found = stress.run(&judge, &built)?;
        drop(meter);

        let Some(found) = found else {
            console.say(acceptance(&stress))?;
            return Ok(Status::Success);
        };
        console.say(failure_report(&stress, &found))?;
        if let Some(saved) = saved {
            saved.write(&found.input, console)?;
        }
        Ok(Status::DataFault)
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
        let mut given = None;
        if let Some(path) = &self.from {
            let (found_format, input) =
                read_input(path, given_format, threads, console, &observer)?;
            format = found_format;
            given = Some(input);
        }

        let shape = Shape::of(format).with_bounds(self.shape.bounds())?;
        require_room(shape)?;
        Ok(Stress { seed: self.seed, runs: self.runs, given, observer, ..Stress::new(shape) })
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
    ) -> Result<Compiled, Error> {
        let confinement =
            self.run.confinement(Confinement::Submissions, slice::from_ref(program), console);
        let chosen = self.run.build_and_choose(program, judge, shape, confinement)?;
        let notes = chosen.notes.clone();
        let entry = chosen.into_only(&program.name)?;
        for note in notes {
            console.warn(format_args!("{}: {} is run; {note}", program.name, entry.name));
        }
        Ok(entry.compiled)
    }
}

/// Reads the input of `--from`, and returns it with the format that it turns out to have.
fn read_input(
    path: &Path,
    given_format: Option<Format>,
    threads: usize,
    console: &Console,
    observer: &Observer,
) -> Result<(Format, GivenInput), Error> {
    let overrides = Overrides { format: given_format, ..Overrides::default() };
    let options = ReadOptions {
        format: files::look_up_stated_format(Some(path), overrides, console)?,
        threads,
        observer: observer.clone(),
        ..ReadOptions::default()
    };

    let source = files::source(Some(path));
    let (format, fields) =
        read_fields(files::open(source)?, &options, MAX_GIVEN_CELLS).map_err(Error::into_usage)?;
    Ok((format, GivenInput { name: source.name(), fields }))
}

/// The report on a program that did not fail.
fn acceptance(stress: &Stress) -> String {
    let tried = match &stress.given {
        Some(input) => input.name.clone(),
        None => format!("all {} (seed {})", count(stress.runs, "run"), stress.seed),
    };
    format!("{GOOD}accepted{GOOD:#} on {tried}")
}

fn failure_report(stress: &Stress, found: &Counterexample) -> String {
    let test = &found.original_name;
    let cells = count(found.original_cells, "cell");
    let opening = match stress.given {
        Some(_) => format!("It fails on {test} ({cells})."),
        None => format!("Run {} failed (seed {}, test {test}, {cells}).", found.run, stress.seed),
    };
    format!("{opening}\n{}", failure::counterexample(found, Audience::User))
}

/// The file of `--save`.
struct SavedInput {
    name: String,
    output: Output,
}

impl SavedInput {
    fn create(path: &Path, threads: usize) -> Result<Self, Error> {
        let target = files::target(Some(path));
        Ok(Self { name: target.name(), output: files::create_beside_report(target, threads)? })
    }

    fn write(self, input: &[u8], console: &Console) -> Result<(), Error> {
        self.output.with_bytes(input)?.finish()?;
        console
            .say(format_args!("\nThe input is saved in {}.", self.name))
            .map_err(files::note_that_only_report_is_lost)
    }
}
