//! The keys that say how the input gives a field's cells: as rows, or as the positions of its
//! mines.

use super::key::single_printable_byte;
use super::schema::FormatFile;
use crate::model::error::Error;
use crate::model::format::description::PositionFormat;
use crate::model::format::neighbourhood::Neighbourhood;
use crate::model::format::rows::{RowFormat, SEPARATORS};

const EXPECTED_CELL: &str = "one printable ASCII character, but no comma, semicolon, double quote or backtick, and no space for a mine";
const EXPECTED_POSITION: &str =
    "{row} and {col}, with spaces, commas or round brackets between and around them";

const DEFAULT_SAFE: u8 = b'.';
const DEFAULT_MINE: u8 = b'*';
/// Maximum length of a `position`, in bytes. It is low because one is written for every mine.
const MAX_POSITION_BYTES: usize = 100;

/// Reads the cells of the hints puzzle.
pub(super) fn read_hint_rows(file: &FormatFile) -> Result<RowFormat, Error> {
    let safe_key = file.key("input.safe", &file.input.safe);
    let mine_key = file.key("input.mine", &file.input.mine);
    let safe = safe_key.read_text(EXPECTED_CELL, parse_safe_cell)?.unwrap_or(DEFAULT_SAFE);
    let mine = mine_key.read_text(EXPECTED_CELL, parse_cell)?.unwrap_or(DEFAULT_MINE);
    if safe == mine {
        let key_at_fault = if safe_key.is_given() { safe_key } else { mine_key };
        return Err(key_at_fault.error("different characters for `mine` and `safe`"));
    }

    let is_spaced = file.key("input.separator", &file.input.separator).read_is_spaced()?;
    Ok(RowFormat::hints(safe, mine, is_spaced.unwrap_or(false)))
}

fn parse_cell(text: &str) -> Option<u8> {
    single_printable_byte(text).filter(|&cell| !SEPARATORS.contains(&cell) && cell != b'`')
}

/// Unlike a mine, a safe cell may be a space.
fn parse_safe_cell(text: &str) -> Option<u8> {
    if text == " " { Some(b' ') } else { parse_cell(text) }
}

/// Returns the fixed cells of the detector puzzle. Fails on any key that would change its rules.
pub(super) fn read_detector_rows(
    file: &FormatFile,
    neighbours: Neighbourhood,
) -> Result<RowFormat, Error> {
    let reason = "the detector puzzle fixes the cells, the neighbours and the numbers printed";
    file.key("input.mine", &file.input.mine).forbid(reason)?;
    file.key("input.safe", &file.input.safe).forbid(reason)?;
    file.key("input.position", &file.input.position).forbid(reason)?;
    file.key("output.mine", &file.output.mine).forbid(reason)?;
    file.key("output.zero", &file.output.zero).forbid(reason)?;
    file.key("output.one_line", &file.output.one_line).forbid(reason)?;
    if neighbours != Neighbourhood::EIGHT {
        file.key("neighbours", &file.neighbours).forbid(reason)?;
    }

    let input_separator = file.key("input.separator", &file.input.separator);
    let output_separator = file.key("output.separator", &file.output.separator);
    for separator in [input_separator, output_separator] {
        if separator.read_is_spaced()? == Some(false) {
            return Err(separator.error(&format!(r#"" ", since {reason}"#)));
        }
    }
    Ok(RowFormat::DETECTOR)
}

/// Reads how the position of a mine is written. Returns `None` if the input has rows of cells.
pub(super) fn read_positions(file: &FormatFile) -> Result<Option<PositionFormat>, Error> {
    let origin_key = file.key("input.origin", &file.input.origin);
    let origin = origin_key.read_number("0 or 1", 0, 1)?.unwrap_or(0);

    let position_key = file.key("input.position", &file.input.position);
    position_key.require_at_most(MAX_POSITION_BYTES)?;
    let positions =
        position_key.read_text(EXPECTED_POSITION, |text| parse_position(text, origin))?;
    if positions.is_none() {
        origin_key.forbid("there is no `position`")?;
        return Ok(None);
    }

    let separator_key = file.key("input.separator", &file.input.separator);
    if separator_key.read_is_spaced()? == Some(true) {
        separator_key.forbid("`position` takes the place of rows")?;
    }
    Ok(positions)
}

/// Parses a template such as `({row}, {col})`.
fn parse_position(template: &str, origin: u64) -> Option<PositionFormat> {
    let col_first = template.find("{col}")? < template.find("{row}")?;
    let (first, second) = if col_first { ("{col}", "{row}") } else { ("{row}", "{col}") };
    let (before, rest) = template.split_once(first)?;
    let (between, after) = rest.split_once(second)?;

    let around = [before, between, after].map(str::to_owned);
    let is_punctuation = around.concat().chars().all(|character| " ,()".contains(character));
    // Two numbers with nothing between them would be read as one.
    if !is_punctuation || between.is_empty() {
        return None;
    }
    Some(PositionFormat { around, col_first, origin })
}
