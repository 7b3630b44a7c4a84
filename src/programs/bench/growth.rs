//! How each contestant's time grows with the size of the input.

use std::collections::BTreeMap;

use super::report::{Growth, Timing, Workload};

/// The growth is reported only for a shape that was timed at this many sizes or more.
const MIN_SIZES: usize = 3;

/// One contestant's timing on an input of this many `bytes`.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub bytes: u64,
    pub timing: &'a Timing,
}

/// The timings of one contestant on one shape.
pub(crate) struct Series<'a> {
    pub name: &'a str,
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
            let series = by_index.entry(timing.index).or_insert_with(|| Series {
                name: &timing.name,
                index: timing.index,
                points: Vec::new(),
            });
            series.points.push(Point { bytes: workload.bytes, timing });
        }
    }

    let mut all: Vec<Series> = by_index.into_values().collect();
    for series in &mut all {
        series.points.sort_by_key(|point| point.bytes);
    }
    all
}

/// The growth of every contestant, on each shape that has enough sizes.
pub(crate) fn growth_of(workloads: &[Workload]) -> Vec<Growth> {
    let mut all = Vec::new();
    for timings in by_shape(workloads) {
        if timings.series.iter().all(|series| series.points.len() < MIN_SIZES) {
            continue;
        }
        for series in &timings.series {
            let medians: Vec<Median> = series.points.iter().map(Median::of).collect();
            if let Some(exponent) = exponent(&medians) {
                let shape = timings.shape.to_owned();
                all.push(Growth { shape, name: series.name.to_owned(), exponent });
            }
        }
    }
    all
}

/// The median time on an input of one size.
struct Median {
    bytes: u64,
    seconds: f64,
}

impl Median {
    fn of(point: &Point) -> Self {
        Self { bytes: point.bytes, seconds: point.timing.median_seconds }
    }
}

/// The power of the size that the time follows.
///
/// Start-up time hides the growth in small inputs, so it is taken between the largest size and the
/// next that is at most about half of that.
fn exponent(medians: &[Median]) -> Option<f64> {
    let large = medians.iter().max_by_key(|median| median.bytes)?;
    // Generated sizes are not exact, so a ratio of 1.9 counts as double.
    let is_far_enough = |bytes: u64| bytes > 0 && bytes * 19 <= large.bytes * 10;
    let small = medians
        .iter()
        .filter(|median| is_far_enough(median.bytes))
        .max_by_key(|median| median.bytes)?;

    let time_ratio = large.seconds / small.seconds;
    let size_ratio = large.bytes as f64 / small.bytes as f64;
    Some(time_ratio.ln() / size_ratio.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn median(bytes: u64, seconds: f64) -> Median {
        Median { bytes, seconds }
    }

    #[test]
    fn growth_is_taken_from_the_largest_sizes_that_differ_enough() {
        let medians = [median(1, 5.0), median(10, 5.0), median(100, 500.0), median(99, 1.0)];
        assert!((exponent(&medians).unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(exponent(&[median(100, 1.0), median(101, 2.0)]), None);
    }
}
