//! Collects designed tests, and keeps each of them within the shape and the byte limit.

use std::collections::HashSet;

use super::Design;
use super::budget::default_max_bytes;
use super::sheets;
use crate::bugs::grid::{Cell, Grid, at};
use crate::corpus::Shape;
use crate::jobs::generate::Random;
use crate::model::field::Size;

/// Asks [`TestBuilder::fit`] for a side that is as long as the limits allow.
pub(in crate::bugs) const MAX_SIDE: usize = usize::MAX;

/// The maximum number of files that one design is spread over.
const MAX_FILES_PER_DESIGN: usize = 16;

/// The maximum height and width of a field that motifs are packed onto.
const MAX_SHEET_SIDE: usize = 100;

/// How likely a random cell is to be occupied.
#[derive(Clone, Copy)]
pub(in crate::bugs) struct Density {
    /// The percentage of mines among the cells that are not detectors.
    pub mines: usize,
    /// The percentage of detectors among all cells.
    pub detectors: usize,
}

/// The tests that have been designed so far, with the limits and the random numbers for more.
pub(in crate::bugs) struct TestBuilder {
    pub shape: Shape,
    pub seed: u64,
    pub random: Random,
    /// The bytes that the fields of an ordinary test may take.
    pub room: u64,
    /// The bytes that the fields of the tests `bulk` and `fields-at-bound` may take.
    pub bulk_room: u64,
    designs: Vec<Design>,
}

