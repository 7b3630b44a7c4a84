//! Each contestant's times across the sizes of one shape.

use std::collections::BTreeMap;

use super::report::{Timing, Workload};

/// One contestant's timing on an input of this many `bytes`.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub bytes: u64,
    pub timing: &'a Timing,
}

/// The timings of one contestant on one shape.
pub(crate) struct Series<'a> {
    /// The contestant's index.
    pub index: usize,
    /// The smallest input comes first.
    pub points: Vec<Point<'a>>,
}

/// The timings on all the inputs of one shape.
pub(crate) struct ShapeTimings<'a> {
    pub shape: &'a str,
    /// One for each contestant that was timed on this shape, in their order.
    pub series: Vec<Series<'a>>,
}

/// Regroups the timings of `workloads`, in which those of one shape are next to each other.
pub(crate) fn by_shape(workloads: &[Workload]) -> Vec<ShapeTimings<'_>> {
    workloads
        .chunk_by(|workload, next| workload.shape == next.shape)
        .map(|same| ShapeTimings { shape: &same[0].shape, series: by_contestant(same) })
        .collect()
}

fn by_contestant(workloads: &[Workload]) -> Vec<Series<'_>> {
    let mut by_index = BTreeMap::new();
    for workload in workloads {
        for timing in &workload.results {
            let series = by_index
                .entry(timing.index)
                .or_insert_with(|| Series { index: timing.index, points: Vec::new() });
            series.points.push(Point { bytes: workload.bytes, timing });
        }
    }

    let mut all: Vec<Series> = by_index.into_values().collect();
    for series in &mut all {
        series.points.sort_by_key(|point| point.bytes);
    }
    all
}
