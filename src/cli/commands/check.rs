//! `fieldsweep check`

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::args::{Comparing, ReadFormat};
use crate::cli::console::{BAD, Console, GOOD, Status};
use crate::cli::file_queue::{FileQueue, FileReport, Item, JobContext};
use crate::cli::files;
use crate::cli::wording;
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, TestSet, comparisons, holds_tests,
};
use crate::jobs::check::{Compare, Verdict, WrongFields};
use crate::jobs::solve::Solver;
use crate::model::error::{Advice, Error, Warning};
use crate::model::progress::Observer;
use crate::model::text::count;
use crate::output::Endpoint;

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
        let overrides =
            Overrides { compare: self.comparing.compare, ..self.format.overrides(console)? };
        let outputs = self.output.as_deref();
        if holds_tests(&self.input) && outputs.is_none_or(holds_tests) {
            self.check_folder(overrides, console)
        } else if holds_tests(&self.input) || outputs.is_some_and(Path::is_dir) {
            Err(Error::usage("INPUT and OUTPUT must both be files, or both be folders"))
        } else {
            self.check_file(overrides, console)
        }
    }

    fn check_file(&self, overrides: Overrides, console: &Console) -> Result<Status, Error> {
        let source = files::source(self.output.as_deref());
        if let [Endpoint::Stdin, Endpoint::Stdin] = [files::source(Some(&self.input)), source] {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        }
        let sets = [files::open_one_input(Some(&self.input), overrides, console)?];
        let compare = comparisons(&sets[0])?;
        files::LEDGER.read(source)?;
        let output = Entry::named_by_user(self.output.as_deref().unwrap_or(Path::new("-")));
        let job = |item: &Item, context: &JobContext| {
            self.check(&item.test.input, &output, compare[item.index_in_set], context, report)
        };
        let queue = FileQueue::new(&sets, console);
        Ok(queue.run(console, files::is_terminal(source), job)?.status)
    }

    fn check_folder(&self, overrides: Overrides, console: &Console) -> Result<Status, Error> {
        let is_own_folder =
            |outputs: &&Path| same_file::is_same_file(outputs, &self.input).unwrap_or(false);
        let outputs = self.output.as_deref().filter(|outputs| !is_own_folder(outputs));
        let observer = console.warnings();
        let mut opener =
            Opener::new(overrides.clone(), Purpose::UseTests, &files::LEDGER, &observer)?;
        let set = opener.open(&self.input, outputs)?;
        if outputs.is_some() {
            require_own_answers_to_agree(&self.input, overrides)?;
        }
        let status = self.check_tests(&set, console)?;
        if status == Status::DataFault
            && outputs.is_none()
            && let Err(doubt) = set.require_answers_to_agree(Contradiction::AnyDifference)
        {
            console.warn(wording::warning(&Warning(doubt)));
        }
        Ok(status)
    }

    fn check_tests(&self, set: &TestSet, console: &Console) -> Result<Status, Error> {
        let compare = comparisons(set)?;
        let queue = FileQueue::new(std::slice::from_ref(set), console);
        let tally = queue.run(console, false, |item, context| {
            let test = item.test;
            let path = test.input.full_name();
            let Some((output, others)) = test.answers.split_first() else {
                return self.missing_output(&path);
            };
            let mut passed_over = test.passed_over.clone();
            passed_over.extend(others.iter().map(Entry::name));
            if !passed_over.is_empty() {
                let choice = format!(
                    "{} is judged, and not {}",
                    output.full_name(),
                    passed_over.join(" or ")
                );
                context.observer.warn(&Warning(Error::usage(choice).in_file(&*path)));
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
            self.check(&test.input, output, compare[item.index_in_set], context, first_line)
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
        input: &Entry,
        output: &Entry,
        compare: Compare,
        context: &JobContext,
        describe: impl Fn(&Verdict) -> String,
    ) -> FileReport {
        let path = input.full_name();
        let solver = context.attach(&Solver::new());
        let judged = input.with_input_by_full_name(|input| {
            output.with_input_by_full_name(|output| {
                if self.all {
                    solver.check_every_field(input, output, compare)
                } else {
                    solver.check(input, output, compare)
                }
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
                "path": path, "output": output.full_name(), "verdict": verdict.name(),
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

/// Outputs are not judged by a rule that the answers beside the inputs contradict.
fn require_own_answers_to_agree(inputs: &Path, overrides: Overrides) -> Result<(), Error> {
    let silent = Observer::default();
    match Opener::new(overrides, Purpose::UseTests, &files::LEDGER, &silent)?.open(inputs, None) {
        Ok(set) => set.require_answers_to_agree(Contradiction::OtherHints),
        // Inputs with unusual names make tests only together with the outputs.
        Err(error) if error.advice().contains(&Advice::NamePatterns) => Ok(()),
        Err(error) => Err(error),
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
