//! The designed sample, which is the example in a statement.

use super::builder::{Density, TestBuilder};
use super::{Design, SAMPLE, SAMPLE_PURPOSE};
use crate::bugs::grid::{Cell, Grid, Position};
use crate::corpus::Shape;
use crate::model::format::{Neighbourhood, Puzzle};

/// The sides of the random fields that are tried if the drawn sample does not show the rule.
const RANDOM_SIDES: [usize; 3] = [3, 4, 5];
/// How many random fields are tried of each size.
const TRIES_PER_SIDE: usize = 100;
/// Few tries are needed in a large field of a fixed size, and each takes long.
const MAX_CELLS_TRIED: u64 = 100_000;
const MINE_PERCENTAGE: usize = 30;

/// The example in the statement. Returns `None` if there is no room for any field.
pub(crate) fn sample(shape: Shape, max_bytes: Option<u64>) -> Option<Design> {
    // The seed is fixed, so that a problem has the same statement for every dataset.
    let mut builder = TestBuilder::new(shape, 0, max_bytes);
    let mut fields = usual_fields(&mut builder);
    if shape.description().puzzle == Puzzle::Hints {
        make_rule_show(&mut fields[0], &mut builder);
    }

    // If the fields need several files, the first file is the sample, without its number.
    builder.add(SAMPLE, SAMPLE_PURPOSE, fields);
    let first = builder.into_first()?;
    Some(Design { name: SAMPLE.to_owned(), ..first })
}

/// The drawn fields, or a small random one if those do not fit.
fn usual_fields(builder: &mut TestBuilder) -> Vec<Grid> {
    let format = builder.shape.description();
    let fields: Vec<Grid> = drawings(builder.shape).iter().copied().map(Grid::drawn).collect();
    if format.header.fixed_size.is_none() && fields[0].size().fits(builder.largest()) {
        return fields;
    }

    let density = match format.puzzle {
        Puzzle::Hints => Density { mines: 25, detectors: 0 },
        Puzzle::Detector => Density { mines: 25, detectors: 20 },
    };
    vec![builder.scatter(builder.fit(3, 3), density)]
}

/// The drawn fields, largest first.
fn drawings(shape: Shape) -> &'static [&'static str] {
    let format = shape.description();
    match format.puzzle {
        Puzzle::Hints if format.header.is_square => &["..*./*.../...*/...*", ".*/.."],
        Puzzle::Hints => &["..*../*..../...**", ".*/.."],
        Puzzle::Detector => &["*D..*/.*.../...DD/*..*."],
    }
}

/// What the answer to a field shows of the rule. Of two, the greater makes the better sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shown {
    /// The neighbours are the usual eight, or else some hint differs from what those would give.
    own_neighbours: bool,
    /// Some hint is above 1, so it is a count and not a flag.
    counting: bool,
}

impl Shown {
    const ALL: Self = Self { own_neighbours: true, counting: true };

    fn by(field: &Grid, shape: Shape) -> Self {
        let neighbours = &shape.description().neighbours;
        let hint = |cell: Position| field.mines_around(cell, neighbours);
        let is_unusual =
            |cell: Position| hint(cell) != field.mines_around(cell, &Neighbourhood::EIGHT);
        let safe_cells = || field.positions_of(Cell::Safe);
        Self {
            own_neighbours: *neighbours == Neighbourhood::EIGHT || safe_cells().any(is_unusual),
            counting: safe_cells().any(|cell| hint(cell) > 1),
        }
    }
}

/// Replaces `field` with a random one, unless it shows all of the rule. The bounds may allow no
/// field that does, and then the one that shows the most is taken.
fn make_rule_show(field: &mut Grid, builder: &mut TestBuilder) {
    let shape = builder.shape;
    let mut best = Shown::by(field, shape);
    let mut cells_tried = 0;
    for side in RANDOM_SIDES {
        for _ in 0..TRIES_PER_SIDE {
            if best == Shown::ALL || cells_tried > MAX_CELLS_TRIED {
                return;
            }
            let size = builder.fit(side, side);
            cells_tried += size.cells();
            let candidate = builder.scatter_mines(size, MINE_PERCENTAGE);
            let shown = Shown::by(&candidate, shape);
            if shown > best {
                best = shown;
                *field = candidate;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bugs::grid::input_text;
    use crate::jobs::solve::Solver;
    use crate::model::format::Format;

    fn answer(format: Format, input: &[u8]) -> Vec<u8> {
        let mut answer = Vec::new();
        Solver::new().format(format).solve_slice(input, &mut answer).unwrap();
        answer
    }

    #[test]
    fn the_sample_has_a_hint_above_1_and_differs_from_the_usual_rule() {
        let rules =
            ["4", "'knight'", "[[0, -2], [0, 2]]", "[[2, 2], [-2, -2]]", "[[0, 1], [1, 0]]"];
        for neighbours in rules {
            for rest in ["", "[limits]\nrows = 5\ncols = 5", "[input]\nheader = '{size}'"] {
                let toml = format!("neighbours = {neighbours}\n{rest}");
                let format = Format::from_toml("own", &toml).unwrap();
                let input = input_text(format, &sample(Shape::of(format), None).unwrap().fields);

                let right = answer(format, &input);
                let usual = answer(Format::from_toml("usual", rest).unwrap(), &input);

                assert!(right.iter().any(|hint| (b'2'..=b'9').contains(hint)), "{toml}");
                assert_ne!(right, usual, "{toml}");
            }
        }
    }
}
