//! Compares engines, SIMD levels, chunk sizes and a plain reference reader on arbitrary bytes, in
//! any format.

#![no_main]

use fieldsweep::testing::cross_check;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The last four bytes choose the format and the way of reading.
    if let [input @ .., format_low, format_high, chunk, variety] = data {
        let format_number = u16::from_le_bytes([*format_low, *format_high]);
        cross_check(input, format_number, usize::from(*chunk), *variety);
    }
});
