//! The mines of a field that is given by positions, with no cell named twice.

use std::collections::HashSet;

use crate::model::field::Size;

/// Up to this many cells, one bit for each takes less time than hashing.
const SMALL_AREA: u64 = 1 << 20;

/// Each mine is the offset that it would have in the field's rows.
#[derive(Default)]
pub struct MineList {
    /// In the order given.
    pub offsets: Vec<u64>,
    size: Size,
    /// Positions in reading order cannot repeat, so this is built only once they leave that order.
    seen: Option<MineSet>,
}

enum MineSet {
    Bits(Vec<u64>),
    Hashed(HashSet<u64>),
}

impl MineSet {
    #[inline]
    fn insert(&mut self, offset: u64) -> bool {
        match self {
            Self::Bits(words) => {
                let (word, bit) = (&mut words[offset as usize / 64], 1 << (offset % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
            Self::Hashed(set) => set.insert(offset),
        }
    }
}

impl MineList {
    pub fn new(size: Size, mines: u64) -> Self {
        // A header alone must not claim much memory.
        Self { offsets: Vec::with_capacity(mines.min(4096) as usize), size, seen: None }
    }

    /// Adds mines for as long as [`MineList::push`] would, and returns their number.
    #[inline(always)]
    pub fn extend(&mut self, mut cells: impl Iterator<Item = [u64; 2]>) -> usize {
        let (before, Size { rows, cols }) = (self.offsets.len(), self.size);
        // This loop is for mines in reading order, and keeps its state in registers.
        let mut least = if self.seen.is_some() {
            u64::MAX
        } else {
            self.offsets.last().map_or(0, |last| last + 1)
        };
        let mut offsets = std::mem::take(&mut self.offsets);
        let out_of_order = cells.find(|&[row, col]| {
            let offset = row.wrapping_mul(cols as u64 + 1).wrapping_add(col);
            let is_next = (row < rows) & (col < cols as u64) & (offset >= least);
            if is_next {
                offsets.push(offset);
                least = offset + 1;
            }
            !is_next
        });
        self.offsets = offsets;
        _ = out_of_order.is_some_and(|cell| self.push(cell) && cells.all(|cell| self.push(cell)));
        self.offsets.len() - before
    }

    /// Adds a mine, unless its cell is outside the field or has one already.
    #[inline(always)]
    pub fn push(&mut self, [row, col]: [u64; 2]) -> bool {
        if row >= self.size.rows || col >= self.size.cols as u64 {
            return false;
        }
        let offset = row * (self.size.cols as u64 + 1) + col;
        let is_in_order =
            self.seen.is_none() && self.offsets.last().is_none_or(|&last| last < offset);
        let is_new = is_in_order || self.look_up(offset);
        if is_new {
            self.offsets.push(offset);
        }
        is_new
    }

    fn look_up(&mut self, offset: u64) -> bool {
        let seen = self.seen.get_or_insert_with(|| {
            let mut seen = match self.size.cells() + self.size.rows {
                area @ ..=SMALL_AREA => MineSet::Bits(vec![0; area.div_ceil(64) as usize]),
                _ => MineSet::Hashed(HashSet::new()),
            };
            self.offsets.iter().for_each(|&offset| _ = seen.insert(offset));
            seen
        });
        seen.insert(offset)
    }
}
