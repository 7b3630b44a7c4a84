//! Copying whole lines as canonical text, without knowing which field they belong to.
//!
//! The copy is only a candidate. If it passes the scan, the lines meant the same. If not, the
//! grammar reads the originals.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use crate::model::format::SEPARATORS;
use crate::pipeline::buffer::Buffer;
use crate::read::text::lines::{Lines, is_line_end};
use crate::simd::{SimdLevel, bits_of, load, low_bits, vectorized};

/// The quickest way, for text that is canonical but for CR LF. It returns the number of lines, or
/// `None` if any CR has no LF after it.
pub fn drop_crs(level: SimdLevel, text: &[u8], out: &mut Buffer) -> Option<u64> {
    vectorized!(level, simd => drop_crs_with(simd, text, out))
}

#[inline(always)]
fn drop_crs_with<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) -> Option<u64> {
    let room = out.room(text.len() + 3 * 64);
    let (mut written, mut lines, mut earlier_crs, mut unpaired) = (0, 0, 0u64, 0);
    for start in (0..text.len()).step_by(64) {
        let block = load(simd, &text[start..]);
        let (is_kept, line_feeds) = (block.simd_ne(b'\r'), bits_of(block, b'\n'));
        let crs = !is_kept.to_bitmask();
        unpaired |= (crs << 1 | earlier_crs >> 63) & !line_feeds;
        let room = &mut room[written..written + 3 * 64];
        match text.get(start..start + 3 * 64) {
            // Below AVX-512, compressing is emulated. Copying on from each of a few CRs is faster.
            Some(text) if S::u8s::LEN < 64 && crs.count_ones() <= 6 => {
                block.store_slice(&mut room[..64]);
                let (mut rest, mut dropped) = (crs, 0);
                loop {
                    // Two at a time, since most blocks have one or two and a branch would guess wrong.
                    for _ in 0..2 {
                        let at = rest.trailing_zeros() as usize;
                        room[(at - dropped) % 128..][..64].copy_from_slice(&text[at + 1..][..64]);
                        (rest, dropped) =
                            (rest & rest.wrapping_sub(1), dropped + usize::from(rest != 0));
                    }
                    if rest == 0 {
                        break;
                    }
                }
            }
            _ => block.compress(is_kept).store_slice(&mut room[..64]),
        }
        (written, lines) =
            (written + crs.count_zeros() as usize, lines + u64::from(line_feeds.count_ones()));
        earlier_crs = crs;
    }
    // The padding of the last block was kept too.
    out.advance(written - (text.len().next_multiple_of(64) - text.len()));
    (unpaired | earlier_crs >> 63 == 0).then_some(lines)
}

/// The way for what else is common: any line end, blank lines and one-byte separators.
///
/// It keeps one line feed after each line with text. It keeps one space between digits, or in
/// `spaced` rows between any two marks. It returns the number of lines in `text`.
pub(super) fn drop_separators(
    level: SimdLevel,
    text: &[u8],
    spaced: bool,
    out: &mut Buffer,
) -> u64 {
    let lines = vectorized!(level, simd => drop_separators_with(simd, text, spaced, out));
    lines.unwrap_or_else(|| Lines::new(text, 1).count() as u64)
}

/// Returns the number of line feeds, or `None` if any CR has no LF after it.
#[inline(always)]
fn drop_separators_with<S: Simd>(
    simd: S,
    text: &[u8],
    spaced: bool,
    out: &mut Buffer,
) -> Option<u64> {
    let room = out.room(text.len() + 64);
    let (mut after_mark, mut after_word) = (Carry::default(), Carry::default());
    let (mut written, mut lines, mut earlier_crs, mut unpaired) = (0, 0, 0u64, 0);
    for start in (0..text.len()).step_by(64) {
        let block = load(simd, &text[start..]);
        let mut is_separator = block.simd_eq(SEPARATORS[0]);
        for separator in &SEPARATORS[1..] {
            is_separator |= block.simd_eq(*separator);
        }
        let is_cr = block.simd_eq(b'\r');
        let (separators, crs, lfs) =
            (is_separator.to_bitmask(), is_cr.to_bitmask(), bits_of(block, b'\n'));
        let digits = (block - b'0').simd_lt(10).to_bitmask();
        let marks = !(separators | crs | lfs) & low_bits(text.len() - start);

        // A space is kept only between two words.
        let is_word = |byte: &u8| {
            if spaced {
                !SEPARATORS.contains(byte) && !is_line_end(byte)
            } else {
                byte.is_ascii_digit()
            }
        };
        let words = if spaced { marks } else { digits };
        let before_word = words >> 1 | u64::from(text.get(start + 64).is_some_and(is_word)) << 63;
        let spaces = separators & before_word & !after_word.over(words, separators);
        let keep = marks | spaces | ((crs | lfs) & after_mark.over(marks, separators));
        let block = is_cr.select(
            u8x64::splat(simd, b'\n'),
            is_separator.select(u8x64::splat(simd, b' '), block),
        );
        block.compress(mask8x64::from_bitmask(simd, keep)).store_slice(&mut room[written..][..64]);
        written += keep.count_ones() as usize;

        unpaired |= (crs << 1 | earlier_crs >> 63) & !lfs;
        (lines, earlier_crs) = (lines + u64::from(lfs.count_ones()), crs);
    }
    out.advance(written);
    (unpaired | earlier_crs >> 63 == 0).then_some(lines)
}

/// Carries "the last byte that was no separator was one of these" from block to block.
#[derive(Default)]
struct Carry(bool);

impl Carry {
    /// Moves the bit after each of `bits` past any separators, by the carry of an addition. It
    /// clears the separators that it passes, and sets the first byte that is none.
    #[inline(always)]
    fn over(&mut self, bits: u64, separators: u64) -> u64 {
        let (sum, carried) = (bits << 1 | u64::from(self.0)).overflowing_add(separators);
        self.0 = carried | (bits >> 63 == 1);
        sum
    }
}
