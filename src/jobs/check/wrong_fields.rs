//! Counting the wrong fields of an output, in a comparison that goes on past the first.

use super::fault::Fault;
use super::verdict::{Finding, ListedField, Location, WrongFields};
use crate::model::field::Size;

/// Maximum number of wrong fields that a verdict describes. Any others are only counted.
const MAX_LISTED_FIELDS: usize = 20;

/// A field that the comparison has reached.
#[derive(Clone, Copy, Default)]
pub(super) struct ReachedField {
    pub number: u64,
    pub size: Size,
    /// Where its label, or else its first line, starts in the output. It is `None` if the output
    /// lacks that line.
    pub output_offset: Option<u64>,
}

/// A wrong field, with its first fault.
pub(super) struct WrongField {
    pub field: ReachedField,
    pub location: Location,
    pub fault: String,
}

/// Counts each wrong field once.
#[derive(Default)]
pub(super) struct WrongFieldCounter {
    pub totals: WrongFields,
    pub current: ReachedField,
    /// An extra row is found only at the start of the next field, so the one before is kept too.
    previous: ReachedField,
    /// The number of the last field that was counted.
    last_counted: Option<u64>,
    /// The wrong fields that have not been taken yet. It is `None` if nobody takes them.
    untaken: Option<Vec<WrongField>>,
}

impl WrongFieldCounter {
    /// A counter that also keeps each wrong field for [`Self::take_new`].
    pub fn keeping_fields() -> Self {
        Self { untaken: Some(Vec::new()), ..Self::default() }
    }

    pub fn reach(&mut self, field: ReachedField) {
        self.previous = std::mem::replace(&mut self.current, field);
    }

    /// Counts the field of `finding`, unless it is counted already. That is the current field or
    /// the one before it.
    pub fn add(&mut self, finding: &Finding) {
        let location = finding.location;
        let is_past_the_end = matches!(finding.fault, Fault::ExtraField { .. } | Fault::ExtraText);
        // `None` is less than any number, so a finding without a field is never new.
        let is_new_field = location.field > self.last_counted;
        if is_past_the_end || !is_new_field {
            return;
        }
        self.last_counted = location.field;

        self.totals.count += 1;
        if self.totals.listed.len() < MAX_LISTED_FIELDS {
            self.totals.listed.push(ListedField { location, message: finding.to_string() });
        }
        if let Some(untaken) = &mut self.untaken {
            let is_current = location.field == Some(self.current.number);
            let field = if is_current { self.current } else { self.previous };
            untaken.push(WrongField { field, location, fault: finding.fault.to_string() });
        }
    }

    pub fn has_counted_current(&self) -> bool {
        self.last_counted == Some(self.current.number)
    }

    /// The wrong fields that have been counted since the last call, in order.
    pub fn take_new(&mut self) -> Vec<WrongField> {
        self.untaken.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
