//! Medians, intervals and growth. Nothing here assumes that times are normally distributed.

/// A normal variable lies within this many standard deviations 99 times in 100.
const Z_99: f64 = 2.576;
/// Where a program's code happens to lie can change its time by this share, in every run alike.
const RESOLUTION: f64 = 0.01;
/// With fewer runs than this of each, even the most extreme ratios make less than a 99% interval.
pub(crate) const RUNS_FOR_INTERVAL: usize = 5;

/// Times in seconds, in rising order. There is at least one.
#[derive(Debug)]
pub(super) struct Times(Vec<f64>);

impl Times {
    pub fn new(seconds: impl IntoIterator<Item = f64>) -> Self {
        let mut seconds: Vec<f64> = seconds.into_iter().map(|time| time.max(1e-9)).collect();
        seconds.sort_by(f64::total_cmp);
        Self(seconds)
    }

    pub fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }

    /// The least and the greatest, once this many are left off each end.
    pub fn range_without(&self, outliers: usize) -> [f64; 2] {
        [self.0[outliers], self.0[self.0.len() - 1 - outliers]]
    }

    /// The interquartile range, as a share of the median.
    pub fn spread(&self) -> f64 {
        let [low, high] = self.range_without(self.0.len() / 4);
        (high - low) / self.median()
    }

    /// A 99% interval for the speed-up over `baseline`. It is that of Hodges and Lehmann: the middle of the
    /// ratios of all pairs of runs. One run shows no noise, and so gives no interval.
    pub fn speedup_interval(&self, baseline: &Self) -> Option<[f64; 2]> {
        let (ours, theirs) = (self.0.len() as f64, baseline.0.len() as f64);
        let ratios =
            Self::new(baseline.0.iter().flat_map(|base| self.0.iter().map(move |own| base / own)));
        let deviation = (ours * theirs * (ours + theirs + 1.0) / 12.0).sqrt();
        let [low, high] =
            ratios.range_without((ours * theirs / 2.0 - Z_99 * deviation - 0.5) as usize);
        let speedup = baseline.median() / self.median();
        (ours.min(theirs) > 1.0).then(|| {
            [low.min(speedup) / (1.0 + RESOLUTION), high.max(speedup) * (1.0 + RESOLUTION)]
        })
    }
}

/// The power of the size that time follows, given as bytes and seconds. It is taken between the largest size
/// and the next that is at most half of it, since start-up time hides growth in small ones.
pub(super) fn growth_exponent(points: &[(u64, f64)]) -> Option<f64> {
    let &(large, slow) = points.iter().max_by_key(|point| point.0)?;
    let &(small, quick) = points
        .iter()
        .filter(|point| point.0 > 0 && point.0 * 19 <= large * 10)
        .max_by_key(|point| point.0)?;
    Some((slow / quick).ln() / (large as f64 / small as f64).ln())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::generate::Random;

    /// Times within a tenth above `seconds`, of which one in twenty is doubled by a busy spell.
    fn noisy(seconds: f64, runs: usize, random: &mut Random) -> Times {
        let mut factor = || {
            (1.0 + random.between(0, 1000) as f64 / 1e4)
                * if random.between(0, 19) == 0 { 2.0 } else { 1.0 }
        };
        Times::new((0..runs).map(|_| seconds * factor()))
    }

    #[test]
    fn equal_programs_are_seldom_told_apart_and_a_slower_one_nearly_always() {
        let mut random = Random::new(1);
        let mut told_apart = |seconds, runs| {
            let mut interval = || {
                noisy(seconds, runs, &mut random)
                    .speedup_interval(&noisy(1.0, runs, &mut random))
                    .unwrap()
            };
            (0..1000).map(|_| interval()).filter(|&[low, high]| low > 1.0 || high < 1.0).count()
        };
        assert!([5, 9, 15, 40].iter().all(|&runs| told_apart(1.0, runs) <= 10));
        assert!(told_apart(1.3, 15) >= 950);
    }

    #[test]
    fn few_runs_give_the_extreme_ratios_and_one_gives_none() {
        let [low, high] = Times::new([1.0, 2.0]).speedup_interval(&Times::new([8.0, 4.0])).unwrap();
        assert_eq!([low, high], [2.0 / 1.01, 8.0 * 1.01]);
        assert_eq!(Times::new([1.0]).speedup_interval(&Times::new([8.0, 4.0])), None);
        assert_eq!(
            [Times::new([3.0, 1.0, 9.0]).median(), Times::new([3.0, 1.0]).median()],
            [3.0, 2.0]
        );
    }

    #[test]
    fn growth_is_taken_from_the_largest_sizes_that_differ_enough() {
        let exponent = growth_exponent(&[(1, 5.0), (10, 5.0), (100, 500.0), (99, 1.0)]).unwrap();
        assert!((exponent - 2.0).abs() < 1e-9);
        assert_eq!(growth_exponent(&[(100, 1.0), (101, 2.0)]), None);
    }
}
