//! `fieldsweep split`

use std::path::PathBuf;

use crate::cli::args::{self, Level, ReadFormat, Strict};
use crate::cli::console::{Console, Status};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::jobs::solve::Solver;
use crate::jobs::split::{Division, Part};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::{ChosenFile, Endpoint, Output, Overwrite};

/// Cut an input into valid parts of whole fields
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("division").required(true)), after_help = "\
Examples:
  fieldsweep split big.in --parts 8 -o 'part{}.in.zst'

It prints each part's path, first field and number of fields, with tabs between.
`fieldsweep solve PART --first-field N` gives answers that `cat` joins into the whole.")]
pub(in crate::cli) struct Args {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Make N parts of about equal size
    #[arg(long, value_name = "N", group = "division", value_parser = clap::value_parser!(u64).range(1..))]
    parts: Option<u64>,
    /// End each part with the first field that reaches this size
    #[arg(long, value_name = "BYTES", group = "division", value_parser = args::bytes)]
    size: Option<u64>,
    /// The path of each part, with {} for its number
    #[arg(long, short, value_name = "PATTERN")]
    output: String,
    /// Replace files that have the names of the parts, and other contents
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    level: Level,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    strict: Strict,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        if !self.output.contains("{}") || self.output.contains(char::is_control) {
            return Err(Error::usage(
                "-o: expected a path with {} for each part's number, and no tab or line feed",
            ));
        }
        let (source, path) = (files::source(self.file.as_deref()), |number: u64| {
            self.output.replace("{}", &number.to_string())
        });
        let meter = console.meter(Unit::Bytes, files::is_terminal(source));
        let pattern = Endpoint::Path(self.output.as_ref());
        let effort = self.level.effort(&[pattern], console)?;
        let overrides = self.format.overrides(console)?;
        let format = files::stated_format(self.file.as_deref(), overrides, console)?;
        let solver = Solver::new()
            .format(format)
            .strict(self.strict.is_on)
            .threads(console.threads)
            .observer(console.observer(&meter));
        let mut create = |number| {
            let path = PathBuf::from(path(number));
            files::LEDGER.write_beside_report(Endpoint::Path(&path))?;
            // Nothing records the checksum of a part.
            let part = ChosenFile::inspect(path, Overwrite::from_force(self.force), || false);
            Output::chosen(&part, effort)
        };
        let division =
            self.parts.map_or(Division::Bytes(self.size.unwrap_or_default()), Division::Parts);
        // Equal parts need the input twice.
        let input =
            if self.parts.is_some() { files::open_stored(source) } else { files::open(source) };
        let parts = solver.split(input?, division, &mut create)?;
        drop(meter);
        if self.parts.is_some_and(|wanted| wanted > parts.len() as u64) {
            console
                .warn(format_args!("the fields make only {} of the parts asked for", parts.len()));
        }
        let is_there = |path: &String| std::fs::symlink_metadata(path).is_ok();
        let stale: Vec<String> =
            (parts.len() as u64 + 1..).map(path).take_while(is_there).collect();
        if !stale.is_empty() {
            let names = escape(stale.join(", ").as_bytes());
            console.warn(format_args!(
                "these files are no part of this split, and are left as they were: {names}"
            ));
        }
        for (Part { first_field, fields }, number) in parts.into_iter().zip(1..) {
            console
                .say(format_args!("{}\t{first_field}\t{fields}", path(number)))
                .map_err(files::only_report_is_lost)?;
        }
        Ok(Status::Success)
    }
}
