//! `fieldsweep check`

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::args::{Comparing, ReadFormat};
use crate::cli::console::{BAD, Console, GOOD, Status};
use crate::cli::files;
use crate::cli::listing::{Item, Listing};
use crate::cli::many::Report;
use crate::cli::wording;
use crate::error::Error;
use crate::io::compression::uncompressed_name;
use crate::io::output::Endpoint;
use crate::jobs::check::{Verdict, check};
use crate::read::ReadOptions;

/// Judge an output against the right answer, and show the first wrong cell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep check 1.in mine.out
  ./my-solution <1.in | fieldsweep check 1.in --compare trailing
  fieldsweep check tests outputs --json")]
pub(in crate::cli) struct Args {
    /// The problem's input, or a folder of files named X.in
    input: PathBuf,
    /// The output to judge, which may be compressed, or the folder of each X.ans or X.out [default: standard input]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    comparing: Comparing,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let (inputs, options) =
            (Listing::of(std::slice::from_ref(&self.input))?, console.options(self.format.get()?));
        let (folder, given) =
            (self.output.as_deref().unwrap_or(&self.input), files::source(self.output.as_deref()));
        if inputs.has_folder != folder.is_dir() {
            return Err(Error::usage("INPUT and OUTPUT must both be files, or both be folders"));
        } else if !inputs.has_folder
            && matches!([inputs.item(0).source(), given], [Endpoint::Stdin, Endpoint::Stdin])
        {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        }
        let tally = inputs.run(
            console,
            &options,
            !inputs.has_folder && files::is_terminal(given),
            |_, item, options| {
                let found = output_in(folder, item).filter(|_| inputs.has_folder);
                let output = if inputs.has_folder {
                    found.as_deref().map(Endpoint::Path)
                } else {
                    Some(given)
                };
                self.check(item.source(), output, &options, inputs.has_folder)
            },
        )?;
        if inputs.has_folder {
            tally.summarise(console, ["accepted", "not accepted"], 0);
        }
        Ok(tally.status)
    }

    fn check(
        &self,
        input: Endpoint,
        output: Option<Endpoint>,
        options: &ReadOptions,
        is_one_of_many: bool,
    ) -> Report {
        let path = input.name();
        let Some(output) = output else {
            let line = json!({ "path": path, "output": null, "verdict": "missing output", "accepted": false });
            return Report::saying(
                Status::DataFault,
                if self.json {
                    line.to_string()
                } else {
                    format!("{path}: {BAD}missing output{BAD:#}")
                },
            );
        };
        let judge = || {
            [input, output]
                .iter()
                .try_for_each(|&source| files::refuse_overwriting(source, Endpoint::Stdout))?;
            check(
                files::open(input)?,
                files::open(output)?,
                options,
                self.comparing.compare.unwrap_or_default(),
            )
        };
        let verdict =
            match judge().map_err(Error::into_usage) {
                Ok(verdict) => verdict,
                Err(error) => return Report::failed(
                    &error,
                    self.json.then(|| {
                        json!({ "path": path, "accepted": false, "error": wording::json(&error) })
                            .to_string()
                    }),
                ),
            };
        let line = if self.json {
            let message = verdict.finding().map(|finding| finding.fault.to_string());
            json!({
                "path": path, "output": output.name(), "verdict": verdict.name(), "accepted": verdict.is_accepted(), "message": message,
                "field": verdict.field(), "row": verdict.row(), "column": verdict.column(), "line": verdict.line(),
            })
            .to_string()
        } else if is_one_of_many {
            format!("{path}: {}", report(&verdict).lines().next().unwrap_or_default())
        } else {
            report(&verdict)
        };
        Report::saying(Status::of_data(verdict.is_accepted()), line)
    }
}

/// The output for `item` that lies at the same place in `folder`.
fn output_in(folder: &Path, item: &Item) -> Option<PathBuf> {
    let input = uncompressed_name(&folder.join(&item.relative));
    let extensions = ["ans", "ans.zst", "ans.gz", "out", "out.zst", "out.gz", "ANS", "OUT"];
    extensions
        .into_iter()
        .map(|extension| input.with_extension(extension))
        .find(|path| path.symlink_metadata().is_ok())
}

fn report(verdict: &Verdict) -> String {
    match verdict.finding() {
        None => format!("{GOOD}{verdict}{GOOD:#}"),
        Some(finding) => format!("{BAD}{}:{BAD:#} {finding:#}", verdict.name()),
    }
}
