//! `fieldsweep gen`, which generates one input, or a whole corpus from a recipe.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::cli::args::{self, Level, WriteFormat};
use crate::cli::console::Console;
use crate::cli::files::{self, LEDGER};
use crate::cli::meter::Unit;
use crate::cli::status::Status;
use crate::compress::Effort;
use crate::corpus::recipe::{RecipeJob, RecipeSummary};
use crate::jobs::generate::{Generator, Pattern};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::part::Part;
use crate::model::text::{count, escape_path};
use crate::output::{Endpoint, Output, Overwrite};

/// The flags that a recipe sets for itself.
const FLAGS_SET_BY_RECIPE: [&str; 11] = [
    "format",
    "fields",
    "size",
    "rows",
    "cols",
    "density",
    "detectors",
    "pattern",
    "seed",
    "answer",
    "level",
];

/// Generate input of any size, and its expected output
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  fieldsweep gen --fields 3 --rows 2..4 --cols 10 --seed 7
  fieldsweep gen --size 1GB -o big.in --answer big.ans
  fieldsweep gen --fields 1 --rows 30000 --cols 30000 -o huge.in.zst
  fieldsweep gen --size 100GB --part 7/100 -o part7.in
  fieldsweep gen --recipe corpus.toml -o corpus

The same arguments give the same bytes on every machine, thread count and later release."
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    format: WriteFormat,
    /// Write N fields [default: 10, or 1 if the format allows only one]
    #[arg(long, value_name = "N", conflicts_with = "size")]
    fields: Option<u64>,
    /// Write fields until the input reaches this size, such as 64KiB or 1GB
    #[arg(long, value_name = "BYTES", value_parser = args::bytes)]
    size: Option<u64>,
    /// Each field's height [default: 1..100, narrowed to fit the format]
    #[arg(long, value_name = "RANGE", value_parser = args::side_range)]
    rows: Option<RangeInclusive<u64>>,
    /// Each field's width [default: 1..100, narrowed to fit the format]
    #[arg(long, value_name = "RANGE", value_parser = args::side_range)]
    cols: Option<RangeInclusive<u64>>,
    /// The share of cells that are mines or bombs. With a range, each field gets a random share
    /// from it
    #[arg(long, value_name = "P|P..Q", default_value = "0.2", value_parser = args::share_range)]
    density: RangeInclusive<f64>,
    /// The share of cells that are detectors, in the detector format [default: 0.05]
    #[arg(long, value_name = "P")]
    detectors: Option<f64>,
    /// How the mines or bombs are arranged
    #[arg(
        long,
        value_name = "NAME",
        default_value = "random",
        value_parser = args::one_of::<Pattern>()
    )]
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
    /// Make only the Kth of N runs of fields, and print the number of its first field on standard
    /// error. With --recipe, make every Nth test, from the Kth
    #[arg(long, value_name = "K/N", value_parser = args::part)]
    part: Option<Part>,
    /// Make every set that this TOML file describes, in the folder that -o names. A later run makes
    /// only the tests that are missing, or whose settings have changed
    #[arg(
        long,
        value_name = "FILE.toml",
        requires = "output",
        conflicts_with_all = FLAGS_SET_BY_RECIPE
    )]
    recipe: Option<PathBuf>,
    /// Let a recipe replace files that were changed, or that it did not make
    #[arg(long, requires = "recipe")]
    force: bool,
}

impl Args {
    pub fn run(self, console: &Console, threads: usize) -> Result<Status, Error> {
        match (&self.recipe, &self.output) {
            (Some(recipe), Some(folder)) => self.follow_recipe(recipe, folder, console, threads)?,
            _ => self.generate_one_input(console, threads)?,
        }
        Ok(Status::Success)
    }

    fn generate_one_input(&self, console: &Console, threads: usize) -> Result<(), Error> {
        let format = self.format.load_or_default(console)?;
        let generator = self.generator(format).threads(threads);
        generator.checked_max_size()?;

        let input_target = files::target(self.output.as_deref());
        let answer_target = self.answer.as_deref().map(|path| files::target(Some(path)));
        let mut targets = vec![input_target];
        if let Some(answer_target) = answer_target {
            require_separate_targets(input_target, answer_target)?;
            targets.push(answer_target);
        }
        for &target in &targets {
            LEDGER.record_write(target)?;
        }
        self.level.warn_if_unused(&targets, console)?;

        let writes_to_terminal = targets.iter().any(|&target| files::is_terminal(target));
        let meter = console.meter_unless(writes_to_terminal, Unit::Bytes);
        let mut generator = generator.observer(console.observer(&meter));
        if let Some(part) = self.part {
            generator = generator.only_part(part)?;
            // Scripts need this number for `--first-field`, so `--quiet` does not hide it.
            console.inform(format_args!("first field: {}", generator.fields_before + 1));
        }

        let effort = self.level.effort(threads);
        match answer_target {
            Some(answer_target) => {
                write_input_and_answer(&generator, input_target, answer_target, effort)
            }
            None => write_input(&generator, input_target, effort),
        }
    }

    fn generator(&self, format: Format) -> Generator {
        let mut generator = Generator::new(format)
            .density_range(self.density.clone())
            .pattern(self.pattern)
            .seed(self.seed);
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
        generator
    }

    fn follow_recipe(
        &self,
        recipe: &Path,
        folder: &Path,
        console: &Console,
        threads: usize,
    ) -> Result<(), Error> {
        let meter = console.meter(Unit::Bytes);
        let job = RecipeJob {
            recipe,
            folder,
            part: self.part.unwrap_or(Part::WHOLE),
            overwrite: Overwrite::from_force(self.force),
            threads,
            observer: console.observer(&meter),
            ledger: &LEDGER,
        };
        let RecipeSummary { made, kept, bytes } = job.run()?;
        drop(meter);

        let folder = escape_path(folder);
        let tests = count(made + kept, "test");
        let size = ByteSize(bytes).display().si();
        console.inform_unless_quiet(format_args!(
            "{folder}: {tests}, {size}; {made} made, {kept} already there"
        ));
        Ok(())
    }
}

fn require_separate_targets(input: Endpoint, answer: Endpoint) -> Result<(), Error> {
    let are_both_stdout = matches!(input, Endpoint::Stdout) && matches!(answer, Endpoint::Stdout);
    if are_both_stdout || answer.is_same_file(input) {
        return Err(Error::usage("--answer: the answer cannot go where the input goes"));
    }
    Ok(())
}

/// Writes the input alone. A closed pipe ends the job quietly, as in `gen | head`.
fn write_input(generator: &Generator, target: Endpoint, effort: Effort) -> Result<(), Error> {
    let output = Output::create(target, effort)?;
    files::write_to(output, |output| generator.write(output))?;
    Ok(())
}

/// Writes the input and its answer, and keeps both or neither. A closed pipe is an error here,
/// since the other output is lost with it.
fn write_input_and_answer(
    generator: &Generator,
    input_target: Endpoint,
    answer_target: Endpoint,
    effort: Effort,
) -> Result<(), Error> {
    let explain_closed_pipe = |error: Error| {
        if error.is_closed_pipe() {
            error.with_help("the input and its --answer are both abandoned")
        } else {
            error
        }
    };
    let mut input = Output::create(input_target, effort)?;
    let mut answer = Output::create(answer_target, effort)?;
    generator.write_with_answer(&mut input, &mut answer).map_err(explain_closed_pipe)?;
    Output::finish_together([input, answer]).map_err(explain_closed_pipe)
}
