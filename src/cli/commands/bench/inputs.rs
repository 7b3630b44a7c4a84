//! The inputs that the arguments of `bench` ask for.

use std::path::Path;

use bytesize::ByteSize;

use super::Args;
use crate::cli::console::Console;
use crate::cli::files;
use crate::cli::listing::{Archives, holds_tests};
use crate::corpus::Entry;
use crate::dataset::open::{OpenDataset, Overrides};
use crate::dataset::{Shape, designs};
use crate::model::error::Error;
use crate::model::format::FormatSpec;
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::{Endpoint, Output};
use crate::programs::bench::workloads::{BenchInput, FieldShape, InputSource};
use crate::read::Reader;

/// The usual sizes for programs, and for the engines alone.
const SIZES: [u64; 3] = [1_000_000, 10_000_000, 100_000_000];
const ENGINE_SIZE: u64 = 32 << 20;

impl Args {
    /// Input that can be read only once is copied into `scratch`.
    pub(super) fn inputs(
        &self,
        scratch: &Path,
        console: &Console,
        observer: &Observer,
    ) -> Result<Vec<BenchInput>, Error> {
        let (format, mut inputs) = (self.format.get(console)?, Vec::new());
        if self.paths.is_empty() {
            return self.generated(format.unwrap_or(FormatSpec::UVA));
        }
        let mut add = |entry: Entry, name: String, origin: Option<String>| {
            let format = entry.with_input_named(&name, |input| {
                Ok(Reader::open(input, &console.options(format))?.format())
            })?;
            let shape = name.rsplit_once('/').map_or("files", |(folder, _)| folder).to_owned();
            inputs.push(BenchInput {
                origin: origin.unwrap_or_else(|| name.clone()),
                name,
                shape,
                format,
                source: InputSource::Stored(entry),
            });
            Ok::<(), Error>(())
        };
        for (index, path) in self.paths.iter().enumerate() {
            if !holds_tests(path, Archives::Read) {
                let mut entry =
                    stored(files::source(Some(path)), &scratch.join(index.to_string()))?;
                entry.format = console
                    .manifest
                    .get()
                    .map(|manifest| manifest.format_of(path))
                    .transpose()?
                    .flatten();
                add(entry, files::source(Some(path)).name(), None)?;
                continue;
            }
            let overrides = Overrides {
                format,
                manifest: console.manifest.get().cloned(),
                ..Overrides::default()
            };
            let dataset = OpenDataset::open(path, &overrides, observer)?;
            files::LEDGER.read_all(&dataset.files)?;
            dataset.warn_of_changes(console.threads, observer)?;
            for test in &dataset.set.tests {
                let origin = dataset
                    .set
                    .record_of(test)
                    .and_then(|record| Some(record.generated.as_ref()?.command.clone()));
                add(
                    test.input.clone(),
                    format!("{}/{}", escape_path(path).trim_end_matches('/'), test.input.name()),
                    origin,
                )?;
            }
        }
        Ok(inputs)
    }

    fn generated(&self, format: FormatSpec) -> Result<Vec<BenchInput>, Error> {
        designs::require_room(Shape::of(format))?;
        let (description, for_programs) = (format.description(), self.runs_processes());
        let mut sizes: Vec<u64> = self.sizes.iter().copied().chain(self.size).collect();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.is_empty() {
            sizes.extend(if for_programs { &SIZES[..] } else { &[ENGINE_SIZE] });
        }
        let shapes: &[FieldShape] = match &self.shapes[..] {
            [] if for_programs => &[FieldShape::Judge],
            [] if description.holds_one_field() && description.header.fixed_size.is_none() => {
                &[FieldShape::Huge]
            }
            [] => &[FieldShape::Tiny, FieldShape::Judge, FieldShape::Huge],
            given => given,
        };
        let mut inputs = Vec::new();
        for (index, &shape) in shapes.iter().enumerate() {
            for &size in sizes.iter().filter(|_| !shapes[..index].contains(&shape)) {
                let Some(generator) = shape.generator(format, size) else {
                    if self.shapes.is_empty() {
                        continue;
                    }
                    return Err(Error::usage(format_args!(
                        "--shapes: {format} cannot hold the shape `{shape}`"
                    )));
                };
                let size = ByteSize(size).display().si();
                let name = match (for_programs, shapes) {
                    (false, _) => shape.title().to_owned(),
                    (true, [FieldShape::Judge]) => size.to_string(),
                    (true, _) => format!("{shape}, {size}"),
                };
                let origin = generator
                    .command(&self.format.as_typed().unwrap_or_else(|| format.to_string()));
                inputs.push(BenchInput {
                    name,
                    shape: shape.to_string(),
                    origin,
                    format,
                    source: InputSource::Generated(generator.into()),
                });
            }
        }
        Ok(inputs)
    }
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
