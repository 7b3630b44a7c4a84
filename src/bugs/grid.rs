//! A field in memory. Designed tests are drawn on grids, and wrong solutions are run on them.
//!
//! An audit passes gigabytes through [`Grid::parse`], [`Grid::count`] and [`Grid::sum_around`], so
//! their loops are written for the compiler to vectorise.

use std::ops::{Index, IndexMut};

use crate::jobs::generate::Random;
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, Format, Header, Neighbourhood, Offset};
use crate::read::{Delivery, Input, ReadOptions, Reader, Tuning};

/// The steps from a cell to the eight cells that touch it.
pub(crate) const AROUND: [Offset; 8] = Neighbourhood::AROUND;

/// The furthest that a solution looks from a cell, in rows or in columns.
pub(super) const MAX_REACH: usize = Neighbourhood::MAX_REACH;

/// A field with more mines than this lists their positions out of order, as its format allows.
const MAX_MINES_IN_ORDER: usize = 8;

/// What a cell holds. The variants are in the order in which a format's `kinds` lists their bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Safe,
    /// A mine, or a bomb in the detector puzzle.
    Mine,
    Detector,
}

impl Cell {
    /// The cell that `byte` stands for, given the format's bytes for a safe cell and a mine.
    #[inline(always)]
    fn from_byte(byte: u8, safe: u8, mine: u8) -> Self {
        if byte == safe {
            Self::Safe
        } else if byte == mine {
            Self::Mine
        } else {
            Self::Detector
        }
    }
}

/// The row and column of a cell, counted from 0. Positions compare in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub row: usize,
    pub col: usize,
}

/// Shorthand for a [`Position`].
pub(crate) const fn at(row: usize, col: usize) -> Position {
    Position { row, col }
}

/// The cells of one field, which has at least one row and one column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// The cells in reading order.
    pub cells: Vec<Cell>,
}

