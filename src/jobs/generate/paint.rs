//! Writing the rows of a planned field.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::pattern::Pattern;
use super::plan::FieldPlan;
use super::random::{Chance, Key};
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Buffer;
use crate::simd::ROW_ENDS;

/// The words drawn together, so that the compiler can put them in one vector.
const GROUP: usize = 8;
/// Scattering writes whole words of cells, so up to this much past the end.
const OVERRUN: usize = 64;
/// The side of the squares that `clusters` fills or leaves empty.
const TILE: usize = 4;
/// The least density within a cluster.
const CLUSTER: Chance = Chance(Chance::ALWAYS.0 / 8 * 7);

/// Appends `rows` of `field` as canonical text.
#[inline(always)]
pub(super) fn paint<S: Simd>(
    simd: S,
    format: RowFormat,
    field: &FieldPlan,
    rows: Range<u64>,
    scratch: &mut Vec<u8>,
    out: &mut Buffer,
) {
    // The canvas has one byte per cell and a spare one per row, like the text of hints.
    let width = field.size.cols + 1;
    let len = (rows.end - rows.start) as usize * width;
    let (first, stride) = (rows.start * width as u64, format.stride(field.size.cols));
    scratch.resize(scratch.len().max(if format.spaced { len + OVERRUN } else { 0 }), 0);
    let canvas =
        if format.spaced { &mut scratch[..len + OVERRUN] } else { out.room(len + OVERRUN) };
    lay_pattern(simd, field, rows, [format.safe, format.mine], canvas);
    if format.detector != format.mine {
        // Detectors take the highest draws and bombs the lowest, so both densities hold.
        scatter(
            simd,
            field.cells,
            field.detectors.complement(),
            first,
            None,
            format.detector,
            canvas,
        );
    }
    if !format.spaced {
        if len <= 64 && width <= 64 {
            // A loop of a few rows would mostly mispredict its end.
            let (block, ends) =
                (&mut canvas[..64], mask8x64::from_bitmask(simd, ROW_ENDS[width - 1]));
            ends.select(u8x64::splat(simd, b'\n'), u8x64::from_slice(simd, block))
                .store_slice(block);
        } else {
            canvas[..len].chunks_exact_mut(width).for_each(|row| row[width - 1] = b'\n');
        }
        return out.advance(len);
    }
    for row in scratch[..len].chunks_exact(width) {
        let text = out.room(stride);
        text.as_chunks_mut().0.iter_mut().zip(row).for_each(|(pair, &cell)| *pair = [cell, b' ']);
        text[stride - 1] = b'\n';
        out.advance(stride);
    }
}

#[inline(always)]
fn lay_pattern<S: Simd>(
    simd: S,
    field: &FieldPlan,
    rows: Range<u64>,
    [safe, mine]: [u8; 2],
    canvas: &mut [u8],
) {
    let (cols, last_row) = (field.size.cols, field.size.rows - 1);
    let chance = match field.pattern {
        Pattern::Random | Pattern::Mixed => field.density,
        Pattern::Clusters => field.density.max(CLUSTER),
        Pattern::Full => Chance::ALWAYS,
        Pattern::Empty | Pattern::Checker | Pattern::Border => Chance::NEVER,
    };
    scatter(simd, field.cells, chance, rows.start * (cols as u64 + 1), Some(mine), safe, canvas);
    let lines = rows.zip(canvas.chunks_exact_mut(cols + 1));
    match field.pattern {
        Pattern::Checker => {
            lines.for_each(|(row, line)| {
                line.iter_mut().skip((row % 2) as usize).step_by(2).for_each(|cell| *cell = mine)
            });
        }
        Pattern::Border => lines.for_each(|(row, line)| {
            if row == 0 || row == last_row {
                line.fill(mine);
            }
            (line[0], line[cols - 1]) = (mine, mine);
        }),
        Pattern::Clusters => {
            let kept = Chance(
                (u64::from(field.density.0) * u64::from(Chance::ALWAYS.0) / u64::from(chance.0))
                    as u32,
            );
            for (row, line) in lines {
                let tiles = field.tiles.child(row / TILE as u64);
                for (tile, index) in line.chunks_mut(TILE).zip(0..) {
                    if !kept.happens(tiles.draw(index)) {
                        tile.fill(safe);
                    }
                }
            }
        }
        Pattern::Random | Pattern::Mixed | Pattern::Full | Pattern::Empty => {}
    }
}

/// Writes `inside` on the cells whose draw falls within `chance`, or leaves them if it is `None`,
/// and `outside` on the rest. The canvas starts at cell `first`, and ends with [`OVERRUN`].
#[inline(always)]
fn scatter<S: Simd>(
    simd: S,
    key: Key,
    chance: Chance,
    first: u64,
    inside: Option<u8>,
    outside: u8,
    canvas: &mut [u8],
) {
    let len = canvas.len() - OVERRUN;
    let (mut word, mut skip, mut at) = (first / 64, (first % 64) as usize, 0);
    while at < len {
        let (words, count) = match (len - at + skip).div_ceil(64) {
            ..=2 => ([key.word_within(word, chance); GROUP], 1),
            wanted => (key.within::<GROUP>(word, chance), wanted.min(GROUP)),
        };
        for bits in &words[..count] {
            let block = &mut canvas[at..][..64];
            let inside = match inside {
                Some(cell) => u8x64::splat(simd, cell),
                None => u8x64::from_slice(simd, block),
            };
            // Past the cells of a first, partial word, the canvas is left for the next word.
            let bits = bits >> skip | !(u64::MAX >> skip);
            mask8x64::from_bitmask(simd, bits)
                .select(inside, u8x64::splat(simd, outside))
                .store_slice(block);
            at += 64 - std::mem::take(&mut skip);
        }
        word += count as u64;
    }
}
