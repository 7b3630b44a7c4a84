//! `fieldsweep judge`

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::cli::args::DatasetArgs;
use crate::cli::console::{BAD, Console, GOOD, Status, wrap};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::cli::reports::{class, feedback, mebibytes};
use crate::cli::run_args::{self, RunArgs, Usual};
use crate::corpus::{Contradiction, Purpose, TestRules, left_out_note};
use crate::dataset::plan::DEFAULT_MEMORY;
use crate::model::error::Error;
use crate::model::progress::{Observer, Progress};
use crate::output::{Overwrite, Staged};
use crate::pipeline::{for_each_in_order, thread_count};
use crate::programs::build::program::{Program, ProgramKind, holds_sources};
use crate::programs::grade::skipping::Skipping;
use crate::programs::grade::{Graded, Grader, Obstacle};
use crate::programs::judge::Judge;
use crate::programs::judge::attempt::{Attempt, TestResult};

/// A class is held to this much CPU time where nothing states a limit, so that loops end soon.
const CLASS_TIME_LIMIT: Duration = Duration::from_secs(2);

/// Run programs, or a whole class's folder of them, on every test of a dataset
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep judge tests sol.cpp
  fieldsweep judge p2670.zip class/ --csv grades.csv --feedback pages
  fieldsweep judge tests --compare trailing --timeout 1 -- python3 sol.py

On Linux a class runs in a sandbox. Other programs do only with --sandbox.")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    /// A source file, an executable, a command line in one argument, or a class's folder or zip
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    programs: Vec<OsString>,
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
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// A program and its arguments, which run without a shell
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let is_class = self.programs.len() + usize::from(!self.command.is_empty()) > 1
            || self.programs.iter().any(|path| holds_sources(path.as_ref()));
        let meter = console.meter(Unit::Steps(if is_class { "programs" } else { "tests" }), false);
        let observer = console.observer(&meter);
        let compare = self.run.comparing.compare;
        let dataset = self.dataset.open(Purpose::UseTests, compare, console, &observer)?;
        dataset.require_configured_tests()?;
        dataset.set.require_answers_to_agree(Contradiction::AnyDifference)?;
        dataset.set.warn_of_changes(console.threads, &observer)?;
        let programs = run_args::programs(&self.programs, &self.command, Some(&observer))?;
        if let Some(why) = self
            .run
            .why_unconfined()
            .filter(|_| programs.iter().any(|program| program.student.is_some()))
        {
            console.warn(format_args!(
                "there is no sandbox, since {why}; each program can do whatever you can"
            ));
        }
        let usual_time_limit = (is_class && self.run.timeout.is_none()).then_some(CLASS_TIME_LIMIT);
        let usual = |rules: &TestRules| Usual {
            compare: rules.compare,
            time_limit: rules.time_limit.or(usual_time_limit),
            memory: rules.memory.or(Some(DEFAULT_MEMORY)),
        };
        let mut judge = self.run.judge(dataset.overall.shape.format, usual(&dataset.overall), 1)?;
        let classes = self.programs.iter().map(PathBuf::from).filter(|path| holds_sources(path));
        for path in classes.chain([self.dataset.path.clone()]).chain(self.feedback.clone()) {
            judge.runner.hide(path);
        }
        // The outputs are opened first, so that a wrong path does not waste the runs.
        let overwrite = Overwrite::from_force(self.force);
        let pages = self
            .feedback
            .as_deref()
            .map(|folder| feedback::page_paths(folder, &programs, overwrite))
            .transpose()?;
        let sheet = self
            .csv
            .as_deref()
            .map(|path| files::create(files::target(Some(path)), console.effort()))
            .transpose()?;
        let judge_of_test = |index: usize| {
            let rules = &dataset.rules[index];
            let mut own =
                Judge { format: rules.shape.format, compare: rules.compare, ..judge.clone() };
            own.runner.limits = self.run.limits(&usual(rules));
            own
        };
        let grader = Grader {
            judge_of_test: &judge_of_test,
            dataset: &dataset,
            skipping: if self.fail_fast { Skipping::AfterFailure } else { Skipping::Loops },
            repeat: self.repeat,
            width: 1,
            compiler: self.run.compiler(&judge),
            shrinks: self.feedback.is_some(),
        };
        match left_out_note(&dataset.set.left_out()) {
            Some(note) if self.json => console.warn(note),
            Some(note) => console.say(wrap(&note, 0))?,
            None => {}
        }

        let all = match &programs[..] {
            [only] if !is_class => vec![self.judge_one(only, grader, console, &observer)?],
            _ => judge_class(
                &programs,
                grader,
                (!self.json).then(|| class::Table::new(&programs, &dataset)),
                console,
                &observer,
            )?,
        };
        drop(meter);
        if self.json {
            console.say_json(&class::json(&all, &dataset))?;
        } else if is_class {
            class::suggested_time_limit(&all)
                .iter()
                .try_for_each(|line| console.say(format_args!("\n{line}")))?;
        } else {
            all.iter().try_for_each(|graded| console.say(class::summary(graded, &dataset)))?;
        }
        let mut staged = Vec::new();
        if let Some(sheet) = sheet {
            staged.extend(sheet.with_bytes(&class::csv(&all, &dataset)?)?.complete()?);
        }
        for (path, graded) in pages.iter().flatten().zip(&all) {
            staged.extend(feedback::stage_page(path, graded, &dataset, overwrite)?);
        }
        Staged::commit(&staged)?;
        let status = |Graded { grade, .. }: &Graded| {
            let is_malformed =
                grade.results.iter().any(|result| matches!(result, TestResult::Malformed(_)));
            if is_malformed || matches!(grade.obstacle, Some(Obstacle::Failure(_))) {
                Status::Failure
            } else {
                Status::of_data(grade.is_accepted())
            }
        };
        Ok(all.iter().map(status).max().unwrap_or(Status::Success))
    }

    /// Prints a line for each test as it ends.
    fn judge_one(
        &self,
        program: &Program,
        grader: Grader,
        console: &Console,
        observer: &Observer,
    ) -> Result<Graded, Error> {
        let tests = &grader.dataset.set.tests;
        let (width, mut done) =
            (tests.iter().map(|test| test.name.chars().count()).max().unwrap_or(0), 0);
        observer.advance(Progress { done, total: Some(tests.len() as u64) })?;
        let at_once =
            if matches!(program.kind, ProgramKind::Source(..)) { runs_at_once(console) } else { 1 };
        Grader { width: at_once, ..grader }.grade(program, |test, result| {
            match result {
                TestResult::Malformed(error) => drop(console.report(error)),
                TestResult::Ran(Attempt { outcome, wall_time, cpu_time, memory, .. })
                    if !self.json =>
                {
                    let (style, verdict) =
                        (if outcome.is_accepted() { GOOD } else { BAD }, outcome.name());
                    let (wall, cpu, memory) =
                        (wall_time.as_secs_f64(), cpu_time.as_secs_f64(), mebibytes(*memory));
                    let costs = format!("{wall:6.3} s {cpu:7.3} s CPU {memory:>7} MiB");
                    console.say(format_args!(
                        "{:width$}  {style}{verdict:21}{style:#} {costs}",
                        test.name
                    ))?;
                }
                _ => {}
            }
            done += 1;
            observer.advance(Progress { done, total: Some(tests.len() as u64) })
        })
    }
}

