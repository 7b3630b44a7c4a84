//! The fields of a file or stream, one at a time, for a caller that pulls them.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;

use crate::model::batch::{Batch, Extent, Piece};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{DETECTOR, Format, Puzzle};
use crate::read::Reader;

/// The value of a detector in [`OwnedField::cells`].
const DETECTOR_VALUE: u8 = 5;

/// One field of a [`FieldReader`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedField {
    number: u64,
    size: Size,
    cells: Vec<u8>,
}

impl OwnedField {
    /// The field's place in the input, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The field's height.
    pub fn rows(&self) -> usize {
        self.size.rows as usize
    }

    /// The field's width.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// The field's cells, row by row: 0 for a safe cell, 1 for a mine or bomb, and 5 for a
    /// detector.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
}

type Batches<'a> = Box<dyn Iterator<Item = Result<Batch, Error>> + Send + 'a>;

/// An iterator over the fields of an input, from [`Solver::fields`](crate::Solver::fields).
///
/// It ends after its first error.
pub struct FieldReader<'a> {
    /// It is `None` after the end of the input, or after an error.
    batches: Option<Batches<'a>>,
    format: Format,
    /// The cells so far of the current field, which may come in several bands.
    cells: Vec<u8>,
    /// The fields of the last batch that have not been returned yet, and then any error.
    ready: VecDeque<Result<OwnedField, Error>>,
}

impl<'a> FieldReader<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        let format = reader.format();
        let batches: Batches = Box::new(reader.into_batches());
        Self { batches: Some(batches), format, cells: Vec::new(), ready: VecDeque::new() }
    }

    /// The format of the input, as it was set or detected.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Reads one batch, and queues the fields that end in it.
    fn read_batch(&mut self) -> Result<(), Error> {
        let Some(batch) = self.batches.as_mut().and_then(Iterator::next) else {
            self.batches = None;
            return Ok(());
        };
        batch?.pieces().try_for_each(|piece| self.add_piece(&piece))
    }

    fn add_piece(&mut self, piece: &Piece) -> Result<(), Error> {
        let extent = &piece.extent;
        self.reserve_cells(extent)?;
        self.push_cells(piece);
        if extent.ends_field() {
            let cells = std::mem::take(&mut self.cells);
            let field = OwnedField { number: extent.number, size: extent.size, cells };
            self.ready.push_back(Ok(field));
        }
        Ok(())
    }

    /// Makes room for the cells of `extent`, and fails without aborting if there is no memory.
    fn reserve_cells(&mut self, extent: &Extent) -> Result<(), Error> {
        // A list of positions has been read in full by now, so its whole field is certain to come.
        // A header above rows may promise more of them than the input holds.
        let has_positions = self.format.description().positions.is_some();
        let reserves_whole_field = has_positions && extent.starts_field();
        let cells = if reserves_whole_field { extent.size.cells() } else { extent.own_cells() };

        let cells = usize::try_from(cells).unwrap_or(usize::MAX);
        if self.cells.try_reserve(cells).is_err() {
            let message = format!("a field of {} does not fit the memory", extent.size);
            return Err(Error::usage(message).in_field(extent.number));
        }
        Ok(())
    }

    /// Appends the value of each cell in the own rows of `piece`.
    fn push_cells(&mut self, piece: &Piece) {
        let format = self.format.description();
        let mine = format.rows.mine;
        let has_detectors = format.puzzle == Puzzle::Detector;
        let value_of = |&cell: &u8| {
            if has_detectors && cell == DETECTOR { DETECTOR_VALUE } else { u8::from(cell == mine) }
        };

        let text = piece.text();
        let stride = format.stride(piece.extent.size.cols);
        let own_rows = piece.extent.own_in_text();
        for row in text[own_rows.start * stride..own_rows.end * stride].chunks(stride) {
            let cells = row[..stride - 1].iter().step_by(format.rows.pitch());
            self.cells.extend(cells.map(value_of));
        }
    }
}

impl Iterator for FieldReader<'_> {
    type Item = Result<OwnedField, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.batches.is_some() {
            if let Err(error) = self.read_batch() {
                self.batches = None;
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}

impl FusedIterator for FieldReader<'_> {}

impl fmt::Debug for FieldReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldReader").field("format", &self.format).finish_non_exhaustive()
    }
}
