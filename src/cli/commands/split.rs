//! `fieldsweep split`, which cuts one input into several.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, value_parser};

use crate::cli::args::{self, Level, ReadFormat, Strict};
use crate::cli::console::Console;
use crate::cli::files::{self, LEDGER};
use crate::cli::meter::Unit;
use crate::cli::part_names::PartNames;
use crate::cli::status::Status;
use crate::compress::Effort;
use crate::jobs::solve::Solver;
use crate::jobs::split::{Division, WrittenPart};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::{ChosenFile, Endpoint, Output, Overwrite};

/// Cut an input into valid parts of whole fields
#[derive(clap::Args)]
#[command(group(ArgGroup::new("division").required(true)), after_help = "\
Examples:
  fieldsweep split big.in --parts 8 -o 'part{}.in.zst'
  fieldsweep split big.in --size 100MB -o 'part{:03}.in'

It prints each part's path, first field and number of fields, with tabs between.
`fieldsweep solve PART --first-field N` gives answers that `cat` joins into the whole.")]
pub(in crate::cli) struct Args {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Make N parts of about equal size
    #[arg(long, value_name = "N", group = "division", value_parser = value_parser!(u64).range(1..))]
    parts: Option<u64>,
    /// Keep each part within this size, before any compression. Only a part of one larger field
    /// exceeds it
    #[arg(long, value_name = "BYTES", group = "division", value_parser = args::bytes)]
    size: Option<u64>,
    /// The path of each part, with {} for its number, or {:03} for a padded one
    #[arg(long, short, value_name = "PATTERN")]
    output: String,
    /// Replace existing files that have the names of the parts but different contents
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
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let names = PartNames::parse(&self.output)?;
        self.level.warn_if_unused(&[Endpoint::Path(Path::new(&self.output))], console)?;
        let overrides = self.format.load_overrides(console)?;
        let format = files::look_up_stated_format(self.file.as_deref(), overrides, console)?;
        let solver = Solver::new().format(format).strict(self.strict.is_on).threads(threads);

        let parts = self.write_parts(solver, &names, self.level.effort(threads), console)?;

        let part_count = parts.len() as u64;
        if self.parts.is_some_and(|wanted| wanted > part_count) {
            console.warn(format_args!("the fields make only {part_count} of the parts asked for"));
        }
        warn_of_stale_parts(&names, part_count, console);
        print_parts(&names, &parts, console).map_err(files::note_that_only_report_is_lost)?;
        Ok(Status::Success)
    }

    /// Reads the input and writes its parts, with a progress bar.
    fn write_parts(
        &self,
        solver: Solver,
        names: &PartNames,
        effort: Effort,
        console: &Console,
    ) -> Result<Vec<WrittenPart>, Error> {
        let source = files::source(self.file.as_deref());
        let meter = console.meter_unless(files::is_terminal(source), Unit::Bytes);
        let solver = solver.observer(console.observer(&meter));

        let division = self.division();
        let input = match division {
            // To make equal parts, the input may have to be read twice.
            Division::Parts(_) => files::open_rereadable(source)?,
            Division::Bytes(_) => files::open(source)?,
        };
        solver.split(input, division, &mut |number| {
            self.create_part(names.path(number).into(), effort)
        })
    }

    fn division(&self) -> Division {
        match self.parts {
            Some(parts) => Division::Parts(parts),
            // clap requires one of `--parts` and `--size`.
            None => Division::Bytes(self.size.unwrap_or_default()),
        }
    }

    /// Enters a part in the ledger, and starts writing it.
    fn create_part(&self, path: PathBuf, effort: Effort) -> Result<Output, Error> {
        LEDGER.record_write_beside_report(Endpoint::Path(&path))?;

        // No checksum shows that fieldsweep made a part, so no existing file is safe to replace.
        let is_safe_to_replace = || false;
        let file = ChosenFile::inspect(path, Overwrite::from_force(self.force), is_safe_to_replace);
        Output::chosen(&file, effort)
    }
}

/// Warns of files that are numbered on from the last part, as an earlier split into more parts
/// would have left them.
fn warn_of_stale_parts(names: &PartNames, part_count: u64, console: &Console) {
    let stale_paths: Vec<String> = (part_count + 1..)
        .map(|number| names.path(number))
        .take_while(|path| fs::symlink_metadata(path).is_ok())
        .collect();
    if stale_paths.is_empty() {
        return;
    }
    let names = escape(stale_paths.join(", ").as_bytes());
    console.warn(format_args!(
        "these files are no part of this split, and are left as they were: {names}"
    ));
}

fn print_parts(names: &PartNames, parts: &[WrittenPart], console: &Console) -> Result<(), Error> {
    for (number, part) in (1..).zip(parts) {
        let path = names.path(number);
        console.say(format_args!("{path}\t{}\t{}", part.first_field, part.fields))?;
    }
    Ok(())
}
