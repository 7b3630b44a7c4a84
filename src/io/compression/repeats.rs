//! Noticing that text comes again, at a small part of the cost of looking for matches.
//!
//! The stretches that start at each of a piece's first [`STEP`] bytes are remembered, and those at
//! every [`STEP`]th byte from there on are looked up. Whatever the distance of a repeat, one stretch
//! of the first kind then lines up with one of the second.

const STEP: usize = 512;
/// Random cells all but never agree for this long.
const STRETCH: usize = 128;
/// The table's index has this many bits. It is large enough that few hashes push another out
/// within the few pieces that `zstd -1` looks back over.
const INDEX_BITS: u32 = 12;

#[derive(Default)]
pub(super) struct RepeatFinder {
    /// It is empty until the first piece.
    hashes: Vec<u64>,
}

impl RepeatFinder {
    /// Whether `piece` has a stretch that its own start, or that of a recent piece, also has.
    pub fn finds_repeat(&mut self, piece: &[u8]) -> bool {
        self.hashes.resize(1 << INDEX_BITS, 0);
        let slot = |hash: u64| (hash >> (u64::BITS - INDEX_BITS)) as usize;
        for hash in piece.windows(STRETCH).take(STEP).map(hash) {
            self.hashes[slot(hash)] = hash;
        }
        let mut later = piece.windows(STRETCH).step_by(STEP).skip(1).map(hash);
        later.any(|hash| self.hashes[slot(hash)] == hash)
    }
}

/// This runs in a serial stage, so it is as simple as can be. A collision only wastes
/// a trial.
fn hash(stretch: &[u8]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let words = stretch.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.fold(ODD, |hash, word| (hash.rotate_left(23) ^ word).wrapping_mul(ODD))
}
