//! The wrong solutions that are possible only in some formats. `applies_to` says in which.

use super::entry::{DEFAULTS, TWO_CELLS};
use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::{AnswerChange, Bug, ROW_COUNT_AS_CELL_SIZE};
use crate::bugs::wrong::lookup::Lookup;
use crate::jobs::check::WhitespaceFault;
use crate::model::field::Size;
use crate::model::format::{Blank, Description, Framing, Neighbourhood, Puzzle};

/// The name of the solution that ignores a format's unusual neighbourhood.
pub(crate) const USUAL_EIGHT_NEIGHBOURS: &str = "usual-eight-neighbours";

pub(super) const SOLUTIONS: &[WrongSolution] = &[
    WrongSolution {
        name: "label-from-zero",
        bug: Bug::LabelFromZero,
        mistake: "numbers fields from 0",
        would_be_caught_by: "any field",
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "label-without-colon",
        bug: Bug::Prints(AnswerChange::LabelWithoutColon),
        mistake: "leaves the colon off the label",
        would_be_caught_by: "any field",
        applies_to: is_labelled,
        ..DEFAULTS
    },
    WrongSolution {
        name: "label-stuck",
        bug: Bug::LabelStuck,
        mistake: "labels every field 1",
        would_be_caught_by: "two fields in a file",
        min_fields: 2,
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "one-digit-label",
        bug: Bug::LabelModulo(10),
        mistake: "prints one digit of the field's number",
        would_be_caught_by: "10 fields in a file",
        min_fields: 10,
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "byte-label",
        bug: Bug::LabelModulo(256),
        mistake: "counts fields in one byte",
        would_be_caught_by: "256 fields in a file",
        min_fields: 256,
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "three-digit-label",
        bug: Bug::LabelModulo(1000),
        mistake: "prints three digits of the field's number",
        would_be_caught_by: "1000 fields in a file",
        min_fields: 1000,
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "16-bit-label",
        bug: Bug::LabelModulo(65_536),
        mistake: "counts fields in 16 bits",
        would_be_caught_by: "65,536 fields in a file",
        min_fields: 65_536,
        applies_to: is_numbered,
        ..DEFAULTS
    },
    WrongSolution {
        name: "answers-terminator",
        bug: Bug::AnswersTerminator,
        mistake: "prints a label for the header of zeros",
        would_be_caught_by: "any field",
        applies_to: |format| is_labelled(format) && format.framing == Framing::Zeros,
        ..DEFAULTS
    },
    WrongSolution {
        name: "blank-before-first",
        bug: Bug::BlankBeforeFirst,
        mistake: "prints a blank line before the first field",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::ExtraBlank),
        applies_to: |format| format.answer.blank == Blank::Between,
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-blank-between",
        bug: Bug::Prints(AnswerChange::Blank(Blank::None)),
        mistake: "prints no blank line between fields",
        would_be_caught_by: "two fields in a file",
        min_fields: 2,
        whitespace_fault: Some(WhitespaceFault::MissingBlank),
        applies_to: |format| format.answer.blank != Blank::None,
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-blank-after-last",
        bug: Bug::Prints(AnswerChange::Blank(Blank::Between)),
        mistake: "prints no blank line after the last field",
        would_be_caught_by: "any field",
        whitespace_fault: Some(WhitespaceFault::MissingBlankAtEnd),
        applies_to: |format| format.answer.blank == Blank::After,
        ..DEFAULTS
    },
    WrongSolution {
        name: "blank-between",
        bug: Bug::Prints(AnswerChange::Blank(Blank::Between)),
        mistake: "prints a blank line between fields",
        would_be_caught_by: "two fields in a file",
        min_fields: 2,
        whitespace_fault: Some(WhitespaceFault::ExtraBlank),
        applies_to: |format| is_hints(format) && format.answer.blank == Blank::None,
        ..DEFAULTS
    },
    WrongSolution {
        name: "expects-dots",
        bug: Bug::KeepsSafeCells,
        mistake: "takes only `.` for a safe cell",
        would_be_caught_by: "any safe cell",
        applies_to: has_other_safe_cell_than_dot,
        ..DEFAULTS
    },
    WrongSolution {
        name: "digit-for-zero",
        bug: Bug::Prints(AnswerChange::Zero(b'0')),
        mistake: "prints `0` for zero",
        would_be_caught_by: "a safe cell with no mine around it",
        applies_to: |format| format.answer.zero != b'0',
        ..DEFAULTS
    },
    WrongSolution {
        name: "prints-mine-as-read",
        bug: Bug::Prints(AnswerChange::MineAsInInput),
        mistake: "prints each mine as the input has it",
        would_be_caught_by: "any mine",
        applies_to: |format| format.answer.mine != Some(format.rows.mine),
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-spaces-between-hints",
        bug: Bug::Prints(AnswerChange::NoSpacesBetweenHints),
        mistake: "prints no space between hints",
        would_be_caught_by: "a field of two or more columns",
        min_sizes: &[Size::new(1, 2)],
        applies_to: |format| is_hints(format) && format.answer.spaced,
        ..DEFAULTS
    },
    WrongSolution {
        name: "rows-on-lines",
        bug: Bug::Prints(AnswerChange::RowsOnLines),
        mistake: "prints each row on a line of its own",
        would_be_caught_by: "a field of two or more rows",
        min_sizes: &[Size::new(2, 1)],
        applies_to: |format| format.answer.is_one_line,
        ..DEFAULTS
    },
    WrongSolution {
        name: USUAL_EIGHT_NEIGHBOURS,
        bug: Bug::Neighbours(Lookup::AllEight),
        mistake: "counts the usual eight neighbours",
        would_be_caught_by: "a mine that only one of the two rules counts",
        applies_to: has_unusual_neighbours,
        ..DEFAULTS
    },
    WrongSolution {
        name: "mirrored-offsets",
        bug: Bug::Neighbours(Lookup::Mirrored),
        mistake: "adds each mine to the cells at its offsets, and so looks the opposite way",
        would_be_caught_by: "a lone mine",
        min_sizes: TWO_CELLS,
        applies_to: has_unusual_neighbours,
        ..DEFAULTS
    },
    WrongSolution {
        name: "counts-diagonals",
        bug: Bug::Neighbours(Lookup::AllEight),
        mistake: "counts mines that touch only at a corner",
        would_be_caught_by: "a mine and a safe cell that touch only at a corner",
        min_sizes: &[Size::new(2, 2)],
        applies_to: |format| format.neighbours == Neighbourhood::FOUR,
        ..DEFAULTS
    },
    WrongSolution {
        name: "ignores-count",
        bug: Bug::IgnoresCount,
        mistake: "takes the number of fields for the start of the first",
        would_be_caught_by: "any field",
        applies_to: |format| format.framing == Framing::Count,
        ..DEFAULTS
    },
    WrongSolution {
        name: "other-origin",
        bug: Bug::OtherOrigin,
        mistake: "counts positions from 1 where they start at 0, or the other way round",
        would_be_caught_by: "any mine",
        applies_to: has_positions,
        ..DEFAULTS
    },
    WrongSolution {
        name: "row-for-column",
        bug: Bug::RowForColumn,
        mistake: "takes each position's row for its column",
        would_be_caught_by: "a mine that is off the main diagonal",
        min_sizes: TWO_CELLS,
        applies_to: has_positions,
        ..DEFAULTS
    },
    WrongSolution {
        name: "no-room-for-nul",
        bug: Bug::NoRoomForNul(16),
        mistake: "has no room for a row's NUL at a width of 16",
        would_be_caught_by: "a field of exactly 16 columns, and two or more rows",
        min_sizes: &[Size::new(2, 16)],
        applies_to: has_plain_rows,
        ..DEFAULTS
    },
    WrongSolution {
        name: "row-count-as-cell",
        bug: Bug::RowCountAsCell,
        mistake: "reads past its array into its own row count, which is `*` at 42",
        would_be_caught_by: "a field of 42 rows and 78 or more columns",
        min_sizes: &[ROW_COUNT_AS_CELL_SIZE],
        applies_to: |format| has_plain_rows(format) && format.rows.mine == b'*',
        ..DEFAULTS
    },
];

fn is_hints(format: &Description) -> bool {
    format.puzzle == Puzzle::Hints
}

fn has_unusual_neighbours(format: &Description) -> bool {
    format.neighbours != Neighbourhood::FOUR && format.neighbours != Neighbourhood::EIGHT
}

fn is_labelled(format: &Description) -> bool {
    !format.answer.label.is_empty()
}

/// Whether the label holds the field's number, which stands between the label's parts.
fn is_numbered(format: &Description) -> bool {
    format.answer.label.len() > 1
}

/// Whether the input lists the positions of the mines, in place of rows of cells.
fn has_positions(format: &Description) -> bool {
    format.positions.is_some()
}

/// Whether a solution would read each row as one string.
fn has_plain_rows(format: &Description) -> bool {
    !has_positions(format) && !format.rows.spaced
}

fn has_other_safe_cell_than_dot(format: &Description) -> bool {
    is_hints(format) && !has_positions(format) && format.rows.safe != b'.'
}
