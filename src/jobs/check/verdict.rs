//! What a comparison finds, and where.

use std::fmt;

use super::fault::Fault;
use super::picture::Picture;

/// The result of [`Solver::check`](crate::Solver::check): the output is accepted, or has a fault.
///
/// It displays as one line. The alternate form, `{:#}`, adds a picture of the cells around the
/// fault.
#[derive(Debug)]
pub struct Verdict {
    /// The first fault. It is `None` if the output is accepted.
    pub(super) finding: Option<Box<Finding>>,
    pub(super) wrong_fields: Option<WrongFields>,
}

impl Verdict {
    pub(crate) const ACCEPTED: Self = Self { finding: None, wrong_fields: None };

    /// Whether the output is right, apart from any whitespace that the comparison forgives.
    pub fn is_accepted(&self) -> bool {
        self.finding.is_none()
    }

    /// Whether the output is rejected only because of its whitespace.
    pub fn is_presentation_error(&self) -> bool {
        matches!(self.fault(), Some(Fault::Whitespace(_)))
    }

    /// Whether the first fault is a wrong hint or count, in a line that has the right layout.
    pub(crate) fn has_wrong_value(&self) -> bool {
        matches!(self.fault(), Some(Fault::Cell { .. } | Fault::Counts { .. }))
    }

    /// Whether the output starts with something other than the first field's label.
    pub(crate) fn lacks_first_label(&self) -> bool {
        let is_about_label =
            matches!(self.fault(), Some(Fault::MissingLabel { .. } | Fault::Label { .. }));
        is_about_label && self.field() == Some(1)
    }

    /// Whether the output is right up to the end of the first field, and has no second.
    #[cfg(feature = "cli")]
    pub(crate) fn ends_after_first_field(&self) -> bool {
        matches!(self.fault(), Some(Fault::MissingField)) && self.field() == Some(2)
    }

    /// The number of the field with the fault, counted from 1, if the fault is in a field.
    pub fn field(&self) -> Option<u64> {
        self.finding()?.location.field
    }

    /// The row of that field, counted from 1, if the fault is in a row.
    pub fn row(&self) -> Option<u64> {
        self.finding()?.location.row
    }

    /// The cell of that row, counted from 1, if the fault is in a cell.
    pub fn column(&self) -> Option<u64> {
        let column = self.finding()?.location.column?;
        Some(column as u64)
    }

    /// The line of the output with the fault, counted from 1. It is `None` if the output is
    /// accepted.
    pub fn line(&self) -> Option<u64> {
        self.finding().map(|finding| finding.line)
    }

    /// The kind of verdict, as a judge would name it.
    pub(crate) fn name(&self) -> &'static str {
        if self.is_accepted() {
            "accepted"
        } else if self.is_presentation_error() {
            "presentation error"
        } else {
            "wrong answer"
        }
    }

    /// The wrong fields, if the comparison was asked to report every field.
    pub(crate) fn wrong_fields(&self) -> Option<&WrongFields> {
        self.wrong_fields.as_ref()
    }

    /// The first fault and its place, unless the output is accepted.
    pub(crate) fn finding(&self) -> Option<&Finding> {
        self.finding.as_deref()
    }

    fn fault(&self) -> Option<&Fault> {
        self.finding().map(|finding| &finding.fault)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Some(finding) = self.finding() {
            f.write_str(": ")?;
            finding.fmt(f)?;
        }
        Ok(())
    }
}

/// A place in the answer, as exact as is known. Every number counts from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Location {
    pub field: Option<u64>,
    pub row: Option<u64>,
    pub column: Option<usize>,
}

impl Location {
    /// The place of a fault that belongs to no field.
    pub(super) const NO_FIELD: Self = Self { field: None, row: None, column: None };

    pub(super) fn in_field(number: u64) -> Self {
        Self { field: Some(number), ..Self::NO_FIELD }
    }

    /// The parts that are known, such as `field 2` and `row 1`.
    fn parts(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some(field) = self.field {
            parts.push(format!("field {field}"));
        }
        if let Some(row) = self.row {
            parts.push(format!("row {row}"));
        }
        if let Some(column) = self.column {
            parts.push(format!("column {column}"));
        }
        parts
    }
}

/// A fault, and where it is.
///
/// It displays as one line. The alternate form adds the line of the output and the picture.
#[derive(Debug)]
pub(crate) struct Finding {
    pub location: Location,
    pub fault: Fault,
    /// The line of the output, from 1.
    pub line: u64,
    pub picture: Option<Picture>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.location.parts();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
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

/// What a verdict says of all the wrong fields.
#[derive(Debug, Default)]
pub(crate) struct WrongFields {
    pub count: u64,
    /// The first few of them.
    pub listed: Vec<ListedField>,
    /// The line of the output at which the comparison had to stop, if its lines no longer matched
    /// up with the answer's.
    pub stopped_at: Option<u64>,
}

/// The first fault in one wrong field.
#[derive(Debug)]
pub(crate) struct ListedField {
    pub location: Location,
    pub message: String,
}
