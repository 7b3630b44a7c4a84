//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass marks the line feeds and counts the cells. A second pass hops from header to
//! header, since a field's length follows from its size, and checks that a line feed ends each row.
//! The bytes left over must all be cells, and they are if the count agrees.

use fearless_simd::{prelude::*, u8x64};

use super::hop::{self, Hop, TinyFields};
use crate::field::Size;
use crate::format::{Description, PartialHeader, RowFormat};
use crate::io::batch::Slice;
use crate::io::simd::{SimdLevel, bits_of, load, low_bits, vectorized};
use crate::read::text::grammar::Rules;

/// A worker's scratch space.
#[derive(Default)]
pub(in crate::read) struct Scanner {
    line_feeds: Vec<u8>,
    /// The next text probably has as many fields as the last.
    last_fields: usize,
}

/// What a text holds, in order.
#[derive(Debug)]
pub(in crate::read) struct Scan {
    /// The rows before the first header, which belong to a field begun earlier.
    pub lead: Size,
    pub fields: Vec<Slice>,
    /// The cells in `fields`.
    pub cells: u64,
    pub open: Option<OpenField>,
    pub lines: u64,
}

/// A field that ends after the text.
#[derive(Clone, Copy, Debug)]
pub(in crate::read) struct OpenField {
    pub header: PartialHeader,
    /// The number of lines in the text before that header.
    pub line: u64,
    /// Where its rows start, and how many of them the text holds.
    pub start: usize,
    pub rows: u64,
}

impl Scan {
    /// Without headers, a scan finds only rows. This divides them into fields of `size`, of which
    /// the first has only `rows_due` rows still to come.
    pub fn divide(&mut self, format: &Description, size: Size, rows_due: u64) {
        let (rows, stride) = (self.lead.rows, format.stride(size.cols));
        self.lead.rows = rows.min(rows_due);
        let (whole, rest) =
            ((rows - self.lead.rows) / size.rows, (rows - self.lead.rows) % size.rows);
        let start = |field: u64| (self.lead.rows + field * size.rows) as usize * stride;
        self.fields = (0..whole).map(|field| Slice::new(start(field), size)).collect();
        self.cells = whole * size.cells();
        self.open = (rest > 0).then(|| OpenField {
            header: format.header.start(),
            line: rows - rest,
            start: start(whole),
            rows: rest,
        });
    }
}

impl Scanner {
    pub(super) fn scan(
        &mut self,
        level: SimdLevel,
        text: &[u8],
        rules: Rules,
        tiny: Option<&TinyFields>,
        lead: Option<Size>,
    ) -> Option<Scan> {
        // Most text that is not canonical shows it at the end of its first line.
        let last = *text[..memchr::memchr(b'\n', text)?].last()?;
        (rules.format.rows.has(last) || last.is_ascii_digit()).then_some(())?;
        let scan = match rules.format.rows.spaced {
            true => {
                vectorized!(level, simd => self.scan_as::<_, true>(simd, text, rules, tiny, lead))
            }
            false => {
                vectorized!(level, simd => self.scan_as::<_, false>(simd, text, rules, tiny, lead))
            }
        }?;
        self.last_fields = scan.fields.len();
        Some(scan)
    }

    #[inline(always)]
    fn scan_as<S: Simd, const SPACED: bool>(
        &mut self,
        simd: S,
        text: &[u8],
        rules: Rules,
        tiny: Option<&TinyFields>,
        lead: Option<Size>,
    ) -> Option<Scan> {
        // The spacing is a constant here, so that the compiler can simplify each stride.
        let rows = RowFormat { spaced: SPACED, ..rules.format.rows };
        // Vectors that straddle cache lines cost two loads, so the count starts with a short block.
        let head = text.as_ptr().align_offset(64).min(text.len()).min(64);
        let (counts, first_other) = self.count(simd, text, head, rows);
        let lead = lead.unwrap_or_else(|| guess_lead(text, first_other, rules.format));
        let mut hop = Hop::new(text, &self.line_feeds, 64 - head, rules, rows);
        if lead.rows > 0 {
            (lead.cols > 0 && lead.rows <= (text.len() / rows.stride(lead.cols)) as u64)
                .then_some(())?;
            hop.rows(lead.rows as usize, lead.cols);
        }
        let (mut fields, mut open) =
            (Vec::with_capacity(self.last_fields + self.last_fields / 8 + 8), None);
        while hop.at < text.len() {
            if let Some(tiny) = tiny {
                hop.tiny_fields(tiny, &mut fields);
            }
            let (line, header) = (hop.lines, hop.header()?);
            let (size, left) = (header.header.size, text.len() - hop.at);
            if left == 0 || size.rows.saturating_mul(rows.stride(size.cols) as u64) > left as u64 {
                let rows_here = left.checked_div(rows.stride(size.cols)).unwrap_or(0);
                open = Some(OpenField { header, line, start: hop.at, rows: rows_here as u64 });
                if rows_here > 0 {
                    hop.rows(rows_here, size.cols);
                }
                break;
            }
            fields.push(Slice::new(hop.at, size));
            hop.rows(size.rows as usize, size.cols);
        }
        let is_right = hop.at == text.len()
            && hop.missing_line_feeds == 0
            && counts.cells == hop.cells + hop.cells_in_headers
            && (!SPACED || counts.line_feeds == hop.lines);
        let open_cells = open.map_or(0, |open| open.rows * open.header.header.size.cols as u64);
        is_right.then(|| Scan {
            lead,
            fields,
            cells: hop.cells - lead.cells() - open_cells,
            open,
            lines: hop.lines,
        })
    }

