//! The choice of vector instructions, and the step from text to bits that every kernel starts with.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x64};

use crate::model::error::Error;

/// The environment variable that caps the level.
const CAP_VARIABLE: &str = "FIELDSWEEP_SIMD";

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SimdLevel {
    /// The name that users give in `FIELDSWEEP_SIMD`.
    pub name: &'static str,
    pub level: Level,
}

impl SimdLevel {
    /// Every level of this architecture, slowest first.
    const NAMES: &[&str] = if cfg!(any(target_arch = "x86", target_arch = "x86_64")) {
        &["sse2", "sse4.2", "avx2", "avx512"]
    } else if cfg!(target_arch = "aarch64") {
        &["neon"]
    } else {
        &["portable"]
    };

    /// The levels that this CPU has, slowest first. There is always one.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            Some(best.as_sse2().map_or(best, Level::Sse2)),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];

        let available = levels.into_iter().flatten();
        available.zip(Self::NAMES).map(|(level, name)| Self { name, level }).collect()
    }

    /// The best level that the CPU has and the environment allows.
    pub fn chosen() -> Result<Self, Error> {
        let cap = std::env::var_os(CAP_VARIABLE).unwrap_or_default();
        Self::capped(&cap.to_string_lossy())
    }

    /// The best available level that is no higher than the one named `cap`, which may be empty.
    fn capped(cap: &str) -> Result<Self, Error> {
        let levels = Self::available();
        let best_rank = levels.len() - 1;
        if cap.is_empty() {
            return Ok(levels[best_rank]);
        }

        let cap_name = normalise_name(cap);
        let Some(rank) = Self::NAMES.iter().position(|name| normalise_name(name) == cap_name)
        else {
            let names = Self::NAMES.join(", ");
            let message = format!("{CAP_VARIABLE} is {cap:?}, expected one of {names}");
            return Err(Error::usage(message));
        };
        Ok(levels[rank.min(best_rank)])
    }
}

/// Drops letter case and punctuation, so that `SSE4_2` and `sse4.2` are the same name.
fn normalise_name(name: &str) -> String {
    name.to_lowercase().replace(['.', '_', '-'], "")
}

/// Runs `$body` compiled for `$level`, with `$simd` as its token.
///
/// Whatever the body calls must be `#[inline(always)]`, closures too, or it is compiled for the
/// baseline CPU and runs several times slower.
macro_rules! vectorized {
    ($level:expr, $simd:ident => $body:expr) => {
        fearless_simd::dispatch!($level.level, $simd => $body)
    };
}
pub(crate) use vectorized;

/// The first 64 bytes of `text`, padded with zeros.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, text: &[u8]) -> u8x64<S> {
    match text.first_chunk::<64>() {
        Some(block) => u8x64::load_array_ref(simd, block),
        None => u8x64::load_array(simd, padded(text)),
    }
}

#[cold]
fn padded(text: &[u8]) -> [u8; 64] {
    let mut block = [0; 64];
    block[..text.len()].copy_from_slice(text);
    block
}

/// One bit for each byte of `block` that equals `byte`.
#[inline(always)]
pub(crate) fn bits_of<S: Simd>(block: u8x64<S>, byte: u8) -> u64 {
    block.simd_eq(byte).to_bitmask()
}

/// One bit for each `byte` among the first `len` bytes of `text`, or among the first 64 if `len` is
/// more. It reads a whole block if the text goes on, so it is fastest where more text follows.
#[inline(always)]
pub(crate) fn bits_of_prefix<S: Simd>(simd: S, text: &[u8], len: usize, byte: u8) -> u64 {
    bits_of(load(simd, text), byte) & low_bits(len)
}

/// A fast `a == b` for long texts. In a static Linux build `==` calls musl, which compares a byte
/// at a time.
pub(crate) fn are_equal(level: SimdLevel, a: &[u8], b: &[u8]) -> bool {
    let (a_blocks, a_rest) = a.as_chunks::<64>();
    let (b_blocks, b_rest) = b.as_chunks::<64>();
    if a.len() != b.len() || a_rest != b_rest {
        return false;
    }
    vectorized!(level, simd => {
        // The differences are gathered without a branch, and tested once at the end.
        let mut differences = u8x64::splat(simd, 0);
        for (a_block, b_block) in a_blocks.iter().zip(b_blocks) {
            differences |= load(simd, a_block) ^ load(simd, b_block);
        }
        bits_of(differences, 0) == u64::MAX
    })
}

/// For each number of columns below 64, a word that marks the line feeds in the first 64 bytes of a
/// field's unspaced rows.
pub(crate) static ROW_ENDS: [u64; 64] = {
    let mut table = [0; 64];
    let mut cols = 0;
    while cols < 64 {
        table[cols] = row_ends(cols + 1);
        cols += 1;
    }
    table
};

/// The bits of a bitmap from offset `bit` on. Eight bytes are read, and up to seven bits are
/// shifted out, so only the lowest 57 bits of the result are sure to be valid.
#[inline(always)]
pub(crate) fn bits_from(bitmap: &[u8], bit: usize) -> u64 {
    let bytes = bitmap[bit / 8..][..8].try_into().unwrap_or_default();
    u64::from_le_bytes(bytes) >> (bit % 8)
}

/// A word whose lowest `count` bits are set.
#[inline(always)]
pub(crate) const fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// A word that marks the last byte of each row, where a row takes `stride` bytes.
pub(crate) const fn row_ends(stride: usize) -> u64 {
    let mut bits = 0;
    let mut end = stride;
    while end <= 64 {
        bits |= 1 << (end - 1);
        end += stride;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_picks_that_level_or_the_best_below_it() {
        let levels = SimdLevel::available();
        for (rank, name) in SimdLevel::NAMES.iter().enumerate() {
            let expected = levels.get(rank).or(levels.last()).unwrap();
            assert_eq!(SimdLevel::capped(&name.to_uppercase()).unwrap().name, expected.name);
        }
        assert!(SimdLevel::capped("mmx").unwrap_err().to_string().contains(CAP_VARIABLE));
    }

    #[test]
    fn texts_differ_by_any_one_byte_or_by_their_length() {
        let text: Vec<u8> = (0..200).collect();
        for level in SimdLevel::available() {
            for len in 0..=text.len() {
                let same = &text[..len];
                assert!(are_equal(level, same, same));
                assert_eq!(are_equal(level, same, &text), len == text.len());
                for changed in 0..len {
                    let mut other = same.to_vec();
                    other[changed] ^= 1;
                    assert!(!are_equal(level, same, &other), "byte {changed} of {len}");
                }
            }
        }
    }
}
