//! Helpers for building designed tests, which keep every test within the shape and the byte limit.

use std::collections::HashSet;

use super::Design;
use super::stream::Stream;
use crate::bugs::grid::{Cell, Grid, Position, at};
use crate::corpus::Shape;
use crate::jobs::generate::Random;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Puzzle;

const USUAL_BYTES: u64 = 512 << 10;
/// Only the one bulk test grows beyond this.
const LARGEST_DESIGN: u64 = 16 << 20;
/// The most files that one design is spread over.
const MOST_PARTS: usize = 16;
/// The shares of mines in random tests, in percent.
const DENSITIES: [usize; 8] = [2, 10, 20, 35, 50, 65, 80, 95];
/// The shares of detectors, which fail too often to matter when there are more.
const DETECTOR_DENSITIES: [usize; 5] = [12, 4, 20, 8, 35];

/// The most bytes that an input of `fields` takes.
pub(crate) fn input_bytes<'a>(shape: Shape, fields: impl IntoIterator<Item = &'a Grid>) -> u64 {
    let (count, bytes) = fields
        .into_iter()
        .fold((0, 0), |(count, bytes), grid| (count + 1, bytes + shape.field_bytes(grid.size())));
    bytes + shape.framing_bytes(count)
}

/// Room for three of the largest fields, but between 512 KiB and 16 MiB.
pub(crate) fn default_max_bytes(shape: Shape) -> u64 {
    shape.field_bytes(shape.limit).saturating_mul(3).clamp(USUAL_BYTES, LARGEST_DESIGN)
}

/// Refuses a format whose one size of field is too large to design tests for.
pub(crate) fn require_room(shape: Shape) -> Result<(), Error> {
    match shape.description().header.fixed_size {
        Some(size) if size.cells() > LARGEST_DESIGN => Err(Error::usage(format_args!(
            "every {} field is {size}, and tests can be designed only for fields of up to {LARGEST_DESIGN} cells",
            shape.format
        ))),
        _ => Ok(()),
    }
}

pub(super) struct TestBuilder {
    pub shape: Shape,
    pub random: Random,
    seed: u64,
    /// The bytes for the fields of a designed test, and for those of the bulk test.
    room: u64,
    bulk_room: u64,
    designs: Vec<Design>,
}

impl TestBuilder {
    pub fn new(shape: Shape, seed: u64, max_bytes: Option<u64>) -> Self {
        let usual = default_max_bytes(shape);
        let room = |bytes: u64| bytes.saturating_sub(shape.framing_bytes(bytes));
        let bulk = max_bytes.unwrap_or(usual);
        Self {
            shape,
            random: Random::new(seed),
            seed,
            room: room(bulk.min(usual)),
            bulk_room: room(bulk),
            designs: Vec::new(),
        }
    }

    /// The nearest size to the one wanted that the limits allow.
    pub fn fit(&self, rows: usize, cols: usize) -> Size {
        self.fit_within(rows, cols, self.room)
    }

    /// As [`TestBuilder::fit`], for two fields that must share a file.
    pub fn fit_twice(&self, rows: usize, cols: usize) -> Size {
        self.fit_within(rows, cols, self.room / 2)
    }

    /// The most fields that a designed test has room for.
    pub fn fields_with_room(&self) -> u64 {
        self.room / self.shape.field_bytes(self.fit(1, 1))
    }

    pub fn largest(&self) -> Size {
        self.fit(usize::MAX, usize::MAX)
    }

    /// Shortens the longer side first.
    fn fit_within(&self, rows: usize, cols: usize, bytes: u64) -> Size {
        let (limit, header) = (self.shape.limit, &self.shape.description().header);
        if let Some(size) = header.fixed_size {
            return size;
        }
        let [rows, cols] = if header.is_square() { [rows.max(cols); 2] } else { [rows, cols] };
        let capped = |cap: u64| {
            Size::new(
                (rows as u64).clamp(1, limit.rows.min(cap)),
                (cols as u64).clamp(1, cap.min(limit.cols as u64)) as usize,
            )
        };
        let (mut fits, mut too_long) = (1, Size::MAX.rows + 1);
        if self.shape.field_bytes(capped(too_long)) <= bytes {
            return capped(too_long);
        }
        while fits + 1 < too_long {
            let cap = fits.midpoint(too_long);
            *(if self.shape.field_bytes(capped(cap)) <= bytes {
                &mut fits
            } else {
                &mut too_long
            }) = cap;
        }
        capped(fits)
    }

    /// Shares are in percent.
    pub fn scatter(&mut self, size: Size, mines: usize, detectors: usize) -> Grid {
        let mut grid = Grid::from_fn(size, |_| match self.random.between(0, 99) {
            draw if draw < detectors => Cell::Detector,
            _ if self.random.between(0, 99) < mines => Cell::Mine,
            _ => Cell::Safe,
        });
        // Where the mines are bounded, each is as likely as any other to stay.
        let (mut left, mut allowed) = (grid.count(Cell::Mine), self.shape.most_mines() as usize);
        for cell in grid.cells.iter_mut().filter(|cell| **cell == Cell::Mine) {
            if left <= allowed {
                break;
            } else if self.random.between(1, left) <= allowed {
                allowed -= 1;
            } else {
                *cell = Cell::Safe;
            }
            left -= 1;
        }
        grid
    }

