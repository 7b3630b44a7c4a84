//! The numbers above each field.

use strum::{EnumString, IntoStaticStr};

use crate::model::field::{MAX_POSITIONS, Size, decimal_len, push_decimal};

/// What a number in a header gives. Its name stands between braces in a format file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Quantity {
    Rows,
    Cols,
    /// The side of a square field.
    Size,
    Mines,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The values allowed, where fields may be as large as `limit`.
    #[inline(always)]
    pub fn range(self, limit: Size) -> std::ops::RangeInclusive<u64> {
        match self {
            Self::Rows => 1..=limit.rows,
            Self::Cols => 1..=limit.cols as u64,
            Self::Size => 1..=limit.rows.min(limit.cols as u64),
            Self::Mines => 0..=MAX_POSITIONS,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeaderNumber {
    pub quantity: Quantity,
    /// A line feed follows it, and not a space.
    pub ends_line: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeaderFormat {
    /// There are at most three, and there may be none.
    pub numbers: Vec<HeaderNumber>,
    /// The size of every field, where the numbers do not give it.
    pub fixed_size: Option<Size>,
    /// The text before the first number and after each, where that is more than a space or a line feed after each.
    pub gaps: Option<Vec<String>>,
    /// All the cells follow on the header's own line.
    pub is_on_field_line: bool,
}

/// What a header says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub size: Size,
    pub mines: u64,
}

impl Header {
    #[inline(always)]
    fn get(self, quantity: Quantity) -> u64 {
        match quantity {
            Quantity::Rows | Quantity::Size => self.size.rows,
            Quantity::Cols => self.size.cols as u64,
            Quantity::Mines => self.mines,
        }
    }
}

/// A header of which the first lines have been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PartialHeader {
    pub header: Header,
    /// How many numbers those lines held.
    pub read: usize,
}

impl PartialHeader {
    /// Takes the next number, which must be within its range.
    #[inline(always)]
    pub fn push(&mut self, quantity: Quantity, value: u64) {
        let header = &mut self.header;
        match quantity {
            Quantity::Rows => header.size.rows = value,
            Quantity::Cols => header.size.cols = value as usize,
            Quantity::Size => header.size = Size::new(value, value as usize),
            Quantity::Mines => header.mines = value,
        }
        self.read += 1;
    }
}

impl HeaderFormat {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// Whether only the shape of its rows gives a field's size.
    pub fn is_bare(&self) -> bool {
        self.is_empty() && self.fixed_size.is_none()
    }

    pub fn is_square(&self) -> bool {
        self.numbers.iter().any(|number| number.quantity == Quantity::Size)
    }

    /// Whether a field can have this size.
    pub fn can_give(&self, size: Size) -> bool {
        self.fixed_size.is_none_or(|fixed| fixed == size)
            && (!self.is_square() || size.rows == size.cols as u64)
    }

    /// A header of which nothing has been read.
    #[inline(always)]
    pub fn start(&self) -> PartialHeader {
        PartialHeader {
            header: Header { size: self.fixed_size.unwrap_or_default(), mines: 0 },
            read: 0,
        }
    }

    /// The numbers on the line that comes after `partial`. There are none if it is complete.
    #[inline(always)]
    pub fn next_line(&self, partial: PartialHeader) -> &[HeaderNumber] {
        let rest = &self.numbers[partial.read..];
        &rest[..rest.iter().position(|number| number.ends_line).map_or(0, |last| last + 1)]
    }

    #[inline]
    pub fn write(&self, header: Header, text: &mut Vec<u8>) {
        if let Some(gaps) = &self.gaps {
            for (index, gap) in gaps.iter().enumerate() {
                text.extend_from_slice(gap.as_bytes());
                self.numbers
                    .get(index)
                    .inspect(|number| push_decimal(header.get(number.quantity), text));
            }
            return;
        }
        for number in &self.numbers {
            push_decimal(header.get(number.quantity), text);
            text.push(if number.ends_line { b'\n' } else { b' ' });
        }
    }

    #[inline]
    pub fn len(&self, header: Header) -> usize {
        let gaps = self
            .gaps
            .as_ref()
            .map_or(self.numbers.len(), |gaps| gaps.iter().map(String::len).sum());
        self.numbers.iter().fold(gaps, |len, number| len + decimal_len(header.get(number.quantity)))
    }

    /// The header of zeros, if the header gives a size and so cannot be all zeros otherwise.
    pub fn terminator(&self) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        self.write(Header::default(), &mut text);
        (self.fixed_size.is_none() && !self.is_empty()).then_some(text)
    }
}
