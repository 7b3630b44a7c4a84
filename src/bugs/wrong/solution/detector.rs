//! The solver for the bomb detector puzzle, and its bugs.
//!
//! A detector fails if another one touches it and so jams it. A bomb is detected if a working
//! detector touches it. The answer is the numbers of detected and undetected bombs.

use super::Solution;
use crate::bugs::grid::{Cell, Grid, Position};
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::model::format::Offset;

struct BombCounts {
    detected: usize,
    undetected: usize,
}

impl Solution {
    /// The lines that this solution prints for a field, without the label.
    pub(super) fn detector_lines(&self, grid: &Grid) -> Vec<u8> {
        let BombCounts { detected, undetected } = self.count_bombs(grid);
        let [first, second] = match self.bug {
            Some(Bug::NeedsADetector) if grid.count(Cell::Detector) == 0 => [0, 0],
            Some(Bug::SwapsCounts) => [undetected, detected],
            Some(Bug::PrintsTotal) => [detected, detected + undetected],
            Some(Bug::DetectedModulo(modulus)) => [detected % modulus, undetected],
            Some(Bug::UndetectedModulo(modulus)) => [detected, undetected % modulus],
            _ => [detected, undetected],
        };
        let separator = if self.has(Bug::CountsOnTwoLines) { '\n' } else { ' ' };
        format!("{first}{separator}{second}\n").into_bytes()
    }

    fn count_bombs(&self, grid: &Grid) -> BombCounts {
        let working = self.without_failed_detectors(grid);
        let mut counts = BombCounts { detected: 0, undetected: 0 };
        for bomb in grid.positions_of(Cell::Mine) {
            if self.has(Bug::IgnoresFarBombs) && !self.has_detector_around(grid, bomb) {
                continue;
            }
            let times = self.times_detected(grid, &working, bomb);
            // Whether a bomb is detected is unpredictable, so this adds instead of branching.
            counts.detected += times;
            counts.undetected += usize::from(times == 0);
        }
        counts
    }

    /// How many times this solution counts `bomb` as detected. The right answer is 0 or 1.
    /// `working` is `grid` without its failed detectors.
    fn times_detected(&self, grid: &Grid, working: &Grid, bomb: Position) -> usize {
        let working_detectors = self.around(working, bomb, Cell::Detector).count();
        let is_detected = match self.bug {
            Some(Bug::CountsPerDetector) => return working_detectors,
            Some(Bug::TogglesBombs) => working_detectors % 2 == 1,
            Some(Bug::FailedHidesBombs) => {
                let all_detectors = self.around(grid, bomb, Cell::Detector).count();
                working_detectors > 0 && working_detectors == all_detectors
            }
            Some(Bug::OneBombPerDetector) => self
                .around(working, bomb, Cell::Detector)
                .any(|detector| self.around(grid, detector, Cell::Mine).next() == Some(bomb)),
            Some(Bug::BombsSetOffBombs) if working_detectors == 0 => self
                .around(grid, bomb, Cell::Mine)
                .any(|other| self.has_detector_around(working, other)),
            _ => working_detectors > 0,
        };
        usize::from(is_detected)
    }

    fn has_detector_around(&self, grid: &Grid, bomb: Position) -> bool {
        self.around(grid, bomb, Cell::Detector).next().is_some()
    }

    /// The cells of one kind that this solution finds around `centre`.
    fn around(&self, grid: &Grid, centre: Position, kind: Cell) -> impl Iterator<Item = Position> {
        let (lookup, steps) = self.neighbour_lookup();
        lookup.around(steps, grid, centre).filter(move |&position| grid[position] == kind)
    }

    /// A copy of `grid` in which the detectors that this solution takes for failed are safe cells.
    fn without_failed_detectors(&self, grid: &Grid) -> Grid {
        let (lookup, steps) = self.jammer_lookup();
        // These two bugs remove detectors from the same array in which they look for jammers.
        let works_in_place = matches!(self.bug, Some(Bug::OneOfTwoFails | Bug::FailedStopsJamming));
        let bombs_jam = self.has(Bug::BombsJam);
        let jams = |cell: Cell| cell == Cell::Detector || (bombs_jam && cell == Cell::Mine);

        let mut working = grid.clone();
        let mut jammers = Vec::new();
        for (index, detector) in grid.positions_of(Cell::Detector).enumerate() {
            let searched = if works_in_place { &working } else { grid };
            jammers.clear();
            jammers.extend(
                lookup.around(steps, grid, detector).filter(|&position| jams(searched[position])),
            );

            let is_still_there = working[detector] == Cell::Detector;
            if is_still_there && self.detector_fails(index, jammers.len()) {
                working[detector] = Cell::Safe;
                if self.has(Bug::FailedStopsJamming) {
                    for &jammer in &jammers {
                        working[jammer] = Cell::Safe;
                    }
                }
            }
        }
        working
    }

    /// How this solution finds the cells that may jam a detector.
    fn jammer_lookup(&self) -> (Lookup, &[Offset]) {
        match self.bug {
            Some(Bug::Jammers(lookup)) => (lookup, &self.buggy_steps),
            _ => (Lookup::Correct, &self.correct_steps),
        }
    }

    /// Whether the detector at `index` in reading order fails, with this many jammers around it.
    fn detector_fails(&self, index: usize, jammers: usize) -> bool {
        match self.bug {
            Some(Bug::NeverJams) => false,
            Some(Bug::JamsOnlyInTwos) => jammers == 1,
            Some(Bug::JamsOnlyInCrowds) => jammers > 1,
            Some(Bug::FirstDetectorOnly) => index > 0 || jammers > 0,
            _ => jammers > 0,
        }
    }
}
