//! `fieldsweep solve`

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::args::{ReadFormat, Strict};
use super::console::{Console, Status};
use super::files;
use super::meter::Unit;
use crate::engine::Engine;
use crate::error::Error;
use crate::io::compression::uncompressed_name;
use crate::io::output::{Endpoint, Identity};
use crate::io::pipeline::thread_count;
use crate::io::simd::SimdLevel;
use crate::jobs::solve::Solver;
use crate::progress::Summary;
use crate::read::ReadOptions;

/// Answer every field of an input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep solve input.txt
  fieldsweep solve big.in.zst -o big.ans --stats
  fieldsweep solve tests/*.in --out-ext ans

FIELDSWEEP_SIMD caps the vector instructions: sse2, sse4.2, avx2 or avx512.")]
pub(super) struct Args {
    /// Inputs, which may be gzip, zstd or UTF-16 [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write to FILE, compressed if it ends in .gz or .zst
    #[arg(long, short, value_name = "FILE", conflicts_with = "out_ext")]
    output: Option<PathBuf>,
    /// Write x.EXT beside each x.in or x.in.gz
    #[arg(long, value_name = "EXT")]
    out_ext: Option<String>,
    /// Let --out-ext replace existing files
    #[arg(long, requires = "out_ext")]
    force: bool,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    strict: Strict,
    /// How to count neighbours
    #[arg(long, value_enum, default_value = "packed")]
    engine: EngineName,
    /// Print counts, time and rate on standard error
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Packed,
    Naive,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let sources = files::sources(&self.files);
        let Some(extension) = &self.out_ext else {
            let [source] = sources[..] else {
                return Err(Error::usage("several files need --out-ext"));
            };
            return self.solve(source, files::target(self.output.as_deref()), console);
        };
        let extension = extension.strip_prefix('.').unwrap_or(extension);
        if extension.is_empty() || extension.contains(std::path::is_separator) {
            return Err(Error::usage("--out-ext: expected an extension, such as `ans`"));
        }
        let inputs: HashSet<Identity> =
            self.files.iter().filter_map(|path| Identity::of(path)).collect();
        // Every target is judged before any is written, since writing a file changes its identity.
        let mut outputs = HashSet::new();
        let targets: Vec<_> = sources
            .iter()
            .map(|&source| self.target_beside(source, extension, &inputs, &mut outputs))
            .collect();
        let solve = |(&source, target): (&Endpoint, Result<PathBuf, Error>)| {
            let outcome =
                target.and_then(|target| self.solve(source, Endpoint::Path(&target), console));
            outcome.unwrap_or_else(|error| console.report(&error))
        };
        Ok(sources.iter().zip(targets).map(solve).max().unwrap_or(Status::Success))
    }

    fn target_beside(
        &self,
        source: Endpoint,
        extension: &str,
        inputs: &HashSet<Identity>,
        outputs: &mut HashSet<Identity>,
    ) -> Result<PathBuf, Error> {
        let Endpoint::Path(path) = source else {
            return Err(Error::usage("--out-ext needs files, not standard input"));
        };
        let target = uncompressed_name(path).with_extension(extension);
        let why = match Identity::of(&target) {
            _ if target.exists() && !self.force => "the file exists; --force replaces it",
            Some(identity) if inputs.contains(&identity) => {
                "the output is the same file as an input"
            }
            Some(identity) if !outputs.insert(identity.clone()) => {
                "two inputs would share this output"
            }
            _ => return Ok(target),
        };
        Err(Error::usage(why).in_file(&*Endpoint::Path(&target).name()))
    }

    fn solve(
        &self,
        source: Endpoint,
        target: Endpoint,
        console: &Console,
    ) -> Result<Status, Error> {
        let start = Instant::now();
        let meter =
            console.meter(Unit::Bytes, files::is_terminal(source) || files::is_terminal(target));
        let options = ReadOptions {
            strictness: self.strict.get(),
            ..console.read_options(self.format.get(), &meter)
        };
        let engine = match self.engine {
            EngineName::Packed => Engine::Packed,
            EngineName::Naive => Engine::Naive,
        };
        let summary = files::convert(source, target, console.effort(), |input, output| {
            Solver { options, engine }.solve(input, output)
        })?;
        drop(meter);
        if let Some(summary) = summary.filter(|_| self.stats) {
            console.inform(stats(source, summary, start.elapsed(), engine, console)?);
        }
        Ok(Status::Success)
    }
}

fn stats(
    source: Endpoint,
    summary: Summary,
    time: Duration,
    engine: Engine,
    console: &Console,
) -> Result<String, Error> {
    let Summary { format, fields, cells, bytes } = summary;
    let seconds = time.as_secs_f64();
    let rate = ByteSize((bytes as f64 / seconds) as u64).display().si();
    let (name, threads, simd) =
        (source.name(), thread_count(console.threads), SimdLevel::chosen()?.name);
    Ok(format!(
        "input:   {name}\nformat:  {format}\nfields:  {fields}\ncells:   {cells}\nbytes:   {bytes}\n\
         time:    {seconds:.3} s\nrate:    {rate}/s\nthreads: {threads}\nengine:  {engine}\nSIMD:    {simd}"
    ))
}
