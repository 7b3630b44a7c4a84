//! Rewriting whole lines as canonical text, without knowing which field they belong to.
//!
//! The result is only a candidate. If it passes the scan, the lines meant the same; if not, the
//! grammar reads the originals.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::lines::Counter;
use super::syntax::{self, SEPARATORS, StandIn, Symbol};
use crate::field::Size;
use crate::format::{Format, Puzzle};
use crate::io::buffer::Buffer;
use crate::io::simd::{SimdLevel, bits_of, load, low_bits, vectorized};

/// The quickest path, for text that is canonical but for CR LF. False if a CR stands alone, or
/// before another.
pub(super) fn drop_crs(level: SimdLevel, text: &[u8], out: &mut Buffer) -> bool {
    vectorized!(level, simd => drop_crs_with(simd, text, out))
}

#[inline(always)]
fn drop_crs_with<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) -> bool {
    let room = out.room(text.len() + 3 * 64);
    let (mut written, mut earlier_crs, mut unpaired) = (0, 0u64, 0);
    for start in (0..text.len()).step_by(64) {
        let block = load(simd, &text[start..]);
        let is_kept = block.simd_ne(b'\r');
        let crs = !is_kept.to_bitmask();
        unpaired |= (crs << 1 | earlier_crs >> 63) & !bits_of(block, b'\n');
        let room = &mut room[written..written + 3 * 64];
        match text.get(start..start + 3 * 64) {
            // Below AVX-512 compressing is emulated, and copying on from each of a few CRs is twice as fast.
            Some(text) if S::u8s::LEN < 64 && crs.count_ones() <= 3 => {
                block.store_slice(&mut room[..64]);
                let (mut rest, mut dropped) = (crs, 0);
                for _ in 0..3 {
                    let at = rest.trailing_zeros() as usize;
                    room[at - dropped..][..64].copy_from_slice(&text[at + 1..][..64]);
                    dropped += usize::from(rest != 0);
                    rest &= rest.wrapping_sub(1);
                }
            }
            _ => block.compress(is_kept).store_slice(&mut room[..64]),
        }
        written += crs.count_zeros() as usize;
        earlier_crs = crs;
    }
    // The padding of the last block was kept too.
    out.advance(written - (text.len().next_multiple_of(64) - text.len()));
    unpaired | earlier_crs >> 63 == 0
}

/// Replaces look-alikes and wide separators by their ASCII text. Lines stay as they are.
pub(super) fn narrow(level: SimdLevel, text: &[u8], out: &mut Buffer) {
    vectorized!(level, simd => narrow_with(simd, text, out))
}

#[inline(always)]
fn narrow_with<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) {
    let room = out.room(text.len() + 64);
    let (mut start, mut written) = (0, 0);
    while start < text.len() {
        let block = load(simd, &text[start..]);
        // A character that starts in the last two bytes is left for the next block.
        let (mut narrowed, mut dropped, mut len) = (block, 0, 62.min(text.len() - start));
        let mut firsts = block.simd_ge(0xc0).to_bitmask() & low_bits(len);
        // Each turn deals with all the copies of one character.
        while firsts != 0 {
            let Some(stand_in) = StandIn::at(&text[start + firsts.trailing_zeros() as usize..])
            else {
                firsts &= firsts - 1;
                continue;
            };
            let mut found = firsts;
            for (index, &byte) in stand_in.utf8.iter().enumerate() {
                found &= bits_of(block, byte) >> index;
            }
            firsts &= !found;
            for index in 0..stand_in.utf8.len() {
                match stand_in.ascii.get(index) {
                    Some(&byte) => {
                        let here = mask8x64::from_bitmask(simd, found << index);
                        narrowed = here.select(u8x64::splat(simd, byte), narrowed);
                    }
                    None => dropped |= found << index,
                }
            }
            len = len.max(63 - found.leading_zeros() as usize + stand_in.utf8.len());
        }
        let keep = !dropped & low_bits(len);
        narrowed
            .compress(mask8x64::from_bitmask(simd, keep))
            .store_slice(&mut room[written..][..64]);
        written += keep.count_ones() as usize;
        start += len;
    }
    out.advance(written);
}

/// The vector path, for what is common: any line end, blank lines and one-byte separators.
///
/// It keeps one line feed after each line with text, and one space between digits. It returns the
/// number of lines in `text`.
pub(super) fn squeeze(level: SimdLevel, text: &[u8], out: &mut Buffer) -> u64 {
    vectorized!(level, simd => squeeze_with(simd, text, out))
}

