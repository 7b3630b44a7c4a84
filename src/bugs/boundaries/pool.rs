//! The few hundred fields that all the boundary tests of one shape are made of.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::bugs::designs::{Density, MAX_SIDE, TestBuilder};
use crate::bugs::grid::{Cell, Grid};
use crate::bugs::offsets::{Cursor, TestFile};
use crate::bugs::sequence::SharedField;
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::Puzzle;

/// There is a small field of every size up to this side, so that together they can fill any gap.
const MAX_SMALL_SIDE: usize = 16;
/// The large fields have random sides of up to this length.
const MAX_LARGE_SIDE: usize = 100;
const LARGE_FIELDS: usize = 64;
/// Even where the limits allow more, a field takes at most this many bytes.
pub(super) const MAX_FIELD_BYTES: u64 = 4 << 20;
/// In the detector puzzle, this percentage of the cells are detectors.
const DETECTOR_PERCENT: usize = 10;

pub(crate) struct FieldPool {
    pub(super) shape: Shape,
    pub(super) seed: u64,
    /// The longest comes first.
    pub small: Vec<Arc<SharedField>>,
    /// The longest comes first.
    pub large: Vec<Arc<SharedField>>,
    /// Tall fields of one column, which have the fewest cells for their length.
    pub(super) narrow: Vec<Arc<SharedField>>,
    /// A field that is as large as the limits allow.
    pub largest: Arc<SharedField>,
    /// The smallest field without a mine, and the smallest that is full of them.
    pub smallest: [Arc<SharedField>; 2],
    /// A small field whose header has numbers of two digits.
    pub short_target: Arc<SharedField>,
    /// A field whose header has numbers of three digits.
    pub(super) long_target: Arc<SharedField>,
    /// The field that has the longest answer for its own length.
    pub(super) most_expanding: Arc<SharedField>,
}

impl FieldPool {
    /// Draws fields that keep to `shape`, and that each fit into `max_bytes`. It is `None` if not
    /// even the smallest does.
    pub fn new(shape: Shape, seed: u64, max_bytes: u64) -> Option<Self> {
        let max_bytes = max_bytes.min(MAX_FIELD_BYTES);
        let min_size = shape.description().header.fixed_size.unwrap_or(Size::new(1, 1));
        if shape.max_field_bytes(min_size) > max_bytes {
            return None;
        }
        let mut painter = Painter { builder: TestBuilder::new(shape, seed, None), max_bytes };

        let smallest = painter.empty_and_full(1);
        let mut extremes = smallest.to_vec();
        extremes.extend(painter.empty_and_full(MAX_LARGE_SIDE));
        Some(Self {
            shape,
            seed,
            small: painter.small_fields(),
            large: painter.large_fields(),
            narrow: painter.narrow_fields(),
            largest: painter.random(MAX_SIDE, MAX_SIDE),
            short_target: painter.random(12, 13),
            long_target: painter.random(MAX_LARGE_SIDE, MAX_LARGE_SIDE),
            most_expanding: most_expanding(&smallest[0], &extremes, shape),
            smallest,
        })
    }

    /// The small and the large fields.
    pub(super) fn all(&self) -> impl Iterator<Item = &Arc<SharedField>> {
        self.large.iter().chain(&self.small)
    }
}

/// Makes fields, each of the allowed size that is nearest to the one asked for.
pub(super) struct Painter {
    pub builder: TestBuilder,
    pub max_bytes: u64,
}

impl Painter {
    fn fit(&self, rows: usize, cols: usize) -> Size {
        self.builder.fit_within(rows, cols, self.max_bytes)
    }

    pub fn random(&mut self, rows: usize, cols: usize) -> Arc<SharedField> {
        let shape = self.builder.shape;
        let detectors = match shape.description().puzzle {
            Puzzle::Hints => 0,
            Puzzle::Detector => DETECTOR_PERCENT,
        };
        let mines = self.builder.random.between(20, 60);
        let grid = self.builder.scatter(self.fit(rows, cols), Density { mines, detectors });
        SharedField::new(grid, shape)
    }

    fn empty_and_full(&mut self, side: usize) -> [Arc<SharedField>; 2] {
        let size = self.fit(side, side);
        let grids = [Grid::filled(size, Cell::Safe), self.builder.scatter_mines(size, 100)];
        grids.map(|grid| SharedField::new(grid, self.builder.shape))
    }

    fn small_fields(&mut self) -> Vec<Arc<SharedField>> {
        let mut sizes = Vec::new();
        for rows in 1..=MAX_SMALL_SIDE {
            sizes.extend((1..=MAX_SMALL_SIDE).map(|cols| self.fit(rows, cols)));
        }
        self.one_of_each(sizes)
    }

    fn large_fields(&mut self) -> Vec<Arc<SharedField>> {
        let max_size = self.fit(MAX_LARGE_SIDE, MAX_LARGE_SIDE);
        let mut sizes = vec![max_size];
        for _ in 1..LARGE_FIELDS {
            let rows = self.builder.random.between(1, max_size.rows as usize);
            let cols = self.builder.random.between(1, max_size.cols);
            sizes.push(self.fit(rows, cols));
        }
        self.one_of_each(sizes)
    }

    fn narrow_fields(&mut self) -> Vec<Arc<SharedField>> {
        let heights = MAX_LARGE_SIDE * 3 / 4..=MAX_LARGE_SIDE;
        self.one_of_each(heights.map(|rows| self.fit(rows, 1)).collect())
    }

    /// A random field for each different size, with the longest first.
    fn one_of_each(&mut self, mut sizes: Vec<Size>) -> Vec<Arc<SharedField>> {
        sizes.sort_by_key(|size| (size.rows, size.cols));
        sizes.dedup();
        let mut fields: Vec<_> =
            sizes.iter().map(|size| self.random(size.rows as usize, size.cols)).collect();
        fields.sort_by_key(|field| Reverse(field.lengths.input));
        fields
    }
}

/// Whichever of `first` and `others` has the longest answer for its own length.
fn most_expanding(
    first: &Arc<SharedField>,
    others: &[Arc<SharedField>],
    shape: Shape,
) -> Arc<SharedField> {
    // A field that comes late in an input has a longer label than the first.
    const TYPICAL_COUNT: u64 = 10_000;
    let expansion = |field: &SharedField| {
        let end = Cursor::at_start(shape.description(), 0).after(field.lengths, TYPICAL_COUNT);
        end.offset(TestFile::Answer) as f64 / end.offset(TestFile::Input) as f64
    };

    let mut best = first;
    for field in others {
        if expansion(field) > expansion(best) {
            best = field;
        }
    }
    Arc::clone(best)
}
