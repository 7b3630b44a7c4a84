//! `fieldsweep solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use crate::cli::args::{FieldRange, Level, ReadFormat, Strict, one_of};
use crate::cli::console::{Console, Status};
use crate::cli::file_queue::{FileQueue, FileReport, Item, JobContext};
use crate::cli::files;
use crate::cli::targets::Targets;
use crate::compress::Effort;
use crate::corpus::{Contradiction, Entry, TestSet};
use crate::engine::Engine;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::output::{Endpoint, Output, Overwrite};
use crate::pipeline::stream_thread_count;
use crate::read::Input;
use crate::simd::SimdLevel;

/// Answer every field of an input
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("many").multiple(true)), after_help = "\
Examples:
  fieldsweep solve input.txt
  fieldsweep solve big.in.zst -o big.ans --stats
  fieldsweep solve tests --out-dir answers --skip-existing
  fieldsweep solve big.in --fields 7..20

FIELDSWEEP_SIMD caps the vector instructions: sse2, sse4.2, avx2 or avx512.")]
pub(in crate::cli) struct Args {
    /// Inputs, which may be gzip, zstd or UTF-16, or folders of files named X.in [default: standard input]
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Write to FILE, compressed if it ends in .gz or .zst
    #[arg(long, short, value_name = "FILE", conflicts_with = "many")]
    output: Option<PathBuf>,
    /// Write x.EXT beside each x.in or x.in.gz
    #[arg(long, value_name = "EXT", group = "many")]
    out_ext: Option<String>,
    /// Write the answers into DIR, in the same tree, as x.ans unless --out-ext says otherwise
    #[arg(long, value_name = "DIR", group = "many")]
    out_dir: Option<PathBuf>,
    /// Replace answers that exist with other contents
    #[arg(long, requires = "many")]
    force: bool,
    /// Pass over inputs whose answers are there and up to date, to resume a run that was stopped
    #[arg(long, requires = "many")]
    skip_existing: bool,
    #[command(flatten)]
    level: Level,
    #[command(flatten)]
    range: FieldRange,
    /// Answer as if N-1 fields came before the input
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1 << 62))]
    first_field: u64,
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
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let solver = Solver::new()
            .engine(self.engine)
            .strict(self.strict.is_on)
            .only_fields(self.range.fields.clone())
            .fields_before(self.first_field - 1);
        let sets = files::open_inputs(&self.files, self.format.overrides(console)?, console)?;
        let is_one_input = matches!(&sets[..], [set] if set.is_single_file());
        let names_its_answers = self.out_dir.is_some() || self.out_ext.is_some();
        if !is_one_input && !names_its_answers {
            return Err(Error::usage(
                "several files, a folder or an archive need --out-ext or --out-dir",
            ));
        }
        if !is_one_input && (self.range.fields.is_some() || self.first_field > 1) {
            return Err(Error::usage("--fields and --first-field need a single file"));
        }
        if names_its_answers {
            self.solve_many(&sets, &solver, console)
        } else {
            self.solve_one(&sets, &solver, console)
        }
    }

    fn solve_one(
        &self,
        sets: &[TestSet],
        solver: &Solver,
        console: &Console,
    ) -> Result<Status, Error> {
        let target = files::target(self.output.as_deref());
        files::LEDGER.write(target)?;
        let effort = self.level.effort(&[target], console)?;
        let job = |item: &Item, context: &JobContext| {
            let create = |effort| Output::create(target, effort);
            self.solve(&item.test.input, create, effort, solver, context, console)
        };
        let queue = FileQueue::new(sets, console);
        Ok(queue.run(console, files::is_terminal(target), job)?.status)
    }

    fn solve_many(
        &self,
        sets: &[TestSet],
        solver: &Solver,
        console: &Console,
    ) -> Result<Status, Error> {
        let extension = self
            .out_ext
            .as_deref()
            .map_or("ans", |extension| extension.strip_prefix('.').unwrap_or(extension));
        if extension.is_empty() || extension.contains(std::path::is_separator) {
            return Err(Error::usage("--out-ext: expected an extension, such as `ans`"));
        }
        let effort =
            self.level.effort(&[Endpoint::Path(format!("x.{extension}").as_ref())], console)?;
        let targets = Targets {
            folder: self.out_dir.as_deref(),
            extension,
            overwrite: Overwrite::from_force(self.force),
            skips_existing: self.skip_existing,
        };
        for set in sets.iter().filter(|set| !targets.are_answers_of(set)) {
            set.require_answers_to_agree(Contradiction::OtherHints)?;
        }
        let inputs = FileQueue::new(sets, console);
        let targets = targets.plan(&inputs);
        let tally = inputs.run(console, false, |item, context| match &targets[item.index] {
            Ok(Some(target)) => {
                let create = |effort| Output::chosen(target, effort);
                self.solve(&item.test.input, create, effort, solver, context, console)
            }
            Ok(None) => FileReport::skipped(),
            Err(error) => FileReport::failed(error, None),
        })?;
        if inputs.has_folder || self.out_dir.is_some() {
            tally.summarise(console, ["solved", "failed"]);
        }
        Ok(tally.status)
    }

    fn solve(
        &self,
        source: &Entry,
        create: impl FnOnce(Effort) -> Result<Output, Error>,
        effort: Effort,
        solver: &Solver,
        context: &JobContext,
        console: &Console,
    ) -> FileReport {
        let start = Instant::now();
        let effort = Effort { threads: context.threads, ..effort };

        let engine = self.engine;
        let solve = |input: Input| {
            let summary = files::write_to(create(effort)?, |output| {
                context.attach(solver).solve(input, output)
            })?;
            match summary {
                Some(summary) if self.stats => {
                    stats(source, summary, start.elapsed(), engine, console).map(Some)
                }
                _ => Ok(None),
            }
        };
        source.with_input_by_full_name(solve).map_or_else(
            |error| FileReport::failed(&error, None),
            |remark| FileReport { remark, ..FileReport::saying(Status::Success, None) },
        )
    }
}

fn stats(
    source: &Entry,
    summary: Summary,
    time: Duration,
    engine: Engine,
    console: &Console,
) -> Result<String, Error> {
    let Summary { format, fields, cells, bytes, .. } = summary;
    let seconds = time.as_secs_f64();
    let rate = ByteSize((bytes as f64 / seconds) as u64).display().si();
    let (name, threads, simd) =
        (source.full_name(), stream_thread_count(console.threads), SimdLevel::chosen()?.name);
    Ok(format!(
        "input:   {name}\nformat:  {format}\nfields:  {fields}\ncells:   {cells}\nbytes:   {bytes}\n\
         time:    {seconds:.3} s\nrate:    {rate}/s\nthreads: {threads}\nengine:  {engine}\nSIMD:    {simd}"
    ))
}
