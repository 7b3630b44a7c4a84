use sha2::{Digest, Sha256};

use super::*;
use crate::engine::Engine;
use crate::jobs::solve::Solver;
use crate::read::Input;

fn patterns() -> impl Iterator<Item = Pattern> {
    <Pattern as strum::VariantArray>::VARIANTS.iter().copied()
}

fn text(generator: &Generator) -> Vec<u8> {
    let mut text = Vec::new();
    generator.write(&mut text).unwrap();
    text
}

/// The rows of each field.
fn grids(generator: &Generator) -> Vec<Vec<Vec<u8>>> {
    let (text, format) = (text(generator), generator.format);
    let fields = crate::Solver::new().format(format).fields(Input::slice(&text)).unwrap();
    fields.map(|field| crate::testing::rows_of(&field.unwrap(), format)).collect()
}

fn square(format: Format, side: u64) -> Generator {
    Generator::new(format).fields(1).rows(side..=side).cols(side..=side)
}

/// Within five standard deviations.
fn assert_rate(hits: impl Iterator<Item = bool>, expected: f64) {
    let (count, hits) =
        hits.fold((0.0, 0.0), |(count, sum), hit| (count + 1.0, sum + f64::from(u8::from(hit))));
    let deviation = (count * expected * (1.0 - expected)).sqrt();
    assert!(
        (hits - count * expected).abs() <= 5.0 * deviation,
        "{hits} of {count}, expected a rate of {expected}"
    );
}

