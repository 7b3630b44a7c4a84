//! The scheduler, which tells each worker which stage to run next.
//!
//! Items are numbered in the order in which they are taken. `order` may cut an item into several
//! parts, and parts have a numbering of their own.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::lock;
use super::parallelism::MAX_IN_FLIGHT;
use super::queue::ReorderQueue;
use crate::model::error::Error;

/// No item is ordered while the parts between `order` and `emit` hold this many bytes.
pub(super) const MAX_BYTES_IN_FLIGHT: usize = 12 << 20;

/// What `emit` returns. `Break` ends the job early, without an error.
pub(crate) type Emitted = Result<ControlFlow<()>, Error>;

/// The result of `work` on one part, on its way to `emit`.
pub(super) struct FinishedPart<Done> {
    pub done: Done,
    /// The memory that the part holds.
    pub bytes: usize,
    /// Whether this is the last part of its item.
    pub ends_item: bool,
}

/// A turn in a serial stage. No other worker enters that stage until this one reports back.
pub(super) enum WorkerTask<Loaded, Done> {
    /// Take and load item number `index`. So far, `emitted` items have left the pipeline.
    Take {
        index: u64,
        emitted: u64,
    },
    /// Order `item`, which gives part number `index`, and work on that part.
    Order {
        index: u64,
        item: Loaded,
    },
    Emit(FinishedPart<Done>),
}

/// What a worker reports at the end of each stage.
pub(super) enum Event<Loaded, Done> {
    Took(Supply),
    Loaded { index: u64, item: Loaded },
    Ordered { bytes: usize, rest: Option<Loaded> },
    Worked { index: u64, part: FinishedPart<Done> },
    Emitted { bytes: usize, ends_item: bool, result: Emitted },
}

/// What the latest call of `take` showed about the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    /// `take` gave an item, and more may follow.
    Open,
    /// `take` had nothing when this many items had been emitted.
    Idle { emitted: u64 },
    /// `take` gave the last item.
    Ended,
}

/// Where every item and every worker is.
struct ScheduleState<Loaded, Done> {
    supply: Supply,
    /// Whether a worker is in `take`.
    is_taking: bool,
    order_queue: ReorderQueue<Loaded>,
    emit_queue: ReorderQueue<FinishedPart<Done>>,
    items_taken: u64,
    parts_ordered: u64,
    /// The number of items of which every part has been emitted.
    items_emitted: u64,
    /// The memory that the parts between `order` and `emit` hold.
    bytes_in_flight: usize,
    /// Maximum number of items in flight, and also of parts.
    window: u64,
    sleeping_workers: usize,
    /// The number of workers beyond the number of cores. That many are left asleep.
    surplus_workers: usize,
    /// How the job ended. It is `None` while the job runs.
    result: Option<Result<(), Error>>,
}

impl<Loaded, Done> ScheduleState<Loaded, Done> {
    fn can_emit(&self) -> bool {
        self.emit_queue.is_ready()
    }

    fn can_order(&self) -> bool {
        let parts_in_flight = self.parts_ordered - self.emit_queue.entered();
        self.order_queue.is_ready()
            && self.bytes_in_flight < MAX_BYTES_IN_FLIGHT
            && parts_in_flight < self.window
    }

    fn can_take(&self) -> bool {
        let may_have_input = match self.supply {
            Supply::Open => true,
            Supply::Idle { emitted } => emitted < self.items_emitted,
            Supply::Ended => false,
        };
        let items_in_flight = self.items_taken - self.items_emitted;
        may_have_input && !self.is_taking && items_in_flight < self.window
    }

    /// Claims a turn in the latest stage that can run.
    fn claim_task(&mut self) -> Option<WorkerTask<Loaded, Done>> {
        if self.can_emit() {
            let part = self.emit_queue.enter()?;
            Some(WorkerTask::Emit(part))
        } else if self.can_order() {
            let index = self.parts_ordered;
            self.parts_ordered += 1;
            let item = self.order_queue.enter()?;
            Some(WorkerTask::Order { index, item })
        } else if self.can_take() {
            self.is_taking = true;
            Some(WorkerTask::Take { index: self.items_taken, emitted: self.items_emitted })
        } else {
            None
        }
    }

