//! What a comparison finds, and the sentence for each finding.

use std::fmt;

use super::picture::Picture;
use super::whitespace::Whitespace;
use crate::model::text::count;

/// What [`Solver::check`](crate::Solver::check) finds.
///
/// It displays as one line. The alternate form, `{:#}`, adds a picture of the cells around a fault.
#[derive(Debug)]
pub struct Verdict(pub(super) Option<Box<Finding>>, pub(super) Option<WrongFields>);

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
    #[error("the hints are right, but there must be {0} between them")]
    Spacing(&'static str),
    #[error("{0}; it holds the byte {1}")]
    WithByte(Box<Fault>, String),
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
    Whitespace(Whitespace),
}

impl Verdict {
    pub(crate) const ACCEPTED: Self = Self(None, None);

    /// Whether the output is right, but for any whitespace that the comparison forgives.
    pub fn is_accepted(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the output is not accepted, though only its whitespace is wrong.
    pub fn is_presentation_error(&self) -> bool {
        matches!(self.finding(), Some(Finding { fault: Fault::Whitespace(_), .. }))
    }

    /// Whether the first fault is a wrong hint or count, in a line that is laid out rightly.
    pub(crate) fn has_wrong_value(&self) -> bool {
        let fault = self.finding().map(|finding| &finding.fault);
        matches!(fault, Some(Fault::Cell { .. } | Fault::Counts { .. }))
    }

    /// The field at fault, from 1.
    pub fn field(&self) -> Option<u64> {
        self.finding()?.location.field
    }

    /// The row at fault within that field, from 1.
    pub fn row(&self) -> Option<u64> {
        self.finding()?.location.row
    }

    /// The cell at fault within that row, from 1.
    pub fn column(&self) -> Option<u64> {
        self.finding()?.location.column.map(|column| column as u64)
    }

    /// The line of the output at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.finding().map(|finding| finding.line)
    }

    pub(crate) fn name(&self) -> &'static str {
        match self.0 {
            None => "accepted",
            Some(_) if self.is_presentation_error() => "presentation error",
            Some(_) => "wrong answer",
        }
    }

    /// The wrong fields, if the comparison went on past the first.
    pub(crate) fn wrong_fields(&self) -> Option<&WrongFields> {
        self.1.as_ref()
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        self.0.as_deref()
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

/// The most wrong fields that are described.
const MOST_LISTED: usize = 20;

/// How far a comparison goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reporting {
    FirstFault,
    EveryField,
}

#[derive(Debug, Default)]
pub(crate) struct WrongFields {
    pub count: u64,
    /// The place and the sentence of the first fault in each of the first few.
    pub listed: Vec<(Location, String)>,
    /// The line of the output at which the lines stop matching the fields, if they do.
    pub stopped_at: Option<u64>,
    last_field: Option<u64>,
}

impl WrongFields {
    pub(super) fn add(&mut self, finding: &Finding) {
        let is_past_the_end = matches!(finding.fault, Fault::ExtraField(_) | Fault::ExtraText);
        if finding.location.field > self.last_field && !is_past_the_end {
            (self.count, self.last_field) = (self.count + 1, finding.location.field);
            if self.listed.len() < MOST_LISTED {
                self.listed.push((finding.location, finding.to_string()));
            }
        }
    }

    /// Whether this field is already counted.
    pub(super) fn has(&self, field: u64) -> bool {
        self.last_field == Some(field)
    }
}

impl Fault {
    /// Whether the next line of the output still stands for the next line of the answer.
    pub(super) fn keeps_lines_aligned(&self) -> bool {
        match self {
            Self::WithByte(fault, _) => fault.keeps_lines_aligned(),
            Self::Cell { .. }
            | Self::ShortRow { .. }
            | Self::LongRow { .. }
            | Self::Row { .. }
            | Self::Spacing(_)
            | Self::Label { .. }
            | Self::Counts { .. }
            | Self::Whitespace(_) => true,
            _ => false,
        }
    }
}
