//! Every wrong solution: its name, its bug, the smallest fields that can show it, and its words.

use std::sync::LazyLock;

use super::WrongSolution;
use super::bug::Bug::{self, *};
use super::bug::Change;
use super::bug::Look::*;
use crate::jobs::check::Whitespace;
use crate::model::field::Size;
use crate::model::format::{Blank, Description, Framing, Neighbourhood, Offset, Puzzle};

/// The mistakes that a solution to this format could make.
pub(super) fn of(format: &Description) -> Vec<WrongSolution> {
    let mut all = [
        EVERY_FORMAT,
        if format.puzzle == Puzzle::Hints { HINTS } else { DETECTOR },
        FORMAT_SPECIFIC,
    ]
    .concat();
    all.retain(|wrong| (wrong.applies_to)(format));
    let is_counted = |wrong: &&WrongSolution| matches!(wrong.bug, Looks(Misses(step)) if format.neighbours.offsets().contains(&step));
    all.extend(MISSES_UNUSUAL.iter().filter(is_counted));
    all
}

/// A solution for each offset, other than the usual eight, that misses it.
static MISSES_UNUSUAL: LazyLock<Vec<WrongSolution>> = LazyLock::new(|| {
    let missing = |[down, right]: Offset| {
        let part = |step: isize, [less, more]: [&str; 2]| {
            (step != 0).then(|| format!("{} {}", step.abs(), if step < 0 { less } else { more }))
        };
        let parts: Vec<String> = [part(down, ["up", "down"]), part(right, ["left", "right"])]
            .into_iter()
            .flatten()
            .collect();
        let (name, mistake) = match &parts[..] {
            [] => ("misses-itself".to_owned(), "never counts the cell itself".to_owned()),
            _ => (
                format!("misses-{}", parts.join("-").replace(' ', "-")),
                format!("never looks {}", parts.join(" and ")),
            ),
        };
        let needs = Vec::from([size(down.unsigned_abs() as u64 + 1, right.unsigned_abs() + 1)]);
        wrong(name.leak(), Looks(Misses([down, right])), needs.leak())
            .does(mistake.leak(), "a mine at that offset from a cell")
    };
    let all = (-2..=2).flat_map(|down| (-2..=2).map(move |right| [down, right]));
    all.filter(|step| !Neighbourhood::AROUND.contains(step)).map(missing).collect()
});

fn has_unusual_neighbours(format: &Description) -> bool {
    format.neighbours != Neighbourhood::FOUR && format.neighbours != Neighbourhood::EIGHT
}

fn is_labelled(format: &Description) -> bool {
    !format.answer.label.is_empty()
}

fn is_numbered(format: &Description) -> bool {
    format.answer.label.len() > 1
}

fn has_positions(format: &Description) -> bool {
    format.positions.is_some()
}

/// Whether rows are read as strings.
fn has_plain_rows(format: &Description) -> bool {
    !has_positions(format) && !format.rows.spaced
}

fn is_hints(format: &Description) -> bool {
    format.puzzle == Puzzle::Hints
}

const fn size(rows: u64, cols: usize) -> Size {
    Size::new(rows, cols)
}

pub(super) const USUAL_RULE: &str = "usual-eight-neighbours";
const ANY: &[Size] = &[size(1, 1)];
const TWO_CELLS: &[Size] = &[size(1, 2), size(2, 1)];
const THREE_CELLS: &[Size] = &[size(1, 3), size(3, 1), size(2, 2)];
const THREE_IN_LINE: &[Size] = &[size(1, 3), size(3, 1)];
const MORE_THAN_A_SQUARE: &[Size] = &[size(1, 4), size(4, 1), size(2, 3), size(3, 2)];

const fn wrong(name: &'static str, bug: Bug, needs: &'static [Size]) -> WrongSolution {
    WrongSolution {
        name,
        mistake: "",
        catch: "",
        bug,
        needs,
        needs_fields: 1,
        whitespace: None,
        applies_to: |_| true,
    }
}

impl WrongSolution {
    const fn does(self, mistake: &'static str, catch: &'static str) -> Self {
        Self { mistake, catch, ..self }
    }

    const fn over_fields(self, needs_fields: u64) -> Self {
        Self { needs_fields, ..self }
    }

