//! The hints of grids that are in memory as arrays of cells.
//!
//! The packed engine works on text. So the cells are cut into bands, each band is written as rows
//! of text, the engine answers those, and the digits of its answer are read back as numbers.

use std::sync::{Mutex, PoisonError};

use bytes::Bytes;

use crate::engine::{Engine, Workspace};
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, Format, Neighbourhood};
use crate::pipeline::buffer::Pool;
use crate::pipeline::for_each_in_order;
use crate::simd::{SimdLevel, vectorized};

/// About how many cells are answered at once, so that their text stays in the cache.
const BAND_CELLS: usize = 128 << 10;

/// The number of bands that a thread takes at a time.
const BANDS_PER_TASK: usize = 16;

/// The value that [`hints`] gives to a mine.
const MINE_VALUE: u8 = 9;

/// The cells of the text that the engine is given. Its answer shows a mine as `MINE` too, which
/// cannot be taken for a hint.
const MINE: u8 = b'*';
const SAFE: u8 = b'.';

/// The bits of an ASCII digit that hold its value.
const DIGIT_VALUE_MASK: u8 = 0x0f;

/// Writes the hint of every cell of a grid into `hints`, and 9 for each mine.
///
/// `mines` holds the grid row by row, with `cols` cells in each row. Any cell other than `false` or
/// zero is a mine. A large grid is answered on all cores.
///
/// ```
/// use fieldsweep::Neighbourhood;
///
/// let mines = [true, false, false, false, false, true];
/// let mut hints = [0; 6];
/// fieldsweep::hints(&mines, 3, Neighbourhood::EIGHT, &mut hints)?;
/// assert_eq!(hints, [9, 2, 1, 1, 2, 9]);
/// # Ok::<(), fieldsweep::Error>(())
/// ```
///
/// # Errors
///
/// Fails with an error of kind [`Usage`](crate::ErrorKind::Usage) if `mines` and `hints` differ in
/// length, or if that length is not a whole number of rows.
pub fn hints<Cell>(
    mines: &[Cell],
    cols: usize,
    neighbours: Neighbourhood,
    hints: &mut [u8],
) -> Result<(), Error>
where
    Cell: Copy + Default + PartialEq + Sync,
{
    let rows = mines.len() / cols.max(1);
    neighbours.hints(mines, [rows, cols], Some(MINE_VALUE), hints)
}

impl Neighbourhood {
    /// Like [`hints`], but for any number of grids of one size, and with a choice of value for
    /// mines.
    ///
    /// `mines` holds the grids one after another, and each has `rows` rows of `cols` cells. Each
    /// mine gets the value `mine`. With `None`, it gets its hint like any other cell.
    ///
    /// ```
    /// let only_right = fieldsweep::Neighbourhood::new(&[[0, 1]])?;
    /// let two_grids = [0, 1, 1, 1];
    /// let mut hints = [0; 4];
    /// only_right.hints(&two_grids, [1, 2], None, &mut hints)?;
    /// assert_eq!(hints, [1, 0, 1, 0]);
    /// # Ok::<(), fieldsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails with an error of kind [`Usage`](crate::ErrorKind::Usage) if `mines` and `hints` differ
    /// in length, or if that length is not a whole number of grids.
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
        let grid_cells = rows.saturating_mul(cols);
        if mines.len() != hints.len() || !mines.len().is_multiple_of(grid_cells) {
            return Err(length_mismatch(mines.len(), hints.len(), cols));
        }
        if mines.is_empty() {
            return Ok(());
        }

        let grids = Grids {
            cells: mines,
            size: Size::new(rows as u64, cols),
            grid_cells,
            mine_value: mine.unwrap_or_default(),
            format: cached_format(*self, mine)?,
            level: SimdLevel::chosen()?,
        };
        let mut bands = grids.cut_into_bands(hints);
        if mines.len() <= BAND_CELLS * BANDS_PER_TASK {
            grids.answer_bands(&mut bands);
            return Ok(());
        }
        let tasks = bands.chunks_mut(BANDS_PER_TASK);
        let one_thread_per_core = 0;
        for_each_in_order(tasks, one_thread_per_core, |bands| grids.answer_bands(bands), Ok)
    }
}

fn length_mismatch(cells: usize, hints: usize, cols: usize) -> Error {
    Error::usage(format_args!(
        "found {cells} cells and room for {hints} hints, expected the same whole rows of {cols}"
    ))
}

/// A format that has been made for an earlier call.
struct CachedFormat {
    neighbours: Neighbourhood,
    shows_mines: bool,
    format: Format,
}

