//! These tests look at the bytes of each input and of its answer, and trust no computed offset.

use std::collections::HashSet;

use super::survey::BoundaryKind;
use super::*;
use crate::bugs::grid::input_text;
use crate::corpus::checksum::Checksum;
use crate::jobs::solve::Solver;
use crate::jobs::validate::validate;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::read::{Input, ReadOptions, Strictness};
use crate::testing::formats;

const MIB: u64 = 1 << 20;

struct Files {
    name: String,
    input: Vec<u8>,
    answer: Vec<u8>,
    fields: usize,
}

/// Checks that `fields` make a canonical input within `shape`, whose lengths are as they claim.
fn checked_files(fields: &FieldSequence, name: &str) -> Files {
    let shape = fields.shape;
    let context = format!("{name} of {}", shape.format.toml());
    let input = fields.text();
    let options = ReadOptions { strictness: Strictness::Canonical, ..shape.read_options(1) };
    let summary = validate(Input::slice(&input), &options).expect(&context);
    assert!(shape.allows_fields(summary.fields as usize), "{context}");

    let mut answer = Vec::new();
    Solver::new().format(shape.format).threads(1).solve(Input::slice(&input), &mut answer).unwrap();
    assert_eq!(input.len() as u64, fields.len(TestFile::Input), "{context}");
    assert_eq!(answer.len() as u64, fields.len(TestFile::Answer), "{context}");
    Files { name: name.to_owned(), input, answer, fields: summary.fields as usize }
}

fn suite(shape: Shape, max_bytes: u64) -> Vec<Files> {
    let boundaries = Boundaries::new(shape, 0, max_bytes).unwrap();
    let mut all = Vec::new();
    for test in boundaries.suite() {
        if let Some(fields) = boundaries.build(&test) {
            assert!(fields.len(TestFile::Input) <= max_bytes, "{}", test.name);
            all.push(checked_files(&fields, &test.name));
        }
    }
    all
}

/// The line that holds the byte at `offset`, with its line feed, and that byte's index in it.
fn line_at(text: &[u8], offset: usize) -> Option<(&[u8], usize)> {
    let start = memchr::memrchr(b'\n', text.get(..offset)?).map_or(0, |index| index + 1);
    let end = offset + memchr::memchr(b'\n', &text[offset..])?;
    Some((&text[start..=end], offset - start))
}

/// The kind of the byte at `offset` in a `uva` input.
fn uva_byte_at(input: &[u8], offset: usize) -> Option<String> {
    let (line, index) = line_at(input, offset)?;
    let is_before_header = input.get(offset + 1).is_some_and(u8::is_ascii_digit);
    Some(match line {
        b"0 0\n" => format!("terminator {index}"),
        _ if line[0].is_ascii_digit() => format!("header of {} {index}", line.len()),
        _ if input[offset] == b'\n' && is_before_header => "field end".to_owned(),
        _ if input[offset] == b'\n' => "row end".to_owned(),
        _ if index == 0 => "first cell".to_owned(),
        _ if index == line.len() - 2 => "last cell".to_owned(),
        _ => "inside".to_owned(),
    })
}

/// The byte at `offset` in a `uva` answer, if it is in a label. Any digit is given as `9`.
fn label_byte_at(answer: &[u8], offset: usize) -> Option<String> {
    let (line, index) = line_at(answer, offset).filter(|(line, _)| line.starts_with(b"Field"))?;
    let byte = if line[index].is_ascii_digit() { b'9' } else { line[index] };
    Some(char::from(byte).to_string())
}

fn usual_kinds() -> Vec<String> {
    let mut kinds: Vec<String> = (0..6).map(|index| format!("header of 6 {index}")).collect();
    kinds.extend(["first cell", "last cell", "row end", "field end"].map(String::from));
    kinds
}

#[track_caller]
fn assert_has_all(found: &HashSet<String>, wanted: &[String], place: &str) {
    let missing: Vec<_> = wanted.iter().filter(|kind| !found.contains(*kind)).collect();
    assert!(missing.is_empty(), "{place} lacks {missing:?}");
}

#[test]
fn every_kind_of_byte_is_at_every_round_offset_and_at_each_division() {
    let all = suite(Shape::of(Format::Uva), 150_000);

    for offset in [4096, 8192, 10_000, 16_384, 32_768, 65_536, 100_000, 131_072] {
        let found = all.iter().filter_map(|test| uva_byte_at(&test.input, offset)).collect();
        let mut wanted = usual_kinds();
        wanted.extend((0..4).map(|index| format!("terminator {index}")));
        if offset >= 65_536 && usize::is_power_of_two(offset) {
            wanted.extend((0..8).map(|index| format!("header of 8 {index}")));
        }
        assert_has_all(&found, &wanted, &format!("offset {offset}"));
    }

    for quarters in 1..=3 {
        let at_quarter = |test: &Files| uva_byte_at(&test.input, test.input.len() * quarters / 4);
        let long = all.iter().filter(|test| test.input.len() > 131_072);
        let found = long.filter_map(at_quarter).collect();
        assert_has_all(&found, &usual_kinds(), &format!("quarter {quarters}"));
    }
}

