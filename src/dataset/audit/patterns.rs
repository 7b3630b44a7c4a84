//! Records which small arrangements of cells occur in a dataset. This runs on every cell of it.

use serde::Serialize;

use crate::bugs::designs::{Triple, triples};
use crate::bugs::grid::{AROUND, Cell, Grid, Position};
use crate::model::format::Offset;

/// How many of the patterns of one kind occur.
#[derive(Debug, Serialize)]
pub(crate) struct PatternCount {
    pub name: &'static str,
    pub seen: usize,
    /// The number of possible patterns.
    pub of: usize,
}

/// A cell's *place* is the set of the edges of the field that it lies on, as a sum of these bits.
const TOP: usize = 1;
const BOTTOM: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;
const INTERIOR: usize = 0;
const PLACE_COUNT: usize = 16;

/// Each of the nine cells of a square has a mine or has none.
const SQUARE_COUNT: usize = 1 << 9;

/// The arrangements of mines in the 3 by 3 square around a cell, for the puzzle of hints.
pub(super) struct SquarePatterns {
    /// For each place, whether each [`square_index`] has occurred there.
    seen: Box<[[bool; SQUARE_COUNT]; PLACE_COUNT]>,
}

impl SquarePatterns {
    pub fn new() -> Self {
        Self { seen: Box::new([[false; SQUARE_COUNT]; PLACE_COUNT]) }
    }

    pub fn add_field(&mut self, grid: &Grid) {
        // Each neighbour weighs a different bit, so each sum is a mask of the mines around a cell.
        let bits = (0..8).map(|bit| 1 << bit);
        let masks = grid.sum_around(AROUND.into_iter().zip(bits));

        let rows = grid.cells.chunks(grid.cols).zip(masks.chunks(grid.cols));
        for (row, (cells, masks)) in rows.enumerate() {
            let place = edge_if(row == 0, TOP) | edge_if(row == grid.rows - 1, BOTTOM);
            self.add_row(cells, masks, place);
        }
    }

    /// Records the squares of one row, which lies on the edges `row_place`.
    #[inline(always)]
    fn add_row(&mut self, cells: &[Cell], masks: &[u8], row_place: usize) {
        let last = cells.len() - 1;
        for col in [0, last] {
            let place = row_place | edge_if(col == 0, LEFT) | edge_if(col == last, RIGHT);
            self.seen[place][square_index(cells[col], masks[col])] = true;
        }

        // The cells between the two ends share a place, so this loop needs no branch.
        let seen = &mut self.seen[row_place];
        for (&cell, &mask) in cells[..last].iter().zip(masks).skip(1) {
            seen[square_index(cell, mask)] = true;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let others = other.seen.as_flattened();
        for (seen, other) in self.seen.as_flattened_mut().iter_mut().zip(others) {
            *seen |= other;
        }
    }

    pub fn counts(&self) -> Vec<PatternCount> {
        let corners = [TOP | LEFT, BOTTOM | LEFT, TOP | RIGHT, BOTTOM | RIGHT];
        vec![
            self.count("3x3 patterns", &[INTERIOR], 9),
            self.count("edge patterns", &[TOP, BOTTOM, LEFT, RIGHT], 6),
            self.count("corner patterns", &corners, 4),
        ]
    }

    /// Counts the patterns in `places`, where `cells` of a square's cells lie within the field.
    fn count(&self, name: &'static str, places: &[usize], cells: u32) -> PatternCount {
        let squares = places.iter().flat_map(|&place| &self.seen[place]);
        let seen = squares.filter(|&&is_seen| is_seen).count();
        PatternCount { name, seen, of: places.len() * 2_usize.pow(cells) }
    }
}

#[inline(always)]
fn edge_if(lies_on_edge: bool, edge: usize) -> usize {
    if lies_on_edge { edge } else { INTERIOR }
}

/// Numbers a square by the mines around its middle in the low eight bits, and by the middle itself
/// in the ninth. Mines are random, so this is arithmetic and not a branch.
#[inline(always)]
fn square_index(middle: Cell, mines_around: u8) -> usize {
    usize::from(middle == Cell::Mine) << 8 | usize::from(mines_around)
}

/// The positions of a second detector and a bomb around a detector, for the puzzle of detectors.
#[derive(Default)]
pub(super) struct TriplePatterns {
    /// The arrangements that have not occurred. The list soon runs out, which ends the search.
    missing: Vec<Triple>,
}

impl TriplePatterns {
    pub fn all_missing() -> Self {
        Self { missing: triples() }
    }

    pub fn add_field(&mut self, grid: &Grid) {
        for detector in grid.positions().filter(|&position| grid[position] == Cell::Detector) {
            self.missing.retain(|triple| !occurs_at(grid, detector, triple));
            if self.missing.is_empty() {
                break;
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.missing.retain(|triple| other.missing.contains(triple));
    }

    pub fn counts(&self) -> Vec<PatternCount> {
        let possible = triples().len();
        let seen = possible - self.missing.len();
        vec![PatternCount { name: "positions of two detectors and a bomb", seen, of: possible }]
    }
}

/// Whether the cells around `detector` are as `triple` says.
fn occurs_at(grid: &Grid, detector: Position, triple: &Triple) -> bool {
    let holds = |offset: Offset, cell: Cell| {
        grid.step(detector, offset).is_some_and(|position| grid[position] == cell)
    };
    holds(triple.detector, Cell::Detector) && holds(triple.bomb, Cell::Mine)
}
