//! A test that is too large to hold. It is kept as a job for the generator.

use super::Design;
use crate::bugs::grid::{Grid, read_fields};
use crate::corpus::Shape;
use crate::jobs::generate::Generator;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::read::Input;

/// The wrong solutions are tried on the first fields, up to about this many bytes, or on one field of up to
/// this many cells.
const RATED_BYTES: u64 = 2 << 20;
const RATED_CELLS: u64 = 16 << 20;
/// No wrong solution needs more fields than this.
const RATED_FIELDS: u64 = 1 << 16;

/// Random fields of one size, of which the first ends with a mine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream {
    pub fields: u64,
    pub size: Size,
    seed: u64,
}

impl Stream {
    /// A test of these fields, if they are too many to hold and the generator can keep to the shape.
    pub(super) fn design(
        shape: Shape,
        fields: u64,
        size: Size,
        seed: u64,
        [name, purpose]: [&str; 2],
    ) -> Option<Design> {
        let bytes = shape.field_bytes(size);
        let is_large = fields.saturating_mul(bytes)
            > RATED_BYTES.max(super::default_max_bytes(shape))
            || fields > 2 * RATED_FIELDS;
        (is_large && shape.most_mines() >= size.cells()).then_some(())?;
        let streams = (0..1000).map(|more| Self { fields, size, seed: seed.wrapping_add(more) });
        let stream = streams
            .into_iter()
            .find(|stream| stream.generator(shape).ends_first_field_with_mine().unwrap_or(false))?;
        let rated = if size.cells() > RATED_CELLS {
            0
        } else {
            (RATED_BYTES / bytes).clamp(1, RATED_FIELDS).min(fields)
        };
        let fields =
            if rated == 0 { Vec::new() } else { stream.first_fields(shape, rated).ok()? };
        Some(Design {
            name: name.to_owned(),
            purpose: purpose.to_owned(),
            fields,
            stream: Some(stream),
        })
    }

    pub fn generator(&self, shape: Shape) -> Generator {
        let (rows, cols) = (self.size.rows, self.size.cols as u64);
        Generator::new(shape.format)
            .fields(self.fields)
            .rows(rows..=rows)
            .cols(cols..=cols)
            .density_range(0.2..=0.6)
            .seed(self.seed)
    }

    fn first_fields(&self, shape: Shape, count: u64) -> Result<Vec<Grid>, Error> {
        let mut text = Vec::new();
        self.generator(shape).fields(count).threads(1).write(&mut text)?;
        read_fields(Input::slice(&text), &shape.read_options(1), RATED_CELLS)
            .map(|(_, fields)| fields)
    }
}
