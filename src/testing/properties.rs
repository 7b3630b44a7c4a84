//! Seeded property tests of the reader and the engines.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::compare::assert_borrowed_fields_agree;
use super::inputs::{self, CellMix, TestInput, damaged, mixed};
use super::setup::Setup;
use super::{cross_check, formats};
use crate::engine::Engine;
use crate::jobs::generate::Random;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Description, Format, Neighbourhood, Puzzle};
use crate::read::{Fields, Tuning};
use crate::simd::SimdLevel;

pub(super) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(10189),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The packed engine at each SIMD level that this CPU has.
pub(super) fn packed_setups(tuning: Tuning, threads: usize) -> Vec<Setup> {
    let setup =
        |simd| Setup { engine: Engine::Packed, simd, tuning, threads, bytes_per_read: None };
    SimdLevel::available().into_iter().map(setup).collect()
}

/// Asserts that the plain setup gives the reference's answer for `text`, which is some form of
/// `input`, and that each of `setups` gives the same.
pub(super) fn assert_answered(input: &TestInput, text: impl AsRef<[u8]>, setups: &[Setup]) {
    let text = text.as_ref();
    let expected = Setup::plain().solve(text, Some(input.format));
    assert_eq!(expected.fault, None);
    assert_eq!(expected.warnings, [""; 0]);
    assert_eq!(expected.answer, input.answer());
    for setup in setups {
        assert_eq!(setup.solve(text, Some(input.format)), expected, "{setup:?}");
    }
}

/// Asserts that [`Fields`] gives the fields of `input` for its canonical text, and borrows every
/// row that has no spaces between its cells.
pub(super) fn assert_rows_are_borrowed(input: &TestInput, setup: Setup) {
    let text = input.text();
    let are_rows_spaced = input.format.description().rows.spaced;
    let mut fields = Vec::new();
    for field in Fields::with_options(text.as_bytes(), setup.options(Some(input.format))) {
        let rows: Vec<Cow<[u8]>> = field.unwrap().cells().collect();
        assert!(are_rows_spaced || rows.iter().all(|row| matches!(row, Cow::Borrowed(_))));
        fields.push(rows);
    }
    assert_eq!(fields, input.fields);
}

/// The properties of a format that decide which code answers it.
#[derive(PartialEq, Eq, Hash)]
struct FormatKind {
    puzzle: Puzzle,
    has_eight_neighbours: bool,
    reach: usize,
    expands_answer_of_plain_rows: bool,
    has_spaced_rows: bool,
    has_spaced_answer: bool,
    gives_positions: bool,
}

impl FormatKind {
    fn of(format: &Description) -> Self {
        let has_plain_rows = !format.rows.spaced && format.positions.is_none();
        Self {
            puzzle: format.puzzle,
            has_eight_neighbours: format.neighbours == Neighbourhood::EIGHT,
            reach: format.reach(),
            expands_answer_of_plain_rows: format.answer.needs_expanding() && has_plain_rows,
            has_spaced_rows: format.rows.spaced,
            has_spaced_answer: format.answer.spaced,
            gives_positions: format.positions.is_some(),
        }
    }
}

/// The first format of each kind that holds many fields of any size, with its number.
fn formats_of_any_size() -> Vec<(u16, Format)> {
    let mut kinds = HashSet::new();
    let mut chosen = Vec::new();
    for number in 0..400 {
        let format = formats::numbered(number);
        let description = format.description();
        let holds_any_fields =
            !description.holds_one_field() && description.header.allows_size(Size::new(7, 10));
        if holds_any_fields && kinds.insert(FormatKind::of(description)) {
            chosen.push((number, format));
        }
    }
    chosen
}

/// An input with a random field for each of `sizes`, which are rows and columns.
pub(super) fn input_of_sizes(
    format_number: u16,
    format: Format,
    sizes: &[(usize, usize)],
) -> TestInput {
    let make_grid = |(&(rows, cols), seed)| inputs::grid(format, rows, cols, seed);
    TestInput { format, format_number, fields: sizes.iter().zip(0..).map(make_grid).collect() }
}

