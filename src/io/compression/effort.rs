//! Whether an output is compressed, how hard, and on how many threads.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Compression, names_other_packing};
use crate::error::Error;
use crate::io::pipeline::thread_count;

/// A job that compresses at the default level stays within 32 MiB with this many threads that
/// compress, and this many that make the text. Those are enough, since making text is far faster.
const MOST_COMPRESSING: usize = 8;
const MOST_FEEDING: usize = 3;

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    /// `None` is the fastest way that gives about the size of `zstd -1` or `gzip -1`.
    pub level: Option<i32>,
    /// 0 is one per core.
    pub threads: usize,
}

impl Effort {
    /// The effort for each of this many outputs that are compressed at once.
    pub fn shared_by(self, outputs: usize) -> Self {
        let most =
            if self.level.is_some() { usize::MAX } else { MOST_COMPRESSING / outputs.max(1) };
        Self { threads: thread_count(self.threads).min(most), ..self }
    }

    /// The threads for the job whose output is compressed.
    pub fn feeding_threads(self) -> usize {
        thread_count(self.threads).min(MOST_FEEDING)
    }
}

impl Compression {
    /// The compression that the name of an output asks for.
    pub fn for_output(path: &Path, effort: Effort) -> Result<Option<Self>, Error> {
        if names_other_packing(path) {
            let error = Error::usage("the name promises a kind of file that is not written");
            return Err(error.with_help("a name that ends in .gz or .zst is compressed"));
        }
        match (Self::of_name(path), effort.level) {
            (Some(kind), Some(level)) if !kind.levels().contains(&level) => {
                let (name, low, high) = (kind.name(), *kind.levels().start(), *kind.levels().end());
                Err(Error::usage(format_args!(
                    "found level {level}, expected {low} to {high} for {name}"
                )))
            }
            (kind, _) => Ok(kind),
        }
    }

    fn levels(self) -> RangeInclusive<i32> {
        match self {
            Self::Gzip => 1..=9,
            Self::Zstd => 1..=22,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_default_level_compresses_on_fewer_threads_than_are_given() {
        let default = Effort { level: None, threads: 16 };
        assert_eq!([1, 2].map(|outputs| default.shared_by(outputs).threads), [8, 4]);
        assert_eq!(Effort { level: Some(3), ..default }.shared_by(2).threads, 16);
        assert_eq!([2, 16].map(|threads| Effort { threads, ..default }.feeding_threads()), [2, 3]);
    }
}
