//! A rough tokenizer. It is enough to find declarations and string literals outside comments.

use super::language::Language;

const TRIPLE_QUOTES: [&str; 2] = [r#"""""#, "'''"];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The words, braces and opening parentheses of `source`, outside its comments and literals.
pub(super) fn tokens(source: &str, language: Language) -> Vec<&str> {
    let is_token = |first: char| is_in_word(first) || matches!(first, '{' | '}' | '(');
    pieces(source, language).into_iter().filter(|piece| piece.starts_with(is_token)).collect()
}

/// The string literals of `source` without their quotes. Escapes are left as they are written.
pub(super) fn literals(source: &str, language: Language) -> Vec<&str> {
    let literals = pieces(source, language).into_iter().filter(|piece| piece.starts_with(QUOTES));
    literals.map(|literal| literal.trim_matches(QUOTES)).collect()
}

/// `source`, cut into comments, literals, words and other characters.
fn pieces(source: &str, language: Language) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        // A piece that is never closed runs to the end of the source.
        let len = first_piece_len(rest, first, language).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(len);
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// A dot is part of a word, so that a qualified name is one token.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_$.".contains(letter)
}

/// The length in bytes of the piece that `text` starts with.
fn first_piece_len(text: &str, first: char, language: Language) -> Option<usize> {
    let is_python = language == Language::Python;
    let line_comment = if is_python { "#" } else { "//" };

    if text.starts_with(line_comment) {
        text.find(['\n', '\r'])
    } else if text.starts_with("/*") && !is_python {
        delimited_len(text, "/*", "*/")
    } else if let Some(quotes) = TRIPLE_QUOTES.iter().find(|&quotes| text.starts_with(quotes)) {
        delimited_len(text, quotes, quotes)
    } else if language == Language::Rust && starts_with_lifetime(text) {
        Some(1)
    } else if QUOTES.contains(&first) {
        quoted_len(text, first)
    } else if is_in_word(first) {
        text.find(|letter| !is_in_word(letter))
    } else {
        Some(first.len_utf8())
    }
}

/// Whether `text` starts like `'a`, and not like `'a'`.
fn starts_with_lifetime(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next() == Some('\'')
        && letters.next().is_some_and(is_in_word)
        && letters.next() != Some('\'')
}

/// The length of the piece from the `opening` at the start of `text` through the next `closing`.
fn delimited_len(text: &str, opening: &str, closing: &str) -> Option<usize> {
    let inner_len = text[opening.len()..].find(closing)?;
    Some(opening.len() + inner_len + closing.len())
}

/// The length of the literal at the start of `text`. It ends at a `quote` or a line feed that no
/// backslash escapes.
fn quoted_len(text: &str, quote: char) -> Option<usize> {
    let mut letters = text.char_indices().skip(1);
    while let Some((offset, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote || letter == '\n' {
            return Some(offset + 1);
        }
    }
    None
}
