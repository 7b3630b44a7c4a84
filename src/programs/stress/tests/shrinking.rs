//! Shrinking a failure.

use super::*;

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

#[test]
fn shrinking_stops_when_its_time_is_spent() {
    let shrink_budget = ShrinkBudget { wall_time: Duration::ZERO, ..SHRINK_BUDGET };
    let stress = Stress { shrink_budget, ..boundary_tests() };
    let found = find_and_shrink(&stress, &subject(|_, _| Attempt::of(crash()))).unwrap();
    assert_eq!((found.shrinking, found.shrink_runs), (Shrinking::Unfinished, 0));
}
