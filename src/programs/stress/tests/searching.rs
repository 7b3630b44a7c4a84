//! Which tests a program gets, and what it is blamed for.

use super::*;

/// A right program whose time and memory grow with its input, and that is held to `limits`.
fn steady_run(
    fields: &FieldSequence,
    limits: RunLimits,
    micros_per_byte: u64,
    memory_per_byte: u64,
) -> Attempt {
    let len = fields.len(TestFile::Input);
    let wall_time = Duration::from_micros(1000 + len * micros_per_byte);
    let memory = (1 << 20) + len * memory_per_byte;
    let outcome = match limits.memory {
        Some(limit) if memory > limit => RunOutcome::OutOfMemory(limit),
        _ if wall_time > limits.wall_time => RunOutcome::TimedOut(limits.wall_time),
        _ => ACCEPTED,
    };
    Attempt { wall_time, cpu_time: wall_time, memory, ..Attempt::of(outcome) }
}

fn reach_of(stress: &Stress, subject: &Subject) -> Reach {
    match stress.search(subject, None).unwrap() {
        SearchResult::Accepted(acceptance) => acceptance.reach.unwrap(),
        SearchResult::Failed(first) => panic!("{}: {}", first.name, first.attempt.outcome),
    }
}

#[test]
fn a_right_program_is_not_blamed_for_the_time_or_memory_that_large_tests_need() {
    let slow =
        reach_of(&boundary_tests(), &subject(|fields, limits| steady_run(fields, limits, 200, 1)));
    assert!(slow.longest_input > 290_000 && slow.oversized_tests == 0, "{slow:?}");

    let greedy =
        reach_of(&boundary_tests(), &subject(|fields, limits| steady_run(fields, limits, 0, 2000)));
    assert!(greedy.longest_input < 140_000 && greedy.oversized_tests > 0, "{greedy:?}");
}

#[test]
fn a_hang_or_runaway_memory_at_a_boundary_is_a_failure() {
    for verdict in [RunVerdict::TimeLimitExceeded, RunVerdict::MemoryLimitExceeded] {
        let faulty = subject(|fields, limits| match (fields.len(TestFile::Input), verdict) {
            (65_536, RunVerdict::TimeLimitExceeded) => steady_run(fields, limits, 1_000_000, 0),
            (65_536, _) => steady_run(fields, limits, 0, 1_000_000),
            _ => steady_run(fields, limits, 1, 1),
        });
        let found = find_and_shrink(&boundary_tests(), &faulty).unwrap();
        assert_eq!(found.attempt.outcome.verdict(), verdict);
        assert_landmark(&found, TestFile::Input, 65_536);
    }
}

#[test]
fn only_a_fast_program_gets_the_further_variants() {
    let stress = Stress { max_bytes: 2_200_000, ..boundary_tests() };
    let reach_at = |micros_per_byte| {
        reach_of(&stress, &subject(|fields, limits| steady_run(fields, limits, micros_per_byte, 1)))
    };
    let fast = reach_at(1);
    let slow = reach_at(200);

    assert_eq!(fast.skipped_variants, 0);
    assert!(slow.skipped_variants > 0 && !slow.is_out_of_time, "{slow:?}");
    assert_eq!(slow.passed_tests + slow.skipped_variants, fast.passed_tests);

    let on_busy_machine = subject(|fields, limits| Attempt {
        cpu_time: steady_run(fields, limits, 1, 1).cpu_time,
        ..steady_run(fields, limits, 200, 1)
    });
    assert_eq!(reach_of(&stress, &on_busy_machine), fast);
}

#[test]
fn in_a_short_budget_the_tests_with_many_aims_come_early() {
    let boundaries = Boundaries::new(Shape::of(Format::Uva), 0, 2_000_000).unwrap();
    let runs = AtomicU64::new(0);
    let crashing = subject(|fields, _| {
        runs.fetch_add(1, Relaxed);
        let has_header_at_buffer = fields.text().get(1 << 20).is_some_and(u8::is_ascii_digit);
        Attempt::of(if has_header_at_buffer { crash() } else { ACCEPTED })
    });
    let search = BoundarySearch {
        boundaries: &boundaries,
        budget: ENDLESS,
        order: TestOrder::MostAimsFirst,
        observer: &Observer::default(),
    };

    assert!(matches!(search.run(&crashing).unwrap(), BoundaryResult::Failed(_)));
    assert!(runs.load(Relaxed) < 40, "{runs:?}");
}

#[test]
fn the_sanitized_build_of_a_fast_program_gets_the_highest_count() {
    let stress = Stress { max_bytes: 7_000_000, ..boundary_tests() };
    let overflowing = subject(|fields, _| {
        let outcome = if fields.field_count() >= 1_000_000 { crash() } else { ACCEPTED };
        Attempt { stderr: b"SUMMARY: stack-buffer-overflow".into(), ..Attempt::of(outcome) }
    });
    let sanitized = Subject { build: BuildKind::Sanitized, ..overflowing };
    let result = stress.search(&subject(|_, _| Attempt::of(ACCEPTED)), Some(&sanitized)).unwrap();
    assert!(matches!(result, SearchResult::Failed(_)));
}

#[test]
fn the_sanitized_build_says_how_far_it_came() {
    let accepting = || subject(|_, _| Attempt::of(ACCEPTED));
    let sanitized = Subject { build: BuildKind::Sanitized, ..accepting() };
    let reach_in = |budget| {
        let stress = Stress { budget, ..boundary_tests() };
        match stress.search(&accepting(), Some(&sanitized)).unwrap() {
            SearchResult::Accepted(Acceptance {
                sanitized: SanitizedResult::Passed(reach),
                ..
            }) => reach,
            _ => panic!("it did not pass"),
        }
    };

    assert_eq!(reach_in(ENDLESS), reach_of(&boundary_tests(), &accepting()));
    assert!(reach_in(Duration::from_nanos(1)).is_out_of_time);
}

#[test]
fn a_spent_budget_ends_the_boundary_tests_without_a_failure() {
    let stress = Stress { budget: Duration::from_nanos(1), ..boundary_tests() };
    let reach = reach_of(&stress, &subject(|_, _| Attempt::of(ACCEPTED)));
    assert_eq!(reach, Reach { is_out_of_time: true, ..Reach::default() });
}

#[test]
fn a_sanitized_build_fails_only_by_a_report_of_a_bad_operation() {
    let stress = Stress { runs: 1, ..small_inputs(Format::Uva) };
    for (stderr, is_blamed) in [
        ("SUMMARY: AddressSanitizer: heap-buffer-overflow", true),
        ("a.c:3:5: runtime error: index 100 out of bounds", true),
        ("SUMMARY: AddressSanitizer: out-of-memory", false),
        ("ASan runtime does not come first in initial library list", false),
    ] {
        let crashing = subject(|_, _| Attempt { stderr: stderr.into(), ..Attempt::of(crash()) });
        let sanitized = Subject { build: BuildKind::Sanitized, ..crashing };
        let result =
            stress.search(&subject(|_, _| Attempt::of(ACCEPTED)), Some(&sanitized)).unwrap();
        assert_eq!(matches!(result, SearchResult::Failed(_)), is_blamed, "{stderr}");
    }
}
