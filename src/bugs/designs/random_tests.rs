//! The tests whose cells are all random. They serve both puzzles.

use super::Design;
use super::builder::{Density, MAX_SIDE, TestBuilder};
use super::generated::GeneratedFields;
use crate::bugs::grid::Grid;
use crate::model::format::Puzzle;

/// The percentages of mines, which random tests take in turn.
const MINE_PERCENTAGES: [usize; 8] = [2, 10, 20, 35, 50, 65, 80, 95];

/// The percentages of detectors. They are low, since crowded detectors nearly all fail.
const DETECTOR_PERCENTAGES: [usize; 5] = [12, 4, 20, 8, 35];

/// The longest side in the tests that go through the densities.
const MAX_DENSITY_TEST_SIDE: usize = 100;

/// One of the two sides of a field.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Height,
    Width,
}

/// The range from which the sides of a random field are drawn.
#[derive(Clone, Copy)]
enum SideRange {
    /// From 1 to this length, or to the longest that is allowed if that is less.
    UpTo(usize),
    /// Only the upper half of that range.
    UpperHalfUpTo(usize),
}

impl SideRange {
    fn max(self) -> usize {
        match self {
            Self::UpTo(max) | Self::UpperHalfUpTo(max) => max,
        }
    }

    /// Draws a side, given the longest one that both this range and the limits allow.
    fn draw(self, builder: &mut TestBuilder, longest: usize) -> usize {
        let shortest = match self {
            Self::UpTo(_) => 1,
            Self::UpperHalfUpTo(_) => longest.div_ceil(2),
        };
        builder.random.between(shortest, longest)
    }
}

/// Adds the random tests that every dataset has.
pub(super) fn add_tests(builder: &mut TestBuilder) {
    add_fields_at_bound(builder);
    add_mines_at_bound(builder);
    add_every_density(builder);
    add_bulk(builder);
}

/// Reaches the bound on the fields in a file, which no other design aims at.
fn add_fields_at_bound(builder: &mut TestBuilder) {
    let Some(max_fields @ 2..) = builder.shape.max_fields else {
        return;
    };
    let name = "fields-at-bound";
    let purpose = "As many fields as a file may hold.";

    // A field takes at least two bytes: a cell and a line feed.
    let room = builder.bulk_room;
    let count = max_fields.min(room / 2);
    let size = builder.fit_within(3, 3, room / count.max(1));

    let fitting = room / builder.shape.max_field_bytes(size);
    let generated = GeneratedFields { count: count.min(fitting), size, seed: !builder.seed };
    if let Some(design) = generated.into_design(builder.shape, name, purpose) {
        builder.add_design(design);
        return;
    }

    let fields: Vec<Grid> = (0..count).map(|_| builder.scatter_mines(size, 40)).collect();
    let fields = builder.first_that_fit(fields, room);
    builder.add_within(name, purpose, fields, room);
}

/// Reaches the bound on the mines in a field, which no other design aims at.
fn add_mines_at_bound(builder: &mut TestBuilder) {
    if builder.shape.max_mines.is_some() {
        let grid = builder.scatter_mines(builder.largest(), 100);
        let purpose = "The largest field, with as many mines as are allowed.";
        builder.add("mines-at-bound", purpose, [grid]);
    }
}

fn add_every_density(builder: &mut TestBuilder) {
    let puzzle = builder.shape.description().puzzle;
    for index in 0..MINE_PERCENTAGES.len() {
        let density = nth_density(puzzle, index);
        let fields = if builder.shape.is_single_case() {
            random_fields(builder, 1, SideRange::UpperHalfUpTo(MAX_DENSITY_TEST_SIDE), density)
        } else {
            random_fields(builder, 10, SideRange::UpTo(MAX_DENSITY_TEST_SIDE), density)
        };
        let name = format!("random-{}", density.mines);
        builder.add(&name, &describe(puzzle, density), fields);
    }
}

