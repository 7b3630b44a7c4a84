//! Random inputs: clean, dirtied in accepted ways, and damaged.

use proptest::prelude::{Strategy, any, prop, prop_oneof};

use super::formats;
use super::reference::{self, Grid};
use crate::jobs::generate::Random;
use crate::model::format::{Format, Framing};

/// Some fields, and the format to write them in.
#[derive(Clone, Debug)]
pub(super) struct TestInput {
    pub format: Format,
    /// The number from which [`formats`] made the format.
    pub format_number: u16,
    pub fields: Vec<Grid>,
}

/// How likely each kind of cell is, in twentieths.
pub(super) struct CellMix {
    pub mines: usize,
    pub detectors: usize,
}

impl CellMix {
    /// A random field, whose size is as near to `rows` by `cols` as the format allows.
    pub fn grid(&self, format: Format, rows: usize, cols: usize, random: &mut Random) -> Grid {
        let header = &format.description().header;
        let (rows, cols) = match header.fixed_size {
            Some(size) => (size.rows as usize, size.cols),
            None if header.is_square => (rows.min(cols), rows.min(cols)),
            None => (rows, cols),
        };
        let kinds = format.description().rows.kinds();
        (0..rows).map(|_| (0..cols).map(|_| self.cell(&kinds, random)).collect()).collect()
    }

    /// One of `kinds`, which are the safe cell, the mine and perhaps the detector.
    fn cell(&self, kinds: &[u8], random: &mut Random) -> u8 {
        if let Some(&detector) = kinds.get(2)
            && random.below(20) < self.detectors
        {
            return detector;
        }
        if random.below(20) < self.mines { kinds[1] } else { kinds[0] }
    }
}

/// As [`CellMix::grid`], with a mix that `seed` picks too.
pub(super) fn grid(format: Format, rows: usize, cols: usize, seed: u64) -> Grid {
    let mut random = Random::new(seed);
    let mines = random.pick(&[0, 4, 10, 17, 20]);
    let detectors = random.pick(&[1, 2, 5]);
    CellMix { mines, detectors }.grid(format, rows, cols, &mut random)
}

/// Inputs of up to `max_fields` fields, whose rows and columns `sizes` gives.
pub(super) fn with_sizes(
    sizes: impl Strategy<Value = (usize, usize)>,
    max_fields: usize,
) -> impl Strategy<Value = TestInput> {
    let detected = 0..Format::DETECTED.len() as u16;
    let other_built_in = detected.end..formats::regular_built_in().count() as u16;
    let format_numbers = prop_oneof![3 => detected, 1 => other_built_in, 4 => any::<u16>()];
    let sizes_and_seeds = prop::collection::vec((sizes, any::<u64>()), 1..=max_fields);

    (format_numbers, sizes_and_seeds).prop_map(|(format_number, mut sizes_and_seeds)| {
        let format = formats::numbered(format_number);
        if format.description().holds_one_field() {
            sizes_and_seeds.truncate(1);
        }
        let make_grid = |((rows, cols), seed)| grid(format, rows, cols, seed);
        let fields = sizes_and_seeds.into_iter().map(make_grid).collect();
        TestInput { format, format_number, fields }
    })
}

/// Inputs whose fields are mostly small. Some are larger than a word, and some than a vector.
pub(super) fn mixed() -> impl Strategy<Value = TestInput> {
    let sizes = prop_oneof![
        8 => (1..4usize, 1..4usize),
        6 => (1..12usize, 1..12usize),
        1 => (1..9usize, 25..70usize),
    ];
    with_sizes(sizes, 24)
}

impl TestInput {
    /// The canonical text.
    pub fn text(&self) -> String {
        reference::canonical(self.format, &self.fields)
    }

    pub fn answer(&self) -> String {
        reference::answer(self.format, &self.fields)
    }

    /// The same input as a person might have typed or saved it.
    pub fn dirtied(&self, seed: u64) -> String {
        let mut random = Random::new(seed);
        if random.one_in(6) {
            return self.text().replace('\n', "\r\n");
        }

        let mut dirtier = Dirtier::new(self.format, random);
        let line_kinds = self.line_kinds();
        for (index, line) in self.text().lines().enumerate() {
            dirtier.add_line(line, line_kinds.get(index).copied().unwrap_or(LineKind::Numbers));
        }
        dirtier.finish()
    }

    /// The kind of each line of the text, as far as its last row.
    fn line_kinds(&self) -> Vec<LineKind> {
        let format = self.format.description();
        let mut kinds = Vec::new();
        if format.positions.is_some() {
            return kinds;
        }
        if format.framing == Framing::Count {
            kinds.push(LineKind::Numbers);
        }
        let header_lines = format.header.numbers.iter().filter(|number| number.ends_line).count();
        for grid in &self.fields {
            kinds.extend(vec![LineKind::Numbers; header_lines]);
            kinds.extend(vec![LineKind::Row; grid.len()]);
        }
        kinds
    }
}

#[derive(Clone, Copy)]
enum LineKind {
    /// A count, a header or a position.
    Numbers,
    Row,
}

/// Rewrites canonical lines in other forms that mean the same.
///
/// An input gets only some kinds of dirt, so that each of the reader's routes has inputs to itself.
struct Dirtier {
    random: Random,
    /// One line in this many is changed.
    rarity: usize,
    /// Whether to use the forms that only the grammar reads.
    is_exotic: bool,
    has_only_digit_cells: bool,
    text: String,
}

