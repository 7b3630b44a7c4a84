//! `fieldsweep judge`: its flags, and the steps from a dataset and programs to their grades.

mod grading;
mod outputs;
mod progress;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use self::grading::Grading;
use self::outputs::GradeFiles;
use self::progress::GradingProgress;
use crate::cli::args::{self, DatasetArgs};
use crate::cli::console::{Console, wrap};
use crate::cli::meter::Unit;
use crate::cli::program_args::{FolderMeaning, ProgramList, list_programs};
use crate::cli::reports::class::json::ClassJson;
use crate::cli::reports::class::summary;
use crate::cli::run_args::{RunArgs, RunDefaults};
use crate::cli::status::Status;
use crate::corpus::{Contradiction, Purpose, ScoredSet, TestText, left_out_note};
use crate::model::error::Error;
use crate::model::progress::Observer;
use crate::model::text::escape;
use crate::output::Overwrite;
use crate::programs::build::builder::Confinement;
use crate::programs::build::program::holds_sources;
use crate::programs::build::project::matches_entry;
use crate::programs::class::{Class, ClassReader, Reading};
use crate::programs::grade::Grader;
use crate::programs::grade::choice::IoRule;
use crate::programs::grade::record::{Grade, Graded};
use crate::programs::grade::skipping::Skipping;
use crate::programs::judge::Judge;
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::io::Io;
use crate::programs::run::pipes;
use crate::programs::run::protocol::Streams;

/// A class is held to this much CPU time where nothing states a limit, so that loops end soon.
const DEFAULT_CLASS_TIME_LIMIT: Duration = Duration::from_secs(2);

/// Run programs, or a whole class's folder of them, on every test of a dataset
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep judge tests sol.cpp
  fieldsweep judge p2670.zip class/ --csv grades.csv --feedback pages
  fieldsweep judge corpus.toml sol.cpp --pipe --part 3/8
  fieldsweep judge tests --compare trailing --timeout 1 -- python3 sol.py

On Linux a class runs in a sandbox, and so do two or more sources.
Other programs do only with --sandbox.")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    /// A source file, an executable, a command line in one argument, or a class's folder or zip
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    programs: Vec<OsString>,
    /// How a class's names say who handed in what [default: as the names show]
    #[arg(long, value_name = "KIND", value_parser = args::one_of::<Reading>())]
    class: Option<Reading>,
    /// Write a grade sheet to FILE
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print JSON in place of the report
    #[arg(long)]
    json: bool,
    /// Write a page for each program into DIR, with its bug shrunk
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Replace pages that were changed, or that fieldsweep did not write
    #[arg(long, requires = "feedback")]
    force: bool,
    /// Stop each program at its first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run each test N times, to catch a program that fails only now and then
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Give programs each input as it is stored, or tidied [default: as stored, but with no score
    /// where that decides it]
    #[arg(long, value_name = "TEXT", value_enum)]
    test_text: Option<TestTextArg>,
    /// Feed each program through a pipe, and check its output as it comes, so that no test needs
    /// disk space
    #[arg(long)]
    pipe: bool,
    /// A program and its arguments, which run without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TestTextArg {
    Stored,
    Tidied,
}

