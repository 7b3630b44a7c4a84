//! The designed tests for `detector`.
//!
//! An answer is only two counts, so opposite errors could cancel. In most tests here, a given
//! mistake can only raise a count or only lower it.

use super::builder::TestBuilder;
use crate::bugs::grid::Cell::{self, Detector, Mine, Safe};
use crate::bugs::grid::{AROUND, Grid, Offset, Position, at};
use crate::model::field::Size;

const MAX: usize = usize::MAX;

/// A second detector and a bomb, as steps from a first detector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Triple {
    pub detector: Offset,
    pub bomb: Offset,
}

/// Every way for two detectors to lie within two cells, with a bomb that touches either.
pub(crate) fn triples() -> Vec<Triple> {
    let later = (0..=2)
        .flat_map(|down| (-2..=2).map(move |right| [down, right]))
        .filter(|&step| step > [0, 0]);
    let with_bombs = |detector: Offset| {
        let mut bombs: Vec<Offset> = AROUND
            .iter()
            .flat_map(|&[down, right]| [[down, right], [detector[0] + down, detector[1] + right]])
            .collect();
        bombs.sort_unstable();
        bombs.dedup();
        bombs
            .into_iter()
            .filter(move |&bomb| bomb != [0, 0] && bomb != detector)
            .map(move |bomb| Triple { detector, bomb })
    };
    later.flat_map(with_bombs).collect()
}

/// The smallest grid that holds these detectors and this bomb.
fn tile(detectors: &[Offset], bomb: Offset) -> Grid {
    let span = |axis: usize| {
        let all = || detectors.iter().chain([&bomb]).map(|step| step[axis]);
        all().min().unwrap_or(0)..all().max().unwrap_or(0) + 1
    };
    let (rows, cols) = (span(0), span(1));
    Grid::from_fn(Size::new(rows.len() as u64, cols.len()), |at| {
        match [rows.start + at.row as isize, cols.start + at.col as isize] {
            step if step == bomb => Mine,
            step if detectors.contains(&step) => Detector,
            _ => Safe,
        }
    })
}

pub(super) fn design(builder: &mut TestBuilder) {
    builder.add(
        "one-cell",
        "The smallest input, with each kind of cell.",
        [".", "*", "D"].map(Grid::drawn),
    );
    builder.add(
        "tiny",
        "A detector and a bomb in the smallest fields that hold both.",
        ["*D", ".*/D."].map(Grid::drawn),
    );
    arrangements(builder);
    edges(builder);
    extremes(builder);
}

fn arrangements(builder: &mut TestBuilder) {
    let mut add =
        |name, purpose, tiles: Vec<Grid>| builder.add(name, purpose, builder.sheets(tiles, 1));
    let drawn =
        |pictures: &[&str]| pictures.iter().map(|picture| Grid::drawn(picture)).collect::<Vec<_>>();
    add(
        "every-direction",
        "A lone detector with a lone bomb, in each of the eight directions.",
        AROUND.map(|bomb| tile(&[[0, 0]], bomb)).into(),
    );
    add(
        "out-of-reach",
        "Bombs two cells from a detector, some of them beside a detected bomb.",
        drawn(&["*****/*...*/*.D.*/*...*/*****", "D.*", "D**", "*/*/D"]),
    );
    add(
        "failed-pairs",
        "Two detectors that touch in each way, with bombs all around.",
        drawn(&["****/*DD*/****", "***/*D*/*D*/***", "****/*D**/**D*/****", "****/**D*/*D**/****"]),
    );
    add(
        "chains",
        "Lines, bends and blocks of detectors, all of which fail.",
        drawn(&[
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
        ]),
    );
    add(
        "shared-bombs",
        "Bombs that two, three and four working detectors see.",
        drawn(&["D*D", "D/*/D", "D../.*./..D", "D.D/.*./D..", "D.D/.*./D.D", "D*D*D"]),
    );
    add(
        "failed-and-working",
        "Bombs between a failed detector and a working one, on either side.",
        drawn(&["DD*D", "D*DD", "D/D/*/D", "D/*/D/D", "D*D/D..", "DD/*./D.", "D../.*./.DD"]),
    );
    let mut tiles: Vec<Grid> =
        triples().iter().map(|triple| tile(&[[0, 0], triple.detector], triple.bomb)).collect();
    tiles.sort_by_key(|tile| [tile.rows, tile.cols]);
    add(
        "two-detectors-one-bomb",
        "Every relative position of two nearby detectors and a bomb.",
        tiles,
    );
}