/// A format with these neighbours, which shows mines as mines if they have a `mine_value`.
///
/// Formats are cached, since reading one takes longer than answering a small grid.
fn cached_format(
    neighbours: Neighbourhood,
    mine_value: Option<u8>,
) -> Result<&'static Description, Error> {
    static CACHE: Mutex<Vec<CachedFormat>> = Mutex::new(Vec::new());

    let shows_mines = mine_value.is_some();
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    for cached in cache.iter() {
        if cached.neighbours == neighbours && cached.shows_mines == shows_mines {
            return Ok(cached.format.description());
        }
    }

    let output = if shows_mines { "" } else { "output.mine = '{count}'" };
    let toml = format!("neighbours = {:?}\n{output}", neighbours.offsets());
    let format = Format::from_toml("hints", &toml)?;
    cache.push(CachedFormat { neighbours, shows_mines, format });
    Ok(format.description())
}

/// One or more grids of the same size, and how to answer them.
struct Grids<'a, Cell> {
    cells: &'a [Cell],
    /// The size of each grid, and its number of cells.
    size: Size,
    grid_cells: usize,
    mine_value: u8,
    format: &'static Description,
    level: SimdLevel,
}

/// The cells that are answered at once: several small grids, or some rows of one grid.
struct Band<'a> {
    /// Its index in [`Grids::cells`].
    first_cell: usize,
    hints: &'a mut [u8],
}

impl<Cell: Copy + Default + PartialEq> Grids<'_, Cell> {
    /// Whether each band is some whole grids, and not some rows of one.
    fn has_bands_of_grids(&self) -> bool {
        let is_several_grids = self.grid_cells < self.cells.len();
        is_several_grids && self.grid_cells <= BAND_CELLS
    }

    fn cut_into_bands<'h>(&self, hints: &'h mut [u8]) -> Vec<Band<'h>> {
        let mut bands = Vec::new();
        if self.has_bands_of_grids() {
            let grids_per_band = BAND_CELLS / self.grid_cells;
            push_bands(hints, 0, grids_per_band * self.grid_cells, &mut bands);
        } else {
            let band_cells = BAND_CELLS.next_multiple_of(self.size.cols);
            for (index, grid) in hints.chunks_mut(self.grid_cells).enumerate() {
                push_bands(grid, index * self.grid_cells, band_cells, &mut bands);
            }
        }
        bands
    }

    fn answer_bands(&self, bands: &mut [Band]) {
        let mut workspace = Workspace::default();
        let pool = Pool::default();
        for band in bands {
            let run = if self.has_bands_of_grids() {
                self.run_of_grids(band, &pool)
            } else {
                self.run_of_rows(band, &pool)
            };
            let batch = Batch { format: self.format, runs: vec![run] };
            let answer = Engine::Packed.answer(&batch, self.level, &mut workspace, &pool);
            vectorized!(self.level, _simd => {
                read_hints(answer.text(), self.size.cols, self.mine_value, band.hints)
            });
        }
    }

    /// The engine's input for a band of whole grids.
    fn run_of_grids(&self, band: &Band, pool: &Pool) -> Run {
        let cells = &self.cells[band.first_cell..][..band.hints.len()];
        // The text of a grid has a line feed for each row.
        let grid_text_len = self.grid_cells + self.size.rows as usize;
        let grids = 0..cells.len() / self.grid_cells;
        let slices = grids.map(|grid| Slice::new(grid * grid_text_len, self.size)).collect();
        Run::Fields { first: 1, text: self.text_of(cells, pool), slices, marks: None }
    }

    /// The engine's input for a band of rows, which also holds the rows within reach of them.
    fn run_of_rows(&self, band: &Band, pool: &Pool) -> Run {
        let cols = self.size.cols;
        let offset_in_grid = band.first_cell % self.grid_cells;
        let first_row = (offset_in_grid / cols) as u64;
        let own_rows = first_row..first_row + (band.hints.len() / cols) as u64;
        let extent = Extent::whole(1, self.size).band(own_rows, self.format.reach());

        let grid = &self.cells[band.first_cell - offset_in_grid..];
        let held_cells = &grid[extent.held.start as usize * cols..extent.held.end as usize * cols];
        Run::Band { parts: [self.text_of(held_cells, pool)].into(), extent }
    }

    /// The canonical text of some whole rows.
    fn text_of(&self, cells: &[Cell], pool: &Pool) -> Bytes {
        let cols = self.size.cols;
        let len = cells.len() / cols * (cols + 1);
        let mut text = pool.take();
        vectorized!(self.level, _simd => write_rows(cells, cols, text.room(len)));
        text.advance(len);
        text.freeze()
    }
}

/// Cuts `hints`, which begin at `first_cell`, into bands of up to `band_cells` cells.
fn push_bands<'h>(
    hints: &'h mut [u8],
    first_cell: usize,
    band_cells: usize,
    bands: &mut Vec<Band<'h>>,
) {
    for (index, hints) in hints.chunks_mut(band_cells).enumerate() {
        bands.push(Band { first_cell: first_cell + index * band_cells, hints });
    }
}

