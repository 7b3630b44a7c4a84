//! The `[output]` table, which says how an answer is written.

use super::key::{is_one_line, single_printable_byte};
use super::schema::FormatFile;
use crate::model::error::Error;
use crate::model::format::answer::{AnswerFormat, Blank};
use crate::model::format::rows::RowFormat;

/// Maximum length of a label, in bytes. It is low because one is written for every field.
const MAX_LABEL_BYTES: usize = 200;

/// The text that an answer shows for a mine, or for a hint of zero.
struct Glyph {
    /// The byte that an engine writes for the cell.
    byte: u8,
    /// The text that replaces `byte` afterwards. It is empty if `byte` is printed as it is.
    wide_text: String,
}

impl Glyph {
    fn ascii(byte: u8) -> Self {
        Self { byte, wide_text: String::new() }
    }

    /// An engine writes `stand_in` for a text that is not a single ASCII character.
    fn parse(text: &str, stand_in: u8) -> Option<Self> {
        if let Some(byte) = single_printable_byte(text) {
            return Some(Self::ascii(byte));
        }
        if !is_one_line(text)
            || !(1..=AnswerFormat::MAX_GLYPH_CHARS).contains(&text.chars().count())
        {
            return None;
        }
        Some(Self { byte: stand_in, wide_text: text.to_owned() })
    }
}

/// What an answer shows where a mine is.
enum MineDisplay {
    Glyph(Glyph),
    /// The mine shows its hint, like any other cell.
    Hint,
}

/// Reads the table. By default, an answer shows a mine as the input's `rows` do.
pub(super) fn read(file: &FormatFile, rows: RowFormat) -> Result<AnswerFormat, Error> {
    let output = &file.output;
    let label = read_label(file)?;
    let (mine, wide_mine) = match read_mine(file, rows)? {
        MineDisplay::Glyph(glyph) => (Some(glyph.byte), glyph.wide_text),
        MineDisplay::Hint => (None, String::new()),
    };
    let zero = read_zero(file)?;
    let blank = file.key("output.blank", &output.blank).read_variant()?;
    let is_one_line = file.key("output.one_line", &output.one_line).read_bool()?;
    let is_spaced = file.key("output.separator", &output.separator).read_is_spaced()?;

    Ok(AnswerFormat {
        label,
        blank: blank.unwrap_or(Blank::None),
        mine,
        wide_mine,
        zero: zero.byte,
        wide_zero: zero.wide_text,
        is_one_line: is_one_line.unwrap_or(false),
        spaced: is_spaced.unwrap_or(false),
    })
}

fn read_mine(file: &FormatFile, rows: RowFormat) -> Result<MineDisplay, Error> {
    let key = file.key("output.mine", &file.output.mine);
    let given = key.read_text(r#"one to four characters, or "{count}""#, |text| match text {
        "{count}" => Some(MineDisplay::Hint),
        _ => Glyph::parse(text, AnswerFormat::WIDE_MINE).map(MineDisplay::Glyph),
    })?;
    Ok(given.unwrap_or(MineDisplay::Glyph(Glyph::ascii(rows.mine))))
}

fn read_zero(file: &FormatFile) -> Result<Glyph, Error> {
    let key = file.key("output.zero", &file.output.zero);
    let given = key
        .read_text("one to four characters", |text| Glyph::parse(text, AnswerFormat::WIDE_ZERO))?;
    Ok(given.unwrap_or(Glyph::ascii(b'0')))
}

fn read_label(file: &FormatFile) -> Result<Vec<String>, Error> {
    let expected =
        format!("one line of up to {MAX_LABEL_BYTES} bytes, with {{k}} for the field's number");
    let given = file.key("output.label", &file.output.label).read_text(&expected, parse_label)?;
    Ok(given.unwrap_or_default())
}

/// Splits a label at each `{k}`. An empty text means no label, and has no parts.
fn parse_label(text: &str) -> Option<Vec<String>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    let is_blank = text.trim().is_empty();
    if is_blank || !is_one_line(text) || text.len() > MAX_LABEL_BYTES {
        return None;
    }
    Some(text.split("{k}").map(str::to_owned).collect())
}
