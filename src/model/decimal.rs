//! Writing numbers quickly. Every field has a header, and every mine may have a position.

/// The number of digits in `u64::MAX`.
pub(crate) const MAX_DECIMAL_LEN: usize = 20;

/// The digits of each number below 10,000. Zero bytes follow those that have fewer than four.
static SHORT_DECIMALS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut number = 0;
    while number < table.len() {
        write_digit_by_digit(number as u64, &mut table[number]);
        number += 1;
    }
    table
};

/// The number of decimal digits in `number`.
#[inline(always)]
pub(crate) const fn decimal_len(number: u64) -> usize {
    match number.checked_ilog10() {
        Some(log) => log as usize + 1,
        None => 1,
    }
}

/// Writes `number` at the start of `room`, and returns its length.
///
/// It overwrites at least four bytes, so that it needs no branch on the length of a short number.
#[inline(always)]
pub(crate) fn write_decimal(number: u64, room: &mut [u8]) -> usize {
    if number >= SHORT_DECIMALS.len() as u64 {
        return write_digit_by_digit(number, room);
    }
    let digits = SHORT_DECIMALS[number as usize];
    room[..digits.len()].copy_from_slice(&digits);
    let unused_bytes = u32::from_le_bytes(digits).leading_zeros() as usize / 8;
    digits.len() - unused_bytes
}

#[cold]
const fn write_digit_by_digit(mut number: u64, room: &mut [u8]) -> usize {
    let len = decimal_len(number);
    let mut unwritten = len;
    while unwritten > 0 {
        unwritten -= 1;
        room[unwritten] = b'0' + (number % 10) as u8;
        number /= 10;
    }
    len
}

/// Appends `number` in decimal.
#[inline]
pub(crate) fn push_decimal(number: u64, text: &mut Vec<u8>) {
    let mut digits = [0; MAX_DECIMAL_LEN];
    let len = write_decimal(number, &mut digits);
    text.extend_from_slice(&digits[..len]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let around_powers = (5..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
        for number in (0..=10_001).chain(around_powers).chain([u64::MAX]) {
            let mut text = Vec::new();
            push_decimal(number, &mut text);
            assert_eq!(text, number.to_string().as_bytes());
            assert_eq!(decimal_len(number), text.len());
        }
    }
}
