//! The extreme kinds of field that a dataset should have, and the traits that they are told by.

use strum::{IntoStaticStr, VariantArray};

use crate::corpus::Shape;
use crate::model::field::Size;

/// What one field shows.
#[derive(Clone, Copy)]
pub(super) struct FieldTraits {
    pub size: Size,
    /// Bit `n` is set if the digit `n` occurs: as a hint, or for `detector` as a cell.
    pub digits: u16,
    /// No cell is a mine.
    pub is_empty: bool,
    /// Every cell is a mine.
    pub is_full: bool,
}

impl FieldTraits {
    pub fn has_nonzero_digit(self) -> bool {
        self.digits >> 1 != 0
    }
}

/// A kind of field that is at a bound of the problem. It converts to its name in a report.
#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
pub(super) enum Extreme {
    #[strum(serialize = "one cell")]
    OneCell,
    #[strum(serialize = "one row")]
    OneRow,
    #[strum(serialize = "one column")]
    OneColumn,
    #[strum(serialize = "most rows")]
    MaxRows,
    #[strum(serialize = "most columns")]
    MaxColumns,
    #[strum(serialize = "largest field")]
    MaxSize,
    #[strum(serialize = "empty field")]
    Empty,
    #[strum(serialize = "full field")]
    Full,
}

impl Extreme {
    /// Whether `field` is of this kind, in a problem whose largest field is `max_size`.
    pub fn is_shown_by(self, field: FieldTraits, max_size: Size) -> bool {
        let size = field.size;
        match self {
            Self::OneCell => size.cells() == 1,
            // A single cell counts as a row or a column only if none can be longer.
            Self::OneRow => size.rows == 1 && (size.cols > 1 || max_size.cols == 1),
            Self::OneColumn => size.cols == 1 && (size.rows > 1 || max_size.rows == 1),
            Self::MaxRows => size.rows == max_size.rows,
            Self::MaxColumns => size.cols == max_size.cols,
            Self::MaxSize => size == max_size,
            Self::Empty => field.is_empty,
            Self::Full => field.is_full,
        }
    }

    /// Whether the format of `shape` can have such a field. One with squares or with a fixed size
    /// cannot have all of them.
    pub fn can_occur(self, shape: Shape) -> bool {
        let example = match self {
            Self::OneCell => Size::new(1, 1),
            Self::OneRow => Size::new(1, shape.max_size.cols),
            Self::OneColumn => Size::new(shape.max_size.rows, 1),
            Self::MaxRows | Self::MaxColumns | Self::MaxSize | Self::Empty | Self::Full => {
                return true;
            }
        };
        shape.description().header.allows_size(example)
    }
}
