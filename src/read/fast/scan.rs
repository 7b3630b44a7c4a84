//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass marks the line feeds and counts the cells. A second pass hops from header to
//! header, since a field's length follows from its size, and checks that a line feed ends each row.
//! The bytes left over must all be cells, and they are if the count agrees.

use bytes::Bytes;
use fearless_simd::{prelude::*, u8x64};

use super::Scanner;
use super::hop::{self, Hop, TinyFields};
use crate::field::Size;
use crate::format::{Description, PartialHeader, RowFormat};
use crate::io::batch::Slice;
use crate::io::simd::{bits_of, load, low_bits, vectorized};
use crate::read::options::Route;

/// This many fields show about how many a text has.
const SAMPLE: usize = 256;

/// What some whole lines hold, in order.
#[derive(Debug)]
pub struct Scan {
    pub route: Route,
    /// The lines themselves, or their normalised copy.
    pub text: Bytes,
    /// The rows before the first header, which belong to a field begun earlier.
    pub lead: Size,
    pub fields: Vec<Slice>,
    /// The cells in `fields`.
    pub cells: u64,
    pub open: Option<OpenField>,
    /// The number of lines, blank ones included.
    pub lines: u64,
}

/// A field that ends after the text.
#[derive(Clone, Copy, Debug)]
pub struct OpenField {
    pub header: PartialHeader,
    /// The number of lines in the text before that header.
    pub line: u64,
    /// Where its rows start, and how many of them the text holds.
    pub start: usize,
    pub rows: u64,
}

impl Scan {
    /// As many of the rows `due` as a text of `len` bytes has room for.
    pub fn lead_within(due: Size, len: usize, rows: RowFormat) -> Size {
        let room = if due.cols == 0 { 0 } else { len / rows.stride(due.cols) };
        Size::new(due.rows.min(room as u64), due.cols)
    }

    /// Without headers, a scan finds only rows. This divides them into fields of `size`, of which
    /// the first has only `rows_due` rows still to come.
    pub fn divide(&mut self, format: &Description, size: Size, rows_due: u64) {
        let (rows, stride) = (self.lead.rows, format.stride(size.cols));
        self.lead.rows = rows.min(rows_due);
        let after_lead = rows - self.lead.rows;
        let (whole, rest) = (after_lead / size.rows, after_lead % size.rows);
        let start = |field: u64| (self.lead.rows + field * size.rows) as usize * stride;
        self.fields = (0..whole).map(|field| Slice::new(start(field), size)).collect();
        self.cells = whole * size.cells();
        let (header, line) = (format.header.start(), rows - rest);
        self.open = (rest > 0).then(|| OpenField { header, line, start: start(whole), rows: rest });
    }
}

impl Scanner {
    pub(super) fn scan(&self, text: Bytes, due: Option<Size>) -> Option<Scan> {
        // Most text that is not canonical shows it at the end of its first line.
        if !text.is_empty() && !self.may_end_line(*text[..memchr::memchr(b'\n', &text)?].last()?) {
            return None;
        }
        let make_table = || self.tiny_fields.get_or_init(|| TinyFields::new(self.rules)).as_ref();
        let tiny = (text.len() > self.short_text).then(make_table).flatten();
        match self.rules.format.rows.spaced {
            true => vectorized!(self.simd, simd => self.scan_as::<_, true>(simd, text, due, tiny)),
            false => {
                vectorized!(self.simd, simd => self.scan_as::<_, false>(simd, text, due, tiny))
            }
        }
    }

