//! Quotes text as a literal in C, Python or Java. The literals hold only printable ASCII, so the
//! encoding of a source file does not matter.

/// A character literal for C or Java. `cell` is one printable ASCII character.
pub(super) fn c_char(cell: &str) -> String {
    quoted(cell, '\'', |_| String::new())
}

pub(super) fn c_string(text: &str) -> String {
    let literal = quoted(text, '"', octal_escapes);
    // Two question marks could start a trigraph. Matches do not overlap, so a run of three or more
    // needs the second pass.
    literal.replace("??", r"?\?").replace("??", r"?\?")
}

/// The format string of a `printf` that prints a label and a line feed. The field's number goes
/// between the parts of `label`.
pub(super) fn c_format(label: Vec<String>) -> String {
    let parts: Vec<String> = label.iter().map(|part| part.replace('%', "%%")).collect();
    let line = parts.join("%ld") + "\n";
    c_string(&line)
}

pub(super) fn python_string(text: &str) -> String {
    quoted(text, '"', |character| format!("\\U{:08x}", u32::from(character)))
}

pub(super) fn java_string(text: &str) -> String {
    quoted(text, '"', utf16_escapes)
}

/// Puts `text` between two `quote`s. `escape` writes each character that is not printable ASCII.
fn quoted(text: &str, quote: char, escape: fn(char) -> String) -> String {
    let mut literal = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => literal += r"\n",
            _ if character == quote || character == '\\' => literal.extend(['\\', character]),
            ' '..='~' => literal.push(character),
            _ => literal += &escape(character),
        }
    }
    literal.push(quote);
    literal
}

fn octal_escapes(character: char) -> String {
    character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
}

fn utf16_escapes(character: char) -> String {
    character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}
