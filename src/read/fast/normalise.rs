//! Copying whole lines as canonical text, without knowing which field they belong to.
//!
//! The copy is only a candidate. If it passes the scan, the lines meant the same. If not, the
//! grammar reads the originals.
//!
//! The text is read in blocks of 64 bytes. A `u64` named for a kind of byte has one bit for each
//! byte of a block, with the first byte in the lowest bit.

use fearless_simd::prelude::{Select, Simd, SimdBase, SimdMask};
use fearless_simd::{mask8x64, u8x64};

use crate::model::format::{RowFormat, SEPARATORS};
use crate::pipeline::buffer::Buffer;
use crate::read::text::lines::{Lines, is_line_end};
use crate::simd::{SimdLevel, bits_of, load, low_bits, vectorized};

const BLOCK_LEN: usize = 64;
/// How many bytes [`copy_around_crs`] may touch, in the text and in its copy.
const COPY_SPAN: usize = 3 * BLOCK_LEN;
/// Below AVX-512, compressing a vector is emulated, and copying around this many CRs is faster.
const MAX_CRS_TO_COPY_AROUND: u32 = 6;

/// Appends `text` to `out` without its CRs, which is the quickest way for text that is canonical
/// but for CR LF. Returns the number of lines, or `None` if any CR has no LF after it.
pub fn drop_crs(level: SimdLevel, text: &[u8], out: &mut Buffer) -> Option<u64> {
    vectorized!(level, simd => drop_crs_with(simd, text, out))
}

#[inline(always)]
fn drop_crs_with<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) -> Option<u64> {
    let is_compress_emulated = S::u8s::LEN < BLOCK_LEN;
    let room = out.room(text.len() + COPY_SPAN);
    let mut written = 0;
    let mut line_ends = LineEndCount::default();
    for start in (0..text.len()).step_by(BLOCK_LEN) {
        let block = load(simd, &text[start..]);
        let is_kept = block.simd_ne(b'\r');
        let crs = !is_kept.to_bitmask();
        line_ends.add_block(crs, bits_of(block, b'\n'));

        let room = &mut room[written..written + COPY_SPAN];
        if is_compress_emulated
            && crs.count_ones() <= MAX_CRS_TO_COPY_AROUND
            && let Some(span) = text.get(start..start + COPY_SPAN)
        {
            block.store_slice(&mut room[..BLOCK_LEN]);
            copy_around_crs(span, crs, room);
        } else {
            block.compress(is_kept).store_slice(&mut room[..BLOCK_LEN]);
        }
        written += crs.count_zeros() as usize;
    }
    // The zeros that pad the last block were kept too.
    let padding = text.len().next_multiple_of(BLOCK_LEN) - text.len();
    out.advance(written - padding);
    line_ends.lines()
}

/// Removes the CRs from the first block of `copy`, by copying over each the text that follows it.
#[inline(always)]
fn copy_around_crs(text: &[u8], mut crs: u64, copy: &mut [u8]) {
    let mut dropped = 0;
    loop {
        // Most blocks have one or two CRs, and a branch on their number would often be
        // mispredicted. So each round takes two. When no CR is left, the copy lands past the bytes
        // that are kept.
        for _ in 0..2 {
            let at = crs.trailing_zeros() as usize;
            // The remainder changes nothing, but spares a bounds check.
            let target = (at - dropped) % (2 * BLOCK_LEN);
            copy[target..][..BLOCK_LEN].copy_from_slice(&text[at + 1..][..BLOCK_LEN]);
            dropped += usize::from(crs != 0);
            crs &= crs.wrapping_sub(1);
        }
        if crs == 0 {
            return;
        }
    }
}

/// Appends `text` to `out` with LF for every kind of line end, and without blank lines or surplus
/// one-byte separators. Returns the number of lines in `text`.
///
/// It keeps one line feed after each line that has text, and one space between two words. A word is
/// a run of digits or, where rows are spaced, a run of any text.
pub(super) fn drop_separators(
    level: SimdLevel,
    text: &[u8],
    rows: RowFormat,
    out: &mut Buffer,
) -> u64 {
    let lines = vectorized!(level, simd => drop_separators_with(simd, text, rows, out));
    lines.unwrap_or_else(|| Lines::new(text, 1).count() as u64)
}

