//! The five stages that a caller supplies, and the loop in which each worker runs them.

use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::lock;
use super::parallelism::{Parallelism, thread_count};
use super::schedule::{Emitted, Event, FinishedPart, Schedule, Supply, WorkerTask};
use crate::model::error::Error;

/// Whether `take` may wait for its input.
///
/// It may wait only when nothing is in flight. Otherwise an earlier item could end the job while a
/// worker is blocked in a read that never returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    Allowed,
    Forbidden,
}

/// What `take` returns.
pub(crate) enum Taken<T> {
    Item(T),
    /// No input is ready, and waiting is forbidden. `take` is called again after the next `emit`.
    NotYet,
    /// The final item, after which `take` is not called again.
    Last(T),
}

/// What `order` returns. An item with much work in it can be passed on in several parts.
pub(crate) struct Ordered<Part, Loaded> {
    pub part: Part,
    /// The memory that the part holds until it is emitted.
    pub bytes: usize,
    /// What is left of the item. It is the next thing that `order` is given.
    pub rest: Option<Loaded>,
}

impl<Part, Loaded> Ordered<Part, Loaded> {
    /// A part that leaves nothing of its item.
    pub fn whole(part: Part, bytes: usize) -> Self {
        Self { part, bytes, rest: None }
    }
}

type TakeFn<'a, Raw> = &'a mut (dyn FnMut(Waiting) -> Taken<Raw> + Send);
type OrderFn<'a, Scratch, Loaded, Part> =
    &'a mut (dyn FnMut(&mut Scratch, Loaded) -> Ordered<Part, Loaded> + Send);
type EmitFn<'a, Done> = &'a mut (dyn FnMut(Done) -> Emitted + Send);
type ParallelFn<'a, Scratch, In, Out> = &'a (dyn Fn(&mut Scratch, In) -> Out + Sync);

/// The stages of one job.
///
/// An item is a `Raw` after `take`, a `Loaded` after `load`, one or more `Part`s after `order`, and
/// a `Done` for each part after `work`. `Scratch` is whatever a worker keeps between items.
pub(crate) struct Stages<'a, Scratch, Raw, Loaded, Part, Done> {
    pub take: TakeFn<'a, Raw>,
    pub load: ParallelFn<'a, Scratch, Raw, Loaded>,
    pub order: OrderFn<'a, Scratch, Loaded, Part>,
    pub work: ParallelFn<'a, Scratch, Part, Done>,
    pub emit: EmitFn<'a, Done>,
}

impl<Scratch: Default, Raw, Loaded: Send, Part, Done: Send>
    Stages<'_, Scratch, Raw, Loaded, Part, Done>
{
    /// Runs until the last item is emitted, or `emit` breaks or fails.
    pub fn run(self, threads: usize) -> Result<(), Error> {
        self.run_with(Parallelism { threads, ..Parallelism::STREAM })
    }

    pub(super) fn run_with(self, parallelism: Parallelism) -> Result<(), Error> {
        let pipeline = Pipeline {
            schedule: Schedule::new(),
            take: Mutex::new(self.take),
            load: self.load,
            order: Mutex::new(self.order),
            work: self.work,
            emit: Mutex::new(self.emit),
        };
        pipeline.run(parallelism)
    }
}

/// The `max_parts` of a worker that stays until the job ends.
const ALL_PARTS: u64 = u64::MAX;

/// A running job, which all its workers share.
///
/// The schedule lets one worker at a time into each serial stage, so nobody waits for these locks.
struct Pipeline<'a, Scratch, Raw, Loaded, Part, Done> {
    schedule: Schedule<Loaded, Done>,
    take: Mutex<TakeFn<'a, Raw>>,
    load: ParallelFn<'a, Scratch, Raw, Loaded>,
    order: Mutex<OrderFn<'a, Scratch, Loaded, Part>>,
    work: ParallelFn<'a, Scratch, Part, Done>,
    emit: Mutex<EmitFn<'a, Done>>,
}