/// Fills a file to the byte limit, with fields that are as large as possible.
fn add_bulk(builder: &mut TestBuilder) {
    let name = "bulk";
    let purpose = "As much random input as is allowed, for slow solutions and small buffers.";
    let shape = builder.shape;
    let room = builder.bulk_room;

    let size = builder.fit_within(MAX_SIDE, MAX_SIDE, room);
    let fitting = room / shape.max_field_bytes(size);
    let count = fitting.min(shape.max_fields.unwrap_or(u64::MAX));
    let generated = GeneratedFields { count, size, seed: builder.seed };
    if let Some(design) = generated.into_design(shape, name, purpose) {
        builder.add_design(design);
        return;
    }

    let detectors = nth_density(shape.description().puzzle, 0).detectors;
    let mut fields = Vec::new();
    let mut room_left = room;
    while shape.allows_fields(fields.len() + 1) {
        let size = builder.fit_within(MAX_SIDE, MAX_SIDE, room_left);
        let bytes = shape.max_field_bytes(size);
        if bytes > room_left {
            break;
        }
        let mines = builder.random.between(20, 60);
        fields.push(builder.scatter(size, Density { mines, detectors }));
        room_left -= bytes;
    }
    builder.add_within(name, purpose, fields, room);
}

/// A test of a few fields with no side longer than `max_side`. Its `number` picks the density.
pub(super) fn extra_test(builder: &mut TestBuilder, number: u64, max_side: usize) -> Design {
    let puzzle = builder.shape.description().puzzle;
    let density = nth_density(puzzle, number as usize);
    let count = if builder.shape.is_single_case() { 1 } else { builder.random.between(1, 8) };
    Design {
        name: format!("extra-random-{number}"),
        purpose: describe(puzzle, density),
        fields: random_fields(builder, count, SideRange::UpTo(max_side), density),
        generated: None,
    }
}

/// A test of one sparse field, whose `side` is `len` and whose other side is as long as possible.
/// Returns `None` if the limits do not allow that length.
pub(super) fn side_test(builder: &mut TestBuilder, side: Side, len: usize) -> Option<Design> {
    let format = builder.shape.description();
    let size = match side {
        _ if format.header.is_square => builder.fit(len, len),
        Side::Height => builder.fit(len, MAX_SIDE),
        Side::Width => builder.fit(MAX_SIDE, len),
    };
    let density = match format.puzzle {
        Puzzle::Hints => Density { mines: 10, detectors: 0 },
        Puzzle::Detector => Density { mines: 10, detectors: 5 },
    };

    // The field is drawn even if it is then dropped, since the later tests depend on the draws.
    let grid = builder.scatter(size, density);
    let actual_len = match side {
        Side::Height => grid.rows,
        Side::Width => grid.cols,
    };
    if actual_len != len {
        return None;
    }

    Some(Design {
        name: format!("size-{size}"),
        purpose: format!("A field of {size}."),
        fields: vec![grid],
        generated: None,
    })
}

/// The density at `index` in an endless cycle.
fn nth_density(puzzle: Puzzle, index: usize) -> Density {
    let mines = MINE_PERCENTAGES[index % MINE_PERCENTAGES.len()];
    let detectors = match puzzle {
        Puzzle::Hints => 0,
        Puzzle::Detector => DETECTOR_PERCENTAGES[index % DETECTOR_PERCENTAGES.len()],
    };
    Density { mines, detectors }
}

/// The purpose of a random test, as the manifest gives it.
fn describe(puzzle: Puzzle, Density { mines, detectors }: Density) -> String {
    match puzzle {
        Puzzle::Hints => format!("Random sizes and cells, {mines}% mines."),
        Puzzle::Detector => {
            format!("Random size and cells, {detectors}% detectors and {mines}% of the rest bombs.")
        }
    }
}

/// Draws `count` fields of random sizes, and returns as many of them as one file can hold.
fn random_fields(
    builder: &mut TestBuilder,
    count: usize,
    sides: SideRange,
    density: Density,
) -> Vec<Grid> {
    let is_square = builder.shape.description().header.is_square;
    let max_size = builder.fit(sides.max(), sides.max());

    let mut fields = Vec::new();
    for _ in 0..count {
        let rows = sides.draw(builder, max_size.rows as usize);
        // The width is drawn even for a square, since the later fields depend on the draws.
        let cols = sides.draw(builder, max_size.cols);
        let size = if is_square { builder.fit(rows, rows) } else { builder.fit(rows, cols) };
        fields.push(builder.scatter(size, density));
    }
    builder.first_that_fit(fields, builder.room)
}
