//! `fieldsweep dataset`

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use super::args::{self, ShapeArgs, WriteFormat};
use super::console::{Console, Status};
use super::meter::Unit;
use crate::dataset::build::{DatasetSummary, Destination, LAYOUTS, Layout, MAX_TESTS, Request};
use crate::error::Error;
use crate::text::{count, escape_path};

/// Write designed tests and their expected outputs, ready to upload to a judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep dataset -o tests
  fieldsweep dataset -o p2670.zip -f noip --single-case --layout luogu
  fieldsweep dataset -o mines.zip --layout domjudge --name 'Mine Field'

PATH.manifest.json lists each test's purpose, and the command that makes the same bytes again.")]
pub(super) struct Args {
    /// A folder, or a zip if it ends in .zip
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    format: WriteFormat,
    /// Which judge to lay the files out for
    #[arg(long, default_value = "flat", value_parser = PossibleValuesParser::new(LAYOUTS.iter().map(|layout| layout.name))
        .try_map(|name| LAYOUTS.iter().find(|layout| layout.name == name).ok_or("no such layout")))]
    layout: &'static Layout,
    /// The random seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write exactly N tests [default: as many as the designs need]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_TESTS))]
    tests: Option<usize>,
    /// The size of the largest input [default: 512KiB, or more for larger fields]
    #[arg(long, value_name = "BYTES", value_parser = args::bytes)]
    max_bytes: Option<u64>,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Replace an earlier dataset, if it holds only what its manifest lists
    #[arg(long)]
    force: bool,
    /// The problem's name, for kattis, domjudge and zerojudge
    #[arg(long)]
    name: Option<String>,
    /// The problem's author, for kattis and domjudge
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// The problem's licence, for kattis and domjudge: cc0, "cc by", "cc by-sa" and so on
    #[arg(long, value_name = "ID")]
    license: Option<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let Self { layout, seed, tests, max_bytes, name, author, license, .. } = self;
        let destination = Destination::new(&self.output, self.force)?;
        let (shape, meter) =
            (self.shape.get(self.format.format), console.meter(Unit::Steps("tests"), false));
        let (threads, observer) = (console.threads, console.observer(&meter));
        let request = Request {
            shape,
            layout,
            seed,
            tests,
            max_bytes,
            name,
            author,
            license,
            threads,
            observer,
        };
        let DatasetSummary { tests, bytes, solutions, survivors, top_folder } =
            request.write(&destination)?;
        drop(meter);

        let (path, manifest) = (escape_path(&destination.path), escape_path(&destination.manifest));
        let within = top_folder.map_or(String::new(), |folder| format!(", in {folder}/"));
        console.say(format_args!(
            "{path}: {} for {}, {} layout{within}, {}\n\
             They catch {} of {solutions} wrong solutions. {manifest} describes each.",
            count(tests, "test"),
            shape.format,
            layout.name,
            ByteSize(bytes),
            solutions - survivors.len(),
        ))?;
        if let Some(first) = survivors.first() {
            let survivors = count(survivors.len(), "wrong solution");
            console.warn(format_args!(
                "{survivors} would pass, such as {}; raise --tests or --max-bytes",
                first.name
            ));
        }
        Ok(Status::Success)
    }
}