#[test]
fn every_byte_of_a_label_is_at_every_round_offset() {
    let all = suite(Shape::of(Format::Uva), 150_000);
    for offset in [4096, 8192, 10_000, 65_536, 100_000, 131_072] {
        let found = all.iter().filter_map(|test| label_byte_at(&test.answer, offset)).collect();
        let wanted: Vec<String> = "Field #9:\n".chars().map(String::from).collect();
        assert_has_all(&found, &wanted, &format!("offset {offset}"));
    }
}

#[test]
fn lengths_and_counts_are_at_and_beside_the_round_ones() {
    let all = suite(Shape::of(Format::Uva), 150_000);
    for len in [4088, 4095, 4096, 4097, 4104, 65_535, 65_536, 65_537, 100_000] {
        assert!(all.iter().any(|test| test.input.len() == len), "input of {len}");
    }
    for len in [4095, 4096, 4097, 65_535, 65_536, 65_537, 100_000] {
        assert!(all.iter().any(|test| test.answer.len() == len), "answer of {len}");
    }
    for count in [1, 2, 3, 255, 256, 257, 9999, 10_000, 10_001, 16_385] {
        assert!(all.iter().any(|test| test.fields == count), "{count} fields");
    }

    let long: Vec<&Files> = all.iter().filter(|test| test.input.len() > 100_000).collect();
    for divisor in 2..=8 {
        let consecutive = long.iter().filter(|test| test.name.starts_with("remainder"));
        let remainders: HashSet<_> = consecutive.map(|test| test.fields % divisor).collect();
        assert_eq!(remainders.len(), divisor);
    }
    assert!(long.iter().any(|test| test.fields < 16));
    assert!(all.iter().any(|test| test.answer.len() > 131_000 && test.input.len() < 55_000));
}

#[test]
fn the_default_suite_reaches_its_highest_offsets_and_counts() {
    let boundaries = Boundaries::new(Shape::of(Format::Uva), 0, 32 * MIB).unwrap();
    let tests = boundaries.suite();
    assert!(tests.is_sorted_by_key(|test| test.weight));
    let build = |name: &str| {
        boundaries.build(tests.iter().find(|test| test.name == name).unwrap()).unwrap()
    };

    assert_eq!(build("1048577-fields").field_count(), MIB + 1);
    assert_eq!(build("most-cells-in-33554432").len(TestFile::Input), 32 * MIB);
    let input = build("header-byte-2-at-16777216").text();
    for offset in [1_000_000, 1 << 21, 1 << 23, 10_000_000, 1 << 24, input.len() / 2] {
        assert_eq!(uva_byte_at(&input, offset).unwrap(), "header of 6 1", "{offset}");
    }
}

#[test]
fn the_further_variants_complete_the_kinds_at_high_offsets() {
    const OFFSET: usize = 1 << 21;
    let boundaries = Boundaries::new(Shape::of(Format::Uva), 0, 2_200_000).unwrap();
    let tests = boundaries.suite().into_iter().chain(boundaries.further_variants());

    let mut found = HashSet::new();
    for test in tests.filter(|test| test.weight > 2_000_000) {
        let Files { input, answer, .. } =
            checked_files(&boundaries.build(&test).unwrap(), &test.name);
        found.extend(uva_byte_at(&input, OFFSET));
        found.extend(label_byte_at(&answer, OFFSET));
        found.extend([format!("input of {}", input.len()), format!("answer of {}", answer.len())]);
    }

    let mut wanted = usual_kinds();
    wanted.extend((0..8).map(|index| format!("header of 8 {index}")));
    wanted.extend((0..4).map(|index| format!("terminator {index}")));
    wanted.extend("Field #9:\n".chars().map(String::from));
    for len in OFFSET - 1..=OFFSET + 1 {
        wanted.extend([format!("input of {len}"), format!("answer of {len}")]);
    }
    assert_has_all(&found, &wanted, "2 MiB");
}

#[test]
fn the_bytes_depend_only_on_the_seed() {
    let text = |seed| {
        let boundaries = Boundaries::new(Shape::of(Format::Noip), seed, 20_000).unwrap();
        let tests = boundaries.suite();
        let built = tests.iter().filter_map(|test| boundaries.build(test));
        built.flat_map(|fields| fields.text()).collect::<Vec<u8>>()
    };
    assert_eq!(&Checksum::of(&text(1))[..16], "51bac92033a81188");
    assert_ne!(text(1), text(2));
}