#[inline(always)]
fn write_rows<Cell: Copy + Default + PartialEq>(cells: &[Cell], cols: usize, text: &mut [u8]) {
    let glyph_of = |cell| if cell == Cell::default() { SAFE } else { MINE };
    for (line, row) in text.chunks_exact_mut(cols + 1).zip(cells.chunks_exact(cols)) {
        map_row(row, &mut line[..cols], glyph_of);
        line[cols] = b'\n';
    }
}

#[inline(always)]
fn read_hints(answer: &[u8], cols: usize, mine_value: u8, hints: &mut [u8]) {
    let value_of = |glyph| if glyph == MINE { mine_value } else { glyph & DIGIT_VALUE_MASK };
    for (row, line) in hints.chunks_exact_mut(cols).zip(answer.chunks_exact(cols + 1)) {
        map_row(&line[..cols], row, value_of);
    }
}

/// Sets each byte of `to` from the item of `from` at the same index. Both have the same length.
///
/// The compiler vectorizes the loop, but would finish a row one byte at a time. So the row's last
/// bytes are done as one block, which overlaps the others, and the loop takes only whole blocks.
#[inline(always)]
fn map_row<T: Copy>(from: &[T], to: &mut [u8], byte_of: impl Fn(T) -> u8) {
    const BLOCK: usize = 16;
    let mut len = to.len();
    if let Some(last_from) = from.last_chunk::<BLOCK>()
        && let Some(last_to) = to.last_chunk_mut::<BLOCK>()
    {
        *last_to = std::array::from_fn(|index| byte_of(last_from[index]));
        len -= len % BLOCK;
    }
    for (byte, &item) in to[..len].iter_mut().zip(from) {
        *byte = byte_of(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::generate::Random;

    /// The hint of the cell at `index`, or 9 for a mine. It counts the adjacent cells that are at
    /// most `max_steps` horizontal and vertical steps away.
    fn plain_hint(mines: &[u8], cols: usize, index: usize, max_steps: usize) -> u8 {
        if mines[index] != 0 {
            return 9;
        }
        let rows = mines.len() / cols;
        let row = index / cols;
        let col = index % cols;
        let mut count = 0;
        for r in row.saturating_sub(1)..rows.min(row + 2) {
            for c in col.saturating_sub(1)..cols.min(col + 2) {
                let steps = r.abs_diff(row) + c.abs_diff(col);
                if steps <= max_steps && mines[r * cols + c] != 0 {
                    count += 1;
                }
            }
        }
        count
    }

    #[test]
    fn every_shape_gets_the_hints_that_plain_counting_gives() {
        let mut random = Random::new(1);
        for (rows, cols) in [(1, 1), (16, 30), (2_200_000, 1), (1500, 1501), (3, 300_000)] {
            // A third of the cells are mines, for which any value but 0 will do.
            let mines: Vec<u8> =
                (0..rows * cols).map(|_| [0, 0, 7][random.between(0, 2)]).collect();
            for (neighbours, max_steps) in [(Neighbourhood::FOUR, 1), (Neighbourhood::EIGHT, 2)] {
                let mut found = vec![0; mines.len()];
                hints(&mines, cols, neighbours, &mut found).unwrap();
                let expected =
                    (0..mines.len()).map(|index| plain_hint(&mines, cols, index, max_steps));
                assert!(found.into_iter().eq(expected), "{rows}x{cols}");
            }
        }
    }

    #[test]
    fn slices_that_are_not_the_same_whole_rows_are_refused() {
        for (cells, cols, room) in [(4, 3, 4), (4, 2, 3), (1, 0, 1)] {
            let mines = vec![false; cells];
            let mut found = vec![0; room];
            assert!(hints(&mines, cols, Neighbourhood::EIGHT, &mut found).is_err());
        }
    }

    #[test]
    fn each_grid_of_a_stack_gets_the_hints_that_it_gets_alone() {
        let mut random = Random::new(2);
        let knight = Neighbourhood::KNIGHT;
        for [rows, cols] in [[1, 1], [3, 15], [3, 16], [16, 30], [400, 400]] {
            let cells = rows * cols;
            let mines: Vec<bool> = (0..3 * cells).map(|_| random.between(0, 2) == 0).collect();
            let mut stacked = vec![0; mines.len()];
            knight.hints(&mines, [rows, cols], None, &mut stacked).unwrap();

            for (grid, in_stack) in mines.chunks(cells).zip(stacked.chunks(cells)) {
                let mut alone = vec![0; cells];
                knight.hints(grid, [rows, cols], None, &mut alone).unwrap();
                assert!(in_stack == alone, "{rows}x{cols}");
            }
        }
    }
}
