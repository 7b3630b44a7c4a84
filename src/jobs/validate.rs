//! Checking that an input is exactly what a judge would give.

use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::read::{Input, ReadOptions, Reader, Strictness};

/// Reads all of `input`, and fails unless it is canonical text within the limits of its format.
pub(crate) fn validate(input: Input, options: &ReadOptions) -> Result<Summary, Error> {
    let options = ReadOptions { strictness: Strictness::Canonical, ..options.clone() };
    Reader::open(input, &options)?.check_all()
}
