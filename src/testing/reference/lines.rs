//! How text is cut into lines and words, and what a line can be read as.

use super::Place;

/// The line ends, with each before any that it starts with.
const LINE_ENDS: [&[u8]; 4] = [b"\r\r\n", b"\r\n", b"\r", b"\n"];
const CTRL_Z: &[u8] = b"\x1a";
const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';
const SEPARATORS: [char; 8] = [' ', '\t', ',', ';', '"', '\u{a0}', '\u{3000}', '\u{ff0c}'];
/// The separators that are a safe cell, where that is a space.
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{3000}'];
const MARKDOWN_FENCE: [char; 3] = ['`'; 3];

/// A character with its column. In a word, look-alikes have been replaced.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub character: char,
    pub column: u64,
}

/// The characters between two separators. There is at least one.
type Word = Vec<Letter>;

#[derive(Clone, Copy)]
pub(super) struct Number {
    /// A number that is too large is `u64::MAX`.
    pub value: u64,
    pub column: u64,
}

/// A line, or a part of one.
#[derive(Clone)]
pub(super) struct Line {
    /// Lines count from 1.
    pub number: u64,
    /// The text of the whole line, without its line end.
    pub bytes: Vec<u8>,
    has_line_end: bool,
    /// The characters as they are written.
    characters: Vec<Letter>,
    words: Vec<Word>,
}

/// The lines of `input`. A Ctrl-Z at its very end is ignored.
pub(super) fn all_lines(input: &[u8]) -> Vec<Line> {
    let mut rest = input.strip_suffix(CTRL_Z).unwrap_or(input);
    let mut lines = Vec::new();
    let mut number = 1;
    while !rest.is_empty() {
        let len = rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
        let line_end = LINE_ENDS.iter().find(|line_end| rest[len..].starts_with(line_end));
        lines.push(Line { has_line_end: line_end.is_some(), ..Line::new(&rest[..len], number) });
        rest = &rest[len + line_end.map_or(0, |line_end| line_end.len())..];
        number += 1;
    }
    lines
}

/// The characters of a line. Each byte that is not UTF-8 is one.
fn decode(bytes: &[u8]) -> Vec<char> {
    let mut characters = Vec::new();
    for chunk in bytes.utf8_chunks() {
        characters.extend(chunk.valid().chars());
        characters.extend(vec![char::REPLACEMENT_CHARACTER; chunk.invalid().len()]);
    }
    characters
}

fn is_invisible(character: char) -> bool {
    matches!(character, BYTE_ORDER_MARK | ZERO_WIDTH_SPACE)
}

/// The text that a character of a word stands for.
fn meaning(character: char) -> String {
    match character {
        _ if is_invisible(character) => String::new(),
        '\u{2217}' | '\u{ff0a}' => "*".to_owned(),
        '\u{ff1f}' => "?".to_owned(),
        '\u{ff0e}' | '\u{3002}' => ".".to_owned(),
        '\u{2026}' => "...".to_owned(),
        // These are the full-width digits.
        '\u{ff10}'..='\u{ff19}' => (u32::from(character) - 0xff10).to_string(),
        other => other.to_string(),
    }
}

