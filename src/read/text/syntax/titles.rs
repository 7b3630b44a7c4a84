//! Telling a title, which may stand above the first header, from a damaged header or row.

use super::tokens::{Symbol, Token, symbols, tokens};
use crate::model::format::Description;

/// The maximum number of title lines above the first header.
pub const MAX_TITLES: usize = 10;

/// Whether a line may be taken for a title.
pub fn is_title(text: &[u8], format: &Description) -> bool {
    // Only a header on a line of its own shows where the titles end. Without one, a row or a field
    // with a wrong cell would pass for a title, so such formats have no titles.
    if format.header.is_empty() || format.header.is_on_field_line {
        return false;
    }
    let starts_with_digit = symbols(text).next().is_some_and(Symbol::is_digit);
    !starts_with_digit
        && has_words(text)
        && !ends_in_two_numbers(text)
        && !symbols(text).all(|symbol| symbol.is_cell(format))
}

/// Whether a line has a letter, or a character that stands for no ASCII one.
pub fn has_words(text: &[u8]) -> bool {
    symbols(text)
        .any(|symbol| matches!(symbol, Symbol::Other | Symbol::Ascii(b'a'..=b'z' | b'A'..=b'Z')))
}

/// Whether a line ends in two or more numbers, with only separators around them.
pub fn ends_in_two_numbers(text: &[u8]) -> bool {
    let mut trailing_numbers = 0;
    let mut in_number = false;
    for Token { symbol, .. } in tokens(text) {
        if symbol.is_digit() {
            if !in_number {
                trailing_numbers += 1;
            }
        } else if symbol != Symbol::Separator {
            trailing_numbers = 0;
        }
        in_number = symbol.is_digit();
    }
    trailing_numbers >= 2
}
