//! Seeded property tests of the reader and the engines.

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::samples::{self, Mix, Sample, damaged, mixed};
use super::{Way, cross_check, formats};
use crate::engine::Engine;
use crate::jobs::generate::Random;
use crate::model::field::Size;
use crate::model::format::{Format, Framing, Neighbourhood};
use crate::read::Tuning;
use crate::simd::SimdLevel;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(10189),
        failure_persistence: None,
        ..Config::default()
    }
}

fn packed_ways(tuning: Tuning, threads: usize) -> impl Iterator<Item = Way> {
    SimdLevel::available().into_iter().map(move |simd| Way {
        engine: Engine::Packed,
        simd,
        tuning,
        threads,
        trickle: None,
    })
}

/// Asserts that naive gives the reference's answer, and that each of `ways` gives naive's.
fn assert_answered(sample: &Sample, input: &[u8], ways: impl IntoIterator<Item = Way>) {
    let expected = Way::plain().solve(input, Some(sample.format));
    assert_eq!(
        (&expected.answer, &expected.fault, expected.warnings.len()),
        (&sample.answer(), &None, 0)
    );
    for way in ways {
        assert_eq!(way.solve(input, Some(sample.format)), expected, "{way:?}");
    }
}

/// The first format of each kind that holds many fields of any size.
fn formats_of_any_size() -> impl Iterator<Item = (u16, Format)> {
    let mut kinds = std::collections::HashSet::new();
    (0..400).map(|number| (number, formats::numbered(number))).filter(move |(_, format)| {
        let format = format.description();
        let kind = (
            format.puzzle,
            (format.neighbours == Neighbourhood::EIGHT, format.reach()),
            format.answer.needs_expanding() && !format.rows.spaced && format.positions.is_none(),
            format.rows.spaced,
            format.answer.spaced,
            format.positions.is_some(),
        );
        format.framing != Framing::One
            && format.header.can_give(Size::new(7, 10))
            && kinds.insert(kind)
    })
}

fn encode(text: &str, encoding: u8) -> Vec<u8> {
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let bytes = match encoding % 3 {
        0 => text.as_bytes().to_vec(),
        1 => units().flat_map(u16::to_le_bytes).collect(),
        _ => units().flat_map(u16::to_be_bytes).collect(),
    };
    let members = bytes.chunks(bytes.len() / 2 + 1);
    let gzip = |member| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(member).and_then(|()| encoder.finish()).unwrap()
    };
    let skippable_frame = *b"\x5a\x2a\x4d\x18\x02\0\0\0hi";
    match encoding / 3 {
        0 => bytes,
        1 => members.flat_map(gzip).collect(),
        _ => skippable_frame
            .into_iter()
            .chain(members.flat_map(|member| zstd::encode_all(member, 1).unwrap()))
            .collect(),
    }
}

#[test]
fn every_width_around_words_and_vectors_is_answered_at_every_level() {
    for (number, format) in formats_of_any_size() {
        let widths =
            (1..=70).chain(126..=130).chain(253..=258).chain(505..=515).chain([1023, 1024, 4097]);
        // Wide fields come before narrow ones too, to catch bits that are left in the planes.
        let sizes =
            widths.clone().chain(widths.rev()).flat_map(|cols| [1, 2, 5].map(|rows| (rows, cols)));
        let fields = sizes
            .zip(0..)
            .map(|((rows, cols), seed)| samples::grid(format, rows, cols, seed))
            .collect();
        let sample = Sample { format, number, fields };
        let ways = || {
            packed_ways(Tuning::default(), 1).chain(packed_ways(Tuning { chunk: 1500, hold: 0 }, 2))
        };
        let text = String::from_utf8(sample.text()).unwrap();
        for input in [text.replace('\n', "\r\n"), text] {
            assert_answered(&sample, input.as_bytes(), ways());
        }
    }
}

