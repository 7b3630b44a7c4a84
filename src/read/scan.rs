//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass marks the line feeds and counts the cells. A second hops from header to header,
//! since a field's length follows from its size, and checks that a line feed ends each row. The
//! bytes left over must all be cells, and they are if the count agrees.
//!
//! The scan only says yes or no. [`super::grammar`] explains a no.

use fearless_simd::{prelude::*, u8x64};

use super::grammar::Rules;
use super::hop::{self, Hop};
use crate::field::Size;
use crate::format::{BOMB, DETECTOR, EMPTY, MINE, Puzzle};
use crate::io::batch::Slice;
use crate::io::simd::{SimdLevel, bits_of, load, vectorized};

/// A worker's scratch space.
#[derive(Default)]
pub(super) struct Scanner {
    line_feeds: Vec<u8>,
    /// The next text probably has as many fields as the last.
    last_fields: usize,
}

#[derive(Debug)]
pub(super) struct Layout {
    /// The rows before the first header, which belong to a field begun earlier.
    pub lead: Size,
    pub fields: Vec<Slice>,
    /// The cells in `fields`.
    pub cells: u64,
    pub open: Option<OpenField>,
    pub lines: u64,
}

/// A field whose last rows come after the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenField {
    pub size: Size,
    pub start: usize,
    pub rows_here: u64,
}

/// The rows that `text` seems to start with. `None` means that it is plainly not canonical.
///
/// A guess lets a worker scan before the text in front has been read. It can only be wrong for
/// `detector`, where a row of two cells looks like a header, and it is checked in input order.
pub(super) fn guess_lead(text: &[u8], puzzle: Puzzle) -> Option<Size> {
    let stride = memchr::memchr(b'\n', text)? + 1;
    let last = *text.get(stride.checked_sub(2)?)?;
    match puzzle {
        Puzzle::Hints { .. } if text[0].is_ascii_digit() => {
            last.is_ascii_digit().then(Size::default)
        }
        Puzzle::Hints { safe } => {
            if last != safe && last != MINE {
                return None;
            }
            // Only a header has a space.
            let space = memchr::memchr(b' ', text).unwrap_or(text.len());
            let len = memchr::memrchr(b'\n', &text[..space])? + 1;
            Some(Size::new((len / stride) as u64, stride - 1))
        }
        Puzzle::Detection => {
            let is_row = |row: &&[u8]| match **row {
                [cell, b'\n']
                | [cell, b' ', EMPTY | BOMB | DETECTOR, b'\n']
                | [cell, b' ', _, b' ', .., b'\n'] => matches!(cell, EMPTY | BOMB | DETECTOR),
                _ => false,
            };
            let rows = || text.chunks_exact(stride).take_while(is_row).count() as u64;
            last.is_ascii_digit().then(|| Size::new(rows(), stride / 2))
        }
    }
}

impl Scanner {
    /// Scans `text`, which is taken to start with the rows of `lead`.
    pub fn scan(
        &mut self,
        level: SimdLevel,
        text: &[u8],
        rules: Rules,
        lead: Size,
    ) -> Option<Layout> {
        let layout = match rules.format.puzzle() {
            Puzzle::Hints { safe } => {
                vectorized!(level, simd => self.scan_as(simd, text, rules, lead, Puzzle::Hints { safe }))
            }
            Puzzle::Detection => {
                vectorized!(level, simd => self.scan_as(simd, text, rules, lead, Puzzle::Detection))
            }
        }?;
        self.last_fields = layout.fields.len();
        Some(layout)
    }

    #[inline(always)]
    fn scan_as<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        rules: Rules,
        lead: Size,
        puzzle: Puzzle,
    ) -> Option<Layout> {
        // Vectors that straddle cache lines cost two loads, so the census starts with a short block.
        let head = text.as_ptr().align_offset(64).min(text.len()).min(64);
        let census = self.take_census(simd, text, head, puzzle);
        let mut hop = Hop::new(text, &self.line_feeds, 64 - head, rules, puzzle);
        if lead.rows > 0 {
            let stride = puzzle.stride(lead.cols);
            if stride < 2 || lead.rows > (text.len() / stride) as u64 {
                return None;
            }
            hop.rows(lead.rows as usize, lead.cols);
        }
        let mut fields = Vec::with_capacity(self.last_fields + self.last_fields / 8 + 8);
        let mut open = None;
        while hop.at < text.len() {
            hop.tiny_fields(&mut fields);
            let size = hop.header()?;
            let stride = puzzle.stride(size.cols);
            let left = text.len() - hop.at;
            if size.rows.saturating_mul(stride as u64) > left as u64 {
                let rows_here = left / stride;
                open = Some(OpenField { size, start: hop.at, rows_here: rows_here as u64 });
                hop.rows(rows_here, size.cols);
                break;
            }
            fields.push(Slice::new(hop.at, size));
            hop.rows(size.rows as usize, size.cols);
        }
        let no_stray_line_feed = puzzle != Puzzle::Detection || census.line_feeds == hop.lines;
        let sound = hop.at == text.len()
            && hop.missing == 0
            && census.cells == hop.cells + hop.header_cells
            && no_stray_line_feed;
        let open_cells = open.map_or(0, |open| open.rows_here * open.size.cols as u64);
        let cells = hop.cells - lead.cells() - open_cells;
        sound.then_some(Layout { lead, fields, cells, open, lines: hop.lines })
    }

    /// The `head` bytes take the highest bits of the first word.
    #[inline(always)]
    fn take_census<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        head: usize,
        puzzle: Puzzle,
    ) -> Census {
        let (blocks, rest) = text[head..].as_chunks::<64>();
        let needed = (blocks.len() + 2) * 8 + hop::OVERREAD;
        if self.line_feeds.len() < needed {
            self.line_feeds.resize(needed, 0);
        }
        let (words, _) = self.line_feeds.as_chunks_mut::<8>();
        let (mut census, mut first) = (Census::default(), [0; 64]);
        first[64 - head..].copy_from_slice(&text[..head]);
        words[0] = census.count(u8x64::load_array(simd, first), puzzle).to_le_bytes();
        for (block, word) in blocks.iter().zip(&mut words[1..]) {
            *word = census.count(u8x64::load_array_ref(simd, block), puzzle).to_le_bytes();
        }
        words[blocks.len() + 1] = census.count(load(simd, rest), puzzle).to_le_bytes();
        census
    }
}

#[derive(Default)]
struct Census {
    /// For `detector`, only cells before a space or a line feed. A row of `n` cells has room for
    /// `n` of those only if cells and gaps alternate.
    cells: u64,
    /// Only counted for `detector`, where a line feed could pass for a space.
    line_feeds: u64,
    ends_in_cell: u64,
}

impl Census {
    /// Returns the line feeds of `block`.
    #[inline(always)]
    fn count<S: Simd>(&mut self, block: u8x64<S>, puzzle: Puzzle) -> u64 {
        let line_feeds = bits_of(block, b'\n');
        let cells = match puzzle {
            Puzzle::Hints { safe } => (block.simd_eq(safe) | block.simd_eq(MINE)).to_bitmask(),
            Puzzle::Detection => {
                const { assert!(EMPTY | 1 == BOMB) };
                let cells = ((block | 1).simd_eq(BOMB) | block.simd_eq(DETECTOR)).to_bitmask();
                let after_cell =
                    cells << 1 | std::mem::replace(&mut self.ends_in_cell, cells >> 63);
                self.line_feeds += u64::from(line_feeds.count_ones());
                after_cell & (line_feeds | bits_of(block, b' '))
            }
        };
        self.cells += u64::from(cells.count_ones());
        line_feeds
    }
}
