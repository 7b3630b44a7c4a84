//! The pattern from which `split` names its parts.

use crate::model::error::Error;

/// A number is padded to at most this many digits, which the largest has.
const MAX_WIDTH: usize = 20;

/// A path with one or more placeholders for a part's number: `{}`, or `{:03}` for a padded one.
pub(super) struct PartNames {
    pieces: Vec<Piece>,
}

enum Piece {
    Letter(char),
    /// The number, with zeros before it if it has fewer digits than this.
    Number {
        width: usize,
    },
}

impl PartNames {
    /// A control character is refused, since it would break the tab-separated lines that `split`
    /// prints.
    pub fn parse(pattern: &str) -> Result<Self, Error> {
        let mut pieces = Vec::new();
        let mut rest = pattern;
        while let Some(letter) = rest.chars().next() {
            if let Some((width, after)) = split_placeholder(rest) {
                pieces.push(Piece::Number { width });
                rest = after;
            } else {
                pieces.push(Piece::Letter(letter));
                rest = &rest[letter.len_utf8()..];
            }
        }

        let has_number = pieces.iter().any(|piece| matches!(piece, Piece::Number { .. }));
        if !has_number || pattern.contains(char::is_control) {
            return Err(Error::usage(
                "-o: expected a path with {} or {:03} for each part's number, \
                 and no tab or line feed",
            ));
        }
        Ok(Self { pieces })
    }

    /// The path of a part. Parts are numbered from 1.
    pub fn path(&self, number: u64) -> String {
        let mut path = String::new();
        for piece in &self.pieces {
            match *piece {
                Piece::Letter(letter) => path.push(letter),
                Piece::Number { width } => path += &format!("{number:0width$}"),
            }
        }
        path
    }
}

/// The width of the placeholder that `text` starts with, if it does, and the text after that.
fn split_placeholder(text: &str) -> Option<(usize, &str)> {
    if let Some(after) = text.strip_prefix("{}") {
        return Some((0, after));
    }
    let (digits, after) = text.strip_prefix("{:0")?.split_once('}')?;
    let width = digits.parse().ok()?;
    if width <= MAX_WIDTH { Some((width, after)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_placeholder_gets_the_number_and_other_braces_stay() {
        let names = PartNames::parse("é{}/{x}{:03}.in").unwrap();
        assert_eq!(names.path(7), "é7/{x}007.in");
        assert_eq!(names.path(1234), "é1234/{x}1234.in");
    }

    #[test]
    fn a_pattern_without_a_placeholder_is_refused() {
        for pattern in ["", "part", "{:3}", "{:0}", "{:099999999999}", "{:03", "{}\t"] {
            assert!(PartNames::parse(pattern).is_err(), "{pattern}");
        }
    }
}
