//! The fields of a file or stream, one at a time, for a caller that pulls them.

use std::collections::VecDeque;

use crate::model::batch::{Batch, Piece};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{DETECTOR, Format, Puzzle};
use crate::read::Reader;

type Batches<'a> = Box<dyn Iterator<Item = Result<Batch, Error>> + Send + 'a>;

/// An iterator over the fields of an input, from [`Solver::fields`](crate::Solver::fields). It ends
/// after its first error.
pub struct FieldReader<'a> {
    /// It is `None` after the end, or an error.
    batches: Option<Batches<'a>>,
    format: Format,
    /// The cells so far of a field that comes in bands.
    cells: Vec<u8>,
    ready: VecDeque<Result<OwnedField, Error>>,
}

/// One field of a [`FieldReader`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedField {
    number: u64,
    size: Size,
    cells: Vec<u8>,
}

impl OwnedField {
    /// Its place in the input, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.size.rows as usize
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// Its cells, row by row: 0 for a safe cell, 1 for a mine or bomb, and 5 for a detector.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
}

impl<'a> FieldReader<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        let format = reader.format();
        let batches: Batches = Box::new(reader.into_batches());
        Self { batches: Some(batches), format, cells: Vec::new(), ready: VecDeque::new() }
    }

    /// The format, given or detected.
    pub fn format(&self) -> Format {
        self.format
    }

    fn add(&mut self, piece: Piece) -> Result<(), Error> {
        let (format, extent) = (self.format.description(), &piece.extent);
        // Positions have all been read by now, but a header may promise rows that never come.
        let is_certain = format.positions.is_some() && extent.starts_field();
        let more = if is_certain { extent.size.cells() } else { extent.own_cells() };
        if self.cells.try_reserve(more.try_into().unwrap_or(usize::MAX)).is_err() {
            let message = format!("a field of {} does not fit the memory", extent.size);
            return Err(Error::usage(message).in_field(extent.number));
        }
        let (mine, has_detectors) = (format.rows.mine, format.puzzle == Puzzle::Detector);
        let code =
            |&cell: &u8| if has_detectors && cell == DETECTOR { 5 } else { u8::from(cell == mine) };
        let (text, stride, own) =
            (piece.text(), format.stride(extent.size.cols), extent.own_in_text());
        for row in text[own.start * stride..own.end * stride].chunks(stride) {
            self.cells.extend(row[..stride - 1].iter().step_by(format.rows.pitch()).map(code));
        }
        if extent.ends_field() {
            let cells = std::mem::take(&mut self.cells);
            self.ready.push_back(Ok(OwnedField {
                number: extent.number,
                size: extent.size,
                cells,
            }));
        }
        Ok(())
    }
}

impl Iterator for FieldReader<'_> {
    type Item = Result<OwnedField, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let mut batches = self.batches.take()?;
            match batches
                .next()?
                .and_then(|batch| batch.pieces().try_for_each(|piece| self.add(piece)))
            {
                Ok(()) => self.batches = Some(batches),
                Err(error) => self.ready.push_back(Err(error)),
            }
        }
        self.ready.pop_front()
    }
}

impl std::iter::FusedIterator for FieldReader<'_> {}

impl std::fmt::Debug for FieldReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FieldReader").field("format", &self.format).finish_non_exhaustive()
    }
}
