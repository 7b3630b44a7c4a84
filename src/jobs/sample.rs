//! Drawing some fields evenly from a stream of unknown length: reservoir sampling.

use super::generate::Random;

/// How many fields to keep, and the seed that chooses them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub fields: u64,
    pub seed: u64,
}

pub(super) struct Reservoir {
    wanted: u64,
    random: Random,
    /// The fields that have ended.
    seen: u64,
    /// The number and text of each field that is kept for now.
    kept: Vec<(u64, Vec<u8>)>,
    is_within_field: bool,
    /// Where in `kept` the current field goes, if it is kept.
    slot: Option<usize>,
}

impl Reservoir {
    pub fn new(Sample { fields, seed }: Sample) -> Self {
        Self {
            wanted: fields,
            random: Random::new(seed),
            seen: 0,
            kept: Vec::new(),
            is_within_field: false,
            slot: None,
        }
    }

    /// Takes some text of one field.
    pub fn add(&mut self, text: &[u8], ends_field: bool) {
        if !self.is_within_field {
            let slot = if self.seen < self.wanted {
                self.kept.push(Default::default());
                self.kept.len() - 1
            } else {
                self.random.between(0, self.seen as usize)
            };
            self.slot =
                self.kept.get_mut(slot).map(|kept| *kept = (self.seen, Vec::new())).map(|()| slot);
        }
        self.slot.inspect(|&slot| self.kept[slot].1.extend_from_slice(text));
        (self.is_within_field, self.seen) = (!ends_field, self.seen + u64::from(ends_field));
    }

    /// The text of each field that is kept, in the order in which they came.
    pub fn finish(mut self) -> Vec<Vec<u8>> {
        self.kept.sort_unstable_by_key(|&(number, _)| number);
        self.kept.into_iter().map(|(_, text)| text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_about_as_likely_to_be_kept() {
        let mut times = [0; 10];
        for seed in 0..3000 {
            let mut reservoir = Reservoir::new(Sample { fields: 3, seed });
            (0..20).for_each(|half| reservoir.add(&[half / 2], half % 2 == 1));
            let kept = reservoir.finish();
            assert!(
                kept.len() == 3
                    && kept.is_sorted()
                    && kept.iter().all(|text| text[..] == [text[0]; 2])
            );
            kept.iter().for_each(|text| times[usize::from(text[0])] += 1);
        }
        assert!(times.iter().all(|times| (800..1000).contains(times)), "{times:?}");
    }
}
