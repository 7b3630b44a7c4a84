//! Rewriting any accepted input as canonical text.

use std::io::Write;

use crate::error::Error;
use crate::format::TERMINATOR;
use crate::io::batch::Batch;
use crate::io::buffer::{Buffer, Pool};
use crate::jobs::solve::TextWriter;
use crate::progress::Summary;
use crate::read::{Input, ReadOptions, Reader};

pub(crate) fn tidy(
    input: Input,
    options: &ReadOptions,
    output: &mut (dyn Write + Send),
) -> Result<Summary, Error> {
    let reader = Reader::open(input, options)?;
    let (pool, mut output) = (Pool::default(), TextWriter::new(output, &reader));
    let outcome = reader
        .run(|(): &mut (), batch| text_of(batch, &pool), |_, text| output.write(&text))
        .and_then(|summary| {
            let ending = if summary.format.traits().terminated { TERMINATOR } else { b"" };
            output.write(ending).map(|()| summary)
        });
    output.finish(outcome)
}

fn text_of(batch: &Batch, pool: &Pool) -> Buffer {
    let mut text = pool.take();
    for piece in batch.pieces() {
        let extent = &piece.extent;
        if extent.starts_field() {
            text.push(extent.size.header().bytes());
        }
        let (stride, own) = (batch.format.stride(extent.size.cols), extent.own_in_text());
        let mut at = 0;
        for part in piece.parts() {
            let within = |row: usize| (row * stride).saturating_sub(at).min(part.len());
            text.push(&part[within(own.start)..within(own.end)]);
            at += part.len();
        }
    }
    text
}
