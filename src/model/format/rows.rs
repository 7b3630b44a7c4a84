//! The cells of a row, and how they are spaced.

// The three cells of the detector puzzle.
pub(crate) const EMPTY: u8 = b'0';
pub(crate) const BOMB: u8 = b'1';
pub(crate) const DETECTOR: u8 = b'5';

/// The one-byte characters that may stand between cells and numbers, and so cannot be cells.
pub(crate) const SEPARATORS: [u8; 5] = *b" \t,;\"";

/// How a row of input is written, with one byte for each kind of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowFormat {
    pub safe: u8,
    /// In the detector puzzle, this is the bomb.
    pub mine: u8,
    /// In a puzzle without detectors this repeats `mine`, so that the same three comparisons
    /// recognise a cell in every format.
    pub detector: u8,
    /// Whether one space stands between cells.
    pub spaced: bool,
}

impl RowFormat {
    /// The rows of the detector puzzle.
    pub const DETECTOR: Self = Self { safe: EMPTY, mine: BOMB, detector: DETECTOR, spaced: true };

    /// Rows of the hints puzzle, which has only safe cells and mines.
    pub const fn hints(safe: u8, mine: u8, spaced: bool) -> Self {
        Self { safe, mine, detector: mine, spaced }
    }

    /// The byte of each kind of cell: safe, mine, and detector if the puzzle has one.
    pub fn kinds(self) -> Vec<u8> {
        if self.detector == self.mine {
            vec![self.safe, self.mine]
        } else {
            vec![self.safe, self.mine, self.detector]
        }
    }

    /// Whether `byte` is a cell. It has no branch, so that loops over it are vectorised.
    #[inline(always)]
    pub fn is_cell(self, byte: u8) -> bool {
        (byte == self.safe) | (byte == self.mine) | (byte == self.detector)
    }

    /// The distance from one cell to the next, in bytes.
    #[inline(always)]
    pub const fn pitch(self) -> usize {
        if self.spaced { 2 } else { 1 }
    }

    /// The length of a canonical row with its line end, in bytes.
    #[inline(always)]
    pub const fn stride(self, cols: usize) -> usize {
        if self.spaced { cols * 2 } else { cols + 1 }
    }

    /// The number of cells in a canonical row of `stride` bytes, which is at least 1.
    #[inline(always)]
    pub const fn cols_in(self, stride: usize) -> usize {
        if self.spaced { stride / 2 } else { stride - 1 }
    }

    /// Appends `cells`, one byte each, as a canonical row.
    pub fn write(self, cells: &[u8], text: &mut Vec<u8>) {
        let start = text.len();
        if self.spaced {
            text.resize(start + 2 * cells.len(), 0);
            let (pairs, _) = text[start..].as_chunks_mut();
            for (pair, &cell) in pairs.iter_mut().zip(cells) {
                // Going through a `u16` makes each pair one store, which the compiler can
                // vectorise.
                *pair = u16::from_le_bytes([cell, b' ']).to_le_bytes();
            }
        } else {
            text.extend_from_slice(cells);
        }

        // In a spaced row, the line end takes the place of the last space.
        let len_without_line_end = self.stride(cells.len()).saturating_sub(1);
        text.truncate(start + len_without_line_end);
        text.push(b'\n');
    }

    /// Whether every byte is a cell. It has no early exit, so that it is tested a vector at a time.
    #[inline(always)]
    pub fn are_cells(self, text: &[u8]) -> bool {
        text.iter().fold(true, |all, &byte| all & self.is_cell(byte))
    }

    /// Whether `text` could be a stretch of a canonical row, without its line end.
    #[inline(always)]
    pub fn is_part_of_row(self, text: &[u8]) -> bool {
        if !self.spaced {
            return self.are_cells(text);
        }

        // Each cell is compared together with the space after it, as one `u16`. The loop has no
        // early exit, so that it is vectorised.
        let safe = u16::from_ne_bytes([self.safe, b' ']);
        let mine = u16::from_ne_bytes([self.mine, b' ']);
        let detector = u16::from_ne_bytes([self.detector, b' ']);
        let from_first_cell = text.strip_prefix(b" ").unwrap_or(text);
        let (pairs, last_cell) = from_first_cell.as_chunks();
        let mut all_match = true;
        for &pair in pairs {
            let pair = u16::from_ne_bytes(pair);
            all_match &= (pair == safe) | (pair == mine) | (pair == detector);
        }
        all_match && self.are_cells(last_cell)
    }
}
