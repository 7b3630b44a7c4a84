//! The hints of a grid in memory.

use std::sync::{Mutex, PoisonError};

use crate::engine::{Engine, Workspace};
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, Format, Neighbourhood};
use crate::pipeline::buffer::Pool;
use crate::pipeline::for_each_in_order;
use crate::simd::{SimdLevel, vectorized};

/// The cells that are answered at once, so that their text stays in the cache.
const BAND: usize = 128 << 10;
const BANDS_IN_SHARE: usize = 16;

/// Writes the hint of every cell of a grid into `hints`, and 9 for each mine.
///
/// `mines` holds the grid row by row, with `cols` cells in each. Any cell other than `false` or
/// zero is a mine. A large grid is answered on all cores.
///
/// ```
/// use fieldsweep::Neighbourhood;
///
/// let mut hints = [0; 6];
/// fieldsweep::hints(&[true, false, false, false, false, true], 3, Neighbourhood::EIGHT, &mut hints)?;
/// assert_eq!(hints, [9, 2, 1, 1, 2, 9]);
/// # Ok::<(), fieldsweep::Error>(())
/// ```
///
/// # Errors
///
/// The error is of kind [`Usage`](crate::ErrorKind::Usage) unless both slices hold the same whole rows.
pub fn hints<Cell>(
    mines: &[Cell],
    cols: usize,
    neighbours: Neighbourhood,
    hints: &mut [u8],
) -> Result<(), Error>
where
    Cell: Copy + Default + PartialEq + Sync,
{
    neighbours.hints(mines, [mines.len() / cols.max(1), cols], Some(9), hints)
}

/// The byte that the engine writes for a mine. It is no digit.
const MINE: u8 = b'*';

impl Neighbourhood {
    /// As [`hints`], for any neighbourhood and any number of grids of one size, which `mines` holds one after
    /// another. Each mine gets the value `mine`, or with `None` its hint.
    ///
    /// ```
    /// let mut hints = [0; 4];
    /// let right = fieldsweep::Neighbourhood::new(&[[0, 1]])?;
    /// right.hints(&[0, 1, 1, 1], [1, 2], None, &mut hints)?;
    /// assert_eq!(hints, [1, 0, 1, 0]);
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// It is an error of usage unless both slices hold the same whole grids.
    pub fn hints<Cell>(
        &self,
        mines: &[Cell],
        [rows, cols]: [usize; 2],
        mine: Option<u8>,
        hints: &mut [u8],
    ) -> Result<(), Error>
    where
        Cell: Copy + Default + PartialEq + Sync,
    {
        let cells = rows.saturating_mul(cols);
        if mines.len() != hints.len() || !mines.len().is_multiple_of(cells) {
            let (found, room) = (mines.len(), hints.len());
            return Err(Error::usage(format_args!(
                "found {found} cells and room for {room} hints, expected the same whole rows of {cols}"
            )));
        } else if mines.is_empty() {
            return Ok(());
        }
        let (format, level, size) =
            (self.format(mine.is_some())?, SimdLevel::chosen()?, Size::new(rows as u64, cols));
        // A band is several small grids, or some rows of one. Each comes with its first cell.
        let has_small_grids = cells <= BAND && cells < mines.len();
        let (band, unit) = if has_small_grids {
            (BAND / cells * cells, mines.len())
        } else {
            (BAND.div_ceil(cols) * cols, cells)
        };
        let units = hints.chunks_mut(unit).zip((0..).step_by(unit));
        let mut bands: Vec<(&mut [u8], usize)> = units
            .flat_map(|(hints, first)| hints.chunks_mut(band).zip((first..).step_by(band)))
            .collect();
        let answer_share = |share: &mut [(&mut [u8], usize)]| {
            let (mut space, pool) = (Workspace::default(), Pool::default());
            let text = |cells: &[Cell]| {
                let (mut text, len) = (pool.take(), cells.len() / cols * (cols + 1));
                vectorized!(level, _simd => write_rows(cells, cols, text.room(len)));
                text.advance(len);
                text.freeze()
            };
            for (hints, first) in share {
                let run = if has_small_grids {
                    let slices = (0..hints.len() / cells)
                        .map(|grid| Slice::new(grid * (cells + rows), size))
                        .collect();
                    Run::Fields {
                        first: 1,
                        text: text(&mines[*first..][..hints.len()]),
                        slices,
                        marks: None,
                    }
                } else {
                    let (grid, row) =
                        (&mines[*first - *first % cells..], (*first % cells / cols) as u64);
                    let extent = Extent::whole(1, size)
                        .band(row..row + (hints.len() / cols) as u64, self.reach());
                    let held =
                        &grid[extent.held.start as usize * cols..extent.held.end as usize * cols];
                    Run::Band { parts: [text(held)].into(), extent }
                };
                let answer = Engine::Packed.answer(
                    &Batch { format, runs: vec![run] },
                    level,
                    &mut space,
                    &pool,
                );
                vectorized!(level, _simd => read_hints(answer.text(), cols, mine.unwrap_or_default(), hints));
            }
        };
        if mines.len() <= BAND * BANDS_IN_SHARE {
            answer_share(&mut bands);
            return Ok(());
        }
        for_each_in_order(bands.chunks_mut(BANDS_IN_SHARE), 0, answer_share, Ok)
    }

