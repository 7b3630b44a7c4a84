//! The simple use of the pipeline: one function on each item of an iterator, with results in order.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::lock;
use super::parallelism::{Parallelism, thread_count};
use super::stages::{Ordered, Stages, Taken};
use crate::model::error::Error;

/// The work on one item, which returns the step that emits its result. Hiding the item's type lets
/// the compiler build the scheduler once for all callers.
type WorkStep<'a> = Box<dyn FnOnce() -> EmitStep<'a> + Send + 'a>;
type EmitStep<'a> = Box<dyn FnOnce() -> Result<(), Error> + Send + 'a>;

/// Runs `work` on several of `items` at once, and `emit` on the results in the items' order.
///
/// It stops at the first error from `emit`. If `threads` is 0, it uses one per core.
pub(crate) fn for_each_in_order<Item: Send, Done: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    threads: usize,
    work: impl Fn(Item) -> Done + Sync,
    emit: impl FnMut(Done) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let work = &work;
    let emit = &Mutex::new(emit);
    let mut steps = items.into_iter().map(|item| -> WorkStep {
        Box::new(move || {
            let done = work(item);
            Box::new(move || lock(emit)(done))
        })
    });
    run_steps(&mut steps, threads)
}

/// Like [`for_each_in_order`], but stops at the first value that `look_at` returns. No work is
/// started after that.
pub(crate) fn find_map_in_order<Item: Send, Done: Send, Found: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    threads: usize,
    work: impl Fn(Item) -> Done + Sync,
    mut look_at: impl FnMut(Done) -> Result<Option<Found>, Error> + Send,
) -> Result<Option<Found>, Error> {
    let is_over = AtomicBool::new(false);
    let mut found = None;

    let mut items = items.into_iter();
    let wanted_items =
        std::iter::from_fn(|| if is_over.load(Relaxed) { None } else { items.next() });
    let work_unless_over = |item| if is_over.load(Relaxed) { None } else { Some(work(item)) };
    for_each_in_order(wanted_items, threads, work_unless_over, |done| {
        if found.is_none()
            && let Some(done) = done
        {
            found = look_at(done)?;
            is_over.store(found.is_some(), Relaxed);
        }
        Ok(())
    })?;
    Ok(found)
}

fn run_steps(
    steps: &mut (dyn Iterator<Item = WorkStep> + Send),
    threads: usize,
) -> Result<(), Error> {
    let max_steps = steps.size_hint().1.unwrap_or(usize::MAX);
    let threads = thread_count(threads).min(max_steps).max(1);

    // The pipeline needs a last item, so an empty iterator sends one `None` through it.
    let mut steps = steps.peekable();
    let stages = Stages {
        take: &mut |_| {
            let step = steps.next();
            if steps.peek().is_some() { Taken::Item(step) } else { Taken::Last(step) }
        },
        load: &|(): &mut (), step| step,
        order: &mut |(), step| Ordered::whole(step, 0),
        work: &|(), step| step.map(|work| work()),
        emit: &mut |step: Option<EmitStep>| {
            if let Some(emit) = step {
                emit()?;
            }
            Ok(ControlFlow::Continue(()))
        },
    };
    stages.run_with(Parallelism::long_items(threads))
}