/// More runs than cores would slow each other past the limit on wall time, and so change scores.
fn runs_at_once(console: &Console) -> usize {
    thread_count(console.threads).min(thread_count(0))
}

/// One program's failure never stops the others. Each row of any `table` is printed as soon as it is known.
fn judge_class(
    programs: &[Program],
    grader: Grader,
    table: Option<class::Table>,
    console: &Console,
    observer: &Observer,
) -> Result<Vec<Graded>, Error> {
    let (mut all, current_folder, mut malformed, mut said) =
        (Vec::new(), Mutex::new(()), HashSet::new(), HashSet::new());
    table.iter().try_for_each(|table| console.say(table.heading()))?;
    observer.advance(Progress { done: 0, total: Some(programs.len() as u64) })?;
    let grade = |program: &Program| {
        // Commands run in the current folder, where they could disturb each other.
        let _turn = matches!(program.kind, ProgramKind::Command(_))
            .then(|| current_folder.lock().unwrap_or_else(PoisonError::into_inner));
        grader.grade(program, |_, _| Ok(()))
    };
    let work = |program| (program, grade(program));
    for_each_in_order(programs, runs_at_once(console), work, |(program, graded)| {
        let graded = graded.unwrap_or_else(|error| {
            // A missing compiler is said once.
            said.insert(error.to_string()).then(|| console.report(&error));
            grader.without_runs(program, Obstacle::Failure(error))
        });
        for (index, result) in graded.grade.results.iter().enumerate() {
            if let TestResult::Malformed(error) = result
                && malformed.insert(index)
            {
                console.report(error);
            }
        }
        table.iter().try_for_each(|table| console.say(table.row(&graded)))?;
        all.push(graded);
        observer.advance(Progress { done: all.len() as u64, total: Some(programs.len() as u64) })
    })?;
    Ok(all)
}
