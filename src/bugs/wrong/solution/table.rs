//! The arrays of bytes that a solution keeps, within one field and from one field to the next.

use crate::bugs::grid::{Position, at};

/// One byte for each cell of a field, such as its hint.
#[derive(Clone, Default)]
pub(super) struct Table {
    pub rows: usize,
    pub cols: usize,
    /// The bytes in reading order.
    pub bytes: Vec<u8>,
}

impl Table {
    /// The bytes of a row, from a column on. The slice is empty if `from` is outside the table.
    pub fn rest_of_row(&self, from: Position) -> &[u8] {
        let row_start = from.row * self.cols;
        self.bytes.get(row_start + from.col..row_start + self.cols).unwrap_or_default()
    }

    pub fn row(&self, row: usize) -> &[u8] {
        self.rest_of_row(at(row, 0))
    }

    pub fn transposed(&self) -> Self {
        let mut bytes = Vec::with_capacity(self.bytes.len());
        for col in 0..self.cols {
            bytes.extend((0..self.rows).map(|row| self.bytes[row * self.cols + col]));
        }
        Self { rows: self.cols, cols: self.rows, bytes }
    }

    fn get(&self, position: Position) -> Option<u8> {
        if position.row < self.rows && position.col < self.cols {
            Some(self.bytes[position.row * self.cols + position.col])
        } else {
            None
        }
    }
}

/// A global array that is never cleared. Each field overwrites only its own top left part of it.
#[derive(Default)]
pub(super) struct Leftovers {
    /// What each field wrote, the latest last. A table that a later one covers is dropped, so these
    /// never hold more than the input does.
    tables: Vec<Table>,
}

impl Leftovers {
    pub fn overwrite(&mut self, table: Table) {
        self.tables.retain(|old| old.rows > table.rows || old.cols > table.cols);
        self.tables.push(table);
    }

    /// The byte that was last written at a position, or zero if none was.
    pub fn get(&self, position: Position) -> u8 {
        self.tables.iter().rev().find_map(|table| table.get(position)).unwrap_or(0)
    }

    pub fn clear(&mut self) {
        self.tables.clear();
    }
}
