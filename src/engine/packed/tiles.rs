//! Cutting a band of very wide rows into tiles, so that the planes stay small and in the cache.
//!
//! A tile is itself canonical text: a narrower field, with a margin of columns on each side whose
//! answers are not used.

use std::ops::Range;

use bytes::Bytes;

use crate::format::Puzzle;
use crate::io::batch::Extent;

/// A band with a longer stride than this has about one row to answer, so taking its rows one at a
/// time costs little.
const WIDEST_UNCUT: usize = 256 << 10;
/// The bytes of one row that a tile answers.
const WIDTH: usize = 32 << 10;

/// The text that is packed at once.
pub(super) struct Tile<'a> {
    pub parts: Vec<&'a [u8]>,
    pub stride: usize,
    /// The bytes to answer.
    pub own: Range<usize>,
}

impl Tile<'_> {
    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.len()).sum()
    }
}

/// Visits the tiles of a band in the order of their answers.
pub(super) fn for_each(
    parts: &[Bytes],
    extent: &Extent,
    puzzle: Puzzle,
    mut visit: impl FnMut(&Tile),
) {
    let (stride, own) = (puzzle.stride(extent.size.cols), extent.own_in_text());
    if stride <= WIDEST_UNCUT {
        return visit(&Tile {
            parts: parts.iter().map(|part| &part[..]).collect(),
            stride,
            own: own.start * stride..own.end * stride,
        });
    }
    let rows: Vec<&[u8]> = parts.iter().flat_map(|part| part.chunks_exact(stride)).collect();
    // One cell more than is within reach, since the last byte gives way to a line feed.
    let margin = (puzzle.reach() + 1) * puzzle.pitch();
    for row in own {
        let above = row.min(puzzle.reach());
        let near = &rows[row - above..rows.len().min(row + puzzle.reach() + 1)];
        for start in (0..stride).step_by(WIDTH) {
            let end = stride.min(start + WIDTH);
            let held = start.saturating_sub(margin)..stride.min(end + margin);
            let first = above * held.len() + start - held.start;
            visit(&Tile {
                parts: near
                    .iter()
                    .flat_map(|row| [&row[held.start..held.end - 1], b"\n"])
                    .collect(),
                stride: held.len(),
                own: first..first + end - start,
            });
        }
    }
}
