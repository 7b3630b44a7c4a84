//! Refusing keys that are each valid, but that together describe input with no single meaning.

use super::schema::FormatFile;
use crate::model::error::Error;
use crate::model::format::description::Framing;
use crate::model::format::header::HeaderFormat;
use crate::model::format::rows::RowFormat;

pub(super) fn check(
    file: &FormatFile,
    header: &HeaderFormat,
    framing: Framing,
    rows: RowFormat,
) -> Result<(), Error> {
    check_one_line(file, header)?;
    check_framing(file, header, framing)?;
    check_space_cell(file, framing, rows)?;
    check_digit_cells(file, header, rows)
}

/// A field on one line needs a known width, and must be written as cells.
fn check_one_line(file: &FormatFile, header: &HeaderFormat) -> Result<(), Error> {
    if !header.is_on_field_line {
        return Ok(());
    }
    let key = file.key("input.one_line", &file.input.one_line);
    if header.is_bare() {
        return Err(key.error("false, since neither a header nor `size` says where a row ends"));
    }
    if file.input.position.is_some() {
        return Err(key.error("false, since each `position` has its own line"));
    }
    Ok(())
}

/// A reader must be able to tell where each field ends, and where the input does.
fn check_framing(file: &FormatFile, header: &HeaderFormat, framing: Framing) -> Result<(), Error> {
    let expected = match framing {
        Framing::EndOfFile | Framing::Count | Framing::Zeros if header.is_bare() => {
            r#""one" or "blank", since neither a header nor `size` says where a field ends"#
        }
        Framing::Blank if !header.is_bare() => {
            r#"another value, since "blank" needs header = "" and no `size`"#
        }
        Framing::Zeros if header.fixed_size.is_some() => {
            r#""one", "eof" or "count", since no header gives a size"#
        }
        _ => return Ok(()),
    };
    Err(file.key("input.fields", &file.input.fields).error(expected))
}

/// A space can be a cell only where it has no other meaning.
fn check_space_cell(file: &FormatFile, framing: Framing, rows: RowFormat) -> Result<(), Error> {
    if rows.safe != b' ' {
        return Ok(());
    }
    let key = file.key("input.safe", &file.input.safe);
    if framing == Framing::Blank {
        return Err(key.error("another character, since a row of spaces would be a blank line"));
    }
    if rows.spaced {
        return Err(key.error("another character, since spaces stand between the cells"));
    }
    Ok(())
}

/// A cell that is a digit must not follow a header's last number directly, or it would be read as
/// a part of that number.
fn check_digit_cells(
    file: &FormatFile,
    header: &HeaderFormat,
    rows: RowFormat,
) -> Result<(), Error> {
    let last_gap = header.gaps.as_ref().and_then(|gaps| gaps.last());
    let cells_touch_number = !header.is_empty() && last_gap.is_some_and(String::is_empty);
    if cells_touch_number && rows.kinds().iter().any(u8::is_ascii_digit) {
        let expected = "a header that ends with a space, comma or semicolon beside it, since a cell is a digit";
        return Err(file.key("input.one_line", &file.input.one_line).error(expected));
    }
    Ok(())
}
