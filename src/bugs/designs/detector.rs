//! The designed tests for the bomb detector puzzle.
//!
//! A detector finds the bombs around it, unless another detector touches it. Then it is *jammed*,
//! and fails. An answer is only two counts, so opposite errors could cancel out. In most tests
//! here, a given mistake can only raise a count or only lower it.
//!
//! A *motif* is a small pattern. Many are packed onto one field, with safe cells between them.

use std::ops::Range;

use super::builder::{Density, MAX_SIDE, TestBuilder};
use crate::bugs::grid::Cell::{self, Detector, Mine, Safe};
use crate::bugs::grid::{AROUND, Grid, Position, at};
use crate::model::field::Size;
use crate::model::format::Offset;

/// The position of the detector from which the offsets in a motif are measured.
const FIRST_DETECTOR: Offset = [0, 0];

/// The safe cells between two motifs. They keep the detectors of one from touching the other.
const MOTIF_GAP: usize = 1;

/// A second detector and a bomb, as steps from a first detector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Triple {
    pub detector: Offset,
    pub bomb: Offset,
}

/// Every way for two detectors to lie within two cells, with a bomb that touches either.
pub(crate) fn triples() -> Vec<Triple> {
    let mut triples = Vec::new();
    for down in 0..=2 {
        for right in -2..=2 {
            let detector = [down, right];
            // The second detector comes later in reading order, so that each pair is listed once.
            if detector <= FIRST_DETECTOR {
                continue;
            }
            for bomb in cells_touching_pair(detector) {
                triples.push(Triple { detector, bomb });
            }
        }
    }
    triples
}

/// The free cells that touch the first detector or the `second`, in reading order.
fn cells_touching_pair(second: Offset) -> Vec<Offset> {
    let [second_down, second_right] = second;
    let mut cells = AROUND.to_vec();
    cells.extend(AROUND.map(|[down, right]| [second_down + down, second_right + right]));
    cells.sort_unstable();
    cells.dedup();
    cells.retain(|&cell| cell != FIRST_DETECTOR && cell != second);
    cells
}

pub(super) fn add_tests(builder: &mut TestBuilder) {
    add_smallest_fields(builder);

    add_lone_detectors(builder);
    add_failed_detectors(builder);
    add_shared_bombs(builder);
    add_every_triple(builder);

    add_working_at_edges(builder);
    add_jammed_at_edges(builder);
    add_opposite_edges(builder);

    add_largest_fields(builder);
    add_single_lines(builder);
    add_strips(builder);
}

fn add_smallest_fields(builder: &mut TestBuilder) {
    let purpose = "The smallest input, with each kind of cell.";
    builder.add("one-cell", purpose, [".", "*", "D"].map(Grid::drawn));

    let purpose = "A detector and a bomb in the smallest fields that hold both.";
    builder.add("tiny", purpose, ["*D", ".*/D."].map(Grid::drawn));
}

/// Adds a test that has a motif for each of `pictures`.
fn add_pictures(builder: &mut TestBuilder, name: &str, purpose: &str, pictures: &[&str]) {
    let motifs = pictures.iter().copied().map(Grid::drawn);
    builder.add_motifs(name, purpose, motifs, MOTIF_GAP);
}

fn add_lone_detectors(builder: &mut TestBuilder) {
    let motifs = AROUND.map(|bomb| motif(&[FIRST_DETECTOR], bomb));
    let purpose = "A lone detector with a lone bomb, in each of the eight directions.";
    builder.add_motifs("every-direction", purpose, motifs, MOTIF_GAP);

    add_pictures(
        builder,
        "out-of-reach",
        "Bombs two cells from a detector, some of them beside a detected bomb.",
        &["*****/*...*/*.D.*/*...*/*****", "D.*", "D**", "*/*/D"],
    );
}

fn add_failed_detectors(builder: &mut TestBuilder) {
    add_pictures(
        builder,
        "failed-pairs",
        "Two detectors that touch in each way, with bombs all around.",
        &["****/*DD*/****", "***/*D*/*D*/***", "****/*D**/**D*/****", "****/**D*/*D**/****"],
    );
    add_pictures(
        builder,
        "chains",
        "Lines, bends and blocks of detectors, all of which fail.",
        &[
            "*DDD*",
            "*DDDDD*",
            "*****/*DDD*/*****",
            "*/D/D/D/*",
            "D**/*D*/**D",
            "**D/*D*/D**",
            "D*D/*D*/***",
            "*D*/D*D",
            "DD*/D**",
            "****/*DD*/*DD*/****",
            "DDD/D*D/DDD",
        ],
    );
}

fn add_shared_bombs(builder: &mut TestBuilder) {
    add_pictures(
        builder,
        "shared-bombs",
        "Bombs that two, three and four working detectors see.",
        &["D*D", "D/*/D", "D../.*./..D", "D.D/.*./D..", "D.D/.*./D.D", "D*D*D"],
    );
    add_pictures(
        builder,
        "failed-and-working",
        "Bombs between a failed detector and a working one, on either side.",
        &["DD*D", "D*DD", "D/D/*/D", "D/*/D/D", "D*D/D..", "DD/*./D.", "D../.*./.DD"],
    );
}

