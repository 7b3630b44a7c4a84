//! What each line says.

use super::Place;

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: u64,
    pub column: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub character: char,
    pub column: u64,
}

/// A line that is not blank, as the runs of characters between its separators.
pub(super) struct Line {
    pub number: u64,
    pub words: Vec<Vec<Mark>>,
    pub is_archive: bool,
    /// It belongs to a file that is packed, or in another encoding.
    pub is_encoded: bool,
}

pub(super) fn lines(mut input: &[u8]) -> Vec<Line> {
    input = input.strip_suffix(b"\x1a").unwrap_or(input);
    let (mut lines, mut number) = (Vec::new(), 0);
    while !input.is_empty() {
        let (text, rest) =
            input.split_at(input.iter().position(|b| b"\r\n".contains(b)).unwrap_or(input.len()));
        let endings: [&[u8]; 5] = [b"\r\r\n", b"\r\n", b"\r", b"\n", b""];
        input = endings.iter().find_map(|ending| rest.strip_prefix(*ending)).unwrap();
        number += 1;
        let chars = text
            .utf8_chunks()
            .flat_map(|c| c.valid().chars().chain(c.invalid().iter().map(|_| '\u{fffd}')));
        let mut chars: Vec<char> = chars.collect();
        if number == 1 && chars.first() == Some(&'\u{feff}') {
            chars.remove(0);
        }
        let mut words = vec![Vec::new()];
        for (&character, column) in chars.iter().zip(1..) {
            let meaning = match character {
                ' ' | '\t' | ',' | ';' | '"' | '\u{a0}' | '\u{3000}' | '\u{ff0c}' => {
                    words.push(Vec::new());
                    continue;
                }
                '\u{feff}' | '\u{200b}' => continue,
                '\u{2217}' | '\u{ff0a}' => "*".to_owned(),
                '\u{ff1f}' => "?".to_owned(),
                '\u{ff0e}' | '\u{3002}' => ".".to_owned(),
                '\u{2026}' => "...".to_owned(),
                '\u{ff10}'..='\u{ff19}' => (character as u32 - 0xff10).to_string(),
                other => other.to_string(),
            };
            words
                .last_mut()
                .unwrap()
                .extend(meaning.chars().map(|character| Mark { character, column }));
        }
        words.retain(|word| !word.is_empty());
        if words
            .first()
            .is_some_and(|word| !chars[word[0].column as usize - 1..].starts_with(&['`'; 3]))
        {
            let magics: [&[u8]; 6] = [
                b"Rar!\x1a\x07",
                b"\x04\x22\x4d\x18",
                b"\xfd7zXZ\0",
                b"PK\x03\x04",
                b"PK\x05\x06",
                b"7z\xbc\xaf",
            ];
            let is_bzip2 = text.starts_with(b"BZh")
                && matches!(text[3..], [_, 0x17, ..] | [b'1'..=b'9', b'1', b'A', b'Y', ..]);
            let is_archive = is_bzip2 || magics.iter().any(|magic| text.starts_with(magic));
            let is_encoded = crate::read::is_from_other_file(text);
            lines.push(Line { number, words, is_archive, is_encoded });
        }
    }
    lines
}

impl Line {
    pub fn marks(&self) -> Vec<Mark> {
        self.words.concat()
    }

    fn text(&self) -> String {
        let words = self
            .words
            .iter()
            .map(|word| word.iter().map(|mark| mark.character).collect::<String>());
        words.collect::<Vec<_>>().join(" ")
    }

    /// Exactly `wanted` numbers, each with its column, or the column of the first fault.
    pub fn numbers(&self, wanted: usize, allow_brackets: bool) -> Result<Vec<Number>, u64> {
        let is_bracket = |mark: &Mark| allow_brackets && "()".contains(mark.character);
        let mut numbers = Vec::new();
        for word in self
            .words
            .iter()
            .flat_map(|word| word.split(is_bracket))
            .filter(|word| !word.is_empty())
        {
            if numbers.len() == wanted {
                return Err(word[0].column);
            } else if let Some(mark) = word.iter().find(|mark| !mark.character.is_ascii_digit()) {
                return Err(mark.column);
            }
            let value = word.iter().map(|mark| mark.character).collect::<String>().parse();
            numbers.push(Number { value: value.unwrap_or(u64::MAX), column: word[0].column });
        }
        if numbers.len() == wanted { Ok(numbers) } else { Err(self.words[0][0].column) }
    }

    pub fn is_title(&self, cells: &[u8]) -> bool {
        let text = self.text();
        let closing =
            &text[text.trim_end_matches(|c: char| c == ' ' || c.is_ascii_digit()).len()..];
        text.contains(|c: char| c.is_ascii_alphabetic() || !c.is_ascii())
            && !text.starts_with(|c: char| c.is_ascii_digit())
            && closing.split_whitespace().count() < 2
            && !text.bytes().all(|byte| byte == b' ' || cells.contains(&byte))
    }

    pub fn at(&self, column: u64, field: Option<usize>) -> Place {
        Place {
            line: Some(self.number),
            column: Some(column),
            field: field.map(|field| field as u64),
        }
    }

    /// The cells, or the column of the first fault.
    pub fn row(&self, allowed: &[u8], cols: usize) -> Result<Vec<u8>, u64> {
        let are_digits = allowed.iter().all(u8::is_ascii_digit);
        let (mut cells, mut joined) = (Vec::new(), None);
        for (index, word) in self.words.iter().enumerate() {
            for (position, mark) in word.iter().enumerate() {
                if !allowed.iter().any(|&cell| char::from(cell) == mark.character) {
                    return Err(mark.column);
                }
                joined = joined.or((position > 0).then_some(mark.column));
                if let Some(column) = joined.filter(|_| are_digits && index > 0) {
                    return Err(column);
                }
                if cells.len() == cols {
                    return Err(mark.column);
                }
                cells.push(mark.character as u8);
            }
        }
        if cells.len() == cols { Ok(cells) } else { Err(self.marks().last().unwrap().column + 1) }
    }
}
