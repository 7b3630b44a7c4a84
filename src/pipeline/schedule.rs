//! The scheduler, which tells each worker which stage to run next.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::model::error::Error;

/// The most items between `take` and `emit`, whatever the thread count. This bounds memory.
pub(super) const MAX_IN_FLIGHT: usize = 20;
/// No item is ordered while this many bytes are between `order` and `emit`.
pub(super) const MAX_WEIGHT: usize = 12 << 20;

/// A part of an item, with the bytes that it holds.
pub(super) struct Weighted<T> {
    pub item: T,
    pub bytes: usize,
    pub ends_item: bool,
}

pub(crate) type Emitted = Result<ControlFlow<()>, Error>;

/// A turn in a serial stage. No other worker enters that stage until this one reports back.
pub(super) enum Task<Loaded, Done> {
    Take { index: u64, emitted: u64 },
    Order { index: u64, item: Loaded },
    Emit(Weighted<Done>),
}

pub(super) enum Event<Loaded, Done> {
    Took(Supply),
    Loaded { index: u64, item: Loaded },
    Ordered { bytes: usize, rest: Option<Loaded> },
    Worked { index: u64, done: Weighted<Done> },
    Emitted { bytes: usize, ends_item: bool, result: Emitted },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Open,
    /// `take` had nothing when this many items had been emitted.
    Idle {
        emitted: u64,
    },
    /// The last item has been taken.
    Ended,
}

/// Items that arrive in any order, and wait for a serial stage in the order taken.
struct Queue<T> {
    front: u64,
    slots: VecDeque<Option<T>>,
    /// A worker is in the stage.
    busy: bool,
}

impl<T> Queue<T> {
    fn new() -> Self {
        Self { front: 0, slots: VecDeque::new(), busy: false }
    }

    fn put(&mut self, index: u64, item: T) {
        let slot = (index - self.front) as usize;
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.slots[slot] = Some(item);
    }

    fn is_ready(&self) -> bool {
        !self.busy && matches!(self.slots.front(), Some(Some(_)))
    }

    fn enter(&mut self) -> Option<T> {
        self.busy = true;
        self.front += 1;
        self.slots.pop_front().flatten()
    }
}

struct State<Loaded, Done> {
    supply: Supply,
    taking: bool,
    taken: u64,
    loaded: Queue<Loaded>,
    done: Queue<Weighted<Done>>,
    /// The parts that have entered `order`.
    ordered: u64,
    /// The items of which every part has been emitted.
    emitted: u64,
    weight: usize,
    /// The most items in flight.
    window: u64,
    sleepers: usize,
    /// The number of workers beyond the number of cores. That many are left asleep.
    surplus: usize,
    outcome: Option<Result<(), Error>>,
}

impl<Loaded, Done> State<Loaded, Done> {
    fn can_order(&self) -> bool {
        self.loaded.is_ready()
            && self.weight < MAX_WEIGHT
            && self.ordered - self.done.front < self.window
    }

    fn can_take(&self) -> bool {
        let supplied = match self.supply {
            Supply::Open => true,
            Supply::Idle { emitted } => emitted < self.emitted,
            Supply::Ended => false,
        };
        supplied && !self.taking && self.taken - self.emitted < self.window
    }

    /// The latest stage that has an item ready.
    fn claim(&mut self) -> Option<Task<Loaded, Done>> {
        if self.done.is_ready() {
            self.done.enter().map(Task::Emit)
        } else if self.can_order() {
            let index = self.ordered;
            self.ordered += 1;
            self.loaded.enter().map(|item| Task::Order { index, item })
        } else if self.can_take() {
            self.taking = true;
            Some(Task::Take { index: self.taken, emitted: self.emitted })
        } else {
            None
        }
    }

    fn record(&mut self, event: Event<Loaded, Done>) {
        match event {
            Event::Took(supply) => {
                (self.supply, self.taking) = (supply, false);
                self.taken += u64::from(!matches!(supply, Supply::Idle { .. }));
            }
            Event::Loaded { index, item } => self.loaded.put(index, item),
            Event::Ordered { bytes, rest } => {
                (self.weight, self.loaded.busy) = (self.weight + bytes, false);
                if rest.is_some() {
                    self.loaded.front -= 1;
                    self.loaded.slots.push_front(rest);
                }
            }
            Event::Worked { index, done } => self.done.put(index, done),
            Event::Emitted { bytes, ends_item, result } => {
                (self.weight, self.done.busy) = (self.weight - bytes, false);
                self.emitted += u64::from(ends_item);
                let drained = self.supply == Supply::Ended && self.emitted == self.taken;
                if drained || !matches!(result, Ok(ControlFlow::Continue(()))) {
                    self.outcome = Some(result.map(drop));
                }
            }
        }
    }
}

pub(super) struct Schedule<Loaded, Done> {
    state: Mutex<State<Loaded, Done>>,
    wake: Condvar,
}

impl<Loaded, Done> Schedule<Loaded, Done> {
    /// For one worker.
    pub fn new() -> Self {
        let state = State {
            supply: Supply::Open,
            taking: false,
            taken: 0,
            loaded: Queue::new(),
            done: Queue::new(),
            ordered: 0,
            emitted: 0,
            weight: 0,
            window: 1,
            sleepers: 0,
            surplus: 0,
            outcome: None,
        };
        Self { state: Mutex::new(state), wake: Condvar::new() }
    }

    pub fn widen(&self, workers: usize, cores: usize, window: usize) {
        let mut state = self.lock();
        state.window = window.min(MAX_IN_FLIGHT) as u64;
        state.surplus = workers.saturating_sub(cores);
    }

    /// Frees a serial stage, for a worker that goes on with its item.
    pub fn report(&self, event: Event<Loaded, Done>) {
        let mut state = self.lock();
        state.record(event);
        self.leave(state);
    }

    /// Reports, and waits for a task. There is none once the job has ended, or `limit` parts have
    /// been emitted.
    pub fn next(
        &self,
        event: Option<Event<Loaded, Done>>,
        limit: u64,
    ) -> Option<Task<Loaded, Done>> {
        let mut state = self.lock();
        event.into_iter().for_each(|event| state.record(event));
        while state.outcome.is_none() && state.done.front < limit {
            if let Some(task) = state.claim() {
                self.leave(state);
                return Some(task);
            }
            state.sleepers += 1;
            state = self.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
        self.wake.notify_all();
        None
    }

    /// Ends the job from outside its stages.
    pub fn abandon(&self) {
        self.lock().outcome = Some(Err(Error::cancelled()));
        self.wake.notify_all();
    }

    /// `None` while the job has not ended.
    pub fn take_outcome(&self) -> Option<Result<(), Error>> {
        self.lock().outcome.take()
    }

    fn lock(&self) -> MutexGuard<'_, State<Loaded, Done>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Unlocks the state, and wakes one sleeper if there is work on it and a core to do it.
    fn leave(&self, state: MutexGuard<'_, State<Loaded, Done>>) {
        let wanted = state.sleepers > state.surplus
            && (state.done.is_ready() || state.can_order() || state.can_take());
        drop(state);
        if wanted {
            self.wake.notify_one();
        }
    }
}
