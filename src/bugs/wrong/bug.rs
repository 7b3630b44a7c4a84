//! The mistakes that the plain solver can be told to make. The catalogue says what each means.

use crate::bugs::grid::{AROUND, Cell, Grid, Offset, Position, REACH, at};
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Description, Neighbourhood};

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
    IgnoresCount,
    OtherOrigin,
    RowForColumn,
    NoRoomForNul(usize),
    RowCountAsCell,

    // Hints.
    SkipsBorder,
    NeedsTwoRows,
    NeedsTwoColumns,
    LoneMine,
    KeepsLowBits(u8),
    StopsAt(u8),
    CountsOnMines,
    ErasesMines,
    DoublesAdjacentMines,
    KeepsSafeCells,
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
    AnswersTerminator,
    Prints(Change),
    PrintsNul,
    BlankAfterLast,
    BlankBeforeFirst,
    CountsOnTwoLines,
    TrailingSpace,
    NoFinalLineFeed,
}

/// A mistake about output, as a change to the format's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Zero(u8),
    Spaced(bool),
    Blank(Blank),
    LabelWithoutColon,
    /// The mine is printed as it was read.
    InputMine,
    RowsOnLines,
}

impl Change {
    pub fn apply(self, format: &Description) -> AnswerFormat {
        let mut answer = format.answer.clone();
        match self {
            Self::Zero(zero) => answer.zero = zero,
            Self::Spaced(spaced) => answer.spaced = spaced,
            Self::Blank(blank) => answer.blank = blank,
            Self::LabelWithoutColon => answer
                .label
                .iter_mut()
                .for_each(|part| part.retain(|letter| !matches!(letter, ':' | '：'))),
            Self::InputMine => answer.mine = Some(format.rows.mine),
            Self::RowsOnLines => answer.is_one_line = false,
        }
        answer
    }
}

impl Bug {
    /// Whether the format makes the mistake right, whatever the input.
    pub fn is_right_in(self, format: &Description) -> bool {
        match self {
            Self::Prints(change) => change.apply(format) == format.answer,
            Self::Looks(look) if look.never_strays() => {
                // A safe cell adds nothing to its own hint.
                let steps = |look: Look| {
                    let mut steps = look.steps(format.neighbours);
                    steps.retain(|&step| step != [0, 0] || format.answer.mine.is_none());
                    steps.sort_unstable();
                    steps
                };
                steps(look) == steps(Look::Right)
            }
            Self::CountsOnMines => format.answer.mine.is_none(),
            Self::SwapsSizes => {
                format.header.is_square()
                    || format.header.fixed_size.is_some()
                    || format.header.is_bare()
            }
            Self::SizeDigits(_) => format.header.fixed_size.is_some() || format.header.is_bare(),
            _ => false,
        }
    }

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
    UsualEight,
    Mirrored,
    Twice(Offset),
    OnlyEarlier,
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
    /// The steps that it takes from a cell, where the right ones lead to `neighbours`.
    pub fn steps(self, neighbours: Neighbourhood) -> Vec<Offset> {
        let mut steps = neighbours.offsets().to_vec();
        match self {
            Self::Misses(missed) => steps.retain(|&step| step != missed),
            Self::NoDiagonals => steps.retain(|[down, right]| down * right == 0),
            Self::UsualEight => steps = AROUND.to_vec(),
            Self::Mirrored => steps.iter_mut().for_each(|step| *step = step.map(|part| -part)),
            Self::Twice(step) => steps.push(step),
            Self::OnlyEarlier => steps.retain(|&step| step <= [0, 0]),
            Self::TwoFar => steps.extend(TWO_FAR),
            _ => {}
        }
        steps
    }

    /// Whether its only mistake is in which steps it takes.
    fn never_strays(self) -> bool {
        matches!(
            self,
            Self::Right
                | Self::Misses(_)
                | Self::NoDiagonals
                | Self::UsualEight
                | Self::Mirrored
                | Self::Twice(_)
                | Self::OnlyEarlier
                | Self::TwoFar
        )
    }

    /// The cells that it finds by taking `steps` from one.
    pub fn around(
        self,
        steps: &[Offset],
        grid: &Grid,
        from: Position,
    ) -> impl Iterator<Item = Position> {
        steps.iter().filter_map(move |&step| self.follow(grid, from, step))
    }

    /// For each cell, the mines that it finds by taking `steps`.
    pub fn counts(self, steps: &[Offset], grid: &Grid) -> Vec<u8> {
        let mut counts = grid.sum_around(steps.iter().map(|&step| (step, 1)));
        // Those sums hold wherever every step leads where it should.
        let is_near_end = |index: usize, len: usize| index <= REACH || index + REACH + 1 >= len;
        let may_stray = |at: &Position| match self {
            Self::RowsAgainstWidth => at.row + REACH >= grid.cols,
            Self::ColumnsAgainstHeight => at.col + REACH >= grid.rows,
            Self::WithinWords(bits) => is_near_end(at.col % bits, bits),
            _ => is_near_end(at.row, grid.rows) || is_near_end(at.col, grid.cols),
        };
        for cell in grid.places().take_while(|_| !self.never_strays()).filter(may_stray) {
            let mines = self.around(steps, grid, cell).filter(|&at| grid[at] == Cell::Mine);
            counts[cell.row * grid.cols + cell.col] = mines.count() as u8;
        }
        counts
    }

    fn follow(self, grid: &Grid, from: Position, step @ [down, right]: Offset) -> Option<Position> {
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
        let to = grid.step(at(0, 0), to).filter(|&to| to != from || step == [0, 0])?;
        let missed = match self {
            Self::NotFirstRow => to.row == 0,
            Self::NotLastRow => to.row + 1 == grid.rows,
            Self::NotFirstColumn => to.col == 0,
            Self::NotLastColumn => to.col + 1 == grid.cols,
            Self::NotLastCell => to == at(grid.rows - 1, grid.cols - 1),
            Self::RowsAgainstWidth => to.row >= grid.cols,
            Self::ColumnsAgainstHeight => to.col >= grid.rows,
            Self::WithinWords(bits) => to.col / bits != from.col / bits,
            _ => false,
        };
        (!missed).then_some(to)
    }
}
