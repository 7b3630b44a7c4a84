//! The patterns of generated fields.

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::names::parse_name;

/// Where a [`Generator`](crate::Generator) puts mines or bombs.
///
/// Detectors are scattered at random, whatever the pattern is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    /// Each cell is a mine with the probability of the density, independently of the others.
    #[default]
    Random,
    /// No cell is a mine.
    Empty,
    /// Every cell is a mine.
    Full,
    /// Mines alternate with safe cells as on a chessboard, starting in the top left corner.
    Checker,
    /// Mines line the four edges.
    Border,
    /// Mines crowd into some 4x4 squares, and the others are empty. The overall density is kept.
    Clusters,
    /// Each field gets one of the other six patterns at random.
    Mixed,
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// Reads the name of a variant.
    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("pattern", name)
    }
}

impl Pattern {
    /// The patterns that `Mixed` draws from. Stored seeds depend on this list and its order.
    pub(super) const MIXED: [Self; 6] =
        [Self::Random, Self::Empty, Self::Full, Self::Checker, Self::Border, Self::Clusters];
}