    const fn only_if(self, applies_to: fn(&Description) -> bool) -> Self {
        Self { applies_to, ..self }
    }

    const fn only_whitespace(self, fault: Whitespace) -> Self {
        Self { whitespace: Some(fault), ..self }
    }
}

#[rustfmt::skip]
const EVERY_FORMAT: &[WrongSolution] = &[
    wrong("misses-up-left", Looks(Misses([-1, -1])), &[size(2, 2)])
        .does("never looks up and left", "the only thing to find lying in that direction"),
    wrong("misses-up", Looks(Misses([-1, 0])), &[size(2, 1)])
        .does("never looks up", "the only thing to find lying in that direction"),
    wrong("misses-up-right", Looks(Misses([-1, 1])), &[size(2, 2)])
        .does("never looks up and right", "the only thing to find lying in that direction"),
    wrong("misses-left", Looks(Misses([0, -1])), &[size(1, 2)])
        .does("never looks left", "the only thing to find lying in that direction"),
    wrong("misses-right", Looks(Misses([0, 1])), &[size(1, 2)])
        .does("never looks right", "the only thing to find lying in that direction"),
    wrong("misses-down-left", Looks(Misses([1, -1])), &[size(2, 2)])
        .does("never looks down and left", "the only thing to find lying in that direction"),
    wrong("misses-down", Looks(Misses([1, 0])), &[size(2, 1)])
        .does("never looks down", "the only thing to find lying in that direction"),
    wrong("misses-down-right", Looks(Misses([1, 1])), &[size(2, 2)])
        .does("never looks down and right", "the only thing to find lying in that direction"),
    wrong("no-diagonals", Looks(NoDiagonals), &[size(2, 2)])
        .does("looks only in four directions", "cells that touch only at a corner"),
    wrong("looks-two-away", Looks(TwoFar), THREE_IN_LINE)
        .does("also looks two cells away", "things that are exactly two cells apart"),
    wrong("skips-first-row", Looks(NotFirstRow), TWO_CELLS)
        .does("finds nothing in the first row", "something to find in the first row"),
    wrong("skips-last-row", Looks(NotLastRow), TWO_CELLS)
        .does("finds nothing in the last row", "something to find in the last row"),
    wrong("skips-first-column", Looks(NotFirstColumn), TWO_CELLS)
        .does("finds nothing in the first column", "something to find in the first column"),
    wrong("skips-last-column", Looks(NotLastColumn), TWO_CELLS)
        .does("finds nothing in the last column", "something to find in the last column"),
    wrong("skips-last-cell", Looks(NotLastCell), TWO_CELLS)
        .does("finds nothing in the last cell", "something to find in the bottom right corner"),
    wrong("rows-against-width", Looks(RowsAgainstWidth), &[size(2, 1)])
        .does("checks rows against the column count", "a field that is taller than wide, busy at the bottom"),
    wrong("columns-against-height", Looks(ColumnsAgainstHeight), &[size(1, 2)])
        .does("checks columns against the row count", "a field that is wider than tall, busy at the right"),
    wrong("sample-sized", HoldsOnly { rows: 5, cols: 5 }, &[size(6, 1), size(1, 6)])
        .does("has room for only 5 by 5 cells", "a field larger than the sample"),
    wrong("no-room-for-widest", NoRoomForWidest, ANY)
        .does("loses the last cell of the widest row", "a field of the greatest width, with a mine or bomb in its last column"),
    wrong("no-room-for-tallest", NoRoomForTallest, ANY)
        .does("loses the last row of the tallest field", "a field of the greatest height, with a mine or bomb in its last row"),
    wrong("no-room-for-largest", NoRoomForLargest, ANY)
        .does("loses the last cell of the largest field", "a field of the greatest size, with a mine or bomb in its last cell"),
    wrong("one-digit-sizes", SizeDigits(1), &[size(10, 1), size(1, 10)])
        .does("reads each size as one digit", "a side of 10 or more"),
    wrong("silent-without-mines", SkipsEmpty, ANY)
        .does("prints no answer where there is no mine or bomb", "a field without any"),
    wrong("silent-when-full", SkipsFull, ANY)
        .does("prints no answer where every cell is a mine or bomb", "a field full of them"),
    wrong("trailing-space", TrailingSpace, ANY).only_whitespace(Whitespace::TrailingSpace)
        .does("ends each line with a space", "any field"),
    wrong("no-final-line-feed", NoFinalLineFeed, ANY).only_whitespace(Whitespace::NoFinalLineFeed)
        .does("leaves the last line unended", "any field"),
    wrong("blank-after-last", BlankAfterLast, ANY).only_whitespace(Whitespace::BlankAtEnd)
        .does("prints a blank line after the last field", "any field"),
];

