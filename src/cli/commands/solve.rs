//! `fieldsweep solve`, which answers one input, or many with a file for each answer.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::ArgGroup;

use crate::cli::answer_files::{AnswerFiles, AnswerPlan};
use crate::cli::args::{FieldRange, FirstField, Level, ReadFormat, Strict, one_of};
use crate::cli::console::Console;
use crate::cli::file_queue::{
    FileQueue, FileReport, JobContext, QueueRunner, QueuedTest, SummaryLabels,
};
use crate::cli::files::{self, LEDGER};
use crate::cli::status::Status;
use crate::compress::Effort;
use crate::corpus::{Contradiction, Entry, TestSet};
use crate::engine::Engine;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::output::{ChosenFile, Endpoint, Output, Overwrite};
use crate::pipeline::stream_thread_count;
use crate::simd::SimdLevel;

const DEFAULT_ANSWER_EXTENSION: &str = "ans";

/// Answer every field of an input
#[derive(clap::Args)]
#[command(group(ArgGroup::new("many").multiple(true)), after_help = "\
Examples:
  fieldsweep solve input.txt
  fieldsweep solve big.in.zst -o big.ans --stats
  fieldsweep solve tests --out-dir answers --skip-existing
  fieldsweep solve big.in --fields 7..20

FIELDSWEEP_SIMD caps the vector instructions: sse2, sse4.2, avx2 or avx512.")]
pub(in crate::cli) struct Args {
    /// Inputs, which may be gzip, zstd or UTF-16, or folders of files named X.in
    /// [default: standard input]
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Write to FILE, compressed if it ends in .gz or .zst
    #[arg(long, short, value_name = "FILE", conflicts_with = "many")]
    output: Option<PathBuf>,
    /// Write the answer to each x.in or x.in.gz beside it, as x.EXT
    #[arg(long, value_name = "EXT", group = "many")]
    out_ext: Option<String>,
    /// Write the answers into DIR, in the same subfolders as their inputs. They are named x.ans,
    /// unless --out-ext is given
    #[arg(long, value_name = "DIR", group = "many")]
    out_dir: Option<PathBuf>,
    /// Replace existing answer files whose contents differ
    #[arg(long, requires = "many")]
    force: bool,
    /// Skip inputs whose answers exist and are up to date, to resume a run that was stopped
    #[arg(long, requires = "many")]
    skip_existing: bool,
    #[command(flatten)]
    level: Level,
    #[command(flatten)]
    range: FieldRange,
    #[command(flatten)]
    first_field: FirstField,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    strict: Strict,
    /// How to count neighbours
    #[arg(long, default_value = "packed", value_parser = one_of::<Engine>())]
    engine: Engine,
    /// Print counts, time and rate on standard error
    #[arg(long)]
    stats: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        let overrides = self.format.load_overrides(console)?;
        let sets = files::open_inputs(&self.files, overrides, console)?;
        let is_one_input = matches!(&sets[..], [set] if set.is_single_file());
        if !is_one_input {
            self.require_flags_for_many_inputs()?;
        }