#[test]
fn runs_of_fields_around_one_word_are_answered_at_every_level() {
    let sizes = (1..=33).flat_map(|rows| (1..=66).map(move |cols| (rows, cols)));
    let (words, larger): (Vec<_>, Vec<_>) = sizes.partition(|(rows, cols)| rows * (cols + 1) < 64);
    let edges = larger.into_iter().filter(|(rows, cols)| rows * (cols + 1) <= 66);
    // One run is longer than the kernel holds at a time. The others end in each lane of a vector.
    let short_runs = edges.zip(1..).flat_map(|(edge, len)| [&words[..len], &[edge]].concat());
    let sizes: Vec<_> = words.iter().copied().chain(short_runs).collect();
    for (number, format) in formats_of_any_size() {
        let grid = |(&(rows, cols), seed)| samples::grid(format, rows, cols, seed);
        let sample = Sample { format, number, fields: sizes.iter().zip(0..).map(grid).collect() };
        assert_answered(&sample, &sample.text(), packed_ways(Tuning::default(), 1));
    }
}

#[test]
fn very_wide_rows_are_answered_in_tiles() {
    for (number, format) in formats_of_any_size() {
        // The last tile holds a line feed alone, part of a margin, or more.
        let whole_tiles = (9 << 15) / format.description().rows.pitch();
        let sizes =
            [(6, 0), (1, 1), (2, 2), (3, 77)].map(|(rows, more)| (rows, whole_tiles + more));
        let mut random = Random::new(1);
        let fields = sizes.map(|(rows, cols)| {
            Mix { mines: 10, detectors: 3 }.grid(format, rows, cols, &mut random)
        });
        let sample = Sample { format, number, fields: fields.into() };
        let ways = packed_ways(Tuning::default(), 2)
            .chain(packed_ways(Tuning { chunk: 4 << 20, hold: 0 }, 1));
        assert_answered(&sample, &sample.text(), ways);
    }
}

#[test]
fn a_joined_detector_row_is_never_taken_for_a_header() {
    let input = b"1 1\n5\n1 1\n1\n15\n0 0 0 0 1\n1 1\n5\n";
    let outcome = Way::plain().solve(input, None);
    assert_eq!((&*outcome.answer, outcome.fault.unwrap().0.line), ("0 0\n0 1\n", Some(5)));
}

#[test]
fn a_separator_beside_a_foreign_character_still_parts_a_headers_numbers() {
    let (ones, gaps) = (["1", "１", "\u{feff}1", "1\u{200b}"], ["", " ", ",", "\u{a0}"]);
    let parts = || ones.into_iter().flat_map(|one| gaps.map(|gap| format!("{one}{gap}")));
    for start in parts().flat_map(|first| parts().map(move |second| format!("{first}{second}"))) {
        // Each is the field that the header would give, if two of its numbers were joined.
        for rows in [".\n".repeat(11), ".".repeat(11) + "\n"] {
            cross_check(format!("1 1\n.\n{start}1\n{rows}0 0\n").as_bytes(), 0, 4096, 4);
        }
    }
}

