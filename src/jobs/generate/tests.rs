//! Tests of the generator: its stored bytes, its statistics and its errors.

use std::ops::RangeInclusive;

use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::{Generator, Pattern};
use crate::ErrorKind;
use crate::engine::Engine;
use crate::jobs::solve::Solver;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::read::Input;
use crate::simd::SimdLevel;
use crate::testing::rows_of;

/// The input that `generator` writes.
fn text(generator: &Generator) -> Vec<u8> {
    let mut text = Vec::new();
    generator.write(&mut text).unwrap();
    text
}

/// The rows of each field.
fn grids(generator: &Generator) -> Vec<Vec<Vec<u8>>> {
    let text = text(generator);
    let format = generator.format;
    let fields = Solver::new().format(format).fields(Input::slice(&text)).unwrap();
    fields.map(|field| rows_of(&field.unwrap(), format)).collect()
}

/// The cells of all the fields, one after another.
fn cells(generator: &Generator) -> Vec<u8> {
    grids(generator).concat().concat()
}

/// A generator of one square field.
fn square(format: Format, side: u64) -> Generator {
    Generator::new(format).fields(1).rows(side..=side).cols(side..=side)
}

/// Asserts that the share of `trials` that are true is within five standard deviations of `rate`.
fn assert_rate(trials: impl Iterator<Item = bool>, rate: f64) {
    let mut count = 0.0;
    let mut hits = 0.0;
    for is_hit in trials {
        count += 1.0;
        if is_hit {
            hits += 1.0;
        }
    }
    let deviation = f64::sqrt(count * rate * (1.0 - rate));
    let error = f64::abs(hits - count * rate);
    assert!(error <= 5.0 * deviation, "{hits} of {count}, expected a rate of {rate}");
}

/// Asserts that about the share `rate` of `cells` are of this `kind`.
fn assert_share(cells: &[u8], kind: u8, rate: f64) {
    assert_rate(cells.iter().map(|&cell| cell == kind), rate);
}

