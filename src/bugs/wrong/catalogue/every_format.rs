//! The wrong solutions that apply to both puzzles, in every format.

use super::entry::{DEFAULTS, THREE_IN_LINE, TWO_CELLS};
use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::jobs::check::WhitespaceFault;
use crate::model::field::Size;

pub(super) const SOLUTIONS: &[WrongSolution] = &[
    WrongSolution {
        name: "misses-up-left",
        bug: Bug::Neighbours(Lookup::Misses([-1, -1])),
        mistake: "never looks up and left",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-up",
        bug: Bug::Neighbours(Lookup::Misses([-1, 0])),
        mistake: "never looks up",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 1)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-up-right",
        bug: Bug::Neighbours(Lookup::Misses([-1, 1])),
        mistake: "never looks up and right",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-left",
        bug: Bug::Neighbours(Lookup::Misses([0, -1])),
        mistake: "never looks left",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(1, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-right",
        bug: Bug::Neighbours(Lookup::Misses([0, 1])),
        mistake: "never looks right",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(1, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-down-left",
        bug: Bug::Neighbours(Lookup::Misses([1, -1])),
        mistake: "never looks down and left",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-down",
        bug: Bug::Neighbours(Lookup::Misses([1, 0])),
        mistake: "never looks down",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 1)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "misses-down-right",
        bug: Bug::Neighbours(Lookup::Misses([1, 1])),
        mistake: "never looks down and right",
        would_be_caught_by: "a mine or bomb that can be seen only in that direction",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-diagonals",
        bug: Bug::Neighbours(Lookup::NoDiagonals),
        mistake: "looks only in four directions",
        would_be_caught_by: "cells that touch only at a corner",
        min_sizes: &[Size::new(2, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "looks-two-away",
        bug: Bug::Neighbours(Lookup::AlsoTwoAway),
        mistake: "also looks two cells away",
        would_be_caught_by: "things that are exactly two cells apart",
        min_sizes: THREE_IN_LINE,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-first-row",
        bug: Bug::Neighbours(Lookup::NotFirstRow),
        mistake: "finds nothing in the first row",
        would_be_caught_by: "something to find in the first row",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-last-row",
        bug: Bug::Neighbours(Lookup::NotLastRow),
        mistake: "finds nothing in the last row",
        would_be_caught_by: "something to find in the last row",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-first-column",
        bug: Bug::Neighbours(Lookup::NotFirstColumn),
        mistake: "finds nothing in the first column",
        would_be_caught_by: "something to find in the first column",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-last-column",
        bug: Bug::Neighbours(Lookup::NotLastColumn),
        mistake: "finds nothing in the last column",
        would_be_caught_by: "something to find in the last column",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-last-cell",
        bug: Bug::Neighbours(Lookup::NotLastCell),
        mistake: "finds nothing in the last cell",
        would_be_caught_by: "something to find in the bottom right corner",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "rows-against-width",
        bug: Bug::Neighbours(Lookup::RowsAgainstWidth),
        mistake: "checks rows against the column count",
        would_be_caught_by: "a field that is taller than wide, busy at the bottom",
        min_sizes: &[Size::new(2, 1)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "columns-against-height",
        bug: Bug::Neighbours(Lookup::ColumnsAgainstHeight),
        mistake: "checks columns against the row count",
        would_be_caught_by: "a field that is wider than tall, busy at the right",
        min_sizes: &[Size::new(1, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "sample-sized",
        bug: Bug::HoldsOnly { rows: 5, cols: 5 },
        mistake: "has room for only 5 by 5 cells",
        would_be_caught_by: "a field larger than the sample",
        min_sizes: &[Size::new(6, 1), Size::new(1, 6)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-room-for-widest",
        bug: Bug::NoRoomForWidest,
        mistake: "loses the last cell of the widest row",
        would_be_caught_by: "a field of the greatest width, with a mine or bomb in its last column",
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-room-for-tallest",
        bug: Bug::NoRoomForTallest,
        mistake: "loses the last row of the tallest field",
        would_be_caught_by: "a field of the greatest height, with a mine or bomb in its last row",
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-room-for-largest",
        bug: Bug::NoRoomForLargest,
        mistake: "loses the last cell of the largest field",
        would_be_caught_by: "a field of the greatest size, with a mine or bomb in its last cell",
        ..DEFAULTS
    },
    WrongSolution {
        name: "one-digit-sizes",
        bug: Bug::SizeDigits(1),
        mistake: "reads each size as one digit",
        would_be_caught_by: "a side of 10 or more",
        min_sizes: &[Size::new(10, 1), Size::new(1, 10)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "silent-without-mines",
        bug: Bug::SkipsEmpty,
        mistake: "prints no answer where there is no mine or bomb",
        would_be_caught_by: "a field without any",
        ..DEFAULTS
    },
    WrongSolution {
        name: "silent-when-full",
        bug: Bug::SkipsFull,
        mistake: "prints no answer where every cell is a mine or bomb",
        would_be_caught_by: "a field full of them",
        ..DEFAULTS
    },
    WrongSolution {
        name: "trailing-space",
        bug: Bug::TrailingSpace,
        mistake: "ends each line with a space",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::TrailingSpace),
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-final-line-feed",
        bug: Bug::NoFinalLineFeed,
        mistake: "leaves the last line unended",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::NoFinalLineFeed),
        ..DEFAULTS
    },
    WrongSolution {
        name: "blank-after-last",
        bug: Bug::BlankAfterLast,
        mistake: "prints a blank line after the last field",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::BlankAtEnd),
        ..DEFAULTS
    },
];