    /// `grid` at a size that the format can give, with safe cells added below and to the right.
    /// It is `None` if the shape does not allow that field.
    fn conformed(&self, grid: Grid) -> Option<Grid> {
        let (header, side) = (&self.shape.description().header, grid.rows.max(grid.cols));
        let size = header.fixed_size.unwrap_or(if header.is_square() {
            Size::new(side as u64, side)
        } else {
            grid.size()
        });
        let is_allowed = grid.size().fits(size)
            && size.fits(self.shape.limit)
            && grid.count(Cell::Mine) as u64 <= self.shape.most_mines();
        is_allowed.then(|| {
            if size == grid.size() {
                return grid;
            }
            let mut padded = Grid::filled(size, Cell::Safe);
            padded.stamp(&grid, at(0, 0));
            padded
        })
    }

    /// Packs `tiles` onto as few fields as it can, `gap` cells apart. Any that fit no field are
    /// left out.
    pub fn sheets(&self, tiles: impl IntoIterator<Item = Grid>, gap: usize) -> Vec<Grid> {
        let largest = self.fit(100, 100);
        let mut sheets = Vec::new();
        let (mut sheet, mut corner, mut used) =
            (Grid::filled(largest, Cell::Safe), at(0, 0), at(0, 0));
        let cut = |sheet: &Grid, used: Position| {
            Grid::from_fn(Size::new(used.row as u64, used.col), |at| sheet[at])
        };
        for tile in tiles.into_iter().filter(|tile| tile.size().fits(largest)) {
            if corner.col + tile.cols > sheet.cols {
                corner = at(used.row + gap, 0);
            }
            if corner.row + tile.rows > sheet.rows {
                sheets.push(cut(&sheet, used));
                (sheet, corner, used) = (Grid::filled(largest, Cell::Safe), at(0, 0), at(0, 0));
            }
            sheet.stamp(&tile, corner);
            used = at(used.row.max(corner.row + tile.rows), used.col.max(corner.col + tile.cols));
            corner.col += tile.cols + gap;
        }
        sheets.extend((used.row > 0).then(|| cut(&sheet, used)));
        sheets
    }

    /// Adds a test of `fields`, spread over several files if they do not fit one.
    pub fn add(&mut self, name: &str, purpose: &str, fields: impl IntoIterator<Item = Grid>) {
        self.add_within(name, purpose, fields, self.room);
    }

    /// Adds a test that only makes sense with several fields in a file, if that is allowed.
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

    fn first_that_fit(&self, fields: impl IntoIterator<Item = Grid>, mut room: u64) -> Vec<Grid> {
        let fits = |grid: &Grid| {
            room.checked_sub(self.shape.field_bytes(grid.size())).map(|left| room = left).is_some()
        };
        fields
            .into_iter()
            .filter_map(|grid| self.conformed(grid))
            .take(self.shape.max_fields.map_or(usize::MAX, |most| most as usize))
            .take_while(fits)
            .collect()
    }

    fn add_within(
        &mut self,
        name: &str,
        purpose: &str,
        fields: impl IntoIterator<Item = Grid>,
        room: u64,
    ) {
        let (mut parts, mut used) = (Vec::<Vec<Grid>>::new(), 0);
        for grid in fields.into_iter().filter_map(|grid| self.conformed(grid)) {
            let bytes = self.shape.field_bytes(grid.size());
            if bytes > room {
                continue;
            }
            used += bytes;
            match parts.last_mut() {
                Some(part) if self.shape.allows_fields(part.len() + 1) && used <= room => {
                    part.push(grid)
                }
                _ => {
                    parts.push(vec![grid]);
                    used = bytes;
                }
            }
        }
        let numbered = parts.len() > 1;
        self.designs.extend(parts.into_iter().zip(1..=MOST_PARTS).map(|(fields, part)| {
            let name = if numbered { format!("{name}-{part}") } else { name.to_owned() };
            Design { name, purpose: purpose.to_owned(), fields, stream: None }
        }));
    }

