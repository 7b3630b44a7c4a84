//! The flags that several commands share, and the parsers of flag values.
//!
//! The doc comment of a flag's field is its text in `--help`. A method that reads a file or prints
//! a warning says so, and a command calls it once, at its start.

mod dataset;
mod flags;
mod format;
mod limits;
mod problem;
mod values;

pub(super) use self::dataset::{DatasetArgs, GlobArgs};
pub(super) use self::flags::{CompareArgs, FieldRange, FirstField, Level, Strict};
pub(super) use self::format::{ReadFormat, WriteFormat, load_format};
pub(super) use self::limits::{ShapeArgs, SizeArgs};
pub(super) use self::problem::ProblemArgs;
pub(super) use self::values::{bytes, memory, one_of, part, seconds, share_range, side_range};
