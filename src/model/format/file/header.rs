//! The keys that say where a field's size comes from: `input.header`, `input.size` and
//! `input.one_line`.

use super::schema::FormatFile;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::description::Framing;
use crate::model::format::header::{HeaderFormat, HeaderNumber, Quantity};

const EXPECTED_HEADER: &str = r#"{rows} and {cols}, or {size}, or ""; and {mines} with `position`; each once, with a space or "\n" between"#;
const EXPECTED_ONE_LINE_HEADER: &str =
    "{rows} and {cols}, or {size}, with a few spaces, commas or semicolons between and after them";
const EXPECTED_SIZE: &str = "[ROWS, COLS], from 1, with at most 10,000,000 columns";

/// The numbers of the default header, `{rows} {cols}`.
const DEFAULT_NUMBERS: [HeaderNumber; 2] = [
    HeaderNumber { quantity: Quantity::Rows, ends_line: false },
    HeaderNumber { quantity: Quantity::Cols, ends_line: true },
];

pub(super) fn read(file: &FormatFile, framing: Framing) -> Result<HeaderFormat, Error> {
    let is_one_line = file.key("input.one_line", &file.input.one_line).read_bool()?;
    let mut header = match is_one_line {
        Some(true) => read_one_line_header(file)?,
        Some(false) | None => read_header_above_rows(file, framing)?,
    };
    header.fixed_size =
        file.key("input.size", &file.input.size).read(EXPECTED_SIZE, |sides| to_size(sides))?;
    check_quantities(file, &header)?;
    Ok(header)
}

/// Reads a header that has a line or more to itself.
fn read_header_above_rows(file: &FormatFile, framing: Framing) -> Result<HeaderFormat, Error> {
    let key = file.key("input.header", &file.input.header);
    let numbers = key.read_text(EXPECTED_HEADER, parse_numbers)?;

    // The empty line between two bare grids is written as the header of the second.
    let gaps = match framing {
        Framing::Blank => Some(vec!["\n".to_owned()]),
        _ => None,
    };
    let numbers = numbers.unwrap_or(DEFAULT_NUMBERS.to_vec());
    Ok(HeaderFormat { gaps, ..HeaderFormat::new(numbers) })
}

/// Parses names in braces, such as `{rows} {cols}`, with a space or a line feed between them.
fn parse_numbers(template: &str) -> Option<Vec<HeaderNumber>> {
    if template.ends_with(char::is_whitespace) {
        return None;
    }
    let mut numbers = Vec::new();
    for word in template.split_inclusive([' ', '\n']) {
        let name = word.trim_end().strip_prefix('{')?.strip_suffix('}')?;
        let quantity = name.parse().ok()?;
        numbers.push(HeaderNumber { quantity, ends_line: !word.ends_with(' ') });
    }
    Some(numbers)
}

/// Reads a header that shares its line with the cells.
fn read_one_line_header(file: &FormatFile) -> Result<HeaderFormat, Error> {
    let key = file.key("input.header", &file.input.header);
    let given = key.read_text(EXPECTED_ONE_LINE_HEADER, parse_one_line_header)?;
    Ok(given.unwrap_or_else(|| {
        let gaps = vec![String::new(), " ".to_owned(), String::new()];
        one_line_header(DEFAULT_NUMBERS.to_vec(), gaps)
    }))
}

/// Parses a template such as `{rows},{cols};` into its numbers and the gaps around them.
fn parse_one_line_header(template: &str) -> Option<HeaderFormat> {
    let mut parts = template.split('{');
    let mut gaps = vec![parts.next()?.to_owned()];
    let mut numbers = Vec::new();
    for part in parts {
        let (name, gap) = part.split_once('}')?;
        numbers.push(HeaderNumber { quantity: name.parse().ok()?, ends_line: false });
        gaps.push(gap.to_owned());
    }

    match numbers.last_mut() {
        Some(last) => last.ends_line = true,
        None if template.is_empty() => {}
        None => return None,
    }

    // Two numbers with nothing between them would be read as one.
    let mut gaps_between_numbers = gaps.iter().take(numbers.len()).skip(1);
    if gaps_between_numbers.any(String::is_empty) || !gaps.iter().all(|gap| is_valid_gap(gap)) {
        return None;
    }
    Some(one_line_header(numbers, gaps))
}

fn is_valid_gap(gap: &str) -> bool {
    gap.len() <= HeaderFormat::MAX_GAP_LEN && gap.chars().all(|character| " ,;".contains(character))
}

fn one_line_header(numbers: Vec<HeaderNumber>, gaps: Vec<String>) -> HeaderFormat {
    HeaderFormat { gaps: Some(gaps), is_on_field_line: true, ..HeaderFormat::new(numbers) }
}

/// The size that `[ROWS, COLS]` gives, if a field can have it.
fn to_size(sides: &[u64]) -> Option<Size> {
    let &[rows, cols] = sides else { return None };
    let size = Size::new(rows, usize::try_from(cols).ok()?);
    let is_possible = size.fits(Size::MAX) && size.cells() > 0;
    is_possible.then_some(size)
}

/// Checks that a field's size is given at most once, and that the header has `{mines}` exactly when
/// mines are given by position.
fn check_quantities(file: &FormatFile, header: &HeaderFormat) -> Result<(), Error> {
    let header_key = file.key("input.header", &file.input.header);
    let size_key = file.key("input.size", &file.input.size);
    let position_key = file.key("input.position", &file.input.position);

    // `Mines` sorts last, so the numbers that give the size are left once it is taken off.
    let mut sides: Vec<Quantity> = header.numbers.iter().map(|number| number.quantity).collect();
    sides.sort_unstable();
    let has_mines = sides.last() == Some(&Quantity::Mines);
    if has_mines {
        sides.pop();
    }

    match sides[..] {
        [Quantity::Rows, Quantity::Cols] | [Quantity::Size] => {
            size_key.forbid(r#"the header gives the size; set header = "" for a fixed one"#)?;
        }
        [] if header.fixed_size.is_some() || header.is_bare() => {}
        _ => return Err(header_key.error(EXPECTED_HEADER)),
    }

    if has_mines && !position_key.is_given() {
        return Err(header_key.error("no {mines}, since there is no `position`"));
    }
    if position_key.is_given() && !has_mines {
        return Err(position_key.error("a header with {mines} beside it"));
    }
    Ok(())
}
