//! Seeded tests of the irregular formats: bare grids, one-line fields, and rows in which a space is
//! a cell.

use std::collections::HashSet;

use proptest::prelude::*;

use super::compare::cross_check_in;
use super::formats;
use super::inputs::{TestInput, damaged};
use super::properties::{
    assert_answered, assert_rows_are_borrowed, input_of_sizes, packed_setups, seeded,
};
use super::setup::Setup;
use crate::jobs::generate::Random;
use crate::jobs::solve::Solver;
use crate::model::field::MAX_LINE;
use crate::model::format::Format;
use crate::read::{Input, Tuning};

/// The properties of an irregular format that decide which code reads it.
#[derive(PartialEq, Eq, Hash)]
struct InputKind {
    is_bare: bool,
    is_one_line: bool,
    has_fixed_size: bool,
    has_space_cell: bool,
    has_spaced_rows: bool,
    holds_one_field: bool,
}

/// The number of the first irregular format of each kind.
fn one_format_of_each_kind() -> Vec<u16> {
    let mut kinds = HashSet::new();
    let is_new_kind = |&number: &u16| {
        let format = formats::numbered_irregular(number).description();
        kinds.insert(InputKind {
            is_bare: format.header.is_bare(),
            is_one_line: format.header.is_on_field_line,
            has_fixed_size: format.header.fixed_size.is_some(),
            has_space_cell: format.has_space_cell(),
            has_spaced_rows: format.rows.spaced,
            holds_one_field: format.holds_one_field(),
        })
    };
    let numbers: Vec<u16> = (0..formats::IRREGULAR_FORMATS).filter(is_new_kind).collect();
    // Five kinds are bare, twelve stand on one line, and four have only a space for a cell.
    assert_eq!(numbers.len(), 5 + 12 + 4);
    numbers
}

/// An input with random fields of these rows and columns, or with only the first if it holds one.
fn irregular_input(format_number: u16, sizes: &[(usize, usize)]) -> TestInput {
    let format = formats::numbered_irregular(format_number);
    let sizes = if format.description().holds_one_field() { &sizes[..1] } else { sizes };
    input_of_sizes(format_number, format, sizes)
}

fn small_sizes() -> impl Strategy<Value = Vec<(usize, usize)>> {
    let size = prop_oneof![8 => (1..10usize, 1..13usize), 1 => (1..20usize, 15..70usize)];
    prop::collection::vec(size, 1..12)
}

/// `text` with some of its lines changed in a way that may or may not change their meaning.
fn disturbed(text: &str, seed: u64) -> String {
    let mut random = Random::new(seed);
    let rarity = random.pick(&[2, 10, 30]);
    let mut result = String::new();
    for line in text.lines() {
        if !random.one_in(rarity) {
            result += line;
            result += "\n";
            continue;
        }
        result += random.pick(&[line, line, line.trim_end()]);
        result += random.pick(&["", "", "", " ", ",", "\u{a0}"]);
        result += random.pick(&["\n", "\r\n", "\r", "\r\r", "\r\r\n", "\n\n", "\n```\n"]);
    }
    result
}

#[test]
fn a_chunk_boundary_on_any_byte_changes_nothing() {
    let sizes = [(3, 4), (1, 1), (2, 9), (9, 1), (1, 17), (4, 2), (2, 2)];
    for number in one_format_of_each_kind() {
        let input = irregular_input(number, &sizes);
        let canonical = input.text();
        for text in [canonical.replace('\n', "\r\n"), canonical] {
            let mut setups = Vec::new();
            for chunk_len in 1..=text.len() {
                let tuning = Tuning { chunk_len, max_held_len: chunk_len % 3 * 20 };
                setups.extend(packed_setups(tuning, 1));
            }
            assert_answered(&input, &text, &setups);
        }
    }
}

#[test]
fn every_size_around_words_and_vectors_is_read_at_every_level() {
    let widths = (1..=34).chain(53..=66).chain(110..=114).chain(126..=130).chain([1000]);
    let mut sizes = vec![(70, 70)];
    for cols in widths {
        sizes.extend([1, 2, 7, 8, 9, 17].map(|rows| (rows, cols)));
    }
    let mut setups = packed_setups(Tuning::default(), 1);
    setups.extend(packed_setups(Tuning { chunk_len: 1500, max_held_len: 0 }, 2));

    for number in one_format_of_each_kind() {
        let input = irregular_input(number, &sizes);
        assert_answered(&input, input.text(), &setups);
    }
}

/// The plain setup, with each length of chunk up to that of `input`.
fn setups_for_every_boundary(input: &str) -> impl Iterator<Item = Setup> {
    let setup =
        |chunk_len| Setup { tuning: Tuning { chunk_len, ..Tuning::default() }, ..Setup::plain() };
    (1..=input.len()).map(setup)
}

fn described(toml: &str) -> Format {
    Format::from_toml("x", toml).unwrap()
}

#[test]
fn an_empty_line_after_two_crs_is_not_passed_over() {
    let cases = [
        ("[input]\nheader = ''\nfields = 'blank'", "*.\r\r..\n..\n", "*1\n00\n00\n"),
        ("[input]\nsafe = ' '", "3 2\n* \r\r  \n", "*1\n11\n00\n"),
    ];
    for (toml, input, answer) in cases {
        for setup in setups_for_every_boundary(input) {
            let solved = setup.solve(input.as_bytes(), Some(described(toml)));
            assert_eq!(solved.answer, answer, "{setup:?}");
        }
    }
}