fn edges(builder: &mut TestBuilder) {
    let size = builder.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    let depth = |at: Position| at.row.min(at.col).min(last.row - at.row).min(last.col - at.col);
    // Every other index, with both ends.
    let spaced =
        |index: usize, last: usize| index == last || (index.is_multiple_of(2) && index + 1 < last);
    let mut add = |name, purpose, cell: &dyn Fn(Position) -> Cell| {
        builder.add(name, purpose, [Grid::from_fn(size, cell)])
    };

    add(
        "detectors-on-edges",
        "Working detectors along all edges and in all corners, with bombs just inside.",
        &|at| match depth(at) {
            0 if spaced(at.row, last.row) && spaced(at.col, last.col) => Detector,
            1 => Mine,
            _ => Safe,
        },
    );
    add("bombs-on-edges", "Bombs along all edges, seen only from just inside.", &|at| match depth(
        at,
    ) {
        0 => Mine,
        1 if spaced(at.row - 1, last.row - 2) && spaced(at.col - 1, last.col - 2) => Detector,
        _ => Safe,
    });
    add(
        "jammed-at-edges",
        "Pairs of detectors with one on an edge, and bombs everywhere else.",
        &|at| {
            let across =
                |depth_index: usize, last_index: usize, along: usize, last_along: usize| {
                    depth_index.min(last_index - depth_index) < 2
                        && along % 4 == 3
                        && along + 3 <= last_along
                };
            let paired = across(at.row, last.row, at.col, last.col)
                || across(at.col, last.col, at.row, last.row);
            if paired { Detector } else { Mine }
        },
    );
    add(
        "jammed-along-edges",
        "Pairs of detectors that lie along the edges and in the corners.",
        &|at| {
            let paired =
                |index: usize, last: usize| index + 2 > last || (index % 4 < 2 && index + 4 < last);
            let on_row_edge = (at.row == 0 || at.row == last.row) && paired(at.col, last.col);
            let on_col_edge = (at.col == 0 || at.col == last.col)
                && (4..=5).contains(&(at.row % 6))
                && at.row + 3 < last.row;
            if on_row_edge || on_col_edge { Detector } else { Mine }
        },
    );
    add("jammed-in-corners", "A detector in each corner, jammed only along the diagonal.", &|at| {
        let (down, across) = (at.row.min(last.row - at.row), at.col.min(last.col - at.col));
        if down == across && down < 2 { Detector } else { Mine }
    });
    for (name, near, far) in [("no-wrap-forward", Detector, Mine), ("no-wrap-back", Mine, Detector)]
    {
        add(name, "Detectors and bombs on opposite edges, which must not see each other.", &|at| {
            let inner = |index: usize, last: usize| index % 3 == 2 && index + 2 <= last;
            match at {
                _ if (at.row == 0 && inner(at.col, last.col))
                    || (at.col == 0 && inner(at.row, last.row)) =>
                {
                    near
                }
                _ if (at.row == last.row && inner(at.col, last.col))
                    || (at.col == last.col && inner(at.row, last.row)) =>
                {
                    far
                }
                _ => Safe,
            }
        });
    }
}

fn extremes(builder: &mut TestBuilder) {
    let size = builder.largest();
    let last = at(size.rows as usize - 1, size.cols - 1);
    builder.add("no-detectors", "The largest field, all bombs.", [Grid::filled(size, Mine)]);
    let no_bombs = builder.scatter(size, 0, 25);
    builder.add("no-bombs", "The largest field, with detectors but no bomb.", [no_bombs]);
    let crowd = Grid::from_fn(size, |at| if at == last { Mine } else { Detector });
    builder.add(
        "all-detectors",
        "The largest field, all detectors but for a bomb in its last cell.",
        [crowd],
    );
    let centre =
        |index: usize, last: usize| index % 3 == 1 || (index == last && last.is_multiple_of(3));
    let lattice = Grid::from_fn(size, |at| {
        if centre(at.row, last.row) && centre(at.col, last.col) { Detector } else { Mine }
    });
    builder.add("most-detected", "As many detected bombs as fit.", [lattice]);
    let lattice =
        Grid::from_fn(size, |at| if at.row % 2 == 0 && at.col % 2 == 0 { Detector } else { Mine });
    builder.add("most-working", "As many working detectors as fit, sharing every bomb.", [lattice]);

    let line = Grid::drawn("D*.*DD*.*D*D**D");
    for (name, size) in [("row", builder.fit(1, MAX)), ("column", builder.fit(MAX, 1))] {
        let grid = Grid::from_fn(size, |at| line.cells[(at.row + at.col) % line.cols]);
        builder.add(
            &format!("longest-{name}"),
            &format!("The longest single {name}, with working and failed detectors."),
            [grid],
        );
    }
    for (name, size) in [("wide", builder.fit(3, MAX)), ("tall", builder.fit(MAX, 2))] {
        let grid = Grid::from_fn(size, |at| match (at.row + at.col, size.cols > 2) {
            (_, true) if at.row == at.col % 2 * 2 && at.col % 5 < 2 => Detector,
            (_, false) if at.row % 4 == 1 && at.col == at.row / 4 % 2 => Detector,
            (diagonal, _) if diagonal % 7 == 3 => Safe,
            _ => Mine,
        });
        builder.add(name, &format!("As {name} as allowed, and busy from end to end."), [grid]);
    }
}
