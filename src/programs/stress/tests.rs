//! Searching and shrinking, on made-up programs that need no process.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cause::Cause;
use super::landmark::{OffsetKind, Part};
use super::shrinking::Shrinking;
use super::subject::BuildKind;
use super::*;
use crate::bugs::designs;
use crate::bugs::grid::{Cell, Grid, input_text};
use crate::bugs::known_tests::applicable;
use crate::bugs::offsets::{FieldByte, TestFile};
use crate::bugs::shrink::shrink;
use crate::bugs::wrong::{Solution, WrongSolution};
use crate::jobs::check::{Compare, Verdict, check};
use crate::model::field::Size;
use crate::model::format::Format;
use crate::programs::judge::attempt::{Attempt, RunOutcome};
use crate::programs::judge::verdict::RunVerdict;
use crate::programs::run::protocol::RunLimits;
use crate::read::Input;

const LIMITS: RunLimits =
    RunLimits { wall_time: Duration::from_secs(10), cpu_time: None, memory: Some(256 << 20) };
/// No test here may depend on how fast the machine is.
const ENDLESS: Duration = Duration::from_secs(100_000);
const ACCEPTED: RunOutcome = RunOutcome::Checked(Verdict::ACCEPTED);
/// The wrong solutions whose names start like this cannot be caught with ten cells.
const NEED_LARGE_INPUT: [&str; 11] = [
    "no-room",
    "no-carry",
    "rows-in",
    "two-digit",
    "short-mine",
    "few-",
    "leftover-far",
    "100-",
    "byte-",
    "three-digit",
    "row-count",
];

fn subject<'a>(run: impl Fn(&FieldSequence, RunLimits) -> Attempt + Sync + 'a) -> Subject<'a> {
    let run = Box::new(move |fields: &FieldSequence, limits| Ok(run(fields, limits)));
    Subject { run, limits: LIMITS, runs_at_once: 1, build: BuildKind::Usual }
}

fn small_inputs(format: Format) -> Stress {
    let shrink_budget = ShrinkBudget { wall_time: ENDLESS, ..SHRINK_BUDGET };
    Stress { shrink_budget, budget: ENDLESS, ..Stress::new(Shape::of(format)) }
}

fn boundary_tests() -> Stress {
    Stress { runs: 1, max_bytes: 300_000, ..small_inputs(Format::Uva) }
}

fn find_and_shrink(stress: &Stress, subject: &Subject) -> Option<Counterexample> {
    let SearchResult::Failed(first) = stress.search(subject, None).unwrap() else { return None };
    Some(stress.shrink(subject, *first, &mut |_, _| Ok(())).unwrap())
}

/// Tries the small inputs on a made-up program, whose runs end as `outcome_of` says.
fn search(
    format: Format,
    outcome_of: impl Fn(&[Grid]) -> RunOutcome + Sync,
) -> Option<Counterexample> {
    find_and_shrink(
        &small_inputs(format),
        &subject(|fields, _| Attempt::of(outcome_of(&fields.grids()))),
    )
}

fn check_solution(wrong: WrongSolution, shape: Shape, fields: &[Grid]) -> Verdict {
    let input = input_text(shape.format, fields);
    let output = wrong.solution(shape).output(fields);
    let options = shape.read_options(1);
    check(Input::slice(&input), Input::slice(&output), &options, Compare::Exact).unwrap()
}

fn counterexample(format: Format, wrong: WrongSolution) -> Counterexample {
    let shape = Shape::of(format);
    search(format, |fields| RunOutcome::Checked(check_solution(wrong, shape, fields)))
        .unwrap_or_else(|| panic!("{format}: {} was not found", wrong.name))
}

fn named(name: &str) -> WrongSolution {
    WrongSolution::all(Format::Uva).into_iter().find(|wrong| wrong.name == name).unwrap()
}

#[test]
#[ignore = "slow"]
fn every_wrong_solution_is_found_and_shrunk_in_hundreds_of_runs() {
    for format in Format::DETECTED {
        for wrong in applicable(Shape::of(format), Compare::Exact) {
            if wrong.min_fields > 1000 {
                continue;
            }
            let found = counterexample(format, wrong);
            let name = wrong.name;
            let summary = format!(
                "{format} {name}: {} cells in {} runs",
                found.fields.cells(),
                found.shrink_runs
            );

            assert_eq!(found.shrinking, Shrinking::Minimal, "{summary}");
            assert!(found.shrink_runs < 1000, "{summary}");
            let may_be_large = NEED_LARGE_INPUT.iter().any(|start| name.starts_with(start));
            assert!(found.fields.cells() <= 10 || may_be_large, "{summary}");
        }
    }
}

#[test]
fn the_smallest_inputs_are_reached() {
    let input =
        |name| String::from_utf8(counterexample(Format::Uva, named(name)).fields.text()).unwrap();
    assert_eq!(input("never-prints-8"), "3 3\n***\n*.*\n***\n0 0\n");
    assert_eq!(input("leftover-mines"), "2 1\n.\n*\n1 1\n.\n0 0\n");
    assert_eq!(input("one-digit-label"), "1 1\n.\n".repeat(10) + "0 0\n");
}

