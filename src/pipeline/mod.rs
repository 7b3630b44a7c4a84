//! A parallel map that keeps its items in order, and bounds how many are in flight.
//!
//! Every item passes five stages: `take`, `load`, `order`, `work` and `emit`. `load` and `work`
//! run on many items at once. The other three see one item at a time, in the order taken.
//!
//! There is no reader or writer thread. Each worker picks the latest stage that has an item ready
//! and nobody in it, so an item usually stays on one core, in its cache, from `take` to `emit`. A
//! worker whose item is not next in line leaves it for whoever gets there, and takes another.
//!
//! Departures made for speed:
//! - The calling thread is a worker, and starts the others only when the input proves long.
//! - No thread spins. A worker wakes a sleeping one only when work is waiting and a core is free.

pub(crate) mod buffer;
mod schedule;

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::schedule::{Event, MAX_IN_FLIGHT, Schedule, Supply, Task, Weighted};
use crate::model::error::Error;

pub(crate) use schedule::Emitted;

/// How a job uses threads and memory.
#[derive(Clone, Copy)]
struct Parallelism {
    /// Here and in `cores`, 0 asks the system.
    threads: usize,
    /// How many threads can run at once.
    cores: usize,
    /// The number of items that the calling thread handles before any other thread starts.
    solo_items: u64,
    /// The items in flight for each worker that can run, and for all of them together.
    items_per_worker: usize,
    most_items: usize,
}

impl Parallelism {
    /// For the chunks of one text. This many of them, with their answers, fit in 32 MiB.
    const STREAM: Self =
        Self { threads: 0, cores: 0, solo_items: 2, items_per_worker: 2, most_items: 16 };

    /// Long items vary in time, so more are allowed in flight to keep the threads busy behind a
    /// slow one.
    fn long_items(threads: usize) -> Self {
        let (items_per_worker, most_items) = (MAX_IN_FLIGHT, MAX_IN_FLIGHT);
        Self { threads, cores: threads, solo_items: 0, items_per_worker, most_items }
    }
}

/// The threads that a job uses when asked for `wanted`, where 0 means one per core.
pub(crate) fn thread_count(wanted: usize) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    NonZeroUsize::new(wanted).map_or_else(cores, NonZeroUsize::get).min(MAX_IN_FLIGHT)
}

/// The same for a job on one text.
pub(crate) fn stream_thread_count(wanted: usize) -> usize {
    thread_count(wanted).min(Parallelism::STREAM.most_items)
}

/// Whether `take` may wait for its input.
///
/// It may only when nothing is in flight. Otherwise an item could end the job while a worker
/// sits in a read that never returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    Allowed,
    Forbidden,
}

pub(crate) enum Taken<T> {
    Item(T),
    /// Only where waiting is forbidden: ask again when an item has been emitted.
    NotYet,
    Last(T),
}

/// What `order` makes of an item. An item with much work in it can be passed on in parts.
pub(crate) struct Ordered<Part, Loaded> {
    pub part: Part,
    /// The memory that the part will take.
    pub bytes: usize,
    /// What is left of the item, to be ordered next.
    pub rest: Option<Loaded>,
}

impl<Part, Loaded> Ordered<Part, Loaded> {
    pub fn whole(part: Part, bytes: usize) -> Self {
        Self { part, bytes, rest: None }
    }
}

/// `Scratch` is whatever a worker keeps between items.
pub(crate) struct Stages<'a, Scratch, Raw, Loaded, Part, Done> {
    pub take: &'a mut (dyn FnMut(Waiting) -> Taken<Raw> + Send),
    pub load: &'a (dyn Fn(&mut Scratch, Raw) -> Loaded + Sync),
    pub order: &'a mut (dyn FnMut(&mut Scratch, Loaded) -> Ordered<Part, Loaded> + Send),
    pub work: &'a (dyn Fn(&mut Scratch, Part) -> Done + Sync),
    pub emit: &'a mut (dyn FnMut(Done) -> Emitted + Send),
}