fn add_every_triple(builder: &mut TestBuilder) {
    let mut motifs = Vec::new();
    for triple in triples() {
        motifs.push(motif(&[FIRST_DETECTOR, triple.detector], triple.bomb));
    }
    // Motifs of the same height pack with less waste.
    motifs.sort_by_key(|motif| (motif.rows, motif.cols));

    let purpose = "Every relative position of two nearby detectors and a bomb.";
    builder.add_motifs("two-detectors-one-bomb", purpose, motifs, MOTIF_GAP);
}

/// The smallest grid that holds these detectors and this bomb.
fn motif(detectors: &[Offset], bomb: Offset) -> Grid {
    let [bomb_row, bomb_col] = bomb;
    let mut rows = bomb_row..bomb_row + 1;
    let mut cols = bomb_col..bomb_col + 1;
    for &[row, col] in detectors {
        rows = widened(rows, row);
        cols = widened(cols, col);
    }

    let size = Size::new(rows.len() as u64, cols.len());
    Grid::from_fn(size, |position| {
        let offset = [rows.start + position.row as isize, cols.start + position.col as isize];
        if offset == bomb {
            Mine
        } else if detectors.contains(&offset) {
            Detector
        } else {
            Safe
        }
    })
}

/// The shortest range that covers both `range` and `index`.
fn widened(range: Range<isize>, index: isize) -> Range<isize> {
    range.start.min(index)..range.end.max(index + 1)
}

/// A row or a column of a field, with the index of the last one.
#[derive(Clone, Copy)]
struct Coordinate {
    index: usize,
    last: usize,
}

impl Coordinate {
    /// The distance to the nearer edge.
    fn depth(self) -> usize {
        self.index.min(self.last - self.index)
    }

    /// The same place in the field without its border. It must not be on the border.
    fn without_border(self) -> Self {
        Self { index: self.index - 1, last: self.last - 2 }
    }

    /// Picks every other index, and both ends, but never two that touch.
    fn is_alternate(self) -> bool {
        self.index == self.last || (self.index.is_multiple_of(2) && self.index + 1 < self.last)
    }
}

/// Adds a test of the largest field, in which `cell_at` gives the cell for each row and column.
fn add_pattern(
    builder: &mut TestBuilder,
    name: &str,
    purpose: &str,
    cell_at: &dyn Fn(Coordinate, Coordinate) -> Cell,
) {
    let size = builder.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    let grid = Grid::from_fn(size, |position| {
        let row = Coordinate { index: position.row, last: last.row };
        let col = Coordinate { index: position.col, last: last.col };
        cell_at(row, col)
    });
    builder.add(name, purpose, [grid]);
}

fn add_working_at_edges(builder: &mut TestBuilder) {
    let purpose = "Working detectors along all edges and in all corners, with bombs just inside.";
    add_pattern(builder, "detectors-on-edges", purpose, &detectors_on_edges);

    let purpose = "Bombs along all edges, seen only from just inside.";
    add_pattern(builder, "bombs-on-edges", purpose, &bombs_on_edges);
}

fn detectors_on_edges(row: Coordinate, col: Coordinate) -> Cell {
    match row.depth().min(col.depth()) {
        0 if row.is_alternate() && col.is_alternate() => Detector,
        1 => Mine,
        _ => Safe,
    }
}

fn bombs_on_edges(row: Coordinate, col: Coordinate) -> Cell {
    match row.depth().min(col.depth()) {
        0 => Mine,
        1 if row.without_border().is_alternate() && col.without_border().is_alternate() => Detector,
        _ => Safe,
    }
}

fn add_jammed_at_edges(builder: &mut TestBuilder) {
    let purpose = "Pairs of detectors with one on an edge, and bombs everywhere else.";
    add_pattern(builder, "jammed-at-edges", purpose, &pairs_across_edges);

    let purpose = "Pairs of detectors that lie along the edges and in the corners.";
    add_pattern(builder, "jammed-along-edges", purpose, &pairs_along_edges);

    let purpose = "A detector in each corner, jammed only along the diagonal.";
    add_pattern(builder, "jammed-in-corners", purpose, &pairs_in_corners);
}

/// A pair points inwards from every fourth cell of each edge, away from the corners.
fn pairs_across_edges(row: Coordinate, col: Coordinate) -> Cell {
    let is_in_pair = |across: Coordinate, along: Coordinate| {
        across.depth() < 2 && along.index % 4 == 3 && along.index + 3 <= along.last
    };
    if is_in_pair(row, col) || is_in_pair(col, row) { Detector } else { Mine }
}

