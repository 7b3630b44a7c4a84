//! A field in memory, to draw tests on and to feed wrong solutions.

use std::ops::{Index, IndexMut};

use crate::jobs::generate::Random;
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::field::Size;
pub(crate) use crate::model::format::Offset;
use crate::model::format::{Format, Header, Neighbourhood};
use crate::read::{Delivery, Input, ReadOptions, Reader, Tuning};

/// In the order of a format's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Safe,
    /// Or a bomb.
    Mine,
    Detector,
}

/// A place in a grid, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub row: usize,
    pub col: usize,
}

pub(crate) const fn at(row: usize, col: usize) -> Position {
    Position { row, col }
}

pub(crate) const AROUND: [Offset; 8] = Neighbourhood::AROUND;

/// The furthest that a solution looks, in rows or in columns.
pub(crate) const REACH: usize = Neighbourhood::REACH;

/// It has at least one row and one column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<Cell>,
}

impl Grid {
    pub fn from_fn(size: Size, mut cell: impl FnMut(Position) -> Cell) -> Self {
        let (rows, cols) = (size.rows as usize, size.cols);
        let mut cells = Vec::with_capacity(rows * cols);
        (0..rows).for_each(|row| cells.extend((0..cols).map(|col| cell(at(row, col)))));
        Self { rows, cols, cells }
    }

    pub fn filled(size: Size, cell: Cell) -> Self {
        Self::from_fn(size, |_| cell)
    }

    pub fn mined(size: Size, mut is_mine: impl FnMut(Position) -> bool) -> Self {
        Self::from_fn(size, |at| if is_mine(at) { Cell::Mine } else { Cell::Safe })
    }

    /// Bit `i` of `mines` is cell `i`.
    pub fn from_bits(size: Size, mines: u32) -> Self {
        Self::mined(size, |at| mines >> (at.row * size.cols + at.col) & 1 == 1)
    }

    /// From rows separated by `/`, with `*` for a mine and `D` for a detector.
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<&[u8]> = picture.split('/').map(str::as_bytes).collect();
        Self::from_fn(Size::new(rows.len() as u64, rows[0].len()), |at| {
            match rows[at.row][at.col] {
                b'*' => Cell::Mine,
                b'D' => Cell::Detector,
                _ => Cell::Safe,
            }
        })
    }

    /// From the canonical rows of a whole field.
    pub fn parse(text: &[u8], size: Size, format: Format) -> Self {
        let rows = format.description().rows;
        let (stride, mut cells) =
            (rows.stride(size.cols), Vec::with_capacity(size.cells() as usize));
        let cell = move |byte: u8| match (byte == rows.safe, byte == rows.mine) {
            (true, _) => Cell::Safe,
            (_, true) => Cell::Mine,
            _ => Cell::Detector,
        };
        for row in text.chunks(stride).take(size.rows as usize) {
            if rows.spaced {
                cells.extend(row.as_chunks::<2>().0.iter().map(|pair| cell(pair[0])));
            } else {
                cells.extend(row[..size.cols].iter().map(|&byte| cell(byte)));
            }
        }
        Self { rows: size.rows as usize, cols: size.cols, cells }
    }

    pub fn size(&self) -> Size {
        Size::new(self.rows as u64, self.cols)
    }

    pub fn places(&self) -> impl Iterator<Item = Position> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| at(row, col)))
    }

    pub fn count(&self, kind: Cell) -> usize {
        // Sums in one byte are taken a vector at a time.
        let in_part = |part: &[Cell]| part.iter().map(|&cell| u8::from(cell == kind)).sum::<u8>();
        self.cells.chunks(128).map(|part| usize::from(in_part(part))).sum()
    }

    /// For each cell, the sum of the weights of those `steps` that lead from it to a mine. No step
    /// may go further than [`REACH`].
    pub fn sum_around(&self, steps: impl IntoIterator<Item = (Offset, u8)>) -> Vec<u8> {
        // With an empty margin around the rows, each step is one pass over flat bytes.
        let width = self.cols + REACH;
        let (origin, len) = (REACH * width + REACH, self.rows * width);
        let mut mines = vec![0u8; len + 2 * origin];
        for (masks, row) in mines[origin..].chunks_mut(width).zip(self.cells.chunks(self.cols)) {
            masks
                .iter_mut()
                .zip(row)
                .for_each(|(mask, &cell)| *mask = if cell == Cell::Mine { u8::MAX } else { 0 });
        }
        let mut sums = vec![0u8; len];
        for ([down, right], weight) in steps {
            let masks = &mines[origin.wrapping_add_signed(down * width as isize + right)..];
            sums.iter_mut()
                .zip(masks)
                .for_each(|(sum, mask)| *sum = sum.wrapping_add(mask & weight));
        }
        (1..self.rows).for_each(|row| {
            sums.copy_within(row * width..row * width + self.cols, row * self.cols)
        });
        sums.truncate(self.cells.len());
        sums
    }

    /// Where `step` leads, if that is within the grid.
    pub fn step(&self, from: Position, [down, right]: Offset) -> Option<Position> {
        let to = at(from.row.wrapping_add_signed(down), from.col.wrapping_add_signed(right));
        (to.row < self.rows && to.col < self.cols).then_some(to)
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(Size::new(self.cols as u64, self.rows), |to| self[at(to.col, to.row)])
    }

    /// Copies `stamp` in with its top left corner at `corner`. What lies outside is left off.
    pub fn stamp(&mut self, stamp: &Self, corner: Position) {
        for from in stamp.places() {
            if let Some(to) = self.step(corner, [from.row as isize, from.col as isize]) {
                self[to] = stamp[from];
            }
        }
    }
}