    /// Marks the line feeds, of which the `head` bytes take the highest bits of the first word.
    /// Also returns the offset of the first byte that no row has.
    #[inline(always)]
    fn count<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        head: usize,
        rows: RowFormat,
    ) -> (Counts, usize) {
        let (blocks, rest) = text[head..].as_chunks::<64>();
        let needed = (blocks.len() + 2) * 8 + hop::OVERREAD;
        if self.line_feeds.len() < needed {
            self.line_feeds.resize(needed, 0);
        }
        let (words, _) = self.line_feeds.as_chunks_mut::<8>();
        let (mut counts, mut first) = (Counts::default(), [0; 64]);
        first[64 - head..].copy_from_slice(&text[..head]);
        let mut others =
            counts.add(u8x64::load_array(simd, first), rows, &mut words[0]) & !low_bits(64 - head);
        let (mut pairs, mut clean_blocks) = (blocks.iter().zip(&mut words[1..]), 0);
        while others == 0
            && let Some((block, word)) = pairs.next()
        {
            others = counts.add(u8x64::load_array_ref(simd, block), rows, word);
            clean_blocks += 1;
        }
        for (block, word) in pairs {
            counts.add(u8x64::load_array_ref(simd, block), rows, word);
        }
        let last = counts.add(load(simd, rest), rows, &mut words[blocks.len() + 1]);
        let bit = clean_blocks * 64
            + if others == 0 { 64 + last.trailing_zeros() } else { others.trailing_zeros() }
                as usize;
        (counts, bit + head - 64)
    }
}

/// The rows that `text` seems to start with, given the first byte that no row has.
///
/// A guess lets a worker scan before the text in front has been read. It can only be wrong where
/// cells are digits, so that a header can look like a row. It is checked in input order.
fn guess_lead(text: &[u8], first_other: usize, format: &Description) -> Size {
    let stride = memchr::memchr(b'\n', text).map_or(1, |last| last + 1);
    let mut rows = first_other / stride;
    if format.has_digit_cells() && !format.header.is_empty() {
        // A header may consist of cells and spaces, but is seldom as long as a row and spaced like one.
        let is_row = |row: &&[u8]| {
            row[stride - 1] == b'\n' && (!format.rows.spaced || stride < 4 || row[1] == b' ')
        };
        rows = text.chunks_exact(stride).take(rows).take_while(is_row).count();
    }
    Size::new(rows as u64, if format.rows.spaced { stride / 2 } else { stride - 1 })
}

#[derive(Default)]
struct Counts {
    /// In spaced rows, only the cells before a space or a line feed are counted. A row of `n` cells
    /// has room for `n` of those only if cells and gaps alternate.
    cells: u64,
    /// These are counted only in spaced rows, where a line feed could pass for a space.
    line_feeds: u64,
    ends_in_cell: u64,
}

impl Counts {
    /// Stores the line feeds of `block` in `word`, and returns the bytes that no row has.
    #[inline(always)]
    fn add<S: Simd>(&mut self, block: u8x64<S>, rows: RowFormat, word: &mut [u8; 8]) -> u64 {
        let (line_feeds, is_cell) =
            (bits_of(block, b'\n'), block.simd_eq(rows.safe) | block.simd_eq(rows.mine));
        *word = line_feeds.to_le_bytes();
        if !rows.spaced {
            self.cells += u64::from(is_cell.to_bitmask().count_ones());
            return !(is_cell.to_bitmask() | line_feeds);
        }
        let (cells, gaps) = (
            (is_cell | block.simd_eq(rows.detector)).to_bitmask(),
            line_feeds | bits_of(block, b' '),
        );
        let after_cell = cells << 1 | std::mem::replace(&mut self.ends_in_cell, cells >> 63);
        self.cells += u64::from((after_cell & gaps).count_ones());
        self.line_feeds += u64::from(line_feeds.count_ones());
        !(cells | gaps)
    }
}
