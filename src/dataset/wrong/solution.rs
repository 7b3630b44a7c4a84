//! The plain solver, with a switch for each bug. With none it is right.

use std::borrow::Cow;

use super::bug::{Bug, Look};
use crate::dataset::grid::{Cell, Grid, Position, at};
use crate::dataset::shape::Shape;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Neighbours, Puzzle};

/// The hints of one field, or any other bytes by row and column.
#[derive(Clone, Default)]
struct Table {
    cols: usize,
    rows: usize,
    bytes: Vec<u8>,
}

impl Table {
    fn from_fn(rows: usize, cols: usize, mut byte: impl FnMut(Position) -> u8) -> Self {
        Self {
            rows,
            cols,
            bytes: (0..rows * cols).map(|index| byte(at(index / cols, index % cols))).collect(),
        }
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
    neighbours: Neighbours,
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
            neighbours: description.neighbours,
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

    /// What it prints for the next field.
    pub fn answer(&mut self, grid: &Grid) -> Vec<u8> {
        self.stopped |= match self.bug {
            Some(Bug::FieldsAtMost(most)) => self.fields == most,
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
        let mines = grid.count(Cell::Mine);
        let is_skipped = (self.has(Bug::SkipsEmpty) && mines == 0)
            || (self.has(Bug::SkipsFull) && mines == grid.cells.len());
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
            (Some(Bug::HoldsOnly { rows, cols }), _) => {
                losing(&mut |at| at.row >= rows || at.col >= cols)
            }
            (Some(Bug::NoRoomForWidest), _) => losing(&mut |at| is_last_col(at)),
            (Some(Bug::NoRoomForTallest), _) => losing(&mut |at| is_last_row(at)),
            (Some(Bug::NoRoomForLargest), _) => {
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
                    .around(self.neighbours, grid, at)
                    .any(|other| other < at && grid[other] == Cell::Mine)
            }),
            (Some(bug @ (Bug::LeftoverMines | Bug::LeftoverFarEdge)), _) => {
                self.leave_over(Table::from_fn(grid.rows, grid.cols, |at| {
                    u8::from(grid[at] == Cell::Mine)
                }));
                Cow::Owned(Grid::mined(Size::new(grid.rows as u64 + 1, grid.cols + 1), |at| {
                    let is_own = at.row < grid.rows && at.col < grid.cols;
                    self.leftover(at) == 1
                        && (is_own
                            || bug == Bug::LeftoverMines
                            || is_last_row(at)
                            || is_last_col(at))
                }))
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
        // These two read one row and column past the field, and do not print them.
        let margin =
            usize::from(matches!(self.bug, Some(Bug::LeftoverMines | Bug::LeftoverFarEdge)));
        let rows = grid.rows - margin - usize::from(self.has(Bug::DropsLastRow));
        let cols = grid.cols - margin - usize::from(self.has(Bug::DropsLastColumn));
        let hints = match self.bug {
            Some(Bug::CachesBySize) if self.last_size == Some(grid.size()) => {
                self.last_hints.clone()
            }
            Some(Bug::Transposes) => {
                Table::from_fn(cols, rows, |to| self.hint(grid, at(to.col, to.row)))
            }
            _ => Table::from_fn(rows, cols, |at| self.hint(grid, at)),
        };
        let mut lines = Vec::new();
        for row in 0..hints.rows {
            let tail = match self.bug {
                Some(Bug::LeftoverRowText) => (&self.last_hints, at(row, cols)),
                Some(Bug::NoRoomForNul(width)) if width == cols => (&hints, at(row + 1, 0)),
                _ => (&hints, at(row, hints.cols)),
            };
            let rest = (tail.1.col..).map_while(|col| tail.0.get(at(tail.1.row, col)));
            for (col, hint) in hints.bytes[row * hints.cols..][..hints.cols]
                .iter()
                .copied()
                .chain(rest)
                .enumerate()
            {
                lines.extend(
                    (self.format.spaced && col > 0).then_some(b' ').into_iter().chain([hint]),
                );
            }
            lines.extend(self.has(Bug::PrintsNul).then_some(0).into_iter().chain([b'\n']));
        }
        match self.bug {
            Some(Bug::CachesBySize | Bug::LeftoverRowText) => self.last_hints = hints,
            Some(Bug::LeftoverCounts) => {
                self.leave_over(Table::from_fn(rows, cols, |at| match grid[at] {
                    Cell::Mine => self.leftover(at),
                    _ => {
                        (self.leftover(at)
                            + self
                                .look()
                                .around(self.neighbours, grid, at)
                                .filter(|&near| grid[near] == Cell::Mine)
                                .count() as u8)
                            % 10
                    }
                }))
            }
            _ => {}
        }
        lines
    }

    fn hint(&self, grid: &Grid, cell: Position) -> u8 {
        let mines = |look: Look, of: Position| {
            look.around(self.neighbours, grid, of).filter(|&at| grid[at] == Cell::Mine)
        };
        let mut count = mines(self.look(), cell).count() as u8;
        let on_border = cell.row == 0
            || cell.col == 0
            || cell.row + 1 == grid.rows
            || cell.col + 1 == grid.cols;
        match self.bug {
            Some(Bug::CountsOnMines) if grid[cell] == Cell::Mine => {
                return self.format.mine + count;
            }
            Some(Bug::LoneMine) if grid.cells.len() == 1 => return b'0',
            _ if grid[cell] == Cell::Mine => return self.format.mine,
            Some(Bug::KeepsSafeCells) => return self.shape.description().rows.safe,
            Some(Bug::RowCountAsCell) if grid.rows == 42 && cell.row == 41 && cell.col >= 77 => {
                count += 1
            }
            Some(Bug::SkipsBorder) if on_border => count = 0,
            Some(Bug::NeedsTwoRows) if grid.rows == 1 => count = 0,
            Some(Bug::NeedsTwoColumns) if grid.cols == 1 => count = 0,
            Some(Bug::WrapsAt(modulus)) => count %= modulus,
            Some(Bug::StopsAt(most)) => count = count.min(most),
            Some(Bug::DoublesAdjacentMines) => {
                count += mines(Look::Right, cell)
                    .filter(|&mine| mines(Look::Right, mine).next().is_some())
                    .count() as u8;
            }
            Some(Bug::LeftoverCounts) => count = (count + self.leftover(cell)) % 10,
            _ => {}
        }
        self.format.hint(count)
    }

    /// `grid` with only its working detectors left.
    fn without_failed(&self, grid: &Grid) -> Grid {
        let look = if let Some(Bug::Jams(look)) = self.bug { look } else { Look::Right };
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
            let jammers: Vec<Position> =
                look.around(self.neighbours, grid, detector).filter(jams).collect();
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
                    jammers.into_iter().for_each(|at| left[at] = Cell::Safe);
                }
            }
        }
        left
    }

    fn counts(&self, grid: &Grid) -> Vec<u8> {
        let working = self.without_failed(grid);
        let near = |grid: &Grid, of: Position, kind: Cell| {
            self.look()
                .around(self.neighbours, grid, of)
                .filter(|&at| grid[at] == kind)
                .collect::<Vec<Position>>()
        };
        let (mut detected, mut undetected) = (0, 0);
        for bomb in grid.places().filter(|&at| grid[at] == Cell::Mine) {
            let (seers, detectors) =
                (near(&working, bomb, Cell::Detector), near(grid, bomb, Cell::Detector).len());
            let times = match self.bug {
                Some(Bug::IgnoresFarBombs) if detectors == 0 => continue,
                Some(Bug::CountsPerDetector) => seers.len(),
                Some(Bug::TogglesBombs) => seers.len() % 2,
                Some(Bug::FailedHidesBombs) if detectors > seers.len() => 0,
                Some(Bug::OneBombPerDetector) => {
                    seers.iter().any(|&at| near(grid, at, Cell::Mine)[0] == bomb).into()
                }
                Some(Bug::BombsSetOffBombs) if seers.is_empty() => near(grid, bomb, Cell::Mine)
                    .iter()
                    .any(|&at| !near(&working, at, Cell::Detector).is_empty())
                    .into(),
                _ => seers.len().min(1),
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
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            text.extend_from_slice(&line[..line.len() - 1]);
            text.extend_from_slice(if self.has(Bug::TrailingSpace) { b" \n" } else { b"\n" });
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
