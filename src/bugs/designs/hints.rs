//! The designed tests for the puzzle in which each safe cell is replaced by a hint.

use super::builder::{MAX_SIDE, TestBuilder};
use crate::bugs::grid::Cell::{self, Mine, Safe};
use crate::bugs::grid::{Grid, Position, at};
use crate::bugs::wrong::ROW_COUNT_AS_CELL_SIZE;
use crate::model::field::Size;

/// Lengths just below, at and above the sizes of words, vectors and common buffers.
const CRITICAL_SIDES: [usize; 16] = [7, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 99, 50, 51];

pub(super) fn add_tests(builder: &mut TestBuilder) {
    add_smallest_fields(builder);

    add_every_digit(builder);
    add_every_small_pattern(builder);
    add_every_edge_pattern(builder);
    add_every_corner_pattern(builder);

    add_largest_fields(builder);
    add_single_line(builder, "row", builder.fit(1, MAX_SIDE));
    add_single_line(builder, "column", builder.fit(MAX_SIDE, 1));
    add_double_lines(builder);
    add_42_rows(builder);
    add_every_width_and_height(builder);

    add_small_leftovers(builder);
    add_largest_leftovers(builder);
    add_growing_fields(builder);
    add_fields_of_one_size(builder);
    add_many_fields(builder);
}

/// Every arrangement of mines in a field of this size.
fn every_field(rows: usize, cols: usize) -> impl Iterator<Item = Grid> {
    let size = Size::new(rows as u64, cols);
    let arrangements = 1 << (rows * cols);
    (0..arrangements).map(move |mines| Grid::from_bits(size, mines))
}

fn add_smallest_fields(builder: &mut TestBuilder) {
    builder.add("one-safe-cell", "The smallest input, without a mine.", [Grid::drawn(".")]);
    builder.add("one-mine", "The smallest input, with a mine.", [Grid::drawn("*")]);
    builder.add(
        "tiny",
        "The smallest fields in which a cell has one, three and eight neighbours.",
        [".*", "*/.", "**/.*", "***/*.*/***"].map(Grid::drawn),
    );
}

fn add_every_digit(builder: &mut TestBuilder) {
    let pictures = [
        ".../.../...",
        "*../.../...",
        "**./.../...",
        "***/.../...",
        "***/*../...",
        "***/*.*/...",
        "***/*.*/*..",
        "***/*.*/**.",
        "***/*.*/***",
    ];
    let purpose = "Safe cells with 0 to 8 mines around them.";
    builder.add_motifs("every-digit", purpose, pictures.map(Grid::drawn), 0);
}

fn add_every_small_pattern(builder: &mut TestBuilder) {
    let tiny_sizes = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2)];
    let tiny_fields = tiny_sizes.into_iter().flat_map(|(rows, cols)| every_field(rows, cols));
    let purpose = "Every field of up to six cells: all patterns at edges and corners.";
    builder.add_sequence("every-tiny-field", purpose, tiny_fields);

    builder.add_sequence("every-3x3-field", "All 512 fields of 3 by 3.", every_field(3, 3));

    let purpose = "All 512 neighbourhoods, inside a large field.";
    builder.add_motifs("every-3x3-pattern", purpose, every_field(3, 3), 0);
}

/// Lays every pattern of 2 by 3 cells against all four edges of some random fields.
fn add_every_edge_pattern(builder: &mut TestBuilder) {
    const DEPTH: usize = 2;
    const LEN: usize = 3;

    let size = builder.fit(100, 100);
    let rows = size.rows as usize;
    let cols = size.cols;
    // The corners stay free, so that the patterns on two edges do not overlap.
    let patterns_per_edge = rows.min(cols).saturating_sub(2 * DEPTH) / LEN;
    if patterns_per_edge == 0 {
        return;
    }

    let patterns: Vec<Grid> = every_field(DEPTH, LEN).collect();
    let mut fields = Vec::new();
    for group in patterns.chunks(patterns_per_edge) {
        let mut grid = builder.scatter_mines(size, 30);
        for (index, pattern) in group.iter().enumerate() {
            let along_edge = DEPTH + index * LEN;
            let upright = pattern.transposed();
            grid.stamp(pattern, at(0, along_edge));
            grid.stamp(pattern, at(rows - DEPTH, along_edge));
            grid.stamp(&upright, at(along_edge, 0));
            grid.stamp(&upright, at(along_edge, cols - DEPTH));
        }
        fields.push(grid);
    }

    let purpose = "All 64 neighbourhoods along each edge of a large field.";
    builder.add("every-edge-pattern", purpose, fields);
}