    /// Fields of random sizes, with sides from `shortest` to `longest`, at the `index`th density.
    fn random_fields(
        &mut self,
        index: usize,
        count: usize,
        shortest: usize,
        longest: usize,
    ) -> (Vec<Grid>, String) {
        let mines = DENSITIES[index % DENSITIES.len()];
        let (detectors, purpose) = match self.shape.description().puzzle {
            Puzzle::Hints => (0, format!("Random sizes and cells, {mines}% mines.")),
            Puzzle::Detector => {
                let detectors = DETECTOR_DENSITIES[index % DETECTOR_DENSITIES.len()];
                (
                    detectors,
                    format!(
                        "Random size and cells, {detectors}% detectors and {mines}% of the rest bombs."
                    ),
                )
            }
        };
        let most = self.fit(longest, longest);
        let mut field = || {
            let mut side = |most: usize| self.random.between(shortest.min(most.div_ceil(2)), most);
            let (rows, cols) = (side(most.rows as usize), side(most.cols));
            let size = self
                .fit(rows, if self.shape.description().header.is_square() { rows } else { cols });
            self.scatter(size, mines, detectors)
        };
        let fields: Vec<Grid> = (0..count).map(|_| field()).collect();
        (self.first_that_fit(fields, self.room), purpose)
    }

    pub fn random_test(&mut self, number: u64, longest: usize) -> Design {
        let count = if self.shape.is_single_case() { 1 } else { self.random.between(1, 8) };
        let (fields, purpose) = self.random_fields(number as usize, count, 1, longest);
        Design { name: format!("extra-random-{number}"), purpose, fields, stream: None }
    }

    pub fn add_random_tests(&mut self) {
        let (count, shortest) = if self.shape.is_single_case() { (1, usize::MAX) } else { (10, 1) };
        for (index, density) in DENSITIES.iter().enumerate() {
            let (fields, purpose) = self.random_fields(index, count, shortest, 100);
            self.add(&format!("random-{density}"), &purpose, fields);
        }
        let detectors = if self.shape.description().puzzle == Puzzle::Detector {
            DETECTOR_DENSITIES[0]
        } else {
            0
        };
        let words =
            ["bulk", "As much random input as is allowed, for slow solutions and small buffers."];
        let size = self.fit_within(usize::MAX, usize::MAX, self.bulk_room);
        let count = (self.bulk_room / self.shape.field_bytes(size))
            .min(self.shape.max_fields.unwrap_or(u64::MAX));
        if let Some(design) = Stream::design(self.shape, count, size, self.seed, words) {
            return self.designs.push(design);
        }
        let (mut fields, mut room) = (Vec::new(), self.bulk_room);
        while self.shape.allows_fields(fields.len() + 1) {
            let size = self.fit_within(usize::MAX, usize::MAX, room);
            let Some(left) = room.checked_sub(self.shape.field_bytes(size)) else { break };
            let mines = self.random.between(20, 60);
            fields.push(self.scatter(size, mines, detectors));
            room = left;
        }
        self.add_within(words[0], words[1], fields, self.bulk_room);
    }

    /// Tests that reach the bounds on fields and mines, which no other design aims at.
    pub fn add_bound_tests(&mut self) {
        if let Some(most) = self.shape.max_fields.filter(|&most| most > 1) {
            let count = most.min(self.bulk_room / 2) as usize;
            let size = self.fit_within(3, 3, self.bulk_room / count.max(1) as u64);
            let words = ["fields-at-bound", "As many fields as a file may hold."];
            let fitting = (self.bulk_room / self.shape.field_bytes(size)).min(count as u64);
            if let Some(design) = Stream::design(self.shape, fitting, size, !self.seed, words) {
                self.designs.push(design);
            } else {
                let fields: Vec<Grid> = (0..count).map(|_| self.scatter(size, 40, 0)).collect();
                let fields = self.first_that_fit(fields, self.bulk_room);
                self.add_within(words[0], words[1], fields, self.bulk_room);
            }
        }
        if self.shape.max_mines.is_some() {
            let grid = self.scatter(self.largest(), 100, 0);
            self.add(
                "mines-at-bound",
                "The largest field, with as many mines as are allowed.",
                [grid],
            );
        }
    }

    /// A sparse field of the greatest width and this height, or with `is_width` the other way round.
    pub fn side_test(&mut self, side: usize, is_width: bool) -> Option<Design> {
        let size = if is_width { self.fit(usize::MAX, side) } else { self.fit(side, usize::MAX) };
        let size =
            if self.shape.description().header.is_square() { self.fit(side, side) } else { size };
        let grid = self.scatter(
            size,
            10,
            if self.shape.description().puzzle == Puzzle::Detector { 5 } else { 0 },
        );
        let is_as_asked = side == if is_width { grid.cols } else { grid.rows };
        is_as_asked.then(|| Design {
            name: format!("size-{size}"),
            purpose: format!("A field of {size}."),
            fields: vec![grid],
            stream: None,
        })
    }

    pub fn first(self) -> Option<Design> {
        self.designs.into_iter().next()
    }

    pub fn finish(mut self) -> Vec<Design> {
        let mut seen = HashSet::new();
        let is_new: Vec<bool> =
            self.designs.iter().map(|design| seen.insert(&design.fields)).collect();
        let mut is_new = is_new.into_iter();
        self.designs.retain(|_| is_new.next() == Some(true));
        self.designs.sort_by_cached_key(|design| design.bytes(self.shape));
        self.designs
    }
}
