//! Turning the four planes of a sum into text.
//!
//! Each cell has a four-bit *code*, with one bit in each plane. The planes are transposed, so that
//! each code gets a byte of its own, and a table then gives the glyph for each code.
//!
//! | Code     | Meaning                                  |
//! | -------- | ---------------------------------------- |
//! | 0 to 9   | A hint                                   |
//! | 10, 11   | A line end: the eights and twos are set  |
//! | 12 to 15 | A mine: the eights and fours are set     |
//!
//! A mine or a line end has a count too. Since each has several codes, setting two planes marks it,
//! whatever its count was.

use fearless_simd::{prelude::*, u8x16};

use super::adders::Sum;
use super::bits::plane_bytes;
use crate::model::format::AnswerFormat;

/// The first code of a line end, and of a mine.
const LINE_END_CODE: usize = 10;
const MINE_CODE: usize = 12;

/// The lower bit of every pair of bits.
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
/// The lower two bits of every four.
const EVEN_PAIRS: u64 = 0x3333_3333_3333_3333;
/// The lower four bits of every byte.
const LOW_NIBBLES: u32 = 0x0f0f_0f0f;

/// The byte that is written for each code.
#[derive(Clone, Copy)]
pub(super) struct Glyphs([u8; 16]);

impl Glyphs {
    pub fn new(format: &AnswerFormat) -> Self {
        Self(std::array::from_fn(|code| match code {
            MINE_CODE.. => format.mine.unwrap_or_default(),
            LINE_END_CODE.. => b'\n',
            mines => format.hint(mines as u8),
        }))
    }

    /// Replaces each code by its glyph.
    #[inline(always)]
    fn look_up<S: Simd>(self, simd: S, codes: S::u8s) -> S::u8s {
        let Self(table) = self;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if simd.level().as_sse4_2().is_none() {
            // SSE2 has no byte shuffle, so the glyphs are chosen by comparisons.
            let line_feed = S::u8s::splat(simd, b'\n');
            let mine = S::u8s::splat(simd, table[MINE_CODE]);
            let zero = S::u8s::splat(simd, table[0]);
            let line_feed_or_mine = codes.simd_lt(MINE_CODE as u8).select(line_feed, mine);
            let hints = codes.simd_eq(0).select(zero, codes | b'0');
            return codes.simd_lt(LINE_END_CODE as u8).select(hints, line_feed_or_mine);
        }
        S::u8s::block_splat(u8x16::load_array(simd, table)).swizzle_dyn_within_blocks(codes)
    }
}

/// Writes one byte for each bit of a vector: a mine, a line feed, or else the hint for `sum`.
#[inline(always)]
pub(super) fn write_vector<S: Simd>(
    simd: S,
    glyphs: Glyphs,
    sum: Sum<S::u64s>,
    mines: S::u64s,
    line_ends: S::u64s,
    out: &mut [u8],
) {
    let codes = Sum {
        ones: sum.ones,
        twos: sum.twos | line_ends,
        // A line end whose count had its fours set would be taken for a mine.
        fours: (sum.fours & !line_ends) | mines,
        eights: sum.eights | mines | line_ends,
    };
    let quarters = group_by_eight_cells::<S>(transpose::<S>(codes));

    for (quarter, out) in quarters.into_iter().zip(out.chunks_exact_mut(2 * S::u8s::LEN)) {
        // The low nibbles of each lane are four cells, and the high nibbles are the next four.
        let low_nibbles = quarter & LOW_NIBBLES;
        let high_nibbles = (quarter >> 4) & LOW_NIBBLES;
        let (first_half, second_half) = low_nibbles.interleave(high_nibbles);

        let (first_out, second_out) = out.split_at_mut(S::u8s::LEN);
        glyphs.look_up(simd, first_half.bitcast()).store_slice(first_out);
        glyphs.look_up(simd, second_half.bitcast()).store_slice(second_out);
    }
}

/// Transposes each square of four planes by four cells, so that each cell's code is one nibble.
///
/// In the result, byte `j` of vector `k` holds the code of cell `8j + k` in its low nibble, and
/// that of cell `8j + 4 + k` in its high nibble.
#[inline(always)]
fn transpose<S: Simd>(codes: Sum<S::u64s>) -> [S::u64s; 4] {
    // The first round pairs up the low two bits of each code, and the high two bits.
    let (even_low, odd_low) = swap_bits::<S>(codes.ones, codes.twos, 1, EVEN_BITS);
    let (even_high, odd_high) = swap_bits::<S>(codes.fours, codes.eights, 1, EVEN_BITS);
    // The second round puts those pairs side by side.
    let (cells_0, cells_2) = swap_bits::<S>(even_low, even_high, 2, EVEN_PAIRS);
    let (cells_1, cells_3) = swap_bits::<S>(odd_low, odd_high, 2, EVEN_PAIRS);
    [cells_0, cells_1, cells_2, cells_3]
}

/// Swaps the bits of `b` under `mask` with the bits of `a` that lie `distance` higher.
#[inline(always)]
fn swap_bits<S: Simd>(a: S::u64s, b: S::u64s, distance: u32, mask: u64) -> (S::u64s, S::u64s) {
    let differences = ((a >> distance) ^ b) & mask;
    (a ^ (differences << distance), b ^ differences)
}

/// Puts byte `j` of the four transposed vectors side by side, so that each 32-bit lane holds eight
/// consecutive cells. The result is the four quarters of the cells, in order.
#[inline(always)]
fn group_by_eight_cells<S: Simd>(transposed: [S::u64s; 4]) -> [S::u32s; 4] {
    let [cells_0, cells_1, cells_2, cells_3] = transposed;
    let (early_01, late_01) = plane_bytes::<S>(cells_0).interleave(plane_bytes::<S>(cells_1));
    let (early_23, late_23) = plane_bytes::<S>(cells_2).interleave(plane_bytes::<S>(cells_3));
    let (first, second) = early_01.bitcast::<S::u16s>().interleave(early_23.bitcast::<S::u16s>());
    let (third, fourth) = late_01.bitcast::<S::u16s>().interleave(late_23.bitcast::<S::u16s>());
    [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
}