#[test]
fn every_format_gets_valid_tests_and_exact_lengths_where_it_has_many_fields() {
    let made_up = (17..29).map(formats::numbered);
    for format in Format::built_in().chain(made_up) {
        let shape = Shape::of(format);
        let all = suite(shape, 11_000);

        let header = &format.description().header;
        if !shape.is_single_case() && header.fixed_size.is_none() {
            assert!(all.iter().any(|test| test.input.len() == 8192), "{}", format.toml());
        }
    }
}

#[test]
fn one_field_is_aimed_by_its_size() {
    let shape =
        Shape { max_size: Size::new(500, 500), max_fields: Some(1), ..Shape::of(Format::Uva) };
    let all = suite(shape, 40_000);
    let mut found = HashSet::new();
    for offset in [4096, 8192] {
        found.extend(all.iter().filter_map(|test| uva_byte_at(&test.input, offset)));
    }
    let wanted = ["first cell", "last cell", "row end"].map(String::from);
    assert_has_all(&found, &wanted, "one field");
}

#[test]
fn narrow_bounds_are_kept() {
    for (max_size, max_fields) in
        [(Size::new(1, 1), 5000), (Size::new(1, 100), 300), (Size::new(100, 100), 3)]
    {
        let shape = Shape { max_size, max_fields: Some(max_fields), ..Shape::of(Format::Uva) };
        let all = suite(shape, 40_000);
        assert!(all.iter().any(|test| test.input.len() > 8192), "{shape:?}");
    }
    assert!(Boundaries::new(Shape::of(Format::Uva), 0, 0).is_none());
}

#[test]
fn the_joined_tests_have_every_kind_within_the_default_bounds_of_a_dataset() {
    let shape = Shape { max_fields: Some(1000), ..Shape::of(Format::Uva) };
    for seed in 0..4 {
        let boundaries = Boundaries::for_default_dataset(shape, seed).unwrap();
        assert_eq!(boundaries.reachable_kinds().len(), 14, "{:?}", boundaries.reachable_kinds());

        let inputs: Vec<Vec<u8>> =
            boundaries.joined().map(|test| input_text(shape.format, &test.fields)).collect();
        assert_eq!(inputs.len(), 7);
        assert_eq!(uva_byte_at(&inputs[0], 65_536).unwrap(), "header of 6 1");
        assert_eq!(uva_byte_at(&inputs[0], inputs[0].len() / 2).unwrap(), "header of 6 0");
    }
}

#[test]
fn the_joined_tests_grow_with_the_bound_on_bytes_and_keep_to_the_bound_on_fields() {
    for (max_bytes, highest) in [(5 * MIB, 4 * MIB), (40 * MIB, 32 * MIB)] {
        // That is the default bound of a dataset, which is just enough to fill an input.
        let max_fields = (max_bytes / 10_108 + 1).max(1000);
        let shape = Shape { max_fields: Some(max_fields), ..Shape::of(Format::Uva) };
        let tests = Boundaries::new(shape, 0, max_bytes).unwrap().joined_tests();
        assert_eq!(tests.len(), 7);
        for test in &tests {
            assert!(test.fields.field_count() <= max_fields);
            assert!(test.fields.len(TestFile::Input) <= max_bytes);
        }

        let first = tests[0].fields.text();
        assert_eq!(uva_byte_at(&first, highest as usize).unwrap(), "header of 6 1");
        assert!(tests[1].fields.len(TestFile::Input) > highest.min(16 * MIB));
        assert!(tests[1].fields.len(TestFile::Input) < 17 * MIB);
    }
}

#[test]
fn a_survey_finds_a_kind_only_at_its_exact_offset() {
    let boundaries = Boundaries::new(Shape::of(Format::Uva), 0, MIB).unwrap();
    let pool = &boundaries.pool;
    let kinds_if_header_starts_at = |offset| {
        let mut fields = pool.padding(&Filler::Mixed, TestFile::Input, offset, 1).unwrap();
        fields.push(&pool.short_target, 1);
        boundaries.surveyor().kinds_of(&fields)
    };

    for (start, kind) in [
        (4095, BoundaryKind::Header),
        (4090, BoundaryKind::FirstCell),
        (4097, BoundaryKind::FieldEnd),
    ] {
        assert!(kinds_if_header_starts_at(start).contains(&kind), "{start}");
        assert!(!kinds_if_header_starts_at(4096).contains(&kind), "{start}");
    }
}