/// Returns the number of lines, or `None` if any CR has no LF after it.
#[inline(always)]
fn drop_separators_with<S: Simd>(
    simd: S,
    text: &[u8],
    rows: RowFormat,
    out: &mut Buffer,
) -> Option<u64> {
    let room = out.room(text.len() + BLOCK_LEN);
    let mut written = 0;
    let mut line_ends = LineEndCount::default();
    let mut after_text = SeparatorSkipper::default();
    let mut after_word = SeparatorSkipper::default();
    for start in (0..text.len()).step_by(BLOCK_LEN) {
        let block = load(simd, &text[start..]);
        let is_separator = separators_of(block);
        let is_cr = block.simd_eq(b'\r');
        let separators = is_separator.to_bitmask();
        let crs = is_cr.to_bitmask();
        let line_feeds = bits_of(block, b'\n');
        let digits = (block - b'0').simd_lt(10).to_bitmask();
        let text_bytes = !(separators | crs | line_feeds) & low_bits(text.len() - start);
        line_ends.add_block(crs, line_feeds);

        // Of the separators between two words, the last is kept.
        let words = if rows.spaced { text_bytes } else { digits };
        let next_block_starts_word = starts_word(text.get(start + BLOCK_LEN), rows);
        let before_word = words >> 1 | u64::from(next_block_starts_word) << 63;
        let kept_separators = separators & before_word & !after_word.skip(words, separators);
        // A CR or LF is kept if only separators stand between it and some text.
        let kept_line_ends = (crs | line_feeds) & after_text.skip(text_bytes, separators);
        let kept = text_bytes | kept_separators | kept_line_ends;

        let with_spaces = is_separator.select(u8x64::splat(simd, b' '), block);
        let canonical = is_cr.select(u8x64::splat(simd, b'\n'), with_spaces);
        let compressed = canonical.compress(mask8x64::from_bitmask(simd, kept));
        compressed.store_slice(&mut room[written..][..BLOCK_LEN]);
        written += kept.count_ones() as usize;
    }
    out.advance(written);
    line_ends.lines()
}

#[inline(always)]
fn separators_of<S: Simd>(block: u8x64<S>) -> mask8x64<S> {
    let mut is_separator = block.simd_eq(SEPARATORS[0]);
    for separator in &SEPARATORS[1..] {
        is_separator |= block.simd_eq(*separator);
    }
    is_separator
}

/// Whether there is a byte, and it belongs to a word.
#[inline(always)]
fn starts_word(byte: Option<&u8>, rows: RowFormat) -> bool {
    match byte {
        Some(byte) if rows.spaced => !SEPARATORS.contains(byte) && !is_line_end(byte),
        Some(byte) => byte.is_ascii_digit(),
        None => false,
    }
}

/// Counts line feeds, and notices any CR that has no LF after it.
#[derive(Default)]
struct LineEndCount {
    line_feeds: u64,
    last_block_crs: u64,
    /// This is not zero if a byte after a CR was not an LF. It is gathered without branching.
    lone_crs: u64,
}

impl LineEndCount {
    #[inline(always)]
    fn add_block(&mut self, crs: u64, line_feeds: u64) {
        let after_cr = crs << 1 | self.last_block_crs >> 63;
        self.lone_crs |= after_cr & !line_feeds;
        self.line_feeds += u64::from(line_feeds.count_ones());
        self.last_block_crs = crs;
    }

    /// The number of lines, unless a lone CR makes it differ from the number of line feeds.
    #[inline(always)]
    fn lines(&self) -> Option<u64> {
        let ends_in_cr = self.last_block_crs >> 63 == 1;
        if self.lone_crs != 0 || ends_in_cr { None } else { Some(self.line_feeds) }
    }
}

/// Finds, block after block, what follows some kind of byte once any separators are skipped.
#[derive(Default)]
struct SeparatorSkipper {
    /// Whether the last byte so far that was not a separator was of that kind.
    carry: bool,
}

impl SeparatorSkipper {
    /// Adds `separators` to the bit after each of `bytes`, so that the carry of the addition runs
    /// through any separators there. In the result, those separators are clear and the byte after
    /// them is set. All other separators are set.
    #[inline(always)]
    fn skip(&mut self, bytes: u64, separators: u64) -> u64 {
        let after_bytes = bytes << 1 | u64::from(self.carry);
        let (sum, has_overflowed) = after_bytes.overflowing_add(separators);
        self.carry = has_overflowed | (bytes >> 63 == 1);
        sum
    }
}
