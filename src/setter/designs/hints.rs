//! The designed tests for `uva` and `noip`.

use super::SAMPLE;
use super::studio::Studio;
use crate::field::Size;
use crate::setter::grid::Cell::{Mine, Vacant};
use crate::setter::grid::{Grid, at};

const MAX: usize = usize::MAX;
/// Lengths at which words, vectors, digits and round buffers end.
const CRITICAL: [usize; 16] = [7, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 99, 50, 51];

pub(super) fn design(studio: &mut Studio) {
    let sample = [Grid::drawn("..*../*..../...**"), Grid::drawn(".*/..")];
    studio.add(
        SAMPLE,
        "The example in the statement.",
        sample.into_iter().take(if studio.shape.single_case { 1 } else { 2 }),
    );
    studio.add("one-safe-cell", "The smallest input, without a mine.", [Grid::drawn(".")]);
    studio.add("one-mine", "The smallest input, with a mine.", [Grid::drawn("*")]);
    studio.add(
        "tiny",
        "The smallest fields in which a cell has one, three and eight neighbours.",
        [".*", "*/.", "**/.*", "***/*.*/***"].map(Grid::drawn),
    );
    neighbourhoods(studio);
    extremes(studio);
    sizes(studio);
    leftovers(studio);
    many_fields(studio);
}

fn every_field(rows: u64, cols: usize) -> impl Iterator<Item = Grid> {
    (0..1 << (rows as usize * cols)).map(move |mines| Grid::from_bits(Size::new(rows, cols), mines))
}

fn neighbourhoods(studio: &mut Studio) {
    let digits = (0..=8).map(|count| {
        let ring = (1u32 << count) - 1;
        Grid::from_bits(Size::new(3, 3), (ring & 0xf) | (ring >> 4 << 5))
    });
    studio.add(
        "every-digit",
        "Safe cells with 0 to 8 mines around them.",
        studio.sheets(digits, 0),
    );

    let tiny = [[1, 1], [1, 2], [2, 1], [1, 3], [3, 1], [2, 2], [2, 3], [3, 2]];
    let tiny = tiny.into_iter().flat_map(|[rows, cols]| every_field(rows as u64, cols));
    studio.add_sequence(
        "every-tiny-field",
        "Every field of up to six cells: all patterns at edges and corners.",
        tiny,
    );
    studio.add_sequence("every-3x3-field", "All 512 fields of 3 by 3.", every_field(3, 3));
    studio.add(
        "every-3x3-pattern",
        "All 512 neighbourhoods, inside a large field.",
        studio.sheets(every_field(3, 3), 0),
    );

    // Each edge has room for this many patterns between the corners.
    let size = studio.fit(100, 100);
    let (rows, cols) = (size.rows as usize, size.cols);
    let per_edge = rows.min(cols).saturating_sub(4) / 3;
    let patterns: Vec<Grid> = every_field(2, 3).filter(|_| per_edge > 0).collect();
    let mut sheets = Vec::new();
    for patterns in patterns.chunks(per_edge.max(1)) {
        let mut sheet = studio.scatter(size, 30, 0);
        for (pattern, along) in patterns.iter().zip((2..).step_by(3)) {
            sheet.stamp(pattern, at(0, along));
            sheet.stamp(pattern, at(rows - 2, along));
            sheet.stamp(&pattern.transposed(), at(along, 0));
            sheet.stamp(&pattern.transposed(), at(along, cols - 2));
        }
        sheets.push(sheet);
    }
    studio.add(
        "every-edge-pattern",
        "All 64 neighbourhoods along each edge of a large field.",
        sheets,
    );

    let mut fields = Vec::new();
    for (index, pattern) in every_field(2, 2).enumerate() {
        let size = studio.fit(CRITICAL[(index * 7 + 3) % CRITICAL.len()], CRITICAL[index]);
        let mut grid = studio.scatter(size, [25, 50, 75][index % 3], 0);
        let (bottom, right) = (grid.rows.saturating_sub(2), grid.cols.saturating_sub(2));
        [at(0, 0), at(0, right), at(bottom, 0), at(bottom, right)]
            .into_iter()
            .for_each(|corner| grid.stamp(&pattern, corner));
        fields.push(grid);
    }
    studio.add(
        "every-corner-pattern",
        "All 16 neighbourhoods in each corner, at sides around 8, 16, 32 and 64.",
        fields,
    );
}

fn extremes(studio: &mut Studio) {
    let size = studio.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    let (on_row_edge, on_col_edge) =
        (|row| row == 0 || row == last.row, |col| col == 0 || col == last.col);
    studio.add("largest-empty", "The largest field, without a mine.", [Grid::filled(size, Vacant)]);
    studio.add("largest-full", "The largest field, all mines.", [Grid::filled(size, Mine)]);
    let corners = Grid::mined(size, |at| on_row_edge(at.row) && on_col_edge(at.col));
    studio.add("largest-corners", "The largest field, with mines only in its corners.", [corners]);
    let frame = Grid::mined(size, |at| (on_row_edge(at.row) || on_col_edge(at.col)) && at != last);
    studio.add(
        "largest-frame",
        "The largest field, with mines all round but for the last cell.",
        [frame],
    );
    let checker = Grid::mined(size, |at| (at.row + at.col) % 2 == 1);
    studio.add(
        "largest-checker",
        "The largest field, with mines that touch only at corners.",
        [checker],
    );
    let eights = Grid::mined(size, |at| at.row % 2 == 0 || at.col % 2 == 0);
    studio.add("largest-eights", "The largest field, with as many eights as fit.", [eights]);
}

