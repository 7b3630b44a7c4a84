//! Seeded tests of the wrong fields that `check` counts, lists and saves, in outputs whose faults
//! are planted.

use super::inputs::TestInput;
use super::properties::{input_of_sizes, packed_setups};
use super::{formats, reference};
use crate::jobs::check::{Compare, WrongFieldOutputs};
use crate::jobs::generate::Random;
use crate::model::format::{Blank, Puzzle};
use crate::read::{Input, Tuning};

/// What is done to the answer to one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    None,
    WrongValue,
    MissingRow,
    ExtraRow,
    TextAboveLabel,
    MissingLabel,
    MisprintedLabel,
    MissingField,
}

/// The damage after which only labels can show where the next field starts.
const NEEDS_LABELS: [Damage; 5] = [
    Damage::MissingRow,
    Damage::ExtraRow,
    Damage::MissingLabel,
    Damage::MisprintedLabel,
    Damage::MissingField,
];

/// A text that is built line by line, and the offset at which each field starts in it.
#[derive(Default)]
struct MarkedText {
    text: String,
    starts: Vec<usize>,
}

impl MarkedText {
    fn start_field(&mut self) {
        self.starts.push(self.text.len());
    }

    fn add_line(&mut self, line: &str, end: &str) {
        self.text += line;
        self.text += end;
    }
}

fn random_input(random: &mut Random) -> TestInput {
    let number = random.below(usize::from(formats::IRREGULAR_FORMATS)) as u16;
    let format = match random.below(3) {
        0 => formats::numbered_irregular(number),
        1 => formats::numbered(number % 3),
        _ => formats::numbered(number),
    };
    let count = if format.description().holds_one_field() { 1 } else { 1 + random.below(14) };
    let sizes: Vec<_> = (0..count).map(|_| (1 + random.below(9), 1 + random.below(12))).collect();
    input_of_sizes(number, format, &sizes)
}

/// The input with some of its lines saved in other ways.
fn saved_input(input: &TestInput, random: &mut Random) -> MarkedText {
    let format = input.format.description();
    let mut line_ends = vec!["\n"; random.pick(&[1, 30, 1000])];
    line_ends.push("\r\n");
    if !format.has_space_cell() {
        line_ends.push(" \n");
    }
    if !format.has_space_cell() && !format.header.is_bare() {
        line_ends.extend(["\n\n", "\r"]);
    }

    let mut first_lines = Vec::new();
    for index in 0..input.fields.len() {
        let before = reference::canonical(input.format, &input.fields[..index]);
        let lines = before.strip_suffix(str::from_utf8(&format.closing()).unwrap()).unwrap();
        let gap = if index > 0 { format.bytes_dropped_from_first_field() } else { 0 };
        first_lines.push(lines.lines().count() + gap);
    }

    let mut saved = MarkedText::default();
    saved.text += random.pick(&["", "\u{feff}"]);
    for (index, line) in input.text().lines().enumerate() {
        if first_lines.contains(&index) {
            saved.start_field();
        }
        saved.add_line(line, random.pick(&line_ends));
    }
    saved
}

/// Damage for each field. Lines are lost only between two fields that keep theirs, since it could
/// otherwise be unclear which field is at fault.
fn random_damage(input: &TestInput, random: &mut Random) -> Vec<Damage> {
    let format = input.format.description();
    let has_wordy_labels = format.answer.label.len() > 1 && format.answer.label[0].len() > 3;
    let rarity = random.pick(&[1, 2, 6]);
    let mut all = Vec::new();
    for index in 0..input.fields.len() {
        let follows_lost_lines = all.last().is_some_and(|last| NEEDS_LABELS.contains(last));
        let is_inner = index > 0 && index + 1 < input.fields.len();
        let may_lose_lines = has_wordy_labels && !follows_lost_lines && is_inner;
        all.push(if !random.one_in(rarity) {
            Damage::None
        } else if may_lose_lines && random.one_in(2) {
            random.pick(&NEEDS_LABELS)
        } else if has_wordy_labels && !follows_lost_lines && random.one_in(2) {
            Damage::TextAboveLabel
        } else {
            Damage::WrongValue
        });
    }
    all
}

fn damaged_output(input: &TestInput, damage: &[Damage], line_end: &str) -> MarkedText {
    let format = input.format.description();
    let answer = input.answer();
    let mut answer_lines = answer.lines().map(str::to_owned);
    let mut output = MarkedText::default();

    for (index, field) in input.fields.iter().enumerate() {
        if format.answer.blank == Blank::Between && index > 0 {
            output.add_line(&answer_lines.next().unwrap(), line_end);
        }
        let has_one_line = format.puzzle == Puzzle::Detector || format.answer.is_one_line;
        let rows = if has_one_line { 1 } else { field.len() };
        let labels = format.answer.label.len().min(1);
        let mut lines: Vec<String> = answer_lines.by_ref().take(labels + rows).collect();
        apply(damage[index], &mut lines, format.puzzle);

        output.start_field();
        for line in &lines {
            output.add_line(line, line_end);
        }
        if format.answer.blank == Blank::After {
            output.add_line(&answer_lines.next().unwrap(), line_end);
        }
    }
    output
}

