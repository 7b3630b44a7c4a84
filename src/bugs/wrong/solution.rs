//! The plain solver, with a switch for each bug. With none it is right.

use std::borrow::Cow;

use super::bug::{Bug, Look};
use crate::bugs::grid::{Cell, Grid, Offset, Position, REACH, at};
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Puzzle};

/// The hints of one field, or any other bytes by row and column.
#[derive(Clone, Default)]
struct Table {
    cols: usize,
    rows: usize,
    bytes: Vec<u8>,
}

impl Table {
    fn from_fn(rows: usize, cols: usize, mut byte: impl FnMut(Position) -> u8) -> Self {
        let mut bytes = Vec::with_capacity(rows * cols);
        (0..rows).for_each(|row| bytes.extend((0..cols).map(|col| byte(at(row, col)))));
        Self { rows, cols, bytes }
    }

    /// The bytes of a row from a column on. There are none outside the table.
    fn rest_of_row(&self, from: Position) -> &[u8] {
        self.bytes
            .get(from.row * self.cols + from.col..(from.row + 1) * self.cols)
            .unwrap_or_default()
    }

    fn get(&self, at: Position) -> Option<u8> {
        (at.row < self.rows && at.col < self.cols).then(|| self.bytes[at.row * self.cols + at.col])
    }
}

/// One run of a program: it sees the fields of one input, in order.
pub(crate) struct Solution {
    bug: Option<Bug>,
    shape: Shape,
    format: AnswerFormat,
    /// The steps to a cell's neighbours, and those that this solution takes.
    right_steps: Vec<Offset>,
    steps: Vec<Offset>,
    fields: u64,
    stopped: bool,
    /// What earlier fields left in a global array, the latest last. One that a later field covers
    /// is dropped, so this never holds more than the input does.
    leftovers: Vec<Table>,
    last_size: Option<Size>,
    /// The last answer, for the two bugs that use it.
    last_hints: Table,
}

impl Solution {
    pub(super) fn new(bug: Option<Bug>, shape: Shape) -> Self {
        let (description, last_hints) = (shape.description(), Table::default());
        let format = if let Some(Bug::Prints(change)) = bug {
            change.apply(description)
        } else {
            description.answer.clone()
        };
        Self {
            bug,
            shape,
            format,
            right_steps: Look::Right.steps(description.neighbours),
            steps: match bug {
                Some(Bug::Looks(look) | Bug::Jams(look)) => look.steps(description.neighbours),
                _ => Look::Right.steps(description.neighbours),
            },
            fields: 0,
            stopped: false,
            leftovers: Vec::new(),
            last_size: None,
            last_hints,
        }
    }

    pub fn right(shape: Shape) -> Self {
        Self::new(None, shape)
    }

    /// Goes on with field `number`. If that skips any, it forgets what earlier fields left behind, so
    /// that it then makes only mistakes that it would also make without skipping.
    pub fn skip_to(&mut self, number: u64) {
        if self.fields + 1 != number {
            (self.fields, self.last_size, self.last_hints) = (number - 1, None, Table::default());
            self.leftovers.clear();
        }
    }

    /// What it prints for the next field.
    pub fn answer(&mut self, grid: &Grid) -> Vec<u8> {
        self.stopped |= match self.bug {
            Some(Bug::FieldsAtMost(most)) => self.fields >= most,
            Some(Bug::StopsAtThinField) => grid.rows == 1 || grid.cols == 1,
            Some(Bug::SizeDigits(digits)) => grid.rows.max(grid.cols) >= 10usize.pow(digits),
            Some(Bug::IgnoresCount) => true,
            _ => false,
        };
        if self.stopped {
            return Vec::new();
        }
        self.fields += 1;
        let read = self.read(grid);
        let is_skipped = (self.has(Bug::SkipsEmpty) && !grid.cells.contains(&Cell::Mine))
            || (self.has(Bug::SkipsFull) && grid.cells.iter().all(|&cell| cell == Cell::Mine));
        let lines = match self.shape.description().puzzle {
            _ if is_skipped => Vec::new(),
            Puzzle::Hints => self.hint_lines(&read),
            Puzzle::Detector => self.counts(&read),
        };
        self.last_size = Some(grid.size());
        self.print(&lines)
    }

