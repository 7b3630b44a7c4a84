//! Random inputs: clean, dirtied in accepted ways, and damaged.

use proptest::prelude::*;

use super::formats;
use super::reference::{self, Grid};
use crate::jobs::generate::Random;
use crate::model::format::{Format, Framing};

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub format: Format,
    /// As in [`formats::numbered`].
    pub number: u16,
    pub fields: Vec<Grid>,
}

/// Shares of the cells, in twentieths.
pub(super) struct Mix {
    pub mines: usize,
    pub detectors: usize,
}

impl Mix {
    pub fn grid(&self, format: Format, rows: usize, cols: usize, random: &mut Random) -> Grid {
        let cells = &format.description().rows.kinds()[..];
        let header = &format.description().header;
        let (rows, cols) = match header.fixed_size {
            Some(size) => (size.rows as usize, size.cols),
            None if header.is_square() => (rows.min(cols), rows.min(cols)),
            None => (rows, cols),
        };
        let mut cell = || match cells {
            [_, _, detector] if random.below(20) < self.detectors => *detector,
            _ => cells[usize::from(random.below(20) < self.mines)],
        };
        (0..rows).map(|_| (0..cols).map(|_| cell()).collect()).collect()
    }
}

pub(super) fn grid(format: Format, rows: usize, cols: usize, seed: u64) -> Grid {
    let random = &mut Random::new(seed);
    let mix = Mix { mines: random.pick(&[0, 4, 10, 17, 20]), detectors: random.pick(&[1, 2, 5]) };
    mix.grid(format, rows, cols, random)
}

pub(super) fn samples(
    sides: impl Strategy<Value = (usize, usize)>,
    most: usize,
) -> impl Strategy<Value = Sample> {
    let fields = prop::collection::vec((sides, any::<u64>()), 1..=most);
    (prop_oneof![3 => 0..3u16, 1 => 3..13u16, 4 => any::<u16>()], fields).prop_map(
        |(number, fields)| {
            let format = formats::numbered(number);
            let fields = fields.into_iter().take(if format.description().framing == Framing::One {
                1
            } else {
                usize::MAX
            });
            Sample {
                format,
                number,
                fields: fields.map(|((rows, cols), seed)| grid(format, rows, cols, seed)).collect(),
            }
        },
    )
}

/// Mostly small, with some that pass a word and some that pass a vector.
pub(super) fn mixed() -> impl Strategy<Value = Sample> {
    samples(
        prop_oneof![8 => (1..4usize, 1..4usize), 6 => (1..12usize, 1..12usize), 1 => (1..9usize, 25..70usize)],
        24,
    )
}

impl Sample {
    pub fn text(&self) -> Vec<u8> {
        reference::canonical(self.format, &self.fields)
    }

    pub fn answer(&self) -> String {
        reference::answer(self.format, &self.fields)
    }

    /// The same input as a person might have saved it.
    pub fn dirtied(&self, seed: u64) -> String {
        let random = &mut Random::new(seed);
        if random.below(6) == 0 {
            return String::from_utf8(self.text()).unwrap().replace('\n', "\r\n");
        }
        // Few enough kinds that each of the reader's paths gets inputs to itself.
        let (rarity, exotic) = (random.pick(&[1, 3, 40]), random.below(2) == 0);
        let separators = [" ", "\t", ",", ";", "\"", " , ", "\u{a0}", "\u{3000}", "，"];
        let separators = &separators[..if exotic { 9 } else { 6 }];
        let mut text = String::new();
        let format = self.format.description();
        let (cells, mut is_row) =
            (format.rows.kinds(), vec![false; usize::from(format.framing == Framing::Count)]);
        for grid in self.fields.iter().filter(|_| format.positions.is_none()) {
            is_row.extend(
                format.header.numbers.iter().filter(|number| number.ends_line).map(|_| false),
            );
            is_row.extend(grid.iter().map(|_| true));
        }
        for (index, line) in String::from_utf8(self.text()).unwrap().lines().enumerate() {
            if random.below(rarity) > 0 {
                text += &format!("{line}\n");
                continue;
            }
            if random.below(4) == 0 {
                text += random
                    .pick(&["", " ", ",,", "```", " ```text 1 1"][..if exotic { 5 } else { 3 }]);
                text += random.pick(&["\n", "\r", "\r\n"]);
            }
            let words: Vec<String> = if is_row.get(index) == Some(&true) {
                let runs: &[usize] = if cells.iter().all(u8::is_ascii_digit) {
                    &[1, 1, 9999]
                } else {
                    &[1, 3, 9999]
                };
                line.replace(' ', "")
                    .as_bytes()
                    .chunks(random.pick(runs))
                    .map(|run| String::from_utf8(run.into()).unwrap())
                    .collect()
            } else {
                let numbers = line
                    .split(|character: char| !character.is_ascii_digit())
                    .filter(|number| !number.is_empty());
                numbers.map(|number| random.pick(&["", "", "", "00"]).to_owned() + number).collect()
            };
            for (index, word) in words.iter().enumerate() {
                if index > 0 || random.below(3) == 0 {
                    text += random.pick(separators);
                }
                text += &if exotic { disguise(word, random) } else { word.clone() };
            }
            text += &random.pick(separators).repeat(random.pick(&[0, 0, 1, 70]));
            text += random.pick(&["\n", "\r\n", "\r", "\r\r\n"]);
        }
        text.truncate(if random.below(2) == 0 {
            text.trim_end_matches(['\r', '\n']).len()
        } else {
            text.len()
        });
        text + random.pick(&["", "", "\x1a"])
    }
}

fn disguise(word: &str, random: &mut Random) -> String {
    let word = word.replacen("...", "…", random.below(3));
    let one = |character: char| match character {
        _ if random.below(4) > 0 => character.to_string(),
        _ if random.below(3) == 0 => {
            format!("{}{character}", random.pick(&['\u{feff}', '\u{200b}']))
        }
        '*' => random.pick(&["∗", "＊"]).to_owned(),
        '.' => random.pick(&["．", "。"]).to_owned(),
        '?' => "？".to_owned(),
        '0'..='9' => {
            char::from_u32('０' as u32 + character.to_digit(10).unwrap()).unwrap().to_string()
        }
        other => other.to_string(),
    };
    word.chars().map(one).collect()
}

/// `text` with a few bytes changed, added, dropped, swapped or cut off.
pub(super) fn damaged(mut text: Vec<u8>, seed: u64) -> Vec<u8> {
    let random = &mut Random::new(seed);
    for _ in 0..random.pick(&[1, 1, 1, 3]) {
        let (at, byte) =
            (random.below(text.len().max(1)), random.pick(b"*.?0152 \n\n\r,x`\x1a\0\xe2"));
        match random.below(6) {
            _ if text.len() < 2 => text.push(byte),
            0 => text[at] = byte,
            1 => text.insert(at, byte),
            2 => drop(text.remove(at)),
            3 => text.swap(at, at.saturating_sub(1)),
            4 => text.truncate(at),
            _ => drop(
                text.splice(at..at, random.pick(&["0 0\n", "15\n", "1 1\n", "Title\n"]).bytes()),
            ),
        }
    }
    text
}