/// People store seeds in place of files. If this fails, mend the code, never the hashes.
#[test]
fn the_bytes_for_a_seed_never_change() {
    let mut hashes = Vec::new();
    for format in Format::DETECTED {
        let base = Generator::new(format);
        let mut generators = vec![
            base.clone(),
            square(format, 1000).seed(u64::MAX),
            base.clone().size(300_000).rows(1..=8),
        ];
        generators.extend(patterns().map(|pattern| {
            base.clone().fields(30).pattern(pattern).density_range(0.1..=0.9).seed(7)
        }));
        let digest = Sha256::digest(generators.iter().flat_map(text).collect::<Vec<u8>>());
        hashes.push(digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
    assert_eq!(
        hashes,
        [
            "9baecc78664cb85194040461630de0147066bb44ccddceb5bd41396c1300565e",
            "1c33af884194c10b62f60243eddf79b15786fb00ec4dc3be58f9e7ebaddd80e1",
            "67368b2e96f6a4151165c6b5c46d32c70962971deb2d67556137ea7eb919d191"
        ]
    );
}

#[test]
fn bytes_and_answers_depend_on_no_tuning() {
    let others = Format::built_in().skip(3).map(|format| (format, Pattern::Mixed));
    for (format, pattern) in Format::DETECTED
        .into_iter()
        .flat_map(|format| patterns().map(move |pattern| (format, pattern)))
        .chain(others)
    {
        let mut base = Generator::new(format).pattern(pattern).seed(3);
        if format.description().framing != Framing::One {
            base = base.size(30_000).rows(1..=40).cols(1..=150);
        }
        let (input, mut answer) = (text(&base), Vec::new());
        let summary = Solver::new()
            .format(format)
            .engine(Engine::Naive)
            .strict(true)
            .solve_slice(&input, &mut answer)
            .unwrap();
        for (simd, chunk) in SimdLevel::available()
            .into_iter()
            .flat_map(|simd| [1, 300, 5000].map(|chunk| (simd, chunk)))
        {
            let tuned =
                Generator { simd: Some(simd), chunk, threads: 1 + chunk % 3, ..base.clone() };
            let (mut tuned_input, mut tuned_answer) = (Vec::new(), Vec::new());
            assert_eq!(
                tuned.write_with_answer(&mut tuned_input, &mut tuned_answer).unwrap(),
                summary
            );
            assert!(
                tuned_input == input && tuned_answer == answer && text(&tuned) == input,
                "{tuned:?}"
            );
        }
    }
}

#[test]
fn size_ends_with_the_first_field_that_reaches_it() {
    // Each field is `3 4\n` and three rows of five bytes.
    let fields =
        |bytes| grids(&Generator::new(Format::Noip).rows(3..=3).cols(4..=4).size(bytes)).len();
    assert_eq!([0, 1, 19, 20, 38, 39].map(fields), [1, 1, 1, 2, 2, 3]);
}

#[test]
fn sizes_cover_their_range_evenly() {
    let grids = grids(&Generator::new(Format::Uva).fields(20_000).rows(2..=5).cols(1..=2));
    (2..=5).for_each(|rows| assert_rate(grids.iter().map(|grid| grid.len() == rows), 0.25));
    assert_rate(grids.iter().map(|grid| grid.len() == 2 && grid[0].len() == 2), 0.125);
}

#[test]
fn density_holds_to_the_last_step() {
    for density in [0.0, 1.0 / 65536.0, 0.001, 0.2, 0.5, 0.97, 65535.0 / 65536.0, 1.0] {
        let cells = grids(&square(Format::Uva, 2000).density(density)).concat().concat();
        assert_rate(cells.iter().map(|&cell| cell == b'*'), density);
    }
    let cells =
        grids(&square(Format::Detector, 1500).density(0.6).detectors(0.3)).concat().concat();
    assert_rate(cells.iter().map(|&cell| cell == b'1'), 0.6);
    assert_rate(cells.iter().map(|&cell| cell == b'5'), 0.3);
}

#[test]
fn cells_are_independent_of_other_cells_fields_and_seeds() {
    let generator = square(Format::Uva, 700).density(0.3).fields(2);
    let both = |a: &[u8], b: &[u8]| {
        assert_rate(a.iter().zip(b).map(|(a, b)| (*a == b'*') != (*b == b'*')), 0.42)
    };
    let [first, second] = [0, 1].map(|field| grids(&generator)[field].concat());
    for lag in [1, 2, 3, 8, 63, 64, 65, 128, 512, 699, 700, 701] {
        both(&first, &first[lag..]);
    }
    both(&first, &second);
    both(&second, &grids(&generator.seed(1))[0].concat());

    // The mines in separate 3x3 blocks are binomial.
    let mines = |block: usize| {
        (0..9)
            .filter(|i| first[(block / 233 * 3 + i / 3) * 700 + block % 233 * 3 + i % 3] == b'*')
            .count()
    };
    for (count, ways) in [1.0, 9.0, 36.0, 84.0, 126.0, 126.0, 84.0].into_iter().enumerate() {
        let expected = ways * 0.3f64.powi(count as i32) * 0.7f64.powi(9 - count as i32);
        assert_rate((0..233 * 233).map(|block| mines(block) == count), expected);
    }
}

#[test]
fn patterns_place_mines_and_bombs_alike() {
    let drawn = |generator: Generator| {
        String::from_utf8(grids(&generator.rows(3..=3))[0].join(&b'/')).unwrap()
    };
    let pictures = [
        (Pattern::Empty, "..../..../...."),
        (Pattern::Full, "****/****/****"),
        (Pattern::Checker, "*.*./.*.*/*.*."),
        (Pattern::Border, "****/*..*/****"),
    ];
    for (pattern, picture) in pictures {
        assert_eq!(drawn(square(Format::Uva, 4).pattern(pattern)), picture);
        let bombs = drawn(square(Format::Detector, 4).pattern(pattern).detectors(0.0));
        assert_eq!(bombs, picture.replace('*', "1").replace('.', "0"));
    }
    for pattern in patterns() {
        let cells = grids(&square(Format::Detector, 200).pattern(pattern)).concat().concat();
        assert_rate(cells.iter().map(|&cell| cell == b'5'), 0.05);
    }
}

#[test]
fn clusters_keep_the_density_but_crowd_the_mines() {
    let cells = grids(&square(Format::Uva, 1000).pattern(Pattern::Clusters)).concat().concat();
    let mines = cells.iter().filter(|&&cell| cell == b'*').count();
    let pairs = cells.windows(2).filter(|pair| pair == b"**").count();
    assert!(
        (190_000..210_000).contains(&mines) && pairs > mines / 2,
        "{mines} mines, {pairs} pairs"
    );
}

#[test]
fn impossible_settings_are_named() {
    let uva = || Generator::new(Format::Uva);
    let cases = [
        (uva().rows(0..=3), "rows: "),
        (uva().rows(1..=u64::MAX), "rows: "),
        (uva().cols(RangeInclusive::new(5, 4)), "cols: "),
        (uva().cols(1..=10_000_001), "cols: "),
        (uva().density(f64::NAN), "density: "),
        (uva().density_range(0.5..=0.1), "density: "),
        (Generator::new("d625".parse().unwrap()).rows(2..=2).cols(3..=3), "cols: "),
        (Generator::new("d625".parse().unwrap()).fields(2), "fields: "),
        (Generator::new("d625".parse().unwrap()).size(99), "size: "),
        (Generator::new("a867".parse().unwrap()).rows(2..=2), "rows: "),
        (uva().detectors(0.1), "detectors: "),
        (Generator::new(Format::Detector).density(0.8).detectors(0.3), "detectors: "),
    ];
    for (generator, name) in cases {
        let error = generator.write(std::io::sink()).unwrap_err();
        assert!(
            error.kind() == crate::ErrorKind::Usage && error.to_string().starts_with(name),
            "{error}"
        );
    }
}

#[test]
fn a_seed_lays_the_same_mines_in_every_hints_format() {
    let mines = |generator: Generator| {
        let mine = generator.format.description().rows.mine;
        grids(&generator.seed(9))
            .concat()
            .concat()
            .into_iter()
            .map(|cell| cell == mine)
            .collect::<Vec<_>>()
    };
    for format in Format::built_in().filter(|&format| format != Format::Detector) {
        let size = format
            .description()
            .header
            .fixed_size
            .unwrap_or(crate::model::field::Size::new(600, 600));
        let sized = |format| square(format, size.rows).cols(size.cols as u64..=size.cols as u64);
        assert!(mines(sized(format)) == mines(sized(Format::Uva)), "{format}");
    }
}

#[test]
fn a_size_is_reached_by_just_the_last_field_where_a_count_or_positions_come_first() {
    for toml in
        ["fields = 'count'", "fields = 'eof'\nheader = '{size} {mines}'\nposition = '{row} {col}'"]
    {
        let generator =
            Generator::new(Format::from_toml("x", &format!("[input]\n{toml}")).unwrap());
        let sized = generator.clone().size(700_000);
        let fields = grids(&sized).len() as u64;
        assert!(text(&sized) == text(&generator.clone().fields(fields)));
        let without_count = |fields| {
            text(&generator.clone().fields(fields)).len()
                - generator.format.description().opening(fields).len()
        };
        assert!(without_count(fields - 1) < 700_000 && without_count(fields) >= 700_000);
    }
}