#[rustfmt::skip]
const HINTS: &[WrongSolution] = &[
    wrong("wraps-rows", Looks(FlatIndex), TWO_CELLS)
        .does("indexes one flat array, so each row runs into the next", "a mine at the end of a row, and a safe cell at the start of the next"),
    wrong("negative-index", Looks(NegativeIndex), TWO_CELLS)
        .does("takes index -1 for the far edge", "a mine on the last row or column, and a safe cell on the first"),
    wrong("clamps-at-edges", Looks(Clamped), TWO_CELLS)
        .does("counts edge cells again in place of those outside", "a mine beside a safe cell, both on an edge"),
    wrong("no-carry-at-32", Looks(WithinWords(32)), &[size(1, 33)])
        .does("carries nothing between 32-bit words", "a mine and a safe cell in columns 32 and 33"),
    wrong("no-carry-at-64", Looks(WithinWords(64)), &[size(1, 65)])
        .does("carries nothing between 64-bit words", "a mine and a safe cell in columns 64 and 65"),
    wrong("rows-in-one-word", HoldsOnly { rows: usize::MAX, cols: 64 }, &[size(1, 65)])
        .does("keeps each row in one 64-bit word", "a mine past column 64"),
    wrong("two-digit-sizes", SizeDigits(2), &[size(100, 1), size(1, 100)])
        .does("reads each size as at most two digits", "a side of 100"),
    wrong("short-mine-list", HoldsFewMines(100), ANY)
        .does("has room for only 100 mines", "a field with more than 100 mines"),
    wrong("swaps-sizes", SwapsSizes, TWO_CELLS)
        .does("reads the header as columns, then rows", "a field that is not square"),
    wrong("transposes", Transposes, TWO_CELLS)
        .does("prints columns as rows", "a field that is not symmetric"),
    wrong("skips-border", SkipsBorder, TWO_CELLS)
        .does("counts only for inner cells", "a safe cell on an edge, beside a mine"),
    wrong("needs-two-rows", NeedsTwoRows, &[size(1, 2)])
        .does("counts nothing in a field of one row", "one row, with a mine beside a safe cell"),
    wrong("needs-two-columns", NeedsTwoColumns, &[size(2, 1)])
        .does("counts nothing in a field of one column", "one column, with a mine beside a safe cell"),
    wrong("lone-mine", LoneMine, ANY)
        .does("prints 0 for any 1 by 1 field", "a 1 by 1 field that is a mine"),
    wrong("never-prints-8", KeepsLowBits(3), &[size(3, 3)])
        .does("counts in three bits, so 8 becomes 0", "a safe cell with eight mines around it"),
    wrong("stops-at-4", StopsAt(4), &[size(2, 3), size(3, 2)])
        .does("never counts past 4", "a safe cell with five or more mines around it"),
    wrong("flags-not-counts", StopsAt(1), THREE_CELLS)
        .does("sets 1 where it should add 1", "a safe cell with two mines around it"),
    wrong("counts-on-mines", CountsOnMines, TWO_CELLS)
        .does("adds to the mines around a mine too", "two mines that touch"),
    wrong("erases-mines", ErasesMines, TWO_CELLS)
        .does("overwrites a mine before its turn comes", "two mines that touch"),
    wrong("doubles-adjacent-mines", DoublesAdjacentMines, THREE_CELLS)
        .does("counts a mine twice if it touches another", "a safe cell beside two mines that touch"),
    wrong("dot-for-zero", Prints(Change::Zero(b'.')), ANY)
        .does("prints `.` for zero", "a safe cell with no mine around it"),
    wrong("dash-for-zero", Prints(Change::Zero(b'-')), ANY)
        .does("prints `-` for zero", "a safe cell with no mine around it"),
    wrong("drops-last-column", DropsLastColumn, ANY)
        .does("does not print the last column", "any field"),
    wrong("drops-last-row", DropsLastRow, ANY)
        .does("does not print the last row", "any field"),
    wrong("leftover-mines", LeftoverMines, TWO_CELLS).over_fields(2)
        .does("counts mines left over from a larger, earlier field", "a field full of mines, then a smaller one without any"),
    wrong("leftover-far-edge", LeftoverFarEdge, TWO_CELLS).over_fields(2)
        .does("clears all of its array but the last row and column", "the largest field full of mines, then an empty one a size smaller"),
    wrong("leftover-counts", LeftoverCounts, TWO_CELLS).over_fields(2)
        .does("never resets its counts", "two fields with a safe cell in the same place, beside a mine in the first"),
    wrong("leftover-border", LeftoverBorder, TWO_CELLS).over_fields(2)
        .does("keeps the border that it drew around a smaller, earlier field", "a small field, then a larger one full of mines"),
    wrong("leftover-row-text", LeftoverRowText, &[size(1, 2)]).over_fields(2)
        .does("prints the tail of a longer, earlier row", "a wide field, then a narrower one"),
    wrong("caches-by-size", CachesBySize, ANY).over_fields(2)
        .does("repeats its last answer when the size is the same", "two different fields of one size in a row"),
    wrong("first-field-only", FieldsAtMost(1), ANY).over_fields(2)
        .does("stops after the first field", "two fields in a file"),
    wrong("100-fields-only", FieldsAtMost(100), ANY).over_fields(101)
        .does("has room for only 100 fields", "more than 100 fields in a file"),
    wrong("counts-one-twice", Looks(Twice([-1, 0])), &[size(2, 1)])
        .does("counts the neighbour above twice", "a safe cell below a mine"),
    wrong("counts-while-reading", Looks(OnlyEarlier), TWO_CELLS)
        .does("counts while it reads, and so misses the cells that come later", "a safe cell before a mine"),
    wrong("spaces-between-hints", Prints(Change::Spaced(true)), &[size(1, 2)])
        .does("prints a space between hints", "a field of two or more columns"),
    wrong("prints-nul", PrintsNul, ANY).only_whitespace(Whitespace::ControlByte)
        .does("prints the NUL that ends each row's string", "any field"),
    wrong("stops-at-thin-field", StopsAtThinField, ANY)
        .does("takes a side of 1 for the end of the input", "a field of one row or one column"),
];

