//! Naming the offset or the count that a failure depends on.

use super::*;

/// Tries the boundary tests on a made-up program that crashes whenever `fails` holds.
fn shrunk_crash(fails: impl Fn(&FieldSequence) -> bool + Sync) -> Counterexample {
    shrunk_crash_in(Format::Uva, fails)
}

fn shrunk_crash_in(
    format: Format,
    fails: impl Fn(&FieldSequence) -> bool + Sync,
) -> Counterexample {
    let crashing = subject(|fields, _| Attempt::of(if fails(fields) { crash() } else { ACCEPTED }));
    let stress = Stress { shape: Shape::of(format), ..boundary_tests() };
    let found = find_and_shrink(&stress, &crashing).unwrap();
    assert!(fails(&found.fields));
    // Without a cause, it goes on to shrink cell by cell.
    let max_runs = if found.cause.is_some() { 150 } else { 1000 };
    assert!(found.shrink_runs < max_runs, "{} runs", found.shrink_runs);
    found
}

#[test]
fn a_header_across_a_buffer_is_named_with_its_field_and_its_mines_are_cleared() {
    let splits_a_number = |text: &[u8]| {
        text.get(65_535..65_537).is_some_and(|pair| pair.iter().all(u8::is_ascii_digit))
    };
    let found = shrunk_crash(|fields| splits_a_number(&fields.text()));

    let number = found.fields.field_count();
    let part = assert_landmark(&found, TestFile::Input, 65_536);
    assert_eq!(part, Part::Field { number, byte: FieldByte::Header });
    assert!(!found.fields.text().contains(&b'*'));
}

#[test]
fn an_exact_length_is_named_in_the_input_or_in_the_answer() {
    for file in [TestFile::Input, TestFile::Answer] {
        let found = shrunk_crash(|fields| fields.len(file) == 32_768);
        assert_eq!(assert_landmark(&found, file, 32_768), Part::PastEnd(0));
    }
}

#[test]
fn a_length_past_a_fixed_buffer_is_named_as_a_length_and_not_as_one_byte() {
    // Without labels, as in `noip`, an answer is nearly as long as its input.
    for (format, limit, round) in [
        (Format::Uva, 200_000, Some(200_000)),
        (Format::Noip, 65_536, Some(65_536)),
        (Format::Uva, 123_456, None),
    ] {
        for file in [TestFile::Input, TestFile::Answer] {
            let found = shrunk_crash_in(format, |fields| fields.len(file) > limit);
            let Some(Cause::Length { file: named, len, round_offset }) = found.cause else {
                panic!("{limit}: {:?}", found.cause)
            };
            assert_eq!((named, round_offset), (file, round));
            assert!((limit + 1..limit + 20).contains(&len), "{len} for {limit}");
        }
    }
}

#[test]
fn a_limit_on_where_a_large_field_starts_is_not_called_a_length() {
    let starts_late = shrunk_crash(|fields| {
        let last = fields.field_count() - 1;
        let is_large = fields.places(last..last + 1)[0].range(TestFile::Input).count() > 5000;
        is_large && fields.cursor_at(last).offset(TestFile::Input) >= 32_768
    });
    let Some(Cause::OffsetOrLater(landmark)) = starts_late.cause else {
        panic!("{:?}", starts_late.cause)
    };
    assert_eq!(landmark.offset, 32_768);
    assert!(matches!(landmark.part, Part::Field { byte: FieldByte::HeaderStart, .. }));
}

#[test]
fn a_wrong_field_that_needs_a_long_input_is_blamed_on_no_offset_of_its_own() {
    let shape = Shape::of(Format::Uva);
    let loses_fields = subject(|fields, _| {
        let text = fields.text();
        let mut kept = fields.grids();
        if text.len() > 100_000 {
            let places = fields.places(0..fields.field_count());
            kept.truncate(
                places.partition_point(|place| place.range(TestFile::Answer).end < 33_000),
            );
        }
        Attempt::of(RunOutcome::Checked(check_answer_to(&kept, &text, shape)))
    });
    let found = find_and_shrink(&boundary_tests(), &loses_fields).unwrap();
    assert!(
        matches!(found.cause, Some(Cause::Length { file: TestFile::Input, .. })),
        "{:?}",
        found.cause
    );
}