/// One hash of many inputs in `format`: the default, a large field, a size, and every pattern.
fn golden_hash(format: Format) -> String {
    let base = Generator::new(format);
    let mut generators = vec![
        base.clone(),
        square(format, 1000).seed(u64::MAX),
        base.clone().size(300_000).rows(1..=8),
    ];
    for &pattern in Pattern::VARIANTS {
        generators.push(base.clone().fields(30).pattern(pattern).density_range(0.1..=0.9).seed(7));
    }
    let all_text: Vec<u8> = generators.iter().flat_map(text).collect();
    Sha256::digest(all_text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// People store seeds in place of files. If this fails, mend the code, never the hashes.
#[test]
fn the_bytes_for_a_seed_never_change() {
    assert_eq!(
        Format::DETECTED.map(golden_hash),
        [
            "9baecc78664cb85194040461630de0147066bb44ccddceb5bd41396c1300565e",
            "1c33af884194c10b62f60243eddf79b15786fb00ec4dc3be58f9e7ebaddd80e1",
            "67368b2e96f6a4151165c6b5c46d32c70962971deb2d67556137ea7eb919d191"
        ]
    );
}

/// Asserts that every SIMD level, chunk size and thread count gives the same input, and the answer
/// that the naive engine gives to it.
fn assert_tuning_changes_nothing(format: Format, pattern: Pattern) {
    let mut base = Generator::new(format).pattern(pattern).seed(3);
    if !format.description().holds_one_field() {
        base = base.size(30_000).rows(1..=40).cols(1..=150);
    }
    let input = text(&base);
    let mut answer = Vec::new();
    let naive = Solver::new().format(format).engine(Engine::Naive).strict(true);
    let summary = naive.solve_slice(&input, &mut answer).unwrap();

    for simd in SimdLevel::available() {
        for (chunk_len, threads) in [(1, 2), (300, 1), (5000, 3)] {
            let tuned = Generator { simd: Some(simd), chunk_len, threads, ..base.clone() };
            let mut tuned_input = Vec::new();
            let mut tuned_answer = Vec::new();
            let tuned_summary = tuned.write_with_answer(&mut tuned_input, &mut tuned_answer);
            assert_eq!(tuned_summary.unwrap(), summary);
            assert!(tuned_input == input, "the input differs: {tuned:?}");
            assert!(tuned_answer == answer, "the answer differs: {tuned:?}");
            assert!(text(&tuned) == input, "the input differs without an answer: {tuned:?}");
        }
    }
}

#[test]
fn bytes_and_answers_depend_on_no_tuning() {
    for format in Format::DETECTED {
        for &pattern in Pattern::VARIANTS {
            assert_tuning_changes_nothing(format, pattern);
        }
    }
    for format in Format::built_in().filter(|format| !Format::DETECTED.contains(format)) {
        assert_tuning_changes_nothing(format, Pattern::Mixed);
    }
}

#[test]
fn size_ends_with_the_first_field_that_reaches_it() {
    // Each field has 19 bytes: `3 4\n`, and three rows of five.
    for (bytes, fields) in [(0, 1), (1, 1), (19, 1), (20, 2), (38, 2), (39, 3)] {
        let generator = Generator::new(Format::Noip).rows(3..=3).cols(4..=4).size(bytes);
        assert_eq!(grids(&generator).len(), fields, "{bytes} bytes");
    }
}

#[test]
fn sizes_cover_their_range_evenly() {
    let grids = grids(&Generator::new(Format::Uva).fields(20_000).rows(2..=5).cols(1..=2));
    for rows in 2..=5 {
        assert_rate(grids.iter().map(|grid| grid.len() == rows), 0.25);
    }
    assert_rate(grids.iter().map(|grid| grid.len() == 2 && grid[0].len() == 2), 0.125);
}

#[test]
fn density_holds_to_the_last_step() {
    for density in [0.0, 1.0 / 65536.0, 0.001, 0.2, 0.5, 0.97, 65535.0 / 65536.0, 1.0] {
        let cells = cells(&square(Format::Uva, 2000).density(density));
        assert_share(&cells, b'*', density);
    }
    let cells = cells(&square(Format::Detector, 1500).density(0.6).detectors(0.3));
    assert_share(&cells, b'1', 0.6);
    assert_share(&cells, b'5', 0.3);
}

/// Asserts that two runs of cells at density 0.3 differ as often as independent ones would, which
/// is at a rate of 2 * 0.3 * 0.7.
fn assert_independent(first: &[u8], second: &[u8]) {
    let differences = first.iter().zip(second).map(|(&a, &b)| (a == b'*') != (b == b'*'));
    assert_rate(differences, 0.42);
}

/// The number of mines in each of the separate 3x3 blocks of a square field.
fn mines_in_blocks(grid: &[Vec<u8>]) -> Vec<usize> {
    let mut counts = Vec::new();
    for rows in grid.chunks_exact(3) {
        for block in 0..grid.len() / 3 {
            let cells = rows.iter().flat_map(|row| &row[block * 3..][..3]);
            counts.push(cells.filter(|&&cell| cell == b'*').count());
        }
    }
    counts
}

#[test]
fn cells_are_independent_of_other_cells_fields_and_seeds() {
    let generator = square(Format::Uva, 700).density(0.3).fields(2);
    let fields = grids(&generator);
    let first = fields[0].concat();
    let second = fields[1].concat();
    let from_other_seed = grids(&generator.seed(1))[0].concat();

    for lag in [1, 2, 3, 8, 63, 64, 65, 128, 512, 699, 700, 701] {
        assert_independent(&first, &first[lag..]);
    }
    assert_independent(&first, &second);
    assert_independent(&second, &from_other_seed);

    // The number of mines in a block follows the binomial distribution.
    let blocks = mines_in_blocks(&fields[0]);
    let ways_to_choose_from_nine = [1.0, 9.0, 36.0, 84.0, 126.0, 126.0, 84.0];
    for (mines, ways) in ways_to_choose_from_nine.into_iter().enumerate() {
        let rate = ways * 0.3f64.powi(mines as i32) * 0.7f64.powi(9 - mines as i32);
        assert_rate(blocks.iter().map(|&count| count == mines), rate);
    }
}

/// A field of three rows and four columns, with a `/` between its rows.
fn picture(generator: Generator) -> String {
    let fields = grids(&generator.fields(1).rows(3..=3).cols(4..=4));
    String::from_utf8(fields[0].join(&b'/')).unwrap()
}

#[test]
fn patterns_place_mines_and_bombs_alike() {
    let cases = [
        (Pattern::Empty, "..../..../...."),
        (Pattern::Full, "****/****/****"),
        (Pattern::Checker, "*.*./.*.*/*.*."),
        (Pattern::Border, "****/*..*/****"),
    ];
    for (pattern, expected) in cases {
        let mines = picture(Generator::new(Format::Uva).pattern(pattern));
        assert_eq!(mines, expected);
        let bombs = picture(Generator::new(Format::Detector).pattern(pattern).detectors(0.0));
        assert_eq!(bombs, expected.replace('*', "1").replace('.', "0"));
    }
    for &pattern in Pattern::VARIANTS {
        let cells = cells(&square(Format::Detector, 200).pattern(pattern));
        assert_share(&cells, b'5', 0.05);
    }
}

#[test]
fn clusters_keep_the_density_but_crowd_the_mines() {
    let cells = cells(&square(Format::Uva, 1000).pattern(Pattern::Clusters));
    let mines = cells.iter().filter(|&&cell| cell == b'*').count();
    let pairs = cells.windows(2).filter(|pair| pair == b"**").count();
    assert!((190_000..210_000).contains(&mines), "{mines} mines");
    assert!(pairs > mines / 2, "{mines} mines, {pairs} pairs");
}

#[test]
fn impossible_settings_are_named() {
    let uva = || Generator::new(Format::Uva);
    let one_square = || Generator::new("d625".parse().unwrap());
    let fixed_size = || Generator::new("a867".parse().unwrap());
    let cases = [
        (uva().rows(0..=3), "rows: "),
        (uva().rows(1..=u64::MAX), "rows: "),
        (uva().cols(RangeInclusive::new(5, 4)), "cols: "),
        (uva().cols(1..=10_000_001), "cols: "),
        (uva().density(f64::NAN), "density: "),
        (uva().density_range(0.5..=0.1), "density: "),
        (one_square().rows(2..=2).cols(3..=3), "cols: "),
        (one_square().fields(2), "fields: "),
        (one_square().size(99), "size: "),
        (fixed_size().rows(2..=2), "rows: "),
        (uva().detectors(0.1), "detectors: "),
        (Generator::new(Format::Detector).density(0.8).detectors(0.3), "detectors: "),
    ];
    for (generator, setting) in cases {
        let error = generator.write(std::io::sink()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
        assert!(error.to_string().starts_with(setting), "{error}");
    }
}

/// Whether each cell is a mine, in one field of this size from a fixed seed.
fn mines_of_one_field(format: Format, size: Size) -> Vec<bool> {
    let cols = size.cols as u64;
    let generator = square(format, size.rows).cols(cols..=cols).seed(9);
    let mine = format.description().rows.mine;
    cells(&generator).into_iter().map(|cell| cell == mine).collect()
}

#[test]
fn a_seed_lays_the_same_mines_in_every_hints_format() {
    for format in Format::built_in().filter(|&format| format != Format::Detector) {
        let size = format.description().header.fixed_size.unwrap_or(Size::new(600, 600));
        let mines = mines_of_one_field(format, size);
        assert!(mines == mines_of_one_field(Format::Uva, size), "{format}");
    }
}

#[test]
fn a_size_is_reached_by_just_the_last_field_where_a_count_or_positions_come_first() {
    const SIZE: usize = 700_000;
    let with_count = "[input]\nfields = 'count'";
    let with_positions =
        "[input]\nfields = 'eof'\nheader = '{size} {mines}'\nposition = '{row} {col}'";

    for toml in [with_count, with_positions] {
        let format = Format::from_toml("x", toml).unwrap();
        let text_of_fields = |fields| text(&Generator::new(format).fields(fields));
        let sized = Generator::new(format).size(SIZE as u64);
        let fields = grids(&sized).len() as u64;
        assert!(text(&sized) == text_of_fields(fields));

        let len_without_count =
            |fields| text_of_fields(fields).len() - format.description().opening(fields).len();
        assert!(len_without_count(fields - 1) < SIZE);
        assert!(len_without_count(fields) >= SIZE);
    }
}
