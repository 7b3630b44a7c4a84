//! The values that the entries of the catalogue share.

use crate::bugs::wrong::WrongSolution;
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::model::field::Size;

/// The values of the fields that an entry leaves out. They describe a bug that applies to every
/// format, and that a single field of one cell can show. Every entry must set the first four.
pub(super) const DEFAULTS: WrongSolution = WrongSolution {
    name: "",
    bug: Bug::Neighbours(Lookup::Correct),
    mistake: "",
    would_be_caught_by: "",
    min_sizes: &[Size::new(1, 1)],
    min_fields: 1,
    whitespace_fault: None,
    applies_to: |_| true,
};

// These are common values of `min_sizes`.
pub(super) const TWO_CELLS: &[Size] = &[Size::new(1, 2), Size::new(2, 1)];
pub(super) const THREE_CELLS: &[Size] = &[Size::new(1, 3), Size::new(3, 1), Size::new(2, 2)];
pub(super) const THREE_IN_LINE: &[Size] = &[Size::new(1, 3), Size::new(3, 1)];

/// Room for four cells that do not all touch each other, as they do in a square of 2 by 2.
pub(super) const MORE_THAN_A_SQUARE: &[Size] =
    &[Size::new(1, 4), Size::new(4, 1), Size::new(2, 3), Size::new(3, 2)];