fn apply(damage: Damage, lines: &mut Vec<String>, puzzle: Puzzle) {
    let last = lines.len() - 1;
    match damage {
        Damage::None => {}
        Damage::WrongValue if puzzle == Puzzle::Detector => lines[last].insert(0, '1'),
        Damage::WrongValue => lines[last] = replace_first_letter(&lines[last]),
        Damage::MissingRow => drop(lines.pop()),
        Damage::ExtraRow => lines.extend(vec!["8".to_owned(); 3]),
        Damage::TextAboveLabel => lines.insert(0, "debug".to_owned()),
        Damage::MissingLabel => drop(lines.remove(0)),
        Damage::MisprintedLabel => lines[0] = lines[0].replace(char::is_numeric, "77"),
        Damage::MissingField => lines.clear(),
    }
}

fn replace_first_letter(line: &str) -> String {
    "~".chars().chain(line.chars().skip(1)).collect()
}

#[test]
fn every_planted_fault_is_counted_listed_and_saved_wherever_the_chunks_are_cut() {
    let mut random = Random::new(38);
    let mut seen = Vec::new();
    for _ in 0..1500 {
        let input = random_input(&mut random);
        let saved_input = saved_input(&input, &mut random);
        let damage = random_damage(&input, &mut random);
        let output = damaged_output(&input, &damage, random.pick(&["\n", "\r\n"]));
        let chunk_len = random.pick(&[1, 7, 30, 90, 300, 9000]);
        let tuning = Tuning { chunk_len, max_held_len: random.pick(&[0, 30, 9000]) };
        let setup = packed_setups(tuning, 1 + random.below(2))[0];
        let context = format!("{}\n{damage:?} {tuning:?}\n{:?}", input.format.toml(), output.text);

        let mut saved = Vec::new();
        let mut list = Vec::new();
        let verdict = setup.solver(Some(input.format)).check_every_field(
            Input::slice(saved_input.text.as_bytes()),
            Input::slice(output.text.as_bytes()),
            Compare::Trailing,
            WrongFieldOutputs { saved: Some(&mut saved), list: Some(&mut list) },
        );

        let wrong: Vec<usize> = (0..damage.len()).filter(|&i| damage[i] != Damage::None).collect();
        let list = String::from_utf8(list).unwrap();
        let rows: Vec<Vec<&str>> =
            list.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        let numbers: Vec<usize> = rows.iter().map(|row| row[0].parse().unwrap()).collect();
        assert_eq!(numbers, Vec::from_iter(wrong.iter().map(|i| i + 1)), "{context}\n{list}");
        for (row, &index) in rows.iter().zip(&wrong) {
            let field = &input.fields[index];
            assert_eq!(row[1..3], [field.len().to_string(), field[0].len().to_string()]);
            assert_eq!(row[5], saved_input.starts[index].to_string(), "{context}\n{list}");
            match damage[index] {
                Damage::MissingField => assert_eq!(row[6], "", "{context}"),
                // Without its label, a row of spaces is taken for a blank line.
                Damage::MissingLabel if input.format.description().answer.has_space_cell() => {}
                _ => assert_eq!(row[6], output.starts[index].to_string(), "{context}\n{list}"),
            }
        }

        let verdict = verdict.unwrap();
        let totals = verdict.wrong_fields().unwrap();
        assert_eq!((totals.count, totals.stopped_at), (wrong.len() as u64, None), "{context}");
        let wrong_fields: Vec<_> = wrong.iter().map(|&index| input.fields[index].clone()).collect();
        let expected = reference::canonical(input.format, &wrong_fields);
        assert_eq!(String::from_utf8(saved).unwrap(), expected, "{context}");
        seen.extend(damage);
    }
    assert!(NEEDS_LABELS.iter().all(|damage| seen.contains(damage)));
}

#[test]
fn a_shuffled_output_gets_the_same_first_fault_whether_or_not_the_comparison_goes_on() {
    let mut random = Random::new(39);
    for _ in 0..3000 {
        let input = random_input(&mut random);
        let answer = input.answer();
        let mut lines: Vec<&str> = answer.split_inclusive('\n').collect();
        for _ in 0..1 + random.below(8) {
            let copied = lines[random.below(lines.len())];
            let other = random.pick(&[copied, "", "x\n", "\n"]);
            let place = random.below(lines.len());
            if random.one_in(2) { lines.insert(place, other) } else { lines[place] = other }
        }
        let text = input.text();
        let output = lines.concat();
        let tuning = Tuning { chunk_len: random.pick(&[5, 60, 9000]), max_held_len: 9000 };
        let solver = packed_setups(tuning, 1)[0].solver(Some(input.format));
        let inputs = || (Input::slice(text.as_bytes()), Input::slice(output.as_bytes()));

        let (input_text, output_text) = inputs();
        let first = solver.check(input_text, output_text, Compare::Exact).unwrap();
        let (input_text, output_text) = inputs();
        let mut list = Vec::new();
        let outputs = WrongFieldOutputs { saved: Some(&mut Vec::new()), list: Some(&mut list) };
        let all =
            solver.check_every_field(input_text, output_text, Compare::Exact, outputs).unwrap();

        assert_eq!(all.to_string(), first.to_string(), "{output}");
        let rows = list.iter().filter(|&&byte| byte == b'\n').count() - 1;
        assert_eq!(rows as u64, all.wrong_fields().unwrap().count, "{output}");
    }
}