#[test]
fn large_random_failures_shrink_as_far_as_designed_ones() {
    let shape = Shape::of(Format::Uva);
    for (name, cells) in [("never-prints-8", 9), ("leftover-mines", 3), ("misses-up-left", 4)] {
        let fails = |fields: &[Grid]| !check_solution(named(name), shape, fields).is_accepted();
        let large_inputs = designs::random(shape, 1, None, |_index| 100);

        for design in large_inputs.filter(|design| fails(&design.fields)).take(5) {
            let mut runs = 0;
            let mut count_and_run = |fields: &[Grid]| {
                runs += 1;
                Ok::<_, Infallible>(fails(fields))
            };
            let shrunk =
                shrink(design.fields, shape, DEFAULT_MAX_RUNS, &mut count_and_run).unwrap();
            assert_eq!(
                FieldSequence::of_grids(shape, &shrunk).cells(),
                cells,
                "{name}: {shrunk:?}"
            );
            assert!(runs < 500, "{name}: {runs} runs");
        }
    }
}

#[test]
fn shrinking_keeps_to_the_first_kind_of_failure() {
    // Of the inputs with a 2x2 field, only the designed ones have a mine.
    let outcome_of =
        |fields: &[Grid]| match fields.iter().find(|grid| Size::new(2, 2).fits(grid.size())) {
            Some(grid) if grid.count(Cell::Mine) > 0 => RunOutcome::TooMuchOutput(0),
            Some(_) => RunOutcome::TimedOut(Duration::ZERO),
            None => ACCEPTED,
        };
    let found = search(Format::Noip, outcome_of).unwrap();

    assert_eq!(found.attempt.outcome.verdict(), RunVerdict::OutputLimitExceeded);
    assert_eq!(found.fields.cells(), 4);
    assert_eq!(found.fields.text().iter().filter(|&&byte| byte == b'*').count(), 1);
}

#[test]
fn a_failure_that_does_not_repeat_is_kept_as_it_was() {
    let runs = AtomicU64::new(0);
    let failed_cells = AtomicU64::new(0);
    let fails_once = subject(|fields, _| {
        if runs.fetch_add(1, Relaxed) != 4 {
            return Attempt::of(ACCEPTED);
        }
        failed_cells.store(fields.cells(), Relaxed);
        Attempt::of(RunOutcome::TooMuchOutput(0))
    });
    let found = find_and_shrink(&small_inputs(Format::Uva), &fails_once).unwrap();

    assert_eq!(found.shrinking, Shrinking::Flaky);
    assert_eq!(found.fields.cells(), failed_cells.load(Relaxed));
}

fn crash() -> RunOutcome {
    RunOutcome::Crashed(String::new())
}

/// Tries the boundary tests on a made-up program that crashes whenever `fails` holds.
fn shrunk_crash(fails: impl Fn(&FieldSequence) -> bool + Sync) -> Counterexample {
    let crashing = subject(|fields, _| Attempt::of(if fails(fields) { crash() } else { ACCEPTED }));
    let found = find_and_shrink(&boundary_tests(), &crashing).unwrap();
    assert!(fails(&found.fields));
    assert!(found.shrink_runs < 150, "{} runs", found.shrink_runs);
    found
}

#[track_caller]
fn assert_landmark(found: &Counterexample, file: TestFile, offset: u64) -> Part {
    let Some(Cause::Offset(landmark)) = &found.cause else { panic!("{:?}", found.cause) };
    assert_eq!((landmark.file, landmark.offset), (file, offset));
    landmark.part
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
fn a_length_past_a_fixed_buffer_is_named() {
    for file in [TestFile::Input, TestFile::Answer] {
        let found = shrunk_crash(|fields| fields.len(file) > 200_000);
        assert_landmark(&found, file, 200_000);
    }
}

#[test]
fn a_count_is_named_exactly() {
    let found = shrunk_crash(|fields| fields.field_count() >= 12_345);
    assert!(matches!(found.cause, Some(Cause::Count(12_345))), "{:?}", found.cause);
    assert_eq!(found.fields.cells(), 12_345);
}

#[test]
fn a_remainder_in_long_inputs_is_named_with_its_divisor() {
    let found = shrunk_crash(|fields| {
        fields.len(TestFile::Input) > 250_000 && fields.field_count() % 3 != 0
    });
    assert!(matches!(found.cause, Some(Cause::Remainder { divisor: 3, .. })), "{:?}", found.cause);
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
fn shrinking_stops_at_its_budget_and_has_reported_each_smaller_input() {
    let shrink_budget = ShrinkBudget { runs: 6, wall_time: ENDLESS };
    let stress = Stress { shrink_budget, ..boundary_tests() };
    let crashing = subject(|fields, _| {
        Attempt::of(if fields.field_count() > 1100 { crash() } else { ACCEPTED })
    });
    let SearchResult::Failed(first) = stress.search(&crashing, None).unwrap() else { panic!() };

    let mut counts = vec![first.fields.field_count()];
    let mut record = |fields: &FieldSequence, _: &Attempt| {
        counts.push(fields.field_count());
        Ok(())
    };
    let found = stress.shrink(&crashing, *first, &mut record).unwrap();

    assert_eq!((found.shrinking, found.shrink_runs), (Shrinking::Unfinished, 6));
    assert!(
        counts.len() > 1 && counts.is_sorted_by(|earlier, later| earlier > later),
        "{counts:?}"
    );
    assert_eq!(counts.last(), Some(&found.fields.field_count()));
}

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
    Attempt { wall_time, memory, ..Attempt::of(outcome) }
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
fn shrinking_stops_when_its_time_is_spent() {
    let shrink_budget = ShrinkBudget { wall_time: Duration::ZERO, ..SHRINK_BUDGET };
    let stress = Stress { shrink_budget, ..boundary_tests() };
    let found = find_and_shrink(&stress, &subject(|_, _| Attempt::of(crash()))).unwrap();
    assert_eq!((found.shrinking, found.shrink_runs), (Shrinking::Unfinished, 0));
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
