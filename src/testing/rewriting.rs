//! Seeded tests of the text that `tidy` writes, against the reference's.

use std::io::sink;

use proptest::prelude::*;

use super::formats;
use super::inputs::TestInput;
use super::properties::{input_of_sizes, packed_setups, seeded};
use super::reference::Grid;
use crate::jobs::generate::Generator;
use crate::jobs::solve::Solver;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Format, Puzzle};
use crate::read::{Input, Tuning};

/// A format of any kind. Every third one is irregular.
fn any_format(number: u16) -> Format {
    if number.is_multiple_of(3) {
        formats::numbered_irregular(number / 3)
    } else {
        formats::numbered(number)
    }
}

/// Whether the fields of `input` can be written in the format `to`.
fn can_hold(to: Format, input: &TestInput) -> bool {
    let to = to.description();
    let fits = |grid: &Grid| to.header.allows_size(Size::new(grid.len() as u64, grid[0].len()));
    to.puzzle == Puzzle::Hints
        && input.format.description().puzzle == Puzzle::Hints
        && (input.fields.len() == 1 || !to.holds_one_field())
        && input.fields.iter().all(fits)
}

/// The fields of `input`, with the cells of the format `to`.
fn converted(input: &TestInput, to: Format) -> TestInput {
    let old_kinds = input.format.description().rows.kinds();
    let new_kinds = to.description().rows.kinds();
    let mut fields = input.fields.clone();
    for cell in fields.iter_mut().flatten().flatten() {
        *cell = new_kinds[old_kinds.iter().position(|kind| kind == cell).unwrap()];
    }
    TestInput { format: to, fields, ..*input }
}

/// Asserts that at every SIMD level, `tidy` writes `input` in the format `to` as the reference
/// does.
fn assert_rewritten(input: &TestInput, to: Format, tuning: Tuning) {
    let text = input.text();
    let expected = converted(input, to).text();
    for setup in packed_setups(tuning, 1 + tuning.chunk_len % 2) {
        let mut output = Vec::new();
        let solver = setup.solver(Some(input.format));
        solver.tidy(Input::slice(text.as_bytes()), Some(to), &mut output).unwrap();
        assert!(output == expected.as_bytes(), "{} to {to} with {setup:?}", input.format);
    }
}

#[test]
fn positions_are_written_with_numbers_and_punctuation_of_any_length() {
    let sizes = [(3, 5), (120, 11), (2, 1500), (16_384, 1), (1, 16_385), (100_001, 1), (4, 4)];
    // Only the first two fit the tables of short texts for every small number.
    let positions = [
        "{row} {col}",
        "({col}, {row})",
        "((((({row},      {col})",
        "{row} {col}                )",
    ];
    for from in [Format::Uva, "beecrowd-2552".parse().unwrap()] {
        let input = input_of_sizes(0, from, &sizes);
        for position in positions {
            let toml = format!(
                "[input]\nheader = '{{rows}} {{cols}} {{mines}}'\nfields = 'eof'\n\
                 position = '{position}'\norigin = 1"
            );
            assert_rewritten(&input, Format::from_toml("x", &toml).unwrap(), Tuning::default());
        }
    }
}

#[test]
fn a_header_with_the_longest_gaps_is_written() {
    let toml =
        "[input]\nheader = '        {rows},,,,,,,,{cols};;;;;;;;'\nfields = 'eof'\none_line = true";
    let format = Format::from_toml("x", toml).unwrap();
    let sizes = [(1, 1), (15, 15), (16, 3), (2, 10_000), (3, 3)];
    assert_rewritten(&input_of_sizes(0, format, &sizes), format, Tuning::default());
}

#[test]
fn a_line_that_would_grow_too_long_to_read_is_refused() {
    let toml = "[input]\nheader = '{rows},{cols};'\none_line = true\nsafe = ' '";
    let solver = Solver::new().format(Format::from_toml("x", toml).unwrap());
    let mut output = Vec::new();
    let error = solver.tidy(Input::slice(b"8192,8192;*\n"), None, &mut output).unwrap_err();
    assert!(error.to_string().contains("only those of up to 64 MiB"), "{error}");
    assert_eq!(output, b"");
}

#[test]
fn the_largest_field_that_is_read_can_also_be_written() {
    // Each of these takes exactly 64 MiB. The long header has 16 bytes.
    let long_header = "[input]\nheader = '{rows},{cols};;;;;;;'\none_line = true";
    let cases = [
        ("grid".parse().unwrap(), Size::new(8192, 8191)),
        ("exercism".parse().unwrap(), Size::new(8192, 8191)),
        (Format::from_toml("x", long_header).unwrap(), Size::new(8, 8_388_606)),
    ];
    for (format, size) in cases {
        let mut input = Vec::new();
        let generator = Generator::new(format).fields(1).rows(size.rows..=size.rows);
        let cols = size.cols as u64;
        generator.cols(cols..=cols).write(&mut input).unwrap();
        let summary = Solver::new().format(format).tidy(Input::slice(&input), None, sink());
        assert_eq!(summary.unwrap().cells, size.cells());

        let wider = Size::new(size.rows, size.cols + 1);
        assert!(!format.description().can_hold(wider), "{format}");
    }
}

#[test]
fn an_input_without_fields_is_written_only_where_it_can_be_read() {
    let without_fields = |to: &str| {
        let mut output = Vec::new();
        let solver = Solver::new().format(Format::Uva);
        solver.tidy(Input::slice(b"0 0\n"), Some(to.parse().unwrap()), &mut output)?;
        Ok::<_, Error>(output)
    };
    assert_eq!(without_fields("uva").unwrap(), b"0 0\n");
    assert_eq!(without_fields("codequest-2019-13").unwrap(), b"0\n");
    assert_eq!(without_fields("grid").unwrap(), b"");
    for to in ["noip", "abc075b", "codeeval-79"] {
        let message = without_fields(to).unwrap_err().to_string();
        assert_eq!(message, format!("{to} cannot hold an input without fields"));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn fields_are_rewritten_in_their_own_format_and_in_any_other(
        from_number: u16,
        to_number: u16,
        mut sizes in prop::collection::vec(
            prop_oneof![6 => (1..18usize, 1..18usize), 1 => (1..12usize, 55..140usize)],
            1..12,
        ),
        chunk_len in 1..3000usize,
    ) {
        let from = any_format(from_number);
        if from.description().holds_one_field() {
            sizes.truncate(1);
        }
        let input = input_of_sizes(from_number, from, &sizes);
        let tuning = Tuning { chunk_len, max_held_len: chunk_len % 3 * 100 };
        assert_rewritten(&input, from, tuning);

        let other_formats = (0..20).map(|step| any_format(to_number.wrapping_add(step)));
        if let Some(to) = other_formats.into_iter().find(|&to| can_hold(to, &input)) {
            assert_rewritten(&input, to, tuning);
        }
    }
}
