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
        let inputs = Listing::of(std::slice::from_ref(&self.input))?;
        let options = console.options(self.format.get()?);
        let folder = self.output.as_deref().unwrap_or(&self.input);
        let given = files::source(self.output.as_deref());
        if inputs.has_folder != folder.is_dir() {
            return Err(Error::usage("INPUT and OUTPUT must both be files, or both be folders"));
        } else if let [Endpoint::Stdin, Endpoint::Stdin] = [files::source(Some(&self.input)), given]
        {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        } else if !inputs.has_folder {
            let job = |item: &Item, options| self.check(item.source(), given, &options, report);
            return Ok(inputs.run(console, &options, files::is_terminal(given), job)?.status);
        }
        let tally = inputs.run(console, &options, false, |item, options| {
            let path = item.source().name();
            let Some(output) = output_in(folder, item) else { return self.missing_output(&path) };
            let first_line = |verdict: &Verdict| {
                format!("{path}: {}", report(verdict).lines().next().unwrap_or_default())
            };
            self.check(item.source(), Endpoint::Path(&output), &options, first_line)
        })?;
        tally.summarise(console, ["accepted", "not accepted"]);
        Ok(tally.status)
    }

    fn missing_output(&self, path: &str) -> Report {
        let line = if self.json {
            json!({ "path": path, "output": null, "verdict": "missing output", "accepted": false })
                .to_string()
        } else {
            format!("{path}: {BAD}missing output{BAD:#}")
        };
        Report::saying(Status::DataFault, line)
    }

    /// Without `--json`, the report is what `describe` says of the verdict.
    fn check(
        &self,
        input: Endpoint,
        output: Endpoint,
        options: &ReadOptions,
        describe: impl Fn(&Verdict) -> String,
    ) -> Report {
        let (path, compare) = (input.name(), self.comparing.compare.unwrap_or_default());
        let judge = || {
            check(files::open_for_report(input)?, files::open_for_report(output)?, options, compare)
        };
        let verdict = match judge().map_err(Error::into_usage) {
            Ok(verdict) => verdict,
            Err(error) => {
                let why = wording::json(&error);
                let line = json!({ "path": path, "accepted": false, "error": why });
                return Report::failed(&error, self.json.then(|| line.to_string()));
            }
        };
        let line = if self.json {
            let message = verdict.finding().map(|finding| finding.fault.to_string());
            let line = json!({
                "path": path, "output": output.name(), "verdict": verdict.name(),
                "accepted": verdict.is_accepted(), "message": message, "field": verdict.field(),
                "row": verdict.row(), "column": verdict.column(), "line": verdict.line(),
            });
            line.to_string()
        } else {
            describe(&verdict)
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
