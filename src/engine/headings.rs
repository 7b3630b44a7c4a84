//! Writing the headings of consecutive fields, without formatting each number afresh.
//!
//! A heading is what stands above an answer's rows: a blank line, a label, both or neither. The
//! headings of fields 100 to 199 differ only in their last two digits. So the first of each hundred
//! is formatted and kept as a [`Template`], and each of the others is a copy with two new digits.

use crate::model::decimal::MAX_DECIMAL_LEN;
use crate::model::format::AnswerFormat;

/// The size of a template, in bytes. [`Template::write`] overwrites this many, however short the
/// heading is. A heading that does not fit is formatted each time.
pub(super) const TEMPLATE_SIZE: usize = 32;

/// Maximum length of a heading that is kept as a template. It leaves room for two more digits.
const MAX_TEMPLATE_LEN: usize = TEMPLATE_SIZE - 2;

/// The digits of 00 to 99. The table goes on past 99, because the lanes that only pad a vector
/// write a heading too, which is then dropped.
const TWO_DIGITS: [[u8; 2]; 128] = {
    let mut pairs = [[0; 2]; 128];
    let mut n = 0;
    while n < 100 {
        pairs[n] = [b'0' + n as u8 / 10, b'0' + n as u8 % 10];
        n += 1;
    }
    pairs
};

/// Maximum number of bytes that writing one heading touches.
pub(super) fn max_heading_room(format: &AnswerFormat) -> usize {
    let max_label_len: usize = format.label.iter().map(|part| part.len() + MAX_DECIMAL_LEN).sum();
    // One line feed makes the blank line, and another ends the label.
    TEMPLATE_SIZE.max(max_label_len + 2)
}

/// A recent heading, from which the next few are made by changing the last two digits.
#[derive(Clone, Copy, Default)]
pub(super) struct Template {
    text: [u8; TEMPLATE_SIZE],
    len: usize,
    /// Where the last two digits of the number stand in `text`.
    digits_offset: usize,
    /// How many more headings it can make before the number reaches a multiple of 100.
    pub remaining: usize,
}

impl Template {
    /// The length of each heading that it makes.
    #[inline(always)]
    pub fn heading_len(&self) -> usize {
        // The `min` changes nothing, but lets the compiler drop the caller's bounds checks.
        self.len.min(TEMPLATE_SIZE)
    }

    /// Writes the heading that comes `ahead` places after the next one.
    #[inline(always)]
    pub fn write(&self, ahead: usize, room: &mut [u8]) {
        // The `min` and the remainder only let the compiler drop bounds checks.
        let offset = self.digits_offset.min(MAX_TEMPLATE_LEN);
        let last_two_digits = (100 - self.remaining + ahead) % TWO_DIGITS.len();
        room[..TEMPLATE_SIZE].copy_from_slice(&self.text);
        room[offset..offset + 2].copy_from_slice(&TWO_DIGITS[last_two_digits]);
    }
}

/// Writes the heading of one field after another.
pub(super) struct Headings<'a> {
    format: &'a AnswerFormat,
    next_number: u64,
    template: Template,
    /// The heading that was last formatted in full.
    formatted: Vec<u8>,
}

impl<'a> Headings<'a> {
    #[inline(always)]
    pub fn starting_at(number: u64, format: &'a AnswerFormat) -> Self {
        Self { format, next_number: number, template: Template::default(), formatted: Vec::new() }
    }

    /// Writes the next heading, and returns its length. `room` needs [`max_heading_room`] bytes.
    #[inline(always)]
    pub fn write_next(&mut self, room: &mut [u8]) -> usize {
        if self.template.remaining == 0 {
            return self.format_next(room);
        }
        self.template.write(0, room);
        self.skip(1);
        self.template.heading_len()
    }

    /// The template for the next headings. It is a copy, so that it can stay in registers.
    ///
    /// Once it is used up, only [`Headings::write_next`] makes a new one.
    #[inline(always)]
    pub fn template(&self) -> Template {
        self.template
    }

    /// Moves past `count` headings that have been written from the template.
    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.next_number = self.next_number.wrapping_add(count as u64);
        self.template.remaining -= count;
    }

    /// Formats the next heading in full, and keeps it as the template if it can be one.
    #[cold]
    fn format_next(&mut self, room: &mut [u8]) -> usize {
        self.formatted.clear();
        self.format.write_heading(self.next_number, &mut self.formatted);
        let len = self.formatted.len();
        room[..len].copy_from_slice(&self.formatted);

        if let Some(digits_offset) = self.digits_offset() {
            let mut text = [0; TEMPLATE_SIZE];
            text[..len].copy_from_slice(&self.formatted);
            let remaining = 99 - (self.next_number % 100) as usize;
            self.template = Template { text, len, digits_offset, remaining };
        }
        self.next_number = self.next_number.wrapping_add(1);
        len
    }

    /// Where the last two digits stand in the heading that has just been formatted. It is `None` if
    /// that heading cannot be a template.
    fn digits_offset(&self) -> Option<usize> {
        let len = self.formatted.len();
        if self.next_number < 10 || len > MAX_TEMPLATE_LEN {
            return None;
        }
        // The label is cut into parts wherever the number stands.
        match &self.format.label[..] {
            // The heading has no number, so the digits go past its end, where they are dropped.
            [] | [_] => Some(len),
            [_, after_number] => Some(len - "00".len() - after_number.len() - "\n".len()),
            // The number stands in several places.
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::format::Format;

    /// Compares 300 headings from number `first` on with plainly formatted ones.
    fn assert_counts_on(label: &str, format: &AnswerFormat, first: u64) {
        let mut headings = Headings::starting_at(first, format);
        let mut room = vec![0; max_heading_room(format)];
        for number in first..first + 300 {
            let len = headings.write_next(&mut room);
            let expected = format!("\n{label}\n").replace("{k}", &number.to_string());
            assert_eq!(&room[..len], expected.as_bytes());
        }
    }

    #[test]
    fn labels_count_on_across_every_power_of_ten() {
        let labels = [
            "Field #{k}:",
            "{k}",
            "第{k}组",
            "No number",
            "{k} of {k}",
            "A label that is too long for a template, {k}",
        ];
        for label in labels {
            let toml = format!("[output]\nblank = 'between'\nlabel = '{label}'");
            let format = Format::from_toml("x", &toml).unwrap();
            for power in 1..20 {
                // Field 1 is left out, since it has no blank line above it.
                let first = 10u64.pow(power).saturating_sub(150).max(2);
                assert_counts_on(label, &format.description().answer, first);
            }
        }
    }
}
