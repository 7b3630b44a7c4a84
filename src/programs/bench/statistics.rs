//! Medians and intervals. Nothing here assumes that times are normally distributed.

use serde::Serialize;

/// With fewer runs than this of each program, even the most extreme ratios make less than a 99%
/// interval.
pub(crate) const MIN_RUNS_FOR_INTERVAL: usize = 5;
/// A normal variable lies within this many standard deviations 99 times in 100.
const Z_99: f64 = 2.576;
/// Where a program's code happens to lie can change its time by this share, in every run alike. An
/// interval is widened by as much.
const LAYOUT_NOISE: f64 = 0.01;
/// A time is raised to this, so that it can be divided by.
const MIN_SECONDS: f64 = 1e-9;

/// The numbers from `low` to `high`, both included. In JSON it is an array of the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "[f64; 2]")]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub(super) fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The same interval, stretched as far as it must be to hold `value`.
    pub(super) fn including(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }
}

impl From<Interval> for [f64; 2] {
    fn from(interval: Interval) -> Self {
        [interval.low, interval.high]
    }
}

/// Times in seconds, in rising order. There is at least one.
#[derive(Debug)]
pub(super) struct Times(Vec<f64>);

impl Times {
    pub fn new(seconds: impl IntoIterator<Item = f64>) -> Self {
        let mut seconds: Vec<f64> = seconds.into_iter().map(|time| time.max(MIN_SECONDS)).collect();
        seconds.sort_by(f64::total_cmp);
        Self(seconds)
    }

    pub fn median(&self) -> f64 {
        // With an odd number of times, these two are the same one.
        let lower_middle = self.0[(self.0.len() - 1) / 2];
        let upper_middle = self.0[self.0.len() / 2];
        lower_middle.midpoint(upper_middle)
    }

    /// From the least time to the greatest.
    pub fn range(&self) -> Interval {
        self.range_without(0)
    }

    /// The range, once this many `outliers` are left off each end.
    fn range_without(&self, outliers: usize) -> Interval {
        Interval { low: self.0[outliers], high: self.0[self.0.len() - 1 - outliers] }
    }

    /// The interquartile range, as a share of the median.
    pub fn spread(&self) -> f64 {
        let middle_half = self.range_without(self.0.len() / 4);
        (middle_half.high - middle_half.low) / self.median()
    }

    /// The ratio of the medians.
    pub fn speedup(&self, baseline: &Self) -> f64 {
        baseline.median() / self.median()
    }

    /// A 99% interval for the speed-up over `baseline`.
    ///
    /// It is that of Hodges and Lehmann: the middle of the ratios of all pairs of runs. One run
    /// shows no noise, and so gives no interval.
    pub fn speedup_interval(&self, baseline: &Self) -> Option<Interval> {
        if self.0.len() < 2 || baseline.0.len() < 2 {
            return None;
        }

        let mut ratios = Vec::new();
        for baseline_time in &baseline.0 {
            ratios.extend(self.0.iter().map(|own_time| baseline_time / own_time));
        }
        let outliers = ratios_outside_interval(self.0.len(), baseline.0.len());
        let middle = Self::new(ratios).range_without(outliers);

        // The interval is stretched to hold the speed-up that is reported with it.
        let Interval { low, high } = middle.including(self.speedup(baseline));
        Some(Interval { low: low / (1.0 + LAYOUT_NOISE), high: high * (1.0 + LAYOUT_NOISE) })
    }
}

/// The geometric mean of one or more numbers.
pub(super) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    let sum_of_logarithms: f64 = values.map(|value| value.max(MIN_SECONDS).ln()).sum();
    (sum_of_logarithms / count).exp()
}

/// The number of ratios at each end that a 99% interval leaves out. It is the critical value of
/// Mann and Whitney's U, by the normal approximation with a correction for continuity.
fn ratios_outside_interval(own_runs: usize, baseline_runs: usize) -> usize {
    let pairs = (own_runs * baseline_runs) as f64;
    let all_runs = (own_runs + baseline_runs) as f64;
    let mean = pairs / 2.0;
    let deviation = (pairs * (all_runs + 1.0) / 12.0).sqrt();
    // With few runs this is negative, and the cast gives 0.
    (mean - Z_99 * deviation - 0.5) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::generate::Random;

    /// Times within a tenth above `seconds`, of which one in twenty is doubled by a busy spell.
    fn noisy(seconds: f64, runs: usize, random: &mut Random) -> Times {
        let mut times = Vec::new();
        for _ in 0..runs {
            let jitter = 1.0 + random.between(0, 1000) as f64 / 1e4;
            let busy_spell = if random.between(0, 19) == 0 { 2.0 } else { 1.0 };
            times.push(seconds * jitter * busy_spell);
        }
        Times::new(times)
    }

    /// In how many of 1000 benchmarks a program of `seconds` is told apart from one of 1 second.
    fn times_told_apart(seconds: f64, runs: usize, random: &mut Random) -> usize {
        let mut told_apart = 0;
        for _ in 0..1000 {
            let own = noisy(seconds, runs, random);
            let baseline = noisy(1.0, runs, random);
            if !own.speedup_interval(&baseline).unwrap().contains(1.0) {
                told_apart += 1;
            }
        }
        told_apart
    }

    #[test]
    fn equal_programs_are_seldom_told_apart_and_a_slower_one_nearly_always() {
        let mut random = Random::new(1);
        for runs in [5, 9, 15, 40] {
            assert!(times_told_apart(1.0, runs, &mut random) <= 10, "{runs} runs");
        }
        assert!(times_told_apart(1.3, 15, &mut random) >= 950);
    }

    #[test]
    fn few_runs_give_the_extreme_ratios_and_one_gives_none() {
        let baseline = Times::new([8.0, 4.0]);
        let expected = Interval { low: 2.0 / 1.01, high: 8.0 * 1.01 };
        assert_eq!(Times::new([1.0, 2.0]).speedup_interval(&baseline), Some(expected));
        assert_eq!(Times::new([1.0]).speedup_interval(&baseline), None);
    }

    #[test]
    fn the_median_of_an_even_number_of_times_lies_between_the_middle_two() {
        assert_eq!(Times::new([3.0, 1.0, 9.0]).median(), 3.0);
        assert_eq!(Times::new([3.0, 1.0]).median(), 2.0);
    }
}