impl Grid {
    /// Calls `cell_at` for each position, in reading order.
    pub(super) fn from_fn(size: Size, mut cell_at: impl FnMut(Position) -> Cell) -> Self {
        let rows = size.rows as usize;
        let cols = size.cols;
        let mut cells = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            cells.extend((0..cols).map(|col| cell_at(at(row, col))));
        }
        Self { rows, cols, cells }
    }

    pub(super) fn filled(size: Size, cell: Cell) -> Self {
        Self::from_fn(size, |_| cell)
    }

    /// A grid that has a mine wherever `is_mine` holds, and is safe elsewhere.
    pub(super) fn mined(size: Size, mut is_mine: impl FnMut(Position) -> bool) -> Self {
        Self::from_fn(size, |position| if is_mine(position) { Cell::Mine } else { Cell::Safe })
    }

    /// A grid in which cell `i`, in reading order, is a mine if bit `i` of `mines` is set.
    pub(super) fn from_bits(size: Size, mines: u32) -> Self {
        Self::mined(size, |position| {
            let index = position.row * size.cols + position.col;
            (mines >> index) & 1 == 1
        })
    }

    /// Reads a picture whose rows are separated by `/`, with `*` for a mine and `D` for a detector.
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<&[u8]> = picture.split('/').map(str::as_bytes).collect();
        let size = Size::new(rows.len() as u64, rows[0].len());
        Self::from_fn(size, |position| match rows[position.row][position.col] {
            b'*' => Cell::Mine,
            b'D' => Cell::Detector,
            _ => Cell::Safe,
        })
    }

    /// Reads the canonical rows of a whole field.
    pub fn parse(text: &[u8], size: Size, format: Format) -> Self {
        let row_format = format.description().rows;
        let cell_of = move |byte| Cell::from_byte(byte, row_format.safe, row_format.mine);
        let rows = size.rows as usize;
        let cols = size.cols;

        let mut cells = Vec::with_capacity(rows * cols);
        for row in text.chunks(row_format.stride(cols)).take(rows) {
            if row_format.spaced {
                // Each cell is followed by a separator or by the line feed.
                let (pairs, _) = row.as_chunks::<2>();
                cells.extend(pairs.iter().map(|pair| cell_of(pair[0])));
            } else {
                cells.extend(row[..cols].iter().map(|&byte| cell_of(byte)));
            }
        }
        Self { rows, cols, cells }
    }

    pub fn size(&self) -> Size {
        Size::new(self.rows as u64, self.cols)
    }

    pub(super) fn header(&self) -> Header {
        Header { size: self.size(), mines: self.count(Cell::Mine) as u64 }
    }

    /// Every position, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| at(row, col)))
    }

    /// The positions of the cells of one kind, in reading order.
    pub(super) fn positions_of(&self, kind: Cell) -> impl Iterator<Item = Position> {
        // Scanning the flat cells is faster than indexing the grid at every position.
        let matches = self.cells.iter().enumerate().filter(move |&(_, &cell)| cell == kind);
        matches.map(|(index, _)| at(index / self.cols, index % self.cols))
    }

    /// The number of cells of one kind.
    pub fn count(&self, kind: Cell) -> usize {
        // The count of a block fits in one byte, so the compiler adds a vector of cells at a time.
        const BLOCK_LEN: usize = 128;
        let mut count = 0;
        for block in self.cells.chunks(BLOCK_LEN) {
            let in_block: u8 = block.iter().map(|&cell| u8::from(cell == kind)).sum();
            count += usize::from(in_block);
        }
        count
    }

    /// For each cell, the sum of the weights of those `steps` that lead from it to a mine. No step
    /// may go further than [`MAX_REACH`].
    pub fn sum_around(&self, steps: impl IntoIterator<Item = (Offset, u8)>) -> Vec<u8> {
        // The mines are copied into a buffer with an empty margin on every side. No step can leave
        // that buffer, so each step is one branch-free pass over flat bytes.
        let stride = self.cols + MAX_REACH;
        let first_cell = MAX_REACH * stride + MAX_REACH;
        let len = self.rows * stride;

        let mut mine_masks = vec![0u8; first_cell + len + first_cell];
        let mask_rows = mine_masks[first_cell..].chunks_mut(stride);
        for (mask_row, row) in mask_rows.zip(self.cells.chunks(self.cols)) {
            for (mask, &cell) in mask_row.iter_mut().zip(row) {
                *mask = if cell == Cell::Mine { u8::MAX } else { 0 };
            }
        }

        let mut sums = vec![0u8; len];
        for ([down, right], weight) in steps {
            let first_neighbour = first_cell.wrapping_add_signed(down * stride as isize + right);
            for (sum, mask) in sums.iter_mut().zip(&mine_masks[first_neighbour..]) {
                *sum = sum.wrapping_add(mask & weight);
            }
        }

        crop(&mut sums, stride, self.rows, self.cols);
        sums
    }

    /// The position that a step leads to, if it is within the grid.
    pub fn step(&self, from: Position, [down, right]: Offset) -> Option<Position> {
        // A step above or left of the grid wraps to a huge index, which fails the same test.
        let row = from.row.wrapping_add_signed(down);
        let col = from.col.wrapping_add_signed(right);
        if row < self.rows && col < self.cols { Some(at(row, col)) } else { None }
    }

    /// The number of mines among the `neighbours` of `cell`.
    pub fn mines_around(&self, cell: Position, neighbours: &Neighbourhood) -> usize {
        let around = neighbours.offsets().iter().filter_map(|&offset| self.step(cell, offset));
        around.filter(|&neighbour| self[neighbour] == Cell::Mine).count()
    }

    pub(super) fn transposed(&self) -> Self {
        let size = Size::new(self.cols as u64, self.rows);
        Self::from_fn(size, |to| self[at(to.col, to.row)])
    }

    /// Copies `pattern` in, with its top left cell at `corner`. What falls outside is left off.
    pub(super) fn stamp(&mut self, pattern: &Self, corner: Position) {
        for from in pattern.positions() {
            if let Some(to) = self.step(corner, [from.row as isize, from.col as isize]) {
                self[to] = pattern[from];
            }
        }
    }
}

