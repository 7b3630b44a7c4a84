//! `fieldsweep check`, which judges one output, or a folder of them, against the right answers.

mod outputs;
mod report;

use std::path::{Path, PathBuf};

use self::outputs::WrongFieldFiles;
use self::report::VerdictStyle;
use crate::cli::args::{CompareArgs, FirstField, ReadFormat};
use crate::cli::console::Console;
use crate::cli::file_queue::{
    FileQueue, FileReport, JobContext, QueueRunner, QueuedTest, SummaryLabels,
};
use crate::cli::files::{self, LEDGER};
use crate::cli::status::Status;
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, Test, TestSet, comparisons, holds_tests,
};
use crate::jobs::check::{Compare, Verdict};
use crate::jobs::solve::Solver;
use crate::model::error::{Advice, Error, Warning};
use crate::model::progress::Observer;
use crate::output::Endpoint;

/// Judge an output against the right answer, and show the first wrong cell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep check 1.in mine.out
  ./my-solution <1.in | fieldsweep check 1.in --compare trailing
  fieldsweep check big.in mine.out --all --save wrong.in --list wrong.tsv
  fieldsweep check tests outputs --json")]
pub(in crate::cli) struct Args {
    /// The problem's input, or a folder of files named X.in
    input: PathBuf,
    /// The output to judge, which may be compressed, or a folder of files named X.ans or X.out
    /// [default: standard input]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    comparing: CompareArgs,
    #[command(flatten)]
    first_field: FirstField,
    /// Continue after the first wrong field: count the wrong ones, and show the first twenty
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    wrong_field_files: WrongFieldFiles,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let mut overrides = self.format.load_overrides(console)?;
        overrides.compare = self.comparing.compare;

        let input_is_set = holds_tests(&self.input);
        let output = self.output.as_deref();
        if input_is_set && output.is_none_or(holds_tests) {
            self.check_folder(overrides, console, threads)
        } else if input_is_set || output.is_some_and(Path::is_dir) {
            Err(Error::usage("INPUT and OUTPUT must both be files, or both be folders"))
        } else {
            self.check_file(overrides, console, threads)
        }
    }

    /// Judges one output, and prints the verdict in full.
    fn check_file(
        &self,
        overrides: Overrides,
        console: &Console,
        threads: usize,
    ) -> Result<Status, Error> {
        let input_source = files::source(Some(&self.input));
        let output_source = files::source(self.output.as_deref());
        if matches!(input_source, Endpoint::Stdin) && matches!(output_source, Endpoint::Stdin) {
            return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
        }

        let set = files::open_one_input(Some(&self.input), overrides, console)?;
        let comparisons = comparisons(&set)?;
        LEDGER.record_read(output_source)?;
        let output = Entry::named_by_user(files::path_or_stdin(self.output.as_deref()));

        self.wrong_field_files.enter_in_ledger()?;

        let checker = self.checker(VerdictStyle::Full);
        let job = |queued: &QueuedTest, context: &JobContext| {
            let compare = comparisons[queued.index_in_set];
            checker.check(&queued.test.input, &output, compare, context)
        };
        let queue = FileQueue::new(std::slice::from_ref(&set));
        let runner = QueueRunner::new(console, threads).job_also_uses(output_source);
        Ok(runner.run(&queue, &job)?.status)
    }

    /// Judges the outputs in a second folder, or else the answers beside the inputs.
    fn check_folder(
        &self,
        overrides: Overrides,
        console: &Console,
        threads: usize,
    ) -> Result<Status, Error> {
        if self.first_field.fields_before() > 0 || !self.wrong_field_files.is_empty() {
            return Err(Error::usage("--first-field, --save and --list need a single input"));
        }

        let output_folder = self.separate_output_folder();
        let observer = console.warning_observer();
        let mut opener = Opener::new(overrides.clone(), Purpose::UseTests, &LEDGER, &observer)?;
        let set = opener.open(&self.input, output_folder)?;
        if output_folder.is_some() {
            require_own_answers_to_agree(&self.input, overrides)?;
        }

        let status = self.check_tests(&set, console, threads)?;

        // If a set's own answers are rejected, the detected format may be the wrong one.
        if status == Status::DataFault
            && output_folder.is_none()
            && let Err(doubt) = set.require_answers_to_agree(Contradiction::AnyDifference)
        {
            observer.warn(&Warning(doubt));
        }
        Ok(status)
    }

    /// The folder or archive of outputs, unless it is missing or is the same as that of the inputs.
    fn separate_output_folder(&self) -> Option<&Path> {
        let output = self.output.as_deref()?;
        let is_input_folder = same_file::is_same_file(output, &self.input).unwrap_or(false);
        if is_input_folder { None } else { Some(output) }
    }

    /// Prints a line for each test of `set`, and a summary.
    fn check_tests(
        &self,
        set: &TestSet,
        console: &Console,
        threads: usize,
    ) -> Result<Status, Error> {
        let comparisons = comparisons(set)?;
        let checker = self.checker(VerdictStyle::OneLine);
        let job = |queued: &QueuedTest, context: &JobContext| {
            checker.check_test(queued.test, comparisons[queued.index_in_set], context)
        };

        let queue = FileQueue::new(std::slice::from_ref(set));
        let counts = QueueRunner::new(console, threads).run(&queue, &job)?;
        counts.print_summary(console, SummaryLabels { passed: "accepted", failed: "not accepted" });
        Ok(counts.status)
    }

    /// `text_style` is how verdicts are printed without `--json`.
    fn checker(&self, text_style: VerdictStyle) -> Checker<'_> {
        Checker {
            fields_before: self.first_field.fields_before(),
            checks_every_field: self.all,
            wrong_field_files: &self.wrong_field_files,
            style: if self.json { VerdictStyle::Json } else { text_style },
        }
    }
}