/// Puts each pattern of 2 by 2 cells in the four corners of a random field of its own.
fn add_every_corner_pattern(builder: &mut TestBuilder) {
    const MINE_PERCENTAGES: [usize; 3] = [25, 50, 75];

    let mut fields = Vec::new();
    for (index, pattern) in every_field(2, 2).enumerate() {
        // The heights go through the same lengths as the widths, in another order.
        let rows = CRITICAL_SIDES[(index * 7 + 3) % CRITICAL_SIDES.len()];
        let cols = CRITICAL_SIDES[index];
        let percent = MINE_PERCENTAGES[index % MINE_PERCENTAGES.len()];
        let mut grid = builder.scatter_mines(builder.fit(rows, cols), percent);

        let bottom = grid.rows.saturating_sub(pattern.rows);
        let right = grid.cols.saturating_sub(pattern.cols);
        for corner in [at(0, 0), at(0, right), at(bottom, 0), at(bottom, right)] {
            grid.stamp(&pattern, corner);
        }
        fields.push(grid);
    }

    let purpose = "All 16 neighbourhoods in each corner, at sides around 8, 16, 32 and 64.";
    builder.add("every-corner-pattern", purpose, fields);
}

fn add_largest_fields(builder: &mut TestBuilder) {
    let size = builder.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    let is_in_edge_row = |position: Position| position.row == 0 || position.row == last.row;
    let is_in_edge_col = |position: Position| position.col == 0 || position.col == last.col;

    builder.add("largest-empty", "The largest field, without a mine.", [Grid::filled(size, Safe)]);
    builder.add("largest-full", "The largest field, all mines.", [Grid::filled(size, Mine)]);

    let corners =
        Grid::mined(size, |position| is_in_edge_row(position) && is_in_edge_col(position));
    builder.add("largest-corners", "The largest field, with mines only in its corners.", [corners]);

    let frame = Grid::mined(size, |position| {
        (is_in_edge_row(position) || is_in_edge_col(position)) && position != last
    });
    let purpose = "The largest field, with mines all round but for the last cell.";
    builder.add("largest-frame", purpose, [frame]);

    let checker = Grid::mined(size, |position| (position.row + position.col) % 2 == 1);
    let purpose = "The largest field, with mines that touch only at corners.";
    builder.add("largest-checker", purpose, [checker]);

    let eights = Grid::mined(size, |position| position.row % 2 == 0 || position.col % 2 == 0);
    builder.add("largest-eights", "The largest field, with as many eights as fit.", [eights]);
}

/// Adds the tests of a field that is a single row or column. `noun` says which.
fn add_single_line(builder: &mut TestBuilder, noun: &str, size: Size) {
    let mut mined_ends = builder.scatter_mines(size, 50);
    set_ends(&mut mined_ends, Mine, Safe);
    let mut safe_ends = builder.scatter_mines(size, 50);
    set_ends(&mut safe_ends, Safe, Mine);
    builder.add(
        &format!("longest-{noun}"),
        &format!("The longest single {noun}, with each kind of cell at its ends."),
        [mined_ends, safe_ends],
    );

    builder.add(
        &format!("plain-{noun}s"),
        &format!("The longest single {noun}, full and then empty."),
        [Grid::filled(size, Mine), Grid::filled(size, Safe)],
    );
}

/// Puts `outer` in the first and last cells, and `inner` next to each. If the line is so short
/// that those cells overlap, `outer` wins.
fn set_ends(line: &mut Grid, outer: Cell, inner: Cell) {
    let last = line.cells.len() - 1;
    if last > 0 {
        line.cells[1] = inner;
        line.cells[last - 1] = inner;
    }
    line.cells[0] = outer;
    line.cells[last] = outer;
}

fn add_double_lines(builder: &mut TestBuilder) {
    let wide = builder.scatter_mines(builder.fit(2, MAX_SIDE), 45);
    builder.add("two-rows", "As wide as allowed, with every cell on an edge.", [wide]);

    let tall = builder.scatter_mines(builder.fit(MAX_SIDE, 2), 45);
    builder.add("two-columns", "As tall as allowed, with every cell on an edge.", [tall]);
}

/// The code of `*` is 42, and a program that reads past its array may meet its own row count.
fn add_42_rows(builder: &mut TestBuilder) {
    let needed = ROW_COUNT_AS_CELL_SIZE;
    let rows = needed.rows as usize;
    if builder.fit(rows, needed.cols) == needed {
        let grid = builder.scatter_mines(builder.fit(rows, MAX_SIDE), 2);
        let purpose = "A wide, nearly empty field whose height is the code of `*`.";
        builder.add("42-rows", purpose, [grid]);
    }
}

fn add_every_width_and_height(builder: &mut TestBuilder) {
    const OTHER_SIDE: usize = 4;
    let max_size = builder.shape.max_size;

    let mut fields = Vec::new();
    for cols in swept_lengths(max_size.cols as u64) {
        fields.push(builder.scatter_mines(builder.fit(OTHER_SIDE, cols), 50));
    }
    let purpose = "Every width up to 100, and those around larger powers of two.";
    builder.add_sequence("every-width", purpose, fields);

    let mut fields = Vec::new();
    for rows in swept_lengths(max_size.rows) {
        fields.push(builder.scatter_mines(builder.fit(rows, OTHER_SIDE), 50));
    }
    let purpose = "Every height up to 100, and those around larger powers of two.";
    builder.add_sequence("every-height", purpose, fields);
}

