//! `fieldsweep check`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::{Comparing, ReadFormat};
use crate::cli::console::{BAD, Console, GOOD, Status};
use crate::cli::file_queue::FileReport;
use crate::cli::files;
use crate::cli::listing::{Archives, Item, ListedFile, Listing, holds_tests};
use crate::cli::wording;
use crate::engine::Engine;
use crate::jobs::check::{Reporting, Verdict, WrongFields, check_with};
use crate::model::error::{Error, Warning};
use crate::model::text::count;
use crate::output::Endpoint;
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
    /// Go on past the first wrong field: count the wrong ones, and list the first twenty
    #[arg(long)]
    all: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let options = console.options(self.format.get(console)?);
        let is_folder = holds_tests(&self.input, Archives::Read);
        let folder = self.output.as_deref().unwrap_or(&self.input);
        if is_folder && holds_tests(folder, Archives::Read) {
            return self.check_folder(
                &Listing::across(&self.input, folder, console)?,
                &options,
                console,
            );
        } else if self.input.is_dir() || folder.is_dir() {
            return Err(Error::usage("INPUT and OUTPUT must both be files, or both be folders"));
        }
        let inputs = Listing::of(std::slice::from_ref(&self.input), Archives::Leave, console)?;
        let output = ListedFile::named(self.output.as_deref());
        if let [Endpoint::Stdin, Endpoint::Stdin] =
            [files::source(Some(&self.input)), output.endpoint()]
        {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        }
        files::LEDGER.read(output.endpoint())?;
        let job = |item: &Item, options| self.check(&item.input, &output, &options, report);
        Ok(inputs.run(console, &options, files::is_terminal(output.endpoint()), job)?.status)
    }

    fn check_folder(
        &self,
        inputs: &Listing,
        options: &ReadOptions,
        console: &Console,
    ) -> Result<Status, Error> {
        let tally = inputs.run(console, options, false, |item, options| {
            let path = item.input.name();
            let Some(output) = &item.answer else { return self.missing_output(&path) };
            if !item.other_answers.is_empty() {
                let choice = format!(
                    "{} is judged, and not {}",
                    output.name(),
                    item.other_answers.join(" or ")
                );
                options.observer.warn(&Warning(Error::usage(choice).in_file(&*path)));
            }
            let first_line = |verdict: &Verdict| {
                let total = verdict
                    .wrong_fields()
                    .filter(|wrong| wrong.count > 0)
                    .map(|wrong| format!(" ({})", total(wrong)));
                format!(
                    "{path}: {}{}",
                    report(verdict).lines().next().unwrap_or_default(),
                    total.unwrap_or_default()
                )
            };
            self.check(&item.input, output, &options, first_line)
        })?;
        tally.summarise(console, ["accepted", "not accepted"]);
        Ok(tally.status)
    }

    fn missing_output(&self, path: &str) -> FileReport {
        let line = if self.json {
            json!({ "path": path, "output": null, "verdict": "missing output", "accepted": false })
                .to_string()
        } else {
            format!("{path}: {BAD}missing output{BAD:#}")
        };
        FileReport::saying(Status::DataFault, line)
    }

    /// Without `--json`, the report is what `describe` says of the verdict.
    fn check(
        &self,
        input: &ListedFile,
        output: &ListedFile,
        options: &ReadOptions,
        describe: impl Fn(&Verdict) -> String,
    ) -> FileReport {
        let (path, compare) = (input.name(), self.comparing.compare.unwrap_or_default());
        let reporting = if self.all { Reporting::EveryField } else { Reporting::FirstFault };
        let judged = input.with_input(|input| {
            output.with_input(|output| {
                check_with(Engine::Packed, input, output, options, compare, reporting)
            })
        });
        let verdict = match judged.map_err(Error::into_usage) {
            Ok(verdict) => verdict,
            Err(error) => {
                let why = wording::json(&error);
                let line = json!({ "path": path, "accepted": false, "error": why });
                return FileReport::failed(&error, self.json.then(|| line.to_string()));
            }
        };
        let line = if self.json {
            let message = verdict.finding().map(|finding| finding.fault.to_string());
            let mut line = json!({
                "path": path, "output": output.name(), "verdict": verdict.name(),
                "accepted": verdict.is_accepted(), "message": message, "field": verdict.field(),
                "row": verdict.row(), "column": verdict.column(), "line": verdict.line(),            });
            if let Some(wrong) = verdict.wrong_fields() {
                let listed = wrong.listed.iter().map(|(at, message)| json!({ "field": at.field, "row": at.row, "column": at.column, "message": message }));
                line["wrong_fields"] = wrong.count.into();
                line["first_wrong_fields"] = listed.collect();
                line["stopped_at_line"] = wrong.stopped_at.into();
            }
            line.to_string()
        } else {
            describe(&verdict)
        };
        FileReport::saying(Status::of_data(verdict.is_accepted()), line)
    }
}

fn total(wrong: &WrongFields) -> String {
    let stop = wrong.stopped_at.map(|line| format!("; stopped at line {line} of the output, where its lines no longer line up with the fields"));
    count(wrong.count, "wrong field") + &stop.unwrap_or_default()
}

fn report(verdict: &Verdict) -> String {
    match (verdict.finding(), verdict.wrong_fields().filter(|wrong| wrong.count > 0)) {
        (Some(finding), Some(wrong)) => {
            let others: String =
                wrong.listed.iter().skip(1).map(|(_, line)| format!("  {line}\n")).collect();
            format!("{BAD}{}:{BAD:#} {finding}\n{others}{}", verdict.name(), total(wrong))
        }
        (None, _) => format!("{GOOD}{verdict}{GOOD:#}"),
        (Some(finding), None) => format!("{BAD}{}:{BAD:#} {finding:#}", verdict.name()),
    }
}
