//! Generating an input for a caller that reads it, and so sets the pace.

use std::collections::VecDeque;
use std::io::{self, Read};

use bytes::Bytes;

use super::Generator;
use super::make::{Producer, Scratch};
use super::plan::Amount;
use super::queue::{Answers, WorkQueue};
use crate::jobs::leading_blank::LeadingBlank;
use crate::model::error::Error;
use crate::model::field::{MAX_POSITIONS, Size};
use crate::read::Input;

impl Generator {
    /// Runs `job` on the input, which is generated on the reading thread, as far as it is read.
    pub(crate) fn with_input<T>(
        &self,
        job: impl FnOnce(Input) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let plan = self.plan_for_writing()?;
        let mut text = PulledText {
            producer: self.producer(&plan, Answers::Unwanted)?,
            queue: WorkQueue::new(&plan, self.chunk_len, Answers::Unwanted),
            scratch: Scratch::default(),
            leading_blank: LeadingBlank::of_input(plan.format),
            unread: VecDeque::new(),
            closing: Some(plan.format.closing()),
        };
        if let Amount::Fields(count) = plan.amount {
            text.add(plan.format.opening(count).into());
        }
        job(Input::stored_reader(text))
    }

    /// The size of each field. No cell is generated, unless that is needed to count the fields.
    pub(crate) fn field_sizes(&self) -> Result<impl Iterator<Item = Size>, Error> {
        let plan = self.plan()?;
        let indices = plan.fields_before..plan.fields_before + self.count_fields(&plan)?;
        Ok(indices.map(move |index| plan.size(index)))
    }

    /// Fails if writing would, although the settings are valid. That happens only to a field with
    /// too many positions, so only an input that could have one is generated.
    pub(crate) fn require_listable_mines(&self) -> Result<(), Error> {
        let has_positions = self.format.description().positions.is_some();
        if has_positions && self.checked_max_size()?.cells() > MAX_POSITIONS {
            self.write(io::sink())?;
        }
        Ok(())
    }
}

/// A reader that makes the next work item whenever it has run out of text.
struct PulledText<'a> {
    producer: Producer<'a>,
    queue: WorkQueue<'a>,
    scratch: Scratch,
    leading_blank: LeadingBlank,
    /// The text that has been made and not yet read. None of these pieces is empty.
    unread: VecDeque<Bytes>,
    /// What follows the last field. It is `None` once it has been added.
    closing: Option<Vec<u8>>,
}

impl PulledText<'_> {
    fn add(&mut self, text: Bytes) {
        let kept = self.leading_blank.strip(&text);
        if !kept.is_empty() {
            self.unread.push_back(text.slice_ref(kept));
        }
    }

    /// Makes more text, and returns false if there is no more to make.
    fn make_more(&mut self) -> Result<bool, Error> {
        if !self.queue.is_finished() {
            let generated = self.producer.make(self.queue.next_item().item, &mut self.scratch)?;
            self.add(generated.header.into());
            self.add(generated.text);
        } else if let Some(closing) = self.closing.take() {
            self.add(closing.into());
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

impl Read for PulledText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(text) = self.unread.front_mut() {
                let len = text.len().min(buffer.len());
                buffer[..len].copy_from_slice(&text.split_to(len));
                if text.is_empty() {
                    self.unread.pop_front();
                }
                return Ok(len);
            }
            if !self.make_more().map_err(Error::into_io)? {
                return Ok(0);
            }
        }
    }
}