    /// What it prints after the last field.
    pub fn ending(&self) -> Vec<u8> {
        match self.bug {
            Some(Bug::BlankAfterLast) => b"\n".to_vec(),
            Some(Bug::AnswersTerminator) => {
                let mut heading = Vec::new();
                self.format.write_heading(self.fields + 1, &mut heading);
                heading
            }
            _ => Vec::new(),
        }
    }

    /// All that it prints for an input.
    pub fn output(&mut self, fields: &[Grid]) -> Vec<u8> {
        let answers: Vec<u8> = fields.iter().flat_map(|grid| self.answer(grid)).collect();
        [answers, self.ending()].concat()
    }

    fn has(&self, bug: Bug) -> bool {
        self.bug == Some(bug)
    }

    /// The field as the solution holds it.
    fn read<'g>(&mut self, grid: &'g Grid) -> Cow<'g, Grid> {
        let limit = self.shape.limit;
        let (is_last_row, is_last_col) = (
            |at: Position| at.row as u64 + 1 == limit.rows,
            |at: Position| at.col + 1 == limit.cols,
        );
        let losing =
            |is_lost: &mut dyn FnMut(Position) -> bool| {
                Cow::Owned(Grid::from_fn(grid.size(), |at| {
                    if is_lost(at) { Cell::Safe } else { grid[at] }
                }))
            };
        let is_mine =
            |row, col| row < grid.rows && col < grid.cols && grid[at(row, col)] == Cell::Mine;
        match (self.bug, self.last_size) {
            (Some(Bug::SwapsSizes), _) => {
                Cow::Owned(Grid { rows: grid.cols, cols: grid.rows, cells: grid.cells.clone() })
            }
            (Some(Bug::RowForColumn), _) => {
                Cow::Owned(Grid::mined(grid.size(), |to| is_mine(to.col, to.row)))
            }
            (Some(Bug::OtherOrigin), _) => {
                let is_from_zero = self
                    .shape
                    .description()
                    .positions
                    .as_ref()
                    .is_some_and(|format| format.origin == 0);
                let shift =
                    |index: usize| index.wrapping_add_signed(if is_from_zero { 1 } else { -1 });
                Cow::Owned(Grid::mined(grid.size(), |to| is_mine(shift(to.row), shift(to.col))))
            }
            (Some(Bug::HoldsOnly { rows, cols }), _) if grid.rows > rows || grid.cols > cols => {
                losing(&mut |at| at.row >= rows || at.col >= cols)
            }
            (Some(Bug::NoRoomForWidest), _) if grid.cols >= limit.cols => {
                losing(&mut |at| is_last_col(at))
            }
            (Some(Bug::NoRoomForTallest), _) if grid.rows as u64 >= limit.rows => {
                losing(&mut |at| is_last_row(at))
            }
            (Some(Bug::NoRoomForLargest), _) if limit.fits(grid.size()) => {
                losing(&mut |at| is_last_row(at) && is_last_col(at))
            }
            (Some(Bug::LeftoverBorder), Some(last)) => {
                losing(&mut |at| at.row as u64 == last.rows || at.col == last.cols)
            }
            (Some(Bug::HoldsFewMines(most)), _) => {
                let mut mines = 0;
                losing(&mut |at| {
                    mines += usize::from(grid[at] == Cell::Mine);
                    grid[at] == Cell::Mine && mines > most
                })
            }
            (Some(Bug::ErasesMines), _) => losing(&mut |at| {
                Look::Right
                    .around(&self.right_steps, grid, at)
                    .any(|other| other < at && grid[other] == Cell::Mine)
            }),
            (Some(bug @ (Bug::LeftoverMines | Bug::LeftoverFarEdge)), _) => {
                let bytes = grid.cells.iter().map(|&cell| u8::from(cell == Cell::Mine)).collect();
                self.leave_over(Table { rows: grid.rows, cols: grid.cols, bytes });
                // It also reads a margin below and to the right of the field.
                let is_left = |at: Position| {
                    (bug == Bug::LeftoverMines || is_last_row(at) || is_last_col(at))
                        && self.leftover(at) == 1
                };
                let margin = |at| if is_left(at) { Cell::Mine } else { Cell::Safe };
                let mut cells = Vec::with_capacity((grid.rows + REACH) * (grid.cols + REACH));
                for row in 0..grid.rows + REACH {
                    let own =
                        grid.cells.get(row * grid.cols..(row + 1) * grid.cols).unwrap_or_default();
                    cells.extend_from_slice(own);
                    cells.extend((own.len()..grid.cols + REACH).map(|col| margin(at(row, col))));
                }
                Cow::Owned(Grid { rows: grid.rows + REACH, cols: grid.cols + REACH, cells })
            }
            _ => Cow::Borrowed(grid),
        }
    }

    fn leave_over(&mut self, table: Table) {
        self.leftovers.retain(|old| old.rows > table.rows || old.cols > table.cols);
        self.leftovers.push(table);
    }

    fn leftover(&self, at: Position) -> u8 {
        self.leftovers.iter().rev().find_map(|table| table.get(at)).unwrap_or(0)
    }

    fn look(&self) -> Look {
        if let Some(Bug::Looks(look)) = self.bug { look } else { Look::Right }
    }

    fn hint_lines(&mut self, grid: &Grid) -> Vec<u8> {
        // These two read past the field, and do not print that margin.
        let margin = REACH
            * usize::from(matches!(self.bug, Some(Bug::LeftoverMines | Bug::LeftoverFarEdge)));
        let rows = grid.rows - margin - usize::from(self.has(Bug::DropsLastRow));
        let cols = grid.cols - margin - usize::from(self.has(Bug::DropsLastColumn));
        let hints = match self.bug {
            Some(Bug::CachesBySize) if self.last_size == Some(grid.size()) => {
                self.last_hints.clone()
            }
            Some(Bug::Transposes) => {
                let hints = self.hints(grid);
                Table::from_fn(cols, rows, |to| hints[to.col * grid.cols + to.row])
            }
            _ => {
                let mut bytes = self.hints(grid);
                if cols < grid.cols {
                    (1..rows).for_each(|row| {
                        bytes.copy_within(row * grid.cols..row * grid.cols + cols, row * cols)
                    });
                }
                bytes.truncate(rows * cols);
                Table { rows, cols, bytes }
            }
        };
        let mut lines = Vec::with_capacity(hints.rows * (hints.cols * self.format.pitch() + 2));
        for row in 0..hints.rows {
            let tail = match self.bug {
                Some(Bug::LeftoverRowText) => self.last_hints.rest_of_row(at(row, cols)),
                Some(Bug::NoRoomForNul(width)) if width == cols => {
                    hints.rest_of_row(at(row + 1, 0))
                }
                _ => &[],
            };
            let own = hints.rest_of_row(at(row, 0));
            if self.format.spaced {
                lines.extend(own.iter().chain(tail).flat_map(|&hint| [b' ', hint]).skip(1));
            } else {
                [own, tail].iter().for_each(|part| lines.extend_from_slice(part));
            }
            lines.extend_from_slice(if self.has(Bug::PrintsNul) { b"\0\n" } else { b"\n" });
        }
        if let Some(Bug::CachesBySize | Bug::LeftoverRowText) = self.bug {
            self.last_hints = hints;
        }
        if self.format.needs_expanding() {
            self.format.expand(&std::mem::take(&mut lines), true, &mut lines);
        }
        lines
    }

    /// What it prints for each cell, row by row.
    fn hints(&mut self, grid: &Grid) -> Vec<u8> {
        let mut counts = self.look().counts(&self.steps, grid);
        let mut change = |count: &dyn Fn(Position, u8) -> u8| {
            grid.places().zip(&mut counts).for_each(|(at, own)| *own = count(at, *own));
        };
        let is_on_border = |at: Position| {
            at.row == 0 || at.col == 0 || at.row + 1 == grid.rows || at.col + 1 == grid.cols
        };
        let mines_around = |of| {
            Look::Right.around(&self.right_steps, grid, of).filter(|&at| grid[at] == Cell::Mine)
        };
        match self.bug {
            Some(Bug::LoneMine) if grid.cells.len() == 1 => return vec![b'0'],
            Some(Bug::RowCountAsCell) if grid.rows == 42 => {
                change(&|at, count| count + u8::from(at.row == 41 && at.col >= 77))
            }
            Some(Bug::SkipsBorder) => change(&|at, count| if is_on_border(at) { 0 } else { count }),
            Some(Bug::NeedsTwoRows) if grid.rows == 1 => counts.fill(0),
            Some(Bug::NeedsTwoColumns) if grid.cols == 1 => counts.fill(0),
            Some(Bug::KeepsLowBits(bits)) => {
                counts.iter_mut().for_each(|count| *count &= (1 << bits) - 1)
            }
            Some(Bug::StopsAt(most)) => {
                counts.iter_mut().for_each(|count| *count = most.min(*count))
            }
            Some(Bug::DoublesAdjacentMines) => change(&|at, count| {
                count
                    + mines_around(at)
                        .filter(|&mine| mines_around(mine).any(|other| other != mine))
                        .count() as u8
            }),
            Some(Bug::LeftoverCounts) => {
                change(&|at, count| {
                    (self.leftover(at) + if grid[at] == Cell::Mine { 0 } else { count }) % 10
                });
                self.leave_over(Table { rows: grid.rows, cols: grid.cols, bytes: counts.clone() });
            }
            _ => {}
        }
        let (mine, shows_mines, zero) =
            (self.format.mine.unwrap_or_default(), self.format.mine.is_some(), self.format.zero);
        let adds_to_mines = if self.has(Bug::CountsOnMines) { u8::MAX } else { 0 };
        let kept = self.has(Bug::KeepsSafeCells).then_some(self.shape.description().rows.safe);
        for (count, &cell) in counts.iter_mut().zip(&grid.cells) {
            let hint = kept.unwrap_or(if *count == 0 { zero } else { b'0' + *count });
            *count = if (cell == Cell::Mine) & shows_mines {
                mine.wrapping_add(*count & adds_to_mines)
            } else {
                hint
            };
        }
        counts
    }

    /// `grid` with only its working detectors left.
    fn without_failed(&self, grid: &Grid) -> Grid {
        let (look, steps) = match self.bug {
            Some(Bug::Jams(look)) => (look, &self.steps),
            _ => (Look::Right, &self.right_steps),
        };
        let mut jammers = Vec::new();
        let (mut left, first) =
            (grid.clone(), grid.places().find(|&at| grid[at] == Cell::Detector));
        for detector in grid.places().filter(|&at| grid[at] == Cell::Detector) {
            let seen = if matches!(self.bug, Some(Bug::OneOfTwoFails | Bug::FailedStopsJamming)) {
                &left
            } else {
                grid
            };
            let jams = |at: &Position| {
                seen[*at] == Cell::Detector || (self.has(Bug::BombsJam) && seen[*at] == Cell::Mine)
            };
            jammers.clear();
            jammers.extend(look.around(steps, grid, detector).filter(jams));
            let fails = match self.bug {
                Some(Bug::NeverJams) => false,
                Some(Bug::JamsOnlyInTwos) => jammers.len() == 1,
                Some(Bug::JamsOnlyInCrowds) => jammers.len() > 1,
                Some(Bug::FirstDetectorOnly) => first != Some(detector) || !jammers.is_empty(),
                _ => !jammers.is_empty(),
            };
            if fails && left[detector] == Cell::Detector {
                left[detector] = Cell::Safe;
                if self.has(Bug::FailedStopsJamming) {
                    jammers.iter().for_each(|&at| left[at] = Cell::Safe);
                }
            }
        }
        left
    }

    /// The cells of one kind that it finds around a bomb.
    fn near(&self, grid: &Grid, of: Position, kind: Cell) -> impl Iterator<Item = Position> {
        let steps = if let Some(Bug::Jams(_)) = self.bug { &self.right_steps } else { &self.steps };
        self.look().around(steps, grid, of).filter(move |&at| grid[at] == kind)
    }

    fn counts(&self, grid: &Grid) -> Vec<u8> {
        let working = self.without_failed(grid);
        let (mut detected, mut undetected) = (0, 0);
        for bomb in grid.places().filter(|&at| grid[at] == Cell::Mine) {
            let seers_of = |bomb| self.near(&working, bomb, Cell::Detector);
            let (seers, detectors) =
                (seers_of(bomb).count(), || self.near(grid, bomb, Cell::Detector).count());
            let times = match self.bug {
                Some(Bug::IgnoresFarBombs) if detectors() == 0 => continue,
                Some(Bug::CountsPerDetector) => seers,
                Some(Bug::TogglesBombs) => seers % 2,
                Some(Bug::FailedHidesBombs) if detectors() > seers => 0,
                Some(Bug::OneBombPerDetector) => seers_of(bomb)
                    .any(|at| self.near(grid, at, Cell::Mine).next() == Some(bomb))
                    .into(),
                Some(Bug::BombsSetOffBombs) if seers == 0 => {
                    self.near(grid, bomb, Cell::Mine).any(|at| seers_of(at).next().is_some()).into()
                }
                _ => seers.min(1),
            };
            detected += times;
            undetected += usize::from(times == 0);
        }
        let [first, second] = match self.bug {
            Some(Bug::NeedsADetector) if grid.count(Cell::Detector) == 0 => [0, 0],
            Some(Bug::SwapsCounts) => [undetected, detected],
            Some(Bug::PrintsTotal) => [detected, detected + undetected],
            Some(Bug::DetectedModulo(modulus)) => [detected % modulus, undetected],
            Some(Bug::UndetectedModulo(modulus)) => [detected, undetected % modulus],
            _ => [detected, undetected],
        };
        let gap = if self.has(Bug::CountsOnTwoLines) { '\n' } else { ' ' };
        format!("{first}{gap}{second}\n").into_bytes()
    }

    fn print(&self, lines: &[u8]) -> Vec<u8> {
        let blank = self.has(Bug::BlankBeforeFirst)
            || (self.format.blank == Blank::Between && self.fields > 1);
        let number = match self.bug {
            Some(Bug::LabelModulo(modulus)) => self.fields % modulus,
            Some(Bug::LabelFromZero) => self.fields - 1,
            Some(Bug::LabelStuck) => 1,
            _ => self.fields,
        };
        let mut text = Vec::from(if blank { "\n" } else { "" });
        self.format.write_label(number, &mut text);
        if self.has(Bug::TrailingSpace) {
            let spaced = lines
                .split_inclusive(|&byte| byte == b'\n')
                .flat_map(|line| [&line[..line.len() - 1], b" \n"]);
            text.extend(spaced.flatten());
        } else {
            text.extend_from_slice(lines);
        }
        text.extend_from_slice(self.format.footing());
        if self.has(Bug::NoFinalLineFeed) {
            // It prints the line feeds after each field's last line only when the next field begins.
            let line_feeds = [b"\n", self.format.footing()].concat();
            text.truncate(text.len().saturating_sub(line_feeds.len()));
            text.splice(..0, line_feeds.into_iter().filter(|_| self.fields > 1));
        }
        text
    }
}
