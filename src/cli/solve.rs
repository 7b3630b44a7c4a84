//! `fieldsweep solve`

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::args::{ReadFormat, Strict};
use super::console::{Console, Status};
use super::files;
use super::meter::Unit;
use crate::engine::Engine;
use crate::error::Error;
use crate::io::output::Endpoint;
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
        // Only an input with this extension can be another's output. `convert` catches links.
        let ending = Path::new("x").with_extension(extension);
        let mut at_risk = sources.clone();
        at_risk.retain(
            |source| matches!(source, Endpoint::Path(path) if path.extension() == ending.extension()),
        );
        let mut written = HashSet::new();
        Ok(files::for_each(&sources, |source| {
            let outcome =
                self.target_beside(source, extension, &at_risk, &written).and_then(|target| {
                    let status = self.solve(source, Endpoint::Path(&target), console)?;
                    written.insert(target);
                    Ok(status)
                });
            outcome.unwrap_or_else(|error| console.report(&error))
        }))
    }

    fn target_beside(
        &self,
        source: Endpoint,
        extension: &str,
        at_risk: &[Endpoint],
        written: &HashSet<PathBuf>,
    ) -> Result<PathBuf, Error> {
        let Endpoint::Path(path) = source else {
            return Err(Error::usage("--out-ext needs files, not standard input"));
        };
        let target = beside(path, extension);
        let place = Endpoint::Path(&target);
        if target.exists() {
            let refusal = |why: &str| Err(Error::usage(why).in_file(&*place.name()));
            if written.contains(&target) {
                return refusal("two inputs would share this output");
            } else if !self.force {
                return refusal("the file exists; --force replaces it");
            }
            at_risk.iter().try_for_each(|&source| files::refuse_overwriting(source, place))?;
        }
        Ok(target)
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
        let summary = files::convert(source, target, |input, output| {
            Solver { options, engine }.solve(input, output)
        })?;
        drop(meter);
        if let Some(summary) = summary.filter(|_| self.stats) {
            console.inform(stats(source, summary, start.elapsed(), engine, console)?);
        }
        Ok(Status::Success)
    }
}

/// `x.ans` for `x.in`, `x.in.gz` and `x`.
fn beside(input: &Path, extension: &str) -> PathBuf {
    let compressed = input.extension().is_some_and(|last| last == "gz" || last == "zst");
    if compressed {
        input.with_extension("").with_extension(extension)
    } else {
        input.with_extension(extension)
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
