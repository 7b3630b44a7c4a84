//! Writing a field as a list of the positions of its mines.
//!
//! A mine is known by its *offset*: the place that it would have in its field's rows without
//! spaces. Its line has two halves, one for each number. The halves for small numbers are kept in
//! tables, so that a line is two copies of a fixed length.

use crate::jobs::short_text::ShortText;
use crate::model::field::Size;
use crate::model::format::{Description, Header, HeaderFormat, PositionFormat};
use crate::pipeline::buffer::Buffer;
use crate::simd::{SimdLevel, bits_of_prefix, vectorized};

/// The tables serve fields with up to this many rows and columns. Their offsets fit 32 bits.
const MAX_TABLE_LEN: usize = 1 << 14;

/// Appends to `offsets` the offset of each `mine` among the first `len` bytes of `text`, where the
/// first byte has the offset `start`.
pub(in crate::jobs) fn find_mines(
    level: SimdLevel,
    text: &[u8],
    len: usize,
    mine: u8,
    start: u64,
    offsets: &mut Vec<u64>,
) {
    vectorized!(level, simd => {
        for block_start in (0..len).step_by(64) {
            let mut mines = bits_of_prefix(simd, &text[block_start..], len - block_start, mine);
            // An iterator of a known length lets the vector check its capacity only once.
            offsets.extend((0..mines.count_ones()).map(|_| {
                let index = mines.trailing_zeros();
                mines &= mines - 1;
                start + block_start as u64 + u64::from(index)
            }));
        }
    });
}

/// Writes lists in one format. Its tables grow with the fields that it is given.
#[derive(Default)]
pub(in crate::jobs) struct ListWriter {
    /// For each row or column from 0, the half that starts a line, and the half that ends one.
    first_halves: Vec<ShortText>,
    second_halves: Vec<ShortText>,
}

impl ListWriter {
    /// Appends the header of a field of `size`, and a line for the mine at each of `offsets`.
    #[inline]
    pub fn push(&mut self, to: &Description, size: Size, offsets: &[u64], out: &mut Buffer) {
        let header = Header { size, mines: offsets.len() as u64 };
        let header_len = to.header.write_into(header, out.room(HeaderFormat::MAX_LEN));
        out.advance(header_len);

        let Some(format) = &to.positions else { return };
        let longest_side = size.rows.max(size.cols as u64);
        if longest_side <= self.first_halves.len() as u64 || self.grow_to(longest_side, format) {
            self.push_from_tables(format, size, offsets, out);
        } else {
            push_formatted(format, size, offsets, out);
        }
    }

    /// Extends the tables to `len` entries. Returns false if they cannot be so long.
    #[cold]
    fn grow_to(&mut self, len: u64, format: &PositionFormat) -> bool {
        if len > MAX_TABLE_LEN as u64 {
            return false;
        }
        let [before, between, after] = &format.around;
        for index in self.first_halves.len() as u64..len {
            let number = index + format.origin;
            let first = ShortText::new(format!("{before}{number}{between}").as_bytes());
            let second = ShortText::new(format!("{number}{after}\n").as_bytes());
            let (Some(first), Some(second)) = (first, second) else { return false };
            self.first_halves.push(first);
            self.second_halves.push(second);
        }
        true
    }

    #[inline(always)]
    fn push_from_tables(
        &self,
        format: &PositionFormat,
        size: Size,
        offsets: &[u64],
        out: &mut Buffer,
    ) {
        const LINE_ROOM: usize = 2 * ShortText::SIZE;
        // Multiplying by this reciprocal divides any number of 32 bits exactly, and is faster.
        let stride = size.cols as u64 + 1;
        let reciprocal = u64::MAX / stride + 1;

        let last_index = size.rows.max(size.cols as u64) as usize - 1;
        let max_line_len =
            self.first_halves[last_index].len() + self.second_halves[last_index].len();
        let room = out.room(offsets.len() * max_line_len + LINE_ROOM);
        let mut written = 0;
        for &offset in offsets {
            let row = ((u128::from(offset) * u128::from(reciprocal)) >> 64) as u64;
            let col = offset - row * stride;
            let [first, second] = format.reorder([row, col]);

            let line = &mut room[written..written + LINE_ROOM];
            let first_len = self.first_halves[first as usize].write(line);
            let second_len = self.second_halves[second as usize].write(&mut line[first_len..]);
            written += first_len + second_len;
        }
        out.advance(written);
    }
}

/// Formats each line afresh, for a field whose numbers or punctuation are too long for the tables.
fn push_formatted(format: &PositionFormat, size: Size, offsets: &[u64], out: &mut Buffer) {
    let stride = size.cols as u64 + 1;
    let mut line = Vec::new();
    for offset in offsets {
        line.clear();
        format.write([offset / stride, offset % stride], &mut line);
        out.push(&line);
    }
}
