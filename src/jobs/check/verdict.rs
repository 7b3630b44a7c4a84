//! What a comparison finds, and the sentence for each finding.

use std::fmt;

use thiserror::Error as Wording;

use super::picture::Picture;
use crate::text::count;

/// What a judge forgives. Each forgives all that the one before does.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Compare {
    /// Byte for byte
    #[default]
    Exact,
    /// Forgive a BOM, UTF-16, CR, spaces at line ends, and blank lines or a missing LF at the end
    Trailing,
    /// Also forgive blank lines anywhere, and leading spaces
    Lines,
}

#[derive(Debug)]
pub(crate) enum Verdict {
    Accepted,
    PresentationError(Box<Finding>),
    WrongAnswer(Box<Finding>),
}

/// A place in the answer. Rows count from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Location {
    pub field: Option<u64>,
    pub row: Option<u64>,
    pub column: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Finding {
    pub location: Location,
    pub fault: Fault,
    /// The line of the output.
    pub line: u64,
    pub picture: Option<Picture>,
}

/// Text from the output is escaped.
#[derive(Debug, Wording)]
pub(crate) enum Fault {
    #[error("expected {expected}, got {got}")]
    Cell { expected: char, got: String },
    #[error("the row is too short: expected {}, got {got}", count(*.expected, "cell"))]
    ShortRow { expected: usize, got: usize },
    #[error("the row is too long: expected {}, got {got}", count(*.expected, "cell"))]
    LongRow { expected: usize, got: usize },
    #[error("the line is far too long")]
    EndlessLine,
    #[error("rows are missing: expected {}, got {got}", count(*.expected, "row"))]
    MissingRows { expected: u64, got: u64 },
    #[error("there is an extra row: expected {}, got more", count(*.0, "row"))]
    ExtraRow(u64),
    #[error("the field is missing: the output is empty")]
    EmptyOutput,
    #[error("the field is missing: the output ends before it")]
    MissingField,
    #[error("there is an extra field: the input has only {}", count(*.0, "field"))]
    ExtraField(u64),
    #[error("there is extra text after the last field")]
    ExtraText,
    #[error("the label `{0}` is missing")]
    MissingLabel(String),
    #[error("the label is wrong: expected `{expected}`, got `{got}`")]
    Label { expected: String, got: String },
    #[error("expected {} detected and {} undetected, got {} and {}", .expected[0], .expected[1], .got[0], .got[1])]
    Counts { expected: [String; 2], got: [String; 2] },
    #[error("expected the two counts `{expected}`, got `{got}`")]
    NotCounts { expected: String, got: String },
    #[error(transparent)]
    Whitespace(WhitespaceFault),
}

/// A difference in whitespace only.
#[derive(Clone, Copy, Debug, Wording)]
pub(crate) enum WhitespaceFault {
    #[error("the output starts with a byte-order mark")]
    Bom,
    #[error("the output is UTF-16")]
    Utf16,
    #[error("the line ends with a carriage return")]
    CarriageReturn,
    #[error("the line ends with spaces")]
    TrailingSpace,
    #[error("the last line has no line feed")]
    NoFinalLineFeed,
    #[error("there is a blank line after the last field")]
    BlankAtEnd,
    #[error("the line starts with spaces")]
    LeadingSpace,
    #[error("there is an extra blank line before it")]
    ExtraBlank,
    #[error("the blank line before it is missing")]
    MissingBlank,
}

impl WhitespaceFault {
    pub fn forgiven_by(self) -> Compare {
        match self {
            Self::LeadingSpace | Self::ExtraBlank | Self::MissingBlank => Compare::Lines,
            _ => Compare::Trailing,
        }
    }
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::PresentationError(_) => "presentation error",
            Self::WrongAnswer(_) => "wrong answer",
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Self::Accepted => None,
            Self::PresentationError(finding) | Self::WrongAnswer(finding) => Some(finding),
        }
    }
}

/// One line. The alternate form adds the line of the output and the picture.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { field, row, column } = self.location;
        let parts =
            [("field", field), ("row", row), ("column", column.map(|column| column as u64))];
        let parts: Vec<_> = parts
            .iter()
            .filter_map(|&(name, number)| Some(format!("{name} {}", number?)))
            .collect();
        if !parts.is_empty() {
            write!(f, "{}: ", parts.join(", "))?;
        }
        write!(f, "{}", self.fault)?;
        if f.alternate() {
            write!(f, "\nat line {} of the output", self.line)?;
            if let Some(picture) = &self.picture {
                write!(f, "\n\n{picture}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.finding().map_or(Ok(()), |finding| f.write_str(": ").and_then(|()| finding.fmt(f)))
    }
}
