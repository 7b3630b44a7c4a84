//! Hydro's limits on time and memory, such as `500ms` and `256m`.

use serde::Deserialize;

use super::package::Limits;

const KIB: f64 = 1024.0;
const MIB: f64 = KIB * KIB;
const DEFAULT_SECONDS: f64 = 1.0;
const DEFAULT_BYTES: f64 = 256.0 * MIB;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Time {
    seconds: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Memory {
    bytes: f64,
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let seconds = match split_unit(&text) {
            Some((number, unit)) if unit.is_empty() && number.fract() == 0.0 => number / 1e3,
            Some((number, unit)) if unit.is_empty() || unit == "s" => number,
            Some((number, unit)) if unit == "ms" || unit == "m" => number / 1e3,
            _ => return Err(format!("found {text:?}, expected a time such as 1s or 500ms")),
        };
        Ok(Self { seconds })
    }
}

impl TryFrom<String> for Memory {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let invalid = || format!("found {text:?}, expected a size such as 256m");
        let (number, unit) = split_unit(&text).ok_or_else(invalid)?;
        // `m`, `mb` and `mib` are the same unit.
        let bytes_in_unit = match unit.trim_end_matches(['i', 'b']) {
            "k" => KIB,
            "m" | "" => MIB,
            "g" => KIB * MIB,
            _ => return Err(invalid()),
        };
        Ok(Self { bytes: number * bytes_in_unit })
    }
}

/// The number at the start of `text`, and the unit after it in lower case.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (digits, unit) = text.split_at(unit_start);
    Some((digits.trim().parse().ok()?, unit.to_ascii_lowercase()))
}

/// The limits of a case, with Hydro's default for one that is not stated.
pub(super) fn limits_or_default(time: Option<Time>, memory: Option<Memory>) -> Limits {
    let seconds = time.map_or(DEFAULT_SECONDS, |time| time.seconds);
    let bytes = memory.map_or(DEFAULT_BYTES, |memory| memory.bytes);
    Limits::from_stated(Some(seconds), Some(bytes))
}
