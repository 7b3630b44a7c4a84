//! Reading a format file.
//!
//! This is a stored format: every file that a release accepted must keep its meaning.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::answer::{AnswerFormat, Blank};
use super::description::{Description, Framing, PositionFormat, Puzzle};
use super::document::{File, line_of, number, one_line, printable};
use super::header::{HeaderFormat, HeaderNumber, Quantity};
use super::neighbourhood::Neighbourhood;
use super::rows::{RowFormat, SEPARATORS};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::text::escape;

/// The most bytes in a label and in a position, which are written again and again, and in any other text.
const LONGEST_LABEL: usize = 200;
const USUAL_LIMIT: Size = Size::new(100, 100);
/// Each table, with its keys.
const KEYS: [(&str, &[&str]); 4] = [
    ("", &["version", "title", "puzzle", "neighbours", "input", "output", "limits"]),
    (
        "input",
        &[
            "header",
            "fields",
            "mine",
            "safe",
            "separator",
            "size",
            "position",
            "origin",
            "one_line",
        ],
    ),
    ("output", &["label", "blank", "mine", "zero", "separator", "one_line"]),
    ("limits", &["rows", "cols", "single_case", "confirmed"]),
];

pub(super) fn parse(name: &str, text: &str) -> Result<Description, Error> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let top = DeTable::parse(text).map_err(|cause| {
        let error =
            Error::usage(format_args!("this is not TOML: {}", escape(cause.message().as_bytes())));
        error.on_line(line_of(text, cause.span().map_or(0, |span| span.start)))
    })?;
    let file = File { text, top: top.into_inner() };
    file.read("version", "1; a newer fieldsweep may read other versions", |value| {
        (number(value)? == 1).then_some(())
    })?;
    file.refuse_unknown_keys(&KEYS)?;

    let puzzle = file.variant("puzzle")?.unwrap_or(Puzzle::Hints);
    let neighbours = file.neighbours()?;
    let framing = file.variant("input.fields")?.unwrap_or(Framing::One);
    let positions = file.positions()?;
    let header = file.header(positions.is_some(), framing)?;
    let rows = match puzzle {
        Puzzle::Hints => file.rows()?,
        Puzzle::Detector => file.detector_rows(neighbours)?,
    };
    file.refuse_unreadable(&header, framing, rows)?;
    let (boolean, answer) = (|key| file.boolean(key), file.answer(rows)?);
    Ok(Description {
        name: name.to_owned(),
        title: file.read("title", "one line of text", one_line)?.unwrap_or_default(),
        toml: text.to_owned(),
        puzzle,
        neighbours,
        limit: file.limit(&header)?,
        header,
        framing,
        rows,
        positions,
        answer_rows: AnswerFormat { label: Vec::new(), blank: Blank::None, ..answer.clone() },
        answer,
        single_case: boolean("limits.single_case")?.unwrap_or(false) || framing == Framing::One,
        limits_are_confirmed: boolean("limits.confirmed")?.unwrap_or(true),
    })
}

