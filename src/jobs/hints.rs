//! The hints of a grid in memory.

use std::sync::LazyLock;

use crate::engine::{Engine, Workspace};
use crate::model::batch::{Batch, Extent, Run};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{FormatSpec, Neighbours};
use crate::pipeline::buffer::Pool;
use crate::pipeline::for_each_in_order;
use crate::simd::{SimdLevel, vectorized};

/// The cells that are answered at once, so that their text stays in the cache.
const BAND: usize = 128 << 10;
const BANDS_IN_SHARE: usize = 16;

/// Writes the hint of every cell of a grid into `hints`, and 9 for each mine.
///
/// `mines` holds the grid row by row, with `cols` cells in each. Any cell other than `false` or
/// zero is a mine. A large grid is answered on all cores. It is an error of kind
/// [`Usage`](crate::ErrorKind::Usage) unless both slices hold the same whole rows.
///
/// ```
/// use fieldsweep::Neighbours;
///
/// let mut hints = [0; 6];
/// fieldsweep::hints(&[true, false, false, false, false, true], 3, Neighbours::Eight, &mut hints)?;
/// assert_eq!(hints, [9, 2, 1, 1, 2, 9]);
/// # Ok::<(), fieldsweep::Error>(())
/// ```
pub fn hints<Cell>(
    mines: &[Cell],
    cols: usize,
    neighbours: Neighbours,
    hints: &mut [u8],
) -> Result<(), Error>
where
    Cell: Copy + Default + PartialEq + Sync,
{
    static FORMATS: LazyLock<[Option<FormatSpec>; 2]> = LazyLock::new(|| {
        [4, 8].map(|count| {
            FormatSpec::from_toml("grid", &format!("neighbours = {count}\n[output]\nmine = '9'"))
                .ok()
        })
    });
    let format = FORMATS[usize::from(neighbours == Neighbours::Eight)];
    let Some(format) = format
        .filter(|_| mines.len() == hints.len() && mines.len().is_multiple_of(cols))
        .map(FormatSpec::description)
    else {
        return Err(Error::usage(format_args!(
            "found {} cells and room for {} hints, expected the same whole rows of {cols}",
            mines.len(),
            hints.len()
        )));
    };
    if mines.is_empty() {
        return Ok(());
    }
    let (level, whole) =
        (SimdLevel::chosen()?, Extent::whole(1, Size::new((mines.len() / cols) as u64, cols)));
    let band_rows = BAND.div_ceil(cols);
    let share_rows = band_rows * BANDS_IN_SHARE;
    let answer_share = |(share, first_row): (&mut [u8], u64)| {
        let (mut space, pool) = (Workspace::default(), Pool::default());
        for (hints, row) in share.chunks_mut(band_rows * cols).zip((first_row..).step_by(band_rows))
        {
            let extent = whole.band(row..row + (hints.len() / cols) as u64, 1);
            let cells = &mines[extent.held.start as usize * cols..extent.held.end as usize * cols];
            let (mut text, len) = (pool.take(), extent.rows_in_text() * (cols + 1));
            vectorized!(level, _simd => write_rows(cells, cols, text.room(len)));
            text.advance(len);
            let band = Run::Band { extent, parts: [text.freeze()].into() };
            let batch = Batch { format, runs: vec![band] };
            let answer = Engine::Packed.answer(&batch, level, &mut space, &pool);
            vectorized!(level, _simd => read_hints(answer.text(), cols, hints));
        }
    };
    if hints.len() <= share_rows * cols {
        answer_share((hints, 0));
        return Ok(());
    }
    let shares = hints.chunks_mut(share_rows * cols).zip((0..).step_by(share_rows));
    for_each_in_order(shares, 0, answer_share, Ok)
}

#[inline(always)]
fn write_rows<Cell: Copy + Default + PartialEq>(cells: &[Cell], cols: usize, text: &mut [u8]) {
    for (line, cells) in text.chunks_exact_mut(cols + 1).zip(cells.chunks_exact(cols)) {
        for (byte, &cell) in line.iter_mut().zip(cells) {
            *byte = if cell == Cell::default() { b'.' } else { b'*' };
        }
        line[cols] = b'\n';
    }
}

#[inline(always)]
fn read_hints(answer: &[u8], cols: usize, hints: &mut [u8]) {
    for (hints, line) in hints.chunks_exact_mut(cols).zip(answer.chunks_exact(cols + 1)) {
        hints.iter_mut().zip(line).for_each(|(hint, digit)| *hint = digit & 0x0f);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::generate::Random;

    #[test]
    fn every_shape_gets_the_hints_that_plain_counting_gives() {
        let mut random = Random::new(1);
        for (rows, cols) in [(1usize, 1usize), (16, 30), (2_200_000, 1), (1500, 1501), (3, 300_000)]
        {
            let mines: Vec<u8> =
                (0..rows * cols).map(|_| [0, 0, 7][random.between(0, 2)]).collect();
            for (neighbours, most_steps) in [(Neighbours::Four, 1), (Neighbours::Eight, 2)] {
                let count = |index: usize| {
                    let (row, col) = (index / cols, index % cols);
                    let block = (row.saturating_sub(1)..rows.min(row + 2)).flat_map(|r| {
                        (col.saturating_sub(1)..cols.min(col + 2)).map(move |c| (r, c))
                    });
                    block
                        .filter(|&(r, c)| {
                            r.abs_diff(row) + c.abs_diff(col) <= most_steps
                                && mines[r * cols + c] != 0
                        })
                        .count() as u8
                };
                let mut found = vec![0; mines.len()];
                hints(&mines, cols, neighbours, &mut found).unwrap();
                assert!(
                    found.into_iter().eq((0..mines.len()).map(|index| if mines[index] != 0 {
                        9
                    } else {
                        count(index)
                    })),
                    "{rows}x{cols}"
                );
            }
        }
        for (len, cols, room) in [(4, 3, 4), (4, 2, 3), (1, 0, 1)] {
            assert!(hints(&vec![false; len], cols, Neighbours::Eight, &mut vec![0; room]).is_err());
        }
    }
}
