//! How an answer is written.

use crate::model::field::push_decimal;

/// Where blank lines stand among the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Blank {
    None,
    Between,
    After,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AnswerFormat {
    /// The line above each answer, cut wherever the field's number stands. Without one it is empty.
    pub label: Vec<String>,
    pub blank: Blank,
    /// It is `None` where a mine shows its hint, like any cell.
    pub mine: Option<u8>,
    /// The hint of a cell with no mine around it.
    pub zero: u8,
    /// One space stands between hints.
    pub spaced: bool,
    /// The texts that [`Self::WIDE_MINE`] and [`Self::WIDE_ZERO`] stand for.
    pub wide_mine: String,
    pub wide_zero: String,
    /// All the rows of a field are joined into one line.
    pub is_one_line: bool,
}

impl AnswerFormat {
    /// An engine writes one byte for each cell. These stand in for longer glyphs, until [`Self::expand`].
    pub const WIDE_MINE: u8 = 0xe0;
    pub const WIDE_ZERO: u8 = 0xff;

    /// Whether rows of one byte for each cell still have to be expanded.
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

    /// Appends an engine's rows as they are printed.
    pub fn expand(&self, rows: &[u8], ends_field: bool, text: &mut Vec<u8>) {
        for (index, byte) in rows.iter().enumerate() {
            match byte {
                b'\n' if self.is_one_line && !(ends_field && index + 1 == rows.len()) => {
                    text.extend(self.spaced.then_some(b' '))
                }
                ..0x80 => text.push(*byte),
                _ => text.extend_from_slice(self.glyph(byte)),
            }
        }
    }

    /// The length of the longest glyph.
    pub fn widest_glyph(&self) -> usize {
        self.wide_mine.len().max(self.wide_zero.len()).max(1)
    }

    /// Whether a space at either end of a row can be a part of a cell.
    pub fn has_space_cell(&self) -> bool {
        self.mine.iter().chain([&self.zero]).any(|byte| self.glyph(byte).contains(&b' '))
    }

    pub fn hint(&self, mines: u8) -> u8 {
        if mines == 0 { self.zero } else { b'0' + mines }
    }

    /// The bytes from one hint to the next.
    pub fn pitch(&self) -> usize {
        1 + usize::from(self.spaced)
    }

    /// The first word in braces that the label holds. Only `{k}` is replaced, so it is printed as it is.
    pub fn unknown_placeholder(&self) -> Option<&str> {
        let after_braces = self.label.iter().flat_map(|part| part.split('{').skip(1));
        let mut words = after_braces.filter_map(|rest| Some(rest.split_once('}')?.0));
        words.find(|word| {
            word.chars().all(|letter| letter.is_alphanumeric() || " _".contains(letter))
        })
    }

    /// Whether anything ever stands above an answer's first row.
    pub fn has_heading(&self) -> bool {
        !self.label.is_empty() || self.blank == Blank::Between
    }

    /// Appends what stands above the rows of field `number`: a blank line, a label, both or neither.
    pub fn write_heading(&self, number: u64, text: &mut Vec<u8>) {
        text.extend((self.blank == Blank::Between && number > 1).then_some(b'\n'));
        self.write_label(number, text);
    }

    pub fn write_label(&self, number: u64, text: &mut Vec<u8>) {
        let Some((last, others)) = self.label.split_last() else { return };
        for part in others {
            text.extend_from_slice(part.as_bytes());
            push_decimal(number, text);
        }
        text.extend(last.bytes().chain([b'\n']));
    }

    /// What stands below the rows of every field.
    pub fn footing(&self) -> &'static [u8] {
        if self.blank == Blank::After { b"\n" } else { b"" }
    }
}
