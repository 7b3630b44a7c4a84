//! The mistakes that the plain solver can be told to make. The catalogue says what each means.

use crate::dataset::grid::{AROUND, At, Grid, Offset, at};
use crate::field::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    /// In finding the mines around a cell, or the detectors around a bomb.
    Looks(Look),
    /// In finding the detectors around a detector.
    Jams(Look),

    // Reading.
    SwapsSizes,
    HoldsOnly {
        rows: usize,
        cols: usize,
    },
    NoRoomForWidest,
    NoRoomForTallest,
    NoRoomForLargest,
    HoldsFewMines(usize),
    SizeDigits(u32),

    // Hints.
    SkipsBorder,
    NeedsTwoRows,
    NeedsTwoColumns,
    LoneMine,
    WrapsAt(u8),
    StopsAt(u8),
    CountsOnMines,
    ErasesMines,
    DoublesAdjacentMines,
    ZeroAs(u8),
    KeepsQuestionMarks,
    SkipsEmpty,
    SkipsFull,

    // From one field to the next.
    LeftoverMines,
    LeftoverFarEdge,
    LeftoverCounts,
    LeftoverBorder,
    LeftoverRowText,
    CachesBySize,
    FieldsAtMost(u64),
    StopsAtThinField,

    // Detectors.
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

    // Printing.
    DropsLastColumn,
    DropsLastRow,
    Transposes,
    LabelModulo(u64),
    LabelFromZero,
    LabelStuck,
    LabelWithoutColon,
    AnswersTerminator,
    BlankAfterLast,
    BlankBeforeFirst,
    BlankBetween(bool),
    CountsOnTwoLines,
    TrailingSpace,
    NoFinalLineFeed,
}

impl Bug {
    /// False where the bug shows only at a count that no field within `limit` reaches.
    pub fn can_count_in(self, limit: Size) -> bool {
        let fewest_detectors = limit.rows.div_ceil(3) * limit.cols.div_ceil(3) as u64;
        match self {
            Self::HoldsFewMines(most) => limit.cells() > most as u64,
            Self::UndetectedModulo(modulus) => limit.cells() >= modulus as u64,
            Self::DetectedModulo(modulus) => limit.cells() - fewest_detectors >= modulus as u64,
            _ => true,
        }
    }
}

/// How a solution finds the neighbours of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Right,
    Misses(Offset),
    NoDiagonals,
    TwoFar,
    FlatIndex,
    NegativeIndex,
    Clamped,
    NotFirstRow,
    NotLastRow,
    NotFirstColumn,
    NotLastColumn,
    NotLastCell,
    RowsAgainstWidth,
    ColumnsAgainstHeight,
    WithinWords(usize),
}

const TWO_FAR: [Offset; 4] = [[-2, 0], [0, -2], [0, 2], [2, 0]];

impl Look {
    pub fn around(self, grid: &Grid, from: At) -> impl Iterator<Item = At> {
        let far: &[Offset] = if self == Self::TwoFar { &TWO_FAR } else { &[] };
        AROUND.iter().chain(far).filter_map(move |&step| self.follow(grid, from, step))
    }

    fn follow(self, grid: &Grid, from: At, step @ [down, right]: Offset) -> Option<At> {
        let (rows, cols) = (grid.rows as isize, grid.cols as isize);
        let (row, col) = (from.row as isize + down, from.col as isize + right);
        let to = match self {
            Self::FlatIndex => {
                let index = Some(row * cols + col).filter(|&index| index >= 0)?;
                [index / cols, index % cols]
            }
            Self::NegativeIndex => {
                [if row < 0 { rows - 1 } else { row }, if col < 0 { cols - 1 } else { col }]
            }
            Self::Clamped => [row.clamp(0, rows - 1), col.clamp(0, cols - 1)],
            _ => [row, col],
        };
        let to = grid.step(at(0, 0), to).filter(|&to| to != from)?;
        let missed = match self {
            Self::Misses(missed) => step == missed,
            Self::NoDiagonals => down != 0 && right != 0,
            Self::NotFirstRow => to.row == 0,
            Self::NotLastRow => to.row + 1 == grid.rows,
            Self::NotFirstColumn => to.col == 0,
            Self::NotLastColumn => to.col + 1 == grid.cols,
            Self::NotLastCell => to == at(grid.rows - 1, grid.cols - 1),
            Self::RowsAgainstWidth => to.row >= grid.cols,
            Self::ColumnsAgainstHeight => to.col >= grid.rows,
            Self::WithinWords(bits) => to.col / bits != from.col / bits,
            Self::Right | Self::TwoFar | Self::FlatIndex | Self::NegativeIndex | Self::Clamped => {
                false
            }
        };
        (!missed).then_some(to)
    }
}
