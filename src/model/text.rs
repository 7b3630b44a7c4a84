//! Helpers for the text of messages and options: escaping, wording, and parsing ranges and sizes.

use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

/// The byte-order mark, as UTF-8.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Makes foreign bytes safe to show on a terminal, by escaping control characters, invisible
/// characters and invalid UTF-8.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_ascii_control() {
                text.extend((character as u8).escape_ascii().map(char::from));
            } else if is_invisible(character) {
                text.extend(character.escape_unicode());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// Whether a character beyond ASCII has no shape, or changes how the text around it is shown.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{80}'..='\u{9f}' // C1 control characters
        | '\u{ad}' // Soft hyphen
        | '\u{61c}' // Arabic letter mark
        | '\u{200b}'..='\u{200f}' // Zero-width characters and direction marks
        | '\u{2028}'..='\u{202e}' // Line and paragraph separators, and direction overrides
        | '\u{2060}'..='\u{2069}' // Word joiner, invisible operators and direction isolates
        | '\u{feff}' // Byte order mark
    )
}

/// [`escape`] for a path, which need not be UTF-8.
pub(crate) fn escape_path(path: &Path) -> String {
    escape(path.as_os_str().as_encoded_bytes())
}

/// A number with its noun, as in `1 row` or `2 rows`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &'static str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let plural_ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural_ending}")
}

/// A number with commas between its thousands, as in `65,536`.
pub(crate) fn with_commas(number: u64) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", with_commas(number / 1000), number % 1000)
}

/// Like [`count`], as in `1,000 rows`.
pub(crate) fn count_with_commas(number: u64, noun: &'static str) -> String {
    count(number, noun).replacen(&number.to_string(), &with_commas(number), 1)
}

/// Joins words as `a, b or c`.
pub(crate) fn alternatives(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// A list of `names` that is cut short, with a count of the rest, where it would fill the screen.
pub(crate) fn first_few(names: &[String]) -> String {
    const MAX_NAMED: usize = 10;
    if names.len() <= MAX_NAMED {
        return names.join(", ");
    }
    format!("{}, and {} more", names[..MAX_NAMED].join(", "), names.len() - MAX_NAMED)
}

/// Whether `name` is that of a file within a folder, on any system.
#[cfg(feature = "datasets")]
pub(crate) fn is_bare_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', ','])
}

/// Reads `7`, `1..100` or `1..=100`. Both ends are included.
pub(crate) fn parse_range<T: FromStr>(text: &str) -> Option<RangeInclusive<T>> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let high = high.strip_prefix('=').unwrap_or(high);
    Some(low.parse().ok()?..=high.parse().ok()?)
}

/// Reads a size such as `1000`, `64KiB` or `1GB`.
#[cfg(feature = "datasets")]
pub(crate) fn parse_bytes(text: &str) -> Option<u64> {
    let bytes = text.parse::<bytesize::ByteSize>().ok()?.as_u64();
    // The parser gives `u64::MAX` for a size that is too large.
    if bytes == u64::MAX { None } else { Some(bytes) }
}

/// Reads a memory limit of at least 1 MiB, and returns it in bytes. As on judges, every unit is
/// binary, so `256M`, `256MB` and a bare `256` all mean 256 MiB. The unit `B` means bytes.
#[cfg(feature = "datasets")]
pub(crate) fn parse_memory(text: &str) -> Option<u64> {
    const MIN_BYTES: u64 = 1 << 20;
    /// A size with no unit is in MiB up to this many digits, and in bytes beyond that.
    const MAX_DIGITS_OF_MEBIBYTES: usize = 5;

    let unit_start = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    let unit = unit.to_ascii_lowercase();
    // The prefix is the `m` of `m`, `mb` or `mib`.
    let prefix = unit.trim_end_matches(['i', 'b']);

    let with_binary_unit = if !prefix.is_empty() {
        format!("{number}{prefix}iB")
    } else if unit.is_empty() && number.len() <= MAX_DIGITS_OF_MEBIBYTES {
        format!("{number}MiB")
    } else {
        number.to_owned()
    };
    parse_bytes(&with_binary_unit).filter(|&bytes| bytes >= MIN_BYTES)
}

/// Reads a positive number of seconds, which may have a fraction.
#[cfg(feature = "datasets")]
pub(crate) fn parse_seconds(text: &str) -> Option<std::time::Duration> {
    let time = std::time::Duration::try_from_secs_f64(text.parse().ok()?).ok()?;
    if time.is_zero() { None } else { Some(time) }
}

/// The number of the line of `text` that has the byte at `offset`, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> u64 {
    let line_feeds = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    line_feeds as u64 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_drives_a_terminal_survives_escaping() {
        let hostile = "a\x1b[2J\t\u{9b}\u{202e}样".as_bytes();
        assert_eq!(escape(hostile), r"a\x1b[2J\t\u{9b}\u{202e}样");
        assert_eq!(escape(b"\xff\r\n"), r"\xff\r\n");
    }
}
