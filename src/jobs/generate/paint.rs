//! Writing the rows of a planned field.
//!
//! Cells are painted on a *canvas*, which has one byte for each cell and a spare one at the end of
//! each row. Each byte has a random number, which is looked up by its offset in the whole field, so
//! any rows can be painted on their own. The mines are painted first, then any detectors, and then
//! the spare bytes become line ends.
//!
//! Departures made for speed:
//! - Rows without spaces look just like the canvas, so they are painted straight into the output.
//! - The spare bytes get random numbers too, so that 64 bytes are decided and stored at a time,
//!   wherever the rows end.
//! - A tiny field needs only one word of random bits, which would leave most of a vector idle. So
//!   the first words of several whole fields are drawn together.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::pattern::Pattern;
use super::plan::FieldPlan;
use super::random::{Chance, Key, first_words_within};
use crate::engine::spacing;
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Buffer;
use crate::simd::{ROW_ENDS, low_bits};

/// The cells that one word of random bits decides.
const WORD_CELLS: usize = 64;

/// The words that are drawn together, so that the compiler can put them in one vector.
const GROUP_WORDS: usize = 8;

/// If at most this many words are left, they are drawn one at a time, and not as a whole group.
const MAX_SINGLE_WORDS: usize = 2;

/// [`Scatter`] stores whole words of cells, and so up to this many bytes past the last row.
const OVERRUN: usize = WORD_CELLS;

/// The side of the squares that [`Pattern::Clusters`] fills or leaves empty.
const CLUSTER_SIDE: usize = 4;

/// Minimum density within a cluster.
const MIN_CLUSTER_DENSITY: Chance = Chance(Chance::ALWAYS.0 / 8 * 7);

/// The number of fields whose first words are drawn together.
pub(super) const FIELDS_PER_DRAW: usize = 16;

/// The first word of each [`Scatter`] of a field, if it has already been drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct FirstWords {
    mines: Option<u64>,
    detectors: Option<u64>,
}

/// The first words of several fields, which are drawn together.
pub(super) struct FirstWordsOfFields {
    mines: [u64; FIELDS_PER_DRAW],
    detectors: [u64; FIELDS_PER_DRAW],
}

impl FirstWordsOfFields {
    #[inline(always)]
    pub fn draw(format: RowFormat, fields: &[FieldPlan; FIELDS_PER_DRAW]) -> Self {
        let mut keys = [fields[0].cells; FIELDS_PER_DRAW];
        let mut densities = [Chance::NEVER; FIELDS_PER_DRAW];
        for (index, field) in fields.iter().enumerate() {
            keys[index] = field.cells;
            densities[index] = scattered_density(field);
        }
        let mut words = Self { mines: first_words_within(keys, densities), detectors: [0; _] };
        if has_detectors(format) {
            // All the fields of a plan have the same share of detectors.
            words.detectors = first_words_within(keys, [fields[0].detectors.complement(); _]);
        }
        words
    }

    /// Those of the field at `index`.
    #[inline(always)]
    pub fn of(&self, index: usize) -> FirstWords {
        FirstWords { mines: Some(self.mines[index]), detectors: Some(self.detectors[index]) }
    }
}

#[inline(always)]
fn has_detectors(format: RowFormat) -> bool {
    format.detector != format.mine
}

/// Every pattern starts from mines that are scattered at this density, which may be 0 or 1.
#[inline(always)]
fn scattered_density(field: &FieldPlan) -> Chance {
    match field.pattern {
        Pattern::Random | Pattern::Mixed => field.density,
        Pattern::Clusters => field.density.max(MIN_CLUSTER_DENSITY),
        Pattern::Full => Chance::ALWAYS,
        Pattern::Empty | Pattern::Checker | Pattern::Border => Chance::NEVER,
    }
}

