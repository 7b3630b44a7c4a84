//! The inputs that the arguments of `bench` ask for.

use std::path::Path;

use bytesize::ByteSize;

use super::Args;
use crate::bugs::designs;
use crate::cli::console::Console;
use crate::cli::files;
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, Shape, TestSet, comparisons, holds_tests,
    is_recipe,
};
use crate::jobs::check::Compare;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::output::{Endpoint, Output};
use crate::programs::bench::input::{BenchInput, FieldShape, InputText};

/// The inputs at the user's paths, or generated ones if there is no path. An input that can be read
/// only once is copied into the folder `scratch`.
pub(super) fn list(
    args: &Args,
    scratch: &Path,
    threads: usize,
    console: &Console,
    observer: &Observer,
) -> Result<Vec<BenchInput>, Error> {
    let overrides =
        Overrides { compare: args.run.comparing.compare, ..args.format.load_overrides(console)? };
    if args.paths.is_empty() {
        return generated_inputs(args, overrides.format.unwrap_or(Format::Uva));
    }

    let mut opener =
        Opener::new(overrides.clone(), Purpose::RunPrograms, &files::LEDGER, observer)?;
    let mut inputs = Vec::new();
    for (index, path) in args.paths.iter().enumerate() {
        if holds_tests(path) || is_recipe(path) {
            let set = opener.open(path, None)?;
            set.require_answers_to_agree(Contradiction::AnyDifference)?;
            set.warn_of_changes(threads, observer)?;
            inputs.extend(inputs_of_set(&set)?);
        } else {
            let set = files::open_one_input(Some(path), overrides.clone(), console)?;
            let copy_path = scratch.join(index.to_string());
            inputs.push(single_input(&set, path, &copy_path)?);
        }
    }
    Ok(inputs)
}

/// The text of `input`. A generated one is written into the folder `scratch`, where it replaces the
/// one before it.
pub(super) fn text_of(input: &BenchInput, scratch: &Path) -> Result<Entry, Error> {
    match &input.text {
        InputText::Stored(entry) => Ok(entry.clone()),
        InputText::Generated { generator, .. } => {
            let path = scratch.join("generated");
            // Writing over a file that exists would keep the disk busy during the runs.
            let _ = std::fs::remove_file(&path);
            files::write_to(Output::path(&path)?, |output| generator.write(output))?;
            Ok(Entry::on_disk(&input.name, &path))
        }
    }
}

/// An input for each shape at each size. The shapes keep the user's order, and the sizes rise.
fn generated_inputs(args: &Args, format: Format) -> Result<Vec<BenchInput>, Error> {
    designs::require_room(Shape::of(format))?;
    let mut sizes = args.sizes.clone();
    sizes.sort_unstable();
    sizes.dedup();

    let mut inputs = Vec::new();
    for (index, &shape) in args.shapes.iter().enumerate() {
        let is_repeated = args.shapes[..index].contains(&shape);
        if is_repeated {
            continue;
        }
        for &bytes in &sizes {
            inputs.push(generated_input(args, format, shape, bytes)?);
        }
    }
    Ok(inputs)
}

fn generated_input(
    args: &Args,
    format: Format,
    shape: FieldShape,
    bytes: u64,
) -> Result<BenchInput, Error> {
    let Some(generator) = shape.generator(format, bytes) else {
        let message = format!("--shapes: {format} cannot hold the shape `{shape}`");
        return Err(Error::usage(message));
    };

    let generator = generator.seed(args.seed);

    let size = ByteSize(bytes).display().si();
    let is_default_shape = args.shapes == [FieldShape::Judge];
    let name = if is_default_shape { size.to_string() } else { format!("{shape}, {size}") };
    let format_argument = args.format.as_typed().unwrap_or_else(|| format.to_string());

    Ok(BenchInput {
        name,
        shape: shape.to_string(),
        origin: generator.command(&format_argument).to_string(),
        format,
        compare: args.run.comparing.compare.unwrap_or_default(),
        stated_limits: None,
        text: InputText::Generated { generator: Box::new(generator), shape, bytes },
    })
}

fn inputs_of_set(set: &TestSet) -> Result<Vec<BenchInput>, Error> {
    let mut inputs = Vec::new();
    for (test, compare) in set.tests.iter().zip(comparisons(set)?) {
        let mut input = stored_input(test.input.clone(), test.input.full_name(), compare)?;
        input.stated_limits = test.shape;
        if let Some(generated) = test.input.as_generated() {
            input.origin = generated.command().to_string();
        } else if let Some(record) = set.record_of(test)
            && let Some(generated) = &record.generated
        {
            input.origin.clone_from(&generated.command);
        }
        inputs.push(input);
    }
    Ok(inputs)
}

/// The only test of `set`, which is the file or stream at `path`. A stream is copied to
/// `copy_path`.
fn single_input(set: &TestSet, path: &Path, copy_path: &Path) -> Result<BenchInput, Error> {
    let source = files::source(Some(path));
    let mut entry = rereadable(source, copy_path)?;
    entry.format = set.tests.first().and_then(|test| test.input.format);
    let compare = comparisons(set)?.first().copied().unwrap_or_default();
    let stated_limits = set.tests.first().and_then(|test| test.shape);
    Ok(BenchInput { stated_limits, ..stored_input(entry, source.name(), compare)? })
}

/// An input that can be read many times. Anything but a regular file is copied to `copy_path`.
fn rereadable(source: Endpoint, copy_path: &Path) -> Result<Entry, Error> {
    let input = files::open(source)?;
    if let Endpoint::Path(path) = source
        && path.is_file()
    {
        return Ok(Entry::on_disk(&source.name(), path));
    }

    let mut copy = Output::path(copy_path)?;
    input.into_decoded_text()?.copy_to(&mut copy)?;
    copy.finish()?;
    Ok(Entry::on_disk(&source.name(), copy_path))
}

/// The input at the path `name`. The files of one folder count as one shape.
fn stored_input(entry: Entry, name: String, compare: Compare) -> Result<BenchInput, Error> {
    let format = entry.with_input_named(&name, |input| Solver::new().format_of(input))?;
    let folder = name.rsplit_once('/').map_or("files", |(folder, _file)| folder);
    Ok(BenchInput {
        shape: folder.to_owned(),
        origin: name.clone(),
        name,
        format,
        compare,
        stated_limits: None,
        text: InputText::Stored(entry),
    })
}
