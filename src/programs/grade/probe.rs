//! Small inputs that show whether a program answers the problem at all.
//!
//! They are made for this, and are not tests of the dataset. So a program cannot match one by
//! printing nothing, or by solving a sample that it holds itself.

use std::path::Path;
use std::slice;

use crate::bugs::designs;
use crate::bugs::grid::{Grid, input_text, read_fields};
use crate::corpus::Shape;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::format::{Format, Puzzle};
use crate::programs::judge::likeness::{have_same_trimmed_lines, trimmed_lines};
use crate::programs::run::folder::read_start;
use crate::read::{Input, ReadOptions};

/// A file is read this far past the length of the answer, to allow for prompts and traces.
const ROOM_FOR_PROMPTS: u64 = 256 << 10;
/// An input that a program makes is recognised up to this many cells.
const MAX_GENERATED_CELLS: u64 = 4 << 20;
/// An output is nearly right if at most one cell in this many is out of place.
const CELLS_PER_FAULT: usize = 4;
/// In a field with fewer cells than this, none may be, since chance would do too well.
const MIN_CELLS_FOR_FAULTS: usize = 24;
/// What a program may print around its cells, as it does if it prints a list.
const PUNCTUATION: &str = ",[]'\"|";

/// How near an output is to the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    Unrelated,
    /// It answers this input, though with mistakes or among other text.
    Near,
    /// It is right, apart from whitespace.
    Right,
}

/// For each cell of a row, whether it is a digit. Wrong hints still have digits in the right places.
type Outline = Vec<bool>;

pub(super) struct Probe {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    format: Format,
    /// The answer to each field by itself, without its label.
    field_answers: Vec<String>,
}

impl Probe {
    /// The probes for a problem, the most telling first.
    pub fn all(shape: Shape) -> Result<Vec<Self>, Error> {
        designs::probes(shape).iter().map(|design| Self::of(shape.format, &design.fields)).collect()
    }

    fn of(format: Format, fields: &[Grid]) -> Result<Self, Error> {
        let description = format.description();
        let label_lines = if description.answer.label.is_empty() { 0 } else { 1 };

        let mut field_answers = Vec::new();
        for field in fields {
            let answer = solve(format, &input_text(format, slice::from_ref(field)))?;
            let text = String::from_utf8_lossy(&answer);
            field_answers.push(text.split_inclusive('\n').skip(label_lines).collect());
        }

        let input = input_text(format, fields);
        let answer = solve(format, &input)?;
        Ok(Self { input, answer, format, field_answers })
    }

    /// Whether the file at `path` holds just this probe's input.
    pub fn is_input_in(&self, path: &Path) -> bool {
        read_start(path, self.input.len() as u64 + 1) == self.input
    }

    /// Whether the file at `path` is an input of the same problem, and no echo of this probe's.
    pub fn is_other_input_in(&self, path: &Path) -> bool {
        let start = read_start(path, ROOM_FOR_PROMPTS);
        let own_lines: Vec<&[u8]> = trimmed_lines(&self.input).collect();
        if trimmed_lines(&start).all(|line| own_lines.contains(&line)) {
            return false;
        }
        let options = read_options(self.format);
        let read = |input: Input| read_fields(input.printed(), &options, MAX_GENERATED_CELLS);
        Input::path(path).and_then(read).is_ok_and(|(_format, fields)| !fields.is_empty())
    }

    /// Whether the file at `path` has the words with which the format labels a field, in any case.
    pub fn is_label_in(&self, path: &Path) -> bool {
        let Some(before_number) = self.format.description().answer.label.first() else {
            return false;
        };
        let label = before_number.trim().to_lowercase();
        if !label.contains(char::is_alphabetic) {
            return false;
        }
        String::from_utf8_lossy(&read_start(path, ROOM_FOR_PROMPTS)).to_lowercase().contains(&label)
    }

    pub fn nearness_of_file(&self, path: &Path) -> Nearness {
        self.nearness(&read_start(path, self.answer.len() as u64 + ROOM_FOR_PROMPTS))
    }

    fn nearness(&self, output: &[u8]) -> Nearness {
        if have_same_trimmed_lines(output, &self.answer) {
            return Nearness::Right;
        }
        let output = String::from_utf8_lossy(output);
        let is_near = |answer: &String| match self.format.description().puzzle {
            Puzzle::Hints => holds_rows_like(&output, answer),
            Puzzle::Detector => holds_counts_like(&output, answer),
        };
        if self.field_answers.iter().any(is_near) { Nearness::Near } else { Nearness::Unrelated }
    }
}

fn read_options(format: Format) -> ReadOptions {
    ReadOptions { threads: 1, ..ReadOptions::for_format(format) }
}

