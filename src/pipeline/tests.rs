//! Tests of the pipeline, on items that are plain numbers.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::parallelism::Parallelism;
use super::schedule::MAX_BYTES_IN_FLIGHT;
use super::{Emitted, Ordered, Stages, Taken, Waiting};
use crate::model::error::Error;

/// Passes the numbers below `count` through a pipeline whose input runs dry now and then.
///
/// `emit` is given each number, and how many numbers are between `order` and `emit`.
fn pass_numbers(
    count: u64,
    threads: usize,
    bytes_per_item: usize,
    emit: &mut (dyn FnMut(u64, u64) -> Emitted + Send),
) -> Result<(), Error> {
    let mut taken = 0;
    let mut calls = 0;
    let ordered = AtomicU64::new(0);
    let stages = Stages {
        take: &mut |waiting| {
            calls += 1;
            if waiting == Waiting::Forbidden && calls % 7 == 0 {
                return Taken::NotYet;
            }
            let item = taken;
            taken += 1;
            if taken == count { Taken::Last(item) } else { Taken::Item(item) }
        },
        load: &|(): &mut (), item| {
            std::thread::yield_now();
            item
        },
        order: &mut |(), item| {
            assert_eq!(item, ordered.fetch_add(1, SeqCst));
            Ordered::whole(item, bytes_per_item)
        },
        work: &|(), item| item,
        emit: &mut |item| emit(item, ordered.load(SeqCst) - item),
    };
    stages.run_with(Parallelism { threads, cores: threads.min(8), ..Parallelism::STREAM })
}

fn assert_order_and_bound(threads: usize, bytes_per_item: usize, max_in_flight: u64) {
    let mut seen = Vec::new();
    let mut emit = |item, in_flight| {
        assert!(in_flight <= max_in_flight);
        seen.push(item);
        Ok(ControlFlow::Continue(()))
    };
    pass_numbers(2000, threads, bytes_per_item, &mut emit).unwrap();
    assert!(seen.into_iter().eq(0..2000));
}

#[test]
fn items_leave_in_order_and_few_are_in_flight() {
    for threads in [1, 2, 3, 64] {
        assert_order_and_bound(threads, 0, Parallelism::STREAM.max_items as u64);
        assert_order_and_bound(threads, MAX_BYTES_IN_FLIGHT, 1);
    }
}

#[test]
fn the_parts_of_an_item_leave_in_order_before_the_next_item() {
    for threads in [1, 3] {
        // The items are 0, 1000, ... 5000. Each is cut into the thousand numbers that it starts.
        let mut starts = (0..5000).step_by(1000);
        let mut seen = Vec::new();
        let stages = Stages {
            take: &mut |_| match starts.next() {
                Some(start) => Taken::Item(start),
                None => Taken::Last(5000),
            },
            load: &|(): &mut (), start: u32| start,
            order: &mut |(), part| {
                let rest = if part % 1000 < 999 { Some(part + 1) } else { None };
                Ordered { part, bytes: 0, rest }
            },
            work: &|(), part| part,
            emit: &mut |part| {
                seen.push(part);
                Ok(ControlFlow::Continue(()))
            },
        };
        stages.run_with(Parallelism { threads, cores: threads, ..Parallelism::STREAM }).unwrap();
        assert!(seen.into_iter().eq(0..6000));
    }
}

#[test]
fn an_error_ends_an_endless_job() {
    let mut emit = |item, _| {
        if item == 99 { Err(Error::input(item)) } else { Ok(ControlFlow::Continue(())) }
    };
    let error = pass_numbers(u64::MAX, 4, 0, &mut emit).unwrap_err();
    assert_eq!(error.to_string(), "99");
}

#[test]
#[should_panic(expected = "the caller's writer")]
fn a_panic_reaches_the_caller_and_hangs_nobody() {
    let mut emit = |item, _| {
        assert!(item < 99, "the caller's writer");
        Ok(ControlFlow::Continue(()))
    };
    drop(pass_numbers(u64::MAX, 4, 0, &mut emit));
}
