//! Compares engines, SIMD levels, batch sizes and a plain reference reader on arbitrary bytes,
//! in any format.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [input @ .., low, high, chunk, variety] = data {
        fieldsweep::testing::cross_check(input, u16::from_le_bytes([*low, *high]), usize::from(*chunk), *variety);
    }
});
