//! The designed tests for hints.

use super::builder::TestBuilder;
use crate::bugs::grid::Cell::{Mine, Safe};
use crate::bugs::grid::{Grid, at};
use crate::model::field::Size;

const MAX: usize = usize::MAX;
/// Lengths just below, at and above the sizes of words, vectors and common buffers.
const CRITICAL: [usize; 16] = [7, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 99, 50, 51];

pub(super) fn design(builder: &mut TestBuilder) {
    builder.add("one-safe-cell", "The smallest input, without a mine.", [Grid::drawn(".")]);
    builder.add("one-mine", "The smallest input, with a mine.", [Grid::drawn("*")]);
    builder.add(
        "tiny",
        "The smallest fields in which a cell has one, three and eight neighbours.",
        [".*", "*/.", "**/.*", "***/*.*/***"].map(Grid::drawn),
    );
    neighbourhoods(builder);
    extremes(builder);
    sizes(builder);
    leftovers(builder);
    many_fields(builder);
}

fn every_field(rows: u64, cols: usize) -> impl Iterator<Item = Grid> {
    (0..1 << (rows as usize * cols)).map(move |mines| Grid::from_bits(Size::new(rows, cols), mines))
}

fn neighbourhoods(builder: &mut TestBuilder) {
    let digits = (0..=8).map(|count| {
        let ring = (1u32 << count) - 1;
        Grid::from_bits(Size::new(3, 3), (ring & 0xf) | (ring >> 4 << 5))
    });
    builder.add(
        "every-digit",
        "Safe cells with 0 to 8 mines around them.",
        builder.sheets(digits, 0),
    );

    let tiny = [[1, 1], [1, 2], [2, 1], [1, 3], [3, 1], [2, 2], [2, 3], [3, 2]];
    let tiny = tiny.into_iter().flat_map(|[rows, cols]| every_field(rows as u64, cols));
    builder.add_sequence(
        "every-tiny-field",
        "Every field of up to six cells: all patterns at edges and corners.",
        tiny,
    );
    builder.add_sequence("every-3x3-field", "All 512 fields of 3 by 3.", every_field(3, 3));
    builder.add(
        "every-3x3-pattern",
        "All 512 neighbourhoods, inside a large field.",
        builder.sheets(every_field(3, 3), 0),
    );

    // Each edge has room for this many patterns between the corners.
    let size = builder.fit(100, 100);
    let (rows, cols) = (size.rows as usize, size.cols);
    let per_edge = rows.min(cols).saturating_sub(4) / 3;
    let patterns: Vec<Grid> = every_field(2, 3).filter(|_| per_edge > 0).collect();
    let mut sheets = Vec::new();
    for patterns in patterns.chunks(per_edge.max(1)) {
        let mut sheet = builder.scatter(size, 30, 0);
        for (pattern, along) in patterns.iter().zip((2..).step_by(3)) {
            sheet.stamp(pattern, at(0, along));
            sheet.stamp(pattern, at(rows - 2, along));
            sheet.stamp(&pattern.transposed(), at(along, 0));
            sheet.stamp(&pattern.transposed(), at(along, cols - 2));
        }
        sheets.push(sheet);
    }
    builder.add(
        "every-edge-pattern",
        "All 64 neighbourhoods along each edge of a large field.",
        sheets,
    );

    let mut fields = Vec::new();
    for (index, pattern) in every_field(2, 2).enumerate() {
        let size = builder.fit(CRITICAL[(index * 7 + 3) % CRITICAL.len()], CRITICAL[index]);
        let mut grid = builder.scatter(size, [25, 50, 75][index % 3], 0);
        let (bottom, right) = (grid.rows.saturating_sub(2), grid.cols.saturating_sub(2));
        [at(0, 0), at(0, right), at(bottom, 0), at(bottom, right)]
            .into_iter()
            .for_each(|corner| grid.stamp(&pattern, corner));
        fields.push(grid);
    }
    builder.add(
        "every-corner-pattern",
        "All 16 neighbourhoods in each corner, at sides around 8, 16, 32 and 64.",
        fields,
    );
}

fn extremes(builder: &mut TestBuilder) {
    let size = builder.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    let (on_row_edge, on_col_edge) =
        (|row| row == 0 || row == last.row, |col| col == 0 || col == last.col);
    builder.add("largest-empty", "The largest field, without a mine.", [Grid::filled(size, Safe)]);
    builder.add("largest-full", "The largest field, all mines.", [Grid::filled(size, Mine)]);
    let corners = Grid::mined(size, |at| on_row_edge(at.row) && on_col_edge(at.col));
    builder.add("largest-corners", "The largest field, with mines only in its corners.", [corners]);
    let frame = Grid::mined(size, |at| (on_row_edge(at.row) || on_col_edge(at.col)) && at != last);
    builder.add(
        "largest-frame",
        "The largest field, with mines all round but for the last cell.",
        [frame],
    );
    let checker = Grid::mined(size, |at| (at.row + at.col) % 2 == 1);
    builder.add(
        "largest-checker",
        "The largest field, with mines that touch only at corners.",
        [checker],
    );
    let eights = Grid::mined(size, |at| at.row % 2 == 0 || at.col % 2 == 0);
    builder.add("largest-eights", "The largest field, with as many eights as fit.", [eights]);
}