#[test]
fn a_stream_that_is_left_within_a_blank_line_gives_no_warning() {
    for blank in ["```", " ```text", "\u{a0}\u{3000}", "\u{feff},\u{200b}"] {
        for trickle in 1..20 {
            let way = Way { trickle: Some(trickle), ..Way::plain() };
            let outcome = way.solve(format!("1 1\n*\n0 0\n{blank}\n").as_bytes(), None);
            assert_eq!(outcome, way.solve(b"1 1\n*\n0 0\n", None), "{blank:?} by {trickle}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_chunk_boundary_on_any_byte_changes_nothing(sample in samples::samples((1..7usize, 1..7usize), 5), seed: u64) {
        for input in [sample.text(), sample.dirtied(seed).into_bytes()] {
            let tunings = (1..input.len().min(150)).map(|chunk| Tuning { chunk, hold: chunk % 3 * 20 });
            let ways = tunings.flat_map(|tuning| packed_ways(tuning, if tuning.chunk % 8 == 1 { 3 } else { 1 }));
            assert_answered(&sample, &input, ways);
        }
    }

    #[test]
    fn large_fields_are_answered_in_bands(
        sample in samples::samples(prop_oneof![(1..3000usize, 1..3usize), (1..90usize, 1..200usize)], 4),
        chunk in 1..5000usize,
        threads in 1..5usize,
    ) {
        let tuning = Tuning { chunk, hold: chunk };
        let naive = Way { tuning, threads, ..Way::plain() };
        assert_answered(&sample, &sample.text(), packed_ways(tuning, threads).chain([naive]));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn packed_agrees_with_naive(sample in mixed(), chunk in 1..3000usize, threads in 1..4usize) {
        assert_answered(&sample, &sample.text(), packed_ways(Tuning { chunk, ..Tuning::default() }, threads));
    }

    #[test]
    fn bare_grids_one_line_fields_and_spaces_are_read_and_written(number: u16, seed: u64, chunk in 1..200usize) {
        let (format, random) = (formats::numbered_for_grammar(number % 300), &mut Random::new(seed));
        let count = if format.description().holds_one_field() { 1 } else { random.between(1, 6) };
        let fields = (0..count).map(|more| samples::grid(format, random.between(1, 9), random.between(1, 12), seed ^ more as u64)).collect();
        let sample = Sample { format, number, fields };
        let (text, solver) = (String::from_utf8(sample.text()).unwrap(), crate::Solver::new().format(format));
        for input in [text.clone(), format!("\u{feff}{}", text.trim_end_matches('\n').replace('\n', "\r\n"))] {
            assert_answered(&sample, input.as_bytes(), packed_ways(Tuning { chunk, hold: chunk }, 1 + chunk % 2));
            let mut tidied = Vec::new();
            solver.tidy(crate::Input::slice(input.as_bytes()), None, &mut tidied).unwrap();
            prop_assert_eq!(str::from_utf8(&tidied).unwrap(), &text);
        }
        for input in [text.clone(), text.replace('\n', "\r\n")] {
            Way::plain().assert_borrowed_fields_agree(input.as_bytes(), Some(format));
        }
        Way::plain().assert_borrowed_fields_agree(&damaged(sample.text(), seed), Some(format));
        solver.validate(crate::Input::slice(text.as_bytes())).unwrap();
        let damaged = damaged(sample.text(), seed);
        for way in packed_ways(Tuning { chunk, ..Tuning::default() }, 1) {
            prop_assert_eq!(way.solve(&damaged, Some(format)), Way::plain().solve(&damaged, Some(format)));
        }
    }

    #[test]
    fn dirty_input_gets_the_clean_answer(sample in mixed(), seed: u64, encoding in 0..9u8, chunk in 1..600usize, variety: u8) {
        let dirty = sample.dirtied(seed);
        let ways = packed_ways(Tuning { chunk, hold: chunk }, 1 + chunk % 2);
        let ways = ways.map(|way| Way { trickle: (chunk % 3 == 0).then_some(chunk / 3), ..way });
        assert_answered(&sample, &encode(&dirty, encoding), ways);
        cross_check(dirty.as_bytes(), sample.number, chunk, variety);
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn damage_gets_the_error_of_a_plain_reader(sample in mixed(), dirt: Option<u64>, seed: u64, chunk in 1..400usize, variety: u8) {
        let text = dirt.map_or_else(|| sample.text(), |seed| sample.dirtied(seed).into_bytes());
        cross_check(&damaged(text, seed), sample.number, chunk, variety);
    }

    #[test]
    fn arbitrary_bytes_never_panic_or_hang(
        start in prop::sample::select(vec![&b""[..], b"2 2\n", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xff\xfe"]),
        bytes in prop::collection::vec(prop_oneof![1 => any::<u8>(), 6 => prop::sample::select(&b"*.?0125  \n\n\r"[..])], 0..60),
        number in prop_oneof![0..3u16, any::<u16>()],
        chunk in 1..30usize,
        variety: u8,
    ) {
        cross_check(&[start, &bytes].concat(), number, chunk, variety);
    }
}
