//! Formats as data. No other code asks which format it has: it asks a [`Description`] for a
//! property.

mod answer;
mod built_in;
mod description;
mod file;
mod handle;
mod header;
mod neighbourhood;
pub(crate) mod one_line;
mod rows;

pub(crate) use answer::{AnswerFormat, Blank};
pub(crate) use description::{Description, Framing, PositionFormat, Puzzle};
pub use handle::{DescribedFormat, Format};
pub(crate) use header::{Header, HeaderFormat, HeaderNumber, PartialHeader, Quantity};
pub use neighbourhood::Neighbourhood;
pub(crate) use neighbourhood::Offset;
pub(crate) use rows::{BOMB, DETECTOR, RowFormat, SEPARATORS};
