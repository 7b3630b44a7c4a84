//! The wrong solutions to the puzzle in which each safe cell is replaced by a hint.

use super::entry::{DEFAULTS, THREE_CELLS, TWO_CELLS};
use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::{AnswerChange, Bug};
use crate::bugs::wrong::lookup::Lookup;
use crate::jobs::check::WhitespaceFault;
use crate::model::field::Size;

pub(super) const SOLUTIONS: &[WrongSolution] = &[
    WrongSolution {
        name: "wraps-rows",
        bug: Bug::Neighbours(Lookup::FlatIndex),
        mistake: "indexes one flat array, so each row runs into the next",
        would_be_caught_by: "a mine at the end of a row, and a safe cell at the start of the next",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "negative-index",
        bug: Bug::Neighbours(Lookup::NegativeIndex),
        mistake: "takes index -1 for the far edge",
        would_be_caught_by: "a mine on the last row or column, and a safe cell on the first",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "clamps-at-edges",
        bug: Bug::Neighbours(Lookup::Clamped),
        mistake: "counts edge cells again in place of those outside",
        would_be_caught_by: "a mine beside a safe cell, both on an edge",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-carry-at-32",
        bug: Bug::Neighbours(Lookup::WithinWords(32)),
        mistake: "carries nothing between 32-bit words",
        would_be_caught_by: "a mine and a safe cell in columns 32 and 33",
        min_sizes: &[Size::new(1, 33)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-carry-at-64",
        bug: Bug::Neighbours(Lookup::WithinWords(64)),
        mistake: "carries nothing between 64-bit words",
        would_be_caught_by: "a mine and a safe cell in columns 64 and 65",
        min_sizes: &[Size::new(1, 65)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "rows-in-one-word",
        bug: Bug::HoldsOnly { rows: usize::MAX, cols: 64 },
        mistake: "keeps each row in one 64-bit word",
        would_be_caught_by: "a mine past column 64",
        min_sizes: &[Size::new(1, 65)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "two-digit-sizes",
        bug: Bug::SizeDigits(2),
        mistake: "reads each size as at most two digits",
        would_be_caught_by: "a side of 100",
        min_sizes: &[Size::new(100, 1), Size::new(1, 100)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "short-mine-list",
        bug: Bug::HoldsFewMines(100),
        mistake: "has room for only 100 mines",
        would_be_caught_by: "a field with more than 100 mines",
        ..DEFAULTS
    },
    WrongSolution {
        name: "swaps-sizes",
        bug: Bug::SwapsSizes,
        mistake: "reads the header as columns, then rows",
        would_be_caught_by: "a field that is not square",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "transposes",
        bug: Bug::Transposes,
        mistake: "prints columns as rows",
        would_be_caught_by: "a field that is not symmetric",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "skips-border",
        bug: Bug::SkipsBorder,
        mistake: "counts only for inner cells",
        would_be_caught_by: "a safe cell on an edge, beside a mine",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "needs-two-rows",
        bug: Bug::NeedsTwoRows,
        mistake: "counts nothing in a field of one row",
        would_be_caught_by: "one row, with a mine beside a safe cell",
        min_sizes: &[Size::new(1, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "needs-two-columns",
        bug: Bug::NeedsTwoColumns,
        mistake: "counts nothing in a field of one column",
        would_be_caught_by: "one column, with a mine beside a safe cell",
        min_sizes: &[Size::new(2, 1)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "lone-mine",
        bug: Bug::LoneMine,
        mistake: "prints 0 for any 1 by 1 field",
        would_be_caught_by: "a 1 by 1 field that is a mine",
        ..DEFAULTS
    },
    WrongSolution {
        name: "never-prints-8",
        bug: Bug::KeepsLowBits(3),
        mistake: "counts in three bits, so 8 becomes 0",
        would_be_caught_by: "a safe cell with eight mines around it",
        min_sizes: &[Size::new(3, 3)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "stops-at-4",
        bug: Bug::StopsAt(4),
        mistake: "never counts past 4",
        would_be_caught_by: "a safe cell with five or more mines around it",
        min_sizes: &[Size::new(2, 3), Size::new(3, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "flags-not-counts",
        bug: Bug::StopsAt(1),
        mistake: "sets 1 where it should add 1",
        would_be_caught_by: "a safe cell with two mines around it",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-on-mines",
        bug: Bug::CountsOnMines,
        mistake: "adds to the mines around a mine too",
        would_be_caught_by: "two mines that touch",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "erases-mines",
        bug: Bug::ErasesMines,
        mistake: "overwrites a mine before its turn comes",
        would_be_caught_by: "two mines that touch",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "doubles-adjacent-mines",
        bug: Bug::DoublesAdjacentMines,
        mistake: "counts a mine twice if it touches another",
        would_be_caught_by: "a safe cell beside two mines that touch",
        min_sizes: THREE_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "dot-for-zero",
        bug: Bug::Prints(AnswerChange::Zero(b'.')),
        mistake: "prints `.` for zero",
        would_be_caught_by: "a safe cell with no mine around it",
        ..DEFAULTS
    },
    WrongSolution {
        name: "dash-for-zero",
        bug: Bug::Prints(AnswerChange::Zero(b'-')),
        mistake: "prints `-` for zero",
        would_be_caught_by: "a safe cell with no mine around it",
        ..DEFAULTS
    },
    WrongSolution {
        name: "drops-last-column",
        bug: Bug::DropsLastColumn,
        mistake: "does not print the last column",
        would_be_caught_by: "any field",
        ..DEFAULTS
    },
    WrongSolution {
        name: "drops-last-row",
        bug: Bug::DropsLastRow,
        mistake: "does not print the last row",
        would_be_caught_by: "any field",
        ..DEFAULTS
    },
    WrongSolution {
        name: "leftover-mines",
        bug: Bug::LeftoverMines,
        mistake: "counts mines left over from a larger, earlier field",
        would_be_caught_by: "a field full of mines, then a smaller one without any",
        min_sizes: TWO_CELLS,
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "leftover-far-edge",
        bug: Bug::LeftoverFarEdge,
        mistake: "clears all of its array but the last row and column",
        would_be_caught_by: "the largest field full of mines, then an empty one a size smaller",
        min_sizes: TWO_CELLS,
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "leftover-counts",
        bug: Bug::LeftoverCounts,
        mistake: "never resets its counts",
        would_be_caught_by: "two fields with a safe cell in the same place, beside a mine in the first",
        min_sizes: TWO_CELLS,
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "leftover-border",
        bug: Bug::LeftoverBorder,
        mistake: "keeps the border that it drew around a smaller, earlier field",
        would_be_caught_by: "a small field, then a larger one full of mines",
        min_sizes: TWO_CELLS,
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "leftover-row-text",
        bug: Bug::LeftoverRowText,
        mistake: "prints the tail of a longer, earlier row",
        would_be_caught_by: "a wide field, then a narrower one",
        min_sizes: &[Size::new(1, 2)],
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "caches-by-size",
        bug: Bug::CachesBySize,
        mistake: "repeats its last answer when the size is the same",
        would_be_caught_by: "two different fields of one size in a row",
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "first-field-only",
        bug: Bug::FieldsAtMost(1),
        mistake: "stops after the first field",
        would_be_caught_by: "two fields in a file",
        min_fields: 2,
        ..DEFAULTS
    },
    WrongSolution {
        name: "100-fields-only",
        bug: Bug::FieldsAtMost(100),
        mistake: "has room for only 100 fields",
        would_be_caught_by: "more than 100 fields in a file",
        min_fields: 101,
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-one-twice",
        bug: Bug::Neighbours(Lookup::Twice([-1, 0])),
        mistake: "counts the neighbour above twice",
        would_be_caught_by: "a safe cell below a mine",
        min_sizes: &[Size::new(2, 1)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-while-reading",
        bug: Bug::Neighbours(Lookup::OnlyEarlier),
        mistake: "counts while it reads, and so misses the cells that come later",
        would_be_caught_by: "a safe cell before a mine",
        min_sizes: TWO_CELLS,
        ..DEFAULTS
    },
    WrongSolution {
        name: "spaces-between-hints",
        bug: Bug::Prints(AnswerChange::SpacesBetweenHints),
        mistake: "prints a space between hints",
        would_be_caught_by: "a field of two or more columns",
        min_sizes: &[Size::new(1, 2)],
        ..DEFAULTS
    },
    WrongSolution {
        name: "prints-nul",
        bug: Bug::PrintsNul,
        mistake: "prints the NUL that ends each row's string",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::ControlByte),
        ..DEFAULTS
    },
    WrongSolution {
        name: "stops-at-thin-field",
        bug: Bug::StopsAtThinField,
        mistake: "takes a side of 1 for the end of the input",
        would_be_caught_by: "a field of one row or one column",
        ..DEFAULTS
    },
];
