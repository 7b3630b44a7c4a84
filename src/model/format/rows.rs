//! The cells of a row, and how they are spaced.

pub(crate) const EMPTY: u8 = b'0';
pub(crate) const BOMB: u8 = b'1';
pub(crate) const DETECTOR: u8 = b'5';
/// The one-byte characters that may stand between cells and numbers, and so cannot be cells.
pub(crate) const SEPARATORS: [u8; 5] = *b" \t,;\"";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowFormat {
    pub safe: u8,
    /// Or the bomb.
    pub mine: u8,
    /// Where there are no detectors this repeats `mine`, so that three tests always find a cell.
    pub detector: u8,
    /// One space stands between cells.
    pub spaced: bool,
}

impl RowFormat {
    pub const DETECTOR: Self = Self { safe: EMPTY, mine: BOMB, detector: DETECTOR, spaced: true };

    pub const fn hints(safe: u8, mine: u8, spaced: bool) -> Self {
        Self { safe, mine, detector: mine, spaced }
    }

    /// The different cells: safe, mine and perhaps detector.
    pub fn kinds(self) -> Vec<u8> {
        [self.safe, self.mine]
            .into_iter()
            .chain(Some(self.detector).filter(|&cell| cell != self.mine))
            .collect()
    }

    #[inline(always)]
    pub fn has(self, byte: u8) -> bool {
        (byte == self.safe) | (byte == self.mine) | (byte == self.detector)
    }

    /// The bytes from one cell to the next.
    #[inline(always)]
    pub const fn pitch(self) -> usize {
        1 + self.spaced as usize
    }

    /// The bytes in a canonical row, with its line end.
    #[inline(always)]
    pub const fn stride(self, cols: usize) -> usize {
        if self.spaced { cols * 2 } else { cols + 1 }
    }

    /// Appends `cells`, one byte each, as a canonical row.
    pub fn write(self, cells: &[u8], text: &mut Vec<u8>) {
        let start = text.len();
        if self.spaced {
            text.resize(start + 2 * cells.len(), 0);
            for (pair, &cell) in text[start..].as_chunks_mut().0.iter_mut().zip(cells) {
                *pair = u16::from_le_bytes([cell, b' ']).to_le_bytes();
            }
        } else {
            text.extend_from_slice(cells);
        }
        text.truncate(start + self.stride(cells.len()).saturating_sub(1));
        text.push(b'\n');
    }

    /// Whether every byte is a cell. It has no early exit, so that it is tested a vector at a time.
    #[inline(always)]
    pub fn are_cells(self, text: &[u8]) -> bool {
        text.iter().fold(true, |all, &byte| all & self.has(byte))
    }

    /// Whether `text` could be a stretch of a canonical row, without its line end.
    #[inline(always)]
    pub fn is_part_of_row(self, text: &[u8]) -> bool {
        if !self.spaced {
            return self.are_cells(text);
        }
        let (pairs, last) = text.strip_prefix(b" ").unwrap_or(text).as_chunks();
        let [a, b, c] =
            [self.safe, self.mine, self.detector].map(|cell| u16::from_ne_bytes([cell, b' ']));
        let pairs = pairs.iter().map(|pair| u16::from_ne_bytes(*pair));
        pairs.fold(true, |all, pair| all & ((pair == a) | (pair == b) | (pair == c)))
            && self.are_cells(last)
    }
}