#[test]
fn a_count_is_named_exactly() {
    let found = shrunk_crash(|fields| fields.field_count() >= 12_345);
    assert!(matches!(found.cause, Some(Cause::Count(12_345))), "{:?}", found.cause);
    assert_eq!(found.fields.cells(), 12_345);
}

#[test]
fn a_remainder_in_long_inputs_is_named_with_its_divisor_wherever_it_starts() {
    for (min_len, divisor) in [(250_000, 3), (131_072, 4), (65_536, 4), (100_000, 7), (4096, 8)] {
        let found = shrunk_crash(|fields| {
            fields.len(TestFile::Input) > min_len && fields.field_count() % divisor != 0
        });
        let Some(Cause::Remainder { divisor: named, remainders }) = found.cause else {
            panic!("{min_len}: {:?}", found.cause)
        };
        assert_eq!((named, remainders), (divisor, (1..divisor).collect()));
    }
}

#[test]
fn a_failure_on_every_odd_length_is_blamed_on_no_remainder() {
    let has_odd_len = |fields: &FieldSequence| {
        let len = fields.len(TestFile::Input);
        len > 3000 && len % 2 == 1
    };
    let crashing =
        subject(|fields, _| Attempt::of(if has_odd_len(fields) { crash() } else { ACCEPTED }));
    let shape = Shape { max_size: Size::new(2, 2), ..Shape::of(Format::Uva) };
    let stress = Stress { shape, max_bytes: 10_000, ..boundary_tests() };
    let found = find_and_shrink(&stress, &crashing).unwrap();
    assert!(!matches!(found.cause, Some(Cause::Remainder { .. })), "{:?}", found.cause);
}

#[test]
fn a_length_that_varies_a_little_with_the_fields_is_named_roughly() {
    for file in [TestFile::Input, TestFile::Answer] {
        let found = shrunk_crash(|fields| fields.len(file) > 213_456 + fields.field_count() / 16);
        let Some(Cause::Length { file: named, len, .. }) = found.cause else {
            panic!("{:?}", found.cause)
        };
        assert_eq!(named, file);
        assert!((210_000..220_000).contains(&len), "{len}");
    }
}

#[test]
fn a_crash_at_a_division_is_named_although_no_output_shows_its_field() {
    for (parts_before, parts) in [(1, 2), (1, 4), (2, 3)] {
        let division = |fields: &FieldSequence| fields.len(TestFile::Input) * parts_before / parts;
        let found = shrunk_crash(|fields| {
            let text = fields.text();
            let offset = division(fields) as usize;
            text.len() > 100_000 && text[offset - 1] == b'\n' && text[offset].is_ascii_digit()
        });
        let part = assert_landmark(&found, TestFile::Input, division(&found.fields));
        assert!(matches!(part, Part::Field { byte: FieldByte::HeaderStart, .. }), "{part:?}");
    }
}

#[test]
fn a_crash_is_named_where_a_shorter_input_would_lose_a_digit_of_its_count() {
    let shape = Shape::of("codequest-2019-13".parse().unwrap());
    let found = shrunk_crash_in(shape.format, |fields| {
        let text = fields.text();
        let splits_a_number =
            text.get(65_535..65_537).is_some_and(|pair| pair.iter().all(u8::is_ascii_digit));
        splits_a_number && text.len() > 100_000
    });
    assert_landmark(&found, TestFile::Input, 65_536);
}

fn one_field_format() -> Format {
    "p2670".parse().unwrap()
}

#[test]
fn an_offset_within_a_single_field_is_named_with_its_kind_of_byte() {
    let in_field = |byte| Part::Field { number: 1, byte };

    let found = shrunk_crash_in(one_field_format(), |fields| fields.len(TestFile::Input) > 8192);
    assert_eq!(assert_landmark(&found, TestFile::Input, 8192), in_field(FieldByte::Inside));

    let found = shrunk_crash_in(one_field_format(), |fields| {
        let text = fields.text();
        text.len() > 4096 && text[4095] == b'\n'
    });
    assert_eq!(assert_landmark(&found, TestFile::Input, 4096), in_field(FieldByte::FirstCell));

    // The answer is only a header shorter than the input.
    let found = shrunk_crash_in(one_field_format(), |fields| fields.len(TestFile::Answer) > 8192);
    assert!(found.cause.is_none(), "{:?}", found.cause);
}

