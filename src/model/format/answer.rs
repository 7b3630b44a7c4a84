//! How an answer is written.

use crate::model::decimal::{decimal_len, push_decimal};

/// Where blank lines stand among the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Blank {
    None,
    /// Between two answers, and not after the last.
    Between,
    /// After every answer.
    After,
}

/// How the answer to each field is written.
///
/// A glyph is the text that stands for one cell. An engine writes one byte for each cell, so a
/// glyph of several bytes is first written as a stand-in byte, which a second pass then
/// replaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AnswerFormat {
    /// The line above each answer, split wherever the field's number stands. It has no parts if
    /// there is no such line.
    pub label: Vec<String>,
    pub blank: Blank,
    /// The byte for a mine. It is `None` where a mine shows its hint, like any cell.
    pub mine: Option<u8>,
    /// The byte for a cell with no mine around it.
    pub zero: u8,
    /// Whether one space stands between hints.
    pub spaced: bool,
    /// The glyph that [`Self::WIDE_MINE`] stands for. It is empty if that byte is not used.
    pub wide_mine: String,
    /// The glyph that [`Self::WIDE_ZERO`] stands for. It is empty if that byte is not used.
    pub wide_zero: String,
    /// Whether all the rows of a field are joined into one line.
    pub is_one_line: bool,
}

impl AnswerFormat {
    /// The stand-in byte for a mine whose glyph has several bytes.
    pub const WIDE_MINE: u8 = 0xe0;
    /// The stand-in byte for a zero whose glyph has several bytes.
    pub const WIDE_ZERO: u8 = 0xff;
    /// Maximum length of a glyph, in characters and in bytes.
    pub const MAX_GLYPH_CHARS: usize = 4;
    pub const MAX_GLYPH_LEN: usize = Self::MAX_GLYPH_CHARS * size_of::<char>();

    /// Whether an engine's rows need a second pass, for wide glyphs or to join them.
    pub fn needs_expanding(&self) -> bool {
        self.is_one_line || self.mine == Some(Self::WIDE_MINE) || self.zero == Self::WIDE_ZERO
    }

    /// The text that one byte of an engine's rows stands for.
    pub fn glyph<'a>(&'a self, byte: &'a u8) -> &'a [u8] {
        match *byte {
            Self::WIDE_MINE => self.wide_mine.as_bytes(),
            Self::WIDE_ZERO => self.wide_zero.as_bytes(),
            _ => std::slice::from_ref(byte),
        }
    }

    /// As [`Self::glyph`], for any byte of a field's rows but the last. In a one-line answer, a
    /// line feed becomes a space if cells are spaced, and is otherwise dropped.
    pub fn printed_for<'a>(&'a self, byte: &'a u8) -> &'a [u8] {
        if *byte != b'\n' || !self.is_one_line {
            return self.glyph(byte);
        }
        if self.spaced { b" " } else { b"" }
    }

    /// The length of the longest glyph, in bytes.
    pub fn widest_glyph(&self) -> usize {
        self.wide_mine.len().max(self.wide_zero.len()).max(1)
    }

    /// Whether a glyph holds a space, so that a space at either end of a row may belong to a cell.
    pub fn has_space_cell(&self) -> bool {
        let has_space = |byte: u8| self.glyph(&byte).contains(&b' ');
        self.mine.is_some_and(has_space) || has_space(self.zero)
    }

    /// The byte for a cell with this many `mines` around it.
    pub fn hint(&self, mines: u8) -> u8 {
        if mines == 0 { self.zero } else { b'0' + mines }
    }

    /// The distance from one hint to the next in an engine's rows, in bytes.
    pub fn pitch(&self) -> usize {
        if self.spaced { 2 } else { 1 }
    }

    /// The first word in braces that the label still holds. Only `{k}` is replaced, so any other
    /// word is printed as it is, and is probably a mistake.
    pub fn unknown_placeholder(&self) -> Option<&str> {
        let is_in_word = |character: char| character.is_alphanumeric() || " _".contains(character);
        for part in &self.label {
            for after_brace in part.split('{').skip(1) {
                if let Some((word, _)) = after_brace.split_once('}')
                    && word.chars().all(is_in_word)
                {
                    return Some(word);
                }
            }
        }
        None
    }

    /// Whether anything ever stands above an answer's first row.
    pub fn has_heading(&self) -> bool {
        !self.label.is_empty() || self.blank == Blank::Between
    }

    /// Appends what stands above the rows of field `number`: a blank line, a label, both or
    /// neither.
    pub fn write_heading(&self, number: u64, text: &mut Vec<u8>) {
        if self.blank == Blank::Between && number > 1 {
            text.push(b'\n');
        }
        self.write_label(number, text);
    }

    /// The number of bytes that [`Self::write_heading`] appends for field `number`.
    pub fn heading_len(&self, number: u64) -> usize {
        let blank_len = if self.blank == Blank::Between && number > 1 { 1 } else { 0 };
        if self.label.is_empty() {
            return blank_len;
        }
        let text_len: usize = self.label.iter().map(String::len).sum();
        let digits = (self.label.len() - 1) * decimal_len(number);
        blank_len + text_len + digits + 1
    }

    /// Appends the line that labels field `number`, if the format has one.
    pub fn write_label(&self, number: u64, text: &mut Vec<u8>) {
        let Some((last_part, earlier_parts)) = self.label.split_last() else { return };
        for part in earlier_parts {
            text.extend_from_slice(part.as_bytes());
            push_decimal(number, text);
        }
        text.extend(last_part.bytes().chain([b'\n']));
    }

    /// What stands below the rows of every field: a blank line, or nothing.
    pub fn footer(&self) -> &'static [u8] {
        if self.blank == Blank::After { b"\n" } else { b"" }
    }
}
