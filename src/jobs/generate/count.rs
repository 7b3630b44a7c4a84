//! Finding how many fields a generator makes, and dividing them into parts.

use std::ops::ControlFlow;

use super::Generator;
use super::plan::{Amount, Plan};
use super::queue::{Answers, WorkQueue};
use crate::model::error::{Error, Setting};
use crate::model::field::MAX_FIRST_FIELD;
use crate::model::format::Framing;
use crate::model::part::Part;
use crate::model::progress::Progress;
use crate::model::text::count;

impl Generator {
    /// A generator of one `part` of this one's fields. Their answers keep the numbers that they
    /// have in the whole. It fails if the part has no field.
    pub(crate) fn only_part(self, part: Part) -> Result<Self, Error> {
        let total = self.count_fields(&self.plan()?)?;
        let indices = part.field_indices(total);
        if indices.is_empty() {
            let fields = count(total, "field");
            let message = format!("part {part} has no field, since the whole input has {fields}");
            return Err(Error::bad_setting(Setting::Part, message));
        }
        if indices.end > MAX_FIRST_FIELD {
            let message = format!("part {part} goes past field {MAX_FIRST_FIELD}");
            return Err(Error::bad_setting(Setting::Part, message));
        }
        Ok(Self { fields_before: indices.start, ..self.fields(indices.end - indices.start) })
    }

    /// A generator of the same input, whose amount is a number of fields.
    pub(crate) fn with_counted_fields(self) -> Result<Self, Error> {
        let total = self.count_fields(&self.plan()?)?;
        Ok(self.fields(total))
    }

    /// The plan, with a number of fields as its amount if that is needed in advance. It is needed
    /// if it is written first, or if the queue cannot tell how long each field will be.
    pub(super) fn plan_for_writing(&self) -> Result<Plan, Error> {
        let mut plan = self.plan()?;
        if plan.format.framing == Framing::Count || plan.format.positions.is_some() {
            plan.amount = Amount::Fields(self.count_fields(&plan)?);
        }
        Ok(plan)
    }

    /// How many fields there will be. If the amount is a size in bytes, that takes a dry run.
    pub(super) fn count_fields(&self, plan: &Plan) -> Result<u64, Error> {
        match plan.amount {
            Amount::Fields(count) => Ok(count),
            Amount::Bytes(_) if plan.format.positions.is_none() => self.count_by_sizes(plan),
            Amount::Bytes(bytes) => self.count_by_generating(plan, bytes),
        }
    }

    /// Counts fields that are written as rows, whose length follows from their size alone.
    fn count_by_sizes(&self, plan: &Plan) -> Result<u64, Error> {
        let mut queue = WorkQueue::new(plan, self.chunk_len, Answers::Unwanted);
        while !queue.is_finished() {
            queue.next_item();
            // A dry run makes no progress, but the caller may want to cancel it.
            self.observer.report_or_cancel(Progress::default())?;
        }
        Ok(queue.fields())
    }

    /// Counts the fields that it takes to reach `bytes` with lists of positions, whose length is
    /// known only once they have been made.
    fn count_by_generating(&self, plan: &Plan, bytes: u64) -> Result<u64, Error> {
        let endless = Plan { amount: Amount::Fields(u64::MAX), ..plan.clone() };
        let mut bytes_left = bytes.max(1);
        let mut fields = 0;
        self.produce(&endless, Answers::Unwanted, &mut |generated| {
            let ends = &generated.field_ends;
            fields += match ends.iter().position(|&end| u64::from(end) >= bytes_left) {
                Some(last_needed) => last_needed as u64 + 1,
                None => ends.len() as u64,
            };
            bytes_left = bytes_left.saturating_sub(generated.text.len() as u64);
            self.observer.report_or_cancel(Progress::default())?;
            Ok(if bytes_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(fields)
    }
}