fn solve(format: Format, input: &[u8]) -> Result<Vec<u8>, Error> {
    let options = read_options(format);
    let mut answer = Vec::new();
    Solver { options, ..Solver::new() }.solve(Input::slice(input), &mut answer)?;
    Ok(answer)
}

/// Whether some lines of `output` have digits in nearly the same places as the rows of `answer`.
fn holds_rows_like(output: &str, answer: &str) -> bool {
    let rows = outlines(answer);
    let cells: usize = rows.iter().map(Vec::len).sum();
    if cells == 0 {
        return false;
    }
    let max_faults = if cells < MIN_CELLS_FOR_FAULTS { 0 } else { cells / CELLS_PER_FAULT };

    outlines(output).windows(rows.len()).any(|lines| {
        let faults: usize =
            lines.iter().zip(&rows).map(|(line, row)| count_faults(line, row)).sum();
        faults <= max_faults
    })
}

/// The outline of each line of `text` that has any cell.
fn outlines(text: &str) -> Vec<Outline> {
    let is_cell = |letter: &char| !letter.is_whitespace() && !PUNCTUATION.contains(*letter);
    let outline = |line: &str| -> Outline {
        line.chars().filter(is_cell).map(|cell| cell.is_ascii_digit()).collect()
    };
    text.lines().map(outline).filter(|outline| !outline.is_empty()).collect()
}

/// The number of cells of `row` that `line` gets wrong. Each extra cell spoils one more.
fn count_faults(line: &Outline, row: &Outline) -> usize {
    let differing = line.iter().zip(row).filter(|(printed, right)| printed != right).count();
    (differing + line.len().abs_diff(row.len())).min(row.len())
}

/// Whether a line of `output` has two numbers, which give either count of `answer` or their sum.
fn holds_counts_like(output: &str, answer: &str) -> bool {
    let [detected, undetected] = numbers_in(answer)[..] else { return false };
    output.lines().any(|line| match numbers_in(line)[..] {
        [first, second] => {
            let has_right_sum = first.checked_add(second) == Some(detected + undetected);
            first == detected || second == undetected || has_right_sum
        }
        _ => false,
    })
}

fn numbers_in(text: &str) -> Vec<u64> {
    text.split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|word| word.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bugs::wrong::WrongSolution;

    fn first_probe(format: Format) -> Probe {
        Probe::all(Shape::of(format)).unwrap().remove(0)
    }

    #[test]
    fn in_every_format_the_answer_is_right_and_nothing_or_another_answer_is_unrelated() {
        for name in Format::built_in_names() {
            let format: Format = name.parse().unwrap();
            let shape = Shape::of(format);
            let sample = designs::sample(shape, None).unwrap();
            let other_answer = solve(format, &input_text(format, &sample.fields)).unwrap();

            for probe in Probe::all(shape).unwrap() {
                assert_eq!(probe.nearness(&probe.answer), Nearness::Right, "{name}");
                assert_eq!(probe.nearness(b""), Nearness::Unrelated, "{name}");
                assert_eq!(probe.nearness(b"0 0\n"), Nearness::Unrelated, "{name}");
                assert_eq!(probe.nearness(&other_answer), Nearness::Unrelated, "{name}");
            }
        }
    }

    #[test]
    fn wrong_hints_and_other_layouts_are_near_and_the_input_is_not() {
        let probe = first_probe(Format::Uva);
        let answer = String::from_utf8(probe.answer.clone()).unwrap();
        let without_last_column = |line: &str| format!("{}\n", &line[..line.len().max(1) - 1]);

        for output in [
            format!("Enter the size: {answer}Done."),
            answer.replace("Field #", "Case "),
            answer.replace(|letter: char| letter.is_ascii_digit(), "7"),
            answer.replace('*', " X, "),
            answer.lines().map(without_last_column).collect(),
        ] {
            assert_eq!(probe.nearness(output.as_bytes()), Nearness::Near, "{output}");
        }
        assert_eq!(probe.nearness(&probe.input), Nearness::Unrelated);
    }

    #[test]
    fn nearly_every_built_in_wrong_solution_answers_some_probe() {
        for format in [Format::Uva, Format::Noip, Format::Detector] {
            let shape = Shape::of(format);
            let designs = designs::probes(shape);
            let probes = Probe::all(shape).unwrap();

            let mut silent = Vec::new();
            let all = WrongSolution::all(format);
            for wrong in &all {
                let answers = designs.iter().zip(&probes).any(|(design, probe)| {
                    probe.nearness(&wrong.solution(shape).output(&design.fields)) >= Nearness::Near
                });
                if !answers {
                    silent.push(wrong.name);
                }
            }
            assert!(silent.len() * 10 <= all.len(), "{format}: {silent:?} of {}", all.len());
        }
    }
}
