//! The pattern from which `split` names its parts.

use crate::model::error::Error;

/// A number is padded to at most this many digits, which the largest has.
const MAX_WIDTH: usize = 20;

/// A path with one or more placeholders for a part's number: `{}`, or `{:03}` for a padded one.
pub(super) struct PartNames {
    tokens: Vec<Token>,
}

enum Token {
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
        let mut tokens = Vec::new();
        let mut rest = pattern;
        while let Some(letter) = rest.chars().next() {
            if let Some((width, after)) = split_placeholder(rest) {
                tokens.push(Token::Number { width });
                rest = after;
            } else if rest.starts_with("{:") {
                return Err(bad_pattern());
            } else {
                tokens.push(Token::Letter(letter));
                rest = &rest[letter.len_utf8()..];
            }
        }

        let has_number = tokens.iter().any(|token| matches!(token, Token::Number { .. }));
        if !has_number || pattern.contains(char::is_control) {
            return Err(bad_pattern());
        }
        Ok(Self { tokens })
    }

    /// The path of a part. Parts are numbered from 1.
    pub fn path(&self, number: u64) -> String {
        let mut path = String::new();
        for token in &self.tokens {
            match *token {
                Token::Letter(letter) => path.push(letter),
                Token::Number { width } => path += &format!("{number:0width$}"),
            }
        }
        path
    }
}

fn bad_pattern() -> Error {
    Error::usage(
        "-o: expected a path with {} or {:03} for each part's number, and no tab or line feed",
    )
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
    fn a_pattern_without_a_placeholder_or_with_an_unknown_one_is_refused() {
        for pattern in ["", "part", "{}{:3}", "{:0}", "{:099999999999}", "{:03", "{}\t"] {
            assert!(PartNames::parse(pattern).is_err(), "{pattern}");
        }
    }
}