#[inline(always)]
fn squeeze_with<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) -> u64 {
    let room = out.room(text.len() + 64);
    let (mut after_mark, mut after_digit) = (Reach::default(), Reach::default());
    let (mut written, mut lines, mut earlier_crs) = (0, 0, 0u64);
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

        let digit_follows = text.get(start + 64).is_some_and(u8::is_ascii_digit);
        let before_digit = digits >> 1 | u64::from(digit_follows) << 63;
        let spaces = separators & before_digit & !after_digit.over(digits, separators);
        let keep = marks | spaces | ((crs | lfs) & after_mark.over(marks, separators));
        let block = is_cr.select(
            u8x64::splat(simd, b'\n'),
            is_separator.select(u8x64::splat(simd, b' '), block),
        );
        block.compress(mask8x64::from_bitmask(simd, keep)).store_slice(&mut room[written..][..64]);
        written += keep.count_ones() as usize;

        // Count as `Counter` does: an LF after a CR ends no line, and one after two takes one back.
        let after_cr = crs << 1 | earlier_crs >> 63;
        let after_two_crs = after_cr & (crs << 2 | earlier_crs >> 62);
        lines += u64::from((crs | (lfs & !after_cr)).count_ones());
        lines -= u64::from((lfs & after_two_crs).count_ones());
        earlier_crs = crs;
    }
    out.advance(written);
    lines
}

/// Carries "the last byte that was no separator was one of these" from block to block.
#[derive(Default)]
struct Reach(bool);

impl Reach {
    /// Lets the bit after each of `bits` ripple through separators, as a carry does. It clears the
    /// separators that it passes, and sets the first byte that is none.
    #[inline(always)]
    fn over(&mut self, bits: u64, separators: u64) -> u64 {
        let (sum, carried) = (bits << 1 | u64::from(self.0)).overflowing_add(separators);
        self.0 = carried | (bits >> 63 == 1);
        sum
    }
}

pub(super) struct Rewritten {
    pub lines: u64,
    /// Where the rows end that were written like `15`. Spaced out they look like headers, which
    /// they must not be taken for.
    pub joined_pairs: Vec<usize>,
}

/// The line path, for every accepted form. `None` if a line is neither a header nor a row.
pub(super) fn rewrite(mut text: &[u8], format: Format, out: &mut Buffer) -> Option<Rewritten> {
    let mut counter = Counter::starting_at(0);
    let (mut cells, mut tidied, mut joined_pairs) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(line) = counter.cut(&mut text) {
        tidied.clear();
        let is_bare_row = syntax::are_cells(line.text, format);
        if syntax::is_blank(line.text) {
            continue;
        } else if !is_bare_row && let Ok([_, second]) = syntax::header(line.text) {
            // Leading zeros stay, as the line may be a `detector` row.
            for token in syntax::marks(line.text) {
                let Symbol::Ascii(digit) = token.symbol else { return None };
                tidied.extend((token.at == second.at).then_some(b' '));
                tidied.push(digit);
            }
            tidied.push(b'\n');
        } else {
            let cells = if is_bare_row {
                line.text
            } else {
                syntax::row(line.text, format, Size::MAX.cols, &mut cells).ok()?;
                &cells
            };
            format.puzzle().write_row(cells, &mut tidied);
            if format.puzzle() == Puzzle::Detection && cells.len() == 2 {
                joined_pairs.push(out.len() + tidied.len());
            }
        }
        out.push(&tidied);
    }
    Some(Rewritten { lines: counter.next, joined_pairs })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::buffer::Pool;

    #[test]
    fn every_stand_in_is_narrowed_at_every_offset_and_nothing_else_is() {
        // Cut short, foreign, or invisible between a CR and an LF.
        let others = [b"\xe2\x88", "é字\r\u{200b}\n".as_bytes(), b"\xef"].concat();
        for level in SimdLevel::available() {
            for (stand_in, offset) in
                syntax::STAND_INS.iter().flat_map(|one| (0..130).map(move |at| (one, at)))
            {
                let text = |piece: &[u8]| {
                    [&b"x".repeat(offset), &piece.repeat(offset % 40), &others, piece].concat()
                };
                let mut narrowed = Pool::default().take();
                narrow(level, &text(stand_in.utf8), &mut narrowed);
                assert_eq!(*narrowed, *text(stand_in.ascii), "{}", level.name);
            }
        }
    }
}