impl Index<Position> for Grid {
    type Output = Cell;

    fn index(&self, position: Position) -> &Cell {
        &self.cells[position.row * self.cols + position.col]
    }
}

impl IndexMut<Position> for Grid {
    fn index_mut(&mut self, position: Position) -> &mut Cell {
        &mut self.cells[position.row * self.cols + position.col]
    }
}

/// Keeps only the first `rows` and `cols` of `bytes`, whose rows are `stride` bytes long.
pub(super) fn crop(bytes: &mut Vec<u8>, stride: usize, rows: usize, cols: usize) {
    if cols < stride {
        for row in 1..rows {
            let start = row * stride;
            bytes.copy_within(start..start + cols, row * cols);
        }
    }
    bytes.truncate(rows * cols);
}

/// The canonical input that holds `fields`.
pub(crate) fn input_text(format: Format, fields: &[Grid]) -> Vec<u8> {
    let format = format.description();
    let mut text = format.opening(fields.len() as u64);
    for grid in fields {
        write_field(format, grid, &mut text);
    }

    let skipped = format.bytes_dropped_from_first_field().min(text.len());
    text.drain(..skipped);
    text.extend(format.closing());
    text
}

/// Appends the header of `grid`, and its rows or the positions of its mines.
pub(super) fn write_field(format: &Description, grid: &Grid, text: &mut Vec<u8>) {
    format.header.write(grid.header(), text);
    if let Some(positions) = &format.positions {
        for mine in mines_as_listed(grid) {
            positions.write([mine.row as u64, mine.col as u64], text);
        }
    } else {
        write_rows(format, grid, text);
    }
}

/// The mines of `grid`, in the order in which an input lists them. A long list is shuffled, with a
/// seed that depends only on its length.
fn mines_as_listed(grid: &Grid) -> Vec<Position> {
    let mut mines: Vec<Position> = grid.positions_of(Cell::Mine).collect();
    if mines.len() > MAX_MINES_IN_ORDER {
        let mut random = Random::new(mines.len() as u64);
        for index in 1..mines.len() {
            mines.swap(index, random.between(0, index));
        }
    }
    mines
}

fn write_rows(format: &Description, grid: &Grid, text: &mut Vec<u8>) {
    let cell_bytes = format.rows.kinds();
    let cells: Vec<u8> = grid.cells.iter().map(|&cell| cell_bytes[cell as usize]).collect();
    let cells_per_line = if format.header.is_on_field_line { cells.len() } else { grid.cols };
    for line in cells.chunks(cells_per_line) {
        format.rows.write(line, text);
    }
}

/// Reads the format and the fields of an input, as leniently as `solve` does. Fails if the fields
/// have more than `max_cells` cells between them.
pub(crate) fn read_fields(
    input: Input,
    options: &ReadOptions,
    max_cells: u64,
) -> Result<(Format, Vec<Grid>), Error> {
    let name = input.name.clone();
    // A cell takes at most two bytes, so the reader delivers every field that is allowed whole.
    let tuning = Tuning { max_held_len: 2 * max_cells as usize, ..Tuning::default() };
    let reader = Reader::open(input, &ReadOptions { tuning, ..options.clone() })?;
    let format = reader.format();

    let mut fields = Vec::new();
    let mut cells = 0u64;
    let keep_fields = |batch: &Batch, ()| {
        for piece in batch.pieces() {
            cells = cells.saturating_add(piece.extent.size.cells());
            if cells > max_cells {
                return Err(too_many_cells(max_cells).in_file(name.as_deref()));
            }
            fields.push(Grid::parse(&piece.text(), piece.extent.size, format));
        }
        Ok(())
    };
    let no_parallel_work = |(): &mut (), _: &Batch| ();
    reader.run(Delivery::Rows, no_parallel_work, keep_fields)?;
    Ok((format, fields))
}

fn too_many_cells(max_cells: u64) -> Error {
    Error::usage(format_args!("found more than {max_cells} cells, which is too many to hold"))
}