impl<Scratch: Default, Raw, Loaded: Send, Part, Done: Send>
    Stages<'_, Scratch, Raw, Loaded, Part, Done>
{
    /// Runs until the last item is emitted, or `emit` breaks or fails.
    pub fn run(self, threads: usize) -> Result<(), Error> {
        self.run_on(Parallelism { threads, ..Parallelism::STREAM })
    }

    fn run_on(self, plan: Parallelism) -> Result<(), Error> {
        let schedule = Schedule::new();
        // The schedule lets one worker at a time into each of these, so nobody waits for the locks.
        let (take, order, emit) =
            (Mutex::new(self.take), Mutex::new(self.order), Mutex::new(self.emit));
        let perform = |task, scratch: &mut Scratch| match task {
            Task::Take { index, emitted } => {
                let waiting = if index == emitted { Waiting::Allowed } else { Waiting::Forbidden };
                let (raw, supply) = match enter(&take)(waiting) {
                    Taken::Item(raw) => (raw, Supply::Open),
                    Taken::Last(raw) => (raw, Supply::Ended),
                    Taken::NotYet => return Event::Took(Supply::Idle { emitted }),
                };
                schedule.report(Event::Took(supply));
                Event::Loaded { index, item: (self.load)(scratch, raw) }
            }
            Task::Order { index, item } => {
                let Ordered { part, bytes, rest } = enter(&order)(scratch, item);
                let ends_item = rest.is_none();
                schedule.report(Event::Ordered { bytes, rest });
                Event::Worked {
                    index,
                    done: Weighted { item: (self.work)(scratch, part), bytes, ends_item },
                }
            }
            Task::Emit(Weighted { item, bytes, ends_item }) => {
                Event::Emitted { bytes, ends_item, result: enter(&emit)(item) }
            }
        };
        let serve = |scratch: &mut Scratch, limit| {
            let _guard = AbandonOnPanic(&schedule);
            let mut event = None;
            while let Some(task) = schedule.next(event, limit) {
                event = Some(perform(task, scratch));
            }
        };

        let mut scratch = Scratch::default();
        serve(&mut scratch, plan.solo_items);
        if let Some(outcome) = schedule.take_outcome() {
            return outcome;
        }
        let workers = thread_count(plan.threads).min(plan.most_items);
        match helpers(workers - 1) {
            Some(pool) => pool.in_place_scope(|scope| {
                let cores = thread_count(plan.cores);
                let window = plan.items_per_worker * workers.min(cores) + 2;
                schedule.widen(workers, cores, window.min(plan.most_items));
                scope.spawn_broadcast(|_, _| serve(&mut Scratch::default(), u64::MAX));
                serve(&mut scratch, u64::MAX);
            }),
            None => serve(&mut scratch, u64::MAX),
        }
        schedule.take_outcome().unwrap_or(Ok(()))
    }
}

/// Runs `work` on several of `items` at once, and `emit` on the results in the items' order.
pub(crate) fn for_each_in_order<Item: Send, Done: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    threads: usize,
    work: impl Fn(Item) -> Done + Sync,
    emit: impl FnMut(Done) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let (items, work, emit) = (items.into_iter(), &work, &Mutex::new(emit));
    let mut jobs = items.map(|item| -> Job {
        Box::new(move || {
            let done = work(item);
            Box::new(move || enter(emit)(done))
        })
    });
    run_jobs(&mut jobs, threads)
}

/// The work on one item, which returns the step that emits its result. Hiding the item's type lets
/// the compiler build the scheduler once for all callers.
type Job<'a> = Box<dyn FnOnce() -> EmitStep<'a> + Send + 'a>;
type EmitStep<'a> = Box<dyn FnOnce() -> Result<(), Error> + Send + 'a>;

fn run_jobs(jobs: &mut (dyn Iterator<Item = Job> + Send), threads: usize) -> Result<(), Error> {
    let mut jobs = jobs.peekable();
    let threads = thread_count(threads).min(jobs.size_hint().1.unwrap_or(usize::MAX)).max(1);
    Stages {
        take: &mut |_| match (jobs.next(), jobs.peek()) {
            (job, Some(_)) => Taken::Item(job),
            (job, None) => Taken::Last(job),
        },
        load: &|(): &mut (), job| job,
        order: &mut |(), job| Ordered::whole(job, 0),
        work: &|(), job| job.map(|work| work()),
        emit: &mut |step| step.map_or(Ok(()), |emit| emit()).map(std::ops::ControlFlow::Continue),
    }
    .run_on(Parallelism::long_items(threads))
}

