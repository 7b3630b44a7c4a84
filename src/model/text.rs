//! Wording helpers, and escaping that makes foreign bytes safe to show on a terminal.

use std::path::Path;

/// `bytes` with control characters, invisible characters and invalid UTF-8 escaped.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\0'..='\x1f' | '\x7f' => {
                    text.extend((character as u8).escape_ascii().map(char::from))
                }
                '\u{80}'..='\u{9f}'
                | '\u{ad}'
                | '\u{61c}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}'
                | '\u{feff}' => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn escape_path(path: &Path) -> String {
    escape(path.as_os_str().as_encoded_bytes())
}

/// Shows as `1 row` or `2 rows`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &'static str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A list of `names` that is cut short, with a count of the rest, where it would fill the screen.
pub(crate) fn first_few(names: &[String]) -> String {
    const MAX_NAMED: usize = 10;
    if names.len() <= MAX_NAMED {
        return names.join(", ");
    }
    format!("{}, and {} more", names[..MAX_NAMED].join(", "), names.len() - MAX_NAMED)
}

/// Reads `7`, `1..100` or `1..=100`. Both ends are included.
pub(crate) fn parse_range<T: std::str::FromStr>(text: &str) -> Option<std::ops::RangeInclusive<T>> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    Some(low.parse().ok()?..=high.strip_prefix('=').unwrap_or(high).parse().ok()?)
}

/// Reads a size such as `1000`, `64KiB` or `1GB`.
#[cfg(feature = "datasets")]
pub(crate) fn parse_bytes(text: &str) -> Option<u64> {
    // A size that is too large saturates.
    text.parse::<bytesize::ByteSize>().ok().map(|size| size.0).filter(|&size| size < u64::MAX)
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