        if self.writes_answer_files() {
            self.solve_to_answer_files(&sets, console, threads)
        } else {
            self.solve_to_one_output(&sets, console, threads)
        }
    }

    /// Whether each answer goes to a file that is named after its input.
    fn writes_answer_files(&self) -> bool {
        self.out_dir.is_some() || self.out_ext.is_some()
    }

    fn require_flags_for_many_inputs(&self) -> Result<(), Error> {
        if !self.writes_answer_files() {
            return Err(Error::usage(
                "several files, a folder or an archive need --out-ext or --out-dir",
            ));
        }
        if self.range.fields.is_some() || self.first_field.fields_before() > 0 {
            return Err(Error::usage("--fields and --first-field need a single file"));
        }
        Ok(())
    }

    /// Writes the answer of the only input in `sets` to `--output` or to standard output.
    fn solve_to_one_output(
        &self,
        sets: &[TestSet],
        console: &Console,
        threads: usize,
    ) -> Result<Status, Error> {
        let target = files::target(self.output.as_deref());
        LEDGER.record_write(target)?;
        self.level.warn_if_unused(&[target], console)?;

        let solver = self.file_solver(threads);
        let job = |queued: &QueuedTest, context: &JobContext| {
            solver.solve(&queued.test.input, AnswerTarget::Named(target), context)
        };
        let runner = QueueRunner::new(console, threads).job_also_uses(target);
        Ok(runner.run(&FileQueue::new(sets), &job)?.status)
    }

    fn solve_to_answer_files(
        &self,
        sets: &[TestSet],
        console: &Console,
        threads: usize,
    ) -> Result<Status, Error> {
        let answer_files = self.answer_files()?;
        let example_name = format!("x.{}", answer_files.extension);
        self.level.warn_if_unused(&[Endpoint::Path(Path::new(&example_name))], console)?;

        // A set's own answers may show that the detected format is wrong. Answers that this run
        // writes anew are not taken as evidence.
        for set in sets {
            if !answer_files.overlap_answers_of(set) {
                set.require_answers_to_agree(Contradiction::OtherProblem)?;
            }
        }

        let queue = FileQueue::new(sets);
        let plans = answer_files.prepare(&queue);
        let solver = self.file_solver(threads);
        let job = |queued: &QueuedTest, context: &JobContext| match &plans[queued.index_in_queue] {
            Ok(AnswerPlan::Write(file)) => {
                solver.solve(&queued.test.input, AnswerTarget::Chosen(file), context)
            }
            Ok(AnswerPlan::Skip) => FileReport::skipped(),
            Err(error) => FileReport::failed(error),
        };
        let counts = QueueRunner::new(console, threads).run(&queue, &job)?;

        if queue.has_folder || self.out_dir.is_some() {
            counts.print_summary(console, SummaryLabels { passed: "solved", failed: "failed" });
        }
        Ok(counts.status)
    }

    fn answer_files(&self) -> Result<AnswerFiles<'_>, Error> {
        let extension = self.out_ext.as_deref().unwrap_or(DEFAULT_ANSWER_EXTENSION);
        let extension = extension.strip_prefix('.').unwrap_or(extension);
        if extension.is_empty() || extension.contains(std::path::is_separator) {
            return Err(Error::usage("--out-ext: expected an extension, such as `ans`"));
        }
        Ok(AnswerFiles {
            out_dir: self.out_dir.as_deref(),
            extension,
            overwrite: Overwrite::from_force(self.force),
            skip_existing: self.skip_existing,
        })
    }

    fn file_solver(&self, threads: usize) -> FileSolver {
        let solver = Solver::new()
            .engine(self.engine)
            .strict(self.strict.is_on)
            .only_fields(self.range.fields.clone())
            .fields_before(self.first_field.fields_before());
        FileSolver {
            solver,
            engine: self.engine,
            effort: self.level.effort(threads),
            threads,
            prints_stats: self.stats,
        }
    }
}

/// Where one answer goes.
#[derive(Clone, Copy)]
enum AnswerTarget<'a> {
    /// Standard output, or a file that the user named.
    Named(Endpoint<'a>),
    /// A file whose name fieldsweep chose, which is not replaced without permission.
    Chosen(&'a ChosenFile),
}

impl AnswerTarget<'_> {
    fn create(self, effort: Effort) -> Result<Output, Error> {
        match self {
            Self::Named(endpoint) => Output::create(endpoint, effort),
            Self::Chosen(file) => Output::chosen(file, effort),
        }
    }
}

/// The settings with which each input is solved.
struct FileSolver {
    solver: Solver,
    engine: Engine,
    effort: Effort,
    /// The threads of the whole command. One input may get fewer.
    threads: usize,
    prints_stats: bool,
}

impl FileSolver {
    fn solve(&self, source: &Entry, target: AnswerTarget, context: &JobContext) -> FileReport {
        let start = Instant::now();
        let solver = context.configure(self.solver.clone());
        let effort = Effort { threads: context.threads, ..self.effort };

        let solved = source.with_input_by_full_name(|input| {
            let output = target.create(effort)?;
            let summary = files::write_to(output, |output| solver.solve(input, output))?;

            let mut report = FileReport::new(Status::Success);
            // There is no summary if a closed pipe ended the job early.
            if self.prints_stats
                && let Some(summary) = summary
            {
                report = report.with_stderr(self.stats_text(source, summary, start.elapsed())?);
            }
            Ok(report)
        });
        solved.unwrap_or_else(|error| FileReport::failed(&error))
    }

    /// What `--stats` prints for one input.
    fn stats_text(
        &self,
        source: &Entry,
        summary: Summary,
        time: Duration,
    ) -> Result<String, Error> {
        let seconds = time.as_secs_f64();
        let bytes_per_second = (summary.bytes as f64 / seconds) as u64;
        let lines = [
            format!("input:   {}", source.full_name()),
            format!("format:  {}", summary.format),
            format!("fields:  {}", summary.fields),
            format!("cells:   {}", summary.cells),
            format!("bytes:   {}", summary.bytes),
            format!("time:    {seconds:.3} s"),
            format!("rate:    {}/s", ByteSize(bytes_per_second).display().si()),
            format!("threads: {}", stream_thread_count(self.threads)),
            format!("engine:  {}", self.engine),
            format!("SIMD:    {}", SimdLevel::chosen()?.name),
        ];
        Ok(lines.join("\n"))
    }
}
