//! Parsers for the values of flags: sizes, times, ranges and names.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::model::field::FieldList;
use crate::model::names::{Named, parse_name};
use crate::model::part::Part;
use crate::model::text::{parse_bytes, parse_memory, parse_range, parse_seconds};

/// Why a value was refused. clap prints this after the flag and the value.
#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum BadValue {
    #[error("expected a size such as 1000, 64KiB, 1GB or 2GiB")]
    Size,
    #[error("expected a number, or a range such as {example}")]
    Range { example: &'static str },
    #[error("expected fields in rising order, each only once")]
    FieldOrder,
    #[error("expected a number of seconds above 0")]
    Seconds,
    #[error("expected at least 1MiB, such as 256MiB")]
    Memory,
    #[error("expected K/N with K from 1 to N, such as 3/8")]
    Part,
}

/// A parser for an enum, which takes the names of its variants.
pub(in crate::cli) fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names).try_map(|name| parse_name::<T>("value", &name))
}

/// Parses a size in bytes. A unit such as `GB` is decimal, and one such as `GiB` is binary.
pub(in crate::cli) fn bytes(text: &str) -> Result<u64, BadValue> {
    parse_bytes(text).ok_or(BadValue::Size)
}

/// Parses a memory limit, in which every unit is binary, and returns it in bytes.
pub(in crate::cli) fn memory(text: &str) -> Result<u64, BadValue> {
    parse_memory(text).ok_or(BadValue::Memory)
}

/// Parses a positive number of seconds, which may have a fraction.
pub(in crate::cli) fn seconds(text: &str) -> Result<Duration, BadValue> {
    parse_seconds(text).ok_or(BadValue::Seconds)
}

/// Parses a number of rows or columns, or a range of them.
pub(in crate::cli) fn side_range(text: &str) -> Result<RangeInclusive<u64>, BadValue> {
    parse_range(text).ok_or(BadValue::Range { example: "1..100" })
}

/// Parses a share of the cells, or a range of shares.
pub(in crate::cli) fn share_range(text: &str) -> Result<RangeInclusive<f64>, BadValue> {
    parse_range(text).ok_or(BadValue::Range { example: "0.1..0.5" })
}

/// Parses `K/N`, the Kth of N parts.
pub(in crate::cli) fn part(text: &str) -> Result<Part, BadValue> {
    Part::parse(text).ok_or(BadValue::Part)
}

/// Parses a list of field numbers and ranges in rising order, such as `3,7..9,20..`.
pub(super) fn field_list(text: &str) -> Result<FieldList, BadValue> {
    let mut ranges = Vec::new();
    for part in text.split(',') {
        let Some(range) = field_range(part.trim()) else {
            return Err(BadValue::Range { example: "7..20, counted from 1" });
        };
        ranges.push(range);
    }
    if !ranges.is_sorted_by(|earlier, later| earlier.end() < later.start()) {
        return Err(BadValue::FieldOrder);
    }
    Ok(FieldList(ranges))
}

/// Parses `7`, `7..9` or `7..`. The range must not be empty, and fields are numbered from 1.
fn field_range(text: &str) -> Option<RangeInclusive<u64>> {
    let range = match text.strip_suffix("..") {
        Some(first) => first.parse().ok()?..=u64::MAX,
        None => parse_range(text)?,
    };
    if range.is_empty() || *range.start() == 0 {
        return None;
    }
    Some(range)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_decimal_unless_they_say_binary() {
        assert_eq!(bytes("1000").unwrap(), 1000);
        assert_eq!(bytes("1.5k").unwrap(), 1500);
        assert_eq!(bytes("1GB").unwrap(), 1_000_000_000);
        assert_eq!(bytes("1G").unwrap(), 1_000_000_000);
        assert_eq!(bytes("64KiB").unwrap(), 64 << 10);
        assert_eq!(bytes("2GiB").unwrap(), 2 << 30);
        for text in ["", "-1", "1XB", "99999999EB"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn memory_is_always_binary_and_at_least_a_mebibyte() {
        for text in ["256", "256M", "256mb", "256MiB", "262144K", "268435456", "268435456B"] {
            assert_eq!(memory(text).unwrap(), 256 << 20, "{text}");
        }
        for text in ["", "0", "256B", "1023KiB", "100000", "256X"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(side_range("7").unwrap(), 7..=7);
        assert_eq!(side_range("1..100").unwrap(), 1..=100);
        assert_eq!(share_range("0.1..0.5").unwrap(), 0.1..=0.5);
        for text in ["1..", "..3", "a"] {
            assert!(side_range(text).is_err(), "{text}");
        }
    }
}
