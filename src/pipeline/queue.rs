//! The queue before a serial stage, which puts the results of a parallel stage back in order.

use std::collections::VecDeque;

/// Items that arrive in any order, and enter a serial stage one at a time, in the order of their
/// indices.
pub(super) struct ReorderQueue<T> {
    /// The index of the item that enters next, which belongs in the first slot.
    next_index: u64,
    /// A slot is `None` until its item arrives.
    slots: VecDeque<Option<T>>,
    /// Whether a worker is in the stage.
    is_busy: bool,
}

impl<T> ReorderQueue<T> {
    pub fn new() -> Self {
        Self { next_index: 0, slots: VecDeque::new(), is_busy: false }
    }

    /// The number of items that have entered the stage.
    pub fn entered(&self) -> u64 {
        self.next_index
    }

    pub fn put(&mut self, index: u64, item: T) {
        let slot = (index - self.next_index) as usize;
        if slot >= self.slots.len() {
            self.slots.resize_with(slot + 1, || None);
        }
        self.slots[slot] = Some(item);
    }

    /// Puts what is left of the item that entered last at the front, so that it enters again.
    pub fn put_back(&mut self, rest: T) {
        self.next_index -= 1;
        self.slots.push_front(Some(rest));
    }

    /// Whether the stage is free, and its next item has arrived.
    pub fn is_ready(&self) -> bool {
        !self.is_busy && matches!(self.slots.front(), Some(Some(_)))
    }

    /// Takes the next item, and holds the stage until [`Self::leave`]. The queue must be ready.
    pub fn enter(&mut self) -> Option<T> {
        self.is_busy = true;
        self.next_index += 1;
        self.slots.pop_front().flatten()
    }

    pub fn leave(&mut self) {
        self.is_busy = false;
    }
}
