//! Rewriting any accepted input as canonical text, in its own format or another.

use std::io::Write;

use super::field_range::require_wanted_fields;
use super::rewrite::{BatchRewriter, FieldSink, FieldText, Framer, Rewriter};
use super::sample::Reservoir;
use super::text_writer::TextWriter;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::summary::Summary;
use crate::read::{Input, ReadOptions, Reader};

pub(crate) use super::sample::Sampling;

/// Writes the fields of `input` as canonical text in the format `to`, or else in its own.
pub(crate) fn tidy(
    input: Input,
    options: &ReadOptions,
    to: Option<Format>,
    output: &mut (dyn Write + Send),
) -> Result<Summary, Error> {
    merge(options, to, None, output, |merger| merger.add(input))
}

/// Writes the fields of several inputs as one input. `add_inputs` gives each to the [`Merger`].
///
/// The output has the format `to`, or else that of the first input. Any range of fields in
/// `options` counts across all the inputs. With `sampling`, only that many fields are written.
/// The summary's `fields` then counts the sample, and its `cells` counts the cells of every field
/// that the sample was drawn from.
pub(crate) fn merge(
    options: &ReadOptions,
    to: Option<Format>,
    sampling: Option<Sampling>,
    output: &mut (dyn Write + Send),
    add_inputs: impl FnOnce(&mut Merger) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let sink = MergedOutput {
        output: TextWriter::new(output),
        framer: None,
        reservoir: sampling.map(Reservoir::new),
    };
    let mut merger = Merger {
        options,
        to,
        is_converting: to.is_some(),
        rewriter: None,
        sink,
        fields_read: 0,
        bytes_read: 0,
    };
    let result = add_inputs(&mut merger).and_then(|()| merger.write_end());
    merger.sink.output.finish(result)
}

/// Takes one input after another, and writes their fields to a single output.
pub(crate) struct Merger<'a> {
    options: &'a ReadOptions,
    /// The format of the output. If the caller names none, the first input sets it.
    to: Option<Format>,
    /// Whether the caller has named that format.
    is_converting: bool,
    /// It is made with the first input, once the format is known.
    rewriter: Option<Rewriter>,
    sink: MergedOutput<'a>,
    fields_read: u64,
    bytes_read: u64,
}

impl Merger<'_> {
    /// Whether the last field that is wanted has been read, so that no more inputs are needed.
    pub fn has_all_wanted(&self) -> bool {
        self.options.fields.as_ref().is_some_and(|wanted| self.fields_read >= wanted.last())
    }

    /// Reads `input`, and writes those of its fields that are wanted.
    pub fn add(&mut self, input: Input) -> Result<(), Error> {
        let fields = self.options.fields.as_ref().map(|wanted| wanted.after(self.fields_read));
        let options = ReadOptions { fields, join: true, ..self.options.clone() };
        let name = input.name.clone();
        let reader = Reader::open(input, &options)?;

        let read = self.rewrite(reader).map_err(|error| error.in_file(name.as_deref()))?;
        self.fields_read += read.fields;
        self.bytes_read += read.bytes;
        Ok(())
    }

    /// Writes the fields of one input, and returns what has been read of it.
    fn rewrite(&mut self, reader: Reader) -> Result<Summary, Error> {
        let from = reader.format();
        let to = *self.to.get_or_insert(from);
        if !self.is_converting {
            require_same_neighbours(from, to)?;
        }

        let to = to.description();
        let delivery = Rewriter::delivery(from.description(), to)?;
        if self.sink.framer.is_none() {
            self.sink.framer = Some(Framer::new(to)?);
        }
        self.sink.output.adapt_to(&reader);

        let rewriter = self.rewriter.get_or_insert_with(|| Rewriter::new(to));
        let batch_rewriter = BatchRewriter::new(to, reader.simd());
        reader.run(
            delivery,
            |scratch, batch| batch_rewriter.rewrite(batch, scratch),
            |_, rewritten| rewriter.write(rewritten, &mut self.sink),
        )
    }

    /// Writes any sample and the end of the output, once all the inputs have been added.
    fn write_end(&mut self) -> Result<Summary, Error> {
        let (Some(format), Some(rewriter)) = (self.to, &self.rewriter) else {
            return Err(Error::usage("there is no input"));
        };
        require_wanted_fields(self.options, self.fields_read)?;
        if self.is_converting {
            rewriter.check_end()?;
        }

        let mut fields = rewriter.fields;
        if let Some(reservoir) = self.sink.reservoir.take() {
            let sampled = reservoir.finish();
            fields = sampled.len() as u64;
            for text in &sampled {
                self.sink.write_framed(text)?;
            }
        }
        if let Some(framer) = self.sink.framer.take() {
            framer.finish(fields, &mut self.sink.output)?;
        }
        let cells = rewriter.cells;
        Ok(Summary { fields, cells, bytes: self.bytes_read, ..Summary::empty(format) })
    }
}

/// Refuses to merge inputs whose fields would get other answers in the format of the first.
fn require_same_neighbours(from: Format, to: Format) -> Result<(), Error> {
    if from.description().neighbours == to.description().neighbours {
        return Ok(());
    }
    let message = format!("it is {from}, which counts other neighbours than {to} does");
    let help = "to make one problem of them all the same, name it with --to";
    Err(Error::usage(message).with_help(help))
}

/// Where the fields of all the inputs go.
struct MergedOutput<'a> {
    output: TextWriter<'a>,
    /// It is made with the first input, before any field is written.
    framer: Option<Framer>,
    /// If only a sample is written, the fields wait here until the end.
    reservoir: Option<Reservoir>,
}

impl MergedOutput<'_> {
    fn write_framed(&mut self, text: &[u8]) -> Result<(), Error> {
        match &mut self.framer {
            Some(framer) => framer.write(text, &mut self.output),
            None => Ok(()),
        }
    }
}

impl FieldSink for MergedOutput<'_> {
    fn room(&self) -> u64 {
        // A reservoir takes one field at a time.
        if self.reservoir.is_some() { 1 } else { u64::MAX }
    }

    fn write(&mut self, fields: FieldText) -> Result<(), Error> {
        let Some(reservoir) = &mut self.reservoir else { return self.write_framed(fields.text) };
        reservoir.push(fields.text);
        if fields.ends_with_field() {
            reservoir.end_field();
        }
        Ok(())
    }
}
