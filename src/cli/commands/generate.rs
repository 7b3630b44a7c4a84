//! `fieldsweep gen`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::corpus::recipe::{RecipeJob, RecipeSummary};
use crate::model::text::{count, escape_path};

use crate::cli::args::{self, Level, WriteFormat};
use crate::cli::console::{Console, Status, is_closed_pipe};
use crate::cli::files;
use crate::cli::meter::Unit;
use crate::jobs::generate::{Generator, Pattern};
use crate::model::error::Error;
use crate::output::{Endpoint, Output, Overwrite};

/// Generate input of any size, and its expected output
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  fieldsweep gen --fields 3 --rows 2..4 --cols 10 --seed 7
  fieldsweep gen --size 1GB -o big.in --answer big.ans
  fieldsweep gen --fields 1 --rows 30000 --cols 30000 -o huge.in.zst
  fieldsweep gen --recipe corpus.toml -o corpus

The same arguments give the same bytes on every machine, thread count and later release."
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    format: WriteFormat,
    /// Write N fields [default: 10, or 1 where the format holds one]
    #[arg(long, value_name = "N", conflicts_with = "size")]
    fields: Option<u64>,
    /// End with the first field that reaches this size, such as 64KiB or 1GB
    #[arg(long, value_name = "BYTES", value_parser = args::bytes)]
    size: Option<u64>,
    /// Each field's height [default: 1..100, as far as the format allows]
    #[arg(long, value_name = "RANGE", value_parser = args::sides)]
    rows: Option<RangeInclusive<u64>>,
    /// Each field's width [default: 1..100, as far as the format allows]
    #[arg(long, value_name = "RANGE", value_parser = args::sides)]
    cols: Option<RangeInclusive<u64>>,
    /// The share of mines or bombs, or a range to draw each field's from
    #[arg(long, value_name = "P|P..Q", default_value = "0.2", value_parser = args::shares)]
    density: RangeInclusive<f64>,
    /// The share of detectors, for that format [default: 0.05]
    #[arg(long, value_name = "P")]
    detectors: Option<f64>,
    /// Where mines or bombs go
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = args::one_of::<Pattern>())]
    pattern: Pattern,
    /// The random seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write to FILE, compressed if it ends in .gz or .zst
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the expected output to FILE
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    level: Level,
    /// Make every set that this TOML file describes, in the folder that -o names. A later run makes only what is missing, or changed in the recipe
    #[arg(long, value_name = "FILE.toml", requires = "output", conflicts_with_all = ["format", "fields", "size", "rows", "cols", "density", "detectors", "pattern", "seed", "answer", "level"])]
    recipe: Option<PathBuf>,
    /// Let a recipe replace files that were changed, or that it did not make
    #[arg(long, requires = "recipe")]
    force: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        if let Some((recipe, folder)) = self.recipe.as_deref().zip(self.output.as_deref()) {
            return self.follow_recipe(recipe, folder, console);
        }
        let generator = self.generator(console)?;
        generator.check()?;
        let target = files::target(self.output.as_deref());
        let answer_target = self.answer.as_deref().map(|path| files::target(Some(path)));
        let both_stdout =
            matches!((target, answer_target), (Endpoint::Stdout, Some(Endpoint::Stdout)));
        if both_stdout || answer_target.is_some_and(|answer| answer.is_same_file(target)) {
            return Err(Error::usage("--answer: the answer cannot go where the input goes"));
        }
        let meter = console.meter(
            Unit::Bytes,
            files::is_terminal(target) || answer_target.is_some_and(files::is_terminal),
        );

        let targets: Vec<_> = [target].into_iter().chain(answer_target).collect();

        targets.iter().try_for_each(|&target| files::LEDGER.write(target))?;
        let effort = self.level.effort(&targets, console)?;
        let generator = generator.observer(console.observer(&meter));
        let create = |target| Output::create(target, effort);
        let (mut output, mut answer) = (create(target)?, answer_target.map(create).transpose()?);
        let written = match &mut answer {
            Some(answer) => generator.write_with_answer(&mut output, answer),
            None => generator.write(&mut output),
        };
        match written.and_then(|_| Output::finish_together([output].into_iter().chain(answer))) {
            Err(error) if is_closed_pipe(&error) && answer_target.is_none() => Ok(Status::Success),
            Err(error) if is_closed_pipe(&error) => {
                Err(error.with_help("the input and its --answer are both abandoned"))
            }
            outcome => outcome.map(|()| Status::Success),
        }
    }

    fn follow_recipe(
        &self,
        recipe: &Path,
        folder: &Path,
        console: &Console,
    ) -> Result<Status, Error> {
        let meter = console.meter(Unit::Bytes, false);
        let job = RecipeJob {
            recipe,
            folder,
            overwrite: Overwrite::from_force(self.force),
            threads: console.threads,
            observer: console.observer(&meter),
            ledger: &files::LEDGER,
        };
        let RecipeSummary { made, kept, bytes } = job.run()?;
        drop(meter);
        if !console.quiet {
            let (folder, tests) = (escape_path(folder), count(made + kept, "test"));
            console.inform(format_args!(
                "{folder}: {tests}, {}; {made} made, {kept} already there",
                ByteSize(bytes).display().si()
            ));
        }
        Ok(Status::Success)
    }

    fn generator(&self, console: &Console) -> Result<Generator, Error> {
        let mut generator = Generator::new(self.format.get(console)?)
            .density_range(self.density.clone())
            .pattern(self.pattern)
            .seed(self.seed)
            .threads(console.threads);
        if let Some(fields) = self.fields {
            generator = generator.fields(fields);
        }
        if let Some(bytes) = self.size {
            generator = generator.size(bytes);
        }
        if let Some(rows) = &self.rows {
            generator = generator.rows(rows.clone());
        }
        if let Some(cols) = &self.cols {
            generator = generator.cols(cols.clone());
        }
        if let Some(share) = self.detectors {
            generator = generator.detectors(share);
        }
        Ok(generator)
    }
}
