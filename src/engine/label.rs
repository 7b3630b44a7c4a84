//! `Field #k:` lines for consecutive fields, without formatting each number afresh.

use crate::field::write_decimal;

/// The bytes that [`Labels::write_next`] overwrites: enough for any `u64`.
pub(super) const ROOM: usize = 32;

const TWO_DIGITS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut n = 0;
    while n < 100 {
        pairs[n] = [b'0' + n as u8 / 10, b'0' + n as u8 % 10];
        n += 1;
    }
    pairs
};

pub(super) struct Labels {
    next: u64,
    /// The label of a recent field.
    text: [u8; ROOM],
    len: usize,
    /// The coming numbers that differ from it only in their last two digits, by those digits.
    endings: &'static [[u8; 2]],
}

impl Labels {
    #[inline(always)]
    pub fn starting_at(next: u64) -> Self {
        Self { next, text: [0; ROOM], len: 0, endings: &[] }
    }

    /// Writes the next label, after a blank line unless it is the first. Returns its length.
    #[inline(always)]
    pub fn write_next(&mut self, room: &mut [u8]) -> usize {
        if self.endings.is_empty() {
            self.len = spell(self.next, room);
            self.text.copy_from_slice(&room[..ROOM]);
            self.endings = if self.next < 10 {
                &TWO_DIGITS[..1]
            } else {
                &TWO_DIGITS[(self.next % 100) as usize..]
            };
        } else {
            self.write_ready(0, room);
        }
        self.pass(1);
        self.len
    }

    /// How many labels [`Labels::write_ready`] can write before [`Labels::write_next`] is needed.
    #[inline(always)]
    pub fn ready(&self) -> usize {
        self.endings.len()
    }

    /// Writes the label `ahead` of the next, and returns its length.
    #[inline(always)]
    pub fn write_ready(&self, ahead: usize, room: &mut [u8]) -> usize {
        // The bound changes nothing, but spares the checks below.
        let ending = self.len.wrapping_sub(4).min(ROOM - 4);
        room[..ROOM].copy_from_slice(&self.text);
        room[ending..ending + 2].copy_from_slice(&self.endings[ahead]);
        ending + 4
    }

    #[inline(always)]
    pub fn pass(&mut self, count: usize) {
        self.next += count as u64;
        self.endings = &self.endings[count..];
    }
}

#[cold]
fn spell(number: u64, room: &mut [u8]) -> usize {
    let opening: &[u8] = if number == 1 { b"Field #" } else { b"\nField #" };
    room[..opening.len()].copy_from_slice(opening);
    let end = opening.len() + write_decimal(number, &mut room[opening.len()..]);
    room[end..end + 2].copy_from_slice(b":\n");
    end + 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_count_on_across_every_power_of_ten() {
        for first in (1..20).map(|power| 10u64.pow(power).saturating_sub(150).max(2)) {
            let mut labels = Labels::starting_at(first);
            for number in first..first + 300 {
                let mut room = [0; ROOM];
                let len = labels.write_next(&mut room);
                assert_eq!(&room[..len], format!("\nField #{number}:\n").as_bytes());
            }
        }
    }
}
