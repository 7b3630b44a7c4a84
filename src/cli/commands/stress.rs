//! `fieldsweep stress`

use std::ffi::OsString;
use std::path::PathBuf;

use crate::bugs::designs::{Design, require_room};
use crate::bugs::grid::read_fields;
use crate::cli::args::{ShapeArgs, WriteFormat};
use crate::cli::console::{Console, GOOD, Status};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::reports::failure::{self, Audience};
use crate::cli::run_args::{self, RunArgs, Usual};
use crate::corpus::{Overrides, Shape};
use crate::dataset::plan::DEFAULT_MEMORY;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::count;
use crate::programs::judge::attempt::Attempt;
use crate::programs::stress::{DEFAULT_RUNS, Stress};
use crate::read::ReadOptions;

/// Each step of shrinking copies the input, so a larger one is refused.
const MOST_CELLS: u64 = 1 << 26;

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
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RUNS, value_parser = clap::value_parser!(u64).range(1..))]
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
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let meter = console.meter(Unit::Steps("runs"), false);
        let given = self.format.given(console)?;
        let (mut format, mut from, observer) =
            (given.unwrap_or(Format::Uva), None, console.observer(&meter));
        let target = self.save.as_deref().map(|path| files::target(Some(path)));
        if let Some(path) = self.from.as_deref() {
            let source = files::source(Some(path));
            let overrides = Overrides { format: given, ..Overrides::default() };
            let stated = files::stated_format(Some(path), overrides, console)?;
            let options = ReadOptions {
                format: stated,
                threads: console.threads,
                observer: observer.clone(),
                ..ReadOptions::default()
            };
            let (found, fields) = read_fields(files::open(source)?, &options, MOST_CELLS)
                .map_err(Error::into_usage)?;
            (format, from) = (
                found,
                Some(Design { stream: None, name: source.name(), purpose: String::new(), fields }),
            );
        }
        let shape = Shape::of(format).with(self.shape.bounds())?;
        require_room(shape)?;
        let judge = self.run.judge(
            format,
            Usual { memory: Some(DEFAULT_MEMORY), ..Usual::default() },
            console.threads,
        )?;
        let [program] = &run_args::programs(self.program.as_slice(), &self.command, None)?[..]
        else {
            return Err(Error::usage("expected one program"));
        };
        let output = target.map(|target| files::create(target, console.effort())).transpose()?;
        let mut choice =
            self.run.compiler(&judge).build(program)?.choose_for_format(&judge, &program.name)?;
        let (entry, compiled) = choice.best.swap_remove(0);
        choice.notes.iter().for_each(|note| {
            console.warn(format_args!("{}: {entry} is run; {note}", program.name))
        });
        let built = match compiled {
            Ok(built) => built,
            Err(report) => {
                return console
                    .say(failure::attempt(&Attempt::compile_error(report), Audience::User))
                    .map(|()| Status::DataFault);
            }
        };
        let tried = from
            .as_ref()
            .map_or(format!("all {} (seed {})", count(self.runs, "run"), self.seed), |from| {
                from.name.clone()
            });
        let found =
            Stress { seed: self.seed, runs: self.runs, from, observer, ..Stress::new(shape) }
                .run(&judge, &built)?;
        drop(meter);
        let Some(found) = found else {
            return console
                .say(format_args!("{GOOD}accepted{GOOD:#} on {tried}"))
                .map(|()| Status::Success);
        };
        let (run, seed, test, before) =
            (found.run, self.seed, &found.design, count(found.cells_before, "cell"));
        let opening = if self.from.is_some() {
            format!("It fails on {test} ({before}).")
        } else {
            format!("Run {run} failed (seed {seed}, test {test}, {before}).")
        };
        console
            .say(format_args!("{opening}\n{}", failure::counterexample(&found, Audience::User)))?;
        if let Some((output, target)) = output.zip(target) {
            output.with_bytes(&found.input)?.finish()?;
            console
                .say(format_args!("\nThe input is saved in {}.", target.name()))
                .map_err(files::only_report_is_lost)?;
        }
        Ok(Status::DataFault)
    }
}