fn sizes(builder: &mut TestBuilder) {
    for (name, size) in [("row", builder.fit(1, MAX)), ("column", builder.fit(MAX, 1))] {
        let ending = |mut grid: Grid, ends| {
            let len = grid.cells.len();
            let [outer, inner] = ends;
            for (index, cell) in
                [(1, inner), (len.saturating_sub(2), inner), (0, outer), (len - 1, outer)]
            {
                grid.cells[index.min(len - 1)] = cell;
            }
            grid
        };
        let fields =
            [[Mine, Safe], [Safe, Mine]].map(|ends| ending(builder.scatter(size, 50, 0), ends));
        builder.add(
            &format!("longest-{name}"),
            &format!("The longest single {name}, with each kind of cell at its ends."),
            fields,
        );
        let plain = [Mine, Safe].map(|cell| Grid::filled(size, cell));
        builder.add(
            &format!("plain-{name}s"),
            &format!("The longest single {name}, full and then empty."),
            plain,
        );
    }
    for (name, size) in [("wide", builder.fit(2, MAX)), ("tall", builder.fit(MAX, 2))] {
        let grid = builder.scatter(size, 45, 0);
        builder.add(
            &format!("two-{}", if name == "wide" { "rows" } else { "columns" }),
            &format!("As {name} as allowed, with every cell on an edge."),
            [grid],
        );
    }

    // The code of `*` is 42, and a program that reads past its array may meet its own row count.
    if builder.fit(42, 78) == Size::new(42, 78) {
        let grid = builder.scatter(builder.fit(42, MAX), 2, 0);
        builder.add(
            "42-rows",
            "A wide, nearly empty field whose height is the code of `*`.",
            [grid],
        );
    }

    let around_powers = (7..20).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]);
    let lengths: Vec<usize> = (1..=100).chain(around_powers).collect();
    let Size { rows, cols } = builder.shape.limit;
    let wide: Vec<Size> =
        lengths.iter().filter(|&&len| len <= cols).map(|&len| builder.fit(4, len)).collect();
    let tall: Vec<Size> =
        lengths.iter().filter(|&&len| len as u64 <= rows).map(|&len| builder.fit(len, 4)).collect();
    for (name, sizes) in [("width", wide), ("height", tall)] {
        let fields: Vec<Grid> =
            sizes.into_iter().map(|size| builder.scatter(size, 50, 0)).collect();
        builder.add_sequence(
            &format!("every-{name}"),
            &format!("Every {name} up to 100, and those around larger powers of two."),
            fields,
        );
    }
}

fn leftovers(builder: &mut TestBuilder) {
    let full_then_empty =
        |[first, second]: [Size; 2]| [Grid::filled(first, Mine), Grid::filled(second, Safe)];
    let small = [
        [[1, 2], [1, 1]],
        [[2, 1], [1, 1]],
        [[3, 3], [2, 2]],
        [[4, 2], [2, 4]],
        [[2, 4], [4, 2]],
        [[3, 3], [3, 3]],
    ];
    let small = small.map(|pair| pair.map(|[rows, cols]| builder.fit_twice(rows, cols)));
    let purpose = "Full fields, each before an empty one that would show its leftovers.";
    builder.add_sequence("leftovers-small", purpose, small.into_iter().flat_map(full_then_empty));

    let largest = builder.fit_twice(MAX, MAX);
    let (rows, cols) = (largest.rows as usize, largest.cols);
    let after = [
        [rows - 1, cols - 1],
        [1, 1],
        [rows, cols - 1],
        [rows - 1, cols],
        [rows, cols],
        [rows / 2, cols / 2],
        [1, cols],
        [rows, 1],
    ];
    let pairs = after.map(|[rows, cols]| [largest, builder.fit_twice(rows, cols)]);
    let purpose = "The largest full field, before empty ones from a size smaller to the smallest.";
    builder.add_sequence("leftovers-largest", purpose, pairs.into_iter().flat_map(full_then_empty));

    let sides = [1, 2, 3, 5, 9, 17, 33, 65, MAX].map(|side| builder.fit_twice(side, side));
    let growing = sides
        .iter()
        .zip([Safe, Mine].into_iter().cycle())
        .map(|(&size, cell)| Grid::filled(size, cell));
    builder.add_sequence("growing", "Ever larger fields, empty and full in turn.", growing);
    let growing: Vec<Grid> = sides.iter().map(|&size| builder.scatter(size, 40, 0)).collect();
    let both_ways = growing.iter().chain(growing.iter().rev()).cloned();
    builder.add_sequence(
        "growing-and-shrinking",
        "Random fields that grow to the largest, then come again in reverse.",
        both_ways,
    );

    let size = builder.fit_twice(4, 5);
    let (first, second) = (builder.scatter(size, 40, 0), builder.scatter(size, 40, 0));
    let repeats = [
        first.clone(),
        first.clone(),
        second,
        Grid::filled(size, Safe),
        Grid::filled(size, Mine),
        first,
    ];
    builder.add_sequence("same-size", "Fields of one size, some of them the same.", repeats);
}

fn many_fields(builder: &mut TestBuilder) {
    let tests = [
        ("twelve-fields", "Enough fields for a two-digit number.", 12, 3),
        ("hundreds-of-fields", "More fields than a byte can count.", 300, 9),
        ("thousands-of-fields", "Enough fields for a four-digit number.", 1100, 2),
        ("most-fields", "More fields than 16 bits can count, if they fit.", 66_000, 1),
    ];
    for (name, purpose, count, longest) in tests {
        if count > 2 * builder.shape.max_fields.unwrap_or(u64::MAX).min(count) {
            continue;
        }
        let count = count.min(builder.fields_with_room());
        let mut field = || {
            let [rows, cols] = [(); 2].map(|()| builder.random.between(1, longest));
            builder.scatter(builder.fit(rows, cols), 40, 0)
        };
        let fields: Vec<Grid> = (0..count).map(|_| field()).collect();
        builder.add_sequence(name, purpose, fields);
    }
}