    #[inline(always)]
    fn scan_as<S: Simd, const SPACED: bool>(
        &self,
        simd: S,
        bytes: Bytes,
        due: Option<Size>,
        tiny: Option<&TinyFields>,
    ) -> Option<Scan> {
        // The spacing is a constant here, so that the compiler can simplify each stride.
        let (text, rows) = (&bytes[..], RowFormat { spaced: SPACED, ..self.rules.format.rows });
        // Vectors that straddle cache lines cost two loads, so the count starts with a short block.
        let head = text.as_ptr().align_offset(64).min(text.len()).min(64);
        let (mut bitmap, mut counts) = (self.bitmaps.take(), Counts::default());
        let line_feeds = bitmap.room((text.len() / 64 + 2) * 8 + hop::OVERREAD);
        let first_other = counts.add_text(simd, text, head, rows, line_feeds);
        let due = due.unwrap_or_else(|| guess_lead(text, first_other, self.rules.format));
        let lead = Scan::lead_within(due, text.len(), rows);
        let mut hop = Hop::new(text, line_feeds, 64 - head, self.rules, rows);
        hop.rows(lead.rows as usize, lead.cols);
        let (mut fields, mut open) = (Vec::new(), None);
        while hop.at < text.len() {
            if let Some(tiny) = tiny {
                hop.tiny_fields(tiny, &mut fields);
            }
            let (line, header) = (hop.lines, hop.header()?);
            let (size, start) = (header.header.size, hop.at);
            let len = size.rows.saturating_mul(rows.stride(size.cols) as u64);
            if start == text.len() || len > (text.len() - start) as u64 {
                let here = Scan::lead_within(size, text.len() - start, rows);
                open = Some(OpenField { header, line, start, rows: here.rows });
                hop.rows(here.rows as usize, here.cols);
                break;
            }
            if fields.len() == fields.capacity() && fields.len() >= SAMPLE {
                // The rest of the text probably has fields of the same sizes.
                fields.reserve_exact(fields.len() * (text.len() - start) / start * 9 / 8 + SAMPLE);
            }
            fields.push(Slice::new(start, size));
            hop.rows(size.rows as usize, size.cols);
        }
        let is_right = hop.at == text.len()
            && hop.missing_line_feeds == 0
            && counts.cells == hop.cells + hop.cells_in_headers
            && (!SPACED || counts.line_feeds == hop.lines);
        let open_cells = open.map_or(0, |open| open.rows * open.header.header.size.cols as u64);
        let (cells, lines) = (hop.cells - lead.cells() - open_cells, hop.lines);
        is_right.then_some(Scan {
            route: Route::Scan,
            text: bytes,
            lead,
            fields,
            cells,
            open,
            lines,
        })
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
    /// Marks the line feeds, of which the `head` bytes take the highest bits of the first word.
    /// Returns the offset of the first byte that no row has.
    #[inline(always)]
    fn add_text<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        head: usize,
        rows: RowFormat,
        line_feeds: &mut [u8],
    ) -> usize {
        let (blocks, rest) = text[head..].as_chunks::<64>();
        let (words, mut first) = (line_feeds.as_chunks_mut::<8>().0, [0; 64]);
        first[64 - head..].copy_from_slice(&text[..head]);
        let mut others = self.add(load(simd, &first), rows, &mut words[0]) & !low_bits(64 - head);
        let (mut pairs, mut clean_blocks) = (blocks.iter().zip(&mut words[1..]), 0);
        while others == 0
            && let Some((block, word)) = pairs.next()
        {
            others = self.add(u8x64::load_array_ref(simd, block), rows, word);
            clean_blocks += 1;
        }
        for (block, word) in pairs {
            self.add(u8x64::load_array_ref(simd, block), rows, word);
        }
        let last = self.add(load(simd, rest), rows, &mut words[blocks.len() + 1]);
        let bit = if others == 0 { 64 + last.trailing_zeros() } else { others.trailing_zeros() };
        clean_blocks * 64 + bit as usize + head - 64
    }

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
        let cells = (is_cell | block.simd_eq(rows.detector)).to_bitmask();
        let gaps = line_feeds | bits_of(block, b' ');
        let after_cell = cells << 1 | std::mem::replace(&mut self.ends_in_cell, cells >> 63);
        self.cells += u64::from((after_cell & gaps).count_ones());
        self.line_feeds += u64::from(line_feeds.count_ones());
        !(cells | gaps)
    }
}