/// Appends `rows` of `field` as canonical text. `scratch` is the canvas for rows with spaces.
/// `first_words` must be the default, unless the rows start the field.
#[inline(always)]
pub(super) fn paint<S: Simd>(
    simd: S,
    format: RowFormat,
    field: &FieldPlan,
    rows: Range<u64>,
    first_words: FirstWords,
    scratch: &mut Vec<u8>,
    out: &mut Buffer,
) {
    let canvas_stride = field.size.cols + 1;
    let row_count = (rows.end - rows.start) as usize;
    let len = row_count * canvas_stride;
    let first_cell = rows.start * canvas_stride as u64;
    let canvas = if format.spaced {
        if scratch.len() < len + OVERRUN {
            scratch.resize(len + OVERRUN, 0);
        }
        &mut scratch[..len + OVERRUN]
    } else {
        out.room(len + OVERRUN)
    };

    let mines = Scatter {
        key: field.cells,
        chance: scattered_density(field),
        first_word: first_words.mines,
        brush: Brush { within: Some(format.mine), beyond: format.safe },
    };
    mines.paint(simd, first_cell, canvas);
    paint_pattern(simd, format, field, rows, canvas);
    if has_detectors(format) {
        // Bombs take the lowest random numbers and detectors the highest, so both densities hold.
        let detectors = Scatter {
            key: field.cells,
            chance: field.detectors.complement(),
            first_word: first_words.detectors,
            brush: Brush { within: None, beyond: format.detector },
        };
        detectors.paint(simd, first_cell, canvas);
    }

    if format.spaced {
        let cols = field.size.cols;
        let room = out.room(row_count * format.stride(cols) + spacing::OVERRUN);
        let spaced_len = spacing::spread(simd, scratch, row_count, cols, room);
        out.advance(spaced_len);
    } else {
        write_line_ends(simd, canvas, len, canvas_stride);
        out.advance(len);
    }
}

/// Turns the scattered mines on the canvas into the field's pattern.
#[inline(always)]
fn paint_pattern<S: Simd>(
    simd: S,
    format: RowFormat,
    field: &FieldPlan,
    rows: Range<u64>,
    canvas: &mut [u8],
) {
    let lines = rows.clone().zip(canvas.chunks_mut(field.size.cols + 1));
    match field.pattern {
        Pattern::Checker => {
            for (row, line) in lines {
                paint_checker_row(row, line, format.mine);
            }
        }
        Pattern::Border => {
            for (row, line) in lines {
                paint_border_row(field, row, line, format.mine);
            }
        }
        Pattern::Clusters => {
            // Only enough squares keep their mines to give the field's density overall.
            let kept_share = field.density.divided_by(scattered_density(field));
            clear_between_clusters(simd, field, kept_share, rows, canvas, format.safe);
        }
        Pattern::Random | Pattern::Mixed | Pattern::Full | Pattern::Empty => {}
    }
}

#[inline(always)]
fn paint_checker_row(row: u64, line: &mut [u8], mine: u8) {
    let first_mine = (row % 2) as usize;
    for cell in line[first_mine..].iter_mut().step_by(2) {
        *cell = mine;
    }
}

#[inline(always)]
fn paint_border_row(field: &FieldPlan, row: u64, line: &mut [u8], mine: u8) {
    if row == 0 || row == field.size.rows - 1 {
        line.fill(mine);
    }
    line[0] = mine;
    line[field.size.cols - 1] = mine;
}

/// Clears the cells that lie in a square without a cluster. The canvas holds `rows` of the field.
#[inline(always)]
fn clear_between_clusters<S: Simd>(
    simd: S,
    field: &FieldPlan,
    kept_share: Chance,
    rows: Range<u64>,
    canvas: &mut [u8],
    safe: u8,
) {
    const SIDE: u64 = CLUSTER_SIDE as u64;
    let cols = field.size.cols;
    let brush = Brush { within: None, beyond: safe };
    for square_row in rows.start / SIDE..rows.end.div_ceil(SIDE) {
        let squares = field.clusters.child(square_row);
        let top = rows.start.max(square_row * SIDE);
        let bottom = rows.end.min((square_row + 1) * SIDE);
        for col in (0..cols).step_by(WORD_CELLS) {
            // The bytes past the end of the row are kept, since they belong to the next.
            let kept = cells_in_clusters(squares, kept_share, col) | !low_bits(cols - col);
            for row in top..bottom {
                let start = (row - rows.start) as usize * (cols + 1) + col;
                brush.paint_block(simd, kept, &mut canvas[start..][..WORD_CELLS]);
            }
        }
    }
}

