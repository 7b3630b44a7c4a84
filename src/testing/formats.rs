//! Formats made up from a number, so that tests reach combinations that no judge uses.

use crate::jobs::generate::Random;
use crate::model::format::FormatSpec;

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
pub(crate) fn numbered(number: u16) -> FormatSpec {
    FormatSpec::built_in().nth(number.into()).unwrap_or_else(|| {
        let random = &mut Random::new(number.into());
        std::iter::repeat_with(|| FormatSpec::from_toml("random", &file(random)))
            .find_map(Result::ok)
            .unwrap()
    })
}

fn file(random: &mut Random) -> String {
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
    let input = format!(
        "header = {header:?}\n{size}fields = {:?}\n{body}",
        random.pick(&["one", "eof", "count", "zeros"])
    );
    let output = format!(
        "label = {:?}\nblank = {:?}\nmine = {:?}\nzero = {:?}\nseparator = {:?}",
        random.pick(&["", "", "Case {k}:", "{k}", "第{k}組 100% \"{k}\"", "---"]),
        random.pick(&["none", "between", "after"]),
        random.pick(&["*", "9", "M", "1"]),
        random.pick(&["0", ".", "-"]),
        random.pick(&["", " "])
    );
    format!("neighbours = {}\n[input]\n{input}\n[output]\n{output}\n", random.pick(&[4, 8]))
}
