//! The plain solver, with a switch for each bug. With none it is right.

use std::borrow::Cow;

use super::bug::{Bug, Look};
use crate::dataset::grid::{At, Cell, Grid, at};
use crate::dataset::shape::Shape;
use crate::field::Size;
use crate::format::{MINE, Puzzle};

type Lines = Vec<Vec<u8>>;

/// One run of a program: it sees the fields of one input, in order.
pub(crate) struct Solution {
    bug: Option<Bug>,
    shape: Shape,
    fields: u64,
    stopped: bool,
    /// What earlier fields left in a global array, by row.
    board: Lines,
    last_size: Option<Size>,
    last_lines: Lines,
}

impl Solution {
    pub(super) fn new(bug: Option<Bug>, shape: Shape) -> Self {
        Self {
            bug,
            shape,
            fields: 0,
            stopped: false,
            board: Vec::new(),
            last_size: None,
            last_lines: Vec::new(),
        }
    }

    /// What it prints for the next field.
    pub fn answer(&mut self, grid: &Grid) -> Vec<u8> {
        self.stopped |= match self.bug {
            Some(Bug::FieldsAtMost(most)) => self.fields == most,
            Some(Bug::StopsAtThinField) => grid.rows == 1 || grid.cols == 1,
            Some(Bug::SizeDigits(digits)) => grid.rows.max(grid.cols) >= 10usize.pow(digits),
            _ => false,
        };
        if self.stopped {
            return Vec::new();
        }
        self.fields += 1;
        let read = self.read(grid);
        let lines = match self.shape.format.puzzle() {
            _ if self.has(Bug::CachesBySize) && self.last_size == Some(grid.size()) => {
                self.last_lines.clone()
            }
            _ if self.has(Bug::SkipsEmpty) && grid.count(Cell::Mine) == 0 => Lines::new(),
            _ if self.has(Bug::SkipsFull) && grid.count(Cell::Mine) == grid.cells.len() => {
                Lines::new()
            }
            Puzzle::Hints { safe } => self.hints(&read, safe),
            Puzzle::Detection => self.counts(&read),
        };
        let text = self.print(&lines);
        (self.last_size, self.last_lines) = (Some(grid.size()), lines);
        text
    }

    /// What it prints after the last field.
    pub fn ending(&self) -> Vec<u8> {
        match self.bug {
            Some(Bug::BlankAfterLast) => b"\n".to_vec(),
            Some(Bug::AnswersTerminator) => format!("\nField #{}:\n", self.fields + 1).into_bytes(),
            _ => Vec::new(),
        }
    }

