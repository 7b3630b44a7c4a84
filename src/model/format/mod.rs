//! Formats as data. No other code asks which format it has: it asks a [`Description`] for a property.

mod answer;
mod description;
mod document;
mod file;
mod header;
mod named;
mod neighbourhood;
mod rows;
mod spec;

pub(crate) use answer::{AnswerFormat, Blank};
pub(crate) use description::{Description, Framing, PositionFormat, Puzzle};
pub(crate) use header::{Header, HeaderNumber, PartialHeader, Quantity};
pub use named::Format;
pub(crate) use neighbourhood::Offset;
pub use neighbourhood::{Neighbourhood, Neighbours};

pub(crate) use rows::{BOMB, DETECTOR, RowFormat, SEPARATORS};
pub use spec::FormatSpec;
