//! The mistakes that the plain solver can be told to make.
//!
//! To see what a variant means, search `catalogue/` for it: each entry gives the mistake in words.

use super::lookup::{Lookup, NO_STEP};
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Description, Offset};

/// The smallest field that shows [`Bug::RowCountAsCell`]. The solution reads its own row count as
/// a cell below the last row, and 42 is the code of `*`. The hints in that row are then one too
/// high, from column 78 on.
pub(crate) const ROW_COUNT_AS_CELL_SIZE: Size = Size::new(b'*' as u64, 78);

/// A switch in the plain solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    /// Goes wrong in finding the mines around a cell, or the detectors around a bomb.
    Neighbours(Lookup),
    /// Goes wrong in finding the detectors around a detector, which jam it.
    Jammers(Lookup),

    // These go wrong in reading a field.
    SwapsSizes,
    /// Loses the cells beyond this many rows and columns.
    HoldsOnly {
        rows: usize,
        cols: usize,
    },
    NoRoomForWidest,
    NoRoomForTallest,
    NoRoomForLargest,
    /// Loses the mines after the first so many.
    HoldsFewMines(usize),
    /// Reads at most this many digits of each size.
    SizeDigits(u32),
    IgnoresCount,
    OtherOrigin,
    RowForColumn,
    /// Has rows of exactly this many bytes, so a row of that width runs on into the next.
    NoRoomForNul(usize),
    RowCountAsCell,

    // These go wrong in working out hints.
    SkipsBorder,
    NeedsTwoRows,
    NeedsTwoColumns,
    LoneMine,
    /// Keeps only this many bits of each count.
    KeepsLowBits(u8),
    /// Never counts past this number.
    StopsAt(u8),
    CountsOnMines,
    ErasesMines,
    DoublesAdjacentMines,
    KeepsSafeCells,
    SkipsEmpty,
    SkipsFull,

    // These go wrong from one field to the next.
    LeftoverMines,
    LeftoverFarEdge,
    LeftoverCounts,
    LeftoverBorder,
    LeftoverRowText,
    CachesBySize,
    /// Stops after this many fields.
    FieldsAtMost(u64),
    StopsAtThinField,

    // These go wrong in the detector puzzle.
    NeverJams,
    OneOfTwoFails,
    FailedStopsJamming,
    JamsOnlyInTwos,
    JamsOnlyInCrowds,
    BombsJam,
    CountsPerDetector,
    TogglesBombs,
    FailedHidesBombs,
    OneBombPerDetector,
    FirstDetectorOnly,
    BombsSetOffBombs,
    IgnoresFarBombs,
    NeedsADetector,
    SwapsCounts,
    PrintsTotal,
    DetectedModulo(usize),
    UndetectedModulo(usize),

    // These go wrong in printing.
    DropsLastColumn,
    DropsLastRow,
    Transposes,
    LabelModulo(u64),
    LabelFromZero,
    LabelStuck,
    AnswersTerminator,
    /// Prints its answers correctly, but for a slightly different format.
    Prints(AnswerChange),
    PrintsNul,
    BlankAfterLast,
    BlankBeforeFirst,
    CountsOnTwoLines,
    TrailingSpace,
    NoFinalLineFeed,
}

impl Bug {
    /// Whether the mistake does no harm in `format`, whatever the input.
    pub fn is_right_in(self, format: &Description) -> bool {
        let has_sizes_in_header = format.header.fixed_size.is_none() && !format.header.is_bare();
        match self {
            Self::Prints(change) => change.apply(format) == format.answer,
            Self::Neighbours(lookup) if lookup.follows_steps_correctly() => {
                steps_that_matter(lookup, format) == steps_that_matter(Lookup::Correct, format)
            }
            Self::CountsOnMines => format.answer.mine.is_none(),
            Self::SwapsSizes => !has_sizes_in_header || format.header.is_square,
            Self::SizeDigits(_) => !has_sizes_in_header,
            _ => false,
        }
    }

    /// For a bug that shows only once a count overflows, whether a field within `max_size` can
    /// reach that count. It is true of every other bug.
    pub fn can_overflow_within(self, max_size: Size) -> bool {
        match self {
            Self::HoldsFewMines(max_mines) => max_size.cells() > max_mines as u64,
            Self::UndetectedModulo(modulus) => max_size.cells() >= modulus as u64,
            Self::DetectedModulo(modulus) => {
                // To see every other cell takes one detector in each block of 3 by 3.
                let min_detectors = max_size.rows.div_ceil(3) * max_size.cols.div_ceil(3) as u64;
                max_size.cells() - min_detectors >= modulus as u64
            }
            _ => true,
        }
    }
}

/// The steps of `lookup` that can change a printed hint, in reading order.
fn steps_that_matter(lookup: Lookup, format: &Description) -> Vec<Offset> {
    let mut steps = lookup.steps(format.neighbours);
    // If a mine is printed as a glyph, only safe cells show a hint, and they add nothing to it.
    if format.answer.mine.is_some() {
        steps.retain(|&step| step != NO_STEP);
    }
    steps.sort_unstable();
    steps
}

/// A mistake in the output, expressed as a change to the format of the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AnswerChange {
    /// Prints this byte for a hint of zero.
    Zero(u8),
    SpacesBetweenHints,
    NoSpacesBetweenHints,
    Blank(Blank),
    LabelWithoutColon,
    MineAsInInput,
    RowsOnLines,
}

impl AnswerChange {
    /// The answer format of `format`, with this change made.
    pub fn apply(self, format: &Description) -> AnswerFormat {
        let mut answer = format.answer.clone();
        match self {
            Self::Zero(zero) => answer.zero = zero,
            Self::SpacesBetweenHints => answer.spaced = true,
            Self::NoSpacesBetweenHints => answer.spaced = false,
            Self::Blank(blank) => answer.blank = blank,
            Self::LabelWithoutColon => {
                for part in &mut answer.label {
                    part.retain(|letter| !matches!(letter, ':' | '：'));
                }
            }
            Self::MineAsInInput => answer.mine = Some(format.rows.mine),
            Self::RowsOnLines => answer.is_one_line = false,
        }
        answer
    }
}