impl Dirtier {
    const SEPARATORS: &[&str] = &[" ", "\t", ",", ";", "\"", " , "];
    const EXOTIC_SEPARATORS: &[&str] =
        &[" ", "\t", ",", ";", "\"", " , ", "\u{a0}", "\u{3000}", "，"];
    const BLANK_LINES: &[&str] = &["", " ", ",,"];
    const EXOTIC_BLANK_LINES: &[&str] = &["", " ", ",,", "```", " ```text 1 1"];

    fn new(format: Format, mut random: Random) -> Self {
        let rarity = random.pick(&[1, 3, 40]);
        let is_exotic = random.one_in(2);
        let has_only_digit_cells = format.description().rows.kinds().iter().all(u8::is_ascii_digit);
        Self { random, rarity, is_exotic, has_only_digit_cells, text: String::new() }
    }

    fn add_line(&mut self, line: &str, kind: LineKind) {
        if !self.random.one_in(self.rarity) {
            self.text += line;
            self.text += "\n";
            return;
        }
        if self.random.one_in(4) {
            self.add_blank_line();
        }

        let words = match kind {
            LineKind::Numbers => self.padded_numbers(line),
            LineKind::Row => self.runs_of_cells(line),
        };
        for (index, word) in words.into_iter().enumerate() {
            if index > 0 || self.random.one_in(3) {
                let separator = self.separator();
                self.text += separator;
            }
            let word = if self.is_exotic { disguise(&word, &mut self.random) } else { word };
            self.text += &word;
        }

        // The longest run of separators crosses a whole vector.
        let separator = self.separator();
        self.text += &separator.repeat(self.random.pick(&[0, 0, 1, 70]));
        self.text += self.random.pick(&["\n", "\r\n", "\r", "\r\r\n"]);
    }

    fn add_blank_line(&mut self) {
        let lines = if self.is_exotic { Self::EXOTIC_BLANK_LINES } else { Self::BLANK_LINES };
        self.text += self.random.pick(lines);
        self.text += self.random.pick(&["\n", "\r", "\r\n"]);
    }

    fn separator(&mut self) -> &'static str {
        self.random.pick(if self.is_exotic { Self::EXOTIC_SEPARATORS } else { Self::SEPARATORS })
    }

    /// The numbers of a line, some with leading zeros.
    fn padded_numbers(&mut self, line: &str) -> Vec<String> {
        let pieces = line.split(|character: char| !character.is_ascii_digit());
        let numbers = pieces.filter(|piece| !piece.is_empty());
        numbers.map(|number| self.random.pick(&["", "", "", "00"]).to_owned() + number).collect()
    }

    /// The cells of a row, cut into runs of one length.
    fn runs_of_cells(&mut self, row: &str) -> Vec<String> {
        const WHOLE_ROW: usize = usize::MAX;
        // Digits must have separators between all cells, or between none.
        let lengths = if self.has_only_digit_cells { [1, 1, WHOLE_ROW] } else { [1, 3, WHOLE_ROW] };
        let cells: Vec<char> = row.chars().filter(|&character| character != ' ').collect();
        cells.chunks(self.random.pick(&lengths)).map(String::from_iter).collect()
    }

    /// The text, perhaps without its last line end, and perhaps with a Ctrl-Z.
    fn finish(mut self) -> String {
        if self.random.one_in(2) {
            let trimmed_len = self.text.trim_end_matches(['\r', '\n']).len();
            self.text.truncate(trimmed_len);
        }
        self.text + self.random.pick(&["", "", "\x1a"])
    }
}

/// `word` with some characters replaced by look-alikes, or put after an invisible character.
fn disguise(word: &str, random: &mut Random) -> String {
    let mut disguised = String::new();
    for character in word.replacen("...", "…", random.below(3)).chars() {
        if !random.one_in(4) {
            disguised.push(character);
        } else if random.one_in(3) {
            disguised.push(random.pick(&['\u{feff}', '\u{200b}']));
            disguised.push(character);
        } else {
            disguised.push(look_alike(character, random));
        }
    }
    disguised
}

fn look_alike(character: char, random: &mut Random) -> char {
    match character {
        '*' => random.pick(&['∗', '＊']),
        '.' => random.pick(&['．', '。']),
        '?' => '？',
        '0'..='9' => char::from_u32(u32::from('０') + character.to_digit(10).unwrap()).unwrap(),
        other => other,
    }
}

/// `text` with a few bytes changed, added, dropped, swapped or cut off.
pub(super) fn damaged(text: &str, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.pick(&[1, 1, 1, 3]) {
        damage_once(&mut bytes, &mut random);
    }
    bytes
}

fn damage_once(text: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(text.len().max(1));
    let byte = random.pick(b"*.?0152 \n\n\r,x`\x1a\0\xe2");
    match random.below(6) {
        _ if text.len() < 2 => text.push(byte),
        0 => text[at] = byte,
        1 => text.insert(at, byte),
        2 => {
            text.remove(at);
        }
        3 => text.swap(at, at.saturating_sub(1)),
        4 => text.truncate(at),
        _ => {
            let line = random.pick(&["0 0\n", "15\n", "1 1\n", "Title\n"]);
            text.splice(at..at, line.bytes());
        }
    }
}
