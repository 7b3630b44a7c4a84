//! Who does what next. This knows the stages, but runs none of them.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::Error;

/// The most items between `take` and `emit`, whatever the thread count. This bounds memory.
pub(super) const MAX_IN_FLIGHT: usize = 20;
/// No item is ordered while this many bytes are between `order` and `emit`.
pub(super) const MAX_WEIGHT: usize = 12 << 20;

/// An item with the bytes that it holds.
pub(crate) struct Weighted<T> {
    pub item: T,
    pub bytes: usize,
}

pub(crate) type Emitted = Result<ControlFlow<()>, Error>;

/// A serial stage, which is its worker's alone until it reports on it.
pub(super) enum Task<Loaded, Done> {
    Take { index: u64, emitted: u64 },
    Order { index: u64, item: Loaded },
    Emit(Weighted<Done>),
}

pub(super) enum Event<Loaded, Done> {
    Took(Supply),
    Loaded { index: u64, item: Loaded },
    Ordered { bytes: usize },
    Worked { index: u64, done: Weighted<Done> },
    Emitted { bytes: usize, result: Emitted },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Flowing,
    /// `take` had nothing when this many items had been emitted.
    Dry {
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

struct Board<Loaded, Done> {
    supply: Supply,
    taking: bool,
    taken: u64,
    loaded: Queue<Loaded>,
    done: Queue<Weighted<Done>>,
    emitted: u64,
    weight: usize,
    /// The most items in flight.
    window: u64,
    sleepers: usize,
    /// The workers that there are no cores for. This many are left asleep.
    surplus: usize,
    outcome: Option<Result<(), Error>>,
}

impl<Loaded, Done> Board<Loaded, Done> {
    fn can_order(&self) -> bool {
        self.loaded.is_ready() && self.weight < MAX_WEIGHT
    }

    fn can_take(&self) -> bool {
        let supplied = match self.supply {
            Supply::Flowing => true,
            Supply::Dry { emitted } => emitted < self.emitted,
            Supply::Ended => false,
        };
        supplied && !self.taking && self.taken - self.emitted < self.window
    }

    /// The latest stage that has an item ready.
    fn claim(&mut self) -> Option<Task<Loaded, Done>> {
        if self.done.is_ready() {
            self.done.enter().map(Task::Emit)
        } else if self.can_order() {
            let index = self.loaded.front;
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
                self.taken += u64::from(!matches!(supply, Supply::Dry { .. }));
            }
            Event::Loaded { index, item } => self.loaded.put(index, item),
            Event::Ordered { bytes } => {
                (self.weight, self.loaded.busy) = (self.weight + bytes, false)
            }
            Event::Worked { index, done } => self.done.put(index, done),
            Event::Emitted { bytes, result } => {
                (self.weight, self.done.busy) = (self.weight - bytes, false);
                self.emitted += 1;
                let drained = self.supply == Supply::Ended && self.emitted == self.taken;
                if drained || !matches!(result, Ok(ControlFlow::Continue(()))) {
                    self.outcome = Some(result.map(drop));
                }
            }
        }
    }
}

pub(super) struct Schedule<Loaded, Done> {
    board: Mutex<Board<Loaded, Done>>,
    wake: Condvar,
}

impl<Loaded, Done> Schedule<Loaded, Done> {
    /// For one worker.
    pub fn new() -> Self {
        let board = Board {
            supply: Supply::Flowing,
            taking: false,
            taken: 0,
            loaded: Queue::new(),
            done: Queue::new(),
            emitted: 0,
            weight: 0,
            window: 1,
            sleepers: 0,
            surplus: 0,
            outcome: None,
        };
        Self { board: Mutex::new(board), wake: Condvar::new() }
    }

    pub fn widen(&self, workers: usize, cores: usize) {
        let mut board = self.lock();
        board.window = (2 * workers.min(cores) + 2).min(MAX_IN_FLIGHT) as u64;
        board.surplus = workers.saturating_sub(cores);
    }

    /// Frees a serial stage, for a worker that goes on with its item.
    pub fn report(&self, event: Event<Loaded, Done>) {
        let mut board = self.lock();
        board.record(event);
        self.leave(board);
    }

    /// Reports, and waits for a task. There is none once the job has ended, or `limit` items have
    /// been emitted.
    pub fn next(
        &self,
        event: Option<Event<Loaded, Done>>,
        limit: u64,
    ) -> Option<Task<Loaded, Done>> {
        let mut board = self.lock();
        event.into_iter().for_each(|event| board.record(event));
        while board.outcome.is_none() && board.emitted < limit {
            if let Some(task) = board.claim() {
                self.leave(board);
                return Some(task);
            }
            board.sleepers += 1;
            board = self.wake.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.sleepers -= 1;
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

    fn lock(&self) -> MutexGuard<'_, Board<Loaded, Done>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Unlocks the board, and wakes one sleeper if there is work on it and a core to do it.
    fn leave(&self, board: MutexGuard<'_, Board<Loaded, Done>>) {
        let wanted = board.sleepers > board.surplus
            && (board.done.is_ready() || board.can_order() || board.can_take());
        drop(board);
        if wanted {
            self.wake.notify_one();
        }
    }
}