impl Index<Position> for Grid {
    type Output = Cell;

    fn index(&self, at: Position) -> &Cell {
        &self.cells[at.row * self.cols + at.col]
    }
}

impl IndexMut<Position> for Grid {
    fn index_mut(&mut self, at: Position) -> &mut Cell {
        &mut self.cells[at.row * self.cols + at.col]
    }
}

/// A field with more mines than this lists their positions out of order, as its format allows.
const MOST_IN_ORDER: usize = 8;

/// The canonical input that holds `fields`.
pub(crate) fn input_text(format: Format, fields: &[Grid]) -> Vec<u8> {
    let format = format.description();
    let (mut text, kinds) = (format.opening(fields.len() as u64), format.rows.kinds());
    for grid in fields {
        let count = grid.count(Cell::Mine);
        format.header.write(Header { size: grid.size(), mines: count as u64 }, &mut text);
        if let Some(positions) = &format.positions {
            let (mut mines, mut random) = (
                grid.places().filter(|&at| grid[at] == Cell::Mine).collect::<Vec<_>>(),
                Random::new(count as u64),
            );
            (1..count)
                .filter(|_| count > MOST_IN_ORDER)
                .for_each(|index| mines.swap(index, random.between(0, index)));
            mines
                .iter()
                .for_each(|mine| positions.write([mine.row as u64, mine.col as u64], &mut text));
        } else {
            let cells: Vec<u8> = grid.cells.iter().map(|&cell| kinds[cell as usize]).collect();
            let width = if format.header.is_on_field_line { cells.len() } else { grid.cols };
            cells.chunks(width).for_each(|row| format.rows.write(row, &mut text));
        }
    }
    text.drain(..format.first_field_skips().min(text.len()));
    text.extend(format.closing());
    text
}

/// The fields of a text, read as leniently as `solve` does. None may have more than `most_cells`.
pub(crate) fn read_fields(
    input: Input,
    options: &ReadOptions,
    most_cells: u64,
) -> Result<(Format, Vec<Grid>), Error> {
    let name = input.name.clone();
    let options = ReadOptions {
        tuning: Tuning { hold: 2 * most_cells as usize, ..Tuning::default() },
        ..options.clone()
    };
    let reader = Reader::open(input, &options)?;
    let (format, mut fields, mut cells) = (reader.format(), Vec::new(), 0u64);
    let keep = |batch: &Batch, ()| {
        batch.pieces().try_for_each(|piece| {
            cells = cells.saturating_add(piece.extent.size.cells());
            if cells > most_cells {
                return Err(Error::usage(format_args!(
                    "found more than {most_cells} cells, which is too many to hold"
                ))
                .in_file(name.as_deref()));
            }
            fields.push(Grid::parse(&piece.text(), piece.extent.size, format));
            Ok(())
        })
    };
    reader.run(Delivery::Rows, |(): &mut (), _| (), keep)?;
    Ok((format, fields))
}
