//! From the four planes of a sum to text.

use fearless_simd::{prelude::*, u8x16};

use super::planes::little_endian;
use crate::model::format::AnswerFormat;

const LINE_END: usize = 10;
const MINE: usize = 12;

/// A cell's text by its four-bit code. Counts stop at 9, which leaves 12 to 15 for a mine and
/// 10 and 11 for a line end: setting two planes marks either, whatever was counted there.
#[derive(Clone, Copy)]
pub(super) struct Glyphs([u8; 16]);

impl Glyphs {
    pub fn new(format: &AnswerFormat) -> Self {
        Self(std::array::from_fn(|code| match code {
            MINE.. => format.mine.unwrap_or_default(),
            LINE_END.. => b'\n',
            mines => format.hint(mines as u8),
        }))
    }
}

/// Writes one byte for each bit of a vector.
#[inline(always)]
pub(super) fn vector<S: Simd>(
    simd: S,
    glyphs: Glyphs,
    counts: [S::u64s; 4],
    mines: S::u64s,
    line_ends: S::u64s,
    out: &mut [u8],
) {
    // A line end has a count too, whose fours are cleared here.
    let [ones, twos, fours, eights] = counts;
    let (twos, fours, eights) =
        (twos | line_ends, (fours & !line_ends) | mines, eights | mines | line_ends);

    // Transpose each 4x4 square of bits. Byte j of `q[k]` then holds the code of cell 8j+k in its
    // low half, and that of cell 8j+4+k in its high half.
    let [p0, p1] = swap_bits::<S>(ones, twos, 1, 0x5555_5555_5555_5555);
    let [p2, p3] = swap_bits::<S>(fours, eights, 1, 0x5555_5555_5555_5555);
    let [q0, q2] = swap_bits::<S>(p0, p2, 2, 0x3333_3333_3333_3333);
    let [q1, q3] = swap_bits::<S>(p1, p3, 2, 0x3333_3333_3333_3333);

    // Gather the four bytes j side by side, then put their low halves before their high halves.
    let (a_low, a_high) = bytes::<S>(q0).interleave(bytes::<S>(q1));
    let (b_low, b_high) = bytes::<S>(q2).interleave(bytes::<S>(q3));
    let (first, second) = a_low.bitcast::<S::u16s>().interleave(b_low.bitcast::<S::u16s>());
    let (third, fourth) = a_high.bitcast::<S::u16s>().interleave(b_high.bitcast::<S::u16s>());
    for (quarter, out) in
        [first, second, third, fourth].into_iter().zip(out.chunks_exact_mut(2 * S::u8s::LEN))
    {
        let codes: S::u32s = quarter.bitcast();
        let (early, late) = (codes & 0x0f0f_0f0f).interleave((codes >> 4) & 0x0f0f_0f0f);
        let (early_out, late_out) = out.split_at_mut(S::u8s::LEN);
        look_up(simd, glyphs, early.bitcast()).store_slice(early_out);
        look_up(simd, glyphs, late.bitcast()).store_slice(late_out);
    }
}

/// Swaps the bits of `b` under `mask` with the bits of `a` that lie `distance` higher.
#[inline(always)]
fn swap_bits<S: Simd>(a: S::u64s, b: S::u64s, distance: u32, mask: u64) -> [S::u64s; 2] {
    let differ = ((a >> distance) ^ b) & mask;
    [a ^ (differ << distance), b ^ differ]
}

#[inline(always)]
fn bytes<S: Simd>(words: S::u64s) -> S::u8s {
    little_endian::<S>(words).bitcast()
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, Glyphs(glyphs): Glyphs, codes: S::u8s) -> S::u8s {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if simd.level().as_sse4_2().is_none() {
        // SSE2 has no shuffle.
        let marks = codes
            .simd_lt(MINE as u8)
            .select(S::u8s::splat(simd, b'\n'), S::u8s::splat(simd, glyphs[MINE]));
        let hints = codes.simd_eq(0).select(S::u8s::splat(simd, glyphs[0]), codes | b'0');
        return codes.simd_lt(LINE_END as u8).select(hints, marks);
    }
    S::u8s::block_splat(u8x16::load_array(simd, glyphs)).swizzle_dyn_within_blocks(codes)
}