/// The mistakes that are possible only in some formats.
#[rustfmt::skip]
const FORMAT_SPECIFIC: &[WrongSolution] = &[
    wrong("label-from-zero", LabelFromZero, ANY).only_if(is_numbered)
        .does("numbers fields from 0", "any field"),
    wrong("label-without-colon", Prints(Change::LabelWithoutColon), ANY).only_if(is_labelled)
        .does("leaves the colon off the label", "any field"),
    wrong("label-stuck", LabelStuck, ANY).over_fields(2).only_if(is_numbered)
        .does("labels every field 1", "two fields in a file"),
    wrong("one-digit-label", LabelModulo(10), ANY).over_fields(10).only_if(is_numbered)
        .does("prints one digit of the field's number", "10 fields in a file"),
    wrong("byte-label", LabelModulo(256), ANY).over_fields(256).only_if(is_numbered)
        .does("counts fields in one byte", "256 fields in a file"),
    wrong("three-digit-label", LabelModulo(1000), ANY).over_fields(1000).only_if(is_numbered)
        .does("prints three digits of the field's number", "1000 fields in a file"),
    wrong("16-bit-label", LabelModulo(65_536), ANY).over_fields(65_536).only_if(is_numbered)
        .does("counts fields in 16 bits", "65,536 fields in a file"),
    wrong("answers-terminator", AnswersTerminator, ANY).only_if(|format| is_labelled(format) && format.framing == Framing::Zeros)
        .does("prints a label for the header of zeros", "any field"),
    wrong("blank-before-first", BlankBeforeFirst, ANY).only_whitespace(Whitespace::ExtraBlank).only_if(|format| format.answer.blank == Blank::Between)
        .does("prints a blank line before the first field", "any field"),
    wrong("no-blank-between", Prints(Change::Blank(Blank::None)), ANY).over_fields(2).only_whitespace(Whitespace::MissingBlank)
        .only_if(|format| format.answer.blank != Blank::None)
        .does("prints no blank line between fields", "two fields in a file"),
    wrong("no-blank-after-last", Prints(Change::Blank(Blank::Between)), ANY).only_whitespace(Whitespace::MissingBlankAtEnd)
        .only_if(|format| format.answer.blank == Blank::After)
        .does("prints no blank line after the last field", "any field"),
    wrong("blank-between", Prints(Change::Blank(Blank::Between)), ANY).over_fields(2).only_whitespace(Whitespace::ExtraBlank)
        .only_if(|format| is_hints(format) && format.answer.blank == Blank::None)
        .does("prints a blank line between fields", "two fields in a file"),
    wrong("expects-dots", KeepsSafeCells, ANY).only_if(|format| is_hints(format) && !has_positions(format) && format.rows.safe != b'.')
        .does("takes only `.` for a safe cell", "any safe cell"),
    wrong("digit-for-zero", Prints(Change::Zero(b'0')), ANY).only_if(|format| format.answer.zero != b'0')
        .does("prints `0` for zero", "a safe cell with no mine around it"),
    wrong("prints-mine-as-read", Prints(Change::InputMine), ANY).only_if(|format| format.answer.mine != Some(format.rows.mine))
        .does("prints each mine as the input has it", "any mine"),
    wrong("no-spaces-between-hints", Prints(Change::Spaced(false)), &[size(1, 2)]).only_if(|format| is_hints(format) && format.answer.spaced)
        .does("prints no space between hints", "a field of two or more columns"),
    wrong("rows-on-lines", Prints(Change::RowsOnLines), &[size(2, 1)]).only_if(|format| format.answer.is_one_line)
        .does("prints each row on a line of its own", "a field of two or more rows"),
    wrong(USUAL_RULE,  Looks(UsualEight), ANY).only_if(has_unusual_neighbours)
        .does("counts the usual eight neighbours", "a mine that only one of the two rules counts"),
    wrong("mirrored-offsets", Looks(Mirrored), TWO_CELLS).only_if(has_unusual_neighbours)
        .does("adds each mine to the cells at its offsets, and so looks the opposite way", "a lone mine"),
    wrong("counts-diagonals", Looks(UsualEight), &[size(2, 2)]).only_if(|format| format.neighbours == Neighbourhood::FOUR)
        .does("counts mines that touch only at a corner", "a mine and a safe cell that touch only at a corner"),
    wrong("ignores-count", IgnoresCount, ANY).only_if(|format| format.framing == Framing::Count)
        .does("takes the number of fields for the start of the first", "any field"),
    wrong("other-origin", OtherOrigin, ANY).only_if(has_positions)
        .does("counts positions from 1 where they start at 0, or the other way round", "any mine"),
    wrong("row-for-column", RowForColumn, TWO_CELLS).only_if(has_positions)
        .does("takes each position's row for its column", "a mine that is off the main diagonal"),
    wrong("no-room-for-nul", NoRoomForNul(16), &[size(2, 16)]).only_if(has_plain_rows)
        .does("has no room for a row's NUL at a width of 16", "a field of exactly 16 columns, and two or more rows"),
    wrong("row-count-as-cell", RowCountAsCell, &[size(42, 78)]).only_if(|format| has_plain_rows(format) && format.rows.mine == b'*')
        .does("reads past its array into its own row count, which is `*` at 42", "a field of 42 rows and 78 or more columns"),
];