#[test]
fn a_limit_on_the_rows_or_the_cells_of_a_single_field_is_blamed_on_no_offset() {
    let any = Shape::of(one_field_format());
    let narrow = Shape { max_size: Size::new(100, 99), ..any };
    let square = Shape { max_fields: Some(1), ..Shape::of("d625".parse().unwrap()) };
    type IsPastLimit = fn(Size) -> bool;
    let limits: [(Shape, IsPastLimit); 7] = [
        (any, |size| size.rows > 40 && size.cols > 90),
        (any, |size| size.rows > 81 && size.cols > 90),
        (any, |size| size.cells() > 4096),
        (any, |size| size.cells() >= 10_000),
        (narrow, |size| size.rows >= 100),
        (square, |size| size.rows >= 100),
        (square, |size| size.rows >= 64),
    ];
    for (shape, is_past_limit) in limits {
        let crashing = subject(|fields, _| {
            let fails = fields.fields().any(|field| is_past_limit(field.lengths.size));
            Attempt::of(if fails { crash() } else { ACCEPTED })
        });
        let stress = Stress { shape, ..small_inputs(shape.format) };
        let found = find_and_shrink(&stress, &crashing).unwrap();
        assert!(found.cause.is_none(), "{shape:?}: {:?}", found.cause);
    }
}

/// Checks the right answer to `answered` as an output for `input`.
fn check_answer_to(answered: &[Grid], input: &[u8], shape: Shape) -> Verdict {
    let output = Solution::right(shape).output(answered);
    check(Input::slice(input), Input::slice(&output), &shape.read_options(1), Compare::Exact)
        .unwrap()
}

#[test]
fn a_field_that_is_lost_at_the_middle_is_named() {
    let shape = Shape::of(Format::Uva);
    let loses_middle_field = subject(|fields, _| {
        let text = fields.text();
        let middle = text.len() / 2;
        let starts_field = text[middle - 1] == b'\n' && text[middle].is_ascii_digit();
        let mut kept = fields.grids();
        if text.len() > 100_000 && starts_field {
            kept.remove(text[..middle].iter().filter(|&&byte| byte == b' ').count());
        }
        Attempt::of(RunOutcome::Checked(check_answer_to(&kept, &text, shape)))
    });
    let found = find_and_shrink(&boundary_tests(), &loses_middle_field).unwrap();

    let Some(Cause::Offset(landmark)) = &found.cause else { panic!("{:?}", found.cause) };
    assert_eq!(landmark.offset, found.fields.len(TestFile::Input) / 2);
    assert!(matches!(landmark.kind, OffsetKind::Division(_)), "{landmark:?}");
}

#[test]
fn a_mistake_in_the_rule_is_blamed_on_no_offset_or_count() {
    for name in ["never-prints-8", "leftover-mines"] {
        let found = counterexample(Format::Uva, named(name));
        assert!(found.cause.is_none(), "{name}: {:?}", found.cause);
    }
}

#[test]
fn a_buffer_is_named_where_mines_are_given_by_position() {
    let shape = Shape::of("codequest-2019-13".parse().unwrap());
    // It loses the field in which byte 65,536 cuts a number.
    let faulty = subject(|fields, _| {
        let text = fields.text();
        let mut kept = fields.grids();
        if text.get(65_535..65_537).is_some_and(|pair| pair.iter().all(u8::is_ascii_digit)) {
            let places = fields.places(0..fields.field_count());
            kept.truncate(
                places.partition_point(|place| place.range(TestFile::Input).end <= 65_536),
            );
        }
        Attempt::of(RunOutcome::Checked(check_answer_to(&kept, &text, shape)))
    });
    for seed in 0..3 {
        let stress = Stress { seed, runs: 60, max_bytes: 300_000, ..small_inputs(shape.format) };
        assert_landmark(&find_and_shrink(&stress, &faulty).unwrap(), TestFile::Input, 65_536);
    }
}
