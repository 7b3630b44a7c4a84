//! `fieldsweep judge`

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::cli::args::DatasetArgs;
use crate::cli::console::{BAD, Console, GOOD, Status, wrap};
use crate::cli::meter::Unit;
use crate::cli::reports::class::{self, Graded};
use crate::cli::reports::{audit::unused_note, mebibytes};
use crate::cli::run_args::{self, RunArgs, Usual};
use crate::dataset::designs::Design;
use crate::dataset::opened::OpenDataset;
use crate::dataset::test_set::Test;
use crate::error::Error;
use crate::io::output::{Endpoint, Output};
use crate::io::pipeline::{for_each_in_order, thread_count};
use crate::programs::grade::{Grade, Grader, TestResult};
use crate::programs::judge::{Attempt, Outcome};
use crate::programs::program::{Kind, Program};
use crate::programs::stress::Stress;
use crate::progress::{Observer, Progress};
use crate::text::{count, escape_path};

/// A class is held to this much CPU time where nothing states a limit, so that loops end soon.
const CLASS_TIME_LIMIT: Duration = Duration::from_secs(2);
/// For a feedback page, a test of up to this many cells is shrunk, in up to this many runs.
const CELLS_SHRUNK: u64 = 1 << 20;
const SHRINK_RUNS: usize = 200;

/// Run programs, or a whole class's folder of them, on every test of a dataset
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep judge tests sol.cpp
  fieldsweep judge p2670.zip class/ --csv grades.csv --feedback pages
  fieldsweep judge tests --compare trailing --timeout 1 -- python3 sol.py

This is no sandbox: a program can do whatever you can.")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,
    /// A source file, an executable, a command line in one argument, or a folder of source files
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
            || self.programs.iter().any(|path| Path::new(path).is_dir());
        let meter = console.meter(Unit::Steps(if is_class { "programs" } else { "tests" }), false);
        let observer = console.observer(&meter);
        let dataset = OpenDataset::open(
            &self.dataset.path,
            &self.dataset.overrides(self.run.comparing.compare)?,
            &observer,
        )?;
        let programs = run_args::programs(&self.programs, &self.command, &observer)?;
        let time_limit = dataset
            .time_limit
            .or((is_class && self.run.timeout.is_none()).then_some(CLASS_TIME_LIMIT));
        let usual = Usual {
            compare: dataset.compare,
            time_limit,
            memory: dataset.memory.or(run_args::usual_memory(&self.command)),
        };
        let judge = self.run.judge(dataset.shape.format, usual, 1)?;
        let sheet = self.open_sheet(&programs, console)?;
        let grader = Grader {
            judge: &judge,
            dataset: &dataset,
            fail_fast: self.fail_fast,
            skip_loops: !self.programs.is_empty(),
            repeat: self.repeat,
            width: 1,
        };
        let unused = [&dataset.set.answers_without_input[..], &dataset.set.unused_files].concat();
        unused_note(&unused)
            .filter(|_| !self.json)
            .map(|note| console.say(wrap(&note, 0)))
            .transpose()?;

        let all = match &programs[..] {
            [only] if !is_class => vec![self.judge_one(only, grader, console, &observer)?],
            _ => self.judge_class(&programs, grader, console, &observer)?,
        };
        drop(meter);
        if self.json {
            console.say_json(&class::json(&all, &dataset))?;
        } else if is_class {
            console.say(class::table(&all, &dataset))?;
        } else {
            all.iter().try_for_each(|graded| console.say(summary(&graded.grade, &dataset)))?;
        }
        if let Some(mut sheet) = sheet {
            std::io::Write::write_all(&mut sheet, &class::csv(&all, &dataset)?)
                .map_err(Error::write)?;
            sheet.finish()?;
        }
        self.feedback.iter().try_for_each(|folder| write_pages(folder, &all, &dataset))?;
        let status = |Graded { grade, .. }: &Graded| {
            let is_malformed =
                grade.results.iter().any(|result| matches!(result, TestResult::Malformed(_)));
            if is_malformed || matches!(grade.obstacle, Some(Err(_))) {
                Status::Failure
            } else {
                Status::of_data(grade.verdict() == "accepted")
            }
        };
        Ok(all.iter().map(status).max().unwrap_or(Status::Success))
    }

    /// The outputs are opened first, so that a wrong path does not waste the runs.
    fn open_sheet(&self, programs: &[Program], console: &Console) -> Result<Option<Output>, Error> {
        if let Some(folder) = &self.feedback {
            std::fs::create_dir_all(folder)
                .map_err(|cause| Error::io("create", cause).in_file(&*escape_path(folder)))?;
        }
        let Some(target) = self.csv.as_deref().map(|path| crate::cli::files::target(Some(path)))
        else {
            return Ok(None);
        };
        let sources = programs.iter().filter_map(|program| {
            if let Kind::Source(path, _) = &program.kind { Some(path) } else { None }
        });
        sources.chain([&self.dataset.path]).try_for_each(|path| {
            crate::cli::files::refuse_overwriting(Endpoint::Path(path), target)
        })?;
        Output::create(target, console.effort()).map(Some)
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
        let at_once = if matches!(program.kind, Kind::Source(..)) {
            thread_count(console.threads)
        } else {
            1
        };
        self.grade(program, Grader { width: at_once, ..grader }, |test, result| {
            match result {
                TestResult::Malformed(error) => drop(console.report(error)),
                TestResult::Ran(Attempt { outcome, wall_time, cpu_time, memory, .. }) if !self.json => {
                    let (style, verdict) = (if outcome.is_accepted() { GOOD } else { BAD }, outcome.name());
                    let (wall, cpu, memory) = (wall_time.as_secs_f64(), cpu_time.as_secs_f64(), mebibytes(*memory));
                    console.say(format_args!("{:width$}  {style}{verdict:21}{style:#} {wall:6.3} s {cpu:7.3} s CPU {memory:>7} MiB", test.name))?;
                }
                _ => {}
            }
            done += 1;
            observer.advance(Progress { done, total: Some(tests.len() as u64) })
        })
    }

    /// One program's failure never stops the others.
    fn judge_class(
        &self,
        programs: &[Program],
        grader: Grader,
        console: &Console,
        observer: &Observer,
    ) -> Result<Vec<Graded>, Error> {
        let (mut all, current_folder, mut malformed) = (Vec::new(), Mutex::new(()), HashSet::new());
        observer.advance(Progress { done: 0, total: Some(programs.len() as u64) })?;
        let grade = |program: &Program| {
            // Commands run in the current folder, where they could disturb each other.
            let _turn = matches!(program.kind, Kind::Command(_))
                .then(|| current_folder.lock().unwrap_or_else(PoisonError::into_inner));
            self.grade(program, grader, |_, _| Ok(()))
        };
        for_each_in_order(programs, console.threads, grade, |program, graded| {
            let graded = graded.unwrap_or_else(|error| {
                console.report(&error);
                Graded {
                    name: program.name.clone(),
                    grade: Grade::without_runs(Err(error), grader.dataset),
                    shrunk: None,
                }
            });
            for (index, result) in graded.grade.results.iter().enumerate() {
                if let TestResult::Malformed(error) = result
                    && malformed.insert(index)
                {
                    console.report(error);
                }
            }
            all.push(graded);
            observer
                .advance(Progress { done: all.len() as u64, total: Some(programs.len() as u64) })
        })?;
        Ok(all)
    }

    fn grade(
        &self,
        program: &Program,
        grader: Grader,
        each: impl FnMut(&Test, &TestResult) -> Result<(), Error> + Send,
    ) -> Result<Graded, Error> {
        let (name, dataset) = (program.name.clone(), grader.dataset);
        let built = match self.run.compiler(grader.judge).build(program)? {
            Ok(built) => built,
            Err(report) => {
                return Ok(Graded {
                    name,
                    grade: Grade::without_runs(Ok(Attempt::compile_error(report)), dataset),
                    shrunk: None,
                });
            }
        };
        let grade = grader.grade(&built, each)?;
        // Shrinking a run that passes a limit would cost that limit again and again.
        let is_quick = |attempt: &Attempt| {
            self.feedback.is_some()
                && matches!(attempt.outcome, Outcome::Checked(_) | Outcome::Crashed(_))
        };
        let test = grade
            .first_failure()
            .filter(|(_, attempt)| is_quick(attempt))
            .and_then(|(test, _)| dataset.set.tests.get(test?));
        let from = test.and_then(|test| {
            Some(Design {
                name: test.name.clone(),
                purpose: String::new(),
                fields: grader.fields(test, CELLS_SHRUNK)?,
            })
        });
        let stress = from.map(|from| Stress {
            from: Some(from),
            most_shrink_runs: SHRINK_RUNS,
            ..Stress::new(dataset.shape)
        });
        let shrunk = stress.map(|stress| stress.run(grader.judge, &built)).transpose()?.flatten();
        Ok(Graded { name, grade, shrunk })
    }
}

