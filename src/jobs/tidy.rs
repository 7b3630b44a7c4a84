//! Rewriting any accepted input as canonical text, in its own format or another.

use std::io::Write;

use super::rewrite::{FieldSink, Framer, Rewriter, Rewritten};
use super::sample::Reservoir;
pub(crate) use super::sample::Sample;
use crate::jobs::solve::TextWriter;
use crate::model::error::Error;
use crate::model::format::FormatSpec;
use crate::model::summary::Summary;
use crate::pipeline::buffer::Pool;
use crate::read::{Input, ReadOptions, Reader};

/// Writes the fields of `inputs` as one input in the format `to`, or else in that of the first.
/// Any range of fields in `options` counts across all of them.
pub(crate) fn tidy<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>, Error>>,
    options: &ReadOptions,
    to: Option<FormatSpec>,
    sample: Option<Sample>,
    output: &mut (dyn Write + Send),
) -> Result<Summary, Error> {
    let mut tidied = Tidied {
        output: TextWriter::new(output),
        framer: None,
        rewriter: None,
        reservoir: sample.map(Reservoir::new),
        bytes: 0,
    };
    let outcome = tidied.write_all(inputs, options, to);
    tidied.output.finish(outcome)
}

struct Tidied<'a> {
    output: TextWriter<'a>,
    /// These two are made once the first input has shown the format.
    framer: Option<Framer>,
    rewriter: Option<Rewriter>,
    /// Where fields wait until the end, if only a sample of them is written.
    reservoir: Option<Reservoir>,
    bytes: u64,
}

impl Tidied<'_> {
    fn write_all<'a>(
        &mut self,
        inputs: impl IntoIterator<Item = Result<Input<'a>, Error>>,
        options: &ReadOptions,
        mut to: Option<FormatSpec>,
    ) -> Result<Summary, Error> {
        let (mut inputs, mut fields_read) = (inputs.into_iter(), 0);
        while options.fields.as_ref().is_none_or(|wanted| fields_read < wanted.last())
            && let Some(input) = inputs.next()
        {
            let fields = options.fields.as_ref().map(|wanted| wanted.after(fields_read));
            let (input, options) = (input?, ReadOptions { fields, join: true, ..options.clone() });
            let name = input.name.clone();
            let reader = Reader::open(input, &options)?;
            let target = *to.get_or_insert(reader.format());
            let read =
                self.write_one(reader, target).map_err(|error| error.in_file(name.as_deref()))?;
            (fields_read, self.bytes) = (fields_read + read.fields, self.bytes + read.bytes);
        }
        let (Some(format), Some(rewriter)) = (to, &self.rewriter) else {
            return Err(Error::usage("there is no input"));
        };
        super::require_fields(options, fields_read)?;
        let (mut fields, cells) = (rewriter.fields, rewriter.cells);
        if let Some(kept) = self.reservoir.take().map(Reservoir::finish) {
            fields = kept.len() as u64;
            kept.iter().try_for_each(|text| self.write(text, 1, true))?;
        }
        self.framer.take().map(|framer| framer.finish(fields, &mut self.output)).transpose()?;
        Ok(Summary { fields, cells, bytes: self.bytes, ..Summary::empty(format) })
    }

    fn write_one(&mut self, reader: Reader, to: FormatSpec) -> Result<Summary, Error> {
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

impl FieldSink for Tidied<'_> {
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
