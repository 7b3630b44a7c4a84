//! The patterns of generated fields.

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::names::parse_name;

/// Where a [`Generator`](crate::Generator) puts mines or bombs. Detectors are scattered over every pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    /// Each cell on its own, at the density.
    #[default]
    Random,
    /// Nowhere.
    Empty,
    /// Everywhere.
    Full,
    /// On every other cell, from the top left corner.
    Checker,
    /// Along the four edges.
    Border,
    /// In crowded 4x4 squares with empty ground between, at the density overall.
    Clusters,
    /// One of the other six for each field.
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
    /// What `Mixed` draws from. Stored seeds depend on this list.
    pub(super) const MIXED: [Self; 6] =
        [Self::Random, Self::Empty, Self::Full, Self::Checker, Self::Border, Self::Clusters];
}