    /// A format with these neighbours. It is kept, since reading it takes longer than a small grid does.
    fn format(self, shows_mines: bool) -> Result<&'static Description, Error> {
        type Rule = (Neighbourhood, bool);
        static FORMATS: Mutex<Vec<(Rule, Format)>> = Mutex::new(Vec::new());
        let mut formats = FORMATS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = formats.iter().find(|(rule, _)| *rule == (self, shows_mines)) {
            return Ok(known.description());
        }
        let output = if shows_mines { "" } else { "output.mine = '{count}'" };
        let format =
            Format::from_toml("hints", &format!("neighbours = {:?}\n{output}", self.offsets()))?;
        formats.push(((self, shows_mines), format));
        Ok(format.description())
    }
}

/// Fills `row` from as many `cells`. Its end is one overlapping block, and so needs no slow loop.
#[inline(always)]
fn map_row<Cell: Copy>(cells: &[Cell], row: &mut [u8], byte_of: impl Fn(Cell) -> u8) {
    const BLOCK: usize = 16;
    let mut len = row.len();
    if let (Some(cells), Some(end)) = (cells.last_chunk::<BLOCK>(), row.last_chunk_mut::<BLOCK>()) {
        *end = std::array::from_fn(|index| byte_of(cells[index]));
        len -= len % BLOCK;
    }
    for (byte, &cell) in row[..len].iter_mut().zip(cells) {
        *byte = byte_of(cell);
    }
}

#[inline(always)]
fn write_rows<Cell: Copy + Default + PartialEq>(cells: &[Cell], cols: usize, text: &mut [u8]) {
    for (line, cells) in text.chunks_exact_mut(cols + 1).zip(cells.chunks_exact(cols)) {
        map_row(cells, &mut line[..cols], |cell| if cell == Cell::default() { b'.' } else { MINE });
        line[cols] = b'\n';
    }
}

#[inline(always)]
fn read_hints(answer: &[u8], cols: usize, mine: u8, hints: &mut [u8]) {
    for (hints, line) in hints.chunks_exact_mut(cols).zip(answer.chunks_exact(cols + 1)) {
        map_row(&line[..cols], hints, |byte| if byte == MINE { mine } else { byte & 0x0f });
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
            for (neighbours, most_steps) in [(Neighbourhood::FOUR, 1), (Neighbourhood::EIGHT, 2)] {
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
            assert!(
                hints(&vec![false; len], cols, Neighbourhood::EIGHT, &mut vec![0; room]).is_err()
            );
        }
    }

    #[test]
    fn each_grid_of_a_stack_gets_the_hints_that_it_gets_alone() {
        let (mut random, rule) = (Random::new(2), Neighbourhood::KNIGHT);
        for size @ [rows, cols] in [[1, 1], [3, 15], [3, 16], [16, 30], [400, 400]] {
            let mines: Vec<bool> =
                (0..3 * rows * cols).map(|_| random.between(0, 2) == 0).collect();
            let (mut stacked, mut alone) = (vec![0; mines.len()], vec![0; rows * cols]);
            rule.hints(&mines, size, None, &mut stacked).unwrap();
            for (grid, found) in mines.chunks(rows * cols).zip(stacked.chunks(rows * cols)) {
                rule.hints(grid, size, None, &mut alone).unwrap();
                assert!(found == alone, "{rows}x{cols}");
            }
        }
    }
}