fn split_into_words(characters: &[Letter]) -> Vec<Word> {
    let mut words = Vec::new();
    let mut word = Word::new();
    for &Letter { character, column } in characters {
        if SEPARATORS.contains(&character) {
            words.push(word);
            word = Word::new();
        } else {
            word.extend(meaning(character).chars().map(|character| Letter { character, column }));
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

fn text_of(word: &[Letter]) -> String {
    word.iter().map(|letter| letter.character).collect()
}

impl Line {
    pub fn new(bytes: &[u8], number: u64) -> Self {
        let mut decoded = decode(bytes);
        // A byte-order mark at the start of the input takes no column.
        if number == 1 && decoded.first() == Some(&BYTE_ORDER_MARK) {
            decoded.remove(0);
        }
        let with_column = |(character, column)| Letter { character, column };
        let characters: Vec<Letter> = decoded.into_iter().zip(1..).map(with_column).collect();
        let words = split_into_words(&characters);
        Self { number, bytes: bytes.to_vec(), has_line_end: true, characters, words }
    }

    /// Whether it has no word, or starts with a Markdown fence.
    pub fn is_blank(&self) -> bool {
        let Some(first_word) = self.words.first() else { return true };
        let from_first_word =
            self.characters.iter().skip_while(|letter| letter.column < first_word[0].column);
        from_first_word.map(|letter| letter.character).take(3).eq(MARKDOWN_FENCE)
    }

    /// Whether it is a row, where a space is a cell and a row is due. A fence is none, and nor are
    /// invisible characters after the last line end.
    pub fn counts_as_row(&self) -> bool {
        if !self.words.is_empty() {
            return !self.is_blank();
        }
        self.has_line_end || self.characters.iter().any(|letter| !is_invisible(letter.character))
    }

    /// The part of the line with these `characters`.
    fn part(&self, characters: &[Letter]) -> Self {
        Self {
            characters: characters.to_vec(),
            words: split_into_words(characters),
            ..self.clone()
        }
    }

    /// Cuts a field that stands on one line after its first `count` numbers. As much of `last_gap`
    /// as follows them is left out.
    pub fn split_after_numbers(&self, count: usize, last_gap: &str) -> (Self, Self) {
        let mut ended_numbers = 0;
        let mut is_in_number = false;
        let mut header_len = 0;
        for letter in &self.characters {
            if !is_invisible(letter.character) {
                let is_digit = meaning(letter.character).starts_with(|c: char| c.is_ascii_digit());
                if is_in_number && !is_digit {
                    ended_numbers += 1;
                }
                if ended_numbers == count {
                    break;
                }
                is_in_number = is_digit;
            }
            header_len += 1;
        }

        let (header, rest) = self.characters.split_at(header_len);
        let pairs = rest.iter().zip(last_gap.chars());
        let gap_len = pairs.take_while(|(letter, expected)| letter.character == *expected).count();
        (self.part(header), self.part(&rest[gap_len..]))
    }

    /// The place just after the last character.
    pub fn end(&self) -> Place {
        self.at(self.characters.last().map_or(1, |last| last.column + 1))
    }

    /// The letters of all its words.
    pub fn letters(&self) -> Vec<Letter> {
        self.words.concat()
    }

    pub fn at(&self, column: u64) -> Place {
        Place { line: Some(self.number), column: Some(column), field: None }
    }

    /// The place of a fault that concerns the whole line.
    pub fn start(&self) -> Place {
        self.at(1)
    }

    /// A title has an ASCII letter or a character that is not ASCII. It neither starts with a digit
    /// nor ends in two numbers, and it is not made of `cells` alone.
    pub fn is_title(&self, cells: &[u8]) -> bool {
        let words: Vec<String> = self.words.iter().map(|word| text_of(word)).collect();
        let text = words.join(" ");
        let has_letter = text.contains(|c: char| c.is_ascii_alphabetic() || !c.is_ascii());
        let starts_with_digit = text.starts_with(|c: char| c.is_ascii_digit());
        let before_last_numbers = text.trim_end_matches(|c: char| c == ' ' || c.is_ascii_digit());
        let last_numbers = text[before_last_numbers.len()..].split_whitespace().count();
        let is_row = words.concat().bytes().all(|byte| cells.contains(&byte));
        has_letter && !starts_with_digit && last_numbers < 2 && !is_row
    }

    /// Reads the line as exactly `wanted` numbers.
    pub fn numbers(&self, wanted: usize) -> Result<Vec<Number>, Place> {
        self.read_numbers(self.words.iter().map(Vec::as_slice), wanted)
    }

    /// Reads the line as the two numbers of a position, where round brackets are separators too.
    pub fn position(&self) -> Result<Vec<Number>, Place> {
        let is_bracket = |letter: &Letter| matches!(letter.character, '(' | ')');
        let pieces = self.words.iter().flat_map(|word| word.split(is_bracket));
        self.read_numbers(pieces.filter(|piece| !piece.is_empty()), 2)
    }

    fn read_numbers<'a>(
        &self,
        words: impl Iterator<Item = &'a [Letter]>,
        wanted: usize,
    ) -> Result<Vec<Number>, Place> {
        let mut numbers = Vec::new();
        for word in words {
            let column = word[0].column;
            if numbers.len() == wanted {
                return Err(self.at(column));
            }
            if let Some(letter) = word.iter().find(|letter| !letter.character.is_ascii_digit()) {
                return Err(self.at(letter.column));
            }
            numbers.push(Number { value: text_of(word).parse().unwrap_or(u64::MAX), column });
        }
        if numbers.len() < wanted {
            return Err(self.at(self.words.first().map_or(1, |word| word[0].column)));
        }
        Ok(numbers)
    }

    /// Reads the line as a row of `cols` cells, each of which is one of `kinds`.
    pub fn row(&self, kinds: &[u8], cols: usize) -> Result<Vec<u8>, Place> {
        let cells = self.cells(kinds, cols)?;
        if cells.len() < cols {
            let last_column = self.letters().last().unwrap().column;
            return Err(self.at(last_column + 1));
        }
        Ok(cells)
    }

    /// Reads the line as up to `max_cells` cells, each of which is one of `kinds`.
    pub fn cells(&self, kinds: &[u8], max_cells: usize) -> Result<Vec<u8>, Place> {
        if kinds[0] == b' ' {
            return self.spaces_and_mines(kinds[1], max_cells);
        }

        // Where all cells are digits, a row has separators between all of them or between none.
        let are_digits = kinds.iter().all(u8::is_ascii_digit);
        let mut first_joined_cell = None;
        let mut cells = Vec::new();
        for (word_index, word) in self.words.iter().enumerate() {
            for (letter_index, letter) in word.iter().enumerate() {
                let is_letter = |&&kind: &&u8| char::from(kind) == letter.character;
                let &cell = kinds.iter().find(is_letter).ok_or(self.at(letter.column))?;

                if letter_index > 0 && first_joined_cell.is_none() {
                    first_joined_cell = Some(self.at(letter.column));
                }
                if are_digits
                    && word_index > 0
                    && let Some(place) = first_joined_cell
                {
                    return Err(place);
                }

                if cells.len() == max_cells {
                    return Err(self.at(letter.column));
                }
                cells.push(cell);
            }
        }
        Ok(cells)
    }

    /// As [`Line::cells`], where a space is the safe cell. Any separators may follow the last cell.
    fn spaces_and_mines(&self, mine: u8, max_cells: usize) -> Result<Vec<u8>, Place> {
        let mut cells = Vec::new();
        for &Letter { character, column } in &self.characters {
            if cells.len() == max_cells && SEPARATORS.contains(&character) {
                continue;
            }
            if SPACES.contains(&character) {
                cells.push(b' ');
                continue;
            }
            for meant in meaning(character).chars() {
                if meant != char::from(mine) || cells.len() == max_cells {
                    return Err(self.at(column));
                }
                cells.push(mine);
            }
        }
        Ok(cells)
    }
}
