//! Inputs that are too rare for the property tests to find.

use super::compare::assert_borrowed_fields_agree;
use super::cross_check;
use super::setup::Setup;
use crate::model::format::Format;
use crate::simd::SimdLevel;

/// Has [`cross_check`] read `input` as `uva`, in one chunk and with the packed engine.
fn cross_check_as_uva(input: &[u8]) {
    const UVA: u16 = 0;
    const PACKED_ENGINE: u8 = 0b0100;
    cross_check(input, UVA, 4096, PACKED_ENGINE);
}

#[test]
fn a_joined_detector_row_is_never_taken_for_a_header() {
    let solved = Setup::plain().solve(b"1 1\n5\n1 1\n1\n15\n0 0 0 0 1\n1 1\n5\n", None);
    assert_eq!(solved.answer, "0 0\n0 1\n");
    assert_eq!(solved.fault_place().unwrap().line, Some(5));
}

#[test]
fn a_separator_beside_a_foreign_character_still_parts_a_headers_numbers() {
    let mut ones_with_gaps = Vec::new();
    for one in ["1", "１", "\u{feff}1", "1\u{200b}"] {
        for gap in ["", " ", ",", "\u{a0}"] {
            ones_with_gaps.push(format!("{one}{gap}"));
        }
    }
    // Each is the field that a header of three ones would give, if two of them were joined.
    let tall_field = ".\n".repeat(11);
    let wide_field = ".".repeat(11) + "\n";

    for first in &ones_with_gaps {
        for second in &ones_with_gaps {
            for rows in [&tall_field, &wide_field] {
                cross_check_as_uva(format!("1 1\n.\n{first}{second}1\n{rows}0 0\n").as_bytes());
            }
        }
    }
}

#[test]
fn a_line_feed_out_of_place_is_found_in_any_of_many_long_rows() {
    const ROWS: usize = 27;
    for cols in [18, 23, 64, 201] {
        let header = format!("1 1\n*\n{ROWS} {cols}\n");
        let field = format!("{}\n", ".".repeat(cols)).repeat(ROWS);
        for row in 1..=ROWS {
            // The swap keeps the numbers of cells and of line feeds, which the scan also counts.
            let mut input = format!("{header}{field}1 1\n*\n0 0\n").into_bytes();
            let line_feed = header.len() + row * (cols + 1) - 1;
            input.swap(line_feed - 1, line_feed);

            for simd in SimdLevel::available() {
                let solved = Setup { simd, ..Setup::plain() }.solve(&input, Some(Format::Uva));
                let line = solved.fault_place().and_then(|place| place.line);
                assert_eq!(line, Some(3 + row as u64), "{cols} columns with {}", simd.name);
            }
        }
    }
}

#[test]
fn a_stream_that_is_left_within_a_blank_line_gives_no_warning() {
    let input = "1 1\n*\n0 0\n";
    for blank in ["```", " ```text", "\u{a0}\u{3000}", "\u{feff},\u{200b}"] {
        for bytes_per_read in 1..20 {
            let setup = Setup { bytes_per_read: Some(bytes_per_read), ..Setup::plain() };
            let with_blank = setup.solve(format!("{input}{blank}\n").as_bytes(), None);
            assert_eq!(with_blank, setup.solve(input.as_bytes(), None), "{blank:?} with {setup:?}");
        }
    }
}

#[test]
fn the_reference_agrees_on_other_files_before_and_after_the_input() {
    let input = b"1 1\n*\n0 0\n";
    let tar = [&[b'x'; 256][..], b"\0ustar"].concat();
    let utf16: Vec<u8> = "2 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let header_decoded_as_utf16 = "\u{2032}\u{a32}".as_bytes();
    let others: [&[u8]; 9] = [
        b"\x1f\x8b\x08",
        b"\x28\xb5\x2f\xfd",
        b"\x5a\x2a\x4d\x18",
        b"PK\x03\x04",
        b"BZh91AY",
        b"version https://git-lfs.github.com/spec/v1",
        &tar,
        &utf16,
        header_decoded_as_utf16,
    ];
    for other in others {
        cross_check_as_uva(&[other, b"\n", input].concat());
        cross_check_as_uva(&[input, other].concat());
    }
}

#[test]
fn an_empty_last_row_of_spaces_is_read_with_any_line_end() {
    let format = Format::from_toml("spaces", "[input]\nmine = 'x'\nsafe = ' '").unwrap();
    for line_end in ["\n", "\r\n", "\r"] {
        let input = "2 2\nx \n\n".replace('\n', line_end);
        for bytes_per_read in [None, Some(1)] {
            let setup = Setup { bytes_per_read, ..Setup::plain() };
            let solved = setup.solve(input.as_bytes(), Some(format));
            assert_eq!(solved.fault, None, "{line_end:?}");
            assert_eq!(solved.answer, "x1\n11\n", "{line_end:?}");
        }
        assert_borrowed_fields_agree(Setup::plain(), input.as_bytes(), Some(format));
    }
}
