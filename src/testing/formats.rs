//! Formats made up from a number, so that tests reach combinations that no judge uses.

use crate::jobs::generate::Random;
use crate::model::format::Format;

/// The number of different formats that [`numbered_irregular`] gives.
pub(super) const IRREGULAR_FORMATS: u16 = 300;

/// Tests draw from these where a proptest strategy for each byte would be too slow.
impl Random {
    /// A number from 0 up to, but not including, `count`.
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.between(0, count - 1)
    }

    /// True once in `count` times.
    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Whether a format has bare grids, one-line fields, or rows in which a space is a cell. Blank
/// lines or separators have a meaning there, so its input cannot be dirtied like that of the
/// others.
fn is_irregular(format: Format) -> bool {
    let format = format.description();
    format.is_read_whole() || format.has_space_cell()
}

/// A format that is not [irregular](is_irregular). The built-in ones come first, starting with
/// [`Format::DETECTED`]. Each later number is the seed of a made-up one.
pub(crate) fn numbered(number: u16) -> Format {
    let built_in = regular_built_in().nth(number.into());
    built_in.unwrap_or_else(|| made_up(number, regular_input))
}

pub(super) fn regular_built_in() -> impl Iterator<Item = Format> {
    Format::built_in().filter(|&format| !is_irregular(format))
}

/// As [`numbered`], for the irregular formats.
pub(super) fn numbered_irregular(number: u16) -> Format {
    let number = number % IRREGULAR_FORMATS;
    let mut built_in = Format::built_in().filter(|&format| is_irregular(format));
    built_in.nth(number.into()).unwrap_or_else(|| made_up(number, irregular_input))
}

/// Makes up format files until one is valid. `input_table` gives the keys of their `[input]`.
fn made_up(seed: u16, input_table: fn(&mut Random) -> String) -> Format {
    let mut random = Random::new(seed.into());
    loop {
        let input = input_table(&mut random);
        let neighbours = neighbours(&mut random);
        let output = output_table(&mut random);
        let toml = format!("neighbours = {neighbours}\n[input]\n{input}\n[output]\n{output}\n");
        if let Ok(format) = Format::from_toml("random", &toml) {
            return format;
        }
    }
}

fn irregular_input(random: &mut Random) -> String {
    let (mine, safe) = random.pick(&[("*", "."), ("1", "0"), ("x", " ")]);
    // The last layout has lines of rows, and so is irregular only if a space is a cell.
    let layouts = if safe == " " { 6 } else { 5 };
    let layout = match random.below(layouts) {
        0 | 1 => "header = ''".to_owned(),
        2 => "header = ''\nsize = [2, 3]\none_line = true".to_owned(),
        3 | 4 => {
            let header = random.pick(&["{rows},{cols};", "{cols} {rows} ", "{size}", "; {size}, "]);
            format!("header = {header:?}\none_line = true")
        }
        _ => random.pick(&["", "header = ''\nsize = [3, 2]"]).to_owned(),
    };
    let fields = random.pick(&["one", "eof", "count", "zeros", "blank", "blank"]);
    let separator = random.pick(&["", " "]);
    format!(
        "{layout}\nmine = {mine:?}\nsafe = {safe:?}\nseparator = {separator:?}\nfields = {fields:?}"
    )
}

fn regular_input(random: &mut Random) -> String {
    let mut header =
        random.pick(&["{rows} {cols}", "{cols} {rows}", "{rows}\n{cols}", "{size}", ""]).to_owned();
    let mut size = String::new();
    if header.is_empty() {
        let rows = random.between(1, 5);
        let cols = random.between(1, 9);
        size = format!("size = [{rows}, {cols}]\n");
    }

    let gives_positions = random.one_in(3);
    let body = if gives_positions {
        header = with_count_of_mines(&header, random);
        position_keys(random)
    } else {
        row_keys(random)
    };
    let fields = random.pick(&["one", "eof", "count", "zeros"]);
    format!("header = {header:?}\n{size}fields = {fields:?}\n{body}")
}

/// `header` with the number of mines before or after it.
fn with_count_of_mines(header: &str, random: &mut Random) -> String {
    let gap = if header.is_empty() { "" } else { random.pick(&[" ", "\n"]) };
    if random.one_in(4) {
        format!("{{mines}}{gap}{header}")
    } else {
        format!("{header}{gap}{{mines}}")
    }
}

fn position_keys(random: &mut Random) -> String {
    let position = random.pick(&["{row} {col}", "{col} {row}", "{row},{col}", "({col}, {row})"]);
    let origin = random.below(2);
    format!("position = {position:?}\norigin = {origin}")
}

fn row_keys(random: &mut Random) -> String {
    const CELLS: &[&str] = &["*", ".", "#", "x", "O", "0", "1", "2", "?", "-", "%", "\\", "'", "("];
    let mine = random.pick(CELLS);
    let safe = random.pick(CELLS);
    let separator = random.pick(&["", " "]);
    format!("mine = {mine:?}\nsafe = {safe:?}\nseparator = {separator:?}")
}

/// The value of the key `neighbours`.
fn neighbours(random: &mut Random) -> String {
    let mut offsets = Vec::new();
    for _ in 0..random.between(1, 9) {
        let down = random.below(5) as isize - 2;
        let right = random.below(5) as isize - 2;
        offsets.push([down, right]);
    }
    let list = format!("{offsets:?}");
    random.pick(&["4", "8", "8", "8", "'knight'", &list, &list]).to_owned()
}

fn output_table(random: &mut Random) -> String {
    let label = random.pick(&["", "", "Case {k}:", "{k}", "第{k}組 100% \"{k}\"", "---"]);
    let blank = random.pick(&["none", "between", "after"]);
    let mine = random.pick(&["*", "9", "M", "1", "{count}", "-1", "█"]);
    let zero = random.pick(&["0", "0", ".", "-", " ", "·"]);
    let separator = random.pick(&["", " "]);
    let one_line = random.one_in(6);
    format!(
        "label = {label:?}\nblank = {blank:?}\nmine = {mine:?}\nzero = {zero:?}\n\
         separator = {separator:?}\none_line = {one_line}"
    )
}
