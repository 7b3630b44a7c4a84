//! The ways in which an output can be wrong, and the sentence for each.

use super::whitespace::WhitespaceFault;
use crate::model::text::count;

/// What is wrong with an output. Any text that it quotes from the output is already escaped.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("expected {expected}, got {got}")]
    Cell { expected: String, got: String },
    #[error("the row is too short: expected {}, got {got}", count(*.expected, "cell"))]
    ShortRow { expected: usize, got: usize },
    #[error("the row is too long: expected {}, got {got}", count(*.expected, "cell"))]
    LongRow { expected: usize, got: usize },
    #[error("the row is wrong: expected `{expected}`, got `{got}`")]
    Row { expected: String, got: String },
    #[error("the hints are right, but there must be no space between them")]
    NeedsNoSpaces,
    #[error("the hints are right, but there must be one space between them")]
    NeedsSingleSpaces,
    /// Another fault, in a line with a control byte that may be its whole cause.
    #[error("{fault}; it holds the byte {byte}")]
    WithByte { fault: Box<Fault>, byte: String },
    #[error("the line is far too long")]
    EndlessLine,
    #[error("rows are missing: expected {}, got {got}", count(*.expected, "row"))]
    MissingRows { expected: u64, got: u64 },
    #[error("there is an extra row: expected {}, got more", count(*.expected, "row"))]
    ExtraRow { expected: u64 },
    #[error("there is an extra line below its answer: `{got}`")]
    ExtraLine { got: String },
    #[error("the field is missing: the output is empty")]
    EmptyOutput,
    #[error("the field is missing: the output ends before it")]
    MissingField,
    #[error("the field or its label is missing: the next label is that of field {next}")]
    SkippedField { next: u64 },
    #[error("there is an extra field: the input has only {}", count(*.expected, "field"))]
    ExtraField { expected: u64 },
    #[error("there is extra text after the last field")]
    ExtraText,
    #[error("the label `{expected}` is missing")]
    MissingLabel { expected: String },
    #[error("the label is wrong: expected `{expected}`, got `{got}`")]
    Label { expected: String, got: String },
    #[error(
        "expected {} detected and {} undetected, got {} and {}",
        .expected.detected, .expected.undetected, .got.detected, .got.undetected
    )]
    Counts { expected: BombCounts, got: BombCounts },
    #[error("expected the two counts `{expected}`, got `{got}`")]
    NotCounts { expected: String, got: String },
    #[error(transparent)]
    Whitespace(WhitespaceFault),
}

/// The two numbers on a line of a `detector` answer. A wrong one may be negative or huge.
#[derive(Debug)]
pub(crate) struct BombCounts {
    pub detected: i128,
    pub undetected: i128,
}

impl Fault {
    /// Whether later fields can still be looked for in the output.
    pub(super) fn may_have_later_fields(&self) -> bool {
        match self {
            Self::WithByte { fault, .. } => fault.may_have_later_fields(),
            Self::MissingRows { .. }
            | Self::ExtraRow { .. }
            | Self::ExtraLine { .. }
            | Self::SkippedField { .. }
            | Self::MissingLabel { .. }
            | Self::NotCounts { .. } => true,
            _ => self.keeps_lines_aligned(),
        }
    }

    /// Whether the next line of the output still stands for the next line of the answer, so that a
    /// comparison can go on past this fault.
    pub(super) fn keeps_lines_aligned(&self) -> bool {
        match self {
            Self::WithByte { fault, .. } => fault.keeps_lines_aligned(),
            Self::Cell { .. }
            | Self::ShortRow { .. }
            | Self::LongRow { .. }
            | Self::Row { .. }
            | Self::NeedsNoSpaces
            | Self::NeedsSingleSpaces
            | Self::Label { .. }
            | Self::Counts { .. }
            | Self::Whitespace(_) => true,
            Self::EndlessLine
            | Self::MissingRows { .. }
            | Self::ExtraRow { .. }
            | Self::ExtraLine { .. }
            | Self::EmptyOutput
            | Self::MissingField
            | Self::SkippedField { .. }
            | Self::ExtraField { .. }
            | Self::ExtraText
            | Self::MissingLabel { .. }
            | Self::NotCounts { .. } => false,
        }
    }
}