impl<Scratch: Default, Raw, Loaded: Send, Part, Done: Send>
    Pipeline<'_, Scratch, Raw, Loaded, Part, Done>
{
    fn run(&self, parallelism: Parallelism) -> Result<(), Error> {
        // A short job ends here, without the cost of starting threads.
        let mut scratch = Scratch::default();
        self.run_worker(&mut scratch, parallelism.solo_parts);
        if let Some(result) = self.schedule.take_result() {
            return result;
        }

        let workers = parallelism.workers();
        match start_threads(workers - 1) {
            Some(pool) => pool.in_place_scope(|scope| {
                let cores = thread_count(parallelism.cores);
                self.schedule.widen(workers, cores, parallelism.window(workers.min(cores)));
                scope.spawn_broadcast(|_, _| self.run_worker(&mut Scratch::default(), ALL_PARTS));
                self.run_worker(&mut scratch, ALL_PARTS);
            }),
            None => self.run_worker(&mut scratch, ALL_PARTS),
        }
        self.schedule.take_result().unwrap_or(Ok(()))
    }

    /// Performs tasks until the job ends, or until `max_parts` parts have been emitted.
    fn run_worker(&self, scratch: &mut Scratch, max_parts: u64) {
        let _guard = AbandonOnPanic(&self.schedule);
        let mut last_event = None;
        while let Some(task) = self.schedule.next_task(last_event, max_parts) {
            let event = match task {
                WorkerTask::Take { index, emitted } => self.take_and_load(scratch, index, emitted),
                WorkerTask::Order { index, item } => self.order_and_work(scratch, index, item),
                WorkerTask::Emit(part) => self.emit(part),
            };
            last_event = Some(event);
        }
    }

    fn take_and_load(
        &self,
        scratch: &mut Scratch,
        index: u64,
        emitted: u64,
    ) -> Event<Loaded, Done> {
        let nothing_is_in_flight = index == emitted;
        let waiting = if nothing_is_in_flight { Waiting::Allowed } else { Waiting::Forbidden };
        let taken = lock(&self.take)(waiting);
        let (raw, supply) = match taken {
            Taken::Item(raw) => (raw, Supply::Open),
            Taken::Last(raw) => (raw, Supply::Ended),
            Taken::NotYet => return Event::Took(Supply::Idle { emitted }),
        };
        self.schedule.report(Event::Took(supply));

        let item = (self.load)(scratch, raw);
        Event::Loaded { index, item }
    }

    fn order_and_work(
        &self,
        scratch: &mut Scratch,
        index: u64,
        item: Loaded,
    ) -> Event<Loaded, Done> {
        let Ordered { part, bytes, rest } = lock(&self.order)(scratch, item);
        let ends_item = rest.is_none();
        self.schedule.report(Event::Ordered { bytes, rest });

        let done = (self.work)(scratch, part);
        Event::Worked { index, part: FinishedPart { done, bytes, ends_item } }
    }

    fn emit(&self, part: FinishedPart<Done>) -> Event<Loaded, Done> {
        let FinishedPart { done, bytes, ends_item } = part;
        let result = lock(&self.emit)(done);
        Event::Emitted { bytes, ends_item, result }
    }
}

/// Returns `None` if `count` is 0 or the system refuses threads. The caller then works alone.
fn start_threads(count: usize) -> Option<ThreadPool> {
    if count == 0 {
        return None;
    }
    ThreadPoolBuilder::new().num_threads(count).build().ok()
}

/// Ends the job when a caller's reader, writer or callback panics, so that the other workers
/// return and the panic reaches the caller.
struct AbandonOnPanic<'a, Loaded, Done>(&'a Schedule<Loaded, Done>);

impl<Loaded, Done> Drop for AbandonOnPanic<'_, Loaded, Done> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abandon();
        }
    }
}
