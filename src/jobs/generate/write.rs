//! Running a generator: its fields are made in parallel, and written in order.

use std::io::Write;
use std::ops::ControlFlow;

use super::Generator;
use super::make::{Generated, Producer};
use super::plan::{Amount, Plan};
use super::queue::{Answers, WeightedItem, WorkQueue};
use crate::engine::Joiner;
use crate::jobs::leading_blank::LeadingBlank;
use crate::model::error::Error;
use crate::model::progress::Progress;
use crate::model::summary::Summary;
use crate::pipeline::{Emitted, Ordered, Stages, Taken};
use crate::simd::SimdLevel;

impl Generator {
    /// Writes the input, and its answer if there is a writer for that.
    pub(super) fn run(
        &self,
        input: &mut (dyn Write + Send),
        mut answer: Option<&mut (dyn Write + Send)>,
    ) -> Result<Summary, Error> {
        let plan = self.plan_for_writing()?;
        let format = plan.format;
        let estimated_bytes = self.estimated_bytes();

        let leading_blank = LeadingBlank::of_input(format);
        let mut input = InputWriter { output: input, leading_blank, bytes: 0 };
        if let Amount::Fields(count) = plan.amount {
            input.write(&format.opening(count))?;
        }

        let answers = if answer.is_some() { Answers::Wanted } else { Answers::Unwanted };
        let mut joiner = Joiner::default();
        let queue = self.produce(&plan, answers, &mut |generated| {
            input.write(&generated.header)?;
            input.write(&generated.text)?;
            if let Some(output) = &mut answer
                && let Some(generated_answer) = generated.answer
            {
                output.write_all(&joiner.join(generated_answer)).map_err(Error::write)?;
            }
            let total = estimated_bytes.max(input.bytes);
            self.observer.report_or_cancel(Progress { done: input.bytes, total: Some(total) })?;
            Ok(ControlFlow::Continue(()))
        })?;

        input.write(&format.closing())?;
        input.output.flush().map_err(Error::write)?;
        if let Some(output) = answer {
            output.flush().map_err(Error::write)?;
        }
        Ok(Summary {
            fields: queue.fields(),
            cells: queue.cells,
            bytes: input.bytes,
            ..Summary::empty(self.format)
        })
    }

    /// Whether the last cell of the first field is a mine. Only the row of that cell is generated.
    pub(crate) fn ends_first_field_with_mine(&self) -> Result<bool, Error> {
        let plan = self.plan()?;
        let producer = self.producer(&plan, Answers::Unwanted)?;
        let field = plan.field(0);
        let last_row = field.size.rows - 1..field.size.rows;
        let text = producer.paint_rows(&field, last_row, &mut Vec::new());
        Ok(text.ends_with(&[plan.format.rows.mine, b'\n']))
    }

    /// Makes the fields of `plan` in parallel, and hands them to `emit` in order. Returns the
    /// queue, which has counted them.
    pub(super) fn produce<'a>(
        &self,
        plan: &'a Plan,
        answers: Answers,
        emit: &mut (dyn FnMut(Generated) -> Emitted + Send),
    ) -> Result<WorkQueue<'a>, Error> {
        let producer = self.producer(plan, answers)?;
        let mut queue = WorkQueue::new(plan, self.work_item_len(answers), answers);
        let stages = Stages {
            take: &mut |_| {
                let item = queue.next_item();
                if queue.is_finished() { Taken::Last(item) } else { Taken::Item(item) }
            },
            load: &|_, item| item,
            order: &mut |_, WeightedItem { item, bytes }| Ordered::whole(item, bytes),
            work: &|scratch, item| producer.make(item, scratch),
            emit: &mut |generated| emit(generated?),
        };
        stages.run(self.threads)?;
        Ok(queue)
    }

    pub(super) fn producer<'a>(
        &self,
        plan: &'a Plan,
        answers: Answers,
    ) -> Result<Producer<'a>, Error> {
        let simd = match self.simd {
            Some(simd) => simd,
            None => SimdLevel::chosen()?,
        };
        let engine = if answers == Answers::Wanted { Some(self.engine) } else { None };
        Ok(Producer::new(plan, simd, engine, self.work_item_len(answers)))
    }

    /// About how many bytes of input a work item makes.
    fn work_item_len(&self, answers: Answers) -> usize {
        match answers {
            // A work item's text and its answer together take about the memory of one chunk.
            Answers::Wanted => self.chunk_len.div_ceil(2),
            Answers::Unwanted => self.chunk_len,
        }
    }
}

/// Writes the generated input, and counts its bytes.
struct InputWriter<'a> {
    output: &'a mut (dyn Write + Send),
    leading_blank: LeadingBlank,
    bytes: u64,
}

impl InputWriter<'_> {
    fn write(&mut self, text: &[u8]) -> Result<(), Error> {
        let text = self.leading_blank.strip(text);
        self.bytes += text.len() as u64;
        self.output.write_all(text).map_err(Error::write)
    }
}