/// The top and bottom edges have a pair in every four cells, and one at the far end. The side
/// edges have a pair in every six cells, away from the corners.
fn pairs_along_edges(row: Coordinate, col: Coordinate) -> Cell {
    let is_in_last_pair = col.index + 2 > col.last;
    let is_in_earlier_pair = col.index % 4 < 2 && col.index + 4 < col.last;
    let is_in_row_pair = row.depth() == 0 && (is_in_last_pair || is_in_earlier_pair);
    let is_in_col_pair = col.depth() == 0 && row.index % 6 >= 4 && row.index + 3 < row.last;
    if is_in_row_pair || is_in_col_pair { Detector } else { Mine }
}

fn pairs_in_corners(row: Coordinate, col: Coordinate) -> Cell {
    let is_on_diagonal = row.depth() == col.depth();
    if is_on_diagonal && row.depth() < 2 { Detector } else { Mine }
}

/// Catches solutions whose indices wrap from one edge to the opposite one.
fn add_opposite_edges(builder: &mut TestBuilder) {
    let purpose = "Detectors and bombs on opposite edges, which must not see each other.";
    let forward = |row, col| opposite_edges(row, col, Detector, Mine);
    add_pattern(builder, "no-wrap-forward", purpose, &forward);
    let back = |row, col| opposite_edges(row, col, Mine, Detector);
    add_pattern(builder, "no-wrap-back", purpose, &back);
}

/// Every third cell away from the corners is `near` on the top and left edges, and `far` on the
/// bottom and right edges.
fn opposite_edges(row: Coordinate, col: Coordinate, near: Cell, far: Cell) -> Cell {
    let is_marked = |along: Coordinate| along.index % 3 == 2 && along.index + 2 <= along.last;
    let is_near = (row.index == 0 && is_marked(col)) || (col.index == 0 && is_marked(row));
    let is_far =
        (row.index == row.last && is_marked(col)) || (col.index == col.last && is_marked(row));
    if is_near {
        near
    } else if is_far {
        far
    } else {
        Safe
    }
}

fn add_largest_fields(builder: &mut TestBuilder) {
    let size = builder.largest();
    builder.add("no-detectors", "The largest field, all bombs.", [Grid::filled(size, Mine)]);

    let no_bombs = builder.scatter(size, Density { mines: 0, detectors: 25 });
    builder.add("no-bombs", "The largest field, with detectors but no bomb.", [no_bombs]);

    let purpose = "The largest field, all detectors but for a bomb in its last cell.";
    add_pattern(builder, "all-detectors", purpose, &bomb_in_last_cell);

    add_pattern(builder, "most-detected", "As many detected bombs as fit.", &sparse_lattice);

    let purpose = "As many working detectors as fit, sharing every bomb.";
    add_pattern(builder, "most-working", purpose, &dense_lattice);
}

fn bomb_in_last_cell(row: Coordinate, col: Coordinate) -> Cell {
    if row.index == row.last && col.index == col.last { Mine } else { Detector }
}

/// The fewest detectors that see every other cell: one in the centre of each block of 3 by 3.
fn sparse_lattice(row: Coordinate, col: Coordinate) -> Cell {
    // A last block that is one cell across has no other centre than that cell.
    let is_centre =
        |Coordinate { index, last }| index % 3 == 1 || (index == last && last.is_multiple_of(3));
    if is_centre(row) && is_centre(col) { Detector } else { Mine }
}

/// The most detectors that do not touch each other.
fn dense_lattice(row: Coordinate, col: Coordinate) -> Cell {
    if row.index.is_multiple_of(2) && col.index.is_multiple_of(2) { Detector } else { Mine }
}

fn add_single_lines(builder: &mut TestBuilder) {
    let pattern = Grid::drawn("D*.*DD*.*D*D**D").cells;
    let repeating = |position: Position| pattern[(position.row + position.col) % pattern.len()];

    let row = Grid::from_fn(builder.fit(1, MAX_SIDE), repeating);
    let purpose = "The longest single row, with working and failed detectors.";
    builder.add("longest-row", purpose, [row]);

    let column = Grid::from_fn(builder.fit(MAX_SIDE, 1), repeating);
    let purpose = "The longest single column, with working and failed detectors.";
    builder.add("longest-column", purpose, [column]);
}

fn add_strips(builder: &mut TestBuilder) {
    let wide = busy_strip(builder.fit(3, MAX_SIDE));
    builder.add("wide", "As wide as allowed, and busy from end to end.", [wide]);

    let tall = busy_strip(builder.fit(MAX_SIDE, 2));
    builder.add("tall", "As tall as allowed, and busy from end to end.", [tall]);
}

/// A field that is mostly bombs, with detectors that alternate between its two long edges.
fn busy_strip(size: Size) -> Grid {
    let is_wide = size.cols > 2;
    Grid::from_fn(size, |Position { row, col }| {
        let is_detector = if is_wide {
            col % 5 < 2 && row == (col % 2) * 2
        } else {
            row % 4 == 1 && col == (row / 4) % 2
        };
        if is_detector {
            Detector
        } else if (row + col) % 7 == 3 {
            Safe
        } else {
            Mine
        }
    })
}