/// Which of the 64 columns from `first_col` on lie in a cluster, in one row of `squares`.
#[inline(always)]
fn cells_in_clusters(squares: Key, kept_share: Chance, first_col: usize) -> u64 {
    let first_square = first_col / CLUSTER_SIDE;
    let mut cells = 0;
    for index in 0..WORD_CELLS / CLUSTER_SIDE {
        let is_kept = kept_share.happens(squares.draw((first_square + index) as u64));
        cells |= if is_kept { low_bits(CLUSTER_SIDE) << (index * CLUSTER_SIDE) } else { 0 };
    }
    cells
}

/// What [`Scatter`] writes on a cell, depending on its random number.
#[derive(Clone, Copy)]
struct Brush {
    /// For a cell that falls within the chance. `None` leaves it as it is.
    within: Option<u8>,
    /// For any other cell.
    beyond: u8,
}

/// Paints each cell by whether its number in the stream `key` falls within `chance`.
struct Scatter {
    key: Key,
    chance: Chance,
    /// One bit for each of the field's first 64 cells, which is set if the cell falls within
    /// `chance`. It is `None` if those have not been drawn yet.
    first_word: Option<u64>,
    brush: Brush,
}

impl Scatter {
    /// The canvas starts at offset `first_cell` of the field, and ends with [`OVERRUN`] extra
    /// bytes.
    #[inline(always)]
    fn paint<S: Simd>(self, simd: S, first_cell: u64, canvas: &mut [u8]) {
        let Self { key, chance, first_word, brush } = self;
        let len = canvas.len() - OVERRUN;
        let mut next_word = first_cell / WORD_CELLS as u64;
        // The first word may begin with cells that come before the canvas.
        let mut skipped_cells = (first_cell % WORD_CELLS as u64) as usize;
        let mut painted = 0;
        if let Some(within) = first_word {
            debug_assert_eq!(first_cell, 0);
            brush.paint_block(simd, within, &mut canvas[..WORD_CELLS]);
            painted = WORD_CELLS;
            next_word = 1;
        }

        while painted < len {
            let words_left = (len - painted + skipped_cells).div_ceil(WORD_CELLS);
            let (words, count) = if words_left <= MAX_SINGLE_WORDS {
                ([key.word_within(next_word, chance); GROUP_WORDS], 1)
            } else {
                (key.words_within::<GROUP_WORDS>(next_word, chance), words_left.min(GROUP_WORDS))
            };

            for word in &words[..count] {
                // The bits that are shifted in stand for cells of the next word. They are set, so
                // that a brush which keeps cells does not spoil those.
                let within = (word >> skipped_cells) | !(u64::MAX >> skipped_cells);
                brush.paint_block(simd, within, &mut canvas[painted..][..WORD_CELLS]);
                painted += WORD_CELLS - skipped_cells;
                skipped_cells = 0;
            }
            next_word += count as u64;
        }
    }
}

impl Brush {
    /// Paints 64 cells, of which the bits of `within` mark those that fall within the chance.
    #[inline(always)]
    fn paint_block<S: Simd>(self, simd: S, within: u64, block: &mut [u8]) {
        let if_within = match self.within {
            Some(cell) => u8x64::splat(simd, cell),
            None => u8x64::from_slice(simd, block),
        };
        let if_beyond = u8x64::splat(simd, self.beyond);
        mask8x64::from_bitmask(simd, within).select(if_within, if_beyond).store_slice(block);
    }
}

/// Turns the spare byte of each row into a line feed, in the first `len` bytes of the canvas.
#[inline(always)]
fn write_line_ends<S: Simd>(simd: S, canvas: &mut [u8], len: usize, canvas_stride: usize) {
    // A loop over a few rows would mostly mispredict its end, so a tiny field takes one blend. The
    // second test follows from the first, but lets the compiler drop a bounds check.
    if len <= WORD_CELLS && canvas_stride <= WORD_CELLS {
        let block = &mut canvas[..WORD_CELLS];
        let line_ends = mask8x64::from_bitmask(simd, ROW_ENDS[canvas_stride - 1]);
        let cells = u8x64::from_slice(simd, block);
        line_ends.select(u8x64::splat(simd, b'\n'), cells).store_slice(block);
    } else {
        for row in canvas[..len].chunks_exact_mut(canvas_stride) {
            row[canvas_stride - 1] = b'\n';
        }
    }
}