impl TestBuilder {
    pub fn new(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Self {
        let default_bytes = default_max_bytes(shape);
        let max_bytes = max_bytes.unwrap_or(default_bytes);
        let without_framing = |bytes: u64| bytes.saturating_sub(shape.max_framing_bytes(bytes));
        Self {
            shape,
            seed,
            random: Random::new(seed),
            room: without_framing(max_bytes.min(default_bytes)),
            bulk_room: without_framing(max_bytes),
            designs: Vec::new(),
        }
    }

    /// The size nearest to `rows` by `cols` that the shape and the byte limit allow.
    pub fn fit(&self, rows: usize, cols: usize) -> Size {
        self.fit_within(rows, cols, self.room)
    }

    /// As [`TestBuilder::fit`], but leaves room in the file for a second field of the same size.
    pub fn fit_twice(&self, rows: usize, cols: usize) -> Size {
        self.fit_within(rows, cols, self.room / 2)
    }

    /// The largest size of field that an ordinary test can hold.
    pub fn largest(&self) -> Size {
        self.fit(MAX_SIDE, MAX_SIDE)
    }

    /// The size nearest to `rows` by `cols` that the shape allows and that takes at most
    /// `max_bytes`. The longer side is shortened first. If nothing fits, this is the smallest size.
    pub fn fit_within(&self, rows: usize, cols: usize, max_bytes: u64) -> Size {
        if let Some(size) = self.shape.description().header.fixed_size {
            return size;
        }
        let wanted = self.nearest_allowed(rows, cols);
        let fits = |size: Size| self.shape.max_field_bytes(size) <= max_bytes;
        if fits(wanted) {
            return wanted;
        }

        // A binary search finds the greatest cap on both sides under which the field fits.
        let mut fitting_cap = 1;
        let mut excessive_cap = Size::MAX.rows + 1;
        while fitting_cap + 1 < excessive_cap {
            let cap = fitting_cap.midpoint(excessive_cap);
            if fits(capped(wanted, cap)) {
                fitting_cap = cap;
            } else {
                excessive_cap = cap;
            }
        }
        capped(wanted, fitting_cap)
    }

    /// The size nearest to `rows` by `cols` that the shape allows, whatever bytes it takes.
    fn nearest_allowed(&self, mut rows: usize, mut cols: usize) -> Size {
        if self.shape.description().header.is_square {
            rows = rows.max(cols);
            cols = rows;
        }
        let max_size = self.shape.max_size;
        Size::new((rows as u64).clamp(1, max_size.rows), cols.clamp(1, max_size.cols))
    }

    /// A random field without detectors, in which about `percent` of the cells are mines.
    pub fn scatter_mines(&mut self, size: Size, percent: usize) -> Grid {
        self.scatter(size, Density { mines: percent, detectors: 0 })
    }

    /// A random field, with no more mines than the shape allows.
    pub fn scatter(&mut self, size: Size, density: Density) -> Grid {
        let mut grid = Grid::from_fn(size, |_| self.random_cell(density));
        self.remove_excess_mines(&mut grid);
        grid
    }

    fn random_cell(&mut self, density: Density) -> Cell {
        // The first number is drawn even if there can be no detector. Later draws depend on that.
        if self.random.between(0, 99) < density.detectors {
            Cell::Detector
        } else if self.random.between(0, 99) < density.mines {
            Cell::Mine
        } else {
            Cell::Safe
        }
    }

    /// Removes mines until the shape allows the field. Each mine is equally likely to stay.
    fn remove_excess_mines(&mut self, grid: &mut Grid) {
        let mut undecided = grid.count(Cell::Mine);
        let mut still_allowed = self.shape.max_possible_mines() as usize;
        for cell in grid.cells.iter_mut().filter(|cell| **cell == Cell::Mine) {
            if undecided <= still_allowed {
                break;
            }
            let stays = self.random.between(1, undecided) <= still_allowed;
            if stays {
                still_allowed -= 1;
            } else {
                *cell = Cell::Safe;
            }
            undecided -= 1;
        }
    }

    /// Adds a test of `fields`, spread over several files if they do not fit in one. Fields that
    /// the shape does not allow are left out.
    pub fn add(&mut self, name: &str, purpose: &str, fields: impl IntoIterator<Item = Grid>) {
        self.add_within(name, purpose, fields, self.room);
    }

    /// Adds a test in which `motifs` are packed onto a few large fields, `gap` safe cells apart.
    pub fn add_motifs(
        &mut self,
        name: &str,
        purpose: &str,
        motifs: impl IntoIterator<Item = Grid>,
        gap: usize,
    ) {
        let max_size = self.fit(MAX_SHEET_SIDE, MAX_SHEET_SIDE);
        self.add(name, purpose, sheets::pack(motifs, max_size, gap));
    }

    /// Adds a test that makes sense only with several fields in one file, if the shape allows that.
    /// Fields that overflow the file are left out.
    pub fn add_sequence(
        &mut self,
        name: &str,
        purpose: &str,
        fields: impl IntoIterator<Item = Grid>,
    ) {
        if !self.shape.is_single_case() {
            let fields = self.first_that_fit(fields, self.room);
            self.add(name, purpose, fields);
        }
    }

    /// As [`TestBuilder::add`], with `room` bytes for the fields of each file.
    pub fn add_within(
        &mut self,
        name: &str,
        purpose: &str,
        fields: impl IntoIterator<Item = Grid>,
        room: u64,
    ) {
        let files = self.split_into_files(fields, room);
        let is_split = files.len() > 1;
        for (number, fields) in (1..=MAX_FILES_PER_DESIGN).zip(files) {
            let name = if is_split { format!("{name}-{number}") } else { name.to_owned() };
            self.designs.push(Design {
                name,
                purpose: purpose.to_owned(),
                fields,
                generated: None,
            });
        }
    }

    /// Adds a test that is already known to keep to the shape and the byte limit.
    pub fn add_design(&mut self, design: Design) {
        self.designs.push(design);
    }

    /// As many of `fields` as one file with `room` bytes for them can hold, from the first on.
    pub fn first_that_fit(
        &self,
        fields: impl IntoIterator<Item = Grid>,
        mut room: u64,
    ) -> Vec<Grid> {
        let mut file = Vec::new();
        for grid in fields.into_iter().filter_map(|grid| self.conform(grid)) {
            let bytes = self.shape.max_field_bytes(grid.size());
            if bytes > room || !self.shape.allows_fields(file.len() + 1) {
                break;
            }
            room -= bytes;
            file.push(grid);
        }
        file
    }

    /// Groups `fields` into files, in order. A field that is larger than `room` is left out.
    fn split_into_files(
        &self,
        fields: impl IntoIterator<Item = Grid>,
        room: u64,
    ) -> Vec<Vec<Grid>> {
        let mut files: Vec<Vec<Grid>> = Vec::new();
        let mut last_file_bytes = 0;
        for grid in fields.into_iter().filter_map(|grid| self.conform(grid)) {
            let bytes = self.shape.max_field_bytes(grid.size());
            if bytes > room {
                continue;
            }
            if let Some(last_file) = files.last_mut()
                && self.shape.allows_fields(last_file.len() + 1)
                && last_file_bytes + bytes <= room
            {
                last_file.push(grid);
                last_file_bytes += bytes;
            } else {
                files.push(vec![grid]);
                last_file_bytes = bytes;
            }
        }
        files
    }

    /// Pads `grid` to a size that the format can give, with safe cells below and to the right.
    /// Returns `None` if the shape does not allow the field.
    fn conform(&self, grid: Grid) -> Option<Grid> {
        let size = self.padded_size(&grid);
        let is_allowed = grid.size().fits(size)
            && size.fits(self.shape.max_size)
            && grid.count(Cell::Mine) as u64 <= self.shape.max_possible_mines();
        if !is_allowed {
            return None;
        }
        if size == grid.size() {
            return Some(grid);
        }

        let mut padded = Grid::filled(size, Cell::Safe);
        padded.stamp(&grid, at(0, 0));
        Some(padded)
    }

    fn padded_size(&self, grid: &Grid) -> Size {
        let header = &self.shape.description().header;
        if let Some(size) = header.fixed_size {
            size
        } else if header.is_square {
            let side = grid.rows.max(grid.cols);
            Size::new(side as u64, side)
        } else {
            grid.size()
        }
    }

    /// The first test that was added.
    pub fn into_first(self) -> Option<Design> {
        self.designs.into_iter().next()
    }

    /// The tests, smallest first. Of those with the same fields, only the first is kept.
    pub fn finish(self) -> Vec<Design> {
        let mut seen = HashSet::new();
        let firsts: Vec<bool> =
            self.designs.iter().map(|design| seen.insert(&design.fields)).collect();

        let mut designs = Vec::new();
        for (design, is_first) in self.designs.into_iter().zip(firsts) {
            if is_first {
                designs.push(design);
            }
        }
        designs.sort_by_cached_key(|design| design.max_bytes(self.shape));
        designs
    }
}

/// `size` with neither side longer than `cap`.
fn capped(size: Size, cap: u64) -> Size {
    let rows = size.rows.min(cap);
    let cols = (size.cols as u64).min(cap);
    Size::new(rows, cols as usize)
}
