//! The parts of an error that the library and the command word differently.
//!
//! The library names a setting in plain words, where the command names its flag. An error holds
//! these as data, so that each caller can word them.

use std::fmt;

/// An option of a job. Its flag is its name with hyphens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Setting {
    Rows,
    Cols,
    Fields,
    Size,
    Density,
    Detectors,
    Part,
    #[strum(serialize = "max rows")]
    MaxRows,
    #[strum(serialize = "max cols")]
    MaxCols,
    #[strum(serialize = "max fields")]
    MaxFields,
    Tests,
    #[strum(serialize = "max bytes")]
    MaxBytes,
    /// The subtasks as a whole.
    Subtask,
    /// The subtask with this number, from 1.
    #[strum(serialize = "subtask")]
    OneSubtask {
        number: usize,
    },
    #[strum(serialize = "time limit")]
    TimeLimit,
    Memory,
    Files,
    Words,
}

/// What to do about an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Advice {
    /// Advice whose wording suits every caller.
    Text(String),
    /// The format was guessed, or could not be.
    NameFormat,
    /// The format of a set of tests was detected, and its answers contradict that.
    NameFormatOrManifest,
    /// The manifest of a set cannot be read.
    RestoreManifest,
    /// The row holds a cell of the built-in format with this name.
    CellOfFormat(&'static str),
    /// The input reads well in the built-in formats with these names.
    TryFormats(Vec<&'static str>),
    /// The built-in formats with these names all read the input, and give different answers.
    ChooseFormat(Vec<&'static str>),
    /// A field is past limits that an option can raise.
    RaiseLimits,
    /// An input has more fields than a problem allows.
    RaiseMaxFields,
    /// An input is larger than a problem allows.
    RaiseMaxBytes,
    /// The input is not canonical text, and tidying can rewrite it.
    Tidy,
    /// More fields may follow the header of zeros that ends the input.
    Join,
    /// A dataset is larger than its judge accepts.
    ShrinkDataset,
    /// The size asked for is too large for a dataset, though not for the generator.
    UseGenerator,
    /// The names of the files do not show which are inputs and which are answers.
    NamePatterns,
    /// An existing file is in the way of an output.
    Force,
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::NameFormat => f.write_str("name the format"),
            Self::NameFormatOrManifest => {
                f.write_str("name the format, or put the set's manifest beside it")
            }
            Self::RestoreManifest => f.write_str("restore the manifest, or name the format"),
            Self::CellOfFormat(name) => write!(f, "that is a cell of another format; try {name}"),
            Self::TryFormats(names) => {
                write!(f, "this looks like the format {}", names.join(" or "))
            }
            Self::ChooseFormat(names) => {
                write!(f, "name the format; those that fit are {}", names.join(", "))
            }
            Self::RaiseLimits => f.write_str("the limits on rows and columns can be raised"),
            Self::RaiseMaxFields => f.write_str("the limit on fields can be raised"),
            Self::RaiseMaxBytes => f.write_str("the limit on bytes can be raised"),
            Self::Tidy => f.write_str("tidying rewrites the input as canonical text"),
            Self::Join => f.write_str("tidying joins the fields that follow it"),
            Self::ShrinkDataset => f.write_str("ask for smaller tests, or fewer"),
            Self::UseGenerator => f.write_str("the generator makes larger files"),
            Self::Force => f.write_str("it can be replaced by force"),
            Self::NamePatterns => f.write_str("name the tests X.in and X.out"),
        }
    }
}