    fn record(&mut self, event: Event<Loaded, Done>) {
        match event {
            Event::Took(supply) => self.record_take(supply),
            Event::Loaded { index, item } => self.order_queue.put(index, item),
            Event::Ordered { bytes, rest } => self.record_order(bytes, rest),
            Event::Worked { index, part } => self.emit_queue.put(index, part),
            Event::Emitted { bytes, ends_item, result } => {
                self.emit_queue.leave();
                self.bytes_in_flight -= bytes;
                if ends_item {
                    self.items_emitted += 1;
                }
                self.end_if_finished(result);
            }
        }
    }

    fn record_take(&mut self, supply: Supply) {
        self.is_taking = false;
        self.supply = supply;
        match supply {
            Supply::Open | Supply::Ended => self.items_taken += 1,
            Supply::Idle { .. } => {}
        }
    }

    fn record_order(&mut self, bytes: usize, rest: Option<Loaded>) {
        self.order_queue.leave();
        self.bytes_in_flight += bytes;
        if let Some(rest) = rest {
            self.order_queue.put_back(rest);
        }
    }

    /// Ends the job if `emit` has failed, has asked to stop, or has written the last part.
    fn end_if_finished(&mut self, emitted: Emitted) {
        let is_drained = self.supply == Supply::Ended && self.items_emitted == self.items_taken;
        match emitted {
            Ok(ControlFlow::Continue(())) if !is_drained => {}
            Ok(_) => self.result = Some(Ok(())),
            Err(error) => self.result = Some(Err(error)),
        }
    }
}

/// The state of a job behind one lock, and the means for idle workers to sleep.
pub(super) struct Schedule<Loaded, Done> {
    state: Mutex<ScheduleState<Loaded, Done>>,
    wake: Condvar,
}

impl<Loaded, Done> Schedule<Loaded, Done> {
    /// A schedule for one worker, with one item in flight.
    pub fn new() -> Self {
        let state = ScheduleState {
            supply: Supply::Open,
            is_taking: false,
            order_queue: ReorderQueue::new(),
            emit_queue: ReorderQueue::new(),
            items_taken: 0,
            parts_ordered: 0,
            items_emitted: 0,
            bytes_in_flight: 0,
            window: 1,
            sleeping_workers: 0,
            surplus_workers: 0,
            result: None,
        };
        Self { state: Mutex::new(state), wake: Condvar::new() }
    }

    /// Makes room for several `workers` on this many `cores`, with up to `window` items in flight.
    pub fn widen(&self, workers: usize, cores: usize, window: usize) {
        let mut state = lock(&self.state);
        state.window = window.min(MAX_IN_FLIGHT) as u64;
        state.surplus_workers = workers.saturating_sub(cores);
    }

    /// Frees a serial stage, for a worker that goes on to the parallel stage after it.
    pub fn report(&self, event: Event<Loaded, Done>) {
        let mut state = lock(&self.state);
        state.record(event);
        self.unlock_and_wake(state);
    }

    /// Records the end of a worker's last task, and waits for its next one.
    ///
    /// Returns `None` once the job has ended, or `max_parts` parts have been emitted.
    pub fn next_task(
        &self,
        last_event: Option<Event<Loaded, Done>>,
        max_parts: u64,
    ) -> Option<WorkerTask<Loaded, Done>> {
        let mut state = lock(&self.state);
        if let Some(event) = last_event {
            state.record(event);
        }

        while state.result.is_none() && state.emit_queue.entered() < max_parts {
            if let Some(task) = state.claim_task() {
                self.unlock_and_wake(state);
                return Some(task);
            }
            state.sleeping_workers += 1;
            state = self.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleeping_workers -= 1;
        }
        self.wake.notify_all();
        None
    }

    /// Ends the job from outside its stages.
    pub fn abandon(&self) {
        lock(&self.state).result = Some(Err(Error::cancelled()));
        self.wake.notify_all();
    }

    /// How the job ended, or `None` if it has not.
    pub fn take_result(&self) -> Option<Result<(), Error>> {
        lock(&self.state).result.take()
    }

    /// Unlocks the state, and wakes one sleeping worker if there is a task for it and a free core.
    fn unlock_and_wake(&self, state: MutexGuard<'_, ScheduleState<Loaded, Done>>) {
        let has_free_core = state.sleeping_workers > state.surplus_workers;
        let has_task = state.can_emit() || state.can_order() || state.can_take();
        drop(state);
        if has_free_core && has_task {
            self.wake.notify_one();
        }
    }
}