impl File<'_> {
    fn neighbours(&self) -> Result<Neighbourhood, Error> {
        let signed = |value: &Spanned<DeValue>| {
            let integer = value.get_ref().as_integer()?;
            isize::from_str_radix(integer.as_str(), integer.radix()).ok()
        };
        let offset = |value: &Spanned<DeValue>| {
            let [down, right] = &value.get_ref().as_array()?[..] else { return None };
            Some([signed(down)?, signed(right)?])
        };
        let expected = format!(r#"4 or 8, "knight", or a list of {}"#, Neighbourhood::EXPECTED);
        let given =
            self.read("neighbours", &expected, |value| match (number(value), value.as_str()) {
                (Some(4), _) => Some(Neighbourhood::FOUR),
                (Some(8), _) => Some(Neighbourhood::EIGHT),
                (_, Some("knight")) => Some(Neighbourhood::KNIGHT),
                _ => Neighbourhood::new(
                    &value.as_array()?.iter().map(offset).collect::<Option<Vec<_>>>()?,
                )
                .ok(),
            })?;
        Ok(given.unwrap_or(Neighbourhood::EIGHT))
    }

    /// The numbers of a header that shares its line with the cells, and the text around them.
    fn one_line_header(&self) -> Result<(Vec<HeaderNumber>, Vec<String>), Error> {
        let parse = |text: &str| {
            let mut parts = text.split('{');
            let (mut numbers, mut gaps) = (Vec::new(), vec![parts.next()?.to_owned()]);
            for part in parts {
                let (name, gap) = part.split_once('}')?;
                numbers.push(HeaderNumber { quantity: name.parse().ok()?, ends_line: false });
                gaps.push(gap.to_owned());
            }
            numbers.last_mut().into_iter().for_each(|last| last.ends_line = true);
            let are_apart = gaps.iter().take(numbers.len()).skip(1).all(|gap| !gap.is_empty());
            let is_plain = gaps
                .iter()
                .all(|gap| gap.len() <= 8 && gap.chars().all(|letter| " ,;".contains(letter)));
            (are_apart && is_plain && (!numbers.is_empty() || text.is_empty()))
                .then_some((numbers, gaps))
        };
        let expected = "{rows} and {cols}, or {size}, with a few spaces, commas or semicolons between and after them";
        let given = self.read("input.header", expected, |value| parse(value.as_str()?))?;
        Ok(given.or_else(|| parse("{rows} {cols}")).unwrap_or_default())
    }

    /// Refuses keys that are each allowed, but that together describe text with no single meaning.
    fn refuse_unreadable(
        &self,
        header: &HeaderFormat,
        framing: Framing,
        rows: RowFormat,
    ) -> Result<(), Error> {
        let last_gap =
            header.gaps.as_ref().filter(|_| !header.is_empty()).and_then(|gaps| gaps.last());
        let (key, expected) = match framing {
            _ if header.is_bare() && header.is_on_field_line => {
                ("input.one_line", "false, since neither a header nor `size` says where a row ends")
            }
            _ if header.is_on_field_line && self.get("input.position").is_some() => {
                ("input.one_line", "false, since each `position` has its own line")
            }
            Framing::EndOfFile | Framing::Count | Framing::Zeros if header.is_bare() => (
                "input.fields",
                r#""one" or "blank", since neither a header nor `size` says where a field ends"#,
            ),
            Framing::Blank if !header.is_bare() => {
                ("input.fields", r#"another value, since "blank" needs header = "" and no `size`"#)
            }
            Framing::Zeros if header.fixed_size.is_some() => {
                ("input.fields", r#""one", "eof" or "count", since no header gives a size"#)
            }
            Framing::Blank if rows.safe == b' ' => {
                ("input.safe", "another character, since a row of spaces would be a blank line")
            }
            _ if rows.safe == b' ' && rows.spaced => {
                ("input.safe", "another character, since spaces stand between the cells")
            }
            _ if last_gap.is_some_and(String::is_empty)
                && rows.kinds().iter().any(u8::is_ascii_digit) =>
            {
                (
                    "input.one_line",
                    "a header that ends with a space, comma or semicolon beside it, since a cell is a digit",
                )
            }
            _ => return Ok(()),
        };
        Err(self.refusal(key, expected))
    }

    fn header(&self, has_positions: bool, framing: Framing) -> Result<HeaderFormat, Error> {
        const KEY: &str = "input.header";
        let expected = r#"{rows} and {cols}, or {size}, or ""; and {mines} with `position`; each once, with a space or "\n" between"#;
        let is_on_field_line = self.boolean("input.one_line")?.unwrap_or(false);
        let (numbers, gaps) = if is_on_field_line {
            self.one_line_header().map(|(numbers, gaps)| (Some(numbers), Some(gaps)))?
        } else {
            let numbers = self.read(KEY, expected, |value| {
                let mut numbers = Vec::new();
                for word in value.as_str()?.split_inclusive([' ', '\n']) {
                    let name = word.trim_end().strip_prefix('{')?.strip_suffix('}')?;
                    numbers.push(HeaderNumber {
                        quantity: name.parse().ok()?,
                        ends_line: !word.ends_with(' '),
                    });
                }
                (value.as_str()?.trim_end() == value.as_str()?).then_some(numbers)
            })?;
            (numbers, (framing == Framing::Blank).then(|| vec!["\n".to_owned()]))
        };
        let usual = [(Quantity::Rows, false), (Quantity::Cols, true)];
        let numbers = numbers.unwrap_or(
            usual.map(|(quantity, ends_line)| HeaderNumber { quantity, ends_line }).into(),
        );
        let fixed_size = self.read(
            "input.size",
            "[ROWS, COLS], from 1, with at most 10,000,000 columns",
            |value| {
                let [rows, cols] = &value.as_array()?[..] else { return None };
                let size =
                    Size::new(number(rows.get_ref())?, number(cols.get_ref())?.try_into().ok()?);
                (size.fits(Size::MAX) && size.cells() > 0).then_some(size)
            },
        )?;

        let mut sides: Vec<Quantity> = numbers.iter().map(|number| number.quantity).collect();
        sides.sort_unstable();
        let has_mines = sides.pop_if(|last| *last == Quantity::Mines).is_some();
        match (&sides[..], fixed_size) {
            ([Quantity::Rows, Quantity::Cols] | [Quantity::Size], Some(_)) => {
                self.forbid(
                    "input.size",
                    r#"the header gives the size; set header = "" for a fixed one"#,
                )?;
            }
            ([Quantity::Rows, Quantity::Cols] | [Quantity::Size], None) | ([], Some(_)) => {}
            ([], None) if !has_mines => {}
            _ => return Err(self.refusal(KEY, expected)),
        }
        match (has_mines, has_positions) {
            (true, false) => Err(self.refusal(KEY, "no {mines}, since there is no `position`")),
            (false, true) => Err(self.refusal("input.position", "a header with {mines} beside it")),
            _ => Ok(HeaderFormat { numbers, fixed_size, gaps, is_on_field_line }),
        }
    }

    fn positions(&self) -> Result<Option<PositionFormat>, Error> {
        let origin = self
            .read("input.origin", "0 or 1", |value| number(value).filter(|&origin| origin <= 1))?;
        let expected =
            "{row} and {col}, with spaces, commas or round brackets between and around them";
        let positions = self.read("input.position", expected, |value| {
            let in_order = |first, second| {
                let (before, rest) = value.as_str()?.split_once(first)?;
                rest.split_once(second)
                    .map(|(between, after)| [before, between, after].map(str::to_owned))
            };
            let row_first = in_order("{row}", "{col}");
            let (col_first, around) =
                (row_first.is_none(), row_first.or_else(|| in_order("{col}", "{row}"))?);
            let is_plain = around.concat().chars().all(|character| " ,()".contains(character));
            (is_plain && !around[1].is_empty()).then(|| PositionFormat {
                around,
                col_first,
                origin: origin.unwrap_or(0),
            })
        })?;
        if positions.is_none() {
            self.forbid("input.origin", "there is no `position`")?;
        } else if self.is_spaced("input.separator")? == Some(true) {
            self.forbid("input.separator", "`position` takes the place of rows")?;
        }
        Ok(positions)
    }

    fn rows(&self) -> Result<RowFormat, Error> {
        let cell = |key, usual| {
            let expected = "one printable ASCII character, but no comma, semicolon, double quote or backtick, and no space for a mine";
            let is_free = |&cell: &u8| {
                (!SEPARATORS.contains(&cell) && cell != b'`')
                    || (cell == b' ' && key == "input.safe")
            };
            self.read(key, expected, |value| printable(value).filter(is_free))
                .map(|cell| cell.unwrap_or(usual))
        };
        let (safe, mine) = (cell("input.safe", b'.')?, cell("input.mine", b'*')?);
        if safe == mine {
            let key = if self.get("input.safe").is_some() { "input.safe" } else { "input.mine" };
            return Err(self.refusal(key, "different characters for `mine` and `safe`"));
        }
        Ok(RowFormat::hints(safe, mine, self.is_spaced("input.separator")?.unwrap_or(false)))
    }

    fn detector_rows(&self, neighbours: Neighbourhood) -> Result<RowFormat, Error> {
        let because = "the detector puzzle fixes the cells, the neighbours and the numbers printed";
        let fixed = [
            "input.mine",
            "input.safe",
            "input.position",
            "output.mine",
            "output.zero",
            "output.one_line",
        ];
        fixed.iter().try_for_each(|key| self.forbid(key, because))?;
        if neighbours != Neighbourhood::EIGHT {
            self.forbid("neighbours", because)?;
        }
        for key in ["input.separator", "output.separator"] {
            if self.is_spaced(key)? == Some(false) {
                return Err(self.refusal(key, &format!(r#"" ", since {because}"#)));
            }
        }
        Ok(RowFormat::DETECTOR)
    }

    fn answer(&self, rows: RowFormat) -> Result<AnswerFormat, Error> {
        let expected =
            format!("one line of up to {LONGEST_LABEL} bytes, with {{k}} for the field's number");
        let is_fit = |label: &String| {
            label.len() <= LONGEST_LABEL && (label.is_empty() || !label.trim().is_empty())
        };
        let label = self.read("output.label", &expected, |value| one_line(value).filter(is_fit))?;
        let label =
            label.iter().filter(|label| !label.is_empty()).flat_map(|label| label.split("{k}"));
        // The byte that an engine writes, and the text that it stands for if that is longer.
        let glyph = |key, expected, stand_in: u8| {
            self.read(key, expected, |value| match printable(value) {
                Some(byte) => Some((byte, String::new())),
                None => one_line(value)
                    .filter(|text| (1..=4).contains(&text.chars().count()))
                    .map(|text| (stand_in, text)),
            })
        };
        let shows_hint = self
            .get("output.mine")
            .is_some_and(|value| value.get_ref().as_str() == Some("{count}"));
        let mine = if shows_hint {
            None
        } else {
            glyph(
                "output.mine",
                r#"one to four characters, or "{count}""#,
                AnswerFormat::WIDE_MINE,
            )?
        };
        let (mine, wide_mine) = mine.unwrap_or((rows.mine, String::new()));
        let (zero, wide_zero) =
            glyph("output.zero", "one to four characters", AnswerFormat::WIDE_ZERO)?
                .unwrap_or((b'0', String::new()));

        Ok(AnswerFormat {
            label: label.map(str::to_owned).collect(),
            blank: self.variant("output.blank")?.unwrap_or(Blank::None),
            mine: (!shows_hint).then_some(mine),
            zero,
            wide_mine,
            wide_zero,
            is_one_line: self.boolean("output.one_line")?.unwrap_or(false),
            spaced: self.is_spaced("output.separator")?.unwrap_or(false),
        })
    }

    fn limit(&self, header: &HeaderFormat) -> Result<Size, Error> {
        let least = header.fixed_size.unwrap_or(Size::new(1, 1));
        let side = |key, least: u64, most: u64| {
            self.read(key, &format!("{least} to {most}"), |value| {
                number(value).filter(|side| (least..=most).contains(side))
            })
        };
        let rows = side("limits.rows", least.rows, Size::MAX.rows)?;
        let cols = side("limits.cols", least.cols as u64, Size::MAX.cols as u64)?;
        if header.is_square() {
            let side = rows
                .into_iter()
                .chain(cols)
                .min()
                .unwrap_or(USUAL_LIMIT.rows)
                .min(Size::MAX.cols as u64);
            return Ok(Size::new(side, side as usize));
        }
        let given = Size::new(
            rows.unwrap_or(USUAL_LIMIT.rows),
            cols.map_or(USUAL_LIMIT.cols, |cols| cols as usize),
        );
        Ok(header.fixed_size.unwrap_or(given))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::format::Format;

    #[test]
    fn every_built_in_format_is_the_one_its_own_file_describes() {
        for format in Format::built_in() {
            assert!(!format.description().title.is_empty());
            assert_eq!(Format::from_toml(format.name(), format.toml()).unwrap(), format);
            assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
        }
    }

    #[test]
    fn a_fault_has_its_line_its_key_and_the_values_allowed() {
        let cases = [
            (
                "\nneighbors = 4",
                "2: found the key `neighbors`, expected version, title, puzzle, neighbours",
            ),
            ("[output]\n\nsafe = 1", "3: found the key `safe` in [output], expected label, blank"),
            ("input = 3", "1: input: found 3, expected a table"),
            ("title = 'a'\ntitle = ", "2: this is not TOML"),
            ("version = 2\nnew = 1", "1: version: found 2, expected 1; a newer"),
            ("neighbours = 6", "1: neighbours: found 6, expected 4 or 8"),
            (
                "[input]\nfields = 'all'",
                r#"2: input.fields: found 'all', expected "one", "eof", "count", "zeros" or "blank""#,
            ),
            ("[input]\nmine = ','", "2: input.mine: found ',', expected one printable"),
            ("[input]\nmine = '雷'", "2: input.mine: found '雷', expected one printable"),
            ("[input]\nmine = '.'", "2: input.mine: found '.', expected different"),
            (
                "[input]\nheader = '{rows}'",
                "2: input.header: found '{rows}', expected {rows} and {cols}",
            ),
            ("[input]\nheader = '{size} {size}'", "2: input.header: "),
            ("[input]\nheader = '{rows},{cols}'", "2: input.header: "),
            ("[input]\nheader = '{size} '", "2: input.header: "),
            ("[input]\nheader = ''\nfields = 'eof'", "3: input.fields: "),
            ("[input]\nfields = 'blank'", "2: input.fields: "),
            ("[input]\nheader = ''\none_line = true", "3: input.one_line: "),
            ("[input]\nmine = '1'\none_line = true", "3: input.one_line: "),
            ("[input]\nheader = '{rows}{cols};'\none_line = true", "2: input.header: "),
            ("[input]\nheader = ''\nfields = 'blank'\nsafe = ' '", "4: input.safe: "),
            ("[input]\nsafe = ' '\nseparator = ' '", "2: input.safe: "),
            ("[input]\nmine = ' '", "2: input.mine: "),
            ("[output]\nmine = 'mines'", "2: output.mine: "),
            ("neighbours = []", "1: neighbours: "),
            ("neighbours = [[0, 3]]", "1: neighbours: "),
            ("neighbours = [[0, 1], [0, 1]]", "1: neighbours: "),
            ("puzzle = 'detector'\nneighbours = 'knight'", "2: neighbours: "),
            (
                "[input]\nheader = '{size} {mines}'",
                "2: input.header: found '{size} {mines}', expected no {mines}",
            ),
            ("[input]\nsize = [2, 2]", "2: input.size: found [2, 2], expected no such key"),
            ("[input]\nheader = ''\nsize = [0, 2]", "3: input.size: "),
            ("[input]\nheader = ''\nsize = [2, 2]\nfields = 'zeros'", "4: input.fields: "),
            (
                "[input]\nposition = '{row} {col}'",
                "2: input.position: found '{row} {col}', expected a header with {mines}",
            ),
            ("[input]\nposition = '{row}{col}'", "2: input.position: "),
            ("[input]\norigin = 1", "2: input.origin: found 1, expected no such key"),
            (
                "puzzle = 'detector'\n[input]\nmine = 'x'",
                "3: input.mine: found 'x', expected no such key",
            ),
            ("[output]\nlabel = \"a\\nb\"", "2: output.label: "),
            ("[limits]\nrows = -1", "2: limits.rows: found -1, expected 1 to "),
        ];
        for (toml, start) in cases {
            let error = parse("x", toml).unwrap_err();
            assert!(
                error.kind() == crate::ErrorKind::Usage && error.to_string().starts_with(start),
                "{error}"
            );
        }
    }
}
