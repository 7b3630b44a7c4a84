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
    pub mine: u8,
    /// The hint of a cell with no mine around it.
    pub zero: u8,
    /// One space stands between hints.
    pub spaced: bool,
}

impl AnswerFormat {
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
