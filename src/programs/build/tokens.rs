//! A rough tokenizer for languages with the syntax of C. It is enough to find declarations.

/// The words, braces and opening parentheses of `source`, outside its comments and literals.
pub(super) fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(first_piece_len(rest, first));
        if is_in_word(first) || matches!(first, '{' | '}' | '(') {
            tokens.push(piece);
        }
        rest = after;
    }
    tokens
}

/// A dot is part of a word, so that a qualified name is one token.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_$.".contains(letter)
}

/// The length in bytes of the comment, literal, word or other character that `text` starts with.
fn first_piece_len(text: &str, first: char) -> usize {
    const TRIPLE_QUOTE: &str = r#"""""#;

    let len = if text.starts_with("//") {
        text.find(['\n', '\r'])
    } else if text.starts_with("/*") {
        delimited_len(text, "/*", "*/")
    } else if text.starts_with(TRIPLE_QUOTE) {
        delimited_len(text, TRIPLE_QUOTE, TRIPLE_QUOTE)
    } else if matches!(first, '"' | '\'') {
        quoted_len(text, first)
    } else if is_in_word(first) {
        text.find(|letter| !is_in_word(letter))
    } else {
        Some(first.len_utf8())
    };
    // A piece that is never closed runs to the end of the source.
    len.unwrap_or(text.len())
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