#[test]
fn a_field_that_is_cut_short_is_reported_at_its_start_after_rows_of_spaces() {
    let with_headers = "[input]\nfields = 'eof'\nsafe = ' '";
    let with_fixed_size = "[input]\nfields = 'eof'\nsafe = ' '\nheader = ''\nsize = [2, 2]";
    let cases = [
        (with_headers, "1 1\n*\n2 2\n  \n  \n3 2\n* \n *\n", 6),
        (with_fixed_size, "* \n  \n  \n  \n *\n  \n  \n", 7),
    ];
    for (toml, input, line) in cases {
        for input in [input.to_owned(), input.replace('\n', "\r\n")] {
            for setup in setups_for_every_boundary(&input) {
                let solved = setup.solve(input.as_bytes(), Some(described(toml)));
                assert_eq!(solved.fault_place().unwrap().line, Some(line), "{setup:?}");
            }
        }
    }
}

#[test]
fn a_surplus_row_of_spaces_is_refused_and_other_blank_lines_are_not() {
    let with_headers = "[input]\nfields = 'eof'\nsafe = ' '";
    let with_one_field = "[input]\nsafe = ' '\nheader = ''\nsize = [2, 3]";
    let with_one_line = "[input]\nsafe = ' '\nheader = ''\nsize = [2, 3]\none_line = true";
    let cases = [
        (with_one_line, "*     \n      \n", Some(2)),
        (with_one_line, "*     \n   \n", None),
        (with_headers, "1 2\n* \n\u{a0}\u{3000}\n", Some(3)),
        (with_headers, "1 2\n* \n     \n\t\t\n```\n", None),
        (with_headers, "1 2\n* \n  \n1 1\n*\n", Some(3)),
        (with_headers, "1 2\n* \n\n \n1 1\n*\n\n", None),
        (with_one_field, "*  \n   \n   \n   \n", Some(3)),
        (with_one_field, "*  \n   \n\n\n", None),
    ];
    for (toml, input, line) in cases {
        for input in [input.to_owned(), input.replace('\n', "\r\n")] {
            for setup in setups_for_every_boundary(&input) {
                let solved = setup.solve(input.as_bytes(), Some(described(toml)));
                let fault_line = solved.fault_place().and_then(|place| place.line);
                assert_eq!(fault_line, line, "{input:?} {setup:?}");
            }
        }
    }
}

#[test]
fn a_bare_field_past_a_limit_of_its_format_is_refused_wherever_the_chunks_end() {
    let format = described("[input]\nheader = ''\nfields = 'blank'\n[limits]\nrows = 3\ncols = 4");
    let largest = "....\n....\n....\n";
    let cases = [
        (".\n.\n.\n.\n", "8:1: field 2: found more than 3 rows"),
        (".....\n", "5:5: field 2: found more than 4 columns"),
    ];
    for (field, expected) in cases {
        let input = format!("{largest}\n{field}\n{largest}");
        for setup in setups_for_every_boundary(&input) {
            let message = setup.validate(input.as_bytes(), format).unwrap_err();
            assert_eq!(message.lines().next(), Some(expected), "{setup:?}");
        }
    }
}

#[test]
fn a_bare_field_is_refused_at_the_first_row_that_is_too_much_to_hold() {
    let row = ".".repeat(1023) + "\n";
    let max_rows = MAX_LINE / row.len();
    let solver = Solver::new().format("grid".parse::<Format>().unwrap());
    assert!(solver.validate(Input::slice(row.repeat(max_rows).as_bytes())).is_ok());

    let error = solver.validate(Input::slice(row.repeat(max_rows + 9).as_bytes())).unwrap_err();
    assert_eq!(error.line(), Some(max_rows as u64 + 1), "{error}");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn canonical_and_windows_text_is_read(
        format_number: u16,
        sizes in small_sizes(),
        chunk_len in 1..600usize,
        variety: u8,
    ) {
        let input = irregular_input(format_number, &sizes);
        let canonical = input.text();
        let with_crlf = canonical.trim_end_matches('\n').replace('\n', "\r\n");
        let from_windows = format!("\u{feff}{with_crlf}");

        let tuning = Tuning { chunk_len, max_held_len: chunk_len };
        let setups = packed_setups(tuning, 1 + chunk_len % 2);
        assert_rows_are_borrowed(&input, setups[0]);
        for text in [&canonical, &from_windows] {
            assert_answered(&input, text, &setups);
            cross_check_in(Some(input.format), text.as_bytes(), chunk_len, variety);
        }
    }
}

/// Checks that this many disturbed and damaged inputs each mean what they do to the reference.
fn cross_check_changed_inputs(cases: u32) {
    proptest!(seeded(cases), |(
        format_number in any::<u16>(),
        sizes in small_sizes(),
        seed in any::<u64>(),
        chunk_len in 1..400usize,
        variety in any::<u8>(),
    )| {
        let input = irregular_input(format_number, &sizes);
        let canonical = input.text();
        for text in [disturbed(&canonical, seed).into_bytes(), damaged(&canonical, seed)] {
            cross_check_in(Some(input.format), &text, chunk_len, variety);
        }
    });
}

#[test]
fn changed_text_means_what_it_does_to_a_plain_reader() {
    cross_check_changed_inputs(600);
}

#[test]
#[ignore = "slow"]
fn changed_text_means_what_it_does_to_a_plain_reader_in_thousands_of_cases() {
    cross_check_changed_inputs(6000);
}
