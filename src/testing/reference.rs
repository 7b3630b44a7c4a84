//! The input rules, one line at a time and with no thought for speed. It shares no code with the
//! real reader or engines.

use crate::format::Format;

pub(super) type Grid = Vec<Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub line: Option<u64>,
    pub column: Option<u64>,
    pub field: Option<u64>,
}

pub(super) struct Reading {
    pub format: Format,
    /// The fields before any fault.
    pub fields: Vec<Grid>,
    pub fault: Option<Place>,
    pub warnings: usize,
    pub text_after_end: bool,
}

#[derive(Clone, Copy)]
struct Mark {
    character: char,
    column: u64,
}

/// A line that is not blank, as the runs of characters between its separators.
struct Line {
    number: u64,
    words: Vec<Vec<Mark>>,
    is_archive: bool,
}

fn lines(mut input: &[u8]) -> Vec<Line> {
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
            let magics: [&[u8]; 4] = [b"\xfd7zXZ\0", b"PK\x03\x04", b"PK\x05\x06", b"7z\xbc\xaf"];
            let is_bzip2 = text.starts_with(b"BZh")
                && matches!(text[3..], [_, 0x17, ..] | [b'1'..=b'9', b'1', b'A', b'Y', ..]);
            let is_archive =
                number == 1 && (is_bzip2 || magics.iter().any(|magic| text.starts_with(magic)));
            lines.push(Line { number, words, is_archive });
        }
    }
    lines
}

impl Line {
    fn marks(&self) -> Vec<Mark> {
        self.words.concat()
    }

    fn text(&self) -> String {
        let words = self
            .words
            .iter()
            .map(|word| word.iter().map(|mark| mark.character).collect::<String>());
        words.collect::<Vec<_>>().join(" ")
    }

