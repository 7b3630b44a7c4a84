//! Compares engines, SIMD levels, batch sizes and a plain reference reader on arbitrary bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [input @ .., chunk, variety] = data {
        fieldsweep::testing::cross_check(input, usize::from(*chunk), *variety);
    }
});