/// Every length up to 100, and those next to larger powers of two, as far as `max_len`.
fn swept_lengths(max_len: u64) -> Vec<usize> {
    let mut lengths: Vec<usize> = (1..=100).collect();
    for exponent in 7..20 {
        let power = 1 << exponent;
        lengths.extend([power - 1, power, power + 1]);
    }
    lengths.retain(|&len| len as u64 <= max_len);
    lengths
}

/// A solution that does not clear its array shows the mines of the first field in the second.
fn full_then_empty(first: Size, second: Size) -> [Grid; 2] {
    [Grid::filled(first, Mine), Grid::filled(second, Safe)]
}

fn add_small_leftovers(builder: &mut TestBuilder) {
    let size = |rows, cols| builder.fit_twice(rows, cols);
    let pairs = [
        full_then_empty(size(1, 2), size(1, 1)),
        full_then_empty(size(2, 1), size(1, 1)),
        full_then_empty(size(3, 3), size(2, 2)),
        full_then_empty(size(4, 2), size(2, 4)),
        full_then_empty(size(2, 4), size(4, 2)),
        full_then_empty(size(3, 3), size(3, 3)),
    ];
    let purpose = "Full fields, each before an empty one that would show its leftovers.";
    builder.add_sequence("leftovers-small", purpose, pairs.into_iter().flatten());
}

fn add_largest_leftovers(builder: &mut TestBuilder) {
    let largest = builder.fit_twice(MAX_SIDE, MAX_SIDE);
    let rows = largest.rows as usize;
    let cols = largest.cols;
    let empty_sizes = [
        builder.fit_twice(rows - 1, cols - 1),
        builder.fit_twice(1, 1),
        builder.fit_twice(rows, cols - 1),
        builder.fit_twice(rows - 1, cols),
        builder.fit_twice(rows, cols),
        builder.fit_twice(rows / 2, cols / 2),
        builder.fit_twice(1, cols),
        builder.fit_twice(rows, 1),
    ];

    // The fields are built lazily, since they are large and only the first few may fit.
    let fields = empty_sizes.into_iter().flat_map(|size| full_then_empty(largest, size));
    let purpose = "The largest full field, before empty ones from a size smaller to the smallest.";
    builder.add_sequence("leftovers-largest", purpose, fields);
}

fn add_growing_fields(builder: &mut TestBuilder) {
    let sizes = [1, 2, 3, 5, 9, 17, 33, 65, MAX_SIDE].map(|side| builder.fit_twice(side, side));

    let alternating = [Safe, Mine].into_iter().cycle();
    let plain = sizes.iter().zip(alternating).map(|(&size, cell)| Grid::filled(size, cell));
    builder.add_sequence("growing", "Ever larger fields, empty and full in turn.", plain);

    let random: Vec<Grid> = sizes.iter().map(|&size| builder.scatter_mines(size, 40)).collect();
    let there_and_back = random.iter().chain(random.iter().rev()).cloned();
    let purpose = "Random fields that grow to the largest, then come again in reverse.";
    builder.add_sequence("growing-and-shrinking", purpose, there_and_back);
}

fn add_fields_of_one_size(builder: &mut TestBuilder) {
    let size = builder.fit_twice(4, 5);
    let repeated = builder.scatter_mines(size, 40);
    let other = builder.scatter_mines(size, 40);
    let empty = Grid::filled(size, Safe);
    let full = Grid::filled(size, Mine);

    let fields = [repeated.clone(), repeated.clone(), other, empty, full, repeated];
    builder.add_sequence("same-size", "Fields of one size, some of them the same.", fields);
}

/// A test of many small random fields, for bugs in counting or labelling fields.
struct ManyFields {
    name: &'static str,
    purpose: &'static str,
    count: u64,
    max_side: usize,
}

const MANY_FIELDS: [ManyFields; 4] = [
    ManyFields {
        name: "twelve-fields",
        purpose: "Enough fields for a two-digit number.",
        count: 12,
        max_side: 3,
    },
    ManyFields {
        name: "hundreds-of-fields",
        purpose: "More fields than a byte can count.",
        count: 300,
        max_side: 9,
    },
    ManyFields {
        name: "thousands-of-fields",
        purpose: "Enough fields for a four-digit number.",
        count: 1100,
        max_side: 2,
    },
    ManyFields {
        name: "most-fields",
        purpose: "More fields than 16 bits can count, if they fit.",
        count: 66_000,
        max_side: 1,
    },
];

fn add_many_fields(builder: &mut TestBuilder) {
    let smallest_field_bytes = builder.shape.max_field_bytes(builder.fit(1, 1));
    let max_fitting = builder.room / smallest_field_bytes;

    for test in MANY_FIELDS {
        // A test is left out if the shape allows fewer than half of its fields.
        if !builder.shape.allows_fields(test.count.div_ceil(2) as usize) {
            continue;
        }
        let mut fields = Vec::new();
        for _ in 0..test.count.min(max_fitting) {
            let rows = builder.random.between(1, test.max_side);
            let cols = builder.random.between(1, test.max_side);
            fields.push(builder.scatter_mines(builder.fit(rows, cols), 40));
        }
        builder.add_sequence(test.name, test.purpose, fields);
    }
}
