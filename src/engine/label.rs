//! The headings of consecutive fields, without formatting each number afresh.
//!
//! A heading is what stands above an answer's rows: a blank line, a label, both or neither.

use crate::model::format::AnswerFormat;

/// The bytes that [`Ready::write`] overwrites. A longer heading is formatted each time.
pub(super) const ROOM: usize = 32;

/// It goes on past 99, so that a heading which is not ready can be written too, and then dropped.
const TWO_DIGITS: [[u8; 2]; 128] = {
    let mut pairs = [[0; 2]; 128];
    let mut n = 0;
    while n < 100 {
        pairs[n] = [b'0' + n as u8 / 10, b'0' + n as u8 % 10];
        n += 1;
    }
    pairs
};

/// The most bytes that writing one heading touches.
pub(super) fn room_for(format: &AnswerFormat) -> usize {
    const LONGEST_NUMBER: usize = 20;
    ROOM.max(format.label.iter().map(|part| part.len() + LONGEST_NUMBER).sum::<usize>() + 2)
}

pub(super) struct Headings<'a> {
    format: &'a AnswerFormat,
    next: u64,
    ready: Ready,
    formatted: Vec<u8>,
}

/// The coming headings that differ from a recent one only in the last two digits of their number.
#[derive(Clone, Copy, Default)]
pub(super) struct Ready {
    /// That heading, and where those digits stand in it.
    text: [u8; ROOM],
    len: usize,
    ending_at: usize,
    pub count: usize,
}

impl Ready {
    /// The length of each.
    #[inline(always)]
    pub fn len(&self) -> usize {
        // The bounds here and below change nothing, but spare checks.
        self.len.min(ROOM)
    }

    /// Writes the heading that is `ahead` of the next.
    #[inline(always)]
    pub fn write(&self, ahead: usize, room: &mut [u8]) {
        let (at, ending) = (self.ending_at.min(ROOM - 2), 100 - self.count + ahead);
        room[..ROOM].copy_from_slice(&self.text);
        room[at..at + 2].copy_from_slice(&TWO_DIGITS[ending % TWO_DIGITS.len()]);
    }
}

impl<'a> Headings<'a> {
    #[inline(always)]
    pub fn starting_at(next: u64, format: &'a AnswerFormat) -> Self {
        Self { format, next, ready: Ready::default(), formatted: Vec::new() }
    }

    /// Writes the next heading, and returns its length.
    #[inline(always)]
    pub fn write_next(&mut self, room: &mut [u8]) -> usize {
        if self.ready.count == 0 {
            return self.format_next(room);
        }
        self.ready.write(0, room);
        self.pass(1);
        self.ready.len()
    }

    #[cold]
    fn format_next(&mut self, room: &mut [u8]) -> usize {
        self.formatted.clear();
        self.format.write_heading(self.next, &mut self.formatted);
        let len = self.formatted.len();
        room[..len].copy_from_slice(&self.formatted);
        let ending_at = match &self.format.label[..] {
            _ if self.next < 10 || len > ROOM - 2 => None,
            // Without a number in the heading, the digits are written past its end.
            [] | [_] => Some(len),
            [_, after] => Some(len - after.len() - 3),
            _ => None,
        };
        if let Some(at) = ending_at {
            let mut text = [0; ROOM];
            text[..len].copy_from_slice(&self.formatted);
            let count = 99 - (self.next % 100) as usize;
            self.ready = Ready { text, len, ending_at: at, count };
        }
        self.next = self.next.wrapping_add(1);
        len
    }

    /// The headings that can be written before [`Headings::write_next`] is needed again. As a copy,
    /// they stay in registers.
    #[inline(always)]
    pub fn ready(&self) -> Ready {
        self.ready
    }

    #[inline(always)]
    pub fn pass(&mut self, count: usize) {
        self.next = self.next.wrapping_add(count as u64);
        self.ready.count -= count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::format::Format;

    #[test]
    fn labels_count_on_across_every_power_of_ten() {
        for label in [
            "Field #{k}:",
            "{k}",
            "第{k}组",
            "No number",
            "{k} of {k}",
            "A label that is too long to keep ready, {k}",
        ] {
            let format =
                Format::from_toml("x", &format!("[output]\nblank = 'between'\nlabel = '{label}'"))
                    .unwrap();
            let format = &format.description().answer;
            for first in (1..20).map(|power| 10u64.pow(power).saturating_sub(150).max(2)) {
                let (mut headings, mut room) =
                    (Headings::starting_at(first, format), vec![0; room_for(format)]);
                for number in first..first + 300 {
                    let len = headings.write_next(&mut room);
                    assert_eq!(
                        &room[..len],
                        format!("\n{label}\n").replace("{k}", &number.to_string()).as_bytes()
                    );
                }
            }
        }
    }
}
