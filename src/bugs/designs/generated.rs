//! Tests that may be too large to hold in memory, and so are kept as a way to make them.

use super::Design;
use super::budget::default_max_bytes;
use crate::bugs::grid::{Grid, read_fields};
use crate::bugs::sequence::FieldSequence;
use crate::corpus::Shape;
use crate::jobs::generate::Generator;
use crate::model::field::Size;
use crate::read::Input;

/// The wrong solutions are run on the first fields of a generated test, which are held in memory.
/// Those fields take about this many bytes, unless a single field is larger.
const MAX_HELD_BYTES: u64 = 2 << 20;

/// A field with more cells than this is not held at all.
const MAX_HELD_CELLS: u64 = 16 << 20;

/// No wrong solution needs more fields than this to show its bug.
const MAX_HELD_FIELDS: u64 = 1 << 16;

/// How many seeds are tried in the search for a first field that ends with a mine.
const SEEDS_TO_TRY: u64 = 1000;

/// All the fields of a test whose design holds only the first ones.
#[derive(Clone, Debug)]
pub(crate) enum GeneratedInput {
    Random(GeneratedFields),
    BoundaryTest(FieldSequence),
}

impl Design {
    /// The design of the boundary test that has these `fields`.
    pub(in crate::bugs) fn of_boundary_test(
        name: String,
        purpose: &str,
        fields: FieldSequence,
    ) -> Self {
        let mut held = Vec::new();
        let mut held_bytes = 0;
        for field in fields.fields().take(MAX_HELD_FIELDS as usize) {
            held_bytes += field.lengths.input;
            if held_bytes > MAX_HELD_BYTES && !held.is_empty() {
                break;
            }
            held.push(field.grid.clone());
        }
        let generated = Some(GeneratedInput::BoundaryTest(fields));
        Self { name, purpose: purpose.to_owned(), fields: held, generated }
    }
}

/// Random fields of one size. The first ends with a mine, so that a solution that loses the last
/// cell is known to be caught without being run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GeneratedFields {
    pub(super) count: u64,
    pub(in crate::bugs) size: Size,
    pub(super) seed: u64,
}

impl GeneratedFields {
    /// A generator that writes these fields.
    pub fn generator(&self, shape: Shape) -> Generator {
        let rows = self.size.rows;
        let cols = self.size.cols as u64;
        Generator::new(shape.format)
            .fields(self.count)
            .rows(rows..=rows)
            .cols(cols..=cols)
            .density_range(0.2..=0.6)
            .seed(self.seed)
    }

    /// Makes a test of these fields, from the first suitable seed at or after their own. Returns
    /// `None` if the fields are few enough to hold, or if the generator cannot keep to `shape`.
    pub(super) fn into_design(self, shape: Shape, name: &str, purpose: &str) -> Option<Design> {
        // The generator has no bound on the mines in a field.
        let bounds_mines = shape.max_possible_mines() < self.size.cells();
        if bounds_mines || !self.is_too_large_to_hold(shape) {
            return None;
        }

        let generated = self.with_mine_in_last_cell(shape)?;
        Some(Design {
            name: name.to_owned(),
            purpose: purpose.to_owned(),
            fields: generated.first_fields(shape)?,
            generated: Some(GeneratedInput::Random(generated)),
        })
    }

    fn is_too_large_to_hold(&self, shape: Shape) -> bool {
        let bytes = self.count.saturating_mul(shape.max_field_bytes(self.size));
        bytes > MAX_HELD_BYTES.max(default_max_bytes(shape)) || self.count > 2 * MAX_HELD_FIELDS
    }

    /// Advances the seed until the first field ends with a mine.
    fn with_mine_in_last_cell(self, shape: Shape) -> Option<Self> {
        for increment in 0..SEEDS_TO_TRY {
            let candidate = Self { seed: self.seed.wrapping_add(increment), ..self };
            if candidate.generator(shape).ends_first_field_with_mine().unwrap_or(false) {
                return Some(candidate);
            }
        }
        None
    }

    /// Generates the fields that are held in memory. Returns `None` if the generator refuses.
    fn first_fields(&self, shape: Shape) -> Option<Vec<Grid>> {
        if self.size.cells() > MAX_HELD_CELLS {
            return Some(Vec::new());
        }
        let fitting = MAX_HELD_BYTES / shape.max_field_bytes(self.size);
        let count = fitting.clamp(1, MAX_HELD_FIELDS).min(self.count);

        let mut text = Vec::new();
        self.generator(shape).fields(count).threads(1).write(&mut text).ok()?;
        let options = shape.read_options(1);
        let (_, fields) = read_fields(Input::slice(&text), &options, MAX_HELD_CELLS).ok()?;
        Some(fields)
    }
}