/// Judges outputs, and words the verdicts.
struct Checker<'a> {
    fields_before: u64,
    /// Whether to continue after the first wrong field.
    checks_every_field: bool,
    wrong_field_files: &'a WrongFieldFiles,
    style: VerdictStyle,
}

impl Checker<'_> {
    /// Judges the first of the files that could be the output for `test`.
    fn check_test(&self, test: &Test, compare: Compare, context: &JobContext) -> FileReport {
        let Some(output) = test.answers.first() else {
            let text = self.style.missing_output(&test.input.full_name());
            return FileReport::new(Status::DataFault).with_stdout(text);
        };
        warn_of_other_outputs(test, output, &context.observer);
        self.check(&test.input, output, compare, context)
    }

    fn check(
        &self,
        input: &Entry,
        output: &Entry,
        compare: Compare,
        context: &JobContext,
    ) -> FileReport {
        let solver = context.configure(Solver::new().fields_before(self.fields_before));
        match self.judge(&solver, input, output, compare) {
            Ok(verdict) => FileReport::new(Status::of_data(verdict.is_accepted()))
                .with_stdout(self.style.verdict(input, output, &verdict)),
            Err(error) => {
                // A malformed input must not exit with the same code as a wrong answer.
                let error = error.into_usage();
                let report = FileReport::failed(&error);
                match self.style.error(&input.full_name(), &error) {
                    Some(line) => report.with_stdout(line),
                    None => report,
                }
            }
        }
    }

    fn judge(
        &self,
        solver: &Solver,
        input: &Entry,
        output: &Entry,
        compare: Compare,
    ) -> Result<Verdict, Error> {
        input.with_input_by_full_name(|input| {
            output.with_input_by_full_name(|output| {
                if self.checks_every_field {
                    self.wrong_field_files.write(solver.options.threads, |outputs| {
                        solver.check_every_field(input, output, compare, outputs)
                    })
                } else {
                    solver.check(input, output, compare)
                }
            })
        })
    }
}

/// Warns if other files could have been taken for the output of `test`, in place of `judged`, which
/// is its first answer.
fn warn_of_other_outputs(test: &Test, judged: &Entry, observer: &Observer) {
    let mut others = test.passed_over.clone();
    others.extend(test.answers.iter().skip(1).map(Entry::name));
    if others.is_empty() {
        return;
    }
    let message = format!("{} is judged, and not {}", judged.full_name(), others.join(" or "));
    observer.warn(&Warning(Error::usage(message).in_file(&*test.input.full_name())));
}

/// Fails if the answers beside the inputs contradict the format, since outputs from elsewhere would
/// then be judged as answers to the wrong problem.
fn require_own_answers_to_agree(inputs: &Path, overrides: Overrides) -> Result<(), Error> {
    // The caller has already opened these inputs once, and printed any warnings.
    let silent = Observer::default();
    let mut opener = Opener::new(overrides, Purpose::UseTests, &LEDGER, &silent)?;
    match opener.open(inputs, None) {
        Ok(set) => set.require_answers_to_agree(Contradiction::OtherProblem),
        // Inputs with unusual names are recognised as tests only together with the outputs.
        Err(error) if error.advice().contains(&Advice::NamePatterns) => Ok(()),
        Err(error) => Err(error),
    }
}