fn summary(grade: &Grade, dataset: &OpenDataset) -> String {
    let failure = class::first_failure(grade, dataset);
    if grade.results.is_empty() {
        return failure.unwrap_or_default();
    }
    let mut others = BTreeMap::<&str, usize>::new();
    grade
        .results
        .iter()
        .filter(|result| !result.is_accepted())
        .for_each(|result| *others.entry(result.name()).or_default() += 1);
    let others: String =
        others.iter().map(|(verdict, times)| format!(", {times} {verdict}")).collect();
    let mut lines = class::subtask_lines(grade, dataset);
    lines.extend((!lines.is_empty()).then(|| format!("Score: {} of 100", grade.score.score)));
    let (passed, tests, slowest) =
        (grade.passed(), count(grade.results.len(), "test"), grade.wall_time().as_secs_f64());
    lines.push(format!("{passed} of {tests} accepted{others}; the slowest took {slowest:.3} s"));
    format!("{}\n{}", failure.map_or(String::new(), |text| format!("\n{text}\n")), lines.join("\n"))
}

fn write_pages(folder: &Path, all: &[Graded], dataset: &OpenDataset) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for graded in all {
        let safe = |letter: char| {
            if letter.is_alphanumeric() || ".-+".contains(letter) { letter } else { '_' }
        };
        let stem: String =
            graded.name.trim_start_matches(['.', '/']).chars().map(safe).take(60).collect();
        let names = (1..).map(|number| {
            if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") }
        });
        let name =
            names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        Output::save(
            Endpoint::Path(&folder.join(name)),
            class::feedback(graded, dataset).as_bytes(),
        )?;
    }
    Ok(())
}