    /// All that it prints for an input.
    #[cfg(test)]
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
        let (is_last_row, is_last_col) =
            (|at: At| at.row as u64 + 1 == limit.rows, |at: At| at.col + 1 == limit.cols);
        let losing =
            |is_lost: &mut dyn FnMut(At) -> bool| {
                Cow::Owned(Grid::from_fn(grid.size(), |at| {
                    if is_lost(at) { Cell::Safe } else { grid[at] }
                }))
            };
        match (self.bug, self.last_size) {
            (Some(Bug::SwapsSizes), _) => {
                Cow::Owned(Grid { rows: grid.cols, cols: grid.rows, cells: grid.cells.clone() })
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
                Look::Right.around(grid, at).any(|other| other < at && grid[other] == Cell::Mine)
            }),
            (Some(bug @ (Bug::LeftoverMines | Bug::LeftoverFarEdge)), _) => {
                grid.places().for_each(|at| *self.on_board(at) = u8::from(grid[at] == Cell::Mine));
                Cow::Owned(Grid::mined(Size::new(grid.rows as u64 + 1, grid.cols + 1), |at| {
                    let is_own = at.row < grid.rows && at.col < grid.cols;
                    *self.on_board(at) == 1
                        && (is_own
                            || bug == Bug::LeftoverMines
                            || is_last_row(at)
                            || is_last_col(at))
                }))
            }
            _ => Cow::Borrowed(grid),
        }
    }

    fn on_board(&mut self, at: At) -> &mut u8 {
        self.board.resize(self.board.len().max(at.row + 1), Vec::new());
        let row = &mut self.board[at.row];
        row.resize(row.len().max(at.col + 1), 0);
        &mut row[at.col]
    }

    fn look(&self) -> Look {
        if let Some(Bug::Looks(look)) = self.bug { look } else { Look::Right }
    }

    fn hints(&mut self, grid: &Grid, safe: u8) -> Lines {
        // These two read one row and column past the field, and do not print them.
        let margin =
            usize::from(matches!(self.bug, Some(Bug::LeftoverMines | Bug::LeftoverFarEdge)));
        let rows = grid.rows - margin - usize::from(self.has(Bug::DropsLastRow));
        let cols = grid.cols - margin - usize::from(self.has(Bug::DropsLastColumn));
        let mut line = |row| (0..cols).map(|col| self.hint(grid, at(row, col), safe)).collect();
        let mut lines: Lines = (0..rows).map(&mut line).collect();
        if self.has(Bug::Transposes) {
            lines = (0..cols).map(|col| lines.iter().map(|line| line[col]).collect()).collect();
        } else if self.has(Bug::LeftoverRowText) {
            for (line, old) in lines.iter_mut().zip(&self.last_lines) {
                line.extend(old.iter().skip(cols));
            }
        }
        lines
    }

    fn hint(&mut self, grid: &Grid, cell: At, safe: u8) -> u8 {
        let mines = |look: Look, of: At| look.around(grid, of).filter(|&at| grid[at] == Cell::Mine);
        let mut count = mines(self.look(), cell).count() as u8;
        let on_border = cell.row == 0
            || cell.col == 0
            || cell.row + 1 == grid.rows
            || cell.col + 1 == grid.cols;
        match self.bug {
            Some(Bug::CountsOnMines) if grid[cell] == Cell::Mine => return MINE + count,
            Some(Bug::LoneMine) if grid.cells.len() == 1 => return b'0',
            _ if grid[cell] == Cell::Mine => return MINE,
            Some(Bug::KeepsQuestionMarks) => return safe,
            Some(Bug::ZeroAs(mark)) if count == 0 => return mark,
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
            Some(Bug::LeftoverCounts) => {
                count = (count + *self.on_board(cell)) % 10;
                *self.on_board(cell) = count;
            }
            _ => {}
        }
        b'0' + count
    }

    /// `grid` with only its working detectors left.
    fn without_failed(&self, grid: &Grid) -> Grid {
        let look = if let Some(Bug::Jams(look)) = self.bug { look } else { Look::Right };
        let mut left = grid.clone();
        for detector in grid.places().filter(|&at| grid[at] == Cell::Detector) {
            let seen = if matches!(self.bug, Some(Bug::OneOfTwoFails | Bug::FailedStopsJamming)) {
                &left
            } else {
                grid
            };
            let jams = |at: &At| {
                seen[*at] == Cell::Detector || (self.has(Bug::BombsJam) && seen[*at] == Cell::Mine)
            };
            let jammers: Vec<At> = look.around(grid, detector).filter(jams).collect();
            let fails = match self.bug {
                Some(Bug::NeverJams) => false,
                Some(Bug::JamsOnlyInTwos) => jammers.len() == 1,
                Some(Bug::JamsOnlyInCrowds) => jammers.len() > 1,
                Some(Bug::FirstDetectorOnly) => {
                    grid.places().find(|&at| grid[at] == Cell::Detector) != Some(detector)
                        || !jammers.is_empty()
                }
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

    fn counts(&self, grid: &Grid) -> Lines {
        let working = self.without_failed(grid);
        let near = |grid: &Grid, of: At, kind: Cell| {
            self.look().around(grid, of).filter(|&at| grid[at] == kind).collect::<Vec<At>>()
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
        vec![format!("{first}{gap}{second}").into_bytes()]
    }

    fn print(&self, lines: &Lines) -> Vec<u8> {
        let labelled = self.shape.format.traits().labelled;
        let blank = match self.bug {
            Some(Bug::BlankBetween(blank)) => blank && self.fields > 1,
            Some(Bug::BlankBeforeFirst) => true,
            _ => labelled && self.fields > 1,
        };
        let number = match self.bug {
            Some(Bug::LabelModulo(modulus)) => self.fields % modulus,
            Some(Bug::LabelFromZero) => self.fields - 1,
            Some(Bug::LabelStuck) => 1,
            _ => self.fields,
        };
        let mut text = Vec::from(if blank { "\n" } else { "" });
        if labelled {
            text.extend(
                format!(
                    "Field #{number}{}\n",
                    if self.has(Bug::LabelWithoutColon) { "" } else { ":" }
                )
                .bytes(),
            );
        }
        for line in lines {
            text.extend_from_slice(line);
            text.extend_from_slice(if self.has(Bug::TrailingSpace) { b" \n" } else { b"\n" });
        }
        if self.has(Bug::NoFinalLineFeed) {
            // It ends each field's last line only when the next field begins.
            text.pop();
            text.splice(..0, (self.fields > 1).then_some(b'\n'));
        }
        text
    }
}