    fn header(&self) -> Option<[u64; 2]> {
        let text = self.text();
        let number = |word: &str| {
            word.bytes().all(|b| b.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX))
        };
        text.split(' ').map(number).collect::<Option<Vec<u64>>>()?.try_into().ok()
    }

    fn is_title(&self) -> bool {
        let text = self.text();
        let closing =
            &text[text.trim_end_matches(|c: char| c == ' ' || c.is_ascii_digit()).len()..];
        text.contains(|c: char| c.is_ascii_alphabetic() || !c.is_ascii())
            && !text.starts_with(|c: char| c.is_ascii_digit())
            && closing.split_whitespace().count() < 2
    }

    fn at(&self, column: u64, field: Option<usize>) -> Place {
        Place {
            line: Some(self.number),
            column: Some(column),
            field: field.map(|field| field as u64),
        }
    }

    /// The column at which a line stops being two numbers.
    fn header_fault(&self) -> u64 {
        let early =
            self.words.iter().take(2).flatten().find(|mark| !mark.character.is_ascii_digit());
        early.or(self.words.get(2).map(|word| &word[0])).unwrap_or(&self.words[0][0]).column
    }

    /// The cells, or the column of the first fault.
    fn row(&self, format: Format, cols: usize) -> Result<Vec<u8>, u64> {
        let allowed = match format {
            Format::Uva => "*.",
            Format::Noip => "*?",
            Format::Detector => "015",
        };
        let (mut cells, mut joined) = (Vec::new(), None);
        for (index, word) in self.words.iter().enumerate() {
            for (position, mark) in word.iter().enumerate() {
                if !allowed.contains(mark.character) {
                    return Err(mark.column);
                }
                joined = joined.or((position > 0).then_some(mark.column));
                if let Some(column) = joined.filter(|_| format == Format::Detector && index > 0) {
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

/// The format, and whether it rests on mines alone. `lines` start at the first header.
fn detect(lines: &[Line]) -> (Format, bool) {
    if lines.len() < 2 || lines[0].header().is_none_or(|size| size == [0, 0]) {
        return (Format::Uva, false);
    } else if "015".contains(lines[1].words[0][0].character) {
        return (Format::Detector, false);
    }
    for (index, line) in lines.iter().enumerate().skip(1) {
        match (
            line.header().filter(|_| index > 1),
            line.marks().iter().find(|mark| mark.character != '*'),
        ) {
            (Some([0, 0]), _) => return (Format::Uva, false),
            (Some(_), _) | (None, None) => {}
            (None, Some(mark)) => {
                return (if mark.character == '?' { Format::Noip } else { Format::Uva }, false);
            }
        }
    }
    (Format::Noip, true)
}

pub(super) fn read(input: &[u8], given: Option<Format>) -> Reading {
    let all = lines(input);
    let (titles, lines) =
        all.split_at(all.iter().take(10).take_while(|line| line.is_title()).count());
    let (detected, only_mines) = detect(lines);
    let format = given.unwrap_or(detected);
    let mut reading =
        Reading { format, fields: Vec::new(), fault: None, warnings: 0, text_after_end: false };
    reading.fault = match (all.first(), lines.first()) {
        (Some(first), _) if first.is_archive => Some(first.at(1, None)),
        (Some(title), header)
            if !titles.is_empty() && header.is_none_or(|line| line.header() == Some([0, 0])) =>
        {
            Some(title.at(1, None))
        }
        _ => reading.read_fields(lines, !titles.is_empty()).err(),
    };
    let no_detector =
        format == Format::Detector && !reading.fields.concat().concat().contains(&b'5');
    reading.warnings +=
        usize::from(given.is_none() && reading.fault.is_none() && (only_mines || no_detector));
    reading
}

impl Reading {
    fn read_fields(&mut self, lines: &[Line], mut titled: bool) -> Result<(), Place> {
        let mut lines = lines.iter();
        while let Some(header) = lines.next() {
            let field = Some(self.fields.len() + 1);
            let [rows, cols] =
                header.header().ok_or_else(|| header.at(header.header_fault(), field))?;
            if [rows, cols] == [0, 0] {
                let Some(extra) = lines.next() else { return Ok(()) };
                self.text_after_end = true;
                if self.format == Format::Detector {
                    return Err(extra.at(1, None));
                }
                self.warnings += 1;
                return Ok(());
            }
            for (word, fits) in header
                .words
                .iter()
                .zip([(1..=10u64.pow(12)).contains(&rows), (1..=10_000_000).contains(&cols)])
            {
                if !fits {
                    return Err(header.at(word[0].column, field));
                }
            }
            self.warnings += usize::from(std::mem::take(&mut titled));
            let mut grid = Grid::new();
            for _ in 0..rows {
                let line = lines
                    .next()
                    .filter(|line| self.format == Format::Detector || line.header().is_none());
                let line = line.ok_or(header.at(1, field))?;
                grid.push(
                    line.row(self.format, cols as usize)
                        .map_err(|column| line.at(column, field))?,
                );
            }
            self.fields.push(grid);
        }
        self.warnings += usize::from(self.fields.is_empty() || self.format == Format::Uva);
        Ok(())
    }

    pub fn is_valid(&self) -> bool {
        let fits = |grid: &Grid| {
            self.format == Format::Detector || (grid.len() <= 100 && grid[0].len() <= 100)
        };
        self.fault.is_none() && !self.fields.is_empty() && self.fields.iter().all(fits)
    }

    pub fn canonical(&self) -> Vec<u8> {
        canonical(self.format, &self.fields)
    }

    pub fn answer(&self) -> String {
        answer(self.format, &self.fields)
    }
}

pub(super) fn canonical(format: Format, fields: &[Grid]) -> Vec<u8> {
    let mut text = String::new();
    for grid in fields {
        text += &format!("{} {}\n", grid.len(), grid[0].len());
        for row in grid {
            let cells: Vec<String> = row.iter().map(|&cell| char::from(cell).to_string()).collect();
            text += &(cells.join(if format == Format::Detector { " " } else { "" }) + "\n");
        }
    }
    (text + if format == Format::Uva { "0 0\n" } else { "" }).into_bytes()
}

pub(super) fn answer(format: Format, fields: &[Grid]) -> String {
    let one = |(grid, number): (&Grid, u64)| {
        let block = |r: usize, c: usize| {
            let cols = c.saturating_sub(1)..grid[0].len().min(c + 2);
            (r.saturating_sub(1)..grid.len().min(r + 2))
                .flat_map(move |r| cols.clone().map(move |c| (r, c)))
        };
        let near = |r, c, kind: u8| block(r, c).filter(|&(r, c)| grid[r][c] == kind).count();
        let (mut text, mut counts) = (String::new(), [0, 0]);
        for (r, row) in grid.iter().enumerate() {
            for (c, &cell) in row.iter().enumerate() {
                text += &if cell == b'*' { "*".to_owned() } else { near(r, c, b'*').to_string() };
                if cell == b'1' {
                    counts[usize::from(
                        !block(r, c).any(|(r, c)| grid[r][c] == b'5' && near(r, c, b'5') == 1),
                    )] += 1;
                }
            }
            text += "\n";
        }
        match format {
            Format::Uva => {
                format!("{}Field #{number}:\n{text}", if number > 1 { "\n" } else { "" })
            }
            Format::Noip => text,
            Format::Detector => format!("{} {}\n", counts[0], counts[1]),
        }
    };
    fields.iter().zip(1..).map(one).collect()
}
