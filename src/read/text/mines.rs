//! The mines of a field that is given by positions, with no cell named twice.

use std::collections::HashSet;

use crate::model::field::Size;

/// For a field of up to this many bytes, a bitmap of its mines takes less time than hashing.
const MAX_BITMAP_BITS: u64 = 1 << 20;
/// Room is reserved for at most this many mines, so that a header alone cannot claim much memory.
const MAX_RESERVED_MINES: u64 = 4096;

#[derive(Default)]
pub struct MineList {
    /// The offset that each mine would have in the field's rows, in the order given. A row takes
    /// one byte for each cell and one for its line feed.
    pub offsets: Vec<u64>,
    size: Size,
    /// Positions in reading order cannot repeat, so this is built only once they leave that order.
    seen: Option<OffsetSet>,
}

impl MineList {
    /// An empty list for a field whose header promises this many `mines`.
    pub fn new(size: Size, mines: u64) -> Self {
        let offsets = Vec::with_capacity(mines.min(MAX_RESERVED_MINES) as usize);
        Self { offsets, size, seen: None }
    }

    /// Adds mines for as long as [`MineList::push`] accepts them, and returns how many it added.
    #[inline(always)]
    pub fn extend(&mut self, mut cells: impl Iterator<Item = [u64; 2]>) -> usize {
        let len_before = self.offsets.len();
        if let Some(cell) = self.extend_in_reading_order(&mut cells)
            && self.push(cell)
        {
            for cell in cells {
                if !self.push(cell) {
                    break;
                }
            }
        }
        self.offsets.len() - len_before
    }

    /// Adds mines for as long as they are in the field and in reading order. Returns the first
    /// that is not.
    #[inline(always)]
    fn extend_in_reading_order(
        &mut self,
        cells: &mut impl Iterator<Item = [u64; 2]>,
    ) -> Option<[u64; 2]> {
        let rows = self.size.rows;
        let cols = self.size.cols as u64;
        let mut min_offset = match self.offsets.last() {
            // Once the order has been left, every mine must be looked up.
            _ if self.seen.is_some() => u64::MAX,
            Some(last) => last + 1,
            None => 0,
        };

        // The vector is moved to a local, so that the loop can keep all its state in registers.
        let mut offsets = std::mem::take(&mut self.offsets);
        let mut push_if_next = |[row, col]: [u64; 2]| {
            let offset = row.wrapping_mul(cols + 1).wrapping_add(col);
            let is_next = (row < rows) & (col < cols) & (offset >= min_offset);
            if is_next {
                offsets.push(offset);
                min_offset = offset + 1;
            }
            is_next
        };
        // `find` fuses the adapters in `cells` into one loop, where `for` may call each in turn.
        let first_refused = cells.find(|&cell| !push_if_next(cell));
        self.offsets = offsets;
        first_refused
    }

    /// Adds a mine. Returns false if its cell is outside the field or has a mine already.
    #[inline(always)]
    pub fn push(&mut self, [row, col]: [u64; 2]) -> bool {
        if row >= self.size.rows || col >= self.size.cols as u64 {
            return false;
        }
        let offset = row * (self.size.cols as u64 + 1) + col;
        let is_in_order =
            self.seen.is_none() && self.offsets.last().is_none_or(|&last| last < offset);
        let is_new = is_in_order || self.mark_as_seen(offset);
        if is_new {
            self.offsets.push(offset);
        }
        is_new
    }

    /// Returns whether `offset` is new.
    fn mark_as_seen(&mut self, offset: u64) -> bool {
        let seen = self.seen.get_or_insert_with(|| OffsetSet::new(self.size, &self.offsets));
        seen.insert(offset)
    }
}

enum OffsetSet {
    Bitmap(Vec<u64>),
    Hashed(HashSet<u64>),
}

impl OffsetSet {
    /// A set for a field of `size`, which holds `offsets`.
    fn new(size: Size, offsets: &[u64]) -> Self {
        let field_bytes = size.cells() + size.rows;
        let mut set = if field_bytes <= MAX_BITMAP_BITS {
            Self::Bitmap(vec![0; field_bytes.div_ceil(64) as usize])
        } else {
            Self::Hashed(HashSet::new())
        };
        for &offset in offsets {
            set.insert(offset);
        }
        set
    }

    /// Returns whether `offset` is new.
    #[inline]
    fn insert(&mut self, offset: u64) -> bool {
        match self {
            Self::Bitmap(words) => {
                let word = &mut words[offset as usize / 64];
                let bit = 1 << (offset % 64);
                let is_new = *word & bit == 0;
                *word |= bit;
                is_new
            }
            Self::Hashed(set) => set.insert(offset),
        }
    }
}
