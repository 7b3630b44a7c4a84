//! The inputs that the arguments of `bench` ask for.

use std::path::Path;

use bytesize::ByteSize;

use super::Args;
use crate::bugs::designs;
use crate::cli::console::Console;
use crate::cli::files;
use crate::corpus::{
    Contradiction, Entry, Opener, Overrides, Purpose, Shape, TestSet, comparisons, holds_tests,
};
use crate::jobs::check::Compare;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::output::{Endpoint, Output};
use crate::programs::bench::workloads::{BenchInput, FieldShape, InputSource};

impl Args {
    /// Input that can be read only once is copied into `scratch`.
    pub(super) fn inputs(
        &self,
        scratch: &Path,
        console: &Console,
        observer: &Observer,
    ) -> Result<Vec<BenchInput>, Error> {
        let overrides =
            Overrides { compare: self.run.comparing.compare, ..self.format.overrides(console)? };
        if self.paths.is_empty() {
            return self.generated(overrides.format.unwrap_or(Format::Uva));
        }
        let mut opener =
            Opener::new(overrides.clone(), Purpose::UseTests, &files::LEDGER, observer)?;
        let mut inputs = Vec::new();
        for (index, path) in self.paths.iter().enumerate() {
            if holds_tests(path) {
                let set = opener.open(path, None)?;
                set.require_answers_to_agree(Contradiction::AnyDifference)?;
                set.warn_of_changes(console.threads, observer)?;
                for (test, compare) in set.tests.iter().zip(comparisons(&set)?) {
                    let origin = set.record_of(test).and_then(|record| record.generated.as_ref());
                    let mut input =
                        stored_input(test.input.clone(), test.input.full_name(), compare)?;
                    if let Some(origin) = origin {
                        input.origin.clone_from(&origin.command);
                    }
                    inputs.push(input);
                }
            } else {
                let set = files::open_one_input(Some(path), overrides.clone(), console)?;
                inputs.push(single_input(&set, path, &scratch.join(index.to_string()))?);
            }
        }
        Ok(inputs)
    }

    fn generated(&self, format: Format) -> Result<Vec<BenchInput>, Error> {
        designs::require_room(Shape::of(format))?;
        let mut sizes = self.sizes.clone();
        sizes.sort_unstable();
        sizes.dedup();
        let shapes = &self.shapes[..];
        let mut inputs = Vec::new();
        for (index, &shape) in shapes.iter().enumerate() {
            for &size in sizes.iter().filter(|_| !shapes[..index].contains(&shape)) {
                let Some(generator) = shape.generator(format, size) else {
                    return Err(Error::usage(format_args!(
                        "--shapes: {format} cannot hold the shape `{shape}`"
                    )));
                };
                let size = ByteSize(size).display().si();
                let name = match shapes {
                    [FieldShape::Judge] => size.to_string(),
                    _ => format!("{shape}, {size}"),
                };
                let origin = generator
                    .command(&self.format.as_typed().unwrap_or_else(|| format.to_string()))
                    .to_string();
                inputs.push(BenchInput {
                    name,
                    shape: shape.to_string(),
                    origin,
                    format,
                    compare: self.run.comparing.compare.unwrap_or_default(),
                    source: InputSource::Generated(generator.into()),
                });
            }
        }
        Ok(inputs)
    }
}

fn stored_input(entry: Entry, name: String, compare: Compare) -> Result<BenchInput, Error> {
    let format = entry.with_input_named(&name, |input| Solver::new().format_of(input))?;
    Ok(BenchInput {
        shape: name.rsplit_once('/').map_or("files", |(folder, _)| folder).to_owned(),
        origin: name.clone(),
        name,
        format,
        compare,
        source: InputSource::Stored(entry),
    })
}

/// The only test of `set`, which is the file or stream at `path`.
fn single_input(set: &TestSet, path: &Path, scratch: &Path) -> Result<BenchInput, Error> {
    let source = files::source(Some(path));
    let mut entry = stored(source, scratch)?;
    entry.format = set.tests.first().and_then(|test| test.input.format);
    let compare = comparisons(set)?.first().copied().unwrap_or_default();
    stored_input(entry, source.name(), compare)
}

/// An input that can be read many times. Anything but a regular file is copied to `scratch`.
fn stored(source: Endpoint, scratch: &Path) -> Result<Entry, Error> {
    let input = files::open(source)?;
    if let Endpoint::Path(path) = source
        && path.is_file()
    {
        return Ok(Entry::on_disk(&source.name(), path));
    }
    let mut copy = Output::path(scratch)?;
    input.into_stream()?.copy_to(&mut copy)?;
    copy.finish().map(|()| Entry::on_disk(&source.name(), scratch))
}
