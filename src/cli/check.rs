//! `fieldsweep check`

use std::path::PathBuf;

use super::args::{Comparing, ReadFormat};
use super::console::{BAD, Console, GOOD, Status};
use super::files;
use super::meter::Unit;
use crate::error::Error;
use crate::io::output::Endpoint;
use crate::jobs::check::{Verdict, check};

/// Judge an output against the right answer, and show the first wrong cell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep check 1.in mine.out
  ./my-solution <1.in | fieldsweep check 1.in --compare trailing")]
pub(super) struct Args {
    /// The problem's input
    input: PathBuf,
    /// The output to judge, which may be compressed [default: standard input]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    comparing: Comparing,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let places = [files::source(Some(&self.input)), files::source(self.output.as_deref())];
        if matches!(places, [Endpoint::Stdin, Endpoint::Stdin]) {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        }
        places.iter().try_for_each(|&place| files::refuse_overwriting(place, Endpoint::Stdout))?;
        let meter = console.meter(Unit::Bytes, places.into_iter().any(files::is_terminal));
        let options = console.read_options(self.format.get(), &meter);
        let verdict = check(
            files::open(places[0])?,
            files::open(places[1])?,
            &options,
            self.comparing.compare,
        )?;
        console.say(report(&verdict))?;
        Ok(Status::of_data(verdict.finding().is_none()))
    }
}

fn report(verdict: &Verdict) -> String {
    match verdict.finding() {
        None => format!("{GOOD}{verdict}{GOOD:#}"),
        Some(finding) => format!("{BAD}{}:{BAD:#} {finding:#}", verdict.name()),
    }
}
