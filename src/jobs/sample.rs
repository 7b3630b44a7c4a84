//! Drawing some fields uniformly from a stream of unknown length, by reservoir sampling.
//!
//! The first fields fill the reservoir. Each later one draws a slot from as many as there have been
//! fields so far. If the reservoir has that slot, the field replaces the one in it.

use super::generate::Random;

/// How many fields to keep, and the seed that chooses them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub fields: u64,
    pub seed: u64,
}

/// Holds a uniform sample of the fields that it has been given.
pub(super) struct Reservoir {
    capacity: u64,
    random: Random,
    kept: Vec<KeptField>,
    /// The number of fields that have ended, which is also the index of the current one.
    fields_seen: u64,
    /// What happens to the current field. It is `None` between fields.
    current: Option<Destination>,
}

struct KeptField {
    /// Its place in the stream.
    index: u64,
    text: Vec<u8>,
}

/// Where the text of a field goes.
#[derive(Clone, Copy)]
enum Destination {
    Slot(usize),
    Dropped,
}

impl Reservoir {
    pub fn new(sampling: Sampling) -> Self {
        Self {
            capacity: sampling.fields,
            random: Random::new(sampling.seed),
            kept: Vec::new(),
            fields_seen: 0,
            current: None,
        }
    }

    /// Takes some text of the current field, or begins a field with it.
    pub fn push(&mut self, text: &[u8]) {
        if self.current.is_none() {
            self.current = Some(self.begin_field());
        }
        if let Some(Destination::Slot(slot)) = self.current {
            self.kept[slot].text.extend_from_slice(text);
        }
    }

    pub fn end_field(&mut self) {
        self.current = None;
        self.fields_seen += 1;
    }

    /// The text of each field that is kept, in the order of the stream.
    pub fn finish(mut self) -> Vec<Vec<u8>> {
        self.kept.sort_unstable_by_key(|field| field.index);
        self.kept.into_iter().map(|field| field.text).collect()
    }

    /// Decides whether to keep the next field, and if so makes a slot empty for it.
    fn begin_field(&mut self) -> Destination {
        let field = KeptField { index: self.fields_seen, text: Vec::new() };
        if self.fields_seen < self.capacity {
            self.kept.push(field);
            return Destination::Slot(self.kept.len() - 1);
        }
        let slot = self.random.between(0, self.fields_seen as usize);
        if slot >= self.kept.len() {
            return Destination::Dropped;
        }
        self.kept[slot] = field;
        Destination::Slot(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Samples three of ten fields. Each field is its own index twice, and comes in two parts.
    fn three_of_ten(seed: u64) -> Vec<Vec<u8>> {
        let mut reservoir = Reservoir::new(Sampling { fields: 3, seed });
        for index in 0..10 {
            reservoir.push(&[index]);
            reservoir.push(&[index]);
            reservoir.end_field();
        }
        reservoir.finish()
    }

    #[test]
    fn every_field_is_about_as_likely_to_be_kept() {
        let mut times_kept = [0; 10];
        for seed in 0..3000 {
            let kept = three_of_ten(seed);
            assert_eq!(kept.len(), 3);
            assert!(kept.is_sorted());
            for text in kept {
                let index = text[0];
                assert_eq!(text, [index, index]);
                times_kept[usize::from(index)] += 1;
            }
        }
        // The expected number is 900.
        assert!(times_kept.iter().all(|times| (800..1000).contains(times)), "{times_kept:?}");
    }
}