#[rustfmt::skip]
const DETECTOR: &[WrongSolution] = &[
    wrong("wraps-rows", Looks(FlatIndex), THREE_IN_LINE)
        .does("indexes one flat array, so each row runs into the next", "a detector at the end of a row, and a bomb at the start of the next"),
    wrong("negative-index", Looks(NegativeIndex), THREE_IN_LINE)
        .does("takes index -1 for the far edge", "a detector on the last row or column, and a bomb on the first"),
    wrong("swaps-sizes", SwapsSizes, &[size(2, 3), size(3, 2)])
        .does("reads the header as columns, then rows", "a busy field that is not square"),
    wrong("never-jams", NeverJams, THREE_CELLS)
        .does("lets every detector work", "two detectors that touch, beside a bomb"),
    wrong("no-diagonal-jam", Jams(NoDiagonals), &[size(2, 2)])
        .does("lets detectors work that touch at a corner", "two detectors on a diagonal, beside a bomb"),
    wrong("jam-misses-up-right", Jams(Misses([-1, 1])), &[size(2, 2)])
        .does("does not see a detector up and right", "two detectors on a rising diagonal, with a bomb beside the lower"),
    wrong("jam-misses-down", Jams(Misses([1, 0])), &[size(3, 1), size(2, 2)])
        .does("does not see a detector below", "one detector above another, with a bomb beside the upper"),
    wrong("jams-two-away", Jams(TwoFar), THREE_IN_LINE)
        .does("fails detectors that are two cells apart", "two detectors with one cell between, beside a bomb"),
    wrong("jam-wraps-rows", Jams(FlatIndex), THREE_IN_LINE)
        .does("lets the end of a row jam the start of the next", "detectors on both side edges, beside bombs"),
    wrong("jam-negative-index", Jams(NegativeIndex), MORE_THAN_A_SQUARE)
        .does("lets the far edge jam the near one", "detectors on opposite edges, beside bombs"),
    wrong("jam-skips-first-row", Jams(NotFirstRow), THREE_CELLS)
        .does("is not jammed from the first row", "a detector jammed only from the first row, beside a bomb"),
    wrong("jam-skips-last-column", Jams(NotLastColumn), THREE_CELLS)
        .does("is not jammed from the last column", "a detector jammed only from the last column, beside a bomb"),
    wrong("one-of-two-fails", OneOfTwoFails, THREE_CELLS)
        .does("fails only the first of two detectors", "two detectors that touch, with a bomb beside the second"),
    wrong("failed-stops-jamming", FailedStopsJamming, MORE_THAN_A_SQUARE)
        .does("removes failed detectors, so the third in a chain works", "a chain of three detectors, with a bomb beside the last"),
    wrong("jams-only-in-twos", JamsOnlyInTwos, &[size(2, 2)])
        .does("fails a detector only if exactly one touches it", "a bomb beside a detector that touches two others"),
    wrong("jams-only-in-crowds", JamsOnlyInCrowds, THREE_CELLS)
        .does("fails a detector only if two or more touch it", "just two detectors that touch, beside a bomb"),
    wrong("bombs-jam", BombsJam, TWO_CELLS)
        .does("fails a detector beside any cell that is not 0", "a working detector beside a bomb"),
    wrong("counts-bomb-twice", CountsPerDetector, THREE_IN_LINE)
        .does("counts a bomb once for each detector that sees it", "a bomb between two working detectors"),
    wrong("toggles-bombs", TogglesBombs, THREE_IN_LINE)
        .does("flips a bomb's mark for each detector that sees it", "a bomb between two working detectors"),
    wrong("failed-hides-bombs", FailedHidesBombs, MORE_THAN_A_SQUARE)
        .does("takes a bomb beside a failed detector for undetected", "a bomb beside both a working and a failed detector"),
    wrong("one-bomb-per-detector", OneBombPerDetector, THREE_CELLS)
        .does("stops at a detector's first bomb", "a working detector beside two bombs"),
    wrong("first-detector-only", FirstDetectorOnly, MORE_THAN_A_SQUARE)
        .does("uses only the first detector", "a bomb that only a later detector sees"),
    wrong("bombs-set-off-bombs", BombsSetOffBombs, THREE_IN_LINE)
        .does("takes a bomb beside a detected one for detected", "a bomb that touches a detected bomb but no detector"),
    wrong("ignores-far-bombs", IgnoresFarBombs, ANY)
        .does("does not count bombs far from every detector", "a bomb with no detector around it"),
    wrong("needs-a-detector", NeedsADetector, ANY)
        .does("prints 0 0 where there is no detector", "bombs without any detector"),
    wrong("swaps-counts", SwapsCounts, ANY)
        .does("prints the undetected first", "counts that differ"),
    wrong("prints-total", PrintsTotal, TWO_CELLS)
        .does("prints all bombs in place of the undetected", "a detected bomb"),
    wrong("few-detected", DetectedModulo(128), ANY)
        .does("counts detected bombs in seven bits", "128 detected bombs"),
    wrong("few-undetected", UndetectedModulo(128), ANY)
        .does("counts undetected bombs in seven bits", "128 undetected bombs"),
    wrong("counts-on-two-lines", CountsOnTwoLines, ANY)
        .does("prints each count on its own line", "any field"),
];
