//! Rewriting any accepted input as canonical text, in its own format or another.

use std::io::Write;

use super::rewrite::{FieldSink, Framer, Rewriter, Rewritten};
use super::sample::Reservoir;
pub(crate) use super::sample::Sample;
use crate::jobs::solve::TextWriter;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::summary::Summary;
use crate::pipeline::buffer::Pool;
use crate::read::{Input, ReadOptions, Reader};

/// Writes the fields of `input` as canonical text in the format `to`, or else in its own.
pub(crate) fn tidy(
    input: Input,
    options: &ReadOptions,
    to: Option<Format>,
    output: &mut (dyn Write + Send),
) -> Result<Summary, Error> {
    merge(options, to, None, output, |merger| merger.add(input))
}

/// Writes the fields of all the inputs that `add_inputs` adds as one input in the format `to`, or
/// else in that of the first. Any range of fields in `options` counts across all of them.
pub(crate) fn merge(
    options: &ReadOptions,
    to: Option<Format>,
    sample: Option<Sample>,
    output: &mut (dyn Write + Send),
    add_inputs: impl FnOnce(&mut Merger) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let mut merger = Merger {
        options,
        to,
        is_converting: to.is_some(),
        output: TextWriter::new(output),
        framer: None,
        rewriter: None,
        reservoir: sample.map(Reservoir::new),
        fields_read: 0,
        bytes: 0,
    };
    let outcome = add_inputs(&mut merger).and_then(|()| merger.write_end());
    merger.output.finish(outcome)
}

pub(crate) struct Merger<'a> {
    options: &'a ReadOptions,
    to: Option<Format>,
    /// Whether the caller has named `to`, and has not left it to the first input.
    is_converting: bool,
    output: TextWriter<'a>,
    /// These two are made once the first input has shown the format.
    framer: Option<Framer>,
    rewriter: Option<Rewriter>,
    /// Where fields wait until the end, if only a sample of them is written.
    reservoir: Option<Reservoir>,
    fields_read: u64,
    bytes: u64,
}

impl Merger<'_> {
    /// Whether the last field that is wanted has been read, so that no more inputs are needed.
    pub fn has_all_wanted(&self) -> bool {
        self.options.fields.as_ref().is_some_and(|wanted| self.fields_read >= wanted.last())
    }

    pub fn add(&mut self, input: Input) -> Result<(), Error> {
        let fields = self.options.fields.as_ref().map(|wanted| wanted.after(self.fields_read));
        let options = ReadOptions { fields, join: true, ..self.options.clone() };
        let name = input.name.clone();
        let reader = Reader::open(input, &options)?;
        let to = *self.to.get_or_insert(reader.format());
        let from = reader.format();
        if !self.is_converting && from.description().neighbours != to.description().neighbours {
            let message = format!("it is {from}, which counts other neighbours than {to} does");
            let help = "to make one problem of them all the same, name it with --to";
            return Err(Error::usage(message).in_file(name.as_deref()).with_help(help));
        }
        let read = self.write_one(reader, to).map_err(|error| error.in_file(name.as_deref()))?;
        self.fields_read += read.fields;
        self.bytes += read.bytes;
        Ok(())
    }

    fn write_end(&mut self) -> Result<Summary, Error> {
        let (Some(format), Some(rewriter)) = (self.to, &self.rewriter) else {
            return Err(Error::usage("there is no input"));
        };
        super::require_fields(self.options, self.fields_read)?;
        let mut fields = rewriter.fields;
        let cells = rewriter.cells;
        if let Some(kept) = self.reservoir.take().map(Reservoir::finish) {
            fields = kept.len() as u64;
            for text in &kept {
                self.write(text, 1, true)?;
            }
        }
        if let Some(framer) = self.framer.take() {
            framer.finish(fields, &mut self.output)?;
        }
        Ok(Summary { fields, cells, bytes: self.bytes, ..Summary::empty(format) })
    }

    fn write_one(&mut self, reader: Reader, to: Format) -> Result<Summary, Error> {
        let (from, to, pool) = (reader.format().description(), to.description(), Pool::default());
        let delivery = Rewriter::delivery(from, to)?;
        self.framer = Some(self.framer.take().map_or_else(|| Framer::new(to), Ok)?);
        self.output.is_eager = reader.can_stall();
        let mut rewriter = self.rewriter.take().unwrap_or_else(|| Rewriter::new(to));
        let read = reader.run(
            delivery,
            |(): &mut (), batch| Rewritten::new(batch, to, &pool),
            |_, rewritten| rewriter.write(rewritten, self),
        );
        self.rewriter = Some(rewriter);
        read
    }
}

impl FieldSink for Merger<'_> {
    fn room(&self) -> u64 {
        if self.reservoir.is_some() { 1 } else { u64::MAX }
    }

    fn write(&mut self, text: &[u8], _fields: u64, is_at_end: bool) -> Result<(), Error> {
        if let Some(reservoir) = &mut self.reservoir {
            reservoir.add(text, is_at_end);
            return Ok(());
        }
        self.framer.iter_mut().try_for_each(|framer| framer.write(text, &mut self.output))
    }
}
