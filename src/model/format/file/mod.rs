//! Reading a format file into a [`Description`].
//!
//! This is a stored format: every file that a release accepted must keep its meaning.
//!
//! [`schema`] reads the TOML into structs, and [`key`] words the errors. Each other module checks
//! one group of keys, and builds its part of the description.

mod answer;
mod cells;
mod conflicts;
mod header;
mod key;
mod limits;
mod schema;
#[cfg(test)]
mod tests;

use self::key::is_one_line;
use self::schema::{FormatFile, Neighbours};
use super::answer::{AnswerFormat, Blank};
use super::description::{Description, Framing, Puzzle};
use super::neighbourhood::Neighbourhood;
use crate::model::error::Error;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads the `text` of a format file. `name` must be escaped.
pub(super) fn parse(name: &str, text: &str) -> Result<Description, Error> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let file = FormatFile::parse(text)?;

    let puzzle = file.key("puzzle", &file.puzzle).read_variant()?.unwrap_or(Puzzle::Hints);
    let neighbours = read_neighbours(&file)?;

    let framing =
        file.key("input.fields", &file.input.fields).read_variant()?.unwrap_or(Framing::One);
    let positions = cells::read_positions(&file)?;
    let header = header::read(&file, framing)?;
    let rows = match puzzle {
        Puzzle::Hints => cells::read_hint_rows(&file)?,
        Puzzle::Detector => cells::read_detector_rows(&file, neighbours)?,
    };
    conflicts::check(&file, &header, framing, rows)?;

    let answer = answer::read(&file, rows)?;
    let answer_rows = AnswerFormat { label: Vec::new(), blank: Blank::None, ..answer.clone() };
    let title = read_title(&file)?;
    let limits = limits::read(&file, &header)?;

    Ok(Description {
        name: name.to_owned(),
        title,
        toml: file.text,
        puzzle,
        neighbours,
        header,
        framing,
        rows,
        positions,
        answer,
        answer_rows,
        limit: limits.max_size,
        single_case: limits.single_case || framing == Framing::One,
        limits_are_confirmed: limits.are_confirmed,
    })
}

fn read_title(file: &FormatFile) -> Result<String, Error> {
    let key = file.key("title", &file.title);
    let title = key.read_text("one line of text", |text| is_one_line(text).then_some(text))?;
    Ok(title.unwrap_or_default().to_owned())
}

fn read_neighbours(file: &FormatFile) -> Result<Neighbourhood, Error> {
    let expected = format!(r#"4 or 8, "knight", or a list of {}"#, Neighbourhood::EXPECTED);
    let given = file.key("neighbours", &file.neighbours).read(&expected, to_neighbourhood)?;
    Ok(given.unwrap_or(Neighbourhood::EIGHT))
}

fn to_neighbourhood(neighbours: &Neighbours) -> Option<Neighbourhood> {
    match neighbours {
        Neighbours::Count(4) => Some(Neighbourhood::FOUR),
        Neighbours::Count(8) => Some(Neighbourhood::EIGHT),
        Neighbours::Name(name) if name == "knight" => Some(Neighbourhood::KNIGHT),
        Neighbours::Offsets(offsets) => Neighbourhood::new(offsets).ok(),
        Neighbours::Count(_) | Neighbours::Name(_) => None,
    }
}
