//! What a problem allows in one input.

use crate::field::Size;
use crate::format::Format;
use crate::read::ReadOptions;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub format: Format,
    pub limit: Size,
    /// One field per file.
    pub single_case: bool,
}

impl Shape {
    /// As on the format's own judge.
    pub fn of(format: Format) -> Self {
        let traits = format.traits();
        Self { format, limit: traits.dataset_limit, single_case: traits.single_case }
    }

    /// Reads this format, and refuses fields past the limit.
    pub fn read_options(self, threads: usize) -> ReadOptions {
        let (max_rows, max_cols) = (Some(self.limit.rows), Some(self.limit.cols));
        ReadOptions {
            format: Some(self.format),
            max_rows,
            max_cols,
            threads,
            ..ReadOptions::default()
        }
    }
}