/// What is being judged, which decides the form of the report.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// The report has a line for each test.
    OneProgram,
    /// There are several programs, or a folder or zip of them. The report has a row for each.
    Class,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let scope = self.scope();
        let meter = console.meter(Unit::Steps("tests"));
        let observer = console.observer(&meter);
        let mut dataset = self.open_dataset(threads, console, &observer)?;
        let io_rule = self.io_rule(&dataset, scope);
        self.require_pipe_to_fit(&io_rule)?;
        let untidy_tests = self.survey_inputs(&mut dataset, threads)?;
        let ProgramList { programs, classes } = self.read_programs(&observer)?;
        drop(meter);

        let confinement =
            self.run.confinement(Confinement::for_judging(&programs), &programs, console);
        let judge = self.overall_judge(&dataset, scope)?;

        // The outputs are opened first, so that a wrong path does not waste the runs.
        let overwrite = Overwrite::from_force(self.force);
        let sheet = self.csv.as_deref();
        let files =
            GradeFiles::create(sheet, self.feedback.as_deref(), &programs, overwrite, threads)?;
        self.print_opening(&classes, &dataset, console)?;

        let progress = match scope {
            Scope::OneProgram => GradingProgress::of_tests(&dataset.set.tests, console),
            Scope::Class => GradingProgress::of_programs(programs.len(), console),
        };
        let judge_of_test = |index: usize| Judge {
            observer: progress.observer_of_test(index),
            ..self.judge_of_test(&judge, &dataset, index, scope)
        };
        let initial_io = io_rule.initial();
        let grader = Grader {
            dataset: &dataset,
            overall_judge: &judge,
            judge_of_test: &judge_of_test,
            untidy_tests: &untidy_tests,
            builder: self.run.builder(&judge, confinement, &initial_io),
            io_rule: &io_rule,
            skipping: if self.fail_fast { Skipping::AfterFailure } else { Skipping::Loops },
            runs_per_test: self.repeat,
            tests_at_once: 1,
            shrinks_first_failure: self.feedback.is_some(),
        };
        let grading =
            Grading { grader, threads, console, progress: &progress, prints_rows: !self.json };
        let all = match &programs[..] {
            [only] if scope == Scope::OneProgram => vec![grading.one_program(only)?],
            _ => grading.class(&programs)?,
        };
        drop(progress);

        self.warn_of_unused_patterns(&all, console);
        self.print_ending(&classes, &all, &dataset, console)?;
        files.write(&all, &dataset)?;
        Ok(all.iter().map(|graded| status_of(&graded.grade)).max().unwrap_or(Status::Success))
    }

    fn scope(&self) -> Scope {
        let has_command = !self.command.is_empty();
        let has_several = self.programs.len() > 1 || (has_command && !self.programs.is_empty());
        let has_class = self.programs.iter().any(|argument| holds_sources(argument.as_ref()));
        if has_several || has_class { Scope::Class } else { Scope::OneProgram }
    }

    fn open_dataset(
        &self,
        threads: usize,
        console: &Console,
        observer: &Observer,
    ) -> Result<ScoredSet, Error> {
        let compare = self.run.comparing.compare;
        let dataset = self.dataset.open(Purpose::RunPrograms, compare, console, observer)?;
        dataset.require_configured_tests()?;
        dataset.set.require_answers_to_agree(Contradiction::AnyDifference)?;
        dataset.set.warn_of_changes(threads, observer)?;
        Ok(dataset)
    }

    /// Reads every input, and returns the untidy ones that a program may or may not be held to.
    fn survey_inputs(
        &self,
        dataset: &mut ScoredSet,
        threads: usize,
    ) -> Result<HashSet<usize>, Error> {
        let untidy_tests = dataset.survey_inputs(threads)?;
        let is_settled = self.stated_test_text(dataset).is_some();
        Ok(if is_settled { HashSet::new() } else { untidy_tests })
    }

    /// By default, one program is held to the standard streams, as on a judge.
    fn io_rule(&self, dataset: &ScoredSet, scope: Scope) -> IoRule {
        let default = match scope {
            Scope::OneProgram => IoRule::Fixed(Io::default()),
            Scope::Class => IoRule::Detected,
        };
        self.run.io_rule(dataset.files.clone(), default)
    }

    /// Fails if `--pipe` is given, and no program could be run in that way.
    fn require_pipe_to_fit(&self, io_rule: &IoRule) -> Result<(), Error> {
        if !self.pipe {
            return Ok(());
        }
        if !pipes::ARE_SUPPORTED {
            return Err(Error::usage("--pipe: this needs Linux or another Unix"));
        }
        let io = io_rule.initial();
        if io != Io::default() {
            return Err(Error::usage(format_args!(
                "--pipe: programs must go from stdin to stdout, but here they go from {io}"
            )));
        }
        Ok(())
    }

    /// The text of the inputs, if the user or a package's own judge settles it.
    fn stated_test_text(&self, dataset: &ScoredSet) -> Option<TestText> {
        match self.test_text {
            Some(TestTextArg::Stored) => Some(TestText::Stored),
            Some(TestTextArg::Tidied) => Some(TestText::Tidied),
            None => dataset.test_text,
        }
    }

    fn read_programs(&self, observer: &Observer) -> Result<ProgramList, Error> {
        let outputs = self.outputs();
        let reader = ClassReader { reading: self.class, outputs: &outputs };
        let meaning = FolderMeaning::Class(reader, observer);
        list_programs(&self.programs, &self.command, meaning)
    }

    /// The sheet and the folder of pages, as far as they are asked for.
    fn outputs(&self) -> Vec<&Path> {
        self.csv.iter().chain(&self.feedback).map(PathBuf::as_path).collect()
    }

    /// The judge for the problem as a whole. Its sandbox hides the tests, and other students' work
    /// and feedback.
    fn overall_judge(&self, dataset: &ScoredSet, scope: Scope) -> Result<Judge, Error> {
        // Runs go side by side, so each output is checked on one thread.
        let threads = 1;
        let defaults = RunDefaults {
            test_text: self.stated_test_text(dataset),
            ..RunDefaults::of_test(&dataset.overall, self.default_time_limit(scope))
        };
        let mut judge = self.run.judge(dataset.overall.shape.format, &defaults, threads)?;

        judge.runner.hide(&self.dataset.path);
        for path in self.programs.iter().map(Path::new).chain(self.outputs()) {
            judge.runner.hide(path);
        }
        Ok(judge)
    }

    /// The `overall` judge, with the format, comparison and limits of the test with this `index`.
    fn judge_of_test(
        &self,
        overall: &Judge,
        dataset: &ScoredSet,
        index: usize,
        scope: Scope,
    ) -> Judge {
        let rules = &dataset.rules[index];
        // A recipe's tests may be of any size, so no fixed time would suit them.
        let time_limit =
            if dataset.set.is_recipe() { None } else { self.default_time_limit(scope) };
        let defaults = RunDefaults::of_test(rules, time_limit);

        let mut judge = overall.clone();
        judge.format = rules.shape.format;
        judge.compare = rules.compare;
        judge.runner.limits = self.run.limits(&defaults);
        judge.time_per_megabyte = self.run.time_per_megabyte(&defaults);
        if self.pipe {
            judge.streams = Streams::Pipes;
        }
        judge
    }

    /// The limit on CPU time where the tests state none.
    fn default_time_limit(&self, scope: Scope) -> Option<Duration> {
        let has_class_limit = scope == Scope::Class && self.run.timeout.is_none();
        if has_class_limit { Some(DEFAULT_CLASS_TIME_LIMIT) } else { None }
    }

    /// Says how each class was read, and names any files of the dataset that are in no test.
    fn print_opening(
        &self,
        classes: &[Class],
        dataset: &ScoredSet,
        console: &Console,
    ) -> Result<(), Error> {
        if !self.json {
            for class in classes {
                console.say(summary::of_class(class))?;
            }
        }

        let Some(note) = left_out_note(&dataset.set.left_out()) else { return Ok(()) };
        if self.json {
            console.warn(note);
            return Ok(());
        }
        console.say(wrap(&note, 0))
    }

    fn warn_of_unused_patterns(&self, all: &[Graded], console: &Console) {
        for pattern in &self.run.entry {
            let patterns = slice::from_ref(pattern);
            let has_match = |graded: &Graded| {
                graded.entry_points.iter().any(|entry| matches_entry(patterns, &graded.name, entry))
            };
            if !all.iter().any(has_match) {
                let pattern = escape(pattern.as_bytes());
                console.warn(format_args!("--entry: no entry point matches `{pattern}`"));
            }
        }
    }

    /// Prints the JSON, or else what follows the rows that were printed during the runs.
    fn print_ending(
        &self,
        classes: &[Class],
        all: &[Graded],
        dataset: &ScoredSet,
        console: &Console,
    ) -> Result<(), Error> {
        if self.json {
            console.say_json(&ClassJson::new(classes, all, dataset))?;
        } else if self.scope() == Scope::OneProgram {
            for graded in all {
                console.say(summary::of_one_program(graded, dataset))?;
            }
        } else if let Some(suggestion) = summary::suggested_time_limit(all) {
            console.say(format_args!("\n{suggestion}"))?;
        }
        Ok(())
    }
}

/// A malformed test or a failure of the system is not the program's fault, and so is worse than a
/// failed test.
fn status_of(grade: &Grade) -> Status {
    if grade.count_of(RunVerdict::MalformedInput) > 0 || grade.has_system_failure() {
        Status::Failure
    } else {
        Status::of_data(grade.is_accepted())
    }
}
