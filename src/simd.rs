//! The choice of vector instructions, and the step from text to bits that every kernel starts with.

use fearless_simd::{Level, prelude::*, u8x64};

use crate::model::error::Error;

/// The environment variable that caps the level.
const CAP: &str = "FIELDSWEEP_SIMD";

#[derive(Clone, Copy, Debug)]
pub(crate) struct SimdLevel {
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
        let named = levels.into_iter().flatten().zip(Self::NAMES);
        named.map(|(level, name)| Self { name, level }).collect()
    }

    /// The best level that the CPU has and the environment allows.
    pub fn chosen() -> Result<Self, Error> {
        Self::capped(&std::env::var_os(CAP).unwrap_or_default().to_string_lossy())
    }

    fn capped(cap: &str) -> Result<Self, Error> {
        let same =
            |name: &&str| name.replace('.', "") == cap.to_lowercase().replace(['.', '_', '-'], "");
        let rank =
            if cap.is_empty() { Some(usize::MAX) } else { Self::NAMES.iter().position(same) };
        let levels = Self::available();
        rank.map(|rank| levels[rank.min(levels.len() - 1)]).ok_or_else(|| {
            let names = Self::NAMES.join(", ");
            Error::usage(format_args!("{CAP} is {cap:?}, expected one of {names}"))
        })
    }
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

/// `a == b`, for long texts. The `==` of a static Linux build is musl's, which takes a byte at a time.
pub(crate) fn are_equal(level: SimdLevel, a: &[u8], b: &[u8]) -> bool {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<64>(), b.as_chunks::<64>());
    a.len() == b.len()
        && a_rest == b_rest
        && vectorized!(level, simd => {
            let mut differences = u8x64::splat(simd, 0);
            for (a, b) in a_blocks.iter().zip(b_blocks) {
                differences |= load(simd, a) ^ load(simd, b);
            }
            bits_of(differences, 0) == u64::MAX
        })
}

/// The line feeds in the first 64 bytes of a field's rows, by its number of columns.
pub(crate) static ROW_ENDS: [u64; 64] = {
    let (mut table, mut cols) = ([0; 64], 0);
    while cols < 64 {
        table[cols] = row_ends(cols + 1);
        cols += 1;
    }
    table
};

/// The bits of a bitmap from `bit` on. At least the first 57 are there.
#[inline(always)]
pub(crate) fn window(bitmap: &[u8], bit: usize) -> u64 {
    u64::from_le_bytes(bitmap[bit / 8..][..8].try_into().unwrap_or_default()) >> (bit % 8)
}

/// A word whose lowest `count` bits are set.
#[inline(always)]
pub(crate) const fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// A word that marks the last byte of each row, where a row takes `stride` bytes.
pub(crate) const fn row_ends(stride: usize) -> u64 {
    let (mut bits, mut end) = (0, stride);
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
        assert!(SimdLevel::capped("mmx").unwrap_err().to_string().contains(CAP));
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