fn sizes(studio: &mut Studio) {
    for (name, size) in [("row", studio.fit(1, MAX)), ("column", studio.fit(MAX, 1))] {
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
            [[Mine, Vacant], [Vacant, Mine]].map(|ends| ending(studio.scatter(size, 50, 0), ends));
        studio.add(
            &format!("longest-{name}"),
            &format!("The longest single {name}, with each kind of cell at its ends."),
            fields,
        );
        let plain = [Mine, Vacant].map(|cell| Grid::filled(size, cell));
        studio.add_sequence(
            &format!("plain-{name}s"),
            &format!("The longest single {name}, full and then empty."),
            plain,
        );
    }
    for (name, size) in [("wide", studio.fit(2, MAX)), ("tall", studio.fit(MAX, 2))] {
        let grid = studio.scatter(size, 45, 0);
        studio.add(
            &format!("two-{}", if name == "wide" { "rows" } else { "columns" }),
            &format!("As {name} as allowed, with every cell on an edge."),
            [grid],
        );
    }

    let around_powers = (7..20).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]);
    let lengths: Vec<usize> = (1..=100).chain(around_powers).collect();
    let Size { rows, cols } = studio.shape.limit;
    let wide: Vec<Size> =
        lengths.iter().filter(|&&len| len <= cols).map(|&len| studio.fit(4, len)).collect();
    let tall: Vec<Size> =
        lengths.iter().filter(|&&len| len as u64 <= rows).map(|&len| studio.fit(len, 4)).collect();
    for (name, sizes) in [("width", wide), ("height", tall)] {
        let fields: Vec<Grid> = sizes.into_iter().map(|size| studio.scatter(size, 50, 0)).collect();
        studio.add_sequence(
            &format!("every-{name}"),
            &format!("Every {name} up to 100, and those around larger powers of two."),
            fields,
        );
    }
}

fn leftovers(studio: &mut Studio) {
    let full_then_empty =
        |[first, second]: [Size; 2]| [Grid::filled(first, Mine), Grid::filled(second, Vacant)];
    let small = [
        [[1, 2], [1, 1]],
        [[2, 1], [1, 1]],
        [[3, 3], [2, 2]],
        [[4, 2], [2, 4]],
        [[2, 4], [4, 2]],
        [[3, 3], [3, 3]],
    ];
    let small = small.map(|pair| pair.map(|[rows, cols]| studio.fit_twice(rows, cols)));
    let purpose = "Full fields, each before an empty one that would show its leftovers.";
    studio.add_sequence("leftovers-small", purpose, small.into_iter().flat_map(full_then_empty));

    let largest = studio.fit_twice(MAX, MAX);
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
    let pairs = after.map(|[rows, cols]| [largest, studio.fit_twice(rows, cols)]);
    let purpose = "The largest full field, before empty ones from a size smaller to the smallest.";
    studio.add_sequence("leftovers-largest", purpose, pairs.into_iter().flat_map(full_then_empty));

    let sides = [1, 2, 3, 5, 9, 17, 33, 65, MAX].map(|side| studio.fit_twice(side, side));
    let growing = sides
        .iter()
        .zip([Vacant, Mine].into_iter().cycle())
        .map(|(&size, cell)| Grid::filled(size, cell));
    studio.add_sequence("growing", "Ever larger fields, empty and full in turn.", growing);
    let growing: Vec<Grid> = sides.iter().map(|&size| studio.scatter(size, 40, 0)).collect();
    let both_ways = growing.iter().chain(growing.iter().rev()).cloned();
    studio.add_sequence(
        "growing-and-shrinking",
        "Random fields that grow to the largest, then come again in reverse.",
        both_ways,
    );

    let size = studio.fit_twice(4, 5);
    let (first, second) = (studio.scatter(size, 40, 0), studio.scatter(size, 40, 0));
    let repeats = [
        first.clone(),
        first.clone(),
        second,
        Grid::filled(size, Vacant),
        Grid::filled(size, Mine),
        first,
    ];
    studio.add_sequence("same-size", "Fields of one size, some of them the same.", repeats);
}

fn many_fields(studio: &mut Studio) {
    let tests = [
        ("twelve-fields", "Enough fields for a two-digit number.", 12, 3),
        ("hundreds-of-fields", "More fields than a byte can count.", 300, 9),
        ("thousands-of-fields", "Enough fields for a four-digit number.", 1100, 2),
        ("most-fields", "More fields than 16 bits can count, if they fit.", 66_000, 1),
    ];
    for (name, purpose, count, longest) in tests {
        let mut field = || {
            let [rows, cols] = [(); 2].map(|()| studio.dice.between(1, longest));
            studio.scatter(studio.fit(rows, cols), 40, 0)
        };
        let fields: Vec<Grid> = (0..count).map(|_| field()).collect();
        studio.add_sequence(name, purpose, fields);
    }
}
