//! The problem statements as code. It shares no counting with the packed engine, which is tested
//! against it.

use super::tally::{Answer, Tally};
use crate::model::batch::Batch;
use crate::model::format::{BOMB, DETECTOR, Description, Puzzle};

struct Grid<'a> {
    format: &'a Description,
    rows: Vec<&'a [u8]>,
    cols: usize,
}

impl<'a> Grid<'a> {
    fn new(text: &'a [u8], cols: usize, format: &'a Description) -> Self {
        Self { format, rows: text.chunks_exact(format.stride(cols)).collect(), cols }
    }

    fn cell(&self, row: usize, col: usize) -> u8 {
        self.rows[row][col * self.format.rows.pitch()]
    }

    fn count_neighbours(
        &self,
        row: usize,
        col: usize,
        counts: impl Fn(usize, usize) -> bool,
    ) -> u8 {
        let mut count = 0;
        for &[down, right] in self.format.neighbours.offsets() {
            // Above the first row and left of the first column, these wrap to a huge index.
            let (r, c) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            if r < self.rows.len() && c < self.cols {
                count += u8::from(counts(r, c));
            }
        }
        count
    }

    fn hint(&self, row: usize, col: usize) -> u8 {
        let is_mine = |r, c| self.cell(r, c) == self.format.rows.mine;
        let answer = &self.format.answer;
        match answer.mine {
            Some(mine) if is_mine(row, col) => mine,
            _ => answer.hint(self.count_neighbours(row, col, is_mine)),
        }
    }

    fn is_working_detector(&self, row: usize, col: usize) -> bool {
        let is_detector = |r, c| self.cell(r, c) == DETECTOR;
        is_detector(row, col) && self.count_neighbours(row, col, is_detector) == 0
    }

    fn role(&self, row: usize, col: usize) -> Role {
        match self.cell(row, col) {
            DETECTOR if self.is_working_detector(row, col) => Role::Working,
            DETECTOR => Role::Failed,
            BOMB if self.count_neighbours(row, col, |r, c| self.is_working_detector(r, c)) > 0 => {
                Role::Detected
            }
            BOMB => Role::Undetected,
            _ => Role::Empty,
        }
    }

    fn tally_row(&self, row: usize, tally: &mut Tally) {
        for col in (0..self.cols).filter(|&col| self.cell(row, col) == BOMB) {
            match self.role(row, col) {
                Role::Detected => tally.detected += 1,
                _ => tally.undetected += 1,
            }
        }
    }
}

/// What a `detector` cell comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Empty,
    Working,
    Failed,
    Detected,
    Undetected,
}

/// The role of each cell in the canonical rows of a whole `detector` field.
pub(crate) fn roles(text: &[u8], cols: usize, format: &Description) -> Vec<Vec<Role>> {
    let grid = Grid::new(text, cols, format);
    (0..grid.rows.len()).map(|row| (0..cols).map(|col| grid.role(row, col)).collect()).collect()
}

pub(super) fn answer(batch: &Batch, answer: &mut Answer) {
    let format = batch.format;
    for piece in batch.pieces() {
        let (extent, text) = (&piece.extent, piece.text());
        let grid = Grid::new(&text, extent.size.cols, format);
        match format.puzzle {
            Puzzle::Hints => {
                answer.begin(extent);
                let pitch = format.answer.pitch();
                for row in extent.own_in_text() {
                    let line = answer.text.room(grid.cols * pitch + 1);
                    line.fill(b' ');
                    for col in 0..grid.cols {
                        line[col * pitch] = grid.hint(row, col);
                    }
                    answer.text.advance((grid.cols - 1) * pitch + 1);
                    answer.text.push(b"\n");
                }
                answer.end(extent);
            }
            Puzzle::Detector => {
                let mut tally = Tally::default();
                extent.own_in_text().for_each(|row| grid.tally_row(row, &mut tally));
                answer.push_tally(extent, tally);
            }
        }
    }
}