fn enter<T>(stage: &Mutex<T>) -> MutexGuard<'_, T> {
    stage.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It is `None` if the system refuses threads. The calling thread then does the job alone.
fn helpers(count: usize) -> Option<rayon::ThreadPool> {
    let count = NonZeroUsize::new(count)?;
    rayon::ThreadPoolBuilder::new().num_threads(count.get()).build().ok()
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

#[cfg(test)]
mod tests {
    use super::schedule::MAX_WEIGHT;
    use super::*;
    use std::ops::ControlFlow;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    /// Passes the numbers below `count` through, with a supply that runs dry now and then.
    fn pass(
        count: u64,
        threads: usize,
        bytes: usize,
        emit: &mut (dyn FnMut(u64, u64) -> Emitted + Send),
    ) -> Result<(), Error> {
        let (mut next, mut calls, ordered) = (0, 0, AtomicU64::new(0));
        Stages {
            take: &mut |waiting| {
                calls += 1;
                if waiting == Waiting::Forbidden && calls % 7 == 0 {
                    return Taken::NotYet;
                }
                next += 1;
                if next == count { Taken::Last(next - 1) } else { Taken::Item(next - 1) }
            },
            load: &|(): &mut (), item| {
                std::thread::yield_now();
                item
            },
            order: &mut |(), item| {
                assert_eq!(item, ordered.fetch_add(1, SeqCst));
                Ordered::whole(item, bytes)
            },
            work: &|(), item| item,
            emit: &mut |item| emit(item, ordered.load(SeqCst) - item),
        }
        .run_on(Parallelism { threads, cores: threads.min(8), ..Parallelism::STREAM })
    }

    #[test]
    fn items_leave_in_order_and_few_are_in_flight() {
        for threads in [1, 2, 3, 64] {
            for (bytes, most) in [(0, Parallelism::STREAM.most_items as u64), (MAX_WEIGHT, 1)] {
                let mut seen = Vec::new();
                let mut emit = |item, in_flight| {
                    assert!(in_flight <= most);
                    seen.push(item);
                    Ok(ControlFlow::Continue(()))
                };
                pass(2000, threads, bytes, &mut emit).unwrap();
                assert!(seen.into_iter().eq(0..2000));
            }
        }
    }

    #[test]
    fn the_parts_of_an_item_leave_in_order_before_the_next_item() {
        for threads in [1, 3] {
            let (mut starts, mut seen) = ((0..=5000).step_by(1000), Vec::new());
            let stages = Stages {
                take: &mut |_| {
                    starts
                        .next()
                        .filter(|&start| start < 5000)
                        .map_or(Taken::Last(5000), Taken::Item)
                },
                load: &|(): &mut (), start: u32| start,
                order: &mut |(), part| Ordered {
                    part,
                    bytes: 0,
                    rest: (part % 1000 < 999).then_some(part + 1),
                },
                work: &|(), part| part,
                emit: &mut |part| {
                    seen.push(part);
                    Ok(ControlFlow::Continue(()))
                },
            };
            stages.run_on(Parallelism { threads, cores: threads, ..Parallelism::STREAM }).unwrap();
            assert!(seen.into_iter().eq(0..6000));
        }
    }

    #[test]
    fn an_error_ends_an_endless_job() {
        let mut emit = |item, _| {
            if item == 99 { Err(Error::input(item)) } else { Ok(ControlFlow::Continue(())) }
        };
        assert_eq!(pass(u64::MAX, 4, 0, &mut emit).unwrap_err().to_string(), "99");
    }

    #[test]
    #[should_panic(expected = "the caller's writer")]
    fn a_panic_reaches_the_caller_and_hangs_nobody() {
        let mut emit = |item, _| {
            assert!(item < 99, "the caller's writer");
            Ok(ControlFlow::Continue(()))
        };
        drop(pass(u64::MAX, 4, 0, &mut emit));
    }
}
