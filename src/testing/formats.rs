//! Formats made up from a number, so that tests reach combinations that no judge uses.

use crate::jobs::generate::Random;
use crate::model::format::Format;

/// For where a strategy per byte would be too slow.
impl Random {
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.between(0, count - 1)
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// The built-in formats come first. Each later number gives a valid format file.
pub(crate) fn numbered(number: u16) -> Format {
    let mut built_in = Format::built_in().filter(|format| !format.description().needs_grammar());
    built_in.nth(number.into()).unwrap_or_else(|| first_valid(number, input_with_headers))
}

/// As [`numbered`], for the inputs that only the grammar reads.
pub(super) fn numbered_for_grammar(number: u16) -> Format {
    let mut built_in = Format::built_in().filter(|format| format.description().needs_grammar());
    built_in.nth(number.into()).unwrap_or_else(|| first_valid(number, input_for_grammar))
}

fn first_valid(seed: u16, input: fn(&mut Random) -> String) -> Format {
    let random = &mut Random::new(seed.into());
    std::iter::repeat_with(|| Format::from_toml("random", &file(input(random), random)))
        .find_map(Result::ok)
        .unwrap()
}

fn input_for_grammar(random: &mut Random) -> String {
    let [mine, safe] = random.pick(&[["*", "."], ["1", "0"], ["x", " "]]);
    let layout = match random.below(if safe == " " { 6 } else { 5 }) {
        0 | 1 => "header = ''".to_owned(),
        2 => "header = ''\nsize = [2, 3]\none_line = true".to_owned(),
        3 | 4 => format!(
            "header = {:?}\none_line = true",
            random.pick(&["{rows},{cols};", "{cols} {rows} ", "{size}", "; {size}, "])
        ),
        _ => random.pick(&["", "header = ''\nsize = [3, 2]"]).to_owned(),
    };
    let (fields, separator) =
        (random.pick(&["one", "eof", "count", "zeros", "blank", "blank"]), random.pick(&["", " "]));
    format!(
        "{layout}\nmine = {mine:?}\nsafe = {safe:?}\nseparator = {separator:?}\nfields = {fields:?}"
    )
}

fn input_with_headers(random: &mut Random) -> String {
    let header = random.pick(&["{rows} {cols}", "{cols} {rows}", "{rows}\n{cols}", "{size}", ""]);
    let size = if header.is_empty() {
        format!("size = [{}, {}]\n", random.between(1, 5), random.between(1, 9))
    } else {
        String::new()
    };
    let (header, body) = if random.below(3) == 0 {
        let between = if header.is_empty() { "" } else { random.pick(&[" ", "\n"]) };
        let parts = if random.below(4) == 0 { ["{mines}", header] } else { [header, "{mines}"] };
        let position =
            random.pick(&["{row} {col}", "{col} {row}", "{row},{col}", "({col}, {row})"]);
        (parts.join(between), format!("position = {position:?}\norigin = {}", random.below(2)))
    } else {
        let [mine, safe] = [(); 2].map(|()| {
            random
                .pick(&['*', '.', '#', 'x', 'O', '0', '1', '2', '?', '-', '%', '\\', '\'', '('])
                .to_string()
        });
        (
            header.to_owned(),
            format!("mine = {mine:?}\nsafe = {safe:?}\nseparator = {:?}", random.pick(&["", " "])),
        )
    };
    format!(
        "header = {header:?}\n{size}fields = {:?}\n{body}",
        random.pick(&["one", "eof", "count", "zeros"])
    )
}

fn file(input: String, random: &mut Random) -> String {
    let offsets: Vec<[isize; 2]> =
        (0..random.between(1, 9)).map(|_| [(); 2].map(|()| random.below(5) as isize - 2)).collect();
    let offsets = format!("{offsets:?}");
    let neighbours = random.pick(&["4", "8", "8", "8", "'knight'", &offsets, &offsets]);
    let output = format!(
        "label = {:?}\nblank = {:?}\nmine = {:?}\nzero = {:?}\nseparator = {:?}\none_line = {}",
        random.pick(&["", "", "Case {k}:", "{k}", "第{k}組 100% \"{k}\"", "---"]),
        random.pick(&["none", "between", "after"]),
        random.pick(&["*", "9", "M", "1", "{count}", "-1", "█"]),
        random.pick(&["0", "0", ".", "-", " ", "·"]),
        random.pick(&["", " "]),
        random.below(6) == 0
    );
    format!("neighbours = {neighbours}\n[input]\n{input}\n[output]\n{output}\n")
}