/// `text` in one of nine encodings: UTF-8 or either UTF-16, and plain, gzip or zstd. A compressed
/// file has two members.
fn encode(text: &str, encoding: u8) -> Vec<u8> {
    const SKIPPABLE_ZSTD_FRAME: &[u8] = b"\x5a\x2a\x4d\x18\x02\0\0\0hi";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let bytes = match encoding % 3 {
        0 => text.as_bytes().to_vec(),
        1 => utf16.flat_map(u16::to_le_bytes).collect(),
        _ => utf16.flat_map(u16::to_be_bytes).collect(),
    };
    let halves = bytes.chunks(bytes.len() / 2 + 1);
    match encoding / 3 {
        0 => bytes,
        1 => halves.flat_map(gzip).collect(),
        _ => {
            let mut file = SKIPPABLE_ZSTD_FRAME.to_vec();
            file.extend(halves.flat_map(|half| zstd::encode_all(half, 1).unwrap()));
            file
        }
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_width_around_words_and_vectors_is_answered_at_every_level() {
    let widths =
        (1..=70).chain(126..=130).chain(253..=258).chain(505..=515).chain([1023, 1024, 4097]);
    let mut sizes = Vec::new();
    // Wide fields come before narrow ones too, to catch bits that are left in the planes.
    for cols in widths.clone().chain(widths.rev()) {
        sizes.extend([(1, cols), (2, cols), (5, cols)]);
    }
    let mut setups = packed_setups(Tuning::default(), 1);
    setups.extend(packed_setups(Tuning { chunk_len: 1500, max_held_len: 0 }, 2));

    for (number, format) in formats_of_any_size() {
        let input = input_of_sizes(number, format, &sizes);
        let text = input.text();
        assert_answered(&input, text.replace('\n', "\r\n"), &setups);
        assert_answered(&input, text, &setups);
    }
}

#[test]
fn runs_of_fields_around_one_word_are_answered_at_every_level() {
    let mut within_word = Vec::new();
    let mut at_edge_of_word = Vec::new();
    for rows in 1..=33 {
        for cols in 1..=66 {
            match rows * (cols + 1) {
                ..64 => within_word.push((rows, cols)),
                64..=66 => at_edge_of_word.push((rows, cols)),
                _ => {}
            }
        }
    }
    // The first run is longer than the kernel holds at a time. The others end in each lane of a
    // vector.
    let mut sizes = within_word.clone();
    for (&edge, run_len) in at_edge_of_word.iter().zip(1..) {
        sizes.extend(&within_word[..run_len]);
        sizes.push(edge);
    }

    for (number, format) in formats_of_any_size() {
        let input = input_of_sizes(number, format, &sizes);
        assert_answered(&input, input.text(), &packed_setups(Tuning::default(), 1));
    }
}

#[test]
fn rows_of_only_the_longest_glyphs_are_answered() {
    let bombs = "💣".repeat(AnswerFormat::MAX_GLYPH_CHARS);
    let grass = "🌱".repeat(AnswerFormat::MAX_GLYPH_CHARS);
    assert_eq!(bombs.len(), AnswerFormat::MAX_GLYPH_LEN);
    let toml = format!("[input]\n[output]\nmine = '{bombs}'\nzero = '{grass}'");
    let format = Format::from_toml("x", &toml).unwrap();

    for (cell, glyph) in [("*", &bombs), (".", &grass)] {
        for cols in (1..=33).chain([1000]) {
            let input = format!("1 {cols}\n{}\n", cell.repeat(cols));
            for setup in packed_setups(Tuning::default(), 1) {
                let solved = setup.solve(input.as_bytes(), Some(format));
                assert_eq!(solved.answer, glyph.repeat(cols) + "\n", "{cols} columns, {setup:?}");
            }
        }
    }
}

#[test]
fn very_wide_rows_are_answered_in_tiles() {
    // This is the slowest test and one of the last to start, so it has threads of its own.
    std::thread::scope(|scope| {
        for (format_number, format) in formats_of_any_size() {
            scope.spawn(move || assert_very_wide_rows_answered(format_number, format));
        }
    });
}

fn assert_very_wide_rows_answered(format_number: u16, format: Format) {
    const WHOLE_TILES_LEN: usize = 9 << 15;
    let mut setups = packed_setups(Tuning::default(), 2);
    setups.extend(packed_setups(Tuning { chunk_len: 4 << 20, max_held_len: 0 }, 1));
    let mix = CellMix { mines: 10, detectors: 3 };

    let cols_in_whole_tiles = WHOLE_TILES_LEN / format.description().rows.pitch();
    let mut random = Random::new(1);
    let mut fields = Vec::new();
    // The last tile holds a line feed alone, part of a margin, or more.
    for (rows, extra_cols) in [(6, 0), (1, 1), (2, 2), (3, 77)] {
        fields.push(mix.grid(format, rows, cols_in_whole_tiles + extra_cols, &mut random));
    }
    let input = TestInput { format, format_number, fields };
    assert_answered(&input, input.text(), &setups);
}

/// Random bytes, most of which have some meaning to the reader.
fn arbitrary_bytes() -> impl Strategy<Value = Vec<u8>> {
    // The input starts with nothing, a header, or the magic number of gzip, zstd or UTF-16.
    let starts: Vec<&[u8]> = vec![b"", b"2 2\n", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xff\xfe"];
    let meaningful_byte = prop::sample::select(&b"*.?0125  \n\n\r"[..]);
    let rest = prop::collection::vec(prop_oneof![1 => any::<u8>(), 6 => meaningful_byte], 0..60);
    (prop::sample::select(starts), rest).prop_map(|(start, rest)| [start, &rest].concat())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_chunk_boundary_on_any_byte_changes_nothing(
        input in inputs::with_sizes((1..7usize, 1..7usize), 5),
        seed: u64,
    ) {
        for text in [input.text(), input.dirtied(seed)] {
            let mut setups = Vec::new();
            for chunk_len in 1..text.len().min(150) {
                let threads = if chunk_len % 8 == 1 { 3 } else { 1 };
                let tuning = Tuning { chunk_len, max_held_len: chunk_len % 3 * 20 };
                setups.extend(packed_setups(tuning, threads));
            }
            assert_answered(&input, &text, &setups);
            for setup in setups {
                assert_borrowed_fields_agree(setup, text.as_bytes(), Some(input.format));
            }
        }
    }

    #[test]
    fn large_fields_are_answered_in_bands(
        input in inputs::with_sizes(
            prop_oneof![(1..3000usize, 1..3usize), (1..90usize, 1..200usize)],
            4,
        ),
        chunk_len in 1..5000usize,
        threads in 1..5usize,
    ) {
        let tuning = Tuning { chunk_len, max_held_len: chunk_len };
        let mut setups = packed_setups(tuning, threads);
        setups.push(Setup { tuning, threads, ..Setup::plain() });
        assert_answered(&input, input.text(), &setups);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn packed_agrees_with_naive(
        input in mixed(),
        chunk_len in 1..3000usize,
        threads in 1..4usize,
    ) {
        let setups = packed_setups(Tuning { chunk_len, ..Tuning::default() }, threads);
        assert_answered(&input, input.text(), &setups);
    }

    #[test]
    fn canonical_rows_are_borrowed(input in mixed(), chunk_len in 1..3000usize) {
        if input.format.description().positions.is_none() {
            for setup in packed_setups(Tuning { chunk_len, ..Tuning::default() }, 1) {
                assert_rows_are_borrowed(&input, setup);
            }
        }
    }

    #[test]
    fn dirty_input_gets_the_clean_answer(
        input in mixed(),
        seed: u64,
        encoding in 0..9u8,
        chunk_len in 1..600usize,
        variety: u8,
    ) {
        let dirty = input.dirtied(seed);
        let tuning = Tuning { chunk_len, max_held_len: chunk_len };
        let threads = 1 + chunk_len % 2;
        let mut setups = packed_setups(tuning, threads);
        if chunk_len % 3 == 0 {
            for setup in &mut setups {
                setup.bytes_per_read = Some(chunk_len / 3);
            }
        }
        assert_answered(&input, encode(&dirty, encoding), &setups);
        cross_check(dirty.as_bytes(), input.format_number, chunk_len, variety);
    }
}

/// Checks that this many damaged inputs each get the same result as from the reference reader.
fn cross_check_damaged_inputs(cases: u32) {
    proptest!(seeded(cases), |(
        input in mixed(),
        dirt_seed in any::<Option<u64>>(),
        damage_seed in any::<u64>(),
        chunk_len in 1..400usize,
        variety in any::<u8>(),
    )| {
        let text = match dirt_seed {
            Some(seed) => input.dirtied(seed),
            None => input.text(),
        };
        cross_check(&damaged(&text, damage_seed), input.format_number, chunk_len, variety);
    });
}

#[test]
fn damage_gets_the_error_of_a_plain_reader() {
    cross_check_damaged_inputs(800);
}

#[test]
#[ignore = "slow"]
fn damage_gets_the_error_of_a_plain_reader_in_thousands_of_cases() {
    cross_check_damaged_inputs(4000);
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn arbitrary_bytes_never_panic_or_hang(
        bytes in arbitrary_bytes(),
        format_number in prop_oneof![0..3u16, any::<u16>()],
        chunk_len in 1..30usize,
        variety: u8,
    ) {
        cross_check(&bytes, format_number, chunk_len, variety);
    }
}
