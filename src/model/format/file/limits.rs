//! The `[limits]` table, which says what input the judge gives.

use super::key::Key;
use super::schema::FormatFile;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::header::HeaderFormat;

/// The limit on rows, and on columns, where the file gives none.
const DEFAULT_MAX_SIDE: u64 = 100;

/// The values of the table, with their defaults filled in.
pub(super) struct JudgeLimits {
    pub max_size: Size,
    pub single_case: bool,
    pub are_confirmed: bool,
}

pub(super) fn read(file: &FormatFile, header: &HeaderFormat) -> Result<JudgeLimits, Error> {
    let max_size = read_max_size(file, header)?;
    let single_case = file.key("limits.single_case", &file.limits.single_case).read_bool()?;
    let are_confirmed = file.key("limits.confirmed", &file.limits.confirmed).read_bool()?;
    Ok(JudgeLimits {
        max_size,
        single_case: single_case.unwrap_or(false),
        are_confirmed: are_confirmed.unwrap_or(true),
    })
}

fn read_max_size(file: &FormatFile, header: &HeaderFormat) -> Result<Size, Error> {
    let min = header.fixed_size.unwrap_or(Size::new(1, 1));
    let max_cols = Size::MAX.cols as u64;
    let rows = read_side(file.key("limits.rows", &file.limits.rows), min.rows, Size::MAX.rows)?;
    let cols = read_side(file.key("limits.cols", &file.limits.cols), min.cols as u64, max_cols)?;

    if header.is_square {
        // A limit on either side of a square holds for both.
        let lowest_given = [rows, cols].into_iter().flatten().min();
        let side = lowest_given.unwrap_or(DEFAULT_MAX_SIDE).min(max_cols);
        return Ok(Size::new(side, side as usize));
    }
    if let Some(fixed_size) = header.fixed_size {
        return Ok(fixed_size);
    }
    Ok(Size::new(rows.unwrap_or(DEFAULT_MAX_SIDE), cols.unwrap_or(DEFAULT_MAX_SIDE) as usize))
}

fn read_side(key: Key<u64>, min: u64, max: u64) -> Result<Option<u64>, Error> {
    key.read_number(&format!("{min} to {max}"), min, max)
}
